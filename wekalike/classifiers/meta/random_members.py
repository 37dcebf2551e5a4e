"""Members that see all the rows, and differ by their seeds or by their columns."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from wekalike.classifiers.meta.filtered import FilteredClassifier
from wekalike.classifiers.meta.members import (
    MOST_MEMBERS,
    Sample,
    average_prediction,
    fit_each,
    train_members,
    trainer_for,
    unpacked,
)
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import integer, real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import Committee
from wekalike.evaluation.draws import drawn_by_weight, row_seeded_random
from wekalike.filters.columns.remove import Remove


class RandomCommittee(Classifier):
    """Average many models of one random scheme, each with a seed of its own."""

    example = "wekalike classify RandomCommittee datasets/glass.arff -I 20 -o"
    keeps_unlabelled = True

    seed: int = integer("-S", 1, "The seed from which the members' seeds are drawn.")
    members: int = integer("-I", 10, "The number of members.", low=1, high=MOST_MEMBERS)
    classifier: Classifier = base_scheme("RandomTree", "The scheme of the members. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()
        if self.classifier.own_seed is None:
            raise UsageError(
                f"{self.classifier.name} takes no seed, so every member would be the same. "
                "Use -W RandomTree, or vary the rows with Bagging."
            )

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(weights=True)

    def train(self, data: Dataset) -> AveragedModel:
        random = row_seeded_random(data, self.seed)
        if data.is_weighted and not self.classifier.accepts().weights:
            data = drawn_by_weight(data, random)
        rows, seeds = np.arange(len(data)), [random.int32() for _ in range(self.members)]
        trainer = trainer_for(self.classifier, data)
        return AveragedModel(train_members(trainer, self.members, lambda i: Sample(rows, data.weights, seeds[i])))


class RandomSubSpace(Classifier):
    """Average many models, each trained on some of the columns, drawn at random."""

    example = "wekalike classify RandomSubSpace datasets/glass.arff -P 0.7 -o -W J48"
    keeps_unlabelled = True

    size: float = real("-P", 0.5, "Columns for each member: a fraction if below 1, otherwise a count.", above=0)
    seed: int = integer("-S", 1, "The seed of the draws and of the members.")
    members: int = integer("-I", 10, "The number of members.", low=1, high=MOST_MEMBERS)
    classifier: Classifier = base_scheme("REPTree", "The scheme of the members. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(weights=True)

    @property
    def sees_text(self) -> bool:
        """So that the column numbers in the printed members are the file's."""
        return True

    def train(self, data: Dataset) -> AveragedModel:
        data, random, schemes = data.with_header(hidden=()), row_seeded_random(data, self.seed), []
        reads_text = any(part.reads_text for part in self.classifier.parts())
        unused = {i for i in data.header.text_columns if data.attributes[i].carried or not reads_text}
        inputs = np.array([index for index in data.header.inputs if index not in unused], np.int64)
        count = max(1, math.floor((len(inputs) * self.size if self.size < 1 else self.size) + 0.5))
        for _ in range(self.members):
            seed, inputs = random.int32(), inputs[random.permutation(len(inputs))]
            kept = ",".join(str(index + 1) for index in [*inputs[:count], data.header.target_index])
            schemes.append(
                FilteredClassifier(filter=Remove(invert=True, chosen=kept), seed=seed, classifier=self.classifier)
            )
        return AveragedModel(fit_each(lambda member: schemes[member].fit(data), self.members))


class AveragedModel(Committee, tag="averaged-members"):
    def predict(self, data: Dataset) -> Floats:
        return average_prediction(self.members, data)

    def describe(self, header: Header) -> str:
        members = "".join(member.describe(header) + "\n\n" for member in unpacked(self.members))
        return "All the base classifiers: \n\n" + members

    def facts(self, header: Header) -> dict[str, Any]:
        return {"members": [member.facts(header) for member in unpacked(self.members)]}
