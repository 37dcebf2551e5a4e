"""What SMO learns, and how Weka prints it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from wekalike.classifiers.svm.coupling_loops import couple_by_likelihood
from wekalike.classifiers.svm.kernel_scheme import ScalingName, scaled_name, signed_term
from wekalike.classifiers.svm.kernels import Kernel
from wekalike.classifiers.svm.machines import MachineModel
from wekalike.classifiers.svm.one_against_one import by_label, check_classes, count_votes
from wekalike.classifiers.svm.preparation import checked_width, input_names, inputs_of
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numbers import field, short
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, as_dense
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.formats.text.row_text import Field, RowFormat

_LINEAR_NOTE = "Machine linear: showing attribute weights, not support vectors.\n\n"


def calibration_header(header: Header, first: int, second: int) -> Header:
    labels = header.target.labels[first], header.target.labels[second]
    return Header("data", (Attribute("pred"), Attribute("class", "nominal", labels)), 1)


class SMOModel(MachineModel, tag="smo-model"):
    """A positive output is a vote for the second class of a pair."""

    kernel: Kernel
    scaling: ScalingName
    classes: Ints  # the labels that had training rows, in rising order
    class_weights: Floats
    listed_rows: Ints  # the training rows of each machine's support vectors in turn, as they are printed
    calibrators: tuple[ClassifierModel, ...]  # one for each machine, or none
    lists_zeros: bool = False  # the training rows were dense, even if the vectors are not

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "the class has no labels")
        machines, count = self.machines, check_classes(self.classes, header.output_count)
        require((np.diff(self.classes) > 0).all(), "the classes are out of order")
        machines.check(checked_width(self.filters, header), len(self.classes), count)
        require_shape(self.class_weights, self.classes.shape, "the weights of the classes")
        require_shape(self.listed_rows, (int(np.count_nonzero(machines.coefficients)),), "the listed rows")
        require(len(self.calibrators) in (0, count), "a calibrator is missing")
        for machine, calibrator in enumerate(self.calibrators):
            calibrator.check(self._calibration_header(header, machine))

    def predict(self, data: Dataset) -> Floats:
        header, rows = data.header, inputs_of(self.filters, data)
        if self.calibrators:
            shares = self.machines.apply(rows, lambda outputs: self._probabilities(header, outputs))
        else:
            pairs, count = self.machines.pairs, len(self.classes)
            votes = self.machines.apply(rows, lambda outputs: count_votes(outputs <= 0, pairs, count), signs_only=True)
            votes += max(header.output_count - count, count == 1)  # a class beats each one that had no rows
            shares = votes / votes.sum(axis=1, keepdims=True)
        return by_label(shares, self.classes, header.output_count)

    def _probabilities(self, header: Header, outputs: Floats) -> Floats:
        first_wins, ones = np.empty(outputs.shape), np.ones(len(outputs))
        for machine, calibrator in enumerate(self.calibrators):
            cells = np.stack([outputs[:, machine], ones * np.nan], axis=1)
            shares = calibrator.predict(Dataset(self._calibration_header(header, machine), cells, ones))
            if len(self.calibrators) == 1:
                return shares
            first_wins[:, machine] = shares[:, 0]
        return couple_by_likelihood(first_wins, self.class_weights)

    def _calibration_header(self, header: Header, machine: int) -> Header:
        return calibration_header(header, *self.classes[self.machines.pairs[machine]])

    def facts(self, header: Header) -> dict[str, Any]:
        machines = []
        for machine in range(len(self.machines)):
            seen = self._calibration_header(header, machine)
            calibration = self.calibrators[machine].facts(seen) if self.calibrators else None
            machines.append(
                {"classes": seen.target.labels[::-1], **self.machines.facts(machine), "calibration": calibration}
            )
        shared = self.machines.shared_facts(input_names(self.filters, header))
        return {"type": "C-SVC", **shared, "scaling": self.scaling, "machines": machines}

    def describe(self, header: Header) -> str:
        parts = [f"SMO\n\nKernel used:\n  {self.kernel.formula()}\n\n"]
        texts, trained = self._machine_texts(header), set(self.classes.tolist())
        for (first, first_label), (second, second_label) in combinations(enumerate(header.target.labels), 2):
            if first in trained and second in trained:
                text = next(texts)
            elif first in trained or second in trained:
                text = self._machine_text([], 1 if second in trained else -1, -1)
            else:
                text = "BinarySMO: No model built yet.\n"
            parts.append(f"Classifier for classes: {first_label}, {second_label}\n\n{text}\n\n")
        return "".join(parts)

    def _machine_texts(self, header: Header) -> Iterator[str]:
        machines, listed = self.machines, 0
        names = [scaled_name(self.scaling, name) for name in input_names(self.filters, header)]
        vectors = [] if machines.kernel.is_linear else self._vector_texts(header)
        for machine in range(len(machines)):
            if machines.kernel.is_linear:
                weights = zip(machines.weights(machine).tolist(), names, strict=True)
                terms = [f" + {field(weight, 12, 4)} * {name}\n" for weight, name in weights if weight]
                terms[:1] = ["   " + term[3:] for term in terms[:1]]
            else:
                positions, coefficients = machines.support(machine)
                by_row = np.argsort(machines.training_rows[positions])
                order = by_row[self.listed_rows[listed : listed + len(positions)].argsort().argsort()]
                listed += len(positions)
                shown = zip(coefficients[order].tolist(), positions[order].tolist(), strict=True)
                terms = [f"{signed_term(value)} * <{vectors[position]}> * X]\n" for value, position in shown]
                terms[:1] = [term.removeprefix(" + ") for term in terms[:1]]
            text = self._machine_text(terms, -machines.rho[machine], machines.evaluations[machine])
            if self.calibrators:
                calibration = self.calibrators[machine].describe(self._calibration_header(header, machine))
                text += f"\n\nCalibration model fit to the output:\n{calibration}"
            yield text

    def _machine_text(self, terms: list[str], bias: float, evaluations: int) -> str:
        body = "".join(terms) + signed_term(bias)
        if self.machines.kernel.is_linear:
            body = _LINEAR_NOTE + body
        else:
            body += f"\n\nNumber of support vectors: {len(terms)}"
        return f"BinarySMO\n\n{body}\n\nNumber of kernel evaluations: {evaluations}"

    def _vector_texts(self, header: Header) -> list[str]:
        """Weka leaves a gap where the class stands, and shows only the stored cells of sparse rows."""
        vectors, gap = self.machines.vectors, self.filters.output(header).target_index
        if isinstance(vectors, SparseRows) and not self.lists_zeros:
            words, starts = [short(value, 6) for value in vectors.values.tolist()], vectors.starts.tolist()
            return [" ".join(words[start:end]) for start, end in zip(starts, starts[1:], strict=False)]
        vectors = as_dense(vectors)
        fields = [Field(decimals=6, missing="", after=" ")] * vectors.shape[1] + [Field(None, 6, 0, "", "\n")]
        text = b"".join(RowFormat(fields).render(np.insert(vectors, gap, np.nan, axis=1)))
        return text.decode().split("\n")
