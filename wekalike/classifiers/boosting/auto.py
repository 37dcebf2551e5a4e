"""The default classifier: a table taken as it comes, and a blend of unlike models."""

from __future__ import annotations

import numpy as np

from wekalike.classifiers.boosting.additive import AdditiveSplines
from wekalike.classifiers.boosting.binning import MOST_BINS, Binner
from wekalike.classifiers.boosting.blending import Blend, Member, blend_weights
from wekalike.classifiers.boosting.plan import EFFORTS, Plan, plan_for
from wekalike.classifiers.boosting.scores import Loss, Problem, ScoreModel, held_out_scores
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


class Auto(Classifier):
    """Blend several strong models, with no options needed. This is the default.

    Dates become their parts and an age, and free text becomes words. Additive splines and boosted trees are then
    weighted by how well they predict held-out rows.
    """

    example = "wekalike classify Auto datasets/diabetes.arff --effort low"
    reads_text = prefers_labels = True

    effort: str = choice("", "normal", "How much work to spend. Each step takes about three times as long.", [*EFFORTS])
    seed: int = integer("", 1, "The seed of the inner folds and of the members.")

    def train(self, data: Dataset) -> AutoModel:
        preparation, prepared = fit_chain(_filters_for(data.header), data)
        problem = Problem(prepared.without_text())
        return AutoModel(self._blend(problem, plan_for(problem, self.effort, self.seed)), preparation)

    def _blend(self, problem: Problem, plan: Plan) -> Blend:
        folds = problem.folds(plan.fold_count, plan.folds_used, self.seed)
        rows, splines = np.concatenate([fold.held_out for fold in folds]), AdditiveSplines()
        baseline = problem.baseline(np.arange(len(problem)))[:, None]
        prior = problem.centre + problem.unit * baseline[:, 0]
        if not len(rows):
            only = Member("Splines", splines.brief(), np.nan, 1.0)
            return Blend(0 * prior, (splines.on_folds(problem, folds)[0],), np.ones(1), (only,), np.nan, np.nan, 0)
        tried: list[tuple[str, Classifier, float, ScoreModel, Floats]] = []
        if plan.uses_splines:
            additive, starts = splines.on_folds(problem, folds)
            tried.append(("Splines", splines, 0, additive, held_out_scores(folds, starts)))
        binner = Binner(problem, MOST_BINS, self.seed)
        tables = [binner.table(fold.training) for fold in folds]
        for name, scheme, share in plan.candidates:
            boosted = scheme.on_folds(problem, folds, tables, starts if scheme.from_splines else None)
            tried.append((name, scheme, share, *boosted))
        names, schemes, shares, models, scores = zip(*tried, strict=True)
        loss = Loss(problem, rows)
        weights = blend_weights(loss, baseline, np.array(scores), np.array(shares) / sum(shares), problem.is_regression)
        factors = weights.copy()
        factors[0] += sum(w for w, each in zip(weights, schemes, strict=True) if getattr(each, "from_splines", False))
        errors = [problem.unit * loss.error(each) for each in scores]
        return Blend(
            base=(1 - weights.sum()) * prior,
            parts=tuple(model for model, factor in zip(models, factors, strict=True) if factor),
            factors=factors[factors > 0],
            members=tuple(map(Member, names, (each.brief() for each in schemes), errors, weights.tolist())),
            error=problem.unit * loss.error(baseline + np.tensordot(weights, scores - baseline, 1)),
            baseline_error=problem.unit * loss.error(baseline),
            held_out_rows=len(rows),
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
