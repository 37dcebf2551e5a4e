"""The default classifier: a table taken as it comes, and a blend of different kinds of model."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekalike.classifiers.boosting.additive import AdditiveSplines
from wekalike.classifiers.boosting.blending import Blend, Member, blend_weights
from wekalike.classifiers.boosting.gradient_boosting import BoostedModel
from wekalike.classifiers.boosting.plan import EFFORTS, Plan, plan_for
from wekalike.classifiers.boosting.scores import Loss, Problem, ScoreModel, held_out_scores
from wekalike.classifiers.boosting.workbench import Workbench
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import choice, integer
from wekalike.core.options.words import join_words
from wekalike.core.schemes.contract import Classifier, Filter
from wekalike.core.schemes.model import ClassifierModel, require
from wekalike.core.schemes.scheme import scheme_named
from wekalike.core.schemes.wrappers import ClassifierWrapper
from wekalike.filters.chain import Chain, fit_chain

_WORDS = 3000  # for each text column
_BETWEEN_WORDS = " \r\n\t.,;:'\"()?!/[]{}<>*|=&"


class _Tried(NamedTuple):
    name: str
    scheme: Classifier
    share: float
    model: ScoreModel
    scores: Floats  # of the held-out rows


class Auto(Classifier):
    """Blend several strong models, with no options needed. This is the default.

    Dates become their parts and an age, and free text becomes words. Additive splines and boosted trees are then
    weighted by how well they predict held-out rows.
    """

    example = "wekalike classify Auto datasets/diabetes.arff --effort low"
    reads_text = prefers_labels = True

    effort: str = choice(
        "", "normal", "How much work to spend. Each level takes about three times as long.", [*EFFORTS]
    )
    seed: int = integer("", 1, "The seed of the inner folds and of the members.")

    def train(self, data: Dataset) -> AutoModel:
        preparation, prepared = fit_chain(_filters_for(data.header), data)
        problem = Problem(prepared.without_text())
        return AutoModel(self._blend(problem, plan_for(problem, self.effort, self.seed)), preparation)

    def advice_when_weak(self) -> str:
        return "These columns may say little about the class. Check -c, or add other columns or more rows."

    def _blend(self, problem: Problem, plan: Plan) -> Blend:
        folds = problem.folds(plan.fold_count, plan.folds_used, self.seed)
        if not len(folds[0].held_out):
            model, only = AdditiveSplines().train(problem.data), Member("Splines", "AdditiveSplines", np.nan, 1.0)
            return Blend(np.zeros(problem.score_count), (model,), np.ones(1), (only,), np.nan, np.nan, 0)
        bench = Workbench(problem, folds, None, self.seed)
        tried = [_Tried(*candidate, *candidate.scheme.on_folds(bench)) for candidate in plan.candidates]
        if plan.uses_splines:
            splines, starts = bench.splines()
            tried.insert(0, _Tried("Splines", AdditiveSplines(), 0, splines, held_out_scores(folds, starts)))
        return _blended(problem, Loss(problem, bench.held_out), tried)


def _blended(problem: Problem, loss: Loss, tried: list[_Tried]) -> Blend:
    baseline = problem.baseline(np.arange(len(problem)))[:, None]
    scores, shares = np.array([each.scores for each in tried]), np.array([each.share for each in tried])
    weights = blend_weights(loss, baseline, scores, shares / shares.sum(), problem.is_regression)
    parts, factors = [each.model for each in tried], weights.copy()
    for number, part in enumerate(parts):
        if isinstance(part, BoostedModel) and part.start is parts[0]:  # the splines need be kept only once
            parts[number], factors[0] = replace(part, start=None), factors[0] + factors[number]
    return Blend(
        base=(1 - weights.sum()) * (problem.centre + problem.unit * baseline[:, 0]),
        parts=tuple(part for part, factor in zip(parts, factors, strict=True) if factor > 0),
        factors=factors[factors > 0],
        members=tuple(
            Member(each.name, each.scheme.brief(), problem.unit * loss.error(each.scores), weight)
            for each, weight in zip(tried, weights.tolist(), strict=True)
        ),
        error=problem.unit * loss.error(baseline + np.tensordot(weights, scores - baseline, 1)),
        baseline_error=problem.unit * loss.error(baseline),
        held_out_rows=len(loss.weights),
    )


def _filters_for(header: Header) -> list[Filter]:
    """Each filter's module is loaded only for a table that needs it."""
    filters, tokenizer = [], join_words(["WordTokenizer", "-delimiters", _BETWEEN_WORDS])
    inputs = [(index, header.attributes[index]) for index in header.inputs if not header.attributes[index].carried]
    # The words go to the end, so taking the last text first leaves the earlier columns their numbers.
    for index, attribute in reversed(inputs):
        if attribute.is_string:
            options = {"word_count": _WORDS, "min_count": 3, "lower_case": True, "all_classes": True}
            place = {"chosen": str(index + 1), "prefix": f"{attribute.name}: ", "tokenizer": tokenizer}
            filters.append(scheme_named("StringToWordVector", "filter", **options, **place))
    if any(attribute.kind == "date" for _, attribute in inputs):
        filters.append(scheme_named("DateParts", "filter"))
    return filters


class AutoModel(ClassifierWrapper, tag="auto-model"):
    model: ClassifierModel
    preparation: Chain

    def passed(self, data: Dataset) -> Dataset:
        return self.preparation.apply(data).without_text()

    def inner(self, header: Header) -> Header:
        return self.preparation.output(header).without_text()

    def check(self, header: Header) -> None:
        self.preparation.check(header)
        require(self.inner(header).target == header.target, "the preparation changes the class")
        super().check(header)
