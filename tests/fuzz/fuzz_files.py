"""Targets that read a damaged text file, and then describe, write or learn from what was read."""

import re
from pathlib import Path

from wekalike.cli.dispatch import dispatch
from wekalike.core.data import Attribute
from wekalike.core.numerics.arrays import SparseRows
from wekalike.formats.cost_matrix import read_costs
from wekalike.formats.csv import reader as csv_reader
from wekalike.formats.reading import ReadOptions, read_blocks

DATASETS = Path(__file__).parents[2] / "datasets"
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'\\,;|{}%#?:@[]-+.e/0\x80\xff"),
    *b"\r\n \"\" '' 1e999 -1e-999 nan inf 0x1p3 2147483648 -1 99999999999999999999 1,5 $3 5% NA \\ud800 \\777".split(
        b" "
    ),
    *b"@data @attribute date string {0 {2.5} sep=; 2024-02-30 0000-00-00 31/12/9999 24:00 +9999 yyyy MMM".split(),
    *(text.encode() for text in ("\ufeff", "é", "²", "٣", "\u2028", "\x85", "😀")),
    b"\xff\xfe",
    b"9" * 5000,
    *(b",{%s}\n" % weight for weight in (b"0", b"1e-320", b"1e308", b"inf")),
]
USUAL_SIZES = csv_reader.SMALL_FILE, csv_reader.PIECE_BYTES
COMMANDS = [
    *("describe", "convert --to arff", "convert --to csv", "convert --to libsvm", "cluster", "associate"),
    *("classify REPTree -x 2", "classify NaiveBayes -x 2 -c 2", "classify IBk -x 2", "filter Discretize"),
]

HEADER = b"""% note
@relation 'a b'
@attribute size real
@attribute 'the kind' {a,'b c',"d\\n"}
@attribute note string
@attribute day date "yyyy-MM-dd HH:mm"
@data
"""
SAMPLES = {
    "arff": [
        HEADER + b"1.5,a,'it\\'s',\"2024-01-02 03:04\"\n?,'b c',x,?,{2}\n-3e4 a ? ? % end\n",
        HEADER + b"{0 1,1 'b c',2 text}\n{}\n{1 ?, 3 '2024-01-02 03:04'}, {0.5}\n",
        (DATASETS / "weather.numeric.arff").read_bytes(),
    ],
    "csv": [
        b'id,size,kind,day\n1,1.5,"a, ""b""",2024-01-02\n2,?,"two\nlines",2024-02-03\n3,-4e2,c,\n',
        b"Title\n\nname;price;day\r\n'x';1.234,5;13/01/2024 10:30\r\ny;2,5;02/03/2024 11:00\r\nTotal;1.237;\r\n",
        b'a\tb\tc\td\n$1,200.50\t5%\tTRUE\t3 Jan 2024\n"$3"\t7%\tfalse\t14 Feb 2024\n',
        b"1,2,3\n4,5,6\n7,8,9\n",
        "a,b\né,2024-01-02T03:04:05.678+01:00\n".encode("utf-16"),
    ],
    "libsvm": [b"1 1:0.5 3:2\n-1 2:1e3 # note\n\n2\n", b"0.5 0:1 10:2\r\n1.5 4:-1\r\n"],
    "baskets": [b'milk,bread\n"a, b",12" pizza,milk\n\nsoap\n', b"1 2 3\n2 3\n4\n", b'a;"b ""c""";\r\nd;a\r\n'],
    "access-log": [b"".join((DATASETS / "access.log").read_bytes().splitlines(keepends=True)[:3])],
    "c45": [b"| note\nyes, no.\nage: continuous.\nid: ignore.\nskin: red, 'a,b'.\n\f1.5,7,red,no.\n?,x,'a,b',yes\n"],
    "costs": [b"% costs\n2 2\n0 1.5\n5 0\n", b"0 1 2\n1 0 3.5\n"],
}


def mutated(data, random):
    for _ in range(random.choice([1, 1, 2, 3, 6])):
        start = random.randint(0, len(data))
        end = start + random.choice([0, 1, 1, 2, 8, 40])
        if random.random() < 0.3:
            start, end = random.choice([found.span() for found in re.finditer(rb"\w+|.*\n|$", data)])
        elsewhere = random.randint(0, len(data))
        piece = random.choice(PIECES)
        middles = [b"", piece, piece, piece, random.randbytes(1), data[start:end] * random.choice([2, 70])]
        middle = random.choice([*middles, data[elsewhere : elsewhere + 12]])
        data = data[:start] + middle + (data[end:] if random.random() < 0.95 else b"")
    return data


def damaged_file(form, random):
    sample = random.choice(SAMPLES[form])
    kept = sample.find(b"@data") + 6 if form == "arff" and random.random() < 0.6 else 0
    Path("input").write_bytes(sample[:kept] + mutated(sample[kept:], random))
    return "input"


def table(form, random):
    path = damaged_file(form, random)
    # Small pieces, and the reader of large files, at times.
    csv_reader.SMALL_FILE, csv_reader.PIECE_BYTES = random.choice([USUAL_SIZES, (0, USUAL_SIZES[1]), (0, 32)])
    if random.random() < 0.6:
        for block in read_blocks(path, ReadOptions(from_format=form), block_bytes=random.choice([-1, -1, 1, 50])):
            require_sound(block)
    else:
        dispatch([*random.choice(COMMANDS).split(), path, "--from", form])


def c45(random):
    """A form feed parts the two files."""
    names, _, rows = Path(damaged_file("c45", random)).read_bytes().partition(b"\f")
    Path("input.names").write_bytes(names)
    Path("input.data").write_bytes(rows)
    require_sound(*read_blocks("input.names"))


def require_sound(data):
    """Compiled loops trust that every sparse column and every label's code is in range."""
    assert len(data.weights) == len(data)
    if isinstance(data.cells, SparseRows):
        assert ((data.cells.columns >= 0) & (data.cells.columns < len(data.attributes))).all()
    for index, attribute in enumerate(data.attributes):
        if not attribute.is_numeric:
            codes = data.column(index)
            assert not ((codes < 0) | (codes >= len(attribute.labels))).any()


def costs(random):
    assert read_costs(damaged_file("costs", random), Attribute("class", "nominal", ("a", "b"))).shape == (2, 2)
