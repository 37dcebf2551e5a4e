"""RIPPER's search for the rules of one class: building a list, and then optimising it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wekalike.classifiers.rules.ripper_loops import RuleGrower, subset_bits, sweep
from wekalike.classifiers.trees.ranking import RankedTable
from wekalike.core.monitor import stop_if_abandoned
from wekalike.core.numerics.arrays import Bools, Floats, Ints, SmallInts
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.groups import deal_groups, group_count

if TYPE_CHECKING:
    from wekalike.classifiers.rules.jrip import JRip

Test = tuple[int, int, int, str]  # a column, the first and the last code that pass, and the sign to print
_EPSILON = 1e-6
_MOST_SURPLUS_BITS = 64


class Rule(NamedTuple):
    tests: list[Test]
    rows: SmallInts  # those of the pool that it covers
    bits: float  # the length of its own description


class Ripper:
    """`places` gives each row the place of its class in the order of learning."""

    def __init__(self, options: JRip, table: RankedTable, places: SmallInts, random: JavaRandom) -> None:
        self._options, self._random, self._places, self._weights = options, random, places, table.data.weights
        self._groups = table.data.groups
        self._grower = RuleGrower(table, np.ascontiguousarray(self._weights), places)
        self._test_count = int((table.code_counts * (1 + table.is_numeric))[table.inputs].sum())
        self.pool = np.arange(len(places), dtype=np.int32)  # the rows that no earlier class's rule covers

    def learn(self, place: int, share: float) -> list[tuple[list[Test], SmallInts]]:
        """The rules of a class, each with its own rows, which leave the pool. `share` is the class's prior."""
        self._place, self._share, options = place, share, self._options
        if self._weigh(self.pool)[1] <= _EPSILON:
            return []
        order = self.pool if options.unpruned else self._deal(self.pool)
        rules = self._extended([], order, dealt=order)
        if not (options.unpruned or options.passes) and rules:
            self.pool = order
        for _ in range(0 if options.unpruned else options.passes):
            rules = self._optimised(rules)
        firsts = self._first_rules(rules)[self.pool]
        found = [(rule.tests, self.pool[firsts == number]) for number, rule in enumerate(rules)]
        self.pool = self.pool[firsts == len(rules)]
        return found

    def _extended(self, rules: list[Rule], left: SmallInts, dealt: SmallInts | None = None) -> list[Rule]:
        """Add rules for the rows that are `left` until one is refused. `dealt` is their first deal, if made."""
        length = least = self._value(self._own([]))
        own = self._own(rules)
        while own[-1, 1] > _EPSILON:
            if self._options.unpruned:
                tests = self._grown([], left)
            else:
                growing, pruning = self._parted(self._deal(left) if dealt is None else dealt)
                tests, dealt = self._pruned(self._grown([], growing), pruning, is_variant=False), None
            rule = self._rule(tests)
            is_covered = self._mask(rule.rows)[left]
            longer = np.vstack([own[:-1], self._sides(left[is_covered]), self._sides(left := left[~is_covered])])
            length += rule.bits + self._value(longer) - self._value(own)
            least, (negative, positive) = min(least, length), longer[-2]
            is_wrong = negative >= positive and not self._options.no_error_check
            if length - least - _MOST_SURPLUS_BITS > _EPSILON or positive <= _EPSILON or is_wrong:
                break
            rules, own = [*rules, rule], longer
        return rules

    def _optimised(self, old: list[Rule]) -> list[Rule]:
        """One pass, in which each rule meets a revision and a replacement of itself."""
        rules, left, order = list(old), self.pool, self.pool
        earlier, later = np.zeros(2), _LaterRules(old, len(self._places))
        for position, rule in enumerate(old):
            order = self._deal(order)
            nexts = later.advance()
            if not self._mask(rule.rows)[left].any():
                continue
            growing, pruning = self._parted(order)
            pruning = pruning[nexts[pruning] == len(old)]
            grown = self._grown(rule.tests, self._covered(rule.tests, growing)), self._grown([], growing)
            rivals = [rule, *(self._rule(self._pruned(tests, pruning, is_variant=True)) for tests in grown)]
            rules[position] = self._cheapest(rivals, earlier, left, nexts[left] - position, old[position + 1 :])
            is_covered = self._mask(rules[position].rows)[left]
            earlier += self._sides(left[is_covered])
            left = order = left[~is_covered]
            if self._weigh(left)[1] <= _EPSILON:
                del rules[position + 1 : position + 2]  # as in Weka, the rules after that one stay
                break
        else:
            rules = self._extended(rules, left, self._deal(order))
        bits = np.array([rule.bits for rule in rules], np.float64)
        _, struck = sweep(
            self._own(rules), bits, range(len(rules))[::-1], self._share, not self._options.no_error_check
        )
        return [rule for number, rule in enumerate(rules) if number not in struck]

    def _cheapest(self, rivals: list[Rule], earlier: Floats, left: SmallInts, nexts: Ints, later: list[Rule]) -> Rule:
        """`nexts` gives each row that is `left` its first rule among `later`, from 1. Useless ones go."""
        bits = np.array([0, 0, *(rule.bits for rule in later)], np.float64)

        def value(firsts: Ints) -> float:
            return self._value(np.vstack([earlier, self._tally(left, firsts, len(later) + 2)]), bits)

        without = value(nexts)
        return min(rivals, key=lambda rule: rule.bits + value(nexts * ~self._mask(rule.rows)[left]) - without)

    def _value(self, own: Floats, bits: Floats | None = None) -> float:
        """The length of the data, less what a sweep saves over the rules from the third on, if `bits` are given."""
        bits = np.zeros(0) if bits is None else bits
        return float(sweep(own, bits, range(2, len(bits)), self._share, not self._options.no_error_check)[0])

    def _grown(self, tests: list[Test], rows: SmallInts) -> list[Test]:
        tests = list(tests)
        while test := self._grower.next_test(rows, self._place, self._options.min_weight):
            count, rows = len(rows), self._grower.narrowed(rows, test)
            if len(rows) == count:  # the gain was only rounding
                break
            tests.append(test)
            stop_if_abandoned()
        return tests

    def _pruned(self, tests: list[Test], rows: SmallInts, *, is_variant: bool) -> list[Test]:
        """The best of the rule's beginnings. A variant is judged by all the rows, and a new rule by those it covers."""
        total, positive = self._weigh(rows)
        if total < _EPSILON:
            return tests
        scores = [(positive + 1) / (total + 2)]
        for test in tests:
            covered, hits = self._weigh(rows := self._grower.narrowed(rows, test))
            spared = total - positive - (covered - hits)
            scores.append((hits + spared) / total if is_variant else (hits + 1) / (covered + 2))
        return tests[: scores.index(max(scores))]

    def _rule(self, tests: list[Test]) -> Rule:
        count, bits = len(tests), 0.0
        if count:
            bits = math.log2(count) + (2 * math.log2(math.log2(count)) if count > 1 else 0)
            bits += subset_bits(self._test_count, count, count / self._test_count)
        return Rule(tests, self._covered(tests, self.pool), bits / 2)

    def _deal(self, rows: SmallInts) -> SmallInts:
        return self._grower.deal(rows, self._options.pruning_folds, self._random)

    def _parted(self, dealt: SmallInts) -> tuple[SmallInts, SmallInts]:
        """The rows that grow a rule, and those that prune it. Groups stay whole."""
        folds = self._options.pruning_folds
        if self._groups is not None and (count := group_count(groups := self._groups[dealt])) > 1:
            is_positive = 1.0 * (self._places[dealt] == self._place)
            prunes = deal_groups(groups, is_positive, min(folds, count), self._random) == 0
            return dealt[~prunes], dealt[prunes]
        cut = len(dealt) * (folds - 1) // folds
        return dealt[:cut], dealt[cut:]

    def _covered(self, tests: list[Test], rows: SmallInts) -> SmallInts:
        for test in tests:
            rows = self._grower.narrowed(rows, test)
        return rows

    def _mask(self, rows: SmallInts) -> Bools:
        mask = np.zeros(len(self._places), bool)
        mask[rows] = True
        return mask

    def _weigh(self, rows: SmallInts) -> tuple[float, float]:
        return self._grower.weigh(rows, self._place)

    def _sides(self, rows: SmallInts) -> tuple[float, float]:
        total, positive = self._weigh(rows)
        return total - positive, positive

    def _first_rules(self, rules: Sequence[Rule]) -> Ints:
        firsts = np.full(len(self._places), len(rules))
        for number in reversed(range(len(rules))):
            firsts[rules[number].rows] = number
        return firsts

    def _own(self, rules: Sequence[Rule]) -> Floats:
        """The negative and the positive weight of each rule's own rows, and then of the rest of the pool."""
        return self._tally(self.pool, self._first_rules(rules)[self.pool], len(rules) + 1)

    def _tally(self, rows: SmallInts, groups: Ints, count: int) -> Floats:
        slots = 2 * groups + (self._places[rows] == self._place)
        return np.bincount(slots, self._weights[rows], 2 * count).astype(np.float64).reshape(count, 2)


class _LaterRules:
    """For each row, the first rule that covers it after the one in hand, or the number of rules if none does."""

    def __init__(self, rules: Sequence[Rule], row_count: int) -> None:
        self._firsts = np.full(row_count, len(rules))
        self._hidden: list[tuple[SmallInts, Ints]] = []
        for number in reversed(range(len(rules))):
            self._hidden.append((rules[number].rows, self._firsts[rules[number].rows]))
            self._firsts[rules[number].rows] = number

    def advance(self) -> Ints:
        rows, hidden = self._hidden.pop()
        self._firsts[rows] = hidden
        return self._firsts
