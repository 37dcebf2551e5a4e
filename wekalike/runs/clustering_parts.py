"""A run of a clusterer on a table in parts. Only totals leave the machines that hold the rows."""

import time

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.errors import DataError
from wekalike.core.numerics.arrays import Ints
from wekalike.core.parallel.parts import PartedRows
from wekalike.core.schemes.contract import PartsClusterer
from wekalike.core.schemes.model import ClusterModel
from wekalike.core.schemes.trained import Trained
from wekalike.core.schemes.wrappers import ClustererWithoutText
from wekalike.runs.cluster_profiles import Tallies
from wekalike.runs.cluster_testing import Assignment, ClustererRun, class_counts, match_classes, prepare, test_mode
from wekalike.runs.run_info import RunInfo


def evaluate_parts(
    scheme: PartsClusterer, rows: PartedRows, target: str | None = None, ids: str | None = None
) -> ClustererRun:
    if target is not None and not (found := rows.header.attributes[rows.header.find_column(target)]).is_nominal:
        raise DataError(f"-c on many files needs a column of labels. Add --nominal {found.name}.")
    no_rows = Dataset(rows.header, np.empty((0, len(rows.header.attributes))), np.empty(0))
    shape, class_index = prepare(no_rows, scheme, target, ids)
    header, row_count = shape.header, sum(rows.sizes)
    if not row_count or not header.without_text().attributes:
        raise DataError("The files hold nothing to cluster. Check them; text and id columns do not count.")
    start = time.perf_counter()
    parts = rows.parts.derive(_prepare_part, scheme, target, ids)
    model: ClusterModel = scheme.fit_parts(
        PartedRows(header.without_text(), rows.sizes, parts.derive(Dataset.without_text))
    )
    model = ClustererWithoutText(model) if header.text_columns else model
    seconds = time.perf_counter() - start
    *totals, tallies = zip(*parts.map(_count_part, model, class_index), strict=True)
    counts, by_class = (np.sum(each, axis=0) for each in totals)
    classes = None if class_index is None else match_classes(header.attributes[class_index], by_class)
    info = RunInfo(str(scheme), header.relation, row_count, header.names, test_mode(None, class_index))
    trained = Trained(scheme, header.without_text_values(), model, row_count)
    assignment = Assignment("training data", counts, classes=classes, tallies=Tallies.joined(tallies))
    return ClustererRun(info, trained, seconds, [assignment], class_index)


def _prepare_part(data: Dataset, scheme: PartsClusterer, target: str | None, ids: str | None) -> Dataset:
    return prepare(data, scheme, target, ids)[0]


def _count_part(data: Dataset, model: ClusterModel, class_index: int | None) -> tuple[Ints, Ints | int, Tallies | None]:
    clusters = model.assign(data)
    by_class = 0 if class_index is None else class_counts(data, class_index, clusters, model.cluster_count)
    return (
        np.bincount(clusters, minlength=model.cluster_count),
        by_class,
        Tallies.of(data, clusters, model.cluster_count),
    )
