"""A run of a classifier, from a table to a result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import flag, group, integer, option, path, text
from wekalike.core.options.value_types import GRID
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import scheme_named
from wekalike.core.schemes.trained import Trained, train
from wekalike.evaluation.importance import Shuffling
from wekalike.evaluation.metrics import metric_for
from wekalike.evaluation.positive import with_positive_class
from wekalike.formats.reading import ReadOptions, Source, read
from wekalike.runs.decision_options import DecisionOptions
from wekalike.runs.filter_options import FilterOptions
from wekalike.runs.role_options import RoleOptions
from wekalike.runs.scheduling import Scheduling
from wekalike.runs.tested_rows import read_tested
from wekalike.runs.testing import DEFAULT_FOLDS, ClassifierRun, Testing, evaluate_classifier, evaluate_saved

HeaderCheck = Callable[[Header], object]  # lets the caller find a wrong column name before the work, not after it


class Classification(RoleOptions):
    costs: str | None = path("-m", "A cost matrix. It adds total and average cost, and guides --threshold best.")
    grid: tuple[str, ...] = option(
        "",
        (),
        "Tune a hyperparameter by a grid search inside each training set. Repeat to tune several.",
        GRID,
        repeats=True,
    )
    metric: str | None = text(
        "", None, "The measure that the grid search compares. The names are those of experiment.", metavar="NAME"
    )
    importance: bool = flag(
        "", "Report feature importance: how much the error on held-out rows rises when each column is shuffled."
    )
    shuffles: int | None = integer(
        "", None, "Shuffles of each column for --importance. 5 unless given.", low=2, high=1000
    )
    testing: Testing = group(Testing)
    decisions: DecisionOptions = group(DecisionOptions)
    filtering: FilterOptions = group(FilterOptions)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)
    cost_table: object = None  # from Python, in place of a file

    def check(self) -> None:
        if self.shuffles and not self.importance:
            raise UsageError("--shuffles sets the repeats of --importance. Add --importance.")
        if self.metric and not self.grid:
            raise UsageError("--metric sets the measure that a grid search compares. Add --grid.")

    def fit(self, named: Classifier, source: Source) -> Trained:
        with self.scheduling.connected():
            return train(*self._prepare(named, source))

    def evaluate(
        self,
        named: Classifier,
        source: Source,
        test: Source = None,
        check: HeaderCheck = bool,
        needs_model: bool = True,
    ) -> ClassifierRun:
        scheme, data = self._prepare(named, source)
        check(data.header)
        test_data = None if test is None else read_tested(test, replace(self.reading, sample=None), data.header)
        costs = self._costs(data.header)
        with self.scheduling.connected():
            return evaluate_classifier(
                scheme, data, self.testing, test_data, costs, needs_model=needs_model, shuffling=self._shuffling()
            )

    def evaluate_saved(self, trained: Trained, source: Source) -> ClassifierRun:
        if self.grid or self.filtering.filters:
            raise UsageError("A saved model already has its options and filters. Remove --grid and --filter.")
        if self.decisions.changes():
            raise UsageError(
                f"{self.decisions.changes()[0][0]} applies only when a model is trained. Train the model again with it."
            )
        if self.testing.folds or self.testing.split_percentage or self.testing.information or self.carried:
            raise UsageError(
                "-x, -split-percentage, -k, --id and --group apply only to training, not to -l. Remove them."
            )
        trained.require_class(self.target)
        data = read_tested(source, self.reading, trained.header)
        data = with_positive_class(data, self.positive) if self.positive else data
        return evaluate_saved(trained, data, self._costs(trained.header), self._shuffling())

    def _prepare(self, named: Classifier, source: Source) -> tuple[Classifier, Dataset]:
        scheme = self.filtering.around(self.decisions.weighted(named))
        if self.grid:
            scheme = scheme_named("Tuned", "classifier", vary=self.grid, search_metric=self.metric, classifier=scheme)
        # A split in the file's order is meant as one in time, which groups would undo.
        folds = None if self.testing.preserve_order else self.testing.folds or DEFAULT_FOLDS
        data = read(source, self.reading.with_ids(self.carried))
        data = self.with_roles(data, [self.decisions.thresholded(scheme)], folds)
        self.decisions.check_class(data)
        if self.metric and (metric := metric_for(data.header.target, self.metric)).positive is not None:
            notice(f"The search compares the {metric.title}. To name another class, use --positive.")
        return self.decisions.thresholded(scheme, self._costs(data.header)), data

    def _shuffling(self) -> Shuffling | None:
        if self.importance:
            return Shuffling(self.shuffles or Shuffling().repeats, self.testing.fold_seed)
        return Shuffling(3, self.testing.fold_seed, is_rough=True) if self._wants_rough_importance() else None

    def _wants_rough_importance(self) -> bool:
        return False

    def _costs(self, header: Header) -> Floats | None:
        if self.cost_table is None and not self.costs:
            return None
        from wekalike.formats.cost_matrix import given_costs, read_costs

        if self.cost_table is not None:
            return given_costs(self.cost_table, header.target)
        return read_costs(str(self.costs), header.target)
