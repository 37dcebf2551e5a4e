"""Members that are trained in turn, each on the rows that the earlier ones got wrong."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from wekalike.classifiers.meta.members import (
    MOST_MEMBERS,
    Sample,
    Trainer,
    heaviest_rows,
    member_count,
    trainer_for,
    unpacked,
)
from wekalike.classifiers.softmax import softmax
from wekalike.core.data import Dataset, Header, running_sum
from wekalike.core.monitor import notice, progress
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Bools, Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import flag, integer
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import HOUSEKEEPING, base_scheme
from wekalike.core.schemes.wrappers import Committee
from wekalike.evaluation.draws import RowDrawer
from wekalike.evaluation.scoring import winners

_EPSILON = 1e-6
_MOST_SAMPLES = 10


class AdaBoostM1(Classifier):
    """Boost a weak classifier by giving more weight to the rows that it gets wrong.

    Each member must get more than half of the weighted rows right. With many classes, a stump seldom does.
    """

    example = "wekalike classify AdaBoostM1 datasets/vote.arff -I 20"
    ignored = {**HOUSEKEEPING, "-resume": 0}

    weight_percent: int = integer(
        "-P", 100, "Train on the heaviest rows, up to this percentage of the weight.", low=1, high=100
    )
    resample: bool = flag("-Q", "Sample the rows by weight instead of giving the members weights.")
    seed: int = integer("-S", 1, "The seed of the draws and of the members.")
    rounds: int = integer("-I", 10, "The maximum number of members.", low=1, high=MOST_MEMBERS)
    classifier: Classifier = base_scheme("DecisionStump", "The scheme of the members. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(numeric_class=False, weights=True)

    def train(self, data: Dataset) -> BoostedModel:
        trainer, random = trainer_for(self.classifier, data), JavaRandom(self.seed)
        resamples = self.resample or not self.classifier.accepts().weights
        weights = data.weights / running_sum(data.weights) if resamples else data.weights
        members: list[ClassifierModel] = []
        votes: list[float] = []
        with progress("Boosting", self.rounds) as step:
            while len(members) < self.rounds:
                member, is_wrong, error = self._next_member(trainer, data.with_weights(weights), resamples, random)
                if not _EPSILON <= error < 0.5 - _EPSILON:
                    if not members:
                        members, votes = [member], [1.0]
                        self._explain(error)
                    break
                members.append(member)
                votes.append(math.log((1 - error) / error))
                raised = np.where(is_wrong, weights * ((1 - error) / error), weights)
                total, exponent = math.frexp(running_sum(weights))  # a product of tiny weights would come to 0
                weights = raised * total / math.ldexp(running_sum(raised), -exponent)
                step.advance()
        return BoostedModel(trainer.packed(members), np.array(votes))

    def _next_member(
        self, trainer: Trainer, data: Dataset, resamples: bool, random: JavaRandom
    ) -> tuple[ClassifierModel, Bools, float]:
        """A member, the rows that it does not get right, and its share of errors."""
        rows = heaviest_rows(data.weights, self.weight_percent)
        for _ in range(_MOST_SAMPLES if resamples else 1):
            if resamples:
                drawn = rows[RowDrawer(data.weights[rows]).draw(len(rows), random)]
                sample = Sample(drawn, np.ones(len(drawn)), self.classifier.own_seed or 0)
            else:
                sample = Sample(rows, data.weights[rows], 0 if self.classifier.own_seed is None else random.int32())
            member = trainer.fit([sample])
            chosen = _chosen_classes(member, data)
            is_wrong = chosen != data.targets()
            error = running_sum(data.weights[is_wrong & (chosen >= 0)]) / running_sum(data.weights)
            if error >= _EPSILON:
                break
        return member, is_wrong, error

    def _explain(self, error: float) -> None:
        if error >= _EPSILON:
            notice(
                f"AdaBoostM1 cannot boost: the first {self.classifier.name} is wrong on half of the rows or more. "
                "Give it a stronger scheme, such as -W J48."
            )


def _chosen_classes(member: ClassifierModel, data: Dataset) -> Ints:
    """-1 for an unclassified row."""
    return np.nan_to_num(winners(member.predict(data), nominal=True), nan=-1).astype(np.int64)


class BoostedModel(Committee, tag="boosted-model"):
    votes: Floats

    def check(self, header: Header) -> None:
        require(header.target.is_nominal, "a boosted model has a numeric class")
        super().check(header)
        require_shape(self.votes, (member_count(self.members),), "the list of votes")
        require((np.abs(self.votes) < 1e6).all(), "a member's vote is out of range")

    def predict(self, data: Dataset) -> Floats:
        if len(self.votes) == 1:
            return self.members[0].predict(data)
        sums, rows = np.zeros((len(data), data.header.output_count + 1)), np.arange(len(data))
        for member, vote in zip(unpacked(self.members), self.votes, strict=True):
            sums[rows, _chosen_classes(member, data)] += vote  # the last column takes the unclassified
        return softmax(sums[:, :-1])

    def describe(self, header: Header) -> str:
        if len(self.votes) == 1:
            return f"AdaBoostM1: No boosting possible, one classifier used!\n{self.members[0].describe(header)}\n"
        text = "AdaBoostM1: Base classifiers and their weights: \n\n"
        for member, vote in zip(unpacked(self.members), self.votes, strict=True):
            text += f"{member.describe(header)}\n\nWeight: {full(math.floor(100 * vote + 0.5) / 100)}\n\n"
        return text + f"Number of performed Iterations: {len(self.votes)}\n"

    def facts(self, header: Header) -> dict[str, Any]:
        members = [member.facts(header) for member in unpacked(self.members)]
        return {"member_count": len(members), "votes": self.votes, "members": members}
