"""Which schemes suit a table. Nothing is trained: each scheme's own check of the data decides."""

from typing import NamedTuple

from wekalike.cli.terminal import TerminalMonitor
from wekalike.core import registry
from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError, WekalikeError, excerpt
from wekalike.core.monitor import monitored_by, notice
from wekalike.core.schemes.contract import Filter, Learner
from wekalike.core.schemes.roles import assign_roles
from wekalike.core.schemes.scheme import scheme_named
from wekalike.forecasting.timeline import find_time

# Nearly every filter suits every table, so filters are listed only when they are asked for.
USUAL_KINDS = ("classifier", "clusterer", "associator", "evaluator", "forecaster")


class Suitability(NamedTuple):
    data: Dataset  # with the class and the ids that `classify` would choose

    @classmethod
    def of(cls, data: Dataset, target: str, ids: str | None) -> "Suitability":
        default = scheme_named("Auto", "classifier")
        try:
            return cls(assign_roles(data, default, target, ids))
        except DataError as error:
            without_class = assign_roles(data, default, None, ids)
            notice(f"Schemes that need a class are left out. {error}")
            return cls(without_class)

    def description(self) -> str:
        header, about = self.data.header, f"The table has {len(self.data)} rows"
        if header.class_index is None:
            return f"{about} and no class."
        kind = f"has {len(header.target.labels)} labels" if header.target.is_nominal else "is numeric"
        return f"{about}, and its class '{excerpt(header.target.name)}' {kind}."

    def suits(self, entry: registry.Entry) -> bool:
        if entry.kind == "forecaster":
            return self._is_series()
        if not issubclass(entry.load(), Learner):
            return True
        try:
            return self._can_learn(entry.load()(), entry.kind)
        except WekalikeError:
            return False

    def _can_learn(self, scheme: Learner, kind: str) -> bool:
        is_supervised = scheme.is_supervised if isinstance(scheme, Filter) else kind in ("classifier", "evaluator")
        if is_supervised and self.data.header.class_index is None:
            return False
        data = self.data if is_supervised else self.data.with_class(None)
        scheme.check_data(scheme.visible(data))
        inputs = _usable(self.data) or _usable(data)  # messages are not clustered by their class alone
        if scheme.reads_text and scheme.name != "Auto":  # the others that read text are made for it alone
            return any(attribute.is_string for attribute in inputs)
        return any(scheme.reads_text or isinstance(scheme, Filter) or not each.is_string for each in inputs)

    def _is_series(self) -> bool:
        """It has a column of times, and another of numbers."""
        try:
            with monitored_by(TerminalMonitor(quiet=True)):  # its notices are about a forecast
                timeline = find_time(self.data, None, [], False)
        except WekalikeError:
            return False
        times = timeline.columns if timeline else []
        return bool(times) and any(a.kind == "numeric" and i not in times for i, a in enumerate(self.data.attributes))


def _usable(data: Dataset) -> list[Attribute]:
    return [data.attributes[index] for index in data.header.inputs if not data.attributes[index].carried]
