"""Text files as R, surveys, laboratories and spreadsheets write them."""

import locale
import shutil
import subprocess

import pytest
from table_rows import kinds_of, rows_of

import wekalike
from wekalike.core.errors import DataError
from wekalike.formats.reading import read_blocks
from wekalike.formats.text import assembly


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("a,b,a,a_2,a\n1,2,3,4,5\n", ["a", "b", "a_3", "a_2", "a_4"], [[1, 2, 3, 4, 5]]),
        ('"n","land"\n1,"NA"\nNA,NA\n3,"x,NA,y"\n', ["n", "land"], [[1, "NA"], [None, None], [3, "x,NA,y"]]),
        ('"n";"land"\r\n1;NA\r\n2;"PE"', ["n", "land"], [[1, None], [2, "PE"]]),
        ('"n","land"\n1,NA\n2,PE\n', ["n", "land"], [[1, "NA"], [2, "PE"]]),
        ('"h","k"\n"1",1.5,"oak"\n"2",2,"elm"\n', ["att1", "h", "k"], [["1", 1.5, "oak"], ["2", 2, "elm"]]),
        ('"h" "k"\n"1" 1.5 "oak"\n"2" 2 NA\n', ["att1", "h", "k"], [["1", 1.5, "oak"], ["2", 2, None]]),
        ("h\tk\nFiat\t1\t2\nAudi\t3\t4\n", ["att1", "h", "k"], [["Fiat", 1, 2], ["Audi", 3, 4]]),
        ("'a','b'\n'10-19','O''Neil'\n'x',''\n", ["a", "b"], [["10-19", "O'Neil"], ["x", None]]),
        ("a,b\n'p',1\n'q',2\n", ["a", "b"], [["p", 1], ["q", 2]]),
        ('"y,""n"""\n"2001,4"\n2002,5\n', ["y", "n"], [[2001, 4], [2002, 5]]),
        ('"y;n"\r\n"2001;4,5"\r\n"2002;5"\r\n', ["y", "n"], [[2001, 4.5], [2002, 5]]),
        ('"Town, land"\n"Köln, DE"\n"Brno, CZ"\n', ["Town, land"], [["Köln, DE"], ["Brno, CZ"]]),
        (
            "id,Swim?,Why?\n,Response,Open-Ended Response\n9,Yes,fun\n7,No,\n",
            ["id", "Swim?", "Why?"],
            [[9, "Yes", "fun"], [7, "No", None]],
        ),
        ('Q1,Q2\nAge?,Town?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\n31,Brno\n', ["Q1", "Q2"], [[31, "Brno"]]),
        ("tea,jam\ntea,\n,jam\n", ["tea", "jam"], [["tea", None], [None, "jam"]]),
    ],
)
def test_layouts(load, pieces, text, names, rows):
    data = load(text)
    assert (data.header.names, rows_of(data)) == (names, rows)


@pytest.mark.parametrize("row", ["<5,<5", "ND,ND", "BDL,n.d.", "(D),(D)", "5%,6%", "(5),(6)", "x,x", "absent,absent"])
def test_a_row_that_could_be_data_is_kept(load, row):
    assert len(load(lines("lead,zinc", row, "7,8", "9,6", "6,7"))) == 4


@pytest.mark.parametrize("row", ["mg/L,µg/m³", "°C,%", "(kg),[cm]", "m/s,in years"])
def test_units_are_skipped(load, row):
    assert rows_of(load(lines("a,b", row, "7,8", "9,6", "6,7"))) == [[7, 8], [9, 6], [6, 7]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines("p,x,p", "e,x,n", "p,b,p", "e,b,n"), "line 1.*--no-header"),
        (lines("name,price", "x,1,5", "y,2,5"), "line 2: the row has 3 values"),
        (b"town,n\nAlby,1\nBr\x9dnn,2\n", "line 3.*--encoding"),
    ],
)
def test_refusals(load, content, message):
    with pytest.raises(DataError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (b"name,x\nZo\xc3\xab,1\nJos\xe9,3\n", "line 3 is not UTF-8, so the whole file is read as Windows-1252"),
        (lines("sku", "1.10", "2.5", "1.1"), "'1.10' and '1.1' are read as one number"),
        (lines("sku", "1E5", "100000"), "'1E5' and '100000' are read as one number"),
        (lines("sku", "2", "2.0"), "'2' and '2.0' are read as one number"),
        (lines("week", "01", "02", "10"), "numbers in week are read as text"),
        (lines("start", "unknown", "3/13/2019", "3/14/2019", "3/15/2019"), "'unknown' is not a date"),
        (lines("day", "13/01/68", "14/01/68"), "'13/01/68' is read as a date in 1968"),
        (lines("area,n", "Ash,1", "Elm,2", "Total north,3", "Oak,4", "Subtotal,4"), "data: Total north, Subtotal"),
        (lines("a,b,c", "Do you?,Will you?,Age", *["yes,no,old", "no,yes,young"] * 5), "line 2 is read as data"),
    ],
)
def test_doubts_are_mentioned(load, pieces, content, notice):
    load(content)
    assert notice in load.notices


def test_merged_codes_are_found_in_a_large_file(load):
    load(lines("sku", "1.1", *["2.5"] * 70_000, "1.10"))
    assert "'1.1' and '1.10' are read as one number" in load.notices


def test_a_plain_file_has_no_notice(load):
    load(lines("a,b,day,c", *["1.50,x,2024-01-31,7", "2.25,y,2024-02-01, 7"] * 6))
    assert load.notices == ""


def test_long_ids_stay_text_beside_one_that_a_spreadsheet_rounded(load, pieces):
    ids = ["1234567890123456789", "1234567890123456788", "1.23457E+18"]
    assert rows_of(load(lines("account", *ids))) == [[each] for each in ids]


@pytest.mark.parametrize("form", ["01/{month:02}/{year}", "{month}/1/{year}"])
def test_firsts_of_months(load, pieces, form):
    months = [(year, month) for year in (2019, 2020) for month in (1, 4, 7, 10)]
    texts = [form.format(year=year, month=month) for year, month in months]
    assert rows_of(load(lines("m", *texts))) == [[f"{year}-{month:02}-01"] for year, month in months]
    with pytest.raises(DataError, match="--date-order"):  # these could be four days of one January
        load(lines("m", *texts[:4]))


@pytest.mark.parametrize(
    ("pattern", "text", "moment"),
    [
        ("yyyy-MM-dd'T'HH:mm:ss", "2020-01-05T10:00:00Z", "2020-01-05T10:00:00"),
        ("yyyy-MM-dd", "2020-01-15 10:00:00", "2020-01-15"),
        ("EEE MMM dd HH:mm:ss zzz yyyy", "Sun Jul 05 10:00:00 BST 2020", "2020-07-05T09:00:00"),
        ("yyyy-MM-dd HH:mm z", "2020-07-05 10:00 ACST", "2020-07-05T00:30:00"),
        ("EEE HH:mm", "Mon 10:00", "1970-01-05T10:00:00"),
        ("EEE HH:mm", "Sat 10:00", "1970-01-03T10:00:00"),
    ],
)
def test_arff_dates(load, pattern, text, moment):
    assert rows_of(load(f'@relation r\n@attribute d date "{pattern}"\n@data\n"{text}"\n', "t.arff")) == [[moment]]


def test_log_fields(load):
    request = '[10/Oct/2024:13:55:36 +0200] "GET /a HTTP/1.1" 200 5 "-"'
    data = load(
        lines(
            rf'2001:db8::1 - John Smith {request} "say \x22hi\x22 \xC3\xA9"',
            rf'shop.example:443 1.2.3.4 - Ann Lee {request} "\x16\x03"',
        ),
        "t.log",
    )
    assert [(row[0], row[1], row[-1]) for row in rows_of(data)] == [
        ("2001:db8::1", "John Smith", 'say "hi" é'),
        ("1.2.3.4", "Ann Lee", r"\x16\x03"),
    ]


@pytest.mark.parametrize(("trained", "new"), [("0.05", "5%"), ("5%", "0.05"), ("$5", "€5")])
def test_a_unit_cannot_change_after_training(load, trained, new):
    like = load(lines("rate", trained)).header
    with pytest.raises(DataError, match="'rate' had .* in training.*--numeric"):
        load(lines("rate", new), like=like)
    assert kinds_of(load(lines("rate", new), like=like, numeric="rate")) == ["numeric"]
    assert rows_of(load(lines("rate", trained), like=like)) == rows_of(load(lines("rate", trained)))


def test_new_rows_keep_their_places(load, pieces, workdir):
    like = load("a,b,remark\n1,2,\n").header
    (workdir / "new.csv").write_text("a,b,remark\n1,1,phoned\n,,\n\n9,3,\n")
    rows = [row for block in read_blocks("new.csv", like=like) for row in rows_of(block)]
    assert rows == [[1, 1, "phoned"], [None, None, None], [9, 3, None]]


@pytest.mark.parametrize("later", ["", "a\n" + "x\n" * 30_000])
def test_a_file_that_changes_while_it_is_read_is_refused(workdir, monkeypatch, later):
    monkeypatch.setattr("wekalike.formats.csv.reader.PIECE_BYTES", 2**12)
    monkeypatch.setattr(assembly, "KEPT_BYTES", 64)
    (workdir / "t.csv").write_text("a\n" + "y\n" * 20_000)
    next(blocks := read_blocks("t.csv", block_bytes=100))
    (workdir / "t.csv").write_text(later)
    with pytest.raises(DataError, match="changed while"):
        list(blocks)


def test_numbers_ignore_the_locale(load, workdir, monkeypatch):
    (workdir / "source").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    if shutil.which("localedef"):
        subprocess.run(["localedef", "--force", "-i", "./source", "./comma"], capture_output=True)
    monkeypatch.setenv("LOCPATH", str(workdir))
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "comma")
    except locale.Error:
        pytest.skip("needs localedef and Debian's locales")
    try:
        data = load("a,b\n2.5e-30,0.12345678901234567890123\n")
        wekalike.write(data, "out.csv")
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
    assert rows_of(data) == [[2.5e-30, 0.12345678901234567890123]]
    assert (workdir / "out.csv").read_text() == "a,b\n2.5e-30,0.12345678901234568\n"


def test_a_title_that_starts_with_total_is_no_total(cli, workdir):
    films = [*(f"Film {number}" for number in range(150)), "Total Recall", "Film 0"]
    (workdir / "t.csv").write_text("title,stars\n" + "".join(f"{title},3\n" for title in films))
    assert "totals" not in cli("convert t.csv").err
