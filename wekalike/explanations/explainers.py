"""The amounts of each kind of model that has exact ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Literal, NamedTuple

import numpy as np

from wekalike.classifiers.boosting.additive import AdditiveModel
from wekalike.classifiers.boosting.blending import Blend
from wekalike.classifiers.boosting.gradient_boosting import BoostedModel
from wekalike.classifiers.boosting.log_scale import LogScaleModel
from wekalike.classifiers.boosting.trees import Trees
from wekalike.classifiers.decisions.log_target import LogModel
from wekalike.classifiers.linear.logistic import LogisticModel
from wekalike.classifiers.linear.model import LinearModel, sparse_if_many_labels
from wekalike.classifiers.linear.sgd import DescentModel
from wekalike.classifiers.linear.simple_regression import LineModel
from wekalike.classifiers.meta import additive_regression
from wekalike.classifiers.meta.bagging import BaggedModel
from wekalike.classifiers.meta.cost_sensitive import CostModel
from wekalike.classifiers.meta.members import member_count
from wekalike.classifiers.meta.random_members import AveragedModel
from wekalike.classifiers.trees.model import TreeModel
from wekalike.classifiers.trees.random_forest import ForestModel
from wekalike.core.data import Dataset
from wekalike.core.numerics.arrays import Floats, Ints, SparseRows, as_dense
from wekalike.core.schemes.model import ClassifierModel, FittedFilter
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.explanations.forests import Paths, boosted_forest, weka_forest, weka_steps
from wekalike.explanations.origins import Origins

Scale = Literal["number", "probability", "log_odds"]


class Question(NamedTuple):
    """For each row, the class to explain and the one that it is set against. Both are 0 for a number."""

    chosen: Ints
    rival: Ints
    width: int  # the number of names


class Explainer(NamedTuple):
    """`answer` gives a row for each row: an amount for each name, and last the base from which they start."""

    scale: Scale
    answer: Callable[[Dataset, Question], Floats]


class Inexact(Exception):
    """The model's predictions are no sum of exact amounts."""


@singledispatch
def explainer_of(model: ClassifierModel, origins: Origins) -> Explainer:
    raise Inexact


def _scale_of_scores(origins: Origins) -> Scale:
    return "number" if origins.header.target.is_numeric else "log_odds"


def _contrasts(data: Dataset, question: Question, count: int, first: int = 0) -> Floats:
    """For each row, the weight of each of `count` sums in its answer. They belong to the classes from `first`."""
    if data.header.target.is_numeric:
        return np.ones((len(data), 1))
    classes = np.arange(count) + first
    return 1.0 * (classes == question.chosen[:, None]) - (classes == question.rival[:, None])


def _score_contrasts(data: Dataset, question: Question, count: int) -> Floats:
    return _contrasts(data, question, count, first=count == 1)


def _weighted(parts: Sequence[Explainer], factors: Sequence[float] | Floats, scale: Scale) -> Explainer:
    if any(part.scale != scale for part in parts):
        raise Inexact

    def answer(data: Dataset, question: Question) -> Floats:
        answers = (factor * part.answer(data, question) for factor, part in zip(factors, parts, strict=True))
        return sum(answers, np.zeros((len(data), question.width + 1)))

    return Explainer(scale, answer)


def _add_slopes(table: Floats, values: SparseRows, slopes: Floats, contrasts: Floats, places: Ints) -> None:
    rows = values.entry_rows()
    amounts = values.values * np.einsum("ij,ij->i", slopes[values.columns], contrasts[rows])
    np.add.at(table, (rows, places[values.columns]), amounts)


@explainer_of.register
def _wrapper(model: ClassifierWrapper, origins: Origins) -> Explainer:
    if type(model).predict is not ClassifierWrapper.predict and not (
        isinstance(model, CostModel) and not model.minimizes
    ):
        raise Inexact
    seen = model.inner(origins.header)
    for fitted in (field for field in vars(model).values() if isinstance(field, FittedFilter)):
        origins = origins.after(fitted)
    inner = explainer_of(model.model, origins.by_name(seen))
    return Explainer(inner.scale, lambda data, question: inner.answer(model.passed(data), question))


@explainer_of.register
def _linear(model: LinearModel, origins: Origins) -> Explainer:
    """Each column is set against the value that the model puts in for a missing one: its mean or commonest label."""
    if isinstance(model, DescentModel) and origins.header.target.is_nominal and model.loss != "log":
        raise Inexact
    places, count = origins.after(model.preparation).places[model.columns], len(model.intercepts)

    def prepared(data: Dataset) -> SparseRows:
        cells = SparseRows.of(model.preparation.apply(sparse_if_many_labels(data)).cells.take(model.columns, axis=1))
        return replace(cells, values=np.nan_to_num(cells.values))

    def answer(data: Dataset, question: Question) -> Floats:
        contrasts = _contrasts(data, question, count, first=count == 1 and not isinstance(model, LogisticModel))
        blank = replace(data.take(slice(1)), cells=np.full((1, len(data.attributes)), np.nan))
        usual = np.zeros((question.width + 1, count))
        np.add.at(usual, places, prepared(blank).dense().T * model.coefficients)
        usual[-1] = -model.intercepts - usual.sum(axis=0)
        _add_slopes(table := -contrasts @ usual.T, prepared(data), model.coefficients, contrasts, places)
        return table

    return Explainer(_scale_of_scores(origins), answer)


@explainer_of.register
def _line(model: LineModel, origins: Origins) -> Explainer:
    def answer(data: Dataset, question: Question) -> Floats:
        table = np.zeros((len(data), question.width + 1))
        table[:, -1] = model.if_missing
        table[:, origins.places[model.column] if model.column >= 0 else -1] += (
            model.predict(data)[:, 0] - model.if_missing
        )
        return table

    return Explainer("number", answer)


@explainer_of.register
def _additive(model: AdditiveModel, origins: Origins) -> Explainer:
    def answer(data: Dataset, question: Question) -> Floats:
        contrasts, table = _score_contrasts(data, question, len(model.base)), np.zeros((len(data), question.width + 1))
        for column, amounts in model.curve_amounts(data):
            table[:, origins.places[column]] += (amounts * contrasts).sum(axis=1)
        _add_slopes(table, model.deviations(data), model.slopes, contrasts, origins.places[model.straight])
        table[:, -1] = contrasts @ model.base
        return table

    return Explainer(_scale_of_scores(origins), answer)


def _from_base(base: Floats, origins: Origins) -> Explainer:
    def answer(data: Dataset, question: Question) -> Floats:
        table = np.zeros((len(data), question.width + 1))
        table[:, -1] = _score_contrasts(data, question, len(base)) @ base
        return table

    return Explainer(_scale_of_scores(origins), answer)


def _boosted_trees(trees: Trees, count: int, origins: Origins) -> Explainer:
    if not len(trees.features):  # each tree is one leaf
        return _from_base(trees.values.reshape(-1, count).sum(axis=0), origins)
    forest, steps = boosted_forest(trees)
    paths, slots = Paths(forest), origins.places[trees.binning.columns]

    def answer(data: Dataset, question: Question) -> Floats:
        bins, table = trees.binning.bins(data.cells), np.zeros((len(data), question.width + 1))
        for score, contrast in enumerate(_score_contrasts(data, question, count).T):
            if len(rows := np.flatnonzero(contrast)):
                own = np.arange(score, len(trees), count)
                mean, amounts = paths.explain(own, steps, bins[:, rows], slots, question.width + 1)
                amounts[:, -1] = mean
                table[rows] += contrast[rows, None] * amounts
        return table

    return Explainer(_scale_of_scores(origins), answer)


@explainer_of.register
def _boosted(model: BoostedModel, origins: Origins) -> Explainer:
    parts = [_from_base(model.base, origins), *(_boosted_trees(each, len(model.base), origins) for each in model.folds)]
    parts += [explainer_of(model.start, origins)] if model.start else []
    return _weighted(parts, [1.0] * len(parts), _scale_of_scores(origins))


@explainer_of.register
def _log_scale(model: LogScaleModel | LogModel, origins: Origins) -> Explainer:
    """The move from the base, in the class's own units, is shared in proportion to the amounts on the log scale."""
    inner = explainer_of(model.model, origins)

    def answer(data: Dataset, question: Question) -> Floats:
        table = inner.answer(data, question)
        moves, bases = table[:, :-1].sum(axis=1), model.from_logs(table[:, -1])
        rises = model.from_logs(table[:, -1] + moves) - bases
        slopes = (model.from_logs(table[:, -1] + 1e-6) - bases) / 1e-6  # for amounts that cancel out
        table *= np.divide(rises, moves, out=slopes, where=np.abs(moves) > 1e-12)[:, None]
        table[:, -1] = bases
        return table

    return Explainer("number", answer)


@explainer_of.register
def _blend(model: Blend, origins: Origins) -> Explainer:
    parts = [_from_base(model.base, origins), *(explainer_of(part, origins) for part in model.parts)]
    return _weighted(parts, [1.0, *model.factors], _scale_of_scores(origins))


@explainer_of.register
def _weka_trees(model: TreeModel, origins: Origins) -> Explainer:
    if model.declines or type(model).predict is not TreeModel.predict or type(model).add_up is not TreeModel.add_up:
        raise Inexact
    header = origins.header
    forest, used = weka_forest(model, header)
    paths, every_tree = Paths(forest), np.arange(model.count)

    def answer(data: Dataset, question: Question) -> Floats:
        cells, table = as_dense(data.cells.take(used, axis=1)).T, np.zeros((len(data), question.width + 1))
        for label in np.unique(question.chosen).tolist():
            rows, steps = np.flatnonzero(question.chosen == label), weka_steps(model, header, forest, label)
            mean, table[rows] = paths.explain(every_tree, steps, cells[:, rows], origins.places[used], table.shape[1])
            table[rows, -1] = mean
        return table

    return Explainer("number" if header.target.is_numeric else "probability", answer)


@explainer_of.register
def _average(model: BaggedModel | AveragedModel, origins: Origins) -> Explainer:
    """Probabilities are averaged, so members whose amounts are in log odds will not do."""
    shares = [member_count([member]) / member_count(model.members) for member in model.members]
    scale: Scale = "number" if origins.header.target.is_numeric else "probability"
    return _weighted([explainer_of(member, origins) for member in model.members], shares, scale)


@explainer_of.register
def _stagewise(model: additive_regression.AdditiveModel, origins: Origins) -> Explainer:
    members = [explainer_of(member, origins) for member in model.members]
    factors = [1.0, *[model.shrinkage] * len(members)]
    return _weighted([_from_base(np.array([model.start]), origins), *members], factors, "number")


@explainer_of.register
def _forest(model: ForestModel, origins: Origins) -> Explainer:
    return explainer_of(model.bagged, origins)
