"""An experiment as text, JSON and CSV."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.numbers import fixed, plain
from wekalike.core.text_table import Prose, TextTable
from wekalike.experiments.experiment import Comparison, ExperimentRun, Standing
from wekalike.reports.report import section

_PERCENTAGES = ("accuracy", "error-rate", "rae", "rrse")


class ExperimentReport(NamedTuple):
    run: ExperimentRun

    def text(self) -> Iterator[str]:
        design = self.run.design
        yield "=== Run information ===\n\n"
        tables = ", ".join(f"{c.data} ({c.instances} instances)" for c in self.run.comparisons)
        yield Prose(
            f"Data:         {tables}\n"
            f"Test mode:    {design.repeats} times {design.folds}-fold cross-validation, from seed {design.seed}\n"
            f"Comparison:   corrected resampled t-test against the first scheme, at {plain(design.significance)}\n"
        )
        for title, table in self.tables().items():
            yield section(title)
            yield table.text()

    def tables(self) -> dict[str, TextTable]:
        tables = {"Results": self._results()}
        if len(self.run.comparisons) > 1:
            tables["Against the first scheme"] = self._tally()
        if self.run.design.learning_curve:
            rows = [
                [
                    c.data,
                    s.name,
                    c.curve_metric.title,
                    str(size),
                    *(figure_text(v, c.curve_metric.name) for v in scores),
                ]
                for c, s in self._standings()
                for size, *scores in s.curve
            ]
            tables["Learning curve"] = TextTable(
                ["Data", "Scheme", "Metric", "Rows", "Training", "Test"], rows, "<<<>>>", keys=4, stressed=5
            )
        if self.run.design.bias_variance:
            rows = [
                [c.data, s.name, *map(figure_text, s.bias_variance.values())]
                for c, s in self._standings()
                if s.bias_variance
            ]
            titles = ["Data", "Scheme", "Error", "Bias", "Variance"]
            tables["Bias and variance"] = TextTable(titles, rows, "<<>>>", keys=2)
        return tables

    def _standings(self) -> list[tuple[Comparison, Standing]]:
        return [(comparison, standing) for comparison in self.run.comparisons for standing in comparison.standings]

    def _results(self) -> TextTable:
        rows = []
        for comparison, standing in self._standings():
            metric = comparison.metric.name
            figures = [
                figure_text(standing.mean, metric),
                figure_text(standing.deviation, metric),
                figure_text(standing.seconds),
            ]
            verdict = standing.verdict or ("baseline" if standing is comparison.standings[0] else "")
            p = "" if math.isnan(standing.p) else "<0.0001" if standing.p < 0.0001 else figure_text(standing.p)
            rows.append(
                [
                    comparison.data,
                    standing.name,
                    comparison.metric.title,
                    *figures,
                    p,
                    "failed" if standing.error else verdict,
                ]
            )
        titles = ["Data", "Scheme", "Metric", "Mean", "Deviation", "Seconds", "p", "Result"]
        return TextTable(titles, rows, "<<<>>>><", keys=2, stressed=3)

    def _tally(self) -> TextTable:
        counts = Counter((standing.name, standing.verdict) for _, standing in self._standings() if standing.verdict)
        names = dict.fromkeys(name for name, _ in counts)
        rows = [[name, *(str(counts[name, verdict]) for verdict in ("win", "tie", "loss"))] for name in names]
        return TextTable(["Scheme", "Wins", "Ties", "Losses"], rows, "<>>>")

    def document(self) -> dict[str, Any]:
        design = self.run.design
        return {
            "run": {name: getattr(design, name) for name in ("folds", "repeats", "seed", "significance")},
            "results": [
                {
                    "data": comparison.data,
                    "metric": comparison.metric.name,
                    "positive": comparison.metric.positive,
                    **{key: value for key, value in standing._asdict().items() if key not in ("folds", "curve")},
                    "learning_curve": [
                        {"metric": comparison.curve_metric.name, **point._asdict()} for point in standing.curve
                    ],
                }
                for comparison, standing in self._standings()
            ],
        }

    def table(self) -> Dataset:
        """A row for each fold, with every metric."""
        count = self.run.design.folds
        labelled = [(c.data, s.name, index, fold) for c, s in self._standings() for index, fold in enumerate(s.folds)]
        records = [
            {"repetition": index // count + 1, "fold": index % count + 1, **fold, **fold["test"]}
            for _, _, index, fold in labelled
        ]
        metrics = dict.fromkeys(name for *_, fold in labelled for name in fold["test"])
        columns = [text_column(name, [str(row[i]) for row in labelled]) for i, name in enumerate(("data", "scheme"))]
        for name in ("repetition", "fold", "training_rows", "test_rows", *metrics, "seconds"):
            columns.append((Attribute(name), np.array([record.get(name, np.nan) for record in records], np.float64)))
        return Dataset.from_columns("experiment", columns)


def figure_text(value: float, metric: str = "") -> str:
    if math.isnan(value):
        return "?"
    return fixed(value, 2 if metric in _PERCENTAGES else 4) if not 0 < abs(value) < 1e-4 else f"{value:.1e}"
