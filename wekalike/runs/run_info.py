"""What was run, on what: the start of every report."""

from typing import NamedTuple

from wekalike.core.data import Dataset
from wekalike.core.schemes.trained import Trained


class RunInfo(NamedTuple):
    scheme: str
    relation: str
    instances: int
    attributes: list[str]
    test_mode: str  # empty when nothing is tested

    @staticmethod
    def of(scheme: object, data: Dataset, test_mode: str = "") -> "RunInfo":
        return RunInfo(str(scheme), data.header.relation, len(data), data.header.names, test_mode)

    @staticmethod
    def of_saved(trained: Trained, test_mode: str) -> "RunInfo":
        header = trained.header
        return RunInfo(str(trained.scheme), header.relation, trained.row_count, header.names, test_mode)
