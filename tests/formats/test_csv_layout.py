import csv
import gzip
from random import Random

import pytest
from table_rows import rows_of

from wekalike.core.errors import DataError
from wekalike.formats.csv import reader as csv_reader

pytestmark = pytest.mark.usefixtures("pieces")

CLEAN = "town,rain,sun\nKöln,12.5,3\nSt Malo,8,4\nKöln,-0.25,5\n"
ROWS = [["Köln", 12.5, 3], ["St Malo", 8, 4], ["Köln", -0.25, 5]]
SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  ").replace("St Malo", '"St Malo"'),
    "bars": CLEAN.replace(",", "|"),
    "announced separator": "sep=:\n" + CLEAN.replace(",", ":"),
    "byte-order mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "padding": CLEAN.replace(",", " ,\xa0 "),
    "padded quotes": 'town, "rain", sun\n "Köln" ,12.5,3\n"St Malo", "8",4\nKöln,-0.25,5\n',
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "single quotes": CLEAN.replace("St Malo", "'St Malo'"),
    "title": "Weather\n" + CLEAN,
    "title from a spreadsheet": "Weather,,\n,,\n" + CLEAN,
    "title with two commas": "Weather, by town, in May\n\n" + CLEAN,
    "preamble": "Station:,North\nExported,2024-01-31\n" + CLEAN,
    "comments": "# one, two, three\n# four\n" + CLEAN + "# the end\n",
    "empty rows": "\n\n" + CLEAN.replace("3\n", "3\n\n,,\n  \n") + ",,\n\n",
    "separator ends every line": CLEAN.replace("\n", ",\n"),
    "separator ends the rows": CLEAN.replace("\n", ",\n").replace("sun,", "sun"),
    "separator ends the header": CLEAN.replace("sun", "sun,"),
    "empty first column": "".join("," + line for line in CLEAN.splitlines(True)),
    "units": CLEAN.replace("sun\n", "sun\n,mm,h\n"),
    "totals": CLEAN + "Total,20.25,12\n,,\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(load, form):
    data = load(SAME_TABLE[form])
    assert (data.header.relation, data.header.names, rows_of(data)) == ("t", ["town", "rain", "sun"], ROWS)
    assert data.attributes[0].labels == ("Köln", "St Malo")


@pytest.mark.parametrize("form", ["title", "units", "totals"])
def test_skipped_rows_are_mentioned(load, form):
    load(SAME_TABLE[form])
    assert "skipped" in load.notices


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('a,b\n"x\ny, z",1\n"say ""hi""",2\n', [["x\ny, z", 1], ['say "hi"', 2]]),
        ('a,b\r\n"x\r\ny",1\r\n', [["x\ny", 1]]),
        ('a,b\n12" rim,1\n"x\ny",2\n9" rim,3\n', [['12" rim', 1], ["x\ny", 2], ['9" rim', 3]]),
        ("a,b\n'Tis here,1\n'not a quote',2\n", [["'Tis here", 1], ["'not a quote'", 2]]),
        ("a,b\n'x, y',1\n'it\\'s \\\"so\\\"',2\n", [["x, y", 1], ['it\'s "so"', 2]]),
        ('a,b\n" x ",1\n"?",2\n"",3\n?,4\n', [[" x ", 1], ["?", 2], ["", 3], [None, 4]]),
        ('"a","b"\n"x",""\n"?","2"\n', [["x", None], [None, 2]]),
        ("firm,sales\nBP,3\nShell,5\nTotal,7\n", [["BP", 3], ["Shell", 5], ["Total", 7]]),
        ("a,b\nunknown,x\n1,y\n2,y\n3,y\n", [["unknown", "x"], ["1", "y"], ["2", "y"], ["3", "y"]]),
        ("a,b\n\nx,NA\ny,2\nz,3\n", [["x", None], ["y", 2], ["z", 3]]),
        ("land,2019,2020\nPeru,1,2\n", [["Peru", 1, 2]]),
        ("land,2020-01-22\nPeru,1\n", [["Peru", 1]]),
        ("0,1,2\n5,6,7\n", [[5, 6, 7]]),
        ("#,name\n1,x\n2,y\n", [[1, "x"], [2, "y"]]),
        ("a\nx; y\nz\nw\n", [["x; y"], ["z"], ["w"]]),
        ("name;price, EUR\nx;1,5\ny;2,5\n", [["x", 1.5], ["y", 2.5]]),
        ('a,b\n"Big" Joe,1\n', [['"Big" Joe', 1]]),
        ("a,b\n", []),
    ],
)
def test_rows(load, text, rows):
    assert rows_of(load(text)) == rows


def test_nameless_columns_get_names(load):
    assert load(",a\n0,x\n1,y\n").header.names == ["att1", "a"]
    assert rows_of(load("1,5;x\n2,5;y\n", no_header=True, separator="semicolon")) == [[1.5, "x"], [2.5, "y"]]
    assert load("junk,more\n0.5,1.5\n1,2\n", header_line=2).header.names == ["0.5", "1.5"]


def test_a_foreign_byte_is_found_however_late(load):
    assert load(b"a,b\n" + (b"x" * 9999 + b",1\n") * 30 + b"caf\xe9,2\n").attributes[0].labels[1] == "café"


def test_encoding_can_be_given(load):
    assert rows_of(load("a\nŁódź\n".encode("cp1250"), encoding="cp1250")) == [["Łódź"]]
    with pytest.raises(DataError, match="line 3.*--encoding"):
        load(b"a\nx\n\xe9\n", encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('Title\n\na,b\n"x\ny",1\n\nz,2,3\nw,4\n', "t.csv, line 7: the row has 3 values"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3: the row has 2 values"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 values"),
        ("x\n1,5\n2,5\n", "line 2.*--separator"),
        ('a,b\n1,2\n3,"x\n4,y\n', "line 3: a quote is never closed"),
        ('a,b\n1,"x\n2,"y"\n3,z\n', "line 2: a quote is never closed"),
        ('a,"b\n1,2\n', "line 1: a quote is never closed"),
        ("a,b;c\nx,y;z\n", "--separator comma or semicolon"),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", "line 1.*--no-header"),
        ("Peru,2019\nChad,2020\n", "--no-header"),
        (" \n\n", "no rows"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cut short"),
        (bytes(range(256)) * 3 + bytes(99), "not text"),
    ],
)
def test_refusals_name_the_line_and_the_cause(load, content, message):
    with pytest.raises(DataError, match=message):
        load(content)


def test_limits(load, monkeypatch):
    monkeypatch.setattr(csv_reader, "LONGEST_FIELD", 100)
    with pytest.raises(DataError, match="line 3.*longer than the limit"):
        load("a,b\n1,x\n2," + "y" * 101 + "\n")
    monkeypatch.setattr("wekalike.formats.csv.layout.MOST_COLUMNS", 2)
    with pytest.raises(DataError, match="columns, which is the limit"):
        load(CLEAN)


@pytest.mark.parametrize("seed", range(6))
def test_text_without_quotes_is_split_as_the_csv_module_splits_it(load, pieces, seed):
    random = Random(seed)
    endings = [["\n"], ["\r\n"], ["\n", "\r\n", "\n\n"]][seed % 3]
    rows = [["ant", *random.choices(["bee", " cat ", "", "émeu"], k=2)] for _ in range(40)]
    text = "".join(";".join(row) + random.choice(endings) for row in [["a", "b", "c"], *rows])
    text = text.rstrip("\r\n") if seed < 3 else text + endings[0]
    expected = [[cell.strip() or None for cell in row] for row in csv.reader(text.splitlines(), delimiter=";") if row]
    assert rows_of(load(text)) == expected[1:]


def test_a_short_row_and_a_long_one_do_not_make_up_for_each_other(load):
    with pytest.raises(DataError, match="line 5.*2 values"):
        load("a,b,c\n" + "1,2,3\n" * 3 + "1,2\n3,1,2,3\n" + "1,2,3\n" * 3)
