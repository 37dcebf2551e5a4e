"""A run of an experiment, from tables to a result."""

import os
from collections.abc import Mapping, Sequence

from wekalike.core.options.declarations import group, option, path
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import SchemeType
from wekalike.experiments.design import Design
from wekalike.experiments.experiment import ExperimentRun, run_experiment
from wekalike.formats.reading import ReadOptions, Source, read
from wekalike.formats.source import shown_name
from wekalike.runs.decision_options import DecisionOptions
from wekalike.runs.filter_options import FilterOptions
from wekalike.runs.role_options import RoleOptions
from wekalike.runs.scheduling import Scheduling


class Experimenting(RoleOptions):
    schemes: tuple[Classifier, ...] = option(
        "", (), "A scheme to compare. Repeat for more.", SchemeType("classifier"), long="--scheme", repeats=True
    )
    results: str | None = path("", "Keep finished folds here, and skip those that it already holds.", writes=True)
    design: Design = group(Design)
    decisions: DecisionOptions = group(DecisionOptions)
    filtering: FilterOptions = group(FilterOptions)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)

    def compare(self, sources: Mapping[str, Source]) -> ExperimentRun:
        tables = {name: read(source, self.reading.with_ids(self.carried)) for name, source in sources.items()}
        with self.scheduling.connected():
            return run_experiment(tables, self.schemes, self.design, self, self.results, self._wrapped)

    def _wrapped(self, scheme: Classifier) -> Classifier:
        return self.decisions.thresholded(self.filtering.around(self.decisions.weighted(scheme)))


def by_name(sources: Sequence[Source]) -> dict[str, Source]:
    """The sources under the shortest names that tell them apart."""
    shown = [shown_name(source) if isinstance(source, str) else "table" for source in sources]
    numbered = [f"{name} ({number})" for number, name in enumerate(shown, 1)]
    choices = [os.path.basename(name) for name in shown], shown, numbered
    return dict(zip(next(names for names in choices if len(set(names)) == len(names)), sources, strict=True))
