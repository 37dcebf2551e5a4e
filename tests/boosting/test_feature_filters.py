from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

import wekalike
from wekalike.core.data import Attribute, Dataset
from wekalike.filters.features.date_parts import DateParts
from wekalike.filters.features.target_encoding import TargetEncoding

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")


def dated(moments):
    values = np.array([np.nan if each is None else 1000 * each.timestamp() for each in moments])
    return Dataset.from_columns("t", [(Attribute("sold", "date"), values), (Attribute("n"), np.ones(len(values)))])


def test_date_parts_are_those_of_the_calendar():
    start = datetime(1950, 1, 1, tzinfo=UTC)
    moments = [start + timedelta(minutes=int(n)) for n in np.random.default_rng(0).integers(50_000_000, size=200)]
    parts = DateParts().fit(dated(moments)).apply(dated([*moments, None]))
    ages = [(max(moments) - each) / timedelta(days=1) for each in moments]
    calendar = [
        (m.year, m.month, m.day, m.isoweekday(), m.timetuple().tm_yday, m.hour + m.minute / 60) for m in moments
    ]
    assert parts.header.names[:2] + parts.header.names[-2:] == ["sold_age", "sold_year", "sold_hour", "n"]
    assert_allclose(parts.matrix()[:-1, :7], np.column_stack([ages, calendar]))
    assert np.isnan(parts.matrix()[-1, :7]).all()


def test_constant_parts_are_left_out_and_ages_may_count_to_a_given_day():
    data = dated([datetime(2024, 3, 4, tzinfo=UTC), datetime(2024, 3, 11, tzinfo=UTC)])
    parts = DateParts(as_of="2024-03-31", keep_dates=True).fit(data).apply(data)
    assert parts.header.names == ["sold", "sold_age", "sold_day", "sold_day_of_year", "n"]
    assert_array_equal(parts.column(1), [27, 20])


def test_new_rows_get_the_smoothed_mean_and_training_rows_never_their_own_class():
    place = Attribute("place", "nominal", ("a", "b", "unseen"))
    data = Dataset.from_columns("t", [(place, np.array([0, 0, 1, 1])), (Attribute("y"), np.array([1, 3, 5, 11]))])
    fitted = TargetEncoding(smoothing=1, encoding_folds=4).fit(data := data.with_class(1))
    new = data.with_columns({0: (place, np.array([0, 1, 2, np.nan]))})
    assert_allclose(fitted.apply(new).column(0), [(4 + 5) / 3, (16 + 5) / 3, 5, 5])
    assert_allclose(fitted.apply_to_training(data).column(0), [(3 + 5) / 2, (1 + 5) / 2, (11 + 5) / 2, (5 + 5) / 2])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("weights", "unit"), [([1e100] * 4, 1e98), ([1e100, 1e100, 1e20, 1e20], 1)])
def test_huge_weights_outweigh_the_smoothing(weights, unit):
    place, y = Attribute("place", "nominal", ("a", "b")), np.array([1.0, 3, 5, 11]) * unit
    data = Dataset.from_columns("t", [(place, np.array([0, 0, 1, 1])), (Attribute("y"), y)]).with_class(1)
    fitted = TargetEncoding().fit(data.with_weights(np.array(weights)))
    assert_allclose(fitted.apply(data).column(0), np.array([2, 2, 8, 8]) * unit)


def test_target_encoding_of_pure_noise_scores_at_chance():
    random = np.random.default_rng(0)
    rows = {"place": [f"p{n}" for n in random.integers(400, size=2000)], "y": random.choice(["no", "yes"], 2000)}
    table = wekalike.evaluate("FilteredClassifier -F TargetEncoding -W Logistic", rows).table()
    assert abs(roc_auc_score(table.column(table.header.names.index("actual")), table.column(3)) - 0.5) < 0.04
    encoded = wekalike.transform("TargetEncoding", rows, "y")
    assert abs(roc_auc_score(encoded.column(1), encoded.column(0)) - 0.5) < 0.04
