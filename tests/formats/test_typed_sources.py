"""Typed sources keep their types and all their rows."""

import os
import sqlite3
import struct
from contextlib import closing
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import arff
import numpy as np
import openpyxl
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
import sqlalchemy
from table_rows import kinds_of, rows_of

import wekalike
from wekalike.core.errors import DataError, WekalikeError
from wekalike.formats.typed.read_only import reading_statement

pytestmark = [pytest.mark.usefixtures("workdir"), pytest.mark.filterwarnings("ignore::wekalike.WekalikeNotice")]


def from_workbook(rows, **options):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("t.xlsx")
    return wekalike.read("t.xlsx", **options)


def from_sqlite(rows, **options):
    with closing(sqlite3.connect("t.db")) as database, database:
        database.execute(f"create table t ({', '.join(rows[0])})")
        database.executemany(f"insert into t values ({', '.join('?' * len(rows[0]))})", rows[1:])
    return wekalike.read("t.db", query="select * from t", **options)


def from_objects(rows, **options):
    return wekalike.read(pandas.DataFrame(rows[1:], columns=rows[0], dtype=object), **options)


def from_parquet(table, **options):
    pyarrow.parquet.write_table(pyarrow.table(table), "t.parquet")
    return wekalike.read("t.parquet", **options)


@pytest.mark.parametrize("source", [from_workbook, from_sqlite, from_objects])
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([1.234, "2,5", "3,5"], [1.234, 2.5, 3.5]),
        ([1.234, "NA", 7], [1.234, None, 7]),
        ([1.234, "low", 7], ["1.234", "low", "7"]),
        ([20455, "01820"], ["20455", "01820"]),
        (["1.10", "1.1", "1E5"], ["1.10", "1.1", "1E5"]),
        (["1.10", "1.1", "NA"], ["1.10", "1.1", "NA"]),
        (["10", "20"], ["10", "20"]),
        (["1.5", " ", "2"], None),
        (["1.5", "?", "NA"], [1.5, None, None]),
        (["2024-03-09", None], ["2024-03-09", None]),
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"]),
        ([1234567890123456, 5], ["1234567890123456", "5"]),
    ],
)
def test_cells(source, cells, values, monkeypatch):
    monkeypatch.setattr("wekalike.formats.typed.sql._BATCH_ROWS", 2)
    if values is None:  # in a sheet a blank is an empty cell, and the others are plainly text
        values = ["1.5", None, "2"] if source is from_workbook else [1.5, None, 2]
    assert [row[1] for row in rows_of(source([["k", "v"], *(["x", cell] for cell in cells)]))] == values


@pytest.mark.parametrize("source", [from_workbook, from_sqlite, from_objects])
def test_no_row_is_taken_for_units_or_totals(source):
    rows = [["kg", "cm"], ["Esso", 1], ["Shell", 2], ["BP", 4], ["Total", 7]]
    assert len(source([["a", "b"], *rows])) == 5


def test_options_apply_to_typed_numbers():
    table = {"a": [1.234, -99.0], "b": [12345678901.0, 0.5], "c": [7, -99], "d": [date(1900, 1, 1), date(2024, 3, 9)]}
    data = from_parquet(table, decimal_mark="comma", nominal="b", missing=("-99", "1900-01-01"))
    assert rows_of(data) == [[1.234, "12345678901", 7, None], [None, "0.5", None, "2024-03-09"]]


@pytest.mark.parametrize("source", [from_parquet, lambda table: wekalike.read(pyarrow.table(table))])
def test_rarer_arrow_types(source):
    key = UUID(int=2**127 + 5)
    table = {
        "uuid": pyarrow.array([key.bytes, None], pyarrow.uuid()),
        "bytes": [b"oak", b"\xff\x00"],
        "time": [time(8, 5), None],
        "seconds": pyarrow.array([timedelta(hours=1), None], pyarrow.duration("s")),
        "nanoseconds": pyarrow.array([timedelta(days=300), None], pyarrow.duration("ns")),
        "single": pyarrow.array([9.87654, 1 / 3], pyarrow.float32()),
        "decimal": [Decimal("12345678901234567890"), Decimal(1)],
        "unsigned": pyarrow.array([2**64 - 1, None], pyarrow.uint64()),
        "fine": [datetime(2024, 3, 9, 8, 5, 1, 250_999), None],
        "nothing": [None, None],
    }
    assert list(zip(*rows_of(source(table)), strict=True)) == [
        (str(key), None),
        ("oak", "\\xff00"),
        ("08:05:00", None),
        (3600, None),
        (300 * 86400, None),
        (9.87654, float(np.float32(1 / 3))),
        ("12345678901234567890", "1"),
        (str(2**64 - 1), None),
        ("2024-03-09T08:05:01.250", None),
        (None, None),
    ]


def test_polars_categories_and_text():
    kinds = {"a": polars.Categorical, "b": polars.Enum(["2", "1"]), "c": polars.String}
    data = wekalike.read(polars.DataFrame(dict.fromkeys(kinds, ["1", None, "2"]), schema=kinds))
    assert (kinds_of(data), rows_of(data)) == (["nominal"] * 3, [["1"] * 3, [None] * 3, ["2"] * 3])


def test_pandas_columns():
    frame = pandas.DataFrame(
        {
            "bin": pandas.cut([1, 9], [0, 5, 10]),
            "month": pandas.period_range("2024-01", periods=2, freq="M"),
            "some": pandas.array([4, None], "Int64"),
            "when": [date(2024, 3, 9), datetime(2024, 3, 9, 8, 5)],
            0: ["x", np.nan],
        }
    ).rename(columns={"when": "some"})
    data = wekalike.read(frame)
    assert data.header.names == ["bin", "month", "some", "some_2", "0"]
    assert rows_of(data) == [
        ["(0, 5]", "2024-01-01", 4, "2024-03-09", "x"],
        ["(5, 10]", "2024-02-01", None, "2024-03-09T08:05:00", None],
    ]
    assert rows_of(wekalike.read(np.array([["x", 1], [np.nan, 2]], object))) == [["x", 1], [None, 2]]


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_frame_of_one_column_as_the_target(library):
    frame = library.DataFrame({"x": [1.0, 2, 3], "y": ["a", "b", "b"]})
    assert wekalike.fit("ZeroR", frame[["x"]], frame[["y"]]).header.target.labels == ("a", "b")
    with pytest.raises(DataError, match="not a single column"):
        wekalike.fit("ZeroR", frame[["x"]], frame)


def test_liac_entries():
    text = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute c numeric\n@data\n{0 5}\n{1 7, 2 9}\n"
    assert rows_of(wekalike.read(arff.loads(text, return_type=arff.COO))) == [[5, 0, 0], [0, 7, 9]]


def test_a_pandas_index_comes_first_and_categories_are_labels():
    frame = pandas.DataFrame({"who": [11, 25, 32], "day": [date(2024, 3, 9)] * 3, "y": pandas.Categorical([0, 0, 1])})
    frame.set_index(["who", "day"]).to_parquet("t.parquet")
    data = wekalike.read("t.parquet")
    assert (data.header.names, kinds_of(data)) == (["who", "day", "y"], ["string", "date", "nominal"])
    assert rows_of(data)[2] == ["32", "2024-03-09", "1"]


def test_a_partitioned_folder_is_a_table(workdir):
    for folder, x in ("year=9/town=a%2Fb", [1, 2]), ("year=10/town=__HIVE_DEFAULT_PARTITION__", [2.5]):
        os.makedirs(f"sales/{folder}")
        pyarrow.parquet.write_table(pyarrow.table({"x": x}), f"sales/{folder}/part-0.parquet")
    (workdir / "sales/_SUCCESS").touch()
    data = wekalike.read("sales")
    assert (data.header.names, rows_of(data)) == (
        ["year", "town", "x"],
        [[9, "a/b", 1], [9, "a/b", 2], [10, None, 2.5]],
    )
    assert rows_of(wekalike.read(f"sales/{folder}/part-0.parquet")) == [[10, None, 2.5]]
    pyarrow.parquet.write_table(pyarrow.table({"z": [1]}), f"sales/{folder}/part-1.parquet")
    with pytest.raises(DataError, match="part-1.parquet: it differs .* x, z"):
        wekalike.read("sales")


def test_a_flipped_bit_in_our_parquet_is_refused(workdir):
    wekalike.write({"a": [1.2345, 7.891, 3.3]}, "t.parquet")
    content = bytearray((workdir / "t.parquet").read_bytes())
    content[content.index(struct.pack("<d", 3.3)) + 6] ^= 16
    (workdir / "t.parquet").write_bytes(content)
    with pytest.raises(DataError, match="cannot be read as Parquet"):
        wekalike.read("t.parquet")


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_the_names_in_a_workbook():
    assert from_workbook([["Title"], ["land", 2019, 2020], ["Peru", 1, 2]]).header.names == ["land", "2019", "2020"]
    assert kinds_of(from_workbook([[None, "a"], [0, 1.5], [1, 2.5]])) == ["string", "numeric"]
    assert rows_of(from_workbook([[5.1, "x"], [4.9, "y"]], no_header=True)) == [[5.1, "x"], [4.9, "y"]]
    with pytest.raises(DataError, match="line 1.*--no-header"):
        from_workbook([[5.1, "x"], [4.9, "y"]])


def test_a_far_cell_is_named():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["Z1048576"] = "a", 1, " "
    book.save("t.xlsx")
    with pytest.raises(DataError, match="as far as Z1048576"):
        wekalike.read("t.xlsx")


def test_a_join_with_repeated_names():
    from_sqlite([["id", "v"], [1, 2]])
    data = wekalike.read("t.db", query="select * from t a join t b on a.id = b.id; -- both")
    assert (data.header.names, rows_of(data)) == (["id", "v", "id_2", "v_2"], [[1, 2, 1, 2]])
    assert wekalike.read("t.db", query="select * from t where 0").header.names == ["id", "v"]


@pytest.mark.parametrize(
    "query",
    ["vacuum into 'u.db'", "attach 'u.db' as u", "select 1; delete from t", "with a as (select 1) delete from t"],
)
def test_no_query_writes_to_sqlite(query):
    from_sqlite([["a"], [1]])
    with pytest.raises(WekalikeError):
        wekalike.read("t.db", query=query)
    assert len(wekalike.read("t.db", query="select * from t")) == 1 and not os.path.exists("u.db")


@pytest.mark.parametrize(
    "query",
    [
        "delete from t",
        "select * into u from t",
        "select 1 delete from t commit",
        "with a as (select 1) update t set a = 1",
        r"select 'a\'', 1; select ''",
        "select $$'$$; select '",
        "select 1 /* /* */ ' */; select '",
    ],
)
def test_other_databases_get_only_one_statement_that_reads(query):
    with pytest.raises(WekalikeError, match="--query"):
        reading_statement(query, "mssql")
    harmless = "-- it's new\n(select 'a;b', \"update\", last_update /* drop; */ from t)"
    assert reading_statement(harmless + " ;\n", "mssql") == harmless + " "


@pytest.mark.skipif("WEKALIKE_TEST_POSTGRES" not in os.environ, reason="needs PostgreSQL: run under .ci/with-postgres")
@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
def test_no_query_writes_to_postgresql(driver):
    url = os.environ["WEKALIKE_TEST_POSTGRES"].replace("+psycopg", f"+{driver}")
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
        connection.exec_driver_sql(f"create table {driver} as select 1.50 as a, '1.10' as b, interval '1 hour' as c")
        connection.exec_driver_sql(
            f"create function f{driver}() returns int as 'delete from {driver} returning 1' language sql"
        )
    for query in (
        f"select * from {driver}; commit; delete from {driver}; commit",
        f"with gone as (delete from {driver} returning a) select * from gone",
        f"select f{driver}()",
    ):
        with pytest.raises(WekalikeError, match="single statement|data-modifying|read-only"):
            wekalike.read(url, query=query)
    assert rows_of(wekalike.read(url, query=f"select * from {driver} where b not like '%;%';")) == [[1.5, "1.10", 3600]]


def test_kept_columns_keep_their_types_and_a_nested_one_is_left_out():
    model = wekalike.fit("ZeroR", {"x": [1, 2], "y": ["a", "a"]})
    new = {"id": [4915112345678], "list": [[1]], "x": [1], "price": [1.5], "day": [date(2024, 3, 9)]}
    kept = wekalike.predict(model, new, ids="id", keep=True)
    assert rows_of(kept) == [["4915112345678", "a", 1, 1, 1.5, "2024-03-09"]]
