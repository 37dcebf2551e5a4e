"""A Bayesian network with a table of counts at each node."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import numpy as np

from wekalike.classifiers.bayes.network_formats import bif_text, graphviz_text
from wekalike.classifiers.bayes.network_loops import SCORES, table_score
from wekalike.classifiers.bayes.posterior import check_class_weights, odds_of, posterior
from wekalike.classifiers.bayes.structure_search import Structure, combination, label_codes, label_sizes
from wekalike.core.data import Dataset, Header, running_sum
from wekalike.core.monitor import progress
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.model import ClassifierModel, require, require_indices, require_shape
from wekalike.core.schemes.weka_specs import wants_wekas_specs
from wekalike.filters.chain import Chain

MOST_TABLE_CELLS = 2**30  # so that a cell's number fits 32 bits
_BLOCK_CELLS = 4_000_000
_BLOCK_ROWS = 8192


class NetworkModel(ClassifierModel, tag="bayes-net"):
    preparation: Chain  # it leaves only labels, none of them missing
    parent_starts: Ints
    parents: Ints  # of one node after another
    counts: Floats  # of one node after another: the weight of each label under each combination of its parents
    prior: float
    class_weights: Floats
    row_count: int
    no_cache: bool
    bif: bool

    def check(self, header: Header) -> None:
        self.preparation.check(header)
        prepared, starts = self.preparation.output(header), self.parent_starts
        require(all(a.is_nominal for a in prepared.attributes), "a node of the network has no labels")
        check_class_weights(self.class_weights, header)
        require(prepared.target == header.target, "the class is changed")
        require_shape(starts, (len(prepared.attributes) + 1,), "the starts of the parents")
        require(starts[0] == 0 and (starts[1:] >= starts[:-1]).all(), "the parents are out of order")
        require_shape(self.parents, (int(starts[-1]),), "the parents")
        require_indices(self.parents, len(prepared.attributes), "a parent")
        families, sizes = [[*parents, node] for node, parents in enumerate(self.structure())], label_sizes(prepared)
        require(all(len(set(family)) == len(family) for family in families), "a node has a parent twice")
        lengths = [math.prod(sizes[family].tolist()) for family in families]
        require(max(lengths) <= MOST_TABLE_CELLS, "a table is too large")
        require_shape(self.counts, (sum(lengths),), "the tables")
        require(np.isfinite(self.counts).all() and (self.counts >= 0).all(), "a count is impossible")
        require(0 <= self.prior < math.inf and self.row_count > 0, "the prior count or the row count is impossible")

    def structure(self) -> Structure:
        return [self.parents[start:end].tolist() for start, end in pairwise(self.parent_starts.tolist())]

    def _tables(self, sizes: Ints) -> list[Floats]:
        """Each node's counts with the prior, in a row for each combination of its parents."""
        lengths = [sizes[[*parents, node]].prod() for node, parents in enumerate(self.structure())]
        pieces = np.split(self.counts + self.prior, np.cumsum(lengths)[:-1])
        return [piece.reshape(-1, size) for piece, size in zip(pieces, sizes.tolist(), strict=True)]

    def _probabilities(self, sizes: Ints) -> list[Floats]:
        totals = ((table, table.sum(axis=1, keepdims=True)) for table in self._tables(sizes))
        return [table / np.where(total > 0, total, 1) for table, total in totals]

    def predict(self, data: Dataset) -> Floats:
        data = self.preparation.apply(data)
        sizes, target, count = label_sizes(data.header), data.header.target_index, len(self.class_weights)
        factors = []  # for each node: the columns that pick a row of logarithms, and those rows
        for node, (parents, table) in enumerate(zip(self.structure(), self._probabilities(sizes), strict=True)):
            family, logs = [*parents, node], np.log(table, out=np.full_like(table, -np.inf), where=table > 0)
            if target in family:
                logs = logs.reshape(sizes[family[: family.index(target)]].prod(), count, -1).swapaxes(1, 2)
            factors.append(
                ([each for each in family if each != target], logs.reshape(-1, count if target in family else 1))
            )
        result = np.empty((len(data), count))
        # The prior counts give a class without rows a real, small chance. It is ruled out only beside a lone class.
        class_weights = self.class_weights + (np.count_nonzero(self.class_weights) > 1)

        def score(part: slice) -> None:
            codes, sums = label_codes(data.take(part)), np.zeros((part.stop - part.start, count))
            for columns, logs in factors:
                sums += logs.take(combination(codes, sizes, columns), axis=0)
            result[part] = posterior(odds_of(sums), class_weights)
            step.advance(len(sums))

        with progress("Applying the network", len(data)) as step:
            parallel_map(score, blocks(len(data), min(_BLOCK_ROWS, _BLOCK_CELLS // max(len(sizes), 10 * count) + 1)))
        return result

    def _log_scores(self, sizes: Ints) -> dict[str, float]:
        tables = self._tables(sizes)
        each = ([table_score(table, kind, self.prior, self.row_count) for table in tables] for kind in SCORES)
        with np.errstate(invalid="ignore"):  # a prior count of 0 leaves some undefined
            return dict(zip(SCORES, map(running_sum, map(np.array, each)), strict=True))

    def describe(self, header: Header) -> str:
        prepared = self.preparation.output(header)
        names, sizes = prepared.names, label_sizes(prepared)
        lines = ["Bayes Network Classifier", "not using ADTree" if self.no_cache else "Using ADTree"]
        lines += [f"#attributes={len(names)} #classindex={prepared.target_index}"]
        lines += ["Network structure (nodes followed by parents)"]
        for name, size, parents in zip(names, sizes, self.structure(), strict=True):
            lines.append(f"{name}({size}): " + "".join(f"{names[parent]} " for parent in parents))
        for title, score in zip(
            ("Bayes", "BDeu", "MDL", "ENTROPY", "AIC"), self._log_scores(sizes).values(), strict=True
        ):
            lines.append(f"LogScore {title}: {full(score) if math.isfinite(score) else '?'}")
        return "\n".join(lines) + "\n"

    def facts(self, header: Header) -> dict[str, Any]:
        prepared = self.preparation.output(header)
        names, sizes = prepared.names, label_sizes(prepared)
        nodes = [
            {"name": a.name, "labels": a.labels, "parents": [names[each] for each in parents], "probabilities": table}
            for a, parents, table in zip(prepared.attributes, self.structure(), self._probabilities(sizes), strict=True)
        ]
        return {"nodes": nodes, "log_scores": self._log_scores(sizes)}

    def graph(self, header: Header) -> str:
        nodes = self.facts(header)["nodes"]
        return bif_text(nodes, header) if self.bif or wants_wekas_specs() else graphviz_text(nodes, header.target.name)
