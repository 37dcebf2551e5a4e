import numpy as np
import pytest

import wekalike
from wekalike.evaluation.curves import Curve
from wekalike.pictures.probabilities import calibration_points, lift_at


def test_lift_is_the_rate_among_the_top_rows_over_the_rate_among_all():
    curve = Curve.of(np.arange(10.0, 0, -1), np.isin(np.arange(10), [0, 3]), np.ones(10))
    assert lift_at(curve, np.array([0.1, 0.2, 0.5, 1])).tolist() == pytest.approx([5, 2.5, 2, 1])


def test_a_trees_leaves_are_calibrated_on_their_own_rows(workdir):
    scores = wekalike.evaluate("J48", "datasets/diabetes.arff", no_cv=True).report.run.tests[0].scores
    stated, observed, totals = calibration_points(scores, 1)
    assert stated == pytest.approx(observed) and totals.sum() == 768 and len(totals) > 4


def test_a_page_leads_with_the_held_out_figures_in_plain_numbers(cli, workdir):
    (workdir / "t.csv").write_text("size,price\n" + "".join(f"{i},{i * 50000 + i % 2 * 600000}\n" for i in range(30)))
    page = cli("classify LinearRegression t.csv --html -").out
    header = page[page.index("<header>") : page.index("</header>")]
    assert "Held-out RMSE" in header and "baseline" in header and "e+0" not in page
    assert 'id="importance"' in page and "Permutation" not in cli("classify LinearRegression t.csv --html p.html").out
