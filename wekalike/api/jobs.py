"""The jobs that give a report and no model. The keywords of each are the long options of its command."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from wekalike.api.arguments import Columns, Table, job_of, range_of, refuse_unclear_numbers, source_of, with_target
from wekalike.api.result import Result
from wekalike.api.schemes import scheme as scheme_of
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.monitor import notice
from wekalike.core.options.parser import Collector, collect
from wekalike.core.options.words import split_words
from wekalike.core.parallel.blas import one_blas_thread
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import Scheme, parse_scheme
from wekalike.experiments.job import Experimenting, by_name
from wekalike.forecasting.contract import Forecaster
from wekalike.forecasting.job import Forecasting
from wekalike.forecasting.settings import scheme_defaults
from wekalike.reports.description import DescriptionReport
from wekalike.reports.experiment import ExperimentReport
from wekalike.reports.forecast import ForecastReport
from wekalike.reports.recall import RecallReport
from wekalike.reports.selection import SelectionReport
from wekalike.runs.description import Describing
from wekalike.runs.recall import Recalling
from wekalike.runs.selection import DEFAULT_EVALUATOR, Selecting
from wekalike.selection.contract import Evaluator


def describe(data: Table, target: str | Any = None, **options: Any) -> Result:
    """Each column's type, missing values, and range or commonest labels. `target` splits the histograms."""
    source = with_target(data, target, options)
    return Result(DescriptionReport(*job_of(Describing, options).describe(source, for_pictures=True)))


def select(
    data: Table,
    target: str | Any = None,
    *,
    evaluator: str | Scheme = DEFAULT_EVALUATOR,
    ids: Columns = None,
    **options: Any,
) -> Result:
    """The columns that say most about the class. The keywords include `search` and `folds`."""
    chosen = parse_scheme(evaluator, "evaluator") if isinstance(evaluator, str) else scheme_of(evaluator)
    if not isinstance(chosen, Evaluator):
        raise UsageError(f"{chosen.name} is not an attribute evaluator. Try InfoGainAttributeEval or CfsSubsetEval.")
    source = with_target(data, target, options, ids)
    with one_blas_thread():
        return Result(SelectionReport(job_of(Selecting, options).select(chosen, source)))


def experiment(
    data: Table | Sequence[Table] | Mapping[str, Table],
    target: str | Any = None,
    *,
    schemes: Sequence[str | Scheme] = (),
    ids: Columns = None,
    **options: Any,
) -> Result:
    """Compare classifiers by repeated cross-validation on one table, a list of them, or a dictionary of them by name.

    Without `schemes`, a set that suits the data is compared with ZeroR. The keywords include `folds` and `repeats`.
    """
    if isinstance(data, Mapping) and data and all(map(_is_table, data.values())):
        tables = {str(name): source_of(table) for name, table in data.items()}
    else:
        is_list = isinstance(data, list | tuple) and data and all(map(_is_table, data))
        tables = by_name(list(map(source_of, data if is_list else [data])))
    sources = {name: with_target(table, target, options, ids) for name, table in tables.items()}
    with one_blas_thread():
        run = job_of(Experimenting, {**options, "schemes": schemes}).compare(sources)
    for failure in run.failures:
        notice(f"A scheme failed, and the result holds only the others. {failure}")
    return Result(ExperimentReport(run))


def forecast(
    data: Table, target: str | int | None = None, *, scheme: str | Scheme | None = None, **options: Any
) -> Result:
    """The next values of the column `target`. The keywords include `horizon`, `holdout`, `time` and `by`."""
    chosen = _forecasting_scheme(scheme) if isinstance(scheme, str) else scheme and scheme_of(scheme)
    if not isinstance(chosen, Forecaster | Classifier | None):
        raise UsageError(f"{chosen.name} cannot forecast. Use ETS, or a regression scheme such as LinearRegression.")
    refuse_unclear_numbers(data, options := options if target is None else {**options, "target": target})
    job = job_of(Forecasting, options)
    with one_blas_thread():
        return Result(ForecastReport(job.forecast(chosen, source_of(_series_as_table(data)))))


def recall(patterns: Table, probes: Table, *, ids: Columns = None, **options: Any) -> Result:
    """Restore each probe to a stored pattern, with a Hopfield network. The keywords include `rule` and `seed`."""
    refuse_unclear_numbers(patterns, options := {"id": range_of(ids), **options})
    job = job_of(Recalling, options)
    with one_blas_thread():
        return Result(RecallReport(job.recall(source_of(patterns), source_of(probes))))


def _is_table(value: Any) -> bool:
    """As opposed to one column or row of a table."""
    is_named = isinstance(source_of(value), str | Dataset | Mapping)
    return is_named or len(getattr(value, "shape", ())) == 2 and value.shape[1] > 1


def _series_as_table(data: Table) -> Table:
    """A series may be bare values. pandas keeps the times of one in its index, which is otherwise left out."""
    if isinstance(data, list | tuple | np.ndarray) and len(data) and isinstance(data[0], Real):
        return {"value": data}
    is_timed = type(getattr(data, "index", None)).__name__ in ("DatetimeIndex", "PeriodIndex")
    return data.rename_axis(data.index.name or "time").reset_index() if is_timed else data


def _forecasting_scheme(text: str) -> Scheme:
    """With the values that forecasting prefers for the options that the text leaves out."""
    named = parse_scheme(text, "forecasting scheme")
    given = Collector(type(named))
    collect(split_words(text)[1:], [given], named.name)
    return replace(named, **{**scheme_defaults(named.name, given.values), **given.values})
