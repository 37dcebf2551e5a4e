import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import mixed_table

import wekalike
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.evaluation.folds import cross_validation_folds


def predictions(text, data):
    return wekalike.scheme(text).fit(data).predict(data)


@pytest.mark.parametrize(("rule", "combine"), [("AVG", np.mean), ("MED", np.median), ("MIN", np.min), ("MAX", np.max)])
def test_a_vote_on_numbers_is_the_named_statistic(rule, combine):
    data, members = mixed_table(nominal_class=False), ["ZeroR", "IBk", "LinearRegression"]
    expected = combine([predictions(member, data) for member in members], axis=0)
    assert_allclose(predictions(f"Vote -R {rule} -B " + " -B ".join(members), data), expected)


def test_a_majority_goes_to_a_class_that_has_votes(workdir):
    data = wekalike.read("datasets/glass.arff").with_class(9)
    each = np.stack([predictions(member, data) for member in ("REPTree", "DecisionStump")])
    chosen = predictions("Vote -R MAJ -B REPTree -B DecisionStump", data).argmax(axis=1)
    assert (each == each.max(axis=2, keepdims=True))[:, np.arange(len(data)), chosen].any(axis=0).all()


def test_a_stack_is_a_least_squares_fit_to_held_out_predictions():
    data, member = mixed_table(nominal_class=False), wekalike.scheme("IBk")
    folds, held_out = cross_validation_folds(data, 3, JavaRandom(1)), np.zeros(len(data))
    for training, test in map(folds.__getitem__, range(3)):
        held_out[test] = member.fit(data.take(training)).predict(data.take(test))[:, 0]
    line = np.polyfit(held_out, data.targets(), 1)
    stacked = predictions("Stacking -X 3 -M LinearRegression -B IBk", data)
    assert_allclose(stacked, np.polyval(line, predictions("IBk", data)), atol=1e-6)
