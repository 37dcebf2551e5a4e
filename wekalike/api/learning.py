"""The Python API. Each function converts its arguments, and hands them to the run that a command uses."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from wekalike.associations.scheme import RuleScheme
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError, suggestion
from wekalike.core.options.declarations import Options
from wekalike.core.options.parser import Collector
from wekalike.core.parallel.blas import one_blas_thread
from wekalike.core.schemes.contract import Classifier, Clusterer, Filter
from wekalike.core.schemes.scheme import Scheme, parse_scheme
from wekalike.core.schemes.trained import Trained
from wekalike.formats import reading, writing
from wekalike.formats.models import model_file
from wekalike.formats.read_options import ReadOptions
from wekalike.formats.typed.python_tables import with_column
from wekalike.reports.association import AssociationReport
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.clustering import ClustererReport
from wekalike.reports.json_text import json_text
from wekalike.runs.array_prediction import predict_array
from wekalike.runs.association import AssociationRun, Mining
from wekalike.runs.baskets import BasketOptions
from wekalike.runs.classification import Classification
from wekalike.runs.clustering import Clustering
from wekalike.runs.filtering import Filtering
from wekalike.runs.prediction import Prediction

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
    return reading.read(_source(source), _job(ReadOptions, options))


def read_receipts(source: Table, order: Columns, item: str, **options: Any) -> Dataset:
    """A row for each basket, from a table of one item a row. The keywords are those of `read`."""
    baskets = BasketOptions(transactions=f"{_range(order)},{item}")
    return baskets.read(_source(source), _job(ReadOptions, options))[0]


def write(data: Table, path: Path, to: str | None = None) -> None:
    """In the format that the ending names, unless `to` gives one."""
    writing.write(read(data), os.fspath(path), to)


def scheme(name: str | Scheme, /, **options: Any) -> Scheme:
    """`scheme("J48 -C 0.1")` and `scheme("J48", confidence=0.1)` are the same."""
    start = parse_scheme(name) if isinstance(name, str) else name
    return replace(start, **_collected(type(start), options).values)


def fit(
    learner: str | Scheme, data: Table, target: str | Any = None, *, ids: Columns = None, **options: Any
) -> Trained:
    """Train a classifier, a clusterer or an associator on all the rows.

    `target` is the class: a column's name, or its values. A classifier takes the last column without it.
    The other keywords are the long options of the matching command.
    """
    chosen, source = scheme(learner), _with_target(data, target, options, ids)
    with one_blas_thread():
        if isinstance(chosen, Classifier):
            return _job(Classification, options).fit(chosen, source)
        if isinstance(chosen, Clusterer):
            return _job(Clustering, options).fit(chosen, source)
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
        if ids or test is not None or options.keys() & {"folds", "split_percentage"}:
            raise UsageError("A trained model is tested on the data as it is. Remove the testing options and ids.")
        return _evaluate_trained(learner, data, target, options)
    chosen, source = scheme(learner), _with_target(data, target, options, ids)
    with one_blas_thread():
        if isinstance(chosen, Classifier):
            return Result(ClassifierReport(_job(Classification, options).evaluate(chosen, source, _source(test))))
        if isinstance(chosen, Clusterer):
            return Result(ClustererReport(_job(Clustering, options).evaluate(chosen, source, _source(test))))
        if test is not None:
            raise UsageError("Rules are not tested on other rows. Apply them with predict.")
        return Result(AssociationReport(_mine(chosen, source, options)))


def predict(model: Trained | Path, data: Table, *, ids: Columns = None, keep: bool = False, **options: Any) -> Dataset:
    """The table that `wekalike predict` writes."""
    trained = model if isinstance(model, Trained) else load(model)
    with one_blas_thread():
        if not (ids or keep or options) and (table := predict_array(trained, data)) is not None:
            return table
        job = _job(Prediction, {"id": _range(ids), "keep": keep, **options})
        (table,) = job.tables(trained, _source(data), block_bytes=-1)
        return table


def transform(chosen: str | Scheme, data: Table, target: str | int | None = None) -> Dataset:
    """The table as `wekalike filter` writes it. To filter a learner's rows, use FilteredClassifier."""
    step = parse_scheme(chosen, "filter") if isinstance(chosen, str) else chosen
    if not isinstance(step, Filter):
        raise UsageError(f"{step.name} is not a filter. Use fit or evaluate.")
    return _job(Filtering, {"target": target}).apply(step, _source(data))[0].with_class(None)


def save(model: Trained | Result, path: Path) -> None:
    model_file.save_model(model.model if isinstance(model, Result) else model, os.fspath(path))


def load(path: Path) -> Trained:
    return model_file.load_model(os.fspath(path))


def _source(table: Table) -> reading.Source:
    return os.fspath(table) if isinstance(table, os.PathLike) else table


def _range(columns: Columns) -> str | None:
    return columns if columns is None or isinstance(columns, str) else ",".join(map(str, columns))


def _with_target(
    table: Table, target: Any, options: dict[str, Any], ids: Columns = None, like: Header | None = None
) -> reading.Source:
    """Name the class and the ids in `options`. When `target` holds the class's values, they become a column."""
    if ids:
        options["id"] = _range(ids)
    if target is None or isinstance(target, str | int):
        options.update({} if target is None else {"target": target})
        return _source(table)
    data = reading.read(_source(table), ReadOptions().with_ids(_range(ids)), like)
    name = like.target.name if like else str(getattr(target, "name", None) or "class")
    if name in data.header.names:
        raise UsageError(f"The table already has the column '{name}'. Give its name as the target, not its values.")
    options.update({} if like else {"target": "last"})
    return with_column(data, read({name: target.ravel() if isinstance(target, np.ndarray) else target}))


def _evaluate_trained(model: Trained, table: Table, target: Any, options: dict[str, Any]) -> Result:
    if isinstance(model.scheme, RuleScheme):
        raise UsageError("Rules are not tested on other rows. Apply them with predict.")
    if not isinstance(target, str | int | None) and not isinstance(model.scheme, Classifier):
        raise UsageError("A trained clusterer is compared with the class column that it was given. Name that column.")
    source = _with_target(table, target, options, like=model.header)
    with one_blas_thread():
        if isinstance(model.scheme, Classifier):
            return Result(ClassifierReport(_job(Classification, options).evaluate_saved(model, source)))
        return Result(ClustererReport(_job(Clustering, options).evaluate_saved(model, source)))


def _mine(chosen: Scheme, source: reading.Source, options: dict[str, Any]) -> AssociationRun:
    if not isinstance(chosen, RuleScheme):
        raise UsageError(f"{chosen.name} is not a classifier, clusterer or associator. Apply a filter with transform.")
    if "target" in options:
        raise UsageError("Rules take no target. For class rules, give Apriori the options -A and -c.")
    return _job(Mining, options).mine(chosen, source)


def _job(owner: type[Configured], keywords: dict[str, Any]) -> Configured:
    return _collected(owner, keywords).build()


def _collected(owner: type[Configured], keywords: dict[str, Any]) -> Collector[Configured]:
    """A keyword is an option's long name, with underscores for dashes."""
    top = Collector(owner)
    known = {option.long[2:].replace("-", "_"): (option, collector) for option, collector in top.options()}
    known |= {option.name: (option, collector) for option, collector in top.options()}
    for keyword, value in keywords.items():
        if keyword not in known:
            hint = suggestion(keyword, known) or f" There are: {', '.join(o.name for o, _ in top.options())}."
            raise UsageError(f"{owner.__name__} has no option {keyword}.{hint}")
        option, collector = known[keyword]
        collector.values[option.name] = value
    return top


def _joined(pieces: Iterator[str | bytes]) -> str:
    return "".join(piece if isinstance(piece, str) else piece.decode() for piece in pieces)
