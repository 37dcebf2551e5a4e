"""A run of attribute selection as text, JSON and CSV."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.reports.report import run_information, section
from wekalike.runs.selection import FoldChoices, SelectionRun
from wekalike.selection.text import named_column, number_width, selection_text


class SelectionReport(NamedTuple):
    run: SelectionRun

    def text(self) -> Iterator[str]:
        run = self.run
        yield from run_information(run.info)
        yield from selection_text(run.evaluator, run.selection, run.header)
        if run.folds:
            yield from self._fold_lines(run.folds)

    def _fold_lines(self, folds: FoldChoices) -> Iterator[str]:
        header, count = self.run.header, len(folds.chosen)
        stratified = " (stratified)," * header.target.is_nominal
        yield "\n" + section(f"Attribute selection {count} fold cross-validation{stratified} seed: {folds.seed}")
        if folds.ranks is None:
            yield "number of folds (%)  attribute\n"
            for column, times in zip(folds.columns.tolist(), folds.chosen.sum(axis=0).tolist(), strict=True):
                yield f"{field(times, 12, 0)}({field(times / count * 100, 3, 0)} %)  {named_column(header, column)}"
            return
        yield "average merit      average rank  attribute\n"
        for column, scores, ranks in zip(folds.columns.tolist(), folds.scores.T, folds.ranks.T, strict=True):
            yield f"{field(scores.mean(), 6, 3)} +-{field(scores.std(), 6, 3)}   "
            yield f"{field(ranks.mean(), number_width(header) + 2, 1)} +-{field(ranks.std(), 5, 2)}  "
            yield named_column(header, column)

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
        header = self.run.selection.chosen_from(self.run.header)
        names = text_column("name", [header.attributes[column].name for column in columns])
        others = [(Attribute(name), values) for name, values in figures.items()]
        return Dataset.from_columns("selection", [(Attribute("column"), columns + 1), names, *others])
