import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from tables import mixed_table

import wekalike
from wekalike.classifiers.boosting.blending import blend_weights
from wekalike.classifiers.boosting.scores import Loss, Problem

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")


def predictions(scheme, x, y, new):
    return wekalike.predict(wekalike.fit(scheme, x, y), new).matrix()[:, -1]


def test_pure_noise_scores_at_chance_and_claims_nothing():
    random = np.random.default_rng(0)
    rows = {f"x{i}": random.normal(size=400) for i in range(8)}
    rows |= {"place": [f"p{n}" for n in random.integers(80, size=400)], "y": random.choice(["no", "yes"], 400)}
    table = wekalike.evaluate("Auto --effort low", rows, folds=4).table()
    found = dict(zip(table.header.names, table.matrix().T, strict=True))
    assert abs(roc_auc_score(found["actual"], table.column(3)) - 0.5) < 0.08
    assert np.abs(found["p_yes"] - 0.5).mean() < 0.05


def test_probabilities_are_near_the_true_ones():
    random = np.random.default_rng(0)
    x = random.normal(size=(4000, 4))
    truth = 1 / (1 + np.exp(-x[:, 0] - x[:, 1] * x[:, 2]))
    model = wekalike.fit("Auto", x[:2000], 1.0 * (random.random(4000) < truth)[:2000])
    assert model.header.target.labels == ("0", "1")
    assert np.abs(wekalike.predict(model, x[2000:]).matrix()[:, -1] - truth[2000:]).mean() < 0.07
    assert next(reversed(model.facts()["importance"])) == "x4"


def test_the_blend_is_the_sum_of_its_members_run_by_themselves():
    data = mixed_table(nominal_class=False, missing=0.05)
    model, mean = wekalike.fit("Auto", data), data.targets().mean()
    blend, rebuilt = model.innermost(), mean
    for member in model.facts()["members"]:
        alone = wekalike.fit(member["scheme"], data).model if "Boosting" in member["scheme"] else blend.parts[0]
        rebuilt += member["weight"] * (alone.predict(data) - mean)
    assert_allclose(rebuilt, model.model.predict(data), atol=1e-6)


def test_an_id_is_never_read_as_words():
    y = np.arange(60) % 2
    rows = {"note": [f"the {'good' if good else 'bad'} row {n}" for n, good in enumerate(y)], "x": np.arange(60) // 2}
    assert wekalike.fit("Auto", rows, y).facts()["error"] < 0.1
    assert wekalike.fit("Auto", rows, y, ids="note").facts()["error"] > 0.45


def test_the_inner_folds_keep_groups_whole():
    """Each group has a class of its own, which only a leak between its rows could predict."""
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(60), 5)
    rows = {"patient": group, "x": random.normal(size=60)[group], "y": random.normal(size=60)[group]}
    rows |= {"day": (19000 + group).astype("M8[D]"), "note": [f"she said word{g} to them" for g in group]}
    facts = wekalike.fit("Auto --effort low", rows, "y", group="patient").facts()
    assert facts["error"] > 0.8 * facts["baseline_error"]


def test_blend_weights_are_a_logistic_regression_that_stays_positive():
    random = np.random.default_rng(0)
    members = random.normal(size=(3, 1, 30_000))
    y = random.random(30_000) < 1 / (1 + np.exp(-1.2 * members[0, 0] - 0.3 * members[1, 0] + members[2, 0]))
    data = wekalike.read({"y": y}).with_class(0)
    weights = blend_weights(
        Loss(Problem(data), np.arange(30_000)),
        np.zeros((1, 1)),
        signed := members * (2 * (data.targets() == y).mean() - 1),
        np.full(3, 1 / 3),
        False,
    )
    peer = LogisticRegression(fit_intercept=False, C=1e9).fit(signed[:2, 0].T, data.targets())
    assert_allclose(weights, [*peer.coef_[0], 0], atol=0.02)


def test_splines_recover_a_curve_and_drop_noise():
    random = np.random.default_rng(0)
    x = random.uniform(-3, 3, size=(1200, 6))
    truth = np.sin(x[:, 0]) + x[:, 1] / 2
    y = truth + random.normal(size=1200) / 2
    assert np.std(predictions("AdditiveSplines", x[:600], y[:600], x[600:]) - truth[600:]) < 0.15


def test_splines_take_values_that_are_as_close_to_zero_as_p_values_get():
    random = np.random.default_rng(0)
    x = np.column_stack([random.normal(size=300), 10 ** random.uniform(-340, 0, 300)])
    y = x[:, 0] + random.normal(size=300) / 10
    assert np.std(predictions("AdditiveSplines", x, y, x) - x[:, 0]) < 0.05


@pytest.mark.parametrize("filled", [1, 0.05], ids=["dense", "mostly zero"])
def test_splines_on_a_wide_table_are_nearly_as_good_as_the_best_ridge(filled):
    random = np.random.default_rng(0)
    x = random.normal(size=(900, 450)) * (random.random((900, 450)) < filled) + 7 * (filled == 1)
    truth = (x - x.mean(axis=0)) @ random.normal(size=450) / np.sqrt(450 * filled)
    y = truth + random.normal(size=900) / 2
    best = Ridge(450 * filled / 4).fit(x[:400], y[:400]).predict(x[400:])
    ours = predictions("AdditiveSplines", x[:400], y[:400], x[400:])
    assert np.std(ours - truth[400:]) < 1.1 * np.std(best - truth[400:])


def test_splines_without_bends_are_least_squares_when_the_evidence_is_strong():
    random = np.random.default_rng(0)
    x = random.normal(size=(500, 3))
    y = x @ [3, -2, 1] + 40 + random.normal(size=500) / 10
    design = np.column_stack([x, np.ones(500)])
    assert_allclose(
        predictions("AdditiveSplines --bends 0", x, y, x), design @ np.linalg.lstsq(design, y)[0], atol=2e-3
    )
