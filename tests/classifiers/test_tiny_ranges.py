import numpy as np
import pytest

import wekalike


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("scheme", ["SMO", "SMO -M", "LibSVM -Z -K 0", "SGD -F log", "Adaline"])
def test_a_value_far_outside_a_tiny_range_gets_the_class_of_its_side(scheme):
    model = wekalike.fit(scheme, np.arange(20)[:, None] * 1e-320, np.repeat(["a", "b"], 10))
    shares = wekalike.predict(model, np.array([[-1e100], [1e100]])).cells[:, -2:]
    np.testing.assert_allclose(shares, np.eye(2), atol=1e-6)
