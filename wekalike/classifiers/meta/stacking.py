"""Different classifiers, combined by one that learns from their held-out predictions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import integer
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier, accepted_by_all
from wekalike.core.schemes.model import ClassifierModel, require
from wekalike.core.schemes.scheme import nested, repeated
from wekalike.core.schemes.wrappers import Committee
from wekalike.evaluation.folds import cross_validation_folds
from wekalike.evaluation.scoring import score_folds


class Stacking(Classifier):
    """Train a classifier to combine the predictions of several others.

    It learns from predictions for held-out rows.
    Choose it with -M, because the default, ZeroR, ignores the members.
    """

    example = "wekalike classify Stacking datasets/iris.arff -M Logistic -B J48 -B NaiveBayes"

    inner_folds: int = integer("-X", 10, "Folds from which the held-out predictions come.", low=2)
    meta: Classifier = nested("-M", "ZeroR", "The classifier that combines the members.", "classifier")
    seed: int = integer("-S", 1, "Seed of the inner folds.")
    members: tuple[Classifier, ...] = repeated("-B", ("ZeroR",), "A member. Repeat for more.", long="--member")

    def check(self) -> None:
        self.refuse_inner_threshold()

    def accepts(self) -> Accepts:
        return accepted_by_all(self.members) & self.meta.accepts().of_class()

    def train(self, data: Dataset) -> StackedModel:
        names = tuple(member.words()[0] for member in self.members)
        if len(data) > 1:
            folds = cross_validation_folds(data, min(self.inner_folds, len(data)), JavaRandom(self.seed))
            held_out = [score_folds("cross-validation", member, data, folds).predicted for member in self.members]
            data = data.take(folds.rows)
        members = tuple(parallel_map(lambda member: member.fit(data), self.members))
        predicted = held_out if len(data) > 1 else [member.predict(data) for member in members]
        return StackedModel(members, names, self.meta.fit(_meta_rows(names, predicted, data)))


def _meta_header(names: Sequence[str], header: Header) -> Header:
    endings = [f":{label}" for label in header.target.labels] or [""]
    inputs = [Attribute(f"{name}-{place}{ending}") for place, name in enumerate(names, 1) for ending in endings]
    return Header("Meta format", (*inputs, header.target), len(inputs))


def _meta_rows(names: Sequence[str], predicted: Sequence[Floats], data: Dataset) -> Dataset:
    return replace(data, header=_meta_header(names, data.header), cells=np.column_stack([*predicted, data.targets()]))


class StackedModel(Committee, tag="stacking"):
    names: tuple[str, ...]  # of the members' schemes
    meta: ClassifierModel

    def check(self, header: Header) -> None:
        super().check(header)
        require(len(self.names) == len(self.members), "the members of a stack do not match their names")
        self.meta.check(_meta_header(self.names, header))

    def predict(self, data: Dataset) -> Floats:
        return self.meta.predict(_meta_rows(self.names, [member.predict(data) for member in self.members], data))

    def describe(self, header: Header) -> str:
        members = "".join(member.describe(header) + "\n\n" for member in self.members)
        meta = self.meta.describe(_meta_header(self.names, header))
        return f"Stacking\n\nBase classifiers\n\n{members}\n\nMeta classifier\n\n{meta}"

    def facts(self, header: Header) -> dict[str, Any]:
        meta = self.meta.facts(_meta_header(self.names, header))
        return {"members": [member.facts(header) for member in self.members], "meta": meta}
