"""Parquet from other programs, workbooks and databases."""

import os
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import sqlalchemy
from table_rows import kinds_of, rows_of

from wekalike.formats.reading import ReadOptions, read
from wekalike.formats.source import shown_name


def test_parquet_types(cli):
    columns = {
        "single": pyarrow.array([0.1, None], pyarrow.float32()),
        "double": [None, 0.1],
        "id": [2**60 + 1, 5],
        "flag": [True, None],
        "digits": ["12", " x"],
        "label": pyarrow.array([None, "x"]).dictionary_encode(),
        "day": [date(2024, 3, 9), None],
        "moment": [datetime(2024, 3, 9, 8, 5, tzinfo=UTC), None],
        "money": [Decimal("1.250"), None],
        "list": [[1], [2]],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), "t.parquet")
    assert "column 'list': it holds lists or records" in cli("convert t.parquet", 1).err
    assert rows_of(read("t.parquet", ReadOptions(ignore="list"))) == [
        [0.1, None, str(2**60 + 1), "true", "12", None, "2024-03-09", "2024-03-09T08:05:00", 1.25],
        [None, 0.1, "5", None, " x", "x", None, None, None],
    ]
    assert rows_of(read("t.parquet", ReadOptions(ignore="3-last,1", nominal="double"))) == [[None], ["0.1"]]


@pytest.mark.parametrize("file", ["t.parquet", "t.xlsx"])
def test_damaged_files(cli, workdir, file):
    (workdir / file).write_text("a,b\n1,2\n")
    assert f"{file}: this cannot be read as" in cli(f"convert {file}", 1).err


def test_workbook(cli):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("May")
    rows = [["Sales"], [], [None, "zip", "sum", "day"], [None, "01820", 1.234, date(2024, 3, 9)], []]
    for row in [*rows, [None, 20455, "#N/A", datetime(2024, 3, 10, 8, 5)]]:
        sheet.append(row)
    book.create_sheet("June").append(["other"])
    book.save("t.xlsx")
    outcome = cli("convert t.xlsx --to csv")
    assert outcome.out == "zip,sum,day\n01820,1.234,2024-03-09T00:00:00\n20455,,2024-03-10T08:05:00\n"
    assert "--sheet" in outcome.err
    assert cli("convert t.xlsx --to csv --sheet June").out == "other\n"
    assert "Did you mean June" in cli("convert t.xlsx --sheet Jun", 2).err
    assert "line 4, column 'zip'" in cli("convert t.xlsx --date zip", 1).err


def test_sqlite(cli):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript("create table t (k, n); insert into t values ('5:x', 1.5), (null, null), ('b', 2);")
    for source in ("sqlite:///shop.db", "shop.db"):
        data = read(source, ReadOptions(query="select * from t where k is null or k like '%:x'"))
        assert (data.header.relation, rows_of(data)) == ("shop", [["5:x", 1.5], [None, None]])
    assert "--query" in cli("convert shop.db", 2).err
    assert "no such table: u" in cli("convert shop.db --query 'select * from u'", 1).err
    assert "only read" in cli("convert shop.db --query 'drop table t'", 1).err
    assert "Did you mean shop.db" in cli("convert sqlite:///shp.db --query 'select 1'", 1).err
    assert not os.path.exists("shp.db")


@pytest.mark.parametrize(
    "url",
    ["nosuch://me:hush@127.0.0.1/d", "nosuch://me:hush@hush@127.0.0.1/d", "nosuch://me:hush/d", "nosuch:/me:hush@d"],
)
def test_a_bad_url_does_not_show_its_password(url, workdir):
    with pytest.raises(Exception, match="URL") as failure:
        read(url, ReadOptions(query="select 1"))
    assert "hush" not in str(failure.value)


def test_the_shown_name_of_a_url():
    assert shown_name("postgresql://me:hush@127.0.0.1/shop?password=hush") == "postgresql://127.0.0.1/shop"


@pytest.mark.skipif("WEKALIKE_TEST_POSTGRES" not in os.environ, reason="needs PostgreSQL: run under .ci/with-postgres")
def test_postgresql(cli, workdir):
    url = os.environ["WEKALIKE_TEST_POSTGRES"]
    password = sqlalchemy.make_url(url).password
    query = "select i / 4.0::float as x, date '2024-01-01' + i as day, i % 2 = 0 as even from generate_series(1, 20) i"
    data = read(url, ReadOptions(query=query))
    assert (kinds_of(data), rows_of(data)[0]) == (["numeric", "date", "nominal"], [0.25, "2024-01-02", "false"])
    outcomes = [
        cli(f'classify ZeroR {url} --query "{query}" -d m.model --format json'),
        cli(f'convert {url} --query "select * from absent"', 1),
        cli(f'convert {url.replace(password, password + "x")} --query "select 1"', 1),
    ]
    assert "does not exist" in outcomes[1].err and "authentication failed" in outcomes[2].err
    assert all(password not in outcome.out + outcome.err for outcome in outcomes)
    with zipfile.ZipFile("m.model") as model:
        assert all(password.encode() not in model.read(name) for name in model.namelist())
