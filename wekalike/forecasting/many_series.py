"""A long table cut into its series, each forecast on its own. One that fails leaves the others as they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.labels import as_labels
from wekalike.core.errors import DataError, UsageError, WekalikeError, excerpt, listing
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Ints
from wekalike.core.parallel.threads import blocks
from wekalike.core.parallel.workers import spread
from wekalike.forecasting.one_series import Plan, SeriesForecast
from wekalike.forecasting.series import arrange
from wekalike.forecasting.timeline import Timeline

_TASKS = 256  # enough to keep many workers busy, and few enough that handing them out costs nothing
_MOST_NOTICES = 5


class Failure(NamedTuple):
    key: dict[str, str | None]  # the series' value in each column of --by
    message: str


class _Shared(NamedTuple):
    plan: Plan
    table: Dataset
    timeline: Timeline | None


def forecast_each(
    plan: Plan, table: Dataset, timeline: Timeline | None, keys: Dataset
) -> tuple[list[SeriesForecast], Dataset, list[Failure]]:
    """The forecasts in the order in which their series first appear, a row of `keys` for each, and the failures."""
    if not len(table):
        raise DataError("The table has no rows to forecast from. Check the file.")
    keys = _as_text(keys)
    groups = rows_of_series(keys)
    tasks = [groups[block] for block in blocks(len(groups), -(-len(groups) // _TASKS))]
    parts = spread("Forecasting the series", _forecast_some, _Shared(plan, table, timeline), tasks)
    outcomes = [outcome for part in parts for outcome in part]
    keys = keys.take(np.array([rows[0] for rows in groups]))
    named = list(zip(key_values(keys), outcomes, strict=True))
    failures = [Failure(key, str(outcome)) for key, outcome in named if isinstance(outcome, WekalikeError)]
    if len(failures) == len(groups):
        error = outcomes[0] if isinstance(outcomes[0], UsageError) else None
        raise error or DataError(f"No series can be forecast. For {key_text(failures[0].key)}: {failures[0].message}")
    done = [(key, outcome) for key, outcome in named if isinstance(outcome, SeriesForecast)]
    notes = [(key, note) for key, outcome in done for note in outcome.notes]
    _tell(notes, "In the series with {}:", "There are more notes, on the series with {}.")
    _tell(failures, "The series with {} is left out.", "The series with {} are left out too.")
    succeeded = np.array([isinstance(outcome, SeriesForecast) for outcome in outcomes])
    return [outcome for _, outcome in done], keys.take(succeeded), failures


def key_values(keys: Dataset) -> list[dict[str, str | None]]:
    return [
        {key.name: key.labels[code] if code >= 0 else None for key, code in zip(keys.attributes, codes, strict=True)}
        for codes in _codes(keys).tolist()
    ]


def key_text(key: dict[str, str | None]) -> str:
    return ", ".join(f"{excerpt(name)} {'?' if value is None else excerpt(value)}" for name, value in key.items())


def _as_text(keys: Dataset) -> Dataset:
    return keys.with_columns({i: as_labels(key, keys.column(i), "string") for i, key in enumerate(keys.attributes)})


def _codes(keys: Dataset) -> Ints:
    """A missing value is a key like any other."""
    return np.nan_to_num(keys.matrix(), nan=-1).astype(np.int64)


def rows_of_series(keys: Dataset) -> list[Ints]:
    codes = _codes(_as_text(keys))
    order = np.lexsort(codes.T)
    starts = np.flatnonzero(np.diff(codes[order], axis=0).any(axis=1)) + 1
    return sorted(np.split(order, starts), key=lambda rows: rows[0])


def _forecast_some(shared: _Shared, groups: list[Ints]) -> list[SeriesForecast | WekalikeError]:
    plan, table, timeline = shared
    outcomes: list[SeriesForecast | WekalikeError] = []
    for rows in groups:
        own, own_timeline = table.take(rows), timeline and timeline._replace(times=timeline.times[rows])
        numbers = rows + 1 if own.sampled_rows is None else own.row_numbers()
        try:
            outcomes.append(plan.forecast(arrange(own, own_timeline, numbers, plan.settings.aggregate)))
        except WekalikeError as error:
            outcomes.append(error)
    return outcomes


def _tell(messages: Sequence[tuple[dict[str, str | None], str]], one: str, more: str) -> None:
    for key, message in messages[:_MOST_NOTICES]:
        notice(f"{one.format(key_text(key))} {message}")
    if rest := list(dict.fromkeys(key_text(key) for key, _ in messages[_MOST_NOTICES:])):
        notice(f"{more.format(listing(rest))} --format json lists them all.")
