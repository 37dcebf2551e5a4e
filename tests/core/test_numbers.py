from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from wekalike.core.numbers import field, fixed, full, short
from wekalike.formats.text.row_text import Field, RowFormat


@pytest.mark.parametrize(
    ("value", "text"),
    [(1, "1.0"), (0.001, "0.001"), (0.00099, "9.9E-4"), (1e7, "1.0E7"), (-1.18312e13, "-1.18312E13"), (np.nan, "NaN")],
)
def test_full_is_javas_form(value, text):
    assert full(value) == text


@pytest.mark.parametrize(
    ("value", "text"), [(0.0625, "0.063"), (0.1235, "0.123"), (-0.0001, "-0"), (20, "20"), (1.5e22, "15" + "0" * 21)]
)
def test_short_rounds_the_binary_value(value, text):
    assert short(value, 3) == text


def test_fixed_rounds_the_decimal_form():
    assert [fixed(value, 3) for value in (0.1235, 0, -0.25, 1e-9)] == ["0.124", "0.000", "-0.250", "0.000"]


def test_field_lines_up_points_unless_too_wide():
    assert [field(value, 8, 2) for value in (1.5, 120, 1234567.891)] == ["    1.5 ", "  120   ", "1234567.89"]


@pytest.mark.parametrize("decimals", [0, 2, 6])
def test_both_rounders_agree_with_exact_decimal_arithmetic(decimals):
    random = np.random.default_rng(decimals)
    values = np.concatenate([random.normal(size=500) * 100, random.integers(-999, 999, 500) / 16, np.arange(500) / 1e3])
    rounded = [Decimal(value).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP) for value in values.tolist()]
    expected = [f"{number.normalize():f}" for number in rounded]
    assert [short(value, decimals) for value in values] == expected
    compiled = RowFormat([Field(decimals=decimals, after=" ")]).render(values[:, None])
    assert b"".join(compiled).decode().split() == expected


def test_tiny_numbers_are_written_with_the_digits_of_repr():
    random = np.random.default_rng(0)
    tens = np.array([float(f"1e-{exponent}") for exponent in range(7, 300)])
    any_digits = random.normal(size=20_000) * random.choice(tens, 20_000)
    few_digits = [float(f"{value:.{place % 15}e}") for place, value in enumerate(any_digits[:3000])]
    values = np.concatenate([any_digits, few_digits, tens, np.nextafter(tens, 0), np.nextafter(tens, 1)])
    compiled = RowFormat([Field(after=" ")]).render(values[:, None])
    assert b"".join(compiled).decode().split() == [repr(value) for value in values.tolist()]
