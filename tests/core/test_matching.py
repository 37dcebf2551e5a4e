import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tables import from_arff

from wekalike.core.data import matching
from wekalike.core.data.matching import conform
from wekalike.core.errors import DataError
from wekalike.core.monitor import WekalikeNotice

TRAINING = "@attribute size numeric\n@attribute plan {basic,pro}\n@attribute left {0,1}\n@data\n"
HEADER = from_arff(TRAINING).with_class(2).header


def test_order_extra_columns_and_an_absent_class_do_not_matter():
    new = from_arff(
        "@attribute Plan {PRO,basic}\n@attribute x string\n@attribute size real\n@data\nPRO,a,3\nbasic,b,?\n"
    )
    assert_array_equal(conform(new, HEADER).cells, [[3, 1, np.nan], [np.nan, 0, np.nan]])


def test_sparse_rows_keep_their_meaning_when_labels_move():
    new = from_arff(
        "@attribute left numeric\n@attribute plan {pro,basic}\n@attribute size real\n@data\n{}\n{0 1,1 basic}\n"
    )
    assert_array_equal(conform(new, HEADER).matrix(), [[0, 1, 0], [0, 0, 1]])


def test_unseen_labels_count_as_missing_in_one_notice():
    new = from_arff("@attribute size numeric\n@attribute plan {team,pro,unused}\n@data\n1,team\n2,pro\n3,team\n")
    with pytest.warns(WekalikeNotice, match="'plan' has 2 values not seen in training, counted as missing: team.$"):
        assert_array_equal(conform(new, HEADER).column(1), [np.nan, 1, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@attribute sizes numeric\n@attribute plan {pro}\n@data\n", "needs the column 'size'.*Did you mean sizes"),
        ("@attribute size {big}\n@attribute plan {pro}\n@data\nbig,pro\n", "'size' was numeric.*holds 'big'"),
        ("@attribute size real\n@attribute plan {pro}\n@data\nInfinity,pro\n", "infinite value in column 'size'"),
    ],
)
def test_an_unusable_column_is_named(text, message):
    with pytest.raises(DataError, match=message):
        conform(from_arff(text), HEADER)


@pytest.mark.parametrize(("room", "rest"), [(9, "4 more"), (4, "many more")])
def test_unseen_labels_are_told_apart_across_blocks_while_there_is_room(monkeypatch, room, rest):
    monkeypatch.setattr(matching, "_MOST_TOLD_APART", room)
    matcher = matching.Matcher(HEADER)
    for plans in ("aab", "bacdefg", "ghi"):
        rows = "".join(f"1,{plan}\n" for plan in plans)
        matcher.conform(from_arff("@attribute size numeric\n@attribute plan string\n@data\n" + rows))
    with pytest.warns(WekalikeNotice, match=f"has 13 values .*: a, b, c, d, e and {rest}.$"):
        matcher.report_unseen()
