import pytest
from scipy import stats

from wekalike.experiments.significance import student_tails


@pytest.mark.parametrize("freedom", [1, 2, 9, 99, 9999])
def test_the_tails_of_students_t_are_scipys(freedom):
    for t in (0, 1e-8, -0.5, 1.96, 2.999, 3, -7, 40):
        assert student_tails(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-8, abs=1e-14)
