"""The model that EM fits: clusters within which the columns are independent."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from wekalike.clusterers.centred import SpacedModel, number_width, value_texts
from wekalike.clusterers.cluster_data import row_blocks
from wekalike.clusterers.mixture_loops import Densities
from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.frozen import kept_with
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Bools, Floats, Ints, starts_of
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.blockwise import Blockwise, is_plain
from wekalike.core.schemes.model import require, require_shape
from wekalike.distances.functions import label_counts
from wekalike.filters.columns.replace_missing import Replacements


def first_lines(counts: Ints) -> Ints:
    """Where each column's parameters begin in the table, and then where the last ones end."""
    return 1 + starts_of(np.where(counts, counts, 2))


def apply_mixture(table: Floats, data: Dataset, keep: Callable[[Floats, Floats], Any]) -> Any:
    """What `keep` takes from the log densities and the memberships of each block of rows, joined."""
    mixture = Densities(label_counts(data.header), table)
    pieces = row_blocks(data) or [slice(0)]
    return np.concatenate(parallel_map(lambda rows: keep(*mixture.apply(data.take(rows).matrix())), pieces))


class Mixture(SpacedModel, Blockwise, tag="mixture"):
    replacements: Replacements
    table: Floats  # laid out as `Densities` says
    widened: Bools  # where the table has the whole data's deviation, the cluster's own being too small
    least_deviation: float
    iterations: int
    scores: Floats  # the cross-validated log likelihood of 1, 2, ... clusters, if their number was searched for
    searched: bool
    as_list: bool

    def check(self, header: Header) -> None:
        self.replacements.check(header)
        lines = first_lines(label_counts(header))
        require(self.table.ndim == 2 and self.table.shape[1] and len(self.table) == lines[-1], "the table is misshapen")
        require_shape(self.widened, self.table.shape, "the marks of widened deviations")
        require(np.isfinite(self.table).all() and self.scores.ndim == 1, "a parameter is not finite")
        require((self.table[0] >= 0).all() and self.table[0].any(), "a prior is negative")
        for attribute, values in self._parameters(header):
            require((values[attribute.is_numeric :] > 0).all(), "a deviation or count is not positive")

    @property
    def cluster_count(self) -> int:
        return self.table.shape[1]

    def assign(self, data: Dataset) -> Ints:
        return apply_mixture(self.table, self.replacements.apply(data), lambda _, shares: shares.argmax(axis=1))

    def memberships(self, data: Dataset) -> Floats:
        return apply_mixture(self.table, self.replacements.apply(data), lambda _, shares: shares)

    def log_densities(self, data: Dataset) -> Floats:
        return apply_mixture(self.table, self.replacements.apply(data), lambda densities, _: densities)

    def predict_block(self, inputs: Floats, header: Header) -> Floats | None:
        if not is_plain(inputs):
            return None
        return kept_with(self, "densities", lambda: Densities(label_counts(header), self.table)).apply(inputs, False)[1]

    def _parameters(self, header: Header) -> list[tuple[Attribute, Floats]]:
        """For each column, its means and deviations or its labels' counts. A widened deviation shows as the least."""
        shown = np.where(self.widened, self.least_deviation, self.table)
        pieces = np.split(shown, first_lines(label_counts(header))[:-1])[1:]
        return list(zip(header.attributes, pieces, strict=True))

    def describe(self, header: Header) -> str:
        how = " selected by cross validation" if self.searched else ""
        body = self.listing(header) if self.as_list else self._table(header)
        return "\n".join(["EM", "==", "", f"Number of clusters{how}: {self.cluster_count}", *body, ""])

    def _table(self, header: Header) -> Iterator[str]:
        parameters = self._parameters(header)
        names = [9, *map(len, header.names), *(len(label) + 2 for a in header.attributes for label in a.labels)]
        name_width, width = max(names) + 2, 1 + max(_cell_width(*found) for found in parameters)

        def line(name: str, cells: Iterable[str], indent: int = 0) -> str:
            return name.ljust(name_width + indent) + "".join(" " + cell.rjust(width - 1) for cell in cells)

        yield from (f"Number of iterations performed: {self.iterations}", "", "")
        yield " " * name_width + "Cluster".rjust(width)
        yield line("Attribute", map(str, range(self.cluster_count)))
        yield line("", (f"({short(prior, 2)})" for prior in self.table[0]))
        yield "=" * (name_width + width * self.cluster_count + 1)
        for attribute, values in parameters:
            yield attribute.name
            rows = zip(("mean", "std. dev.") if attribute.is_numeric else attribute.labels, values, strict=False)
            for name, row in [*rows, *([] if attribute.is_numeric else [("[total]", values.sum(axis=0))])]:
                shown = attribute if name == "mean" and attribute.is_numeric else Attribute(name)
                yield line(f"  {name}", value_texts(shown, row, partial(short, decimals=4), "?"), 1)
            if attribute.is_numeric:
                yield ""

    def listing(self, header: Header) -> Iterator[str]:
        parameters = self._parameters(header)
        for cluster, prior in enumerate(self.table[0]):
            yield from ("", f"Cluster: {cluster} Prior probability: {short(prior, 4)}", "")
            for attribute, values in parameters:
                own = values[:, cluster]
                yield f"Attribute: {attribute.name}"
                if attribute.is_numeric:
                    yield f"Normal Distribution. Mean = {short(own[0], 4)} StdDev = {short(own[1], 4)}"
                else:
                    counts = " ".join(short(count, 2) for count in own)
                    yield f"Discrete Estimator. Counts =  {counts}  (Total = {short(own.sum(), 2)})"

    def facts(self, header: Header) -> dict[str, Any]:
        clusters = [{"prior": prior, "centre": {}, "deviation": {}, "counts": {}} for prior in self.table[0]]
        for attribute, values in self._parameters(header):
            for cluster, own in zip(clusters, values.T, strict=True):
                if attribute.is_numeric:
                    cluster["centre"][attribute.name], cluster["deviation"][attribute.name] = own
                else:
                    cluster["centre"][attribute.name] = attribute.labels[own.argmax()] if attribute.labels else None
                    cluster["counts"][attribute.name] = dict(zip(attribute.labels, own, strict=False))
        compared = [{"k": k, "log_likelihood": score} for k, score in enumerate(self.scores, 1)]
        return {"iterations": self.iterations, "clusters": clusters, **({"compared": compared} if compared else {})}


def _cell_width(attribute: Attribute, values: Floats) -> int:
    if attribute.is_numeric:
        return max(number_width(largest) for largest in np.abs(values).max(axis=0))
    return max(len(short(count, 4)) for count in [*values.flat, *values.sum(axis=0)])
