"""The centres that k-means found."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekalike.clusterers.centred import SpacedModel, check_rows, named_values
from wekalike.clusterers.kmeans.text import centroid_table
from wekalike.core.data import Dataset, Header
from wekalike.core.frozen import kept_with
from wekalike.core.numbers import field, full
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows
from wekalike.core.schemes.blockwise import Blockwise
from wekalike.core.schemes.model import Record, require, require_shape
from wekalike.distances.centres import Centres, nearest_centres, screen_amid
from wekalike.distances.functions import Distance, label_counts
from wekalike.filters.columns.replace_missing import Replacements
from wekalike.formats.arff.writer import row_text

_START_TITLES = {
    "random": "random",
    "by-distance": "k-means++",
    "farthest": "farthest first",
    "kmeans++": "k-means++, by squared distance",
}


class Spread(Record, tag="spread"):
    """A line for all the rows, and then one for each cluster."""

    deviations: Floats
    label_weights: Floats  # for each nominal column, the weight of every label and then of missing values

    def by_column(self, header: Header) -> list[Floats]:
        """The deviations of a numeric column, or a nominal column's weights with a row for each label."""
        counts = label_counts(header)
        labelled = iter(np.split(self.label_weights.T, np.cumsum(counts[counts > 0] + 1)))
        return [next(labelled) if count else self.deviations[:, i] for i, count in enumerate(counts)]


class Comparison(Record, tag="comparison"):
    """The numbers of clusters that were tried. The first of greatest silhouette won."""

    counts: Ints
    errors: Floats
    silhouettes: Floats

    def lines(self) -> Iterator[str]:
        yield "\nNumbers of clusters compared:\n"
        yield "    k            Error  Silhouette"
        for i, (count, error, score) in enumerate(zip(self.counts, self.errors, self.silhouettes, strict=True)):
            chosen = "  <-- chosen" if i == self.silhouettes.argmax() else ""
            yield f"{count:5} {field(error, 16, 4)} {field(score, 11, 4)}{chosen}".rstrip()


class Centroids(SpacedModel, Blockwise, tag="centroids"):
    blank_lines_after = 2
    block_cells = 2**20  # the rows are read only once

    replacements: Replacements | None
    distance: Distance
    centres: Floats
    sizes: Floats  # the weight of each cluster in the last iteration
    overall: Floats  # the centre of all the rows
    iterations: int
    error: float | None
    start_method: str
    starts: Floats
    start_weights: Floats
    from_sparse: bool
    spread: Spread | None
    comparison: Comparison | None

    def check(self, header: Header) -> None:
        if self.replacements:
            self.replacements.check(header)
        self.distance.check(header)
        check_rows(self.centres, header, "the centres")
        check_rows(self.overall[None], header, "the overall values")
        check_rows(self.starts, header, "the starting points")
        require_shape(self.sizes, (len(self.centres),), "the sizes")
        require_shape(self.start_weights, (len(self.starts),), "the starting points' weights")
        require(self.start_method in _START_TITLES, "the starting method is unknown")
        weights = [self.sizes, self.start_weights]
        if self.spread:
            counts, lines = label_counts(header), len(self.centres) + 1
            require_shape(self.spread.deviations, (lines, len(counts)), "the deviations")
            require_shape(self.spread.label_weights, (lines, (counts[counts > 0] + 1).sum()), "the label counts")
            weights.append(self.spread.label_weights)
        require(all(((each >= 0) & (each < 1e300)).all() for each in weights), "a weight is out of range")
        if tried := self.comparison:
            require(tried.counts.ndim == 1, "the comparison has the wrong shape")
            require(tried.counts.shape == tried.errors.shape == tried.silhouettes.shape, "the comparison is ragged")

    @property
    def cluster_count(self) -> int:
        return len(self.centres)

    def assign(self, data: Dataset) -> Ints:
        filled = self.replacements.apply(data) if self.replacements else data
        return nearest_centres(self.distance, filled, self.distance.place(self.centres))

    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        chosen = kept_with(self, "search", self._search_for_numbers).search_if_complete(inputs)
        return None if chosen is None else chosen[:, None].astype(np.float64)

    def _search_for_numbers(self) -> Centres:
        placed = self.distance.place(self.centres)
        return Centres(self.distance, placed, None if self.distance.manhattan else screen_amid(self.distance, placed))

    def describe(self, header: Header) -> str:
        lines = ["kMeans", "======", *(self.comparison.lines() if self.comparison else []), ""]
        lines.append(f"Number of iterations: {self.iterations}")
        if self.error is not None:
            by_medians = self.distance.manhattan
            title = "Sum of within cluster distances" if by_medians else "Within cluster sum of squared errors"
            lines.append(f"{title}: {full(self.error)}")
        lines += ["", f"Initial starting points ({_START_TITLES[self.start_method]}):", ""]
        cells = SparseRows.of(self.starts) if self.from_sparse else self.starts
        starts = b"".join(row_text(Dataset(header, cells, self.start_weights.round(6)), 6)).decode()
        lines += [f"Cluster {number}: {row}" for number, row in enumerate(starts.split("\n")[:-1])]
        lines += ["", *(["Missing values globally replaced with mean/mode"] if self.replacements else [])]
        spread = self.spread.by_column(header) if self.spread else None
        table = centroid_table(header, np.vstack([self.overall, self.centres]), self.sizes, spread)
        return "\n".join([*lines, "", "Final cluster centroids:", *table, ""])

    def facts(self, header: Header) -> dict[str, Any]:
        groups: list[dict[str, Any]] = [
            {"size": size, "centre": named_values(centre, header)}
            for size, centre in zip([self.sizes.sum(), *self.sizes], [self.overall, *self.centres], strict=True)
        ]
        spreads = self.spread.by_column(header) if self.spread else []
        for attribute, spread in zip(header.attributes, spreads, strict=False):
            for group, values in zip(groups, spread.T, strict=True):
                if attribute.is_numeric:
                    group.setdefault("deviation", {})[attribute.name] = values
                else:
                    group.setdefault("counts", {})[attribute.name] = dict(zip(attribute.labels, values, strict=False))
        starts = [named_values(start, header) for start in self.starts]
        facts: dict[str, Any] = {"iterations": self.iterations, "error": self.error, "starts": starts}
        facts |= {"overall": groups[0], "clusters": groups[1:]}
        if tried := self.comparison:
            rows = zip(tried.counts, tried.errors, tried.silhouettes, strict=True)
            facts["compared"] = [{"k": k, "error": error, "silhouette": score} for k, error, score in rows]
        return facts
