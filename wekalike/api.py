"""The Python API. Each function is a short way into the code that the command line runs."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from wekalike.associations.grouping import receipts
from wekalike.associations.scheme import RuleScheme
from wekalike.associations.spellings import merge_spellings
from wekalike.core.blas import one_blas_thread
from wekalike.core.contract import Classifier, Clusterer, Filter
from wekalike.core.dataset import Dataset
from wekalike.core.errors import UsageError, suggestion
from wekalike.core.header import Header
from wekalike.core.matching import conform
from wekalike.core.options import Options, declared
from wekalike.core.roles import assign_filter_roles, assign_roles
from wekalike.core.scheme import Scheme, parse_scheme
from wekalike.core.trained import Trained, train
from wekalike.evaluation import association, classification, clustering
from wekalike.evaluation.applying import prediction_tables
from wekalike.formats import model_file, reading, writing
from wekalike.formats.python_tables import from_python, with_column
from wekalike.formats.read_options import ReadOptions
from wekalike.reports.association import AssociationReport
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.clustering import ClustererReport
from wekalike.reports.json_text import json_text

Path = str | os.PathLike[str]
Table = Any  # a Dataset, a path, a pandas or Arrow table, a numpy or scipy array, or a liac-arff dictionary
Columns = str | Sequence[str] | None
Configured = TypeVar("Configured", bound=Options)


@dataclass(frozen=True, repr=False)
class Result:
    """What `evaluate` gives. Printing it shows the command line's report."""

    report: ClassifierReport | ClustererReport | AssociationReport

    def __str__(self) -> str:
        return _joined(self.report.text())

    def __repr__(self) -> str:
        return f"<Result of {self.model.scheme.brief()} on {self.report.run.info.relation}>"

    @property
    def model(self) -> Trained:
        """The model of all the rows."""
        assert self.report.run.trained is not None
        return self.report.run.trained

    @property
    def summary(self) -> dict[str, float]:
        """A classifier's figures on its last test, by the keys of the JSON report."""
        if not isinstance(self.report, ClassifierReport) or not self.report.run.tests:
            raise UsageError("Only a tested classifier has a summary. Use to_dict().")
        return {key: float(value) for key, value in self.report.run.tests[-1].statistics.summary.items()}

    def to_dict(self) -> dict[str, Any]:
        """What --format json prints."""
        return json.loads(_joined(json_text(self.report.document())))

    def table(self) -> Dataset:
        """What --format csv prints: predictions, clusters or rules."""
        return self.report.table()

    def plot(self, path: Path, kind: str | None = None, columns: str | None = None) -> None:
        from wekalike.pictures.files import write_plot

        write_plot(self.report, os.fspath(path), kind, columns)

    def html(self, path: Path, columns: str | None = None) -> None:
        from wekalike.pictures.files import write_page

        write_page(self.report, os.fspath(path), None, columns)


def read(source: Table, **options: Any) -> Dataset:
    """A file, a SQL query or a table in memory. The keywords are the reading options, as in `separator=";"`."""
    return _read(source, None, _configured(ReadOptions(), options))


def read_receipts(source: Table, order: Columns, item: str, **options: Any) -> Dataset:
    """A row for each basket, from a table of one item a row. The keywords are those of `read`."""
    return merge_spellings(receipts(read(source, **options), f"{_range(order)},{item}")[0])


def write(data: Table, path: Path, to: str | None = None) -> None:
    """In the format that the ending names, unless `to` gives one."""
    writing.write(_read(data), os.fspath(path), to)


def scheme(name: str | Scheme, /, **options: Any) -> Scheme:
    """`scheme("J48 -C 0.1")` and `scheme("J48", confidence=0.1)` are the same."""
    return _configured(parse_scheme(name) if isinstance(name, str) else name, options)


def fit(learner: str | Scheme, data: Table, target: str | Any = None, *, ids: Columns = None) -> Trained:
    """Train a classifier, a clusterer or an associator on all the rows.

    `target` is the class: a column's name, or its values. A classifier takes the last column without it.
    """
    ids = _range(ids)
    chosen, (table, column) = scheme(learner), _with_target(data, target, options=ReadOptions().with_ids(ids))
    with one_blas_thread():
        if isinstance(chosen, Classifier):
            return train(chosen, assign_roles(table, chosen, column or "", ids))
        if isinstance(chosen, Clusterer):
            return train(chosen, clustering.prepare(table, chosen, column, ids)[0])
        return _find_rules(chosen, table, column, ids).trained


def evaluate(
    learner: str | Scheme | Trained,
    data: Table,
    target: str | Any = None,
    *,
    ids: Columns = None,
    test: Table = None,
    **testing: Any,
) -> Result:
    """Train and test as the commands do, or test a trained model on `data`.

    The keywords are classify's testing options, such as `folds=5` or `split_percentage=66`.
    """
    plan = _configured(classification.Testing(), testing)
    if isinstance(learner, Trained):
        if testing or ids or test is not None:
            raise UsageError("A trained model is tested on the data as it is. Remove the testing options and ids.")
        return _evaluate_trained(learner, data, target)
    ids = _range(ids)
    chosen, (table, column) = scheme(learner), _with_target(data, target, options=ReadOptions().with_ids(ids))
    with one_blas_thread():
        if isinstance(chosen, Classifier):
            table = assign_roles(table, chosen, column or "", ids)
            run = classification.evaluate_classifier(chosen, table, plan, _conformed(test, table.header))
            return Result(ClassifierReport(run))
        if testing.keys() - ({"folds", "fold_seed"} if isinstance(chosen, Clusterer) else set()):
            raise UsageError(f"{chosen.name} is no classifier, so those testing options do not apply. Remove them.")
        if isinstance(chosen, Clusterer):
            table, index = clustering.prepare(table, chosen, column, ids)
            held_out = _conformed(test, table.header), plan.folds, plan.fold_seed
            return Result(ClustererReport(clustering.evaluate_clusterer(chosen, table, index, *held_out)))
        if test is not None:
            raise UsageError("Rules are not tested on other rows. Apply them with predict.")
        return Result(AssociationReport(_find_rules(chosen, table, column, ids)))


def predict(model: Trained | Path, data: Table, *, ids: Columns = None, keep: bool = False) -> Dataset:
    """The table that `wekalike predict` writes."""
    model, ids = model if isinstance(model, Trained) else load(model), _range(ids)
    table = _read(data, model.header)
    with one_blas_thread():
        if isinstance(model.scheme, RuleScheme):
            if keep:
                raise UsageError("keep adds a table's columns, and rules are applied to baskets. Remove it.")
            return association.suggest_items(
                model, table, table.select(table.header.find_columns(ids)) if ids else None
            )
        (predictions,) = prediction_tables(model, [table], ids, keep)
        return predictions


def transform(chosen: str | Scheme, data: Table, target: str | int | None = None) -> Dataset:
    """The table as `wekalike filter` writes it. To filter a learner's rows, use FilteredClassifier."""
    step, table = parse_scheme(chosen, "filter") if isinstance(chosen, str) else chosen, _read(data)
    if not isinstance(step, Filter):
        raise UsageError(f"{step.name} is no filter. Use fit or evaluate.")
    table = assign_filter_roles(table, step, None if target is None else str(target))
    return step.fit(table).apply_to_training(table).with_class(None)


def save(model: Trained | Result, path: Path) -> None:
    model_file.save_model(model.model if isinstance(model, Result) else model, os.fspath(path))


def load(path: Path) -> Trained:
    return model_file.load_model(os.fspath(path))


def _read(source: Table, like: Header | None = None, options: ReadOptions | None = None) -> Dataset:
    options = options or ReadOptions()
    if isinstance(source, str | os.PathLike):
        return reading.read(os.fspath(source), options, like)
    if options.sample is not None:
        raise UsageError("sample draws rows while a file is read. Draw from the table before you pass it.")
    return from_python(source, options, like)


def _range(columns: Columns) -> str | None:
    return columns if columns is None or isinstance(columns, str) else ",".join(map(str, columns))


def _conformed(source: Table, header: Header) -> Dataset | None:
    return None if source is None else conform(_read(source, header), header)


def _with_target(
    source: Table, target: Any, like: Header | None = None, options: ReadOptions | None = None
) -> tuple[Dataset, str | None]:
    """The table and its class column, which is added when `target` holds its values."""
    data = _read(source, like, options)
    if target is None or isinstance(target, str | int):
        return data, None if target is None else str(target)
    name = like.target.name if like else str(getattr(target, "name", None) or "class")
    if name in data.header.names:
        raise UsageError(f"The table already has the column '{name}'. Give its name as the target, not its values.")
    return with_column(data, _read({name: target.ravel() if isinstance(target, np.ndarray) else target})), "last"


def _evaluate_trained(model: Trained, source: Table, target: Any) -> Result:
    if isinstance(model.scheme, RuleScheme):
        raise UsageError("Rules are not tested on other rows. Apply them with predict.")
    named = None if target is None or not isinstance(target, str | int) else str(target)
    if target is not None and not named and not isinstance(model.scheme, Classifier):
        raise UsageError("A trained clusterer is compared with the class column that it was given. Name that column.")
    data = conform(_with_target(source, target, model.header)[0], model.header)
    with one_blas_thread():
        if isinstance(model.scheme, Classifier):
            model.require_class(named)
            return Result(ClassifierReport(classification.evaluate_saved(model, data)))
        return Result(ClustererReport(clustering.evaluate_saved_clusterer(model, data, named)))


def _find_rules(chosen: Scheme, data: Dataset, target: str | None, ids: str | None) -> association.AssociationRun:
    if not isinstance(chosen, RuleScheme):
        raise UsageError(f"{chosen.name} is no classifier, clusterer or associator. Apply a filter with transform.")
    if target:
        raise UsageError("Rules take no target. For class rules, give Apriori the options -A and -c.")
    return association.find_rules(chosen, data, ids=ids)


def _configured(start: Configured, changes: dict[str, Any]) -> Configured:
    """A keyword is an option's long name, with underscores for dashes."""
    options = declared(type(start))
    fields = {option.long[2:].replace("-", "_"): option.name for option in options}
    fields |= {option.name: option.name for option in options}
    for keyword in changes.keys() - fields.keys():
        hint = suggestion(keyword, fields) or f" There are: {', '.join(option.name for option in options)}."
        raise UsageError(f"{type(start).__name__} has no option {keyword}.{hint}")
    return replace(start, **{fields[keyword]: value for keyword, value in changes.items()})


def _joined(pieces: Iterator[str | bytes]) -> str:
    return "".join(piece if isinstance(piece, str) else piece.decode() for piece in pieces)
