"""The expression language, against Python's own arithmetic and hand-worked rows."""

import math
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tables import from_arff

from wekalike.core.errors import UsageError
from wekalike.core.expressions.formula import Formula
from wekalike.core.monitor import WekalikeNotice

NAN = np.nan
TABLE = from_arff(
    """@relation t
@attribute x numeric
@attribute 'sale price' numeric
@attribute city {Oslo,Bergen}
@attribute note string
@attribute sold date yyyy-MM-dd
@attribute a1 numeric
@data
2,10,Oslo,'ab',2024-02-29,7
3,?,Bergen,'cd 12',1969-12-31,8
?,30,?,?,?,9
"""
).with_class(2)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("-x^2", [-4, -9, NAN]),
        ("2^-1 * 4 + 2^3^2", [514] * 3),
        ("10 - 4 - 3 + 8 / 4 / 2 + .5 + 1e1", [14.5] * 3),
        ("rint(x + 0.5) + max(X, 2.5)", [4.5, 7, NAN]),
        ("[sale price] / ATT1", [5, NAN, NAN]),
        ("ifelse(x > 2, 1, 0)", [0, 1, NAN]),
        ("ifelse(ismissing(a2), 0, a2)", [10, 0, 30]),
        ("ifelse(x > 2 or a2 > 0, 1, 0)", [1, 1, NAN]),
        ("ifelse(x > 2 and a2 > 0, 1, 0)", [0, NAN, NAN]),
        ("pow(a2, 0)", [1, NAN, 1]),
        ("year(sold) * 10000 + month(sold) * 100 + day(sold)", [20240229, 19691231, NAN]),
        ("log(x - 2)", [-np.inf, 0, NAN]),
        (" + ".join(["x"] * 3000), [6000, 9000, NAN]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_numbers(text, expected):
    for rows in (TABLE, TABLE.as_sparse()):
        assert_array_equal(Formula(text, TABLE.header).numbers(rows)[:, 0], expected)


@pytest.mark.parametrize(
    "text, rows",
    [
        ("CLASS is 'Oslo'", [0]),
        ("sold < 2024-03-01 and sold > 0", [0]),
        ('city == "Bergen" AND x >= 3', [1]),
        ("city != 'Oslo'", [1]),
        ("not city = 'Oslo'", [1, 2]),
        ("x != 2", [1]),
        ("x < 9 | x >= 9", [0, 1]),
        ("true or false and false", [0, 1, 2]),
        (r"note regexp '.*\d+'", [1]),
        ("note regexp 'a'", []),
        ("city + note is 'Osloab' or note is ''", [0, 2]),
        ("sold >= '2024-02-29'", [0]),
        ("'1969-12-31 00:00' = sold", [1]),
        ("ismissing(city)", [2]),
    ],
)
def test_conditions(text, rows):
    assert np.flatnonzero(Formula(text, TABLE.header).holds(TABLE)).tolist() == rows


def test_random_arithmetic_agrees_with_python():
    random = Random(1)

    def made(depth):
        if not depth:
            return random.choice([("x", 2.0), ("1.5", 1.5), ("a2", 10.0)])
        (left, a), (right, b) = made(depth - 1), made(random.randrange(depth))
        return random.choice(
            [(f"({left} - {right})", a - b), (f"{left} * {right}", a * b), (f"sin({left} + {right})", math.sin(a + b))]
        )

    for text, value in (made(4) for _ in range(100)):
        assert_allclose(Formula(text, TABLE.header).numbers(TABLE)[0, 0], value, atol=1e-7)


def test_wekas_spelling_comes_first_unless_names_do():
    with pytest.warns(WekalikeNotice, match=r"write \[a1\]"):
        assert Formula("a1 + [a1]", TABLE.header).with_names() == "[x] + [a1]"
    assert Formula("a1 + a2", TABLE.header, names_first=True).with_names() == "[a1] + [sale price]"


@pytest.mark.parametrize(
    "text, message",
    [
        ("x +", "at its end: a value is missing"),
        ("(x", "closing parenthesis"),
        ("x ** 2", r"character 4: .*Write a power with \^"),
        ("sale price > 0", r"\[sale price\]"),
        ("city = Oslo", "in quotes: 'Oslo'"),
        ("city = 'Oslo", "never closed"),
        ("cty", "Did you mean city"),
        ("sqr(x)", "Did you mean sqrt"),
        ("pow(x)", "takes 2 values"),
        ("1 < x < 3", "Join comparisons"),
        ("city + 1", "needs a number, but gets text"),
        ("note regexp '('", "not a regular expression"),
        ("sold > '31/12/2024'", "not a date"),
        ("sold > 2024", "a date is compared with a number"),
        ("31/12/2024 = sold", "a date is compared with a number"),
        ("sold < 2024/12/31", "a date is compared with a number"),
        ("__import__('os')", "no function"),
        ("(" * 5000 + "x" + ")" * 5000, "more than 100 deep"),
        ("-" * 5000 + "x", "more than 100 deep"),
        ("x+" * 60_000 + "x", "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(UsageError, match=message):
        Formula(text, TABLE.header)
