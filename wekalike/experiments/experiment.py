"""Schemes compared on identical folds."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Floats
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.roles import find_class
from wekalike.evaluation.folds import Folds, cross_validation_folds, require_groups
from wekalike.evaluation.headline import fold_deviation
from wekalike.evaluation.metrics import Metric, metric_for
from wekalike.experiments.bias_variance import decompose
from wekalike.experiments.design import Contender, Design, contenders, default_schemes
from wekalike.experiments.journal import Journal, fingerprint
from wekalike.experiments.significance import corrected_t_test
from wekalike.experiments.trials import Outcome, Stage, Trial, run_trial
from wekalike.runs.cautions import mention_giveaways, mention_rare_classes, mention_split_copies
from wekalike.runs.role_options import RoleOptions

_CURVE_SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1)
_CURVE_FEWEST_ROWS = 4


class CurvePoint(NamedTuple):
    rows: int
    training: float
    test: float


class Standing(NamedTuple):
    """How one scheme did on one data set. With `error` it failed, and the figures are NaN."""

    name: str
    scheme: str
    folds: list[Outcome]  # repetition by repetition
    scores: Floats
    mean: float = math.nan
    deviation: float = math.nan
    seconds: float = math.nan  # to train and test one fold
    t: float = math.nan
    p: float = math.nan
    verdict: str = ""  # win, tie or loss against the first scheme
    curve: Sequence[CurvePoint] = ()
    bias_variance: dict[str, float] | None = None
    error: str | None = None


class Comparison(NamedTuple):
    data: str
    instances: int
    nominal: bool  # the class holds labels
    metric: Metric
    curve_metric: Metric
    standings: list[Standing]


class ExperimentRun(NamedTuple):
    design: Design
    comparisons: list[Comparison]

    @property
    def failures(self) -> list[str]:
        return [f"{s.name} on {c.data}: {s.error}" for c in self.comparisons for s in c.standings if s.error]


def run_experiment(
    tables: Mapping[str, Dataset],
    schemes: Sequence[Classifier],
    design: Design,
    roles: RoleOptions,
    results_file: str | None = None,
    wrap: Callable[[Classifier], Classifier] = lambda scheme: scheme,
) -> ExperimentRun:
    """With no schemes, each table gets a set that suits it. `wrap` puts each scheme behind its filters."""
    prepared = []
    for name, data in tables.items():  # every table is checked before the first fold runs
        chosen = schemes or default_schemes(data, find_class(data.header, roles.target, roles.carried))
        field = contenders([Contender(scheme.brief(), wrap(scheme)) for scheme in chosen], design.grid)
        data = roles.with_roles(data, [contender.scheme for contender in field], design.folds)
        require_groups(data, design.folds)
        metric_for(data.header.target, design.metric)
        mention_giveaways(data)
        mention_split_copies(data)
        mention_rare_classes(data, design.folds)
        prepared.append((name, data, field))
    journal = Journal(results_file)
    comparisons = [_compare(name, data, field, design, journal) for name, data, field in prepared]
    journal.report_reuse()
    return ExperimentRun(design, comparisons)


def _compare(name: str, data: Dataset, field: Sequence[Contender], design: Design, journal: Journal) -> Comparison:
    target = data.header.target
    metric = metric_for(target, design.metric)
    curve_metric = metric_for(target, design.metric or ("error-rate" if target.is_nominal else None))

    def repeated(count: int) -> list[Folds]:
        return [cross_validation_folds(data, count, JavaRandom(design.seed + i)) for i in range(design.repeats)]

    stage = Stage(data, repeated(design.folds), repeated(2) if design.bias_variance else [])
    trials = {each.scheme: _trials(each, design, stage) for each in field}
    context = fingerprint(data, design.folds, design.seed)
    outcomes = {trial: journal.recall(context, trial) for own in trials.values() for trial in own}
    pending = [trial for trial, outcome in outcomes.items() if outcome is None]
    fresh = spread(f"Comparing on {name}", run_trial, stage, pending, lambda t, o: journal.record(context, t, o))
    outcomes.update(zip(pending, fresh, strict=True))
    standings: list[Standing] = []
    for contender in field:
        own = {trial: outcomes[trial] or {} for trial in trials[contender.scheme]}
        standing = _standing(contender, own, metric, name)
        if not standing.error:
            standing = standing._replace(curve=_curve(own, curve_metric))
            if design.bias_variance:
                standing = standing._replace(bias_variance=_bias_variance(own, stage))
        standings.append(_judged(standing, standings[0], metric, design) if standings else standing)
    return Comparison(name, len(data), target.is_nominal, metric, curve_metric, standings)


def _trials(contender: Contender, design: Design, stage: Stage) -> list[Trial]:
    scheme, folds = contender.scheme, range(design.folds)
    trials = [Trial(scheme, repetition, fold) for repetition in range(design.repeats) for fold in folds]
    if design.learning_curve:
        most = len(stage.rows_of(trials[0])[0])
        sizes = sorted({min(most, max(_CURVE_FEWEST_ROWS, round(share * most))) for share in _CURVE_SHARES})
        trials += [Trial(scheme, 0, fold, size) for size in sizes for fold in folds]
    halves = range(len(stage.halves))
    return trials + [Trial(scheme, repetition, fold, None, True) for repetition in halves for fold in (0, 1)]


def _standing(contender: Contender, outcomes: dict[Trial, Outcome], metric: Metric, data_name: str) -> Standing:
    """A few rows may be too few for a scheme, so a failure on the learning curve only drops that point."""
    for trial, outcome in outcomes.items():
        if "error" in outcome and not trial.training_rows:
            return Standing(contender.name, str(contender.scheme), [], np.zeros(0), error=outcome["error"])
    folds = [outcome for trial, outcome in outcomes.items() if not (trial.training_rows or trial.on_halves)]
    scores = np.array([fold["test"][metric.name] for fold in folds])
    defined = scores[np.isfinite(scores)]
    if len(defined) < len(scores):
        undefined = f"{len(scores) - len(defined)} of {len(scores)} folds"
        notice(f"{contender.name} has no {metric.name} in {undefined} of {data_name}. They are left out.")
    deviation = fold_deviation(scores.tolist())
    seconds = _mean([fold["seconds"] for fold in folds])
    return Standing(contender.name, str(contender.scheme), folds, scores, _mean(scores.tolist()), deviation, seconds)


def _judged(standing: Standing, first: Standing, metric: Metric, design: Design) -> Standing:
    if standing.error or first.error:
        return standing
    differences = standing.scores - first.scores
    t, p = corrected_t_test(differences[np.isfinite(differences)], 1 / (design.folds - 1))
    verdict = "" if math.isnan(p) else "tie" if p > design.significance else "win" if metric.gain(t) > 0 else "loss"
    return standing._replace(t=t, p=p, verdict=verdict)


def _curve(outcomes: dict[Trial, Outcome], metric: Metric) -> list[CurvePoint]:
    by_size = defaultdict(list)
    for trial, outcome in outcomes.items():
        if trial.training_rows:
            by_size[trial.training_rows].append(outcome)
    return [
        CurvePoint(size, *(_mean([fold[side][metric.name] for fold in folds]) for side in ("training", "test")))
        for size, folds in by_size.items()
        if not any("error" in fold for fold in folds)
    ]


def _bias_variance(outcomes: dict[Trial, Outcome], stage: Stage) -> dict[str, float]:
    data = stage.data
    predictions = np.empty((len(stage.halves), len(data)))
    for trial, outcome in outcomes.items():
        if trial.on_halves:
            predictions[trial.repetition, stage.rows_of(trial)[1]] = outcome["predictions"]
    return decompose(predictions, data.targets(), data.weights, data.header.target.is_nominal)


def _mean(values: Sequence[float]) -> float:
    defined = list(filter(math.isfinite, values))
    return math.fsum(defined) / len(defined) if defined else math.nan
