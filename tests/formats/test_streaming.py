import tracemalloc

import pytest
from table_rows import kinds_of, rows_of

from wekalike.core import limits
from wekalike.core.errors import WekalikeError
from wekalike.formats.csv import reader as csv_reader
from wekalike.formats.reading import ReadOptions, read, read_blocks
from wekalike.formats.text import assembly as text_table
from wekalike.formats.text import label_survey as text_survey
from wekalike.formats.writing import write, write_blocks


def numbered(count):
    return "n,id,late,day\n" + "".join(f"{i},m{i},{i % 3},2024-01-{i % 28 + 1:02}\n" for i in range(count))


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(csv_reader, "PIECE_BYTES", 512)
    monkeypatch.setattr(text_table, "KEPT_BYTES", 4000)


@pytest.mark.parametrize("file", ["t.csv", "u.arff", "u.parquet"])
def test_blocks_add_up_to_the_whole(load, monkeypatch, file):
    monkeypatch.setattr("wekalike.formats.typed.arrow._PIECE_CELLS", 100)
    monkeypatch.setattr("wekalike.formats.typed.arrow._FEWEST_PIECE_ROWS", 1)
    whole = load(numbered(200) + "200,m200,x,?\n")
    write(whole, "u" + file[1:])
    blocks = list(read_blocks(file, block_bytes=1000))
    assert len(blocks) > 2
    assert [row for block in blocks for row in rows_of(block)] == rows_of(whole)
    assert all(kinds_of(block) == ["numeric", "string", "nominal", "date"] for block in blocks)
    assert all(block.attributes[2].labels == ("0", "1", "2", "x") for block in blocks)
    write_blocks(blocks, "again" + file[1:])
    assert rows_of(read("again" + file[1:])) == rows_of(whole)


def test_with_a_training_header_the_first_block_comes_before_the_rest_is_read(load, workdir):
    like = load(numbered(200)).header
    (workdir / "new.csv").write_text(numbered(200) + "bad,m,1,?\n")
    blocks = read_blocks("new.csv", like=like, block_bytes=1000)
    assert rows_of(next(blocks))[1] == [1, "m1", 1, "2024-01-02"]
    with pytest.raises(WekalikeError, match="line 202"):
        list(blocks)


def test_a_doubt_waits_for_later_rows(load, workdir):
    like = load("a;d\n1;2024-01-01\n").header
    (workdir / "new.csv").write_text("a;d\n" + "5;\n" * 500 + "1.234;01/02/2024\n" * 99 + "0,5;13/02/2024\n")
    rows = [row for block in read_blocks("new.csv", like=like, block_bytes=500) for row in rows_of(block)]
    assert rows == [[5, None]] * 500 + [[1234, "2024-02-01"]] * 99 + [[0.5, "2024-02-13"]]


def test_memory_does_not_grow_with_the_file(workdir, monkeypatch):
    monkeypatch.setattr(csv_reader, "PIECE_BYTES", 2**14)
    monkeypatch.setattr(csv_reader, "SMALL_FILE", 0)
    monkeypatch.setattr(text_table, "_BATCH_BYTES", 2**15)
    monkeypatch.setattr(text_survey, "MOST_INFERRED_LABELS", 100)
    peaks = []
    for count in (5000, 5000, 50_000):  # the first run pays for imports
        (workdir / "t.csv").write_text(numbered(count))
        tracemalloc.start()
        write_blocks(read_blocks("t.csv", block_bytes=2**15), "t.arff")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.parametrize(("size", "least", "most"), [("50", 50, 50), ("10%", 70, 130), ("5000", 1000, 1000)])
def test_samples(load, size, least, most):
    rows = rows_of(load(numbered(1000), sample=size))
    drawn = [int(row[0]) for row in rows]
    assert least <= len(rows) <= most and drawn == sorted(set(drawn)) and 350 < sum(drawn) / len(drawn) < 650
    assert [row[1] for row in rows] == [f"m{n}" for n in drawn]
    blocks = read_blocks("t.csv", ReadOptions(sample=size), block_bytes=600)
    assert [row for block in blocks for row in rows_of(block)] == rows
    assert (rows_of(load(numbered(1000), sample=size, sample_seed=-2)) == rows) == (len(rows) == 1000)


@pytest.mark.parametrize("file", ["t.csv", "u.arff"])
def test_a_file_that_cannot_fit_is_refused_but_can_be_sampled(load, monkeypatch, file):
    write(load(numbered(2000)), "u.arff")
    monkeypatch.setattr(limits, "_SURELY_FITS", 0)
    monkeypatch.setattr(limits, "memory_size", lambda: 50_000)
    monkeypatch.setattr("wekalike.formats.reading.BLOCK_BYTES", 5000)
    with pytest.raises(WekalikeError, match="needs about.*--sample"):
        read(file)
    assert len(read(file, ReadOptions(sample="10"))) == 10
