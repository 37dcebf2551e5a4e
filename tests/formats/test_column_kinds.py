import math

import pytest
from table_rows import kinds_of, rows_of

from wekalike.core.errors import DataError, UsageError
from wekalike.formats.text import label_survey as text_survey

pytestmark = pytest.mark.usefixtures("pieces")


def column(values, separator=";"):
    return f"v{separator}w\n" + "".join(f'"{value}"{separator}x\n' if value else f"{separator}x\n" for value in values)


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1", "-2.5", "+3e2", ".5", "0.1234567890123456"], [1, -2.5, 300, 0.5, 0.1234567890123456]),
        (["1", "NA", "", "n/a", "NULL", "#DIV/0!", "-", "?", "NaN"], [1, *[None] * 8]),
        (["inf", "-Infinity", "1"], [math.inf, -math.inf, 1]),
        (["1,234", "2,000", "1,234.5"], [1234, 2000, 1234.5]),
        (["1.234", "2.000", "1.234,5"], [1234, 2000, 1234.5]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "12,345,678"], [1234, 12345678]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["−2", "(1.5)", "3.5-", "４．５"], [-2, -1.5, -3.5, 4.5]),
        (["$1,200.50", "-$3", "($4)", "$ -"], [1200.5, -3, -4, None]),
        (["12,5 %", "3%"], [12.5, 3]),
        (["01", "02.5"], [1, 2.5]),
        (["+12345678", "-4912345678", "+1 000", "+1e9"], [12345678, -4912345678, 1000, 1e9]),
        (["+4912345678", "2.5"], [4912345678, 2.5]),
    ],
)
def test_numbers(load, texts, numbers):
    data = load(column(texts))
    assert [row[0] for row in rows_of(data)] == numbers
    assert data.attributes[0].inferred


@pytest.mark.parametrize(
    "texts",
    [
        ["20455", "20455", "20455", "20455", "01820"],
        ["1", "12345678901234567"],
        ["1.0", "2.50", "NA", "4", "4", "4", "27X"],
        ["1.5", "2,5"],
        ["$1", "€2"],
        ["45%", "0.45"],
        ["(1)", "(2)"],
        ["10.100.200.101"],
        ["1.2.10", "1.3.11"],
        ["1,23,4", "1e999"],
        ["NA", "None"],
        ["2024-02-30", "2024-02-01"],
        ["2024-02-01 10:00:00.123456"],
        ["Aa", "AA", "aa"],
    ],
)
def test_text_that_only_resembles_values_is_kept_whole(load, texts):
    data = load(column(texts))
    assert [row[0] for row in rows_of(data)] == texts
    assert data.attributes[0].labels == tuple(dict.fromkeys(texts))


def test_doubtful_marks_follow_the_file(load):
    assert rows_of(load("a;b\n1.234;2,5\n")) == [[1234, 2.5]]
    assert rows_of(load("a;b\n1,234;2.5\n")) == [[1234, 2.5]]
    assert rows_of(load('a,b\n"1,234",1.234\n')) == [[1234, 1.234]]
    assert rows_of(load("a;b\n1,234;x\n", decimal_mark="comma")) == [[1.234, "x"]]
    with pytest.raises(DataError, match="line 3, column 'v': '1,234'.*--decimal-mark"):
        load(column(["7", "1,234"]))


@pytest.mark.parametrize(
    "texts",
    [
        ["2024-03-09", "2023-12-31"],
        ["2024/3/9", "2023/12/31"],
        ["09/03/2024", "31/12/2023"],
        ["3/9/2024", "12/31/2023"],
        ["2024-03-09", "12/31/2023"],
        ["09.03.2024", "31.12.2023"],
        ["9-Mar-24", "31-Dec-23"],
        ["March 9th, 2024", "Sun, Dec 31, 2023"],
        ["2024-03-09T01:00+01:00", "2023-12-31 12:00:00 AM"],
    ],
)
def test_dates(load, texts):
    data = load(column([*texts, "NA", ""]))
    assert [row[0] for row in rows_of(data)] == ["2024-03-09", "2023-12-31", None, None]
    assert (data.attributes[0].kind, data.attributes[0].date_format) == ("date", "yyyy-MM-dd")


def test_day_or_month_first(load):
    text = column(["05/05/2024", "01/02/2024"])
    with pytest.raises(DataError, match="line 3, column 'v': '01/02/2024'.*--date-order"):
        load(text)
    assert rows_of(load(text, date_order="day"))[1][0] == "2024-02-01"
    assert rows_of(load(text, date_format="MM/dd/yyyy"))[1][0] == "2024-01-02"
    assert rows_of(load("a,b\n01/02/2024,13/02/2024\n")) == [["2024-02-01", "2024-02-13"]]


def test_ids_and_free_text_are_strings(load, monkeypatch):
    text = "id,note,size\n" + "".join(f"m{i},one of the {i % 4} notes,s{i % 4}\n" for i in range(6))
    assert kinds_of(load(text)) == ["string", "string", "nominal"]
    assert kinds_of(load(column(["a", "b", "c", "d"])))[0] == "nominal"
    monkeypatch.setattr(text_survey, "MOST_INFERRED_LABELS", 3)
    assert kinds_of(load(text))[2] == "string"
    assert rows_of(load(text))[5] == ["m5", "one of the 1 notes", "s1"]


def test_letter_case_is_merged_only_in_answers(load):
    assert rows_of(load("a,b\nYes,Red\nno,red\nYES,red\n")) == [["Yes", "Red"], ["no", "red"], ["Yes", "red"]]
    assert "'Red' and 'red' look alike, and are kept as two" in load.notices


def test_a_stray_text_is_mentioned(load):
    load(column(["1", "2", "3", "4", "5O"]))
    assert "'5O' is not a number" in load.notices


def test_overrides(load):
    text = "a,b,c,d,e,f\n2,007,x,20240309,y,lo\n1,-99,x,-99,y,hi\n"
    options = {"nominal": "1", "numeric": "b", "string": "c", "date": "d", "date_format": "yyyyMMdd", "ignore": "e"}
    data = load(text, missing="-99", labels="last:hi,mid,lo", **options)
    assert rows_of(data) == [["2", 7, "x", "2024-03-09", "lo"], ["1", None, "x", None, "hi"]]
    assert kinds_of(data) == ["nominal", "numeric", "string", "date", "nominal"]
    assert data.attributes[4].labels == ("hi", "mid", "lo")
    assert not any(attribute.inferred for attribute in data.attributes)


@pytest.mark.parametrize("option", [{"numeric": "b"}, {"date": "b"}, {"labels": "b:1"}])
def test_a_value_that_breaks_an_override_is_placed(load, option):
    first = "2024-01-01" if "date" in option else "1"
    with pytest.raises(DataError, match="t.csv, line 5, column 'b': 'oops' is not"):
        load(f'a,b\n"x\ny",{first}\n,\nz,oops\n', **option)


def test_wrong_columns_in_overrides(load):
    with pytest.raises(UsageError, match="Did you mean size"):
        load("size,b\n1,2\n", nominal="sise")
    with pytest.raises(UsageError, match="Keep one"):
        load("size,b\n1,2\n", nominal="1", string="size")


def test_new_data_is_read_with_the_training_kinds(load):
    like = load("zip,n,day,gone\n01820,1.5,2024-01-31,x\n").header
    text = "N,extra,Zip,day\n007,01/02/2024,20455,2024-02-01\nNA,03/04/2024,1.50,\n"
    data = load(text, like=like, ignore="gone", numeric="extra,nowhere")
    assert rows_of(data) == [[7, "01/02/2024", "20455", "2024-02-01"], [None, "03/04/2024", "1.50", None]]
    with pytest.raises(DataError, match="line 3, column 'n': 'many' is not a number"):
        load("n,zip\n1,a\nmany,b\n", like=like)


@pytest.mark.parametrize("phone", ["+4912345678", "+123456789", "+49 123 456 789"])
def test_a_phone_number_keeps_its_plus(load, phone):
    texts = ["112", "5551234", "110", phone]
    assert [row[0] for row in rows_of(load(column(texts)))] == texts
