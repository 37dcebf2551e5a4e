import csv
import io
import json

import pytest

from wekalike.formats.csv.writer import csv_report
from wekalike.formats.models.model_file import load_model
from wekalike.runs.prediction import Prediction


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def members(cli, workdir):
    """Members of less than a year leave."""
    lines = [f"m{months:02},{['basic', 'pro'][months % 2]},{months},{int(months < 12)}" for months in range(1, 25)]
    (workdir / "train.csv").write_text("\n".join(["member,plan,months,left", *lines]))
    (workdir / "new.csv").write_text("Months,note,member,plan\n30,hi,007,pro\n2,,=1+1,team\n")
    return cli("classify J48 train.csv -d members.model")


def test_ids_and_a_class_of_whole_numbers_are_recognised(members):
    assert "they hold free text, or a different value in every row: member." in members.err
    assert "taken as the labels 0, 1." in members.err
    assert "months <= 11: 1 (11.0)" in members.out


def test_new_rows_are_matched_by_name_and_keep_their_ids(members, cli):
    outcome = cli("predict members.model new.csv")
    assert outcome.out == """member,predicted,p_0,p_1\n007,0,1,0\n"'=1+1",1,0,1\n"""
    assert outcome.err == "Note: Column 'plan' has 1 value not seen in training, counted as missing: team.\n"
    assert cli("classify -l members.model -T new.csv --format csv").out == outcome.out


def test_keep_adds_the_inputs_as_they_were(members, cli, workdir):
    cli("predict members.model new.csv --keep -o scored.csv --quiet")
    assert (workdir / "scored.csv").read_text().splitlines()[2] == """"'=1+1",1,0,1,2,,team"""


def test_rows_without_ids_are_numbered(members, cli, workdir):
    (workdir / "new.csv").write_text("plan,months\npro,1\npro,20\n")
    assert cli("predict members.model new.csv").out == "row,predicted,p_0,p_1\n1,1,0,1\n2,0,1,0\n"


def test_an_absent_input_is_named(members, cli, workdir):
    (workdir / "new.csv").write_text("plan,member\npro,m1\n")
    assert "needs the column 'months'" in cli("predict members.model new.csv -o scored.csv", 1).err
    assert not (workdir / "scored.csv").exists()


def test_a_named_id_is_never_learned_from_nor_saved(cli, workdir):
    lines = [f"{7000 + i},{i % 3},{'ab'[i >= 10]}" for i in range(20)]
    (workdir / "leak.csv").write_text("\n".join(["number,x,class", *lines]))
    assert "number <=" in cli("classify J48 leak.csv").out
    assert "number <=" not in cli("classify J48 leak.csv --id number -d m.model").out
    assert load_model("m.model").header.attributes[0].labels == ()
    assert rows_of(cli("predict m.model leak.csv").out)[3]["number"] == "7003"


def test_cross_validated_predictions_are_in_file_order_with_their_fold(cli):
    command = "classify J48 datasets/iris.arff -x 3"
    rows = rows_of(cli(f"{command} --format csv").out)
    assert [int(row["row"]) for row in rows] == list(range(1, 151))
    assert sorted(row["fold"] for row in rows) == sorted("123" * 50)
    summary = json.loads(cli(f"{command} --format json").out)["tests"][-1]["summary"]
    assert sum(row["predicted"] == row["actual"] for row in rows) == summary["correct"]


@pytest.mark.parametrize("training", ["cluster EM -N 3", "cluster -N 4 -c vtype", "classify LinearRegression -c pax"])
def test_blocks_give_what_one_pass_gives(cli, training, monkeypatch):
    monkeypatch.setattr("wekalike.formats.csv.reader.PIECE_BYTES", 512)
    cli(f"{training} -t datasets/vehicles.csv -d m.model")
    trained = load_model("m.model")
    tables = list(Prediction().tables(trained, "datasets/vehicles.csv", 2000))
    assert len(tables) > 2
    pieces = [piece for n, table in enumerate(tables) for piece in csv_report(table, with_header=n == 0)]
    whole = rows_of(cli("predict m.model datasets/vehicles.csv").out)
    for got, want in zip(rows_of(b"".join(pieces).decode()), whole, strict=True):
        assert float(got["predicted"]) == pytest.approx(float(want["predicted"]))
        assert next(iter(got.values())) == next(iter(want.values()))


def test_every_absent_column_is_named_at_once(members, cli, workdir):
    (workdir / "few.csv").write_text("member,month\nm1,3\n")
    assert "columns 'plan', 'months', which the new data lacks. Did you mean month?" in (
        cli("predict members.model few.csv", 1).err
    )


def test_rows_without_any_input_get_one_notice(members, cli, workdir):
    (workdir / "gaps.csv").write_text("member,plan,months,left\na,,3,\nb,pro,,\nc,,,1\n,,,\n")
    assert "Every input is missing in 2 rows, first in row 3." in cli("predict members.model gaps.csv").err
    columns = "@relation r\n@attribute plan {basic,pro}\n@attribute months numeric\n@data\n"
    (workdir / "gaps.arff").write_text(columns + "{0 ?}\n{0 ?,1 ?}\n{}\n")
    assert "Every input is missing in row 2." in cli("predict members.model gaps.arff").err


def test_one_text_is_scored_as_it_is_in_a_folder(cli, workdir):
    cli("classify NaiveBayesMultinomialText datasets/mail -no-cv -d spam.model")
    (workdir / "box").mkdir()
    (workdir / "box/m.txt").write_text("Content-Type: text/plain\n\nClaim a prize, now\nclick, win, claim\n")
    assert cli("predict spam.model box/m.txt").out == cli("predict spam.model box").out
    for header in ("id,Text", "id, text", 'id, "text" '):
        (workdir / "table.txt").write_text(f"{header}\n1,claim a prize\n2,meet at noon\n")
        assert len(rows_of(cli("predict spam.model table.txt").out)) == 2
    (workdir / "empty.txt").write_text("")
    assert "there are no rows" in cli("predict spam.model empty.txt", 1).err
