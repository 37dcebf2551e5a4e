"""One awkward table gives the same model and the same predictions, whichever way it arrives."""

import csv
import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from table_rows import kinds_of, rows_of

import wekalike

pytestmark = [pytest.mark.usefixtures("workdir"), pytest.mark.filterwarnings("ignore::wekalike.WekalikeNotice")]
KINDS = {"account": "string", "sku": "nominal", "brand": "nominal", "rate": "numeric", "count": "numeric"}
KINDS |= {"day": "date", "seen": "date", "member": "nominal", "y": "nominal"}
SKUS = ["1.10", "1.1", "1E5", "100000", "007", "7", "A-1"]
BRANDS = ["Total", "NA", "O'Neil", 'say "hi"', "a, b", "Zoë 餃", "<5", "two\nlines", "12%"]


def awkward_table(seed, rows=40):
    random = np.random.default_rng(seed)

    def drawn(choices, gaps=0.1):
        """The first rows show every choice, so that text files can tell the column's kind."""
        picks = [*random.permutation(len(choices)), *random.integers(0, len(choices), rows)][:rows]
        return [None if row >= len(choices) and random.random() < gaps else choices[i] for row, i in enumerate(picks)]

    table = {
        "account": [2**60 + int(number) for number in random.permutation(rows)],
        "sku": drawn(SKUS),
        "brand": drawn(BRANDS),
        "rate": drawn([1.234, 2.0, -0.001, 1e-9, 12345678901.5, *np.round(random.normal(size=9), 3).tolist()]),
        "count": drawn([0, -3, 12345678901, 4915112345678, *random.integers(0, 50, 5).tolist()]),
        "day": drawn([date(2024, 1, 2) + timedelta(int(days)) for days in random.integers(-9000, 900, 9)]),
        "seen": drawn([datetime(2024, 3, 9, 8, 5) + timedelta(seconds=int(s)) for s in random.integers(1, 10**7, 9)]),
        "member": drawn([True, False]),
    }
    table["y"] = [
        "big" if (rate or 0) > 0 and sku != "1.10" else "small"
        for rate, sku in zip(table["rate"], table["sku"], strict=True)
    ]
    table["brand"][-1] = "Total"
    return table


def text(value):
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def rows_in(table):
    return list(zip(*table.values(), strict=True))


def as_csv(table):
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([table, *(map(text, row) for row in rows_in(table))])
    return "t.csv", {}


def as_arff(table):
    def quoted(value):
        return "?" if value is None else "'" + text(value).replace("'", "\\'").replace("\n", "\\n") + "'"

    with open("t.arff", "w", encoding="utf-8") as file:
        print("@relation t", file=file)
        for name, values in table.items():
            labels = ",".join(dict.fromkeys(quoted(value) for value in values if value is not None))
            kind = "date yyyy-MM-dd" if name == "day" else f"{{{labels}}}" if KINDS[name] == "nominal" else KINDS[name]
            print(f"@attribute {name} {kind}", file=file)
        print("@data", *(",".join(map(quoted, row)) for row in rows_in(table)), sep="\n", file=file)
    return "t.arff", {}


def as_parquet(table):
    pyarrow.parquet.write_table(pyarrow.table(table), "t.parquet", row_group_size=7)
    return "t.parquet", {}


def as_workbook(table):
    book = openpyxl.Workbook()
    book.active.append(list(table))
    for account, *others in rows_in(table):
        book.active.append([str(account), *others])  # a cell's number holds only 15 digits
    book.save("t.xlsx")
    return "t.xlsx", {}


def as_sqlite(table):
    rows = [[text(value) if isinstance(value, date | bool) else value for value in row] for row in rows_in(table)]
    with closing(sqlite3.connect("t.db")) as database, database:
        database.executescript(f"drop table if exists t; create table t ({', '.join(table)})")
        database.executemany(f"insert into t values ({', '.join('?' * len(table))})", rows)
    return "t.db", {"query": "select * from t"}


def as_pandas(table):
    return pandas.DataFrame(table), {}


def as_polars(table):
    return polars.DataFrame(table), {}


FORMS = [as_csv, as_arff, as_parquet, as_workbook, as_sqlite, as_pandas, as_polars]


@pytest.mark.parametrize("seed", range(4))
def test_every_source_gives_the_same_model_and_the_same_kept_columns(seed, workdir):
    table, new = awkward_table(seed), awkward_table(seed + 100, 20)
    expected = [
        [
            value if value is None or KINDS[name] == "numeric" else text(value)
            for name, value in zip(table, row, strict=True)
        ]
        for row in rows_in(table)
    ]
    models, predictions = set(), set()
    for form in FORMS:
        source, options = form(table)
        data = wekalike.read(source, **options)
        assert (kinds_of(data), rows_of(data)) == (list(KINDS.values()), expected), form.__name__
        full = wekalike.fit("J48 -U", source, ids="account", **options)
        narrow = wekalike.fit("NaiveBayes", source, ignore="account,sku,count-member", **options)
        models.add((str(full), str(narrow)))
        source, options = form(new)
        for model, name in (full, "full.csv"), (narrow, "narrow.csv"):  # to the second, most columns are new
            wekalike.write(wekalike.predict(model, source, keep=True, **options), name)
        predictions.add(((workdir / "full.csv").read_text("utf-8"), (workdir / "narrow.csv").read_text("utf-8")))
        assert len(models) == len(predictions) == 1, form.__name__
    for name in "full.csv", "narrow.csv":
        with open(name, encoding="utf-8", newline="") as file:
            kept = list(csv.DictReader(file))
        for column in "account", "sku", "brand", "count", "day", "seen":
            assert [row[column] for row in kept] == list(map(text, new[column]))
