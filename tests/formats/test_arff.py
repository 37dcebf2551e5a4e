import numpy as np
import pytest
from table_rows import kinds_of, rows_of

from wekalike.core.errors import DataError
from wekalike.formats.text.dates import format_dates, parse_dates

HEADER = "@relation r\n@attribute n numeric\n@attribute k {a,'b c'}\n@attribute s string\n"
HEADER += "@attribute d date yyyy-MM-dd\n@data\n"


def test_the_grammar(load):
    text = (
        "% note\n@RELATION 'the name'\n@ATTRIBUTE\t\"a b\" INTEGER [0, 9] % note\n@attribute k { é , '?' }\n"
        "@attribute s string\n@inputs k\n@DATA\n\n% note\n2.5 , '?', 'it\\'s\\n' % note\n?\té\t\"\",{2}\n{0 1, 2 x}\n"
    )
    for content in (text, "\ufeff" + text.replace("\n", "\r\n"), text.encode("utf-16"), text.encode("cp1252")):
        data = load(content, "t.txt")
        assert (data.header.relation, data.header.names) == ("the name", ["a b", "k", "s"])
        assert rows_of(data) == [[2.5, "?", "it's\n"], [None, "é", ""], [1, "é", "x"]]
        assert data.weights.tolist() == [1, 2, 1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,a,s,?", "column 'n': 'x' is not a number"),
        ("1,z,s,?", "column 'k': 'z' is not among"),
        ("1,a,'s,?", "column 's': a quote is never closed"),
        ("1,a,s,2024-02-30", "column 'd': '2024-02-30' is not a date"),
        ("1,a", "after 2 of its 4 values"),
        ("1,a,s,?,5", "more than its 4 values"),
        ("{4 1}", "not a column number"),
        ("{1 a,0 1}", "increasing order"),
        ("1,a,s,?,{-1}", "weight"),
    ],
)
def test_bad_rows(load, row, message):
    with pytest.raises(DataError, match=f"t.arff, line 9.*{message}"):
        load(f"{HEADER}1,a,s,?\n% note\n{row}\n", "t.arff")


def test_a_text_past_the_limit(load, monkeypatch):
    monkeypatch.setattr("wekalike.formats.arff.reader.LONGEST_FIELD", 10)
    with pytest.raises(DataError, match="line 8, column 's'.*limit"):
        load(f"{HEADER}1,a,s,?\n1,a,{'s' * 11},?\n", "t.arff")


def test_overrides_apply_to_declared_columns(load):
    text = HEADER + "2,a,07,2024-01-31\n-9,'b c',1.5,?\n"
    data = load(text, "t.arff", nominal="n", numeric="s", ignore="d", missing=("-9", "a"))
    assert (kinds_of(data), rows_of(data)) == (["nominal", "nominal", "numeric"], [["2", None, 7], [None, "b c", 1.5]])
    assert rows_of(load(HEADER + "1,a,'9 Mar 2024',?\n", "t.arff", date="s"))[0][2] == "2024-03-09"


# Java's SimpleDateFormat gives these texts for 2024-03-09T00:05:07.042 in UTC.
@pytest.mark.parametrize(
    ("pattern", "text", "kept"),
    [
        ("yyyy-MM-dd'T'HH:mm:ss", "2024-03-09T00:05:07", "2024-03-09T00:05:07"),
        ("yyyy-MM-dd HH:mm:ss.SSS", "2024-03-09 00:05:07.042", "2024-03-09T00:05:07.042"),
        ("d/M/yy", "9/3/24", "2024-03-09"),
        ("yyyyMMddHHmm", "202403090005", "2024-03-09T00:05"),
        ("EEE, d MMM yyyy h:mm a", "Sat, 9 Mar 2024 12:05 AM", "2024-03-09T00:05"),
        ("EEEE MMMM dd ''yy", "Saturday March 09 '24", "2024-03-09"),
        ("yyyy.DDD 'o''clock' k", "2024.069 o'clock 24", "2024-03-09"),
        ("s.S", "7.42", "1970-01-01T00:00:07.042"),
        ("yyyy-MM", "2024-03", "2024-03-01"),
        ("yyyy-MM-dd HH:mmXXX", "2024-03-09 00:05Z", "2024-03-09T00:05"),
        ("yyyy-MM-dd Z", "2024-03-09 +0000", "2024-03-09"),
    ],
)
def test_java_patterns(pattern, text, kept):
    def milliseconds(iso):
        return np.array([iso], "datetime64[ms]").astype(float)

    assert format_dates(milliseconds("2024-03-09T00:05:07.042"), pattern) == [text]
    assert parse_dates([text], pattern) == milliseconds(kept)


def test_zones_and_impossible_dates():
    texts = ["1970-01-01 05:30 +05:30", "1970-01-01 00:00 -0100", "1970-01-01 01:00 CET", "1970-01-01 24:00 Z"]
    assert np.array_equal(parse_dates(texts, "yyyy-MM-dd HH:mm z"), [0, 3_600_000, 0, np.nan], equal_nan=True)
    assert np.isnan(parse_dates(["2023-02-29", "2023-13-01", "2023-01-01x"], "yyyy-MM-dd")).all()
