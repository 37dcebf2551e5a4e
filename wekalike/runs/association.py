"""A search for rules, from a table to a result."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from wekalike.associations.model import FilteredRules, RuleModel
from wekalike.associations.scheme import RuleScheme
from wekalike.core.data import Dataset
from wekalike.core.data.ids import could_be_id
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import Options, columns, group, integer
from wekalike.core.options.words import join_words
from wekalike.core.schemes.contract import Learner
from wekalike.core.schemes.model import LearnedModel, require
from wekalike.core.schemes.roles import assign_roles
from wekalike.core.schemes.trained import Trained
from wekalike.formats.reading import ReadOptions, Source
from wekalike.runs.baskets import BasketOptions
from wekalike.runs.filter_options import FilterOptions
from wekalike.runs.run_info import RunInfo
from wekalike.runs.scheduling import Scheduling


class AssociationRun(NamedTuple):
    info: RunInfo
    trained: Trained
    seconds: float | None  # None for a saved model

    @staticmethod
    def of(trained: Trained, seconds: float | None = None) -> AssociationRun:
        filters = trained.model.filters if isinstance(trained.model, FilteredRules) else ()
        words = trained.scheme.words() + [word for each in filters for word in ("--filter", str(each))]
        return AssociationRun(RunInfo.of_saved(trained, "")._replace(scheme=join_words(words)), trained, seconds)

    @property
    def model(self) -> RuleModel:
        return rules_of(self.trained)


def rules_of(trained: Trained) -> RuleModel:
    model = trained.innermost()
    require(isinstance(model, RuleModel), "The model holds no rules. Train it again with: wekalike associate")
    assert isinstance(model, RuleModel)
    return model


class Mining(Options):
    id: str | None = columns(
        "", None, "Columns that identify a row. They are not used as items, and `predict` shows them."
    )
    bins: int | None = integer("", None, "Cut each numeric column into this many equal ranges.", low=2, high=100_000)
    baskets: BasketOptions = group(BasketOptions)
    filtering: FilterOptions = group(FilterOptions)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)

    def mine(self, scheme: RuleScheme, source: Source) -> AssociationRun:
        if self.scheduling.spreads(source):
            return self._mine_parts(scheme, source)
        data, filters = self.baskets.read(source, self.reading, self.id)[0], self.filtering.filters
        started = time.perf_counter()
        if self.id or filters or self.bins or data.header.text_columns or any(map(could_be_id, data.attributes)):
            learners: list[Learner] = [scheme, *filters]
            data = assign_roles(data, learners, None, self.id)
        model: LearnedModel
        if filters or self.bins:
            from wekalike.associations.filtered import fit_filtered

            model = fit_filtered(scheme, data, filters, self.bins)
        else:
            scheme.mention_idle_options()
            model = scheme.fit(data)
        trained = Trained(scheme, data.header.without_text_values(), model, len(data))
        return AssociationRun.of(trained, time.perf_counter() - started)

    def preparing(self) -> str | None:
        """The first option given that changes the rows before they are mined."""
        given = {"--filter": self.filtering.filters, "--bins": self.bins, **dict(self.baskets.changes())}
        return next((name for name, is_given in given.items() if is_given), None)

    def _mine_parts(self, scheme: RuleScheme, source: str) -> AssociationRun:
        form = self.reading.from_format
        if option := self.preparing() or (form in ("baskets", "access-log") and f"--from {form}"):
            raise UsageError(
                f"{option} needs all the rows in one place, and this run keeps them in parts. "
                "Give one file and no --scheduler, or prepare the parts as a row for each basket."
            )
        with self.scheduling.open_parts(source, self.reading) as rows:
            started = time.perf_counter()
            scheme.mention_idle_options()
            empty = Dataset(rows.header, np.empty((0, len(rows.header.attributes))), np.empty(0))
            header = assign_roles(empty, scheme, None, self.id).header.without_text_values()
            # A column of text has no slots, so its cells can stay as they are.
            model = scheme.fit_parts(rows._replace(header=header))
        return AssociationRun.of(Trained(scheme, header, model, sum(rows.sizes)), time.perf_counter() - started)
