"""--derive, --where and --log-target, from the command line to a saved model's predictions."""

import csv
import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from wekalike.core.errors import DataError
from wekalike.formats.reading import ReadOptions, read_blocks

HOUSES = "datasets/houses.csv"
AGE = '--derive "age = year(sold) - built"'


def column(text, name):
    return [row[name] for row in csv.DictReader(io.StringIO(text))]


def predictions(cli, words):
    return np.array(column(cli(f"predict {words}").out, "predicted"), float)


def test_columns_are_derived_then_rows_picked_then_columns_dropped(cli, workdir):
    (workdir / "t.csv").write_text("x,y,z\n1,0,a\n2,4,b\n3,,a\n4,2,a\n")
    done = cli(
        """convert t.csv --to csv --derive "q = x / y" --derive "[is big] = q > 1" --where "z = 'a'" --ignore z,2 """
        """--derive "size = ifelse(x > 3, 'large', 'small')" --where "x > 0" """
    )
    assert done.out == "x,q,is big,size\n1,,,small\n3,,,small\n4,2,true,large\n"
    assert "keeps 3 of the 4 rows" in done.err and "'q' is missing in some rows" in done.err


def test_blocks_and_samples_keep_the_rows_numbers(workdir):
    (workdir / "t.csv").write_text("n\n" + "".join(f"{n}\n" for n in range(1, 201)))
    for sample in (None, "20"):
        blocks = list(read_blocks("t.csv", ReadOptions(where="n > 150", sample=sample), block_bytes=64))
        assert sum(map(len, blocks)) == int(sample or 50)
        assert all(block.row_numbers().tolist() == block.column(0).tolist() for block in blocks)


def test_a_model_derives_again_and_scores_every_row(cli, workdir):
    cli(f"convert {HOUSES} ready.csv {AGE} --ignore built,sold")
    cli('classify LinearRegression ready.csv -c price --where "price > 0" -no-cv -d plain.model')
    cli(f'classify LinearRegression {HOUSES} {AGE} --ignore built,sold --where "price > 0" -no-cv -d m.model')
    expected = predictions(cli, "plain.model ready.csv")
    assert len(expected) == 300
    for file in (HOUSES, "ready.csv"):
        assert_allclose(predictions(cli, f"m.model {file}"), expected)
    assert len(predictions(cli, f'm.model {HOUSES} --where "age >= 0 and price = 0"')) == 8
    cli(f"convert {HOUSES} less.csv --ignore built")
    assert "derives 'age' from the column 'built'" in cli("predict m.model less.csv", 1).err


def test_new_rows_may_differ_in_order_and_spelling(cli, workdir):
    (workdir / "t.csv").write_text("city,day,y\n" + "Oslo,13/01/2024,11\nBergen,14/03/2024,3\nOslo,15/02/2024,12\n" * 3)
    (workdir / "new.csv").write_text("DAY,City\n01/04/2024,oslo\n01/05/2024,Paris\n")
    derived = "x = ifelse(a1 = 'Oslo', 10, 0) + month(a2)"
    cli(f'classify LinearRegression t.csv --derive "{derived}" --ignore city,day -no-cv -d m.model')
    assert_allclose(predictions(cli, "m.model new.csv"), [14, 5], atol=1e-4)


def test_a_derived_class_is_not_needed_in_new_rows(cli):
    cli(f'classify J48 {HOUSES} --derive "dear = price > 300000" -c dear --ignore price -T {HOUSES} -d m.model')
    assert set(column(cli("predict m.model datasets/houses-new.csv").out, "predicted")) <= {"true", "false"}


def test_a_derived_column_may_be_labels_or_the_group(cli):
    assert "@attribute y {2021,2022," in cli(f'convert {HOUSES} --derive "y = year(sold)" --nominal y').out
    report = cli(f'classify DecisionStump {HOUSES} --derive "y = year(sold)" --group y -x 5 -c last --format csv').out
    assert sorted(column(report, "actual")) == sorted(column(cli(f"convert {HOUSES} --to csv").out, "price"))
    assert len(set(zip(column(report, "y"), column(report, "fold"), strict=True))) == 5


@pytest.mark.parametrize(
    "words, message",
    [
        ('--derive "unit = price / area"', "'price' could be worked out from unit"),
        ('--derive "p = log(price)" -c p', "'p' could be worked out from price"),
        ('--derive "p = log(price)" --derive "u = price / area" -c p --ignore price', "worked out from u"),
        ('--derive "area = log(area)"', "already has a column"),
        ('--derive "log(area)"', "gives no name for the new column"),
        ("--where price", "true or false"),
        ('--where "prize > 0"', "Did you mean price"),
        ("--log-target -c district", "needs a numeric class"),
    ],
)
def test_leaks_and_mistakes_are_refused(cli, words, message):
    assert message in cli(f"classify REPTree {HOUSES} {words}", 2).err


@pytest.mark.parametrize("first, there, back", [(1, np.log, np.exp), (0, np.log1p, np.expm1)])
def test_log_target_is_measured_in_the_original_units(cli, workdir, first, there, back):
    x, y = np.arange(6.0), np.array([first, 3, 7, 30, 50, 200.0])
    (workdir / "t.csv").write_text("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    expected = back(np.polyval(np.polyfit(x, there(y), 1), x)).clip(0)
    report = cli("classify LinearRegression t.csv --numeric x --log-target -no-cv -d m.model --format json").out
    assert_allclose(predictions(cli, "m.model t.csv"), expected, rtol=1e-5)
    assert json.loads(report)["tests"][0]["summary"]["mean_absolute_error"] == pytest.approx(
        np.abs(expected - y).mean(), 1e-4
    )


def test_a_text_model_shows_its_telling_words_and_not_every_line(cli):
    command = "classify NaiveBayes datasets/mail --filter 'StringToWordVector -L' -no-cv"
    brief, full = cli(command).out, cli(f"{command} --full-model").out
    assert brief.count("\n") < 100 < 1000 < full.count("\n")
    words = json.loads(cli(f"{command} --format json").out)["model"]["telling_words"]
    assert "claim" in words["spam"] and "claim" not in words["personal"]
    assert ", ".join(words["spam"]) in brief


def test_batch_mode_and_dense_rows(cli, workdir):
    (workdir / "t.arff").write_text("@relation t\n@attribute x real\n@attribute y real\n@data\n{0 1}\n{1 2}\n")
    assert cli("filter SparseToNonSparse t.arff").out.endswith("1,0\n0,2\n")
    assert cli("filter AddID -b -i t.arff -o first.arff -r t.arff").out.endswith("{0 3,1 1}\n{0 4,2 2}\n")


@pytest.mark.parametrize("form", ["csv", "parquet"])
@pytest.mark.parametrize(
    "condition",
    ["week = 1", "week + cost > 11", "cost < 2.6 and town = 'Oslo'", "day > '2024-01-15'", "month(day) = 2"],
)
def test_predict_picks_the_rows_that_convert_does(cli, workdir, form, condition):
    (workdir / "t.csv").write_text("x,y\n1,2\n2,4\n3,6.5\n")
    cli("classify LinearRegression t.csv -no-cv -d m.model")
    rows = "1;1;2,5;Oslo;2024-01-10\n2;10;1,25;Oslo;2024-02-01\n3;;3;Rome;\n4;1;10,5;Rome;2024-01-20\n"
    (workdir / "new.csv").write_text("x;week;cost;town;day\n" + rows)
    cli("convert new.csv new.parquet")
    picked = column(cli(f'convert new.csv --to csv --where "{condition}"').out, "x")
    assert 0 < len(picked) < 4
    assert column(cli(f'predict m.model new.{form} --where "{condition}"').out, "row") == picked


def test_columns_that_the_model_does_not_know_keep_their_spelling(cli, workdir):
    (workdir / "t.csv").write_text("x,y\n1,2\n2,4\n3,6.5\n")
    cli("classify LinearRegression t.csv -no-cv -d m.model")
    (workdir / "new.csv").write_text("x,code,n\n1,007,2\n2,008,2\n")
    for condition in ("code = 7", "code = '007' and n = 2"):
        scored = cli(f'predict m.model new.csv --keep --where "{condition}" --derive "sum = x + n + n"').out
        assert (column(scored, "code"), column(scored, "sum")) == (["007"], ["5"])


@pytest.mark.parametrize("condition", ["month(seen) = 2", "seen < '2020-02-15'", "seen = '2020-02-01'"])
def test_ambiguous_dates_that_the_model_does_not_know_need_an_order(cli, workdir, condition):
    (workdir / "t.csv").write_text("x,y\n1,2\n2,4\n3,6.5\n")
    cli("classify LinearRegression t.csv -no-cv -d m.model")
    (workdir / "new.csv").write_text("x,seen\n1,01/02/2020\n2,03/04/2020\n")
    command = f'predict m.model new.csv --where "{condition}"'
    assert "In the column 'seen', '01/02/2020' is ambiguous" in cli(command, code=1).err
    assert column(cli(f"{command} --date-order day").out, "row") == ["1"]
    assert column(cli("predict m.model new.csv --where \"seen = '03/04/2020'\"").out, "row") == ["2"]


def test_every_block_of_new_rows_reads_an_unknown_column_alike(workdir):
    (workdir / "t.csv").write_text("x,y\n1,2\n2,4\n")
    like = next(read_blocks("t.csv", ReadOptions())).header

    def sums(rows, **options):
        (workdir / "new.csv").write_text("x,h,m\n" + rows)
        blocks = list(read_blocks("new.csv", ReadOptions(derive=("s = h + m",), **options), like, block_bytes=64))
        assert len(blocks) > 1
        return {block.attributes[-1].is_numeric for block in blocks}

    plain, coded = "1,10,30\n" * 200_000, "1,09,05\n"
    assert sums(coded + plain) == {False}
    assert sums(plain + coded, numeric="h,m") == {True}
    assert sums(plain + coded, string="h,m") == {False}
    with pytest.raises(DataError, match="'h' holds one kind of value in its first rows"):
        sums(plain + coded)


def test_codes_that_the_model_does_not_know_keep_their_digits(cli, workdir):
    (workdir / "t.csv").write_text("x,y\n1,2\n2,4\n3,6.5\n")
    cli("classify LinearRegression t.csv -no-cv -d m.model")
    long = 12345678901234567891
    (workdir / "new.csv").write_text(f"x,zip,a,b\n1,01234,{long},{long}\n2,99999,{long},{long + 1}\n")
    scored = cli('predict m.model new.csv --where "a = b" --derive c=zip --derive d=a --id c,d').out
    assert (column(scored, "c"), column(scored, "d")) == (["01234"], [str(long)])
