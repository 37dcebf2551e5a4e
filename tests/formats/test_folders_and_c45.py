"""Folders of texts, and C4.5's pair of files."""

import pytest

from wekalike.formats.reading import read_blocks


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_the_classes_take_turns_and_strays_are_left_out(cli, workdir):
    texts = {"b/1": "café crème brûlée".encode("cp1252"), "a/2": "zwölf".encode("utf-16"), "a/1": "one", "a/3": "x"}
    write(workdir / "m", texts | {"a/.DS_Store": b"\0\1", "README": "about", "b/old/9": "deep"})
    done = cli("convert m --to csv")
    assert done.out == "text,filename,class\none,1,a\ncafé crème brûlée,1,b\nzwölf,2,a\nx,3,a\n"
    assert "README" in done.err and "old" in done.err and "guess: m/b/1." in done.err


def test_wekas_loader(cli, workdir):
    write(workdir / "m", {"a/1": "it's\n"})
    (workdir / "m/empty").mkdir()
    lines = cli("weka.core.converters.TextDirectoryLoader -dir m -F -charset UTF-8").out.splitlines()
    assert lines[0] == "@relation " + str(workdir / "m").replace("/", "_")
    assert lines[4:] == ["@attribute @@class@@ {a,empty}", "", "@data", "", f"'it\\'s\\n',{workdir}/m/a/1,a"]


def test_a_large_folder_comes_in_blocks(workdir):
    blocks = list(read_blocks("datasets/mail", block_bytes=1000))
    assert len(blocks) > 2 and sum(map(len, blocks)) == 24


@pytest.mark.parametrize(
    "name, content, message", [("a/1.png", b"PNG\0\0", "not plain text"), ("a/1.csv", "x\n1\n", "tables")]
)
def test_other_files_are_not_taken_for_texts(cli, workdir, name, content, message):
    write(workdir / "m", {name: content})
    assert message in cli("convert m", 1).err


NAMES = "| about\nyes, no.\n\nage: continuous.\ncode: ignore.\nskin: pale red, 'a,b'. | two\n"


@pytest.mark.parametrize("command", ["convert t.names", "weka.core.converters.C45Loader t.data"])
def test_c45(cli, workdir, command):
    write(workdir, {"t.names": NAMES, "t.data": "1.5, 7, pale red, no.\r\n\n?,x,'a,b',yes | note\n"})
    assert cli(f"{command} --to csv").out == 'age,skin,Class\n1.5,pale red,no\n,"a,b",yes\n'


def test_c45_with_a_column_as_the_class(cli, workdir):
    write(workdir, {"t.names": "age.\nid: label.\nage: continuous.\nsex: f, m.\n", "t.test": "x,30,m\n"})
    assert cli("convert t.test --from c45 --to csv").out == "sex,age\nm,30\n"


@pytest.mark.parametrize(
    "row, message", [("x,7,'a,b',no", "line 2, column 'age': 'x' is not a number"), ("1,2", "line 2: the row has 2")]
)
def test_c45_mistakes_have_a_place(cli, workdir, row, message):
    write(workdir, {"t.names": NAMES, "t.data": f"\n{row}\n"})
    assert message in cli("convert t.names", 1).err
