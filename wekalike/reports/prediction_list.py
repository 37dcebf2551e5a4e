"""Weka's lists of predictions, as `-p` and `-classifications` print them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.options.declarations import columns, flag, integer, path
from wekalike.core.schemes.scheme import Scheme
from wekalike.evaluation.scoring import Scores
from wekalike.formats.arff.writer import quote
from wekalike.formats.csv.writer import defuse
from wekalike.formats.text.cell_text import column_fields, joined
from wekalike.formats.text.row_text import Field, RowFormat

_ATTRIBUTE_DECIMALS = 6
Cells = list[tuple[Field, Floats | Ints]]


class PredictionList(Scheme, ABC):
    attributes: str = columns("-p", "0", "Columns to show beside each prediction, or 0 for none.")
    distribution: bool = flag("-distribution", "Show the probability of every class.")
    decimals: int = integer("-decimals", 3, "Decimal places.", low=0, high=18)
    file: str | None = path("-file", "Also write the list to this file.", writes=True)
    suppress: bool = flag("-suppress", "With -file, do not print the list.")

    @abstractmethod
    def lines(self, scores: Scores) -> Iterator[str | bytes]:
        """The column titles, and then a line for each prediction."""

    def shown_columns(self, header: Header) -> list[int]:
        """The asked-for columns and the ids."""
        chosen = set(header.find_columns("" if self.attributes == "0" else self.attributes))
        chosen |= {i for i, attribute in enumerate(header.attributes) if attribute.is_id and attribute.labels}
        return sorted(chosen - {header.target_index})

    def _shown(self, scores: Scores) -> Dataset:
        return scores.data.select(self.shown_columns(scores.data.header)).take(scores.rows)

    def _outcome(self, scores: Scores, separator: str, width: int, error_marks: list[str]) -> Cells:
        """The cells from `actual` to the probabilities. The last has nothing after it."""
        target, actual = scores.data.header.target, scores.actual
        chosen = scores.chosen
        number = Field(None, self.decimals, width, "?".rjust(width), separator)
        if not target.is_nominal:
            return [(number, actual), (number, chosen), (number._replace(after=""), chosen - actual)]
        names = [f"{index + 1}:{quote(label)}".rjust(width) for index, label in enumerate(target.labels)]
        # Weka leaves the predicted label bare. In CSV it must equal the actual one as text, and hold no separator.
        bare = [f"{index + 1}:{label}".rjust(width) for index, label in enumerate(target.labels)]
        cells: Cells = [
            (Field(names, missing="1:?".rjust(width), after=separator), actual),
            (Field(bare if width else names, missing="?".rjust(width), after=separator), chosen),
            (Field(error_marks, after=separator), (np.abs(chosen - actual) > 0).astype(np.float64)),
        ]
        probabilities = np.where(np.isnan(chosen)[:, None], np.nan, scores.predicted)
        if not self.distribution:
            return [
                *cells,
                (
                    Field(decimals=self.decimals),
                    probabilities[np.arange(len(chosen)), np.nan_to_num(chosen).astype(np.int64)],
                ),
            ]
        between = "," if width else separator
        for index in range(len(names)):
            cells.append((Field([between * (index > 0) + star for star in ("", "*")]), 1.0 * (chosen == index)))
            cells.append((Field(decimals=self.decimals), probabilities[:, index]))
        return cells


class PlainText(PredictionList):
    """List predictions in aligned columns."""

    example = 'wekalike classify ZeroR datasets/iris.arff -classifications "PlainText -p 1,2 -decimals 2"'

    def lines(self, scores: Scores) -> Iterator[str | bytes]:
        width, shown = 7 + self.decimals, self._shown(scores)
        last = "     error"
        if scores.data.header.target.is_nominal:
            last = "error distribution" if self.distribution else "error prediction"
        names = f" ({','.join(shown.header.names)})" if shown.attributes else ""
        yield f"    inst#     actual  predicted {last}{names}\n"
        cells: Cells = [(Field(None, 0, 9, after=" "), _numbers_within_folds(scores.folds))]
        outcome = self._outcome(scores, " ", width, ["     ", "  +  "])
        yield from listed([*cells, *outcome], shown, quote, " (", ",", ")\n", " \n")


class CSV(PredictionList):
    """List predictions as Weka's CSV. For a plain table with ids, use --format csv."""

    example = 'wekalike classify ZeroR datasets/iris.arff -classifications "CSV -distribution"'

    use_tab: bool = flag("-use-tab", "Split fields with tabs.")

    def lines(self, scores: Scores) -> Iterator[str | bytes]:
        separator, shown, target = ("\t" if self.use_tab else ",", self._shown(scores), scores.data.header.target)
        titles = ["inst#", "actual", "predicted", "error"]
        if target.is_nominal:
            titles += ["distribution", *[""] * (len(target.labels) - 1)] if self.distribution else ["prediction"]
        names = [quote(name) if separator in name else name for name in map(defuse, shown.header.names)]
        yield separator.join(titles + names) + "\n"
        cells: Cells = [(Field(None, 0, after=separator), _numbers_within_folds(scores.folds))]
        outcome = self._outcome(scores, separator, 0, ["", "+"])
        yield from listed([*cells, *outcome], shown, lambda t: quote(defuse(t)), separator, separator, "\n", "\n")


def listed(
    cells: Cells, shown: Dataset, quoting: Callable[[str], str], opening: str, separator: str, closing: str, bare: str
) -> Iterator[bytes]:
    """Lines of `cells`, each followed by its row of `shown`, or by `bare` when that has no columns."""
    fields = joined([cells[-1][0]], "", opening if shown.attributes else bare)
    fields = [field for field, _ in cells[:-1]] + fields
    values = [column for _, column in cells]
    if shown.attributes:
        shown_fields, matrix = column_fields(shown.attributes, shown.matrix(), quoting, _ATTRIBUTE_DECIMALS)
        fields += joined(shown_fields, separator, closing)
        values.append(matrix)
    return RowFormat(fields).render(np.column_stack(values))


def list_title(scores: Scores) -> str:
    return (
        "Predictions under cross-validation"
        if scores.tested == "cross-validation"
        else f"Predictions on {scores.tested}"
    )


def _numbers_within_folds(folds: Ints) -> Ints:
    return np.arange(1, len(folds) + 1) - np.searchsorted(folds, folds)
