import csv
import random
from datetime import UTC, datetime, timedelta

import arff
import numpy as np
import pytest

from wekalike.formats.text.date_spellings import DAY_FIRST, NAME_AND_DAY, parse_spelled
from wekalike.formats.text.dates import parse_dates
from wekalike.formats.text.label_loops import arff_quote, csv_quote, defuse


def awkward_texts():
    draw = random.Random(1)
    letters = [*map(chr, range(1, 128)), *"é\xa0\u2003€😀"]
    return letters + ["".join(draw.choices(letters, k=draw.randint(2, 6))) for _ in range(2000)]


def test_arff_quoting_is_liac_arffs_wherever_that_quotes():
    quoted = {text: encoded for text in awkward_texts() if (encoded := arff.encode_string(text)) != text}
    assert {text: arff_quote(text) for text in quoted} == quoted
    assert list(map(arff_quote, ["", "?", "{a", "\x1b", "a?é"])) == ["''", "'?'", "'{a'", "'\x1b'", "a?é"]


def test_quoted_csv_is_read_back_by_the_csv_module():
    texts = awkward_texts()
    assert next(csv.reader([",".join(map(csv_quote, texts))])) == texts


def test_numpys_strings_are_quoted_too():
    assert [write(np.str_("=a,b")) for write in (arff_quote, csv_quote, defuse)] == ["'=a,b'", '"=a,b"', "'=a,b"]


@pytest.mark.parametrize(
    ("spelling", "form"),
    [
        (DAY_FIRST, "{0.day}/{0.month}/{0:%Y} {0.hour}:{0:%M:%S}"),
        (NAME_AND_DAY, "{0:%a, %B} {0.day}, {0:%Y %I:%M:%S %p}"),
        ("dd-MMM-yyyy HHmmss", "{0:%d-%b-%Y %H%M%S}"),
    ],
)
def test_dates_of_many_shapes_are_read_among_other_text(spelling, form):
    draw = random.Random(2)
    moments = [datetime(1990, 1, 1, tzinfo=UTC) + timedelta(seconds=draw.randrange(10**9)) for _ in range(500)]
    found = parse_spelled(["soon", *map(form.format, moments), "99/99/2020"], spelling)
    np.testing.assert_array_equal(found, [np.nan, *(1000 * moment.timestamp() for moment in moments), np.nan])


def test_a_digit_that_a_pattern_spells_out_must_be_there():
    np.testing.assert_array_equal(parse_dates(["1970 Q1", "1970 Q2"], "yyyy 'Q1'"), [0, np.nan])
