"""Cleary and Trigg's K*, in which every training row votes by how easily it would change into the new row."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Literal

import numpy as np

from wekalike.classifiers.lazy.kstar_loops import RateFinder, likeness, weighted_votes
from wekalike.classifiers.lazy.stored import StoredRows
from wekalike.core.data import Dataset, Header
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import choice, integer
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import require

Missing = Literal["average", "delete", "most-different", "normal"]
_MISSING = {"average": "a", "delete": "d", "most-different": "m", "normal": "n"}
_BLOCK_PAIRS = 100_000
_QUERY_CELLS = 2_000_000
_SMALLEST_RANGE = 1e-3


class KStar(Classifier):
    """Let every training row vote, weighted by a similarity that adapts to each column's values.

    The time grows with the test rows times the training rows.
    """

    example = "wekalike classify KStar datasets/iris.arff -B 30"
    refused = {"-E": 'Tune the blend with --grid "B=5,20,40".'}

    blend: int = integer("-B", 20, "0 uses only the nearest rows, and 100 all rows equally.", low=0, high=100)
    missing: Missing = choice(
        "-M", "average", "How similar a missing training value is to a new value.", _MISSING, long="--missing-likeness"
    )

    def accepts(self) -> Accepts:
        return Accepts(weights=False)

    def train(self, data: Dataset) -> KStarModel:
        cells = data.cells.copy() if isinstance(data.cells, np.ndarray) else data.cells  # it may be the user's array
        return KStarModel(cells, data.weights, self.blend, self.missing)


class KStarModel(StoredRows, tag="kstar"):
    blend: int
    missing: Missing

    def check(self, header: Header) -> None:
        super().check(header)
        require(0 <= self.blend <= 100, "the blend is not from 0 to 100")

    def predict(self, data: Dataset) -> Floats:
        header, rows = data.header, self.rows(data.header)
        columns, targets = np.ascontiguousarray(rows.inputs().matrix().T), rows.targets()
        # The bounds of Weka's search suit neither milliseconds nor tiny units, so such columns are scaled to 100.
        ranges = np.fmax.reduce(columns, axis=1) - np.fmin.reduce(columns, axis=1)
        is_date = np.array([header.attributes[index].kind == "date" for index in header.inputs], bool)
        units = np.where((ranges > 1e-305) & (is_date | (ranges < _SMALLEST_RANGE)), ranges / 100, 1)
        columns /= units[:, None]
        parts = [np.zeros((0, header.output_count))]
        for part in blocks(len(data), _QUERY_CELLS // len(header.attributes) + 1):
            queries = np.clip(data.take(part).inputs().matrix(), -1e150 * units, 1e150 * units) / units
            parts += self._vote(header, columns, targets, queries)
        return np.concatenate(parts)

    def _vote(self, header: Header, columns: Floats, targets: Floats, queries: Floats) -> list[Floats]:
        attributes = [header.attributes[index] for index in header.inputs]
        is_nominal, terms = np.array([a.is_nominal for a in attributes], np.uint8), np.zeros((*queries.shape, 3))

        def adapt(column: int) -> None:
            known = ~np.isnan(queries[:, column])
            asked, places = np.unique(queries[known, column], return_inverse=True)
            values, counts = np.unique(columns[column][~np.isnan(columns[column])], return_counts=True)
            terms[:, column] = is_nominal[column]  # a column without values leaves every row as like as it was
            if len(values) and is_nominal[column]:
                terms[known, column] = self._label_terms(values, counts, asked, len(attributes[column].labels))[places]
            elif len(values):
                terms[known, column] = self._number_terms(columns[column], values, counts, asked)[places]
            step.advance()

        with progress("Adapting KStar to the columns", len(attributes)) as step:
            parallel_map(adapt, range(len(attributes)))
        # Many rows of labels tie, and products break those ties as Weka does. Logarithms cannot underflow.
        least = np.where(terms > 0, terms, 1).min(axis=(0, 2)) if is_nominal.all() else np.zeros(1)
        multiplies = least.prod() > 1e-200
        if not multiplies:
            with np.errstate(divide="ignore"):
                terms[:, is_nominal > 0] = np.log(terms[:, is_nominal > 0])

        def vote(part: slice) -> Floats:
            scores = likeness(columns, is_nominal, queries[part], terms[part], multiplies)
            scores = _scaled(scores, multiplies, np.isnan(queries[part]).sum(axis=1) / len(header.attributes))
            step.advance(len(scores))
            return weighted_votes(scores, targets, header.target.is_nominal, header.output_count)

        with progress("Comparing rows", len(queries)) as step:
            return parallel_map(vote, blocks(len(queries), _BLOCK_PAIRS // len(targets) + 1))

    def _number_terms(self, column: Floats, values: Floats, counts: Ints, asked: Floats) -> Floats:
        """The terms that `likeness` takes. A likeness is s·exp(−2sd), and each is divided by its s."""

        def find(part: slice) -> tuple[Floats, Floats]:
            finder = RateFinder(column, values, counts.astype(np.float64), self.blend)
            return finder.find(asked[part], counts.sum() < len(column))

        found = parallel_map(find, blocks(len(asked), 20 * _BLOCK_PAIRS // len(values) + 1) or [slice(0, 0)])
        rates, unknown = map(np.concatenate, zip(*found, strict=True))
        is_even, rates = rates == 0, np.where(rates == 0, 1, rates)
        if self.missing == "most-different":
            unknown = np.minimum(-2 * rates * np.maximum(asked - values[0], values[-1] - asked), -np.log(rates))
        elif self.missing != "average":
            unknown = -np.log(rates) if self.missing == "normal" else np.full(len(asked), -np.inf)
        return np.column_stack([-2 * rates, np.zeros(len(asked)), np.where(is_even, 0, unknown)])

    def _label_terms(self, values: Floats, counts: Ints, asked: Floats, labels: int) -> Floats:
        """Another label has the likeness (1 − s)/labels, and the same label has s more."""
        count_of, total = dict(zip(values.tolist(), counts.tolist(), strict=True)), int(counts.sum())
        likenesses = np.zeros((len(asked), 3))
        for place, label in enumerate(asked.tolist()):
            same = count_of.get(label, 0)
            stop, was_sought = _stop_probability(same, total, labels, self.blend)
            other = (1 - stop) / labels
            least = (other + stop * (same == total)) * was_sought
            unknown = {"average": other + stop * same / total, "delete": 0, "most-different": least, "normal": 1}
            likenesses[place] = other, other + stop, unknown[self.missing]
        return likenesses

    def describe(self, header: Header) -> str:
        return (
            "KStar Beta Verion (0.1b).\nCopyright (c) 1995-97 by Len Trigg (trigg@cs.waikato.ac.nz).\n"
            "Java port to Weka by Abdelaziz Mahoui (am14@cs.waikato.ac.nz).\n\n"
            f"KStar options : -B {self.blend} -M {_MISSING[self.missing]} "
        )

    def facts(self, header: Header) -> dict[str, Any]:
        return {"blend": self.blend, "missing": self.missing, "rows": len(self.weights)}


def _scaled(found: Floats, are_products: bool, missing_share: Floats) -> Floats:
    """The training rows' scores for some queries. A query's known values also stand in for its missing ones."""
    powers = 1 / (1 - missing_share[:, None])
    if are_products and not missing_share.any():
        return found / found.shape[1]
    if are_products:
        greatest = found.max(axis=1, keepdims=True)
        return np.where(powers > 1, (found / np.where(greatest > 0, greatest, 1)) ** powers, found / found.shape[1])
    found -= np.nan_to_num(found.max(axis=1, keepdims=True), neginf=0)
    if missing_share.any():
        found *= powers
    return np.exp(np.maximum(found, -700, out=found), out=found)  # exp is slow where it underflows


@lru_cache(4096)
def _stop_probability(same: int, total: int, labels: int, blend: int) -> tuple[float, bool]:
    """The s at which the size (Σp)²/Σp² meets the blend's target, by Weka's bisection, and whether that was needed."""

    def excess(stop: float) -> float:
        other = (1 - stop) / labels
        squares = same * (other + stop) ** 2 + (total - same) * other**2
        return ((total * other + same * stop) ** 2 / squares if squares else 0) - (same + (total - same) * blend / 100)

    low, high, trial = 0.005, 0.995, 1 - blend / 100
    if excess(high) > 0:
        return high, False
    for _ in range(39):
        if abs(found := excess(trial)) <= 0.01:
            break
        low, high = (trial, high) if found > 0 else (low, trial)
        trial = (low + high) / 2
    return trial, True
