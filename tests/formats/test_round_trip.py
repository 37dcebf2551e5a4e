"""Whatever is written is read back unchanged, by us and by other readers."""

import csv
from dataclasses import replace

import arff
import numpy as np
import pyarrow.parquet
import pytest
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from table_rows import kinds_of, rows_of

from wekalike.core.data import ISO_DATE, Attribute, Dataset
from wekalike.core.errors import DataError
from wekalike.formats.csv.writer import csv_report
from wekalike.formats.reading import read
from wekalike.formats.writing import write

pytestmark = pytest.mark.usefixtures("workdir")
LETTERS = [*"abZ ,;|\t\n\r'\"\\%{}?@=#é餃\xa0\x01", "", "  "]


def texts(random, count, letters=LETTERS):
    found = {}
    while len(found) < count:
        found["".join(random.choice(letters, random.integers(1, 5)))] = None
    return tuple(found)


def numbers(random, count):
    bits = random.integers(0, 0x7FEF << 48, count).view(np.float64)
    decimals = np.round(random.normal(size=count) * 10.0 ** random.integers(-3, 9, count), random.integers(0, 10))
    kinds = [bits, decimals, random.normal(size=count), np.zeros(count)]
    return np.choose(random.integers(0, 4, count), kinds) * random.choice([-1, 1], count) + 0.0


def awkward_table(seed, rows=25, dates=True, name_letters=LETTERS):
    random = np.random.default_rng(seed)
    names = [name for name in texts(random, 7, name_letters) if name]
    columns = [
        (Attribute(names[0]), numbers(random, rows)),
        (Attribute(names[1], "nominal", texts(random, 6)), random.integers(0, 6, rows)),
        (Attribute(names[2], "string", texts(random, rows)), random.permutation(rows)),
        (Attribute(names[3]), numbers(random, rows)),
        (Attribute(names[4], "date", date_format=ISO_DATE + ".SSS"), random.integers(-(10**12), 4 * 10**12, rows)),
    ]
    columns = [(a, np.where(random.random(rows) < 0.3, np.nan, values)) for a, values in columns[: 4 + dates]]
    return Dataset.from_columns(names[5], [columns[i] for i in random.permutation(len(columns))])


@pytest.mark.parametrize("form", ["arff", "sparse-arff", "parquet"])
def test_typed_formats_keep_everything(form):
    for seed in range(30):
        data = awkward_table(seed)
        if form != "parquet":
            data = data.with_weights(np.random.default_rng(seed).choice([1, 0.1, 3], len(data)))
        write(data, "t.gz", form)
        back = read("t.gz")
        assert (back.header.relation, back.header.names) == (data.header.relation, data.header.names)
        assert (kinds_of(back), rows_of(back), list(back.weights)) == (
            kinds_of(data),
            rows_of(data),
            list(data.weights),
        )
        assert [a.labels for a in back.attributes if a.is_nominal] == [
            a.labels for a in data.attributes if a.is_nominal
        ]


@pytest.mark.parametrize("file", ["t.csv", "t.tsv"])
def test_csv_keeps_names_and_values(file, pieces):
    for seed in range(60):
        data = awkward_table(seed, 12)
        write(data, file)
        back = read(file)
        assert (back.header.names, rows_of(back)) == (data.header.names, rows_of(data)), seed


def test_other_readers_agree():
    for seed in range(20):
        data = awkward_table(seed, dates=False, name_letters=[*"abcdefé"])  # liac-arff misreads some quoted names
        data = replace(data, header=replace(data.header, relation="r"))
        for file in ("t.arff", "t.csv", "t.parquet"):
            write(data, file)
        with open("t.arff", encoding="utf-8", newline="\n") as file:
            assert arff.load(file)["data"] == rows_of(data)
        assert [list(row.values()) for row in pyarrow.parquet.read_table("t.parquet").to_pylist()] == rows_of(data)
        with open("t.csv", encoding="utf-8", newline="") as file:
            for cells, row in zip(list(csv.reader(file))[1:], rows_of(data), strict=True):
                assert all(value is None or type(value)(cell) == value for cell, value in zip(cells, row, strict=True))


def test_numbers_are_written_shortest_and_read_exactly():
    values = numbers(np.random.default_rng(0), 40_000)
    write(Dataset.from_columns("r", [(Attribute("x"), values)]), "t.csv")
    with open("t.csv") as file:
        lines = file.read().split()[1:]
    assert list(map(float, lines)) == values.tolist() == read("t.csv").column(0).tolist()
    usual = [(line, value) for line, value in zip(lines, values.tolist(), strict=True) if 1e-4 < abs(value) < 1e15]
    assert all(line == repr(value).removesuffix(".0") for line, value in usual)


def test_names_that_look_like_values():
    data = Dataset.from_columns("r", [(Attribute(name), np.array([1.5, 2])) for name in ("7", "0.5", "2024-01-01")])
    write(data, "t.csv")
    assert read("t.csv").header.names == data.header.names


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_agrees_with_scikit_learn(zero_based):
    random = np.random.default_rng(0)
    inputs, classes = np.round(random.normal(size=(30, 6)), 5) * (random.random((30, 6)) < 0.3), np.arange(30) % 3 - 1
    dump_svmlight_file(inputs, classes, "theirs.txt", zero_based=zero_based, comment="made for a test")
    data = read("theirs.txt")
    assert np.array_equal(data.matrix(), np.column_stack([inputs, classes]))
    write(data.with_columns({5: (data.attributes[5], np.zeros(30))}), "ours.libsvm")
    again, targets = load_svmlight_file("ours.libsvm", zero_based=False)
    assert np.array_equal(again.toarray(), inputs * [1, 1, 1, 1, 1, 0]) and np.array_equal(targets, classes)


@pytest.mark.parametrize("line", ["1 3:1 2:1", "1 2:x", "1 2 3", "1,2 1:1", "1 qid:3 1:1", "1 1:2:3 4"])
def test_bad_libsvm_lines(load, line):
    with pytest.raises(DataError, match="t.libsvm, line 3"):
        load(f"1 1:1\n\n{line}\n", "t.libsvm")


def test_only_reports_defuse_formulas():
    data = Dataset.from_columns("r", [(Attribute("=a", "string", ("=1+1", "@x", "-2.5", "-2+3")), np.arange(4))])
    report = [row[0] for row in csv.reader(b"".join(csv_report(data)).decode().splitlines())]
    assert report == ["'=a", "'=1+1", "'@x", "-2.5", "'-2+3"]
    write(data, "t.csv")
    assert rows_of(read("t.csv")) == rows_of(data)
