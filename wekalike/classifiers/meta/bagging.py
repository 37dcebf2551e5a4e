"""Members that are trained on bootstrap samples, and vote alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekalike.classifiers.meta.members import (
    MOST_MEMBERS,
    Sample,
    average_prediction,
    average_votes,
    member_count,
    train_members,
    trainer_for,
    unpacked,
    votes_of,
)
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice, progress
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import Options, flag, integer
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import HOUSEKEEPING, base_scheme
from wekalike.core.schemes.wrappers import Committee
from wekalike.evaluation.draws import RowDrawer
from wekalike.evaluation.summary import Labelled, Summary, summarise_labels, summarise_numbers, summary_text

IGNORED = {**HOUSEKEEPING, "-store-out-of-bag-predictions": 0}


class BagOptions(Options):
    """The options that RandomForest shares."""

    bag_percent: int = integer("-P", 100, "The size of each sample, as a percentage of the rows.", low=1, high=100)
    out_of_bag: bool = flag("-O", "Test each row on the members that did not draw it, and print the result.")
    out_of_bag_information: bool = flag(
        "-output-out-of-bag-complexity-statistics", "With -O, add the information scores."
    )
    print_members: bool = flag("-print", "Print every member.")


class Bagging(BagOptions, Classifier):
    """Average many models, each trained on rows drawn with replacement.

    It helps a scheme whose model changes a lot with the data, such as a tree.
    """

    example = "wekalike classify Bagging datasets/glass.arff -I 20 -W J48"
    ignored = IGNORED
    keeps_unlabelled = True

    copies_as_weights: bool = flag(
        "-represent-copies-using-weights", "Give a row drawn twice the weight 2, not a copy."
    )
    seed: int = integer("-S", 1, "The seed of the samples and of the members.")
    members: int = integer("-I", 10, "The number of members.", low=1, high=MOST_MEMBERS)
    classifier: Classifier = base_scheme("REPTree", "The scheme of the members. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()
        if self.copies_as_weights and not self.classifier.accepts().weights:
            raise UsageError(f"{self.classifier.name} cannot use weights. Remove -represent-copies-using-weights.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(weights=True)

    def train(self, data: Dataset) -> BaggedModel:
        bags = Bags(data, self.bag_percent, self.seed, self.members, self.copies_as_weights)
        return bag(self.classifier, self.classifier.spec(), bags, self)


class Bags:
    """Each member's sample, drawn when it is asked for."""

    def __init__(self, data: Dataset, percent: float, seed: int, count: int, copies_as_weights: bool) -> None:
        self.data, self.count, self._seed, self._copies_as_weights = data, count, seed, copies_as_weights
        self._size = max(1, int(len(data) * (percent / 100)))
        self._drawer, random = RowDrawer(data.weights), JavaRandom(seed)
        self._member_seeds = [random.int32() for _ in range(count)]

    def sample(self, member: int) -> Sample:
        rows = self._drawer.draw(self._size, JavaRandom(self._seed + member))
        if not self._copies_as_weights:
            return Sample(rows, np.ones(len(rows)), self._member_seeds[member])
        copies = np.bincount(rows)
        (rows,) = (copies > 0).nonzero()
        return Sample(rows, copies[rows].astype(np.float64), self._member_seeds[member])


def bag(base: Classifier, base_text: str, bags: Bags, options: BagOptions) -> BaggedModel:
    members = train_members(trainer_for(base, bags.data), bags.count, bags.sample)
    summary = _out_of_bag_summary(members, bags, options.out_of_bag_information) if options.out_of_bag else {}
    return BaggedModel(members, base_text, options.print_members, tuple(summary), np.array(list(summary.values())))


def _out_of_bag_summary(members: Sequence[ClassifierModel], bags: Bags, information: bool) -> Summary:
    data, header = bags.data, bags.data.header
    sums = np.zeros((len(data), header.output_count if header.target.is_nominal else 2))
    groups = np.arange(len(data)) if data.groups is None else data.groups
    with progress("Testing out of bag", bags.count) as step:
        for number, member in enumerate(unpacked(members)):
            left_out = np.flatnonzero(~np.isin(groups, groups[bags.sample(number).rows]))
            if len(left_out):
                sums[left_out] += votes_of(member, data.take(left_out))
            step.advance()
    if data.groups is not None and not sums.any():
        notice("There is no out-of-bag estimate, because every member saw every group. Use cross-validation.")
    return _summary(data, sums, information)


def _summary(data: Dataset, sums: Floats, information: bool) -> Summary:
    """The summary of the rows that have a class and some votes."""
    has_votes, is_unlabelled = sums.any(axis=1), np.isnan(data.targets())
    rows = np.flatnonzero(has_votes & ~is_unlabelled & (data.weights > 0))
    counts = {
        "instances": float(data.weights[rows].sum()),
        "ignored_class_unknown": float(data.weights[has_votes & is_unlabelled].sum()),
    }
    if not len(rows):
        return counts
    actual, weights, prior = data.targets()[rows], data.weights[rows], data.class_prior()
    predicted, folds = average_votes(sums[rows], data.header), np.zeros(len(rows), np.int64)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if data.header.target.is_nominal:
            labelled = Labelled(actual.astype(np.int64), weights, predicted, folds, prior[None])
            summary = summarise_labels(labelled, None, information)[0]
        else:
            summary = summarise_numbers(actual, weights, predicted[:, 0], prior[folds])[0]
    return summary | counts


class BaggedModel(Committee, tag="bagged-model"):
    base: str
    prints_members: bool
    out_of_bag_keys: tuple[str, ...]
    out_of_bag_values: Floats

    @property
    def out_of_bag(self) -> Summary:
        """The keys are those of a test's summary. Empty unless it was asked for."""
        return dict(zip(self.out_of_bag_keys, self.out_of_bag_values.tolist(), strict=True))

    def check(self, header: Header) -> None:
        super().check(header)
        require_shape(self.out_of_bag_values, (len(self.out_of_bag_keys),), "the out-of-bag result")
        require(not self.out_of_bag_keys or "instances" in self.out_of_bag_keys, "the out-of-bag result has no count")

    def predict(self, data: Dataset) -> Floats:
        return average_prediction(self.members, data)

    def describe(self, header: Header) -> str:
        text = f"Bagging with {member_count(self.members)} iterations and base learner\n\n{self.base}"
        if self.prints_members:
            text += "All the base classifiers: \n\n"
            text += "".join(member.describe(header) + "\n\n" for member in unpacked(self.members))
        if self.out_of_bag_keys:
            text += "\n\n*** Out-of-bag estimates ***\n\n" + summary_text(self.out_of_bag)
        return text

    def facts(self, header: Header) -> dict[str, Any]:
        facts: dict[str, Any] = {"base": self.base, "member_count": member_count(self.members)}
        if self.prints_members:
            facts["members"] = [member.facts(header) for member in unpacked(self.members)]
        if self.out_of_bag_keys:
            facts["out_of_bag"] = self.out_of_bag
        return facts
