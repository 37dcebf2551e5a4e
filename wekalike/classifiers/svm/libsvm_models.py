"""What LibSVM learns, and how it is printed."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

import numpy as np

from wekalike.classifiers.svm.coupling_loops import couple_by_least_squares
from wekalike.classifiers.svm.kernel_space import KernelFunction
from wekalike.classifiers.svm.machines import MachineModel
from wekalike.classifiers.svm.one_against_one import by_label, check_classes, count_votes
from wekalike.classifiers.svm.preparation import checked_width, input_names, inputs_of
from wekalike.classifiers.svm.regression import MachineRegressor
from wekalike.classifiers.svm.sigmoid import sigmoid
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.schemes.model import require
from wekalike.filters.columns.scaling import Scaling


class LibSVMModel(MachineModel):
    @abstractmethod
    def type_name(self) -> str: ...

    @abstractmethod
    def title(self, header: Header, machine: int) -> str: ...

    def facts(self, header: Header) -> dict[str, Any]:
        return {
            "type": self.type_name(),
            **self.machines.shared_facts(input_names(self.filters, header)),
            "machines": [self.machine_facts(header, machine) for machine in range(len(self.machines))],
        }

    def machine_facts(self, header: Header, machine: int) -> dict[str, Any]:
        return self.machines.facts(machine)

    def describe(self, header: Header) -> str:
        facts = self.facts(header)
        lines = [f"LibSVM: {self.type_name()}", "", f"Kernel: {_formula(self.machines.kernel)}"]
        if any(isinstance(step, Scaling) for step in self.filters.steps):
            lines.append("Numeric columns are scaled to the range 0 to 1.")
        for index, machine in enumerate(facts["machines"]):
            lines += ["", self.title(header, index)]
            lines += [f"  {label:<25}{_number(machine[key])}" for key, label in _FIGURES.items() if key in machine]
            if machine["weights"] is not None:
                weights = zip(facts["inputs"], machine["weights"].tolist(), strict=True)
                lines += ["  Weights", *(f"  {_number(weight):>14} * {name}" for name, weight in weights if weight)]
        return "\n".join([*lines, "", f"Total support vectors: {facts['support_vectors']}", ""])


class LibSVMClassifier(LibSVMModel, tag="lib-svm-classifier"):
    """A positive output is a vote for the first class of a pair."""

    by_nu: bool
    classes: Ints  # the label of each of the machines' groups
    sigmoids: Floats  # A and B for each machine; empty without probabilities

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "the class has no labels")
        count = check_classes(self.classes, header.output_count)
        self.machines.check(checked_width(self.filters, header), len(self.classes), count)
        require(self.sigmoids.shape in ((0, 2), (count, 2)), "the sigmoids have the wrong shape")

    def predict(self, data: Dataset) -> Floats:
        finish = self._probabilities if len(self.sigmoids) else self._winners
        shares = self.machines.apply(inputs_of(self.filters, data), finish, signs_only=not len(self.sigmoids))
        return by_label(shares, self.classes, data.header.output_count)

    def _winners(self, outputs: Floats) -> Floats:
        votes = count_votes(outputs > 0, self.machines.pairs, len(self.classes))
        return (votes.argmax(axis=1)[:, None] == np.arange(len(self.classes))).astype(np.float64)

    def _probabilities(self, outputs: Floats) -> Floats:
        first_wins = sigmoid(-(np.nan_to_num(outputs) * self.sigmoids[:, 0] + self.sigmoids[:, 1]))
        return couple_by_least_squares(np.ascontiguousarray(first_wins), len(self.classes))

    def type_name(self) -> str:
        return "nu-SVC" if self.by_nu else "C-SVC"

    def title(self, header: Header, machine: int) -> str:
        return "{} (+) against {} (-)".format(*self._labels(header, machine))

    def machine_facts(self, header: Header, machine: int) -> dict[str, Any]:
        facts = {"classes": self._labels(header, machine), **self.machines.facts(machine)}
        if len(self.sigmoids):
            facts["sigmoid_a"], facts["sigmoid_b"] = self.sigmoids[machine]
        return facts

    def _labels(self, header: Header, machine: int) -> list[str]:
        return [header.target.labels[label] for label in self.classes[self.machines.pairs[machine]]]


class LibSVMOneClass(LibSVMModel, tag="lib-svm-one-class"):
    """A row outside the boundary gets the other label if there are two, and is otherwise unclassified."""

    normal: int

    def check(self, header: Header) -> None:
        require(header.target.is_nominal and 0 <= self.normal < header.output_count, "the normal class is no label")
        self.machines.check(checked_width(self.filters, header), 1, 1)

    def predict(self, data: Dataset) -> Floats:
        inside = self.machines.apply(inputs_of(self.filters, data), lambda outputs: outputs, signs_only=True)[:, 0] > 0
        predicted = np.zeros((len(data), data.header.output_count))
        predicted[:, self.normal] = inside
        if data.header.output_count == 2:
            predicted[:, 1 - self.normal] = ~inside
        return predicted

    def type_name(self) -> str:
        return "one-class"

    def title(self, header: Header, machine: int) -> str:
        return f"{header.target.labels[self.normal]} (+) against outliers (-)"

    def machine_facts(self, header: Header, machine: int) -> dict[str, Any]:
        return {"classes": [header.target.labels[self.normal]], **self.machines.facts(machine)}


class LibSVMRegressor(LibSVMModel, MachineRegressor, tag="lib-svm-regressor"):
    by_nu: bool
    epsilon: float

    def type_name(self) -> str:
        return "nu-SVR" if self.by_nu else "epsilon-SVR"

    def title(self, header: Header, machine: int) -> str:
        scaled = (self.origin, self.unit) != (0, 1)
        return f"{header.target.name} = " + (f"{_number(self.origin)} + {_number(self.unit)} * " * scaled) + "output"

    def machine_facts(self, header: Header, machine: int) -> dict[str, Any]:
        return {**self.machines.facts(machine), "epsilon": self.epsilon, **self.class_scale()}


_FIGURES = {
    "iterations": "Iterations",
    "objective": "Objective",
    "rho": "Rho",
    "epsilon": "Epsilon",
    "support_vectors": "Support vectors",
    "bounded_support_vectors": "Bounded support vectors",
    "sigmoid_a": "Sigmoid A",
    "sigmoid_b": "Sigmoid B",
}


def _number(value: float) -> str:
    return f"{value + 0.0:.7g}" if isinstance(value, float) else str(value)


def _formula(kernel: KernelFunction) -> str:
    inner = f"{kernel.scale:.7g} * <x,y> {'-' if kernel.shift < 0 else '+'} {abs(kernel.shift):.7g}"
    formulas = {
        "polynomial": f"polynomial, K(x,y) = ({inner})^{kernel.power:g}",
        "rbf": f"RBF, K(x,y) = exp(-{kernel.scale:.7g} * |x-y|^2)",
        "sigmoid": f"sigmoid, K(x,y) = tanh({inner})",
    }
    return formulas.get(kernel.form, "linear, K(x,y) = <x,y>")
