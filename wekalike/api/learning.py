"""Models fitted, tested, applied and saved."""

from __future__ import annotations

import os
from typing import Any

from wekalike.api.arguments import (
    Columns,
    Path,
    Table,
    is_column_name,
    job_of,
    range_of,
    refuse_unclear_numbers,
    source_of,
    with_target,
)
from wekalike.api.result import Result
from wekalike.api.schemes import scheme
from wekalike.associations.scheme import RuleScheme
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError, listing
from wekalike.core.monitor import notice
from wekalike.core.parallel.blas import one_blas_thread
from wekalike.core.schemes.contract import Classifier, Clusterer
from wekalike.core.schemes.scheme import Scheme
from wekalike.core.schemes.trained import Trained
from wekalike.formats import reading
from wekalike.formats.models import model_file
from wekalike.reports.association import AssociationReport
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.clustering import ClustererReport
from wekalike.runs.array_prediction import predict_array
from wekalike.runs.association import AssociationRun, Mining
from wekalike.runs.classification import Classification
from wekalike.runs.clustering import Clustering
from wekalike.runs.prediction import Prediction

_FOR_TESTS = {"split_percentage", "importance", "shuffles", "information"}


def fit(
    learner: str | Scheme, data: Table, target: str | Any = None, *, ids: Columns = None, **options: Any
) -> Trained:
    """Train a classifier, a clusterer or an associator on all the rows.

    `target` is the class: a column's name, or its values. A classifier takes the last column without it.
    The other keywords are the long options of the matching command.
    """
    if unused := sorted(_FOR_TESTS & options.keys()):
        notice(f"fit trains on all the rows and tests nothing, so it ignores {listing(unused)}. To test, use evaluate.")
    chosen, source = scheme(learner), with_target(data, target, options, ids)
    with one_blas_thread():
        if isinstance(chosen, Classifier):
            return job_of(Classification, options).fit(chosen, source)
        if isinstance(chosen, Clusterer):
            return job_of(Clustering, options).fit(chosen, source)
        return _mine(chosen, source, options).trained


def evaluate(
    learner: str | Scheme | Trained,
    data: Table,
    target: str | Any = None,
    *,
    ids: Columns = None,
    test: Table = None,
    **options: Any,
) -> Result:
    """Train and test as the commands do, or test a trained model on `data`.

    The other keywords are the long options of the matching command, such as `folds=5` or `split_percentage=66`.
    """
    if isinstance(learner, Trained):
        if range_of(ids) or test is not None or options.keys() & {"folds", "split_percentage"}:
            raise UsageError("A trained model is tested on the data as it is. Remove the testing options and ids.")
        return _evaluate_trained(learner, data, target, options)
    chosen, source = scheme(learner), with_target(data, target, options, ids)
    with one_blas_thread():
        if isinstance(chosen, Classifier):
            return Result(ClassifierReport(job_of(Classification, options).evaluate(chosen, source, source_of(test))))
        if isinstance(chosen, Clusterer):
            return Result(ClustererReport(job_of(Clustering, options).evaluate(chosen, source, source_of(test))))
        if test is not None:
            raise UsageError("Rules are not tested on other rows. Apply them with predict.")
        return Result(AssociationReport(_mine(chosen, source, options)))


def predict(model: Trained | Path, data: Table, *, ids: Columns = None, keep: bool = False, **options: Any) -> Dataset:
    """The table that `wekalike predict` writes."""
    trained = load(model) if isinstance(model, str | os.PathLike) else _trained(model)
    ids = range_of(ids)
    with one_blas_thread():
        if not (ids or keep or options) and (table := predict_array(trained, data)) is not None:
            return table
        refuse_unclear_numbers(data, options := {"id": ids, "keep": keep, **options})
        (table,) = job_of(Prediction, options).tables(trained, source_of(data), block_bytes=-1)
        return table


def save(model: Trained | Result, path: Path) -> None:
    """Write the file that -d writes."""
    model_file.save_model(_trained(model), os.fspath(path))


def load(path: Path) -> Trained:
    """A saved model. No code from the file is run."""
    return model_file.load_model(os.fspath(path))


def _trained(model: Any) -> Trained:
    """A result and a fitted estimator stand for their models."""
    trained = model.model if isinstance(model, Result) else getattr(model, "model_", model)
    if not isinstance(trained, Trained):
        raise UsageError(f"This {type(model).__name__} is not a trained model. Make one with fit or load.")
    return trained


def _evaluate_trained(model: Trained, table: Table, target: Any, options: dict[str, Any]) -> Result:
    if isinstance(model.scheme, RuleScheme):
        raise UsageError("Rules are not tested on other rows. Apply them with predict.")
    if not is_column_name(target) and not isinstance(model.scheme, Classifier):
        raise UsageError("A trained clusterer is compared with the class column that it was given. Name that column.")
    source = with_target(table, target, options, like=model.header)
    with one_blas_thread():
        if isinstance(model.scheme, Classifier):
            return Result(ClassifierReport(job_of(Classification, options).evaluate_saved(model, source)))
        return Result(ClustererReport(job_of(Clustering, options).evaluate_saved(model, source)))


def _mine(chosen: Scheme, source: reading.Source, options: dict[str, Any]) -> AssociationRun:
    if not isinstance(chosen, RuleScheme):
        raise UsageError(
            f"{chosen.name} is not a classifier, clusterer or associator. For a filter, use transform or fit_filter."
        )
    if "target" in options:
        raise UsageError("Association rules have no target. For class rules, give Apriori the options -A and -c.")
    return job_of(Mining, options).mine(chosen, source)
