"""SMOreg: Weka's own support vector regression."""

from __future__ import annotations

from typing import Any, ClassVar

from wekalike.classifiers.svm import dual
from wekalike.classifiers.svm.kernel_scheme import (
    KernelScheme,
    ScalingName,
    prepare_scaled,
    scaled_name,
    scaler_for,
    signed_term,
)
from wekalike.classifiers.svm.machines import Machines
from wekalike.classifiers.svm.preparation import input_names, scaled_targets
from wekalike.classifiers.svm.regression import MachineRegressor
from wekalike.classifiers.svm.solver import Solver
from wekalike.core.data import Dataset, Header
from wekalike.core.numbers import full
from wekalike.core.options.declarations import real
from wekalike.core.schemes.contract import Accepts
from wekalike.core.schemes.scheme import HOUSEKEEPING, Scheme, nested


class RegSMOImproved(Scheme):
    """The width of SMOreg's tube, and how closely its problem is solved."""

    example = 'wekalike classify SMOreg datasets/cpu.arff -I "RegSMOImproved -L 0.01"'
    # These pick the path by which Weka's solver reaches the same optimum.
    ignored: ClassVar = {**HOUSEKEEPING, "-V": 0, "-P": 1, "-W": 1}

    tolerance: float = real("-T", 0.001, "The tolerance at which the solver stops.", above=0)
    epsilon: float = real(
        "-L", 0.001, "Errors below this cost nothing. In units of the scaled class.", low=0, high=1e100
    )


class SMOreg(KernelScheme):
    """Support vector regression that scales its columns and the class, and is linear unless given another kernel.

    Errors count by their size, not their square, so outliers pull less than in LinearRegression.
    """

    example = "wekalike classify SMOreg datasets/cpu.arff -C 2"

    optimizer: RegSMOImproved = nested("-I", "RegSMOImproved", "The tube and the tolerance.", "optimizer")

    def accepts(self) -> Accepts:
        return Accepts(nominal_class=False)

    def train(self, data: Dataset) -> SMORegressor:
        prepared = prepare_scaled(data, self.scaling)
        targets, origin, unit = scaled_targets(prepared.data, scaler_for(self.scaling))
        bounds = self.cost * prepared.data.weights
        solver = Solver(self.kernel.function(), prepared.rows, self.optimizer.tolerance, bounds.max())
        problem = dual.regression(targets, bounds, self.optimizer.epsilon)
        machines, _ = Machines.single(solver, problem, prepared.row_numbers)
        return SMORegressor(prepared.filters, machines, origin, unit, self.scaling)


class SMORegressor(MachineRegressor, tag="smo-regressor"):
    scaling: ScalingName

    def facts(self, header: Header) -> dict[str, Any]:
        shared = self.machines.shared_facts(input_names(self.filters, header))
        machine = {**self.machines.facts(0), **self.class_scale()}
        return {"type": "epsilon-SVR", **shared, "scaling": self.scaling, "machines": [machine]}

    def describe(self, header: Header) -> str:
        machines = self.machines
        if machines.kernel.is_linear:
            weights = zip(machines.weights(0).tolist(), input_names(self.filters, header), strict=True)
            lines = ["weights (not support vectors):"]
            lines += [f"{signed_term(weight)} * {scaled_name(self.scaling, name)}" for weight, name in weights]
        else:
            terms = zip(machines.coefficients[:, 0].tolist(), machines.training_rows.tolist(), strict=True)
            lines = ["Support vectors:"]
            lines += [f"{'+' * (value > 0)}{full(value)} * k[{row}]" for value, row in terms]
        lines += [signed_term(-machines.rho[0]), "", "", "", f"Number of kernel evaluations: {machines.evaluations[0]}"]
        return "\n".join(["SMOreg", "", *lines])
