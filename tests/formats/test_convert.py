import gzip
import os
import subprocess
import sys

import pytest

CSV = "size,kind\n1.123456789,a b\n,c\n"
ARFF = "@relation t\n\n@attribute size numeric\n@attribute kind {'a b',c}\n\n@data\n\n1.123456789,'a b'\n?,c\n"
CONVERTERS = "weka.core.converters"


@pytest.fixture(autouse=True)
def files(workdir):
    (workdir / "t.csv").write_text(CSV)
    (workdir / "t.arff").write_text(ARFF)


def test_formats_follow_endings_and_options(cli, workdir):
    assert cli("convert t.csv").out == ARFF
    assert cli("convert t.arff --to csv").out == CSV
    cli("convert t.arff out.TSV.gz")
    assert gzip.decompress((workdir / "out.TSV.gz").read_bytes()).decode() == CSV.replace(",", "\t")
    cli("convert t.csv --output sparse.arff --to sparse-arff")
    assert (workdir / "sparse.arff").read_text().endswith("{0 1.123456789}\n{0 ?,1 c}\n")
    assert cli("convert sparse.arff --to dense-arff").out == ARFF


def test_a_pipe_in_and_out():
    command = [sys.executable, "-m", "wekalike", "convert", "-", "-", "--to", "csv"]
    assert subprocess.run(command, input=gzip.compress(ARFF.encode()), capture_output=True).stdout == CSV.encode()


def test_small_files_import_no_large_library():
    script = "import sys; from wekalike.cli.main import main; main(['convert', 't.csv', 'u.arff']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "numpy" in modules and not {"pyarrow", "pandas", "charset_normalizer"} & set(modules)


def test_wekas_loader_options(cli, workdir):
    (workdir / "u.csv").write_text("1:x:31/01/2024:007:'b'\n2:none:01/02/2024:8:'a'\n")
    options = '-H -F : -N 1 -S 2 -D 3 -format dd/MM/yyyy -R 4 -L last:a,b -M none -E "\'" -B 5'
    assert cli(f"{CONVERTERS}.CSVLoader u.csv {options}").out.split("\n")[2:] == [
        *("@attribute att1 {1,2}", "@attribute att2 string", "@attribute att3 date dd/MM/yyyy"),
        *("@attribute att4 numeric", "@attribute att5 {a,b}", "", "@data", ""),
        *("1,x,31/01/2024,7,b", "2,?,01/02/2024,8,a", ""),
    ]


def test_wekas_savers(cli, workdir):
    assert cli(f"{CONVERTERS}.CSVSaver -i t.arff").out == "size,kind\n1.123456789,'a b'\n?,c\n"
    assert cli(f"{CONVERTERS}.CSVSaver -i t.arff -N -F ';' -M NA -decimal 2").out == "1.12;'a b'\nNA;c\n"
    cli(f"{CONVERTERS}.ArffSaver -i t.csv -o out.csv")
    assert (workdir / "out.csv").read_text() == ARFF
    assert cli(f"{CONVERTERS}.LibSVMSaver -i datasets/iris.arff -c 1").out.startswith("5.1 2:3.5 3:1.4 4:0.2\n")
    assert "XRFFSaver is not supported" in cli(f"{CONVERTERS}.XRFFSaver -i t.arff", 2).err


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("datasets/irs.arff out.csv", 1, "Did you mean datasets/iris.arff?"),
        ("datasets out.csv", 1, "folder"),
        ("t.csv out.xlsx", 2, "cannot be written"),
        ("t.csv t.csv", 2, "input of this run"),
        ("t.csv out.libsvm", 1, "missing values in 'size'"),
        ("t.csv out.arff --numeric kind", 1, "t.csv, line 2, column 'kind'"),
        ("t.csv out.arff --sample 0", 2, "a number of rows"),
        ("t.csv out.arff --query x", 2, "neither"),
        ("t.arff out.csv --sheet x", 2, "--sheet"),
    ],
)
def test_failures_leave_no_file(cli, words, code, message):
    assert message in cli(f"convert {words}", code).err
    assert sorted(os.listdir()) == ["datasets", "t.arff", "t.csv"]


def test_weights_are_not_dropped_unasked(cli, workdir):
    (workdir / "w.arff").write_text(ARFF.replace("?,c", "?,c,{2}"))
    assert "--drop-weights" in cli("convert w.arff --to csv", 1).err
    assert cli("convert w.arff --to csv --drop-weights").out == CSV
