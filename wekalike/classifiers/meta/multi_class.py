"""Many classes, told apart by members that each know two."""

from __future__ import annotations

import math
from itertools import combinations
from typing import Any, Literal

import numpy as np

from wekalike.classifiers.meta.members import MOST_MEMBERS, fit_each, usable_by
from wekalike.classifiers.meta.other_class import header_with_class, predict_as, with_class_values, without_class_values
from wekalike.classifiers.svm.coupling_loops import couple_by_likelihood
from wekalike.core.data import Attribute, Dataset, Header, laplace_shares
from wekalike.core.errors import DataError
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Bools, Floats
from wekalike.core.options.declarations import choice, flag, integer, real
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, require, require_shape
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import ClassifierWrapper, Committee
from wekalike.evaluation.draws import row_seeded_random

Method = Literal["one-against-rest", "random-codes", "all-codes", "one-against-one"]
_METHODS = {"one-against-rest": "0", "random-codes": "1", "all-codes": "2", "one-against-one": "3"}
_MOST_TABLES = 101
_BLOCK_CELLS = 4_000_000


class MultiClassClassifier(Classifier):
    """Predict among many classes with members that each tell two groups of them apart."""

    example = "wekalike classify MultiClassClassifier datasets/iris.arff -M one-against-one -W DecisionStump"

    method: Method = choice("-M", "one-against-rest", "How the classes are split into two-class problems.", _METHODS)
    coupling: bool = flag("-P", "With one-against-one, combine probabilities instead of counting votes.")
    log_loss: bool = flag("-L", "With codes, multiply the members' probabilities instead of adding them.")
    width: float = real("-R", 2.0, "With random codes, the number of members for each class.", above=0)
    seed: int = integer("-S", 1, "Seed of the random codes.")
    classifier: Classifier = base_scheme("Logistic", "The scheme of the members. Its options follow --.")

    def check(self) -> None:
        self.refuse_inner_threshold()

    def accepts(self) -> Accepts:
        return self.classifier.accepts()._replace(numeric_class=False, many_classes=True, weights=True)

    def train(self, data: Dataset) -> ClassifierModel:
        rows, count = usable_by(self.classifier, data, self.seed), data.header.output_count
        if count <= 2:
            return TwoClassModel(self.classifier.fit(rows))
        self._require_few_members(count)
        if self.method == "one-against-one":
            return self._train_pairs(rows)
        codes, classes = self._codes(rows), rows.targets().astype(np.int64)

        def fit(member: int) -> ClassifierModel:
            code = codes[member]
            return self.classifier.fit(with_class_values(rows, _sides(data.header, code), code[classes] * 1.0))

        decoding: Any = "own" if self.method == "one-against-rest" else "product" if self.log_loss else "sum"
        return CodedModel(fit_each(fit, len(codes)), codes, decoding, data.class_prior())

    def _require_few_members(self, count: int) -> None:
        needed = {
            "random-codes": count * self.width,
            "all-codes": 2 ** (count - 1),
            "one-against-one": math.comb(count, 2),
        }
        if needed.get(self.method, count) > MOST_MEMBERS:
            raise DataError(
                f"With {count} classes, {self.method} needs more than the limit of {MOST_MEMBERS} members. "
                "Use -M one-against-rest."
            )

    def _codes(self, data: Dataset) -> Bools:
        """A row for each member, which marks the classes on its positive side."""
        count = data.header.output_count
        if self.method == "one-against-rest":
            return np.eye(count, dtype=bool)
        if self.method == "all-codes":
            return (np.arange(2 ** (count - 1), 2**count - 1)[:, None] >> np.arange(count)[::-1] & 1).astype(bool)
        random, size = row_seeded_random(data, self.seed), max(2, int(count * self.width))
        for _ in range(_MOST_TABLES):
            codes: Bools = random.doubles(size * count).reshape(size, count) >= 0.5
            if all((codes.any(axis) & ~codes.all(axis)).all() for axis in (0, 1)):
                break
        return codes

    def _train_pairs(self, data: Dataset) -> PairedModel:
        classes, class_weights = data.targets(), data.class_weights()
        pairs = _trained_pairs(class_weights)

        def fit(member: int) -> ClassifierModel:
            rows = data.take(np.isin(classes, pairs[member]))
            is_second = rows.targets() == pairs[member][1]
            return self.classifier.fit(with_class_values(rows, _pair(data.header, pairs[member]), is_second * 1.0))

        return PairedModel(fit_each(fit, len(pairs)), class_weights, self.coupling)


def _sides(header: Header, code: Bools) -> Attribute:
    marked = np.flatnonzero(code)
    name = header.target.labels[marked[0]] if len(marked) == 1 else "_".join(str(each + 1) for each in marked)
    return Attribute(header.target.name, "nominal", (f"neg_{name}", f"pos_{name}"))


def _pair(header: Header, pair: tuple[int, int]) -> Attribute:
    return Attribute(header.target.name, "nominal", tuple(header.target.labels[each] for each in pair))


def _trained_pairs(class_weights: Floats) -> list[tuple[int, int]]:
    has_rows = (class_weights > 0).tolist()
    return [(i, j) for i, j in combinations(range(len(has_rows)), 2) if has_rows[i] or has_rows[j]]


def _normalised(scores: Floats, prior: Floats) -> Floats:
    totals = np.cumsum(scores, axis=1)[:, -1:]
    return np.where(totals > 1e-6, scores / totals.clip(1e-6), prior)


class TwoClassModel(ClassifierWrapper, tag="multi-class-of-two"):
    def describe(self, header: Header) -> str:
        return f"MultiClassClassifier\n\nClassifier 1\n{super().describe(header)}\n\n"


class CodedModel(Committee, tag="multi-class-codes"):
    codes: Bools
    decoding: Literal["own", "sum", "product"]
    prior: Floats

    def check(self, header: Header) -> None:
        require(header.target.is_nominal and self.members, "there are no classes to tell apart")
        require_shape(self.codes, (len(self.members), header.output_count), "the table of codes")
        require_shape(self.prior, (header.output_count,), "the shares of the classes")
        for member, code in zip(self.members, self.codes, strict=True):
            member.check(header_with_class(header, _sides(header, code)))

    def predict(self, data: Dataset) -> Floats:
        blanked, scores = without_class_values(data), np.zeros((len(data), len(self.prior)))
        with progress("Asking the members", len(self.members)) as step:
            for member, code in zip(self.members, self.codes, strict=True):
                sides = predict_as(member, blanked, _sides(data.header, code))
                if self.decoding == "own":
                    scores[:, code] += sides[:, 1:]
                else:
                    sides = np.log(1e-6 + (1 - 2e-6) * sides) if self.decoding == "product" else sides
                    scores += sides[:, code.astype(np.int64)]
                step.advance()
        if self.decoding == "product":
            scores = np.exp(scores - scores.max(axis=1, keepdims=True))
        return _normalised(scores, self.prior)

    def describe(self, header: Header) -> str:
        text = ["MultiClassClassifier\n\n"]
        for number, (member, code) in enumerate(zip(self.members, self.codes, strict=True), 1):
            marked = [str(each + 1) for each in np.flatnonzero(code)]
            text.append(f"Classifier {number}, using indicator values: Strings: {' '.join(marked)} \nInvert: false\n")
            text.append(
                f"Cols: {','.join(marked)}\n\n{member.describe(header_with_class(header, _sides(header, code)))}\n\n"
            )
        return "".join(text)

    def facts(self, header: Header) -> dict[str, Any]:
        members = [
            {
                **member.facts(header_with_class(header, _sides(header, code))),
                "positive_classes": [header.target.labels[each] for each in np.flatnonzero(code)],
            }
            for member, code in zip(self.members, self.codes, strict=True)
        ]
        return {"members": members}


class PairedModel(Committee, tag="multi-class-pairs"):
    class_weights: Floats
    couples: bool

    def check(self, header: Header) -> None:
        require(header.target.is_nominal and self.members, "there are no classes to tell apart")
        require_shape(self.class_weights, (header.output_count,), "the class weights")
        require(np.isfinite(self.class_weights).all() and (self.class_weights >= 0).all(), "a weight is impossible")
        require(math.comb(header.output_count, 2) <= MOST_MEMBERS, "there are too many pairs")
        require(len(self.members) == len(_trained_pairs(self.class_weights)), "the members do not match the pairs")
        for pair, member in self._by_pair().items():
            member.check(header_with_class(header, _pair(header, pair)))

    def _by_pair(self) -> dict[tuple[int, int], ClassifierModel]:
        return dict(zip(_trained_pairs(self.class_weights), self.members, strict=True))

    def predict(self, data: Dataset) -> Floats:
        blanked, count, members = without_class_values(data), len(self.class_weights), self._by_pair()
        pairs, prior = list(combinations(range(count), 2)), laplace_shares(self.class_weights)

        def decide(part: slice) -> Floats:
            rows = blanked.take(part)
            first_wins, votes = np.zeros((len(pairs), len(rows))), np.zeros((len(rows), count))
            for place, pair in enumerate(pairs):
                if pair in members:
                    first, second = predict_as(members[pair], rows, _pair(data.header, pair)).T
                    first_wins[place] = first
                    votes[:, pair[0]] += first > second
                    votes[:, pair[1]] += ~(first > second)
                step.advance(len(rows))
            if self.couples:
                votes = np.nan_to_num(couple_by_likelihood(first_wins.T.copy(), self.class_weights))
            return _normalised(votes, prior)

        with progress("Asking the members", len(pairs) * len(data)) as step:
            parts = parallel_map(decide, blocks(len(data), max(_BLOCK_CELLS // len(pairs), 256)))
        return np.concatenate([np.zeros((0, count)), *parts])

    def describe(self, header: Header) -> str:
        text, members = ["MultiClassClassifier\n\n"], self._by_pair()
        for number, pair in enumerate(combinations(range(len(self.class_weights)), 2), 1):
            if pair in members:
                model = members[pair].describe(header_with_class(header, _pair(header, pair)))
                text.append(f"Classifier {number}, {pair[0] + 1} vs {pair[1] + 1}\n{model}\n\n")
            else:
                text.append(f"Classifier {number} Skipped (no training examples)\n")
        return "".join(text)

    def facts(self, header: Header) -> dict[str, Any]:
        members = [
            {**member.facts(header_with_class(header, _pair(header, pair))), "pair": _pair(header, pair).labels}
            for pair, member in self._by_pair().items()
        ]
        return {"members": members}
