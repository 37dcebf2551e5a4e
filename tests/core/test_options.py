import random
import re

import numpy as np
import pytest

from wekalike.core.data import Attribute, Header
from wekalike.core.errors import UsageError
from wekalike.core.options.words import join_words, split_words
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.formats.read_options import ReadOptions
from wekalike.runs.role_options import RoleOptions


def test_words_survive_joining_and_splitting_at_any_depth():
    draw = random.Random(0)
    for _ in range(300):
        words = ["".join(draw.choices("ab \"'\\\n\t-%n", k=draw.randrange(6))) for _ in range(draw.randrange(5))]
        assert split_words(join_words(words)) == words
        assert split_words(split_words(join_words(["-F", join_words(words)]))[1]) == words


def test_letters_long_names_and_keywords_make_the_same_scheme():
    scheme = parse_scheme("weka.filters.unsupervised.attribute.Normalize -S 2 -T -1")
    assert scheme == parse_scheme("normalize --scale=2.0 --translation -1") == type(scheme)(scale=2, translation=-1)
    assert str(scheme) == "weka.filters.unsupervised.attribute.Normalize -S 2.0 -T -1.0"
    assert scheme.brief() == "Normalize -S 2 -T -1"


def test_options_after_two_dashes_go_to_the_base_scheme():
    scheme = parse_scheme("Bagging -I 3 -W AdaBoostM1 -- -I 4 -W J48 -- -M 10")
    assert scheme == parse_scheme("""Bagging -W "AdaBoostM1 -W 'J48 -M 10' -I 4" -I 3""")
    assert scheme == parse_scheme(str(scheme)) == parse_scheme(scheme.brief())
    assert list(scheme.parts())[-1] == parse_scheme("J48 -M 10")


def test_housekeeping_options_are_accepted():
    line = "ZeroR -batch-size 100 -num-decimal-places 4 -output-debug-info -do-not-check-capabilities -num-slots 2"
    assert parse_scheme(line) == parse_scheme("ZeroR")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Normalise", "Did you mean Normalize?"),
        ("trees.HoeffdingTree", "HoeffdingTree is a Weka scheme that wekalike lacks. The nearest is J48."),
        ("Normalize --scael 2", "Did you mean --scale?"),
        ("Normalize -S", "-S needs a value"),
        ("Normalize -S 1 -S 2", "given twice"),
        ("Normalize -S nan", "-S (--scale) must be a number, not 'nan'"),
        ("Normalize 5", "cannot use '5'"),
        ("Normalize -- -S 2", "no base scheme"),
        ('Normalize -S "2', "never closed"),
        ("PlainText -decimals 40", "a whole number, at least 0 and at most 18"),
        ("Bagging " + "-W Bagging -- " * 40, "nested more than 16 deep"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        parse_scheme(text)


HEADER = Header("t", tuple(map(Attribute, ["id", "net-price", "Age", "a,b", "2024"])))


@pytest.mark.parametrize(
    ("columns", "positions"),
    [
        ("first-last", [0, 1, 2, 3, 4]),
        ("last, 2-3,2", [4, 1, 2]),
        ("net-price", [1]),
        ("id-net-price", [0, 1]),
        ("age", [2]),
        ("a,b", [3]),
        ("2024", [4]),
        ("", []),
    ],
)
def test_columns_go_by_number_or_name(columns, positions):
    assert HEADER.find_columns(columns) == positions


def test_a_wrong_column_gets_a_suggestion_or_the_list():
    with pytest.raises(UsageError, match="Did you mean net-price"):
        HEADER.find_columns("net-prise")
    with pytest.raises(UsageError, match="The columns are 1 to 5"):
        HEADER.find_columns("9")


@pytest.mark.parametrize("column", [",", " ", "1-2"])
def test_one_column_is_neither_none_nor_several(column):
    with pytest.raises(UsageError, match="must name exactly one column"):
        HEADER.find_column(column)


def test_column_numbers_still_count_the_hidden_ids():
    visible = HEADER.with_attribute(0, Attribute("id", "string")).without_text()
    assert [visible.names[i] for i in visible.find_columns("1-3")] == ["net-price", "Age"]


def test_none_is_no_value_and_not_the_word_none():
    assert ReadOptions(missing=None) == ReadOptions()
    assert RoleOptions(target=None) == RoleOptions()


def test_columns_may_come_in_any_collection():
    assert ReadOptions(ignore=np.array(["a", "b"])) == ReadOptions(ignore=iter("ab")) == ReadOptions(ignore="a,b")
