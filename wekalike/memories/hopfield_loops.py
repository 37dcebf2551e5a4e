# mypy: ignore-errors
"""Asynchronous updates of a Hopfield network whose weights are kept as factors: W = F F' less its diagonal."""

import cython

Size = cython.typedef(cython.Py_ssize_t)


def settle(
    states: cython.double[:, ::1],
    overlaps: cython.double[:, ::1],
    factors: cython.const[cython.double][:, ::1],
    diagonal: cython.const[cython.double][::1],
    order: cython.const[cython.longlong][::1],
    sweeps: cython.longlong[::1],
    changes: cython.longlong[::1],
) -> None:
    """Update cells in `order` until none changes. `overlaps` is `states @ factors`, and stays so.

    Cells of 0 are unknown. They are filled first, so that no known cell is overruled on part of the evidence.
    Every later change lowers the energy, so the loop ends.
    """
    probe: Size
    place: Size
    k: Size
    with cython.nogil:
        for probe in range(states.shape[0]):
            filling: cython.bint = True
            while True:
                before: cython.longlong = changes[probe]
                for place in range(order.shape[0]):
                    cell: Size = order[place]
                    state: cython.double = states[probe, cell]
                    if filling and state != 0:
                        continue
                    field: cython.double = -diagonal[cell] * state
                    for k in range(factors.shape[1]):
                        field += factors[cell, k] * overlaps[probe, k]
                    if filling or field * state < -1e-9:  # on a tie, or within rounding of one, a cell stays
                        states[probe, cell] = -1.0 if field < -1e-9 else 1.0
                        shift: cython.double = states[probe, cell] - state
                        for k in range(factors.shape[1]):
                            overlaps[probe, k] += shift * factors[cell, k]
                        changes[probe] += 1
                if changes[probe] > before:
                    sweeps[probe] += 1
                elif not filling:
                    break
                filling = False
