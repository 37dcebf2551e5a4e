# mypy: ignore-errors
# avx2: sum_layer, sum_shrinking_layer, activate_rows
"""The activations, and backpropagation that updates the weights after every row."""

import cython
import numpy as np
from cython.cimports.libc.math import cos, exp, sin

Size = cython.typedef(cython.Py_ssize_t)
Row = cython.typedef(cython.p_const_double)

ACTIVATIONS = ("sigmoid", "tanh", "sine", "cosine", "linear", "relu", "step")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def activate(kind: cython.int, values: cython.p_double, slopes: cython.p_double, count: Size) -> cython.void:
    """Turn sums into outputs, in place, and give each output's derivative. `kind` indexes ACTIVATIONS."""
    j: Size
    if kind == 0:
        for j in range(count):
            slopes[j] = exp(-values[j])
        for j in range(count):
            values[j] = 0.0 if values[j] < -45 else 1 / (1 + slopes[j])
            slopes[j] = values[j] * (1 - values[j])
    elif kind == 1:
        for j in range(count):
            values[j] = 1 - 2 / (1 + exp(2 * values[j]))
            slopes[j] = 1 - values[j] * values[j]
    elif kind == 2:
        for j in range(count):
            values[j], slopes[j] = sin(values[j]), cos(values[j])
    elif kind == 3:
        for j in range(count):
            values[j], slopes[j] = cos(values[j]), -sin(values[j])
    elif kind == 4:
        for j in range(count):
            slopes[j] = 1.0
    elif kind == 5:
        for j in range(count):
            slopes[j] = 1.0 if values[j] > 0 else 0.0
            values[j] = 0.0 if values[j] < 0 else values[j]
    else:  # a slope of 1 turns backpropagation into Rosenblatt's rule
        for j in range(count):
            values[j], slopes[j] = 1.0 if values[j] > 0 else 0.0, 1.0


def activate_rows(kind: cython.int, values: cython.double[:, ::1], slopes: cython.double[:, ::1]) -> None:
    count: Size = values.shape[0] * values.shape[1]
    if count:
        with cython.nogil:
            activate(kind, cython.address(values[0, 0]), cython.address(slopes[0, 0]), count)


@cython.cclass
class OnlineNetwork:
    """A network laid out for the vectoriser, which takes four nodes at once while each sum keeps Weka's order.

    A tile serves four nodes: for the bias and then each input, four weights and their four previous changes.
    A row's update waits for the next row's forward pass, so that each weight is visited once for both.
    """

    sizes: cython.longlong[::1]
    first_node: cython.longlong[::1]  # of each layer of weights, with layers padded to whole tiles
    first_cell: cython.longlong[::1]
    places: cython.longlong[::1]  # the cell of each of the network's weights
    cells: cython.double[::1]
    outputs: cython.double[:, ::1]  # two rows that take turns as the last row's and the next one's
    slopes: cython.double[::1]
    deltas: cython.double[::1]
    inputs: cython.const[cython.double][:, ::1]
    targets: cython.const[cython.double][::1]
    row_weights: cython.const[cython.double][::1]
    last_row: Size
    parity: cython.int
    hidden_kind: cython.int
    output_kind: cython.int
    labelled: cython.bint
    middle: cython.double
    half: cython.double
    momentum: cython.double
    weight_decay: cython.double
    shrink: cython.double

    def __init__(self, network: object, examples: object, momentum: float, weight_decay: float) -> None:
        sizes = np.array(network.sizes, np.int64)
        padded = (sizes[1:] + 3) // 4 * 4
        first_node = np.cumsum([0, *padded], dtype=np.int64)
        first_cell = np.cumsum([0, *(2 * padded * (sizes[: len(padded)] + 1))], dtype=np.int64)
        places = []
        for layer in range(len(padded)):
            node, span = np.arange(sizes[layer + 1]), 8 * (sizes[layer] + 1)
            places.append(np.add.outer(np.arange(0, span, 8), first_cell[layer] + node // 4 * span + node % 4).ravel())
        places = np.concatenate(places)
        cells = np.zeros(first_cell[len(padded)] + 8)
        cells = cells[-cells.ctypes.data % 64 // 8 :]  # each input's eight cells share a cache line
        cells[places] = network.weights
        self.sizes, self.first_node, self.first_cell = sizes, first_node, first_cell
        self.places, self.cells = places, cells
        self.outputs = np.zeros((2, padded.sum()))
        self.slopes, self.deltas = np.zeros((2, padded.sum()))
        self.inputs, self.targets, self.row_weights = examples.inputs, examples.targets, examples.weights
        self.hidden_kind = ACTIVATIONS.index(network.activation)
        self.output_kind = ACTIVATIONS.index(network.output_activation)
        self.labelled, self.middle, self.half = examples.labelled, examples.middle, examples.half
        self.momentum, self.weight_decay = momentum, weight_decay

    def visit(
        self,
        first: cython.longlong,
        count: cython.longlong,
        rate: cython.double,
        decay: cython.bint,
        errors: cython.double[::1],
    ) -> None:
        """Learn from `count` rows, numbered on through all epochs, and add their squared errors to their epochs'."""
        epoch: Size = first // self.inputs.shape[0]
        row: Size = first % self.inputs.shape[0]
        _visit: cython.longlong
        with cython.nogil:
            for _visit in range(count):
                row_rate: cython.double = rate * self.row_weights[row]
                self.forward(row)
                errors[epoch] += self.row_weights[row] * self.output_deltas(row)
                self.backward(row_rate / (epoch + 1) if decay else row_rate)
                row += 1
                if row == self.inputs.shape[0]:
                    row, epoch = 0, epoch + 1

    def weights(self) -> np.ndarray:
        """The weights with the waiting update applied. Training goes on as if nobody had asked."""
        kept: cython.double[::1] = self.cells
        self.cells = np.array(kept)
        self.forward(self.last_row)
        weights = np.asarray(self.cells).take(self.places)
        self.cells = kept
        self.parity = 1 - self.parity
        return weights

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, row: Size) -> cython.void:
        before: Row = cython.address(self.inputs[self.last_row, 0])
        now: Row = cython.address(self.inputs[row, 0])
        layers: Size = self.sizes.shape[0] - 1
        layer: Size
        self.last_row, self.parity = row, 1 - self.parity
        for layer in range(layers):
            if self.shrink == 0:
                self.sum_layer(layer, before, now)
            else:
                self.sum_shrinking_layer(layer, before, now)
            first: Size = self.first_node[layer]
            values: cython.p_double = cython.address(self.outputs[self.parity, first])
            kind: cython.int = self.output_kind if layer == layers - 1 else self.hidden_kind
            activate(kind, values, cython.address(self.slopes[first]), self.sizes[layer + 1])
            before, now = cython.address(self.outputs[1 - self.parity, first]), values

    # The class is not final, so these two stay functions of their own. Merged, GCC would vectorise neither.
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sum_layer(self, layer: Size, before: Row, now: Row) -> cython.void:
        self.update_and_sum(layer, before, now, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sum_shrinking_layer(self, layer: Size, before: Row, now: Row) -> cython.void:
        self.update_and_sum(layer, before, now, True)

    @cython.final
    @cython.inline
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update_and_sum(self, layer: Size, before: Row, now: Row, shrinks: cython.bint) -> cython.void:
        """For one layer: apply the update of the row `before`, and add up the row `now` with the new weights.

        GCC vectorises across the nodes only while all loads precede the stores and `totals` is stored at every input.
        """
        count, nodes = self.sizes[layer], self.sizes[layer + 1]
        momentum, shrink = self.momentum, self.shrink
        tile: cython.p_double = cython.address(self.cells[self.first_cell[layer]])
        deltas: cython.p_double = cython.address(self.deltas[self.first_node[layer]])
        totals: cython.p_double = cython.address(self.outputs[self.parity, self.first_node[layer]])
        delta = cython.declare(cython.double[4])
        change = cython.declare(cython.double[4])
        weight = cython.declare(cython.double[4])
        total = cython.declare(cython.double[4])
        i: Size
        j: Size
        node: Size
        for node in range(0, nodes, 4):
            for j in range(4):
                delta[j] = deltas[node + j]
                change[j] = delta[j] + momentum * tile[4 + j]
                total[j] = tile[j] + change[j]
            for j in range(4):
                tile[j], tile[4 + j] = total[j], change[j]
            for i in range(count):
                tile += 8
                old: cython.double = before[i]
                new: cython.double = now[i]
                for j in range(4):
                    change[j] = delta[j] * old + momentum * tile[4 + j]
                    if shrinks:
                        change[j] -= shrink * tile[j]
                    weight[j] = tile[j] + change[j]
                for j in range(4):
                    tile[j] = weight[j]
                for j in range(4):
                    tile[4 + j] = change[j]
                for j in range(4):
                    total[j] += weight[j] * new
                for j in range(4):
                    totals[j] = total[j]
            tile, totals = tile + 8, totals + 4

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def output_deltas(self, row: Size) -> cython.double:
        """Returns the row's squared error."""
        layers: Size = self.sizes.shape[0] - 1
        first: Size = self.first_node[layers - 1]
        squares: cython.double = 0
        error: cython.double
        node: Size
        for node in range(self.sizes[layers]):
            value: cython.double = self.outputs[self.parity, first + node]
            if self.labelled:
                error = cython.cast(cython.int, cython.cast(cython.int, self.targets[row]) == node) - value
            else:
                error = (self.targets[row] - (value * self.half + self.middle)) / self.half if self.half else 0.0
            self.deltas[first + node] = error * self.slopes[first + node]
            squares += error * error
        return squares

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def backward(self, rate: cython.double) -> cython.void:
        """Find the hidden deltas, and leave all deltas multiplied by the rate."""
        layer: Size
        node: Size
        i: Size
        for layer in range(self.sizes.shape[0] - 2, 0, -1):
            count: Size = self.sizes[layer]
            deltas: cython.p_double = cython.address(self.deltas[self.first_node[layer - 1]])
            slopes: cython.p_double = cython.address(self.slopes[self.first_node[layer - 1]])
            for node in range(0, self.sizes[layer + 1], 4):
                tile: cython.p_double = cython.address(self.cells[self.first_cell[layer] + 2 * node * (count + 1) + 8])
                later: cython.p_double = cython.address(self.deltas[self.first_node[layer] + node])
                a, b, c, d = later[0], later[1], later[2], later[3]
                for i in range(count):
                    so_far: cython.double = deltas[i] if node else 0.0
                    deltas[i] = so_far + a * tile[0] + b * tile[1] + c * tile[2] + d * tile[3]
                    tile += 8
            for i in range(count):
                deltas[i] *= slopes[i]
        deltas = cython.address(self.deltas[0])
        for i in range(self.deltas.shape[0]):
            deltas[i] *= rate
        self.shrink = rate * self.weight_decay
