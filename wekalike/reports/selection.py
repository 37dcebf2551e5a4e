"""A run of attribute selection as text, JSON and CSV."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.reports.report import run_information, section
from wekalike.runs.selection import FoldChoices, SelectionRun


class SelectionReport(NamedTuple):
    run: SelectionRun

    def text(self) -> Iterator[str]:
        run, header, evaluator = self.run, self.run.header, self.run.evaluator
        yield from run_information(run.info)
        yield section(
            "Attribute Selection on all input data", "Search Method:\n" + _indented(run.selection.description)
        )
        kind = "nominal" if header.target.is_nominal else "numeric"
        yield f"\nAttribute {'Subset ' * evaluator.judges_subsets}Evaluator "
        yield f"(supervised, Class ({kind}): {header.target_index + 1} {header.target.name}):\n"
        yield _indented([evaluator.title, *evaluator.describe()])
        columns = run.selection.columns.tolist()
        numbers = ",".join(str(column + 1) for column in columns) + f" : {len(columns)}" if columns else ""
        if run.selection.ranking is not None:
            yield "\nRanked attributes:\n" + "".join(self._ranked_lines(columns))
        yield f"\nSelected attributes: {numbers}\n"
        if run.selection.ranking is None:
            yield "".join(f"{'':21}{header.attributes[column].name}\n" for column in columns)
        if run.folds:
            yield from self._fold_lines(run.folds)

    def _named(self, column: int, indent: int = 0) -> str:
        attributes = self.run.header.attributes
        return f"{column + 1:{self._number_width() + indent}} {attributes[column].name}\n"

    def _number_width(self) -> int:
        return int(math.log(len(self.run.header.attributes)) + 1)

    def _ranked_lines(self, columns: list[int]) -> Iterator[str]:
        """The smallest fraction gets three significant digits."""
        scores = self.run.selection.scores[columns].tolist()
        decimals = max((int(abs(math.log10(abs(score) % 1)) + 3) for score in scores if score % 1), default=0)
        whole = max((2 if score < 1 else len(str(int(score))) for score in scores), default=0)
        for score, column in zip(scores, columns, strict=True):
            yield field(score, whole + decimals + 1, decimals) + self._named(column, 1)

    def _fold_lines(self, folds: FoldChoices) -> Iterator[str]:
        stratified = " (stratified)," * self.run.header.target.is_nominal
        count = len(folds.chosen)
        yield "\n" + section(f"Attribute selection {count} fold cross-validation{stratified} seed: {folds.seed}")
        if folds.ranks is None:
            yield "number of folds (%)  attribute\n"
            for column, times in zip(folds.columns.tolist(), folds.chosen.sum(axis=0).tolist(), strict=True):
                yield f"{field(times, 12, 0)}({field(times / count * 100, 3, 0)} %)  {self._named(column)}"
            return
        yield "average merit      average rank  attribute\n"
        for column, scores, ranks in zip(folds.columns.tolist(), folds.scores.T, folds.ranks.T, strict=True):
            yield f"{field(scores.mean(), 6, 3)} +-{field(scores.std(), 6, 3)}   "
            yield f"{field(ranks.mean(), self._number_width() + 2, 1)} +-{field(ranks.std(), 5, 2)}  "
            yield self._named(column)

    def document(self) -> dict[str, Any]:
        run = self.run
        document = {"run": run.info._asdict(), "class": run.header.target.name, **run.selection.facts}
        document["selected"] = self._columns_table(
            run.selection.columns, score=run.selection.scores[run.selection.columns]
        )
        if run.folds:
            document["cross_validation"] = self.table()
        return document

    def table(self) -> Dataset:
        selection, folds = self.run.selection, self.run.folds
        if folds is None:
            return self._columns_table(selection.columns, score=selection.scores[selection.columns])
        figures = {"folds_selected": folds.chosen.sum(axis=0)}
        for name, values in (("score", folds.scores), ("rank", folds.ranks)):
            if values is not None:
                figures |= {f"mean_{name}": values.mean(axis=0), f"{name}_deviation": values.std(axis=0)}
        return self._columns_table(folds.columns, **figures)

    def _columns_table(self, columns: Ints, **figures: Floats) -> Dataset:
        names = text_column("name", [self.run.header.attributes[column].name for column in columns])
        others = [(Attribute(name), values) for name, values in figures.items()]
        return Dataset.from_columns("selection", [(Attribute("column"), columns + 1), names, *others])


def _indented(lines: list[str]) -> str:
    return "".join(f"\t{line}\n" for line in lines)
