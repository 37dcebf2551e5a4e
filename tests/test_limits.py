"""Input past a limit is refused with advice, in a process that has little memory and little time."""

import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from wekalike.core import limits

resource = pytest.importorskip("resource", reason="this system cannot cap a process")

MEMORY, SECONDS = 2**30, 20
RUN = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))
resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS}, {SECONDS}))
from wekalike.cli.main import run
run()
"""
LOG_LINE = '192.0.2.1 - - [04/Mar/2024:08:02:00 +0100] "GET / HTTP/1.1" 200 5 "-" "{}"\n'


def refusal(command, *words):
    done = subprocess.run(
        [sys.executable, "-c", RUN, command, "--threads", "1", *words], capture_output=True, text=True
    )
    assert done.returncode in (1, 2), done.stderr
    assert "Traceback" not in done.stderr and len(done.stderr) < 1000
    message = done.stderr.strip().splitlines()[-1]
    assert ". " in message, "a second sentence says what to do"
    return message


def numbered(pattern, count):
    return "".join(map(pattern.format, range(count)))


TOO_WIDE = {
    "arff": lambda count: numbered("@attribute a{} real\n", count) + "@data\n",
    "csv": lambda count: numbered("a{},", count) + "z\n" + "1," * count + "1\n",
    "libsvm": lambda count: f"1 {count}:1\n",
    "baskets": lambda count: numbered("a{}\n", count),
}


@pytest.mark.parametrize("form", TOO_WIDE)
def test_too_many_columns(form, workdir):
    (workdir / "data").write_text(TOO_WIDE[form](limits.MOST_COLUMNS + 1))
    assert str(limits.MOST_COLUMNS) in refusal("describe", "data", "--from", form)


TOO_MANY_LABELS = {
    "arff": lambda count: "@attribute a {" + numbered("{:x},", count) + "z}\n@data\n",
    "csv": lambda count: "a\n" + numbered("v{:x}\n", count + 1),
}


@pytest.mark.parametrize("form", TOO_MANY_LABELS)
def test_too_many_labels(form, workdir):
    (workdir / "data").write_text(TOO_MANY_LABELS[form](limits.MOST_LABELS))
    assert f"{limits.MOST_LABELS} labels" in refusal("describe", "data", "--from", form, "--nominal", "1")


TOO_MANY_CLASSES = {
    "arff": lambda count: "@attribute a {" + numbered("{},", count) + "z}\n@data\n" + numbered("{}\n", count),
    "csv": lambda count: "a\n" + numbered("v{}\n", count + 1),
    "libsvm": lambda count: numbered("{} 1:1\n", count + 1),
}


@pytest.mark.parametrize("form", TOO_MANY_CLASSES)
def test_too_many_classes(form, workdir):
    (workdir / "data").write_text(TOO_MANY_CLASSES[form](limits.MOST_CLASSES))
    message = refusal("classify", "ZeroR", "data", "--from", form, "--nominal", "last")
    assert f"limit is {limits.MOST_CLASSES}" in message


TOO_LONG = {
    "arff value": "@attribute a string\n@data\n{}\n",
    "arff label": "@attribute a {{{}}}\n@data\n",
    "arff name": "@attribute {} real\n@data\n1\n",
    "csv name": "a,{}\n1,2\n",
    "csv value": "a,b\n1,2\n3,{}\n",
    "baskets item": "a,b\n{}\n",
    "access-log agent": LOG_LINE,
}


@pytest.mark.parametrize("place", TOO_LONG)
def test_too_long_a_value(place, workdir):
    (workdir / "data").write_text(TOO_LONG[place].format("x" * (limits.LONGEST_FIELD + 1)))
    assert "16 MB" in refusal("describe", "data", "--from", place.split()[0])


@pytest.mark.parametrize("form", ["parquet", "db"])
def test_too_long_a_value_in_a_typed_source(form, workdir):
    import sqlite3

    import pyarrow.parquet

    value = "x" * (limits.LONGEST_FIELD + 2)
    if form == "parquet":
        pyarrow.parquet.write_table(pyarrow.table({"a": [value]}), "data.parquet")
    else:
        with sqlite3.connect("data.db") as database:
            database.execute("create table t as select ? as a", [value])
    assert "16 MB" in refusal("describe", f"data.{form}", *["--query", "select * from t"] * (form == "db"))


@pytest.mark.parametrize("depth", [limits.DEEPEST_NESTING + 1, 3000])
def test_too_deep_a_nest_of_schemes(depth, workdir):
    nest = ["-W", "FilteredClassifier", "--"] * depth
    words = ["classify", "FilteredClassifier", "datasets/iris.arff", *nest]
    assert f"more than {limits.DEEPEST_NESTING} deep" in refusal(*words)


def write_model(document, **members):
    with zipfile.ZipFile("m.model", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.json", document)
        for name, content in members.items():
            archive.writestr(name, content)


def model_refusal():
    return refusal("predict", "m.model", "datasets/iris.arff")


ONE_ARRAY = json.dumps({"format": 1, "trained": {"array": 0}})


@pytest.mark.parametrize("member, size", [("0.npy", limits.LARGEST_MODEL + 1), ("model.json", 2**30)])
def test_a_model_that_declares_too_large_a_size(member, size, workdir):
    with zipfile.ZipFile("m.model", "w") as archive:
        archive.writestr("model.json", ONE_ARRAY)
        archive.writestr("0.npy", "")
        archive.getinfo(member).file_size = size
    assert "limit" in model_refusal()


def array_header(count):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": (count,)})
    return stream.getvalue()


def test_an_array_that_declares_a_huge_shape(workdir):
    write_model(ONE_ARRAY, **{"0.npy": array_header(10**12)})
    assert "damaged" in model_refusal()


def test_one_array_named_many_times(workdir):
    document = json.dumps({"format": 1, "trained": [{"array": 0}] * 1000})
    write_model(document, **{"0.npy": array_header(10**6) + bytes(8 * 10**6)})
    assert "damaged" in model_refusal()


def test_a_document_that_unpacks_to_more_than_it_declares(workdir):
    with zipfile.ZipFile("m.model", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("model.json", "w") as member:
            for _ in range(MEMORY // 2**24 * 5 // 8):
                member.write(bytes(2**24))
        archive.getinfo("model.json").file_size = 100
    assert "damaged" in model_refusal()


@pytest.mark.parametrize("depth", [400, 10**6])
def test_a_deeply_nested_document(depth, workdir):
    write_model('{"format": 1, "trained": ' + "[" * depth + "]" * depth + "}")
    assert "damaged" in model_refusal()
