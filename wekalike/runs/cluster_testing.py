"""How a clusterer's model divides each set of rows."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from wekalike.core.data import Attribute, Dataset, running_sum
from wekalike.core.errors import DataError, UsageError
from wekalike.core.limits import MOST_CLASSES
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Clusterer
from wekalike.core.schemes.roles import assign_roles, whole_numbers_as_labels
from wekalike.core.schemes.trained import Trained, train
from wekalike.evaluation.folds import Folds, cross_validation_folds, require_groups
from wekalike.runs.cluster_cautions import mention_repeated_labels
from wekalike.runs.cluster_profiles import Tallies
from wekalike.runs.clustering_classes import ClassMatch
from wekalike.runs.run_info import RunInfo

Tested = Literal["training data", "testing data"]


class Assignment(NamedTuple):
    """How a model divides some rows. Of a table in parts only the totals are kept."""

    tested: Tested
    counts: Ints  # the rows in each cluster, whatever their weights
    data: Dataset | None = None  # with its ids, and with the class as one of them
    clusters: Ints | None = None
    log_likelihood: float | None = None  # the mean, for a model with densities
    classes: ClassMatch | None = None
    tallies: Tallies | None = None  # in place of the rows of a table in parts


class ClustererRun(NamedTuple):
    info: RunInfo
    trained: Trained
    build_seconds: float | None
    assignments: list[Assignment]  # the last one is the headline
    class_index: int | None = None
    cross_validation: tuple[int, float] | None = None  # the folds, and the mean log likelihood of held-out rows


def prepare(data: Dataset, scheme: Clusterer, target: str | None, ids: str | None) -> tuple[Dataset, int | None]:
    """The rows with their roles, and the position of the class. That is carried as an id, so no model needs it."""
    data = assign_roles(data, scheme, target, ids)
    if (index := data.header.class_index) is None:
        return data, None
    attribute, values = data.attributes[index], data.column(index)
    if attribute.is_numeric:
        if (labelled := whole_numbers_as_labels(attribute, values)) is None:
            raise DataError(
                f"-c compares clusters with labels, and '{attribute.name}' is numeric. "
                "Name another column, read it as labels with --nominal, or leave it out with --id."
            )
        attribute, values = labelled
        data = data.with_columns({index: (attribute, values)})
    if len(attribute.labels) > MOST_CLASSES:
        raise DataError(f"'{attribute.name}' has more than {MOST_CLASSES} labels. Name another column with -c.")
    header = data.header.with_attribute(index, replace(attribute, kind="string", carried=True))
    return replace(data, header=replace(header, class_index=None)), index


def evaluate_clusterer(
    scheme: Clusterer,
    data: Dataset,
    class_index: int | None = None,
    test_data: Dataset | None = None,
    folds: int | None = None,
    fold_seed: int = 1,
) -> ClustererRun:
    """`data` and `class_index` come from `prepare`, and `test_data` is conformed to `data`."""
    if folds and folds > len(data):
        raise DataError(f"{folds} folds need at least {folds} rows, and there are {len(data)}. Use fewer with -x.")
    require_groups(data, folds or 0)
    start = time.perf_counter()
    trained = train_clusterer(scheme, data, class_index)
    seconds = time.perf_counter() - start
    assignments = [assign("training data", trained, data, class_index)]
    if scheme.name == "SimpleKMeans" and assignments[0].clusters is not None:
        mention_repeated_labels(data, assignments[0].clusters)
    if test_data is not None:
        assignments.append(assign("testing data", trained, test_data, class_index))
    held_out = None
    if folds and assignments[0].log_likelihood is None:
        notice(f"-x was ignored, because it measures a likelihood and {scheme.name} has none. EM has one.")
    elif folds:
        held_out = folds, _cross_validate(scheme, data, folds, fold_seed)
    info = RunInfo.of(scheme, data, test_mode(test_data, class_index))
    return ClustererRun(info, trained, seconds, assignments, class_index, held_out)


def evaluate_saved_clusterer(trained: Trained, data: Dataset, target: str | None = None) -> ClustererRun:
    class_index = None if target is None else trained.header.find_column(target)
    if class_index is not None and not (attribute := trained.header.attributes[class_index]).carried:
        raise UsageError(
            f"This model learned from '{attribute.name}', so -c cannot use that column. Train again with -c."
        )
    info = RunInfo.of_saved(trained, test_mode(data, class_index))
    return ClustererRun(info, trained, None, [assign("testing data", trained, data, class_index)], class_index)


def test_mode(test_data: Dataset | None, class_index: int | None) -> str:
    if test_data is not None:
        return f"supplied test set of {len(test_data)} instances"
    return "evaluate on training data" if class_index is None else "classes to clusters on training data"


def assign(tested: Tested, trained: Trained, data: Dataset, class_index: int | None) -> Assignment:
    model = trained.clusterer
    clusters, densities = model.assign(data), model.log_densities(data)
    likelihood = running_sum(densities) / len(data) if densities is not None and len(data) else None
    classes = None
    if class_index is not None:
        counts = class_counts(data, class_index, clusters, model.cluster_count)
        classes = match_classes(data.attributes[class_index], counts)
    return Assignment(tested, np.bincount(clusters, minlength=model.cluster_count), data, clusters, likelihood, classes)


def class_counts(data: Dataset, class_index: int, clusters: Ints, cluster_count: int) -> Ints:
    classes, class_count = data.column(class_index), len(data.attributes[class_index].labels)
    known = ~np.isnan(classes)
    cells = clusters[known] * class_count + classes[known].astype(np.int64)
    return np.bincount(cells, minlength=cluster_count * class_count).reshape(cluster_count, class_count)


def match_classes(target: Attribute, counts: Ints) -> ClassMatch | None:
    return ClassMatch.of(target, counts) if counts.any() else None


def train_clusterer(scheme: Clusterer, data: Dataset, class_index: int | None) -> Trained:
    """A model that lists the training rows calls them by their first id."""
    trained = train(scheme, data)
    ids = [i for i, attribute in enumerate(data.attributes) if attribute.is_string and i != class_index]
    if not (ids := [i for i in ids if not data.attributes[i].is_blank]):
        return trained
    labels, codes = data.attributes[ids[0]].labels, data.column(ids[0])
    names = ("?" if np.isnan(code) else labels[int(code)] for code in codes)
    return replace(trained, model=trained.clusterer.with_row_names(names))


def _cross_validate(scheme: Clusterer, data: Dataset, count: int, seed: int) -> float:
    random = JavaRandom(seed)
    if data.groups is None:
        rows = random.permutation(len(data))
        folds = Folds(rows[random.permutation(len(data))], count, random)  # Weka shuffles twice
    else:
        folds = cross_validation_folds(data, count, random)
    densities = spread("Testing folds", _held_out_densities, (scheme, data, folds), range(count))
    return running_sum(np.concatenate(densities)) / len(data)


def _held_out_densities(shared: tuple[Clusterer, Dataset, Folds], fold: int) -> Floats:
    scheme, data, folds = shared
    training, test = folds[fold]
    densities = scheme.fit(data.take(training)).log_densities(data.take(test))
    assert densities is not None
    return densities
