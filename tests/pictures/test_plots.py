"""The words in each SVG show that the right thing was drawn."""

import re
from xml.etree import ElementTree

import pytest

IRIS = "datasets/iris.arff"
PLOTS = [
    (f"classify J48 {IRIS}", "confusion", {"49", "47", "48", "Iris-setosa", "Predicted"}),
    (f"classify J48 {IRIS}", "roc", {"Iris-versicolor (area 0.952)"}),
    (f"classify J48 {IRIS}", "precision-recall", {"Iris-versicolor (area 0.880)"}),
    (f"classify J48 {IRIS} --filter Normalize --importance", "importance", {"petalwidth"}),
    (f"classify J48 {IRIS} -p 0", "tree", {"<= 0.6", "Iris-virginica (46.0/1.0)"}),
    (f"classify LibSVM {IRIS} --plot-columns sepallength,2", "boundary", {"sepalwidth", "Support vector"}),
    ("classify LinearRegression datasets/cpu.arff -o -v", "predictions", {"Actual class", "Predicted class"}),
    (f"classify MultilayerPerceptron {IRIS} -V 20 -x 2", "epochs", {"Training", "Validation"}),
    (f"cluster {IRIS} -N 3 -c last", "points", {"petallength", "petalwidth", "0", "1", "2"}),
    ("cluster datasets/weather.nominal.arff", "points", {"0", "1"}),
    (f"cluster {IRIS} -N 2-4", "k", {"Error", "Silhouette"}),
    (f"cluster HierarchicalClusterer {IRIS}", "dendrogram", {"Distance at the merge"}),
    (f"cluster SelfOrganizingMap {IRIS} --width 2 --height 1 --ignore 1,2,5", "u-matrix", {"Column of the map"}),
    ("cluster Cobweb datasets/weather.nominal.arff", "tree", {"0 (14)", "6 (4)", "21 (1)"}),
    ("associate datasets/vote.arff", "rules", {"Confidence", "Lift"}),
    ("associate datasets/weather.nominal.arff --itemsets closed", "itemsets", {"play=yes"}),
    ("forecast datasets/sales.csv --holdout 12", "forecast", {"sales", "Forecast of the held-out points"}),
    (f"experiment {IRIS} --scheme ZeroR --scheme J48 --repeats 1", "scores", {"Better than the first scheme"}),
    (f"experiment {IRIS} --scheme J48 --repeats 1 --learning-curve", "learning-curve", {"Training rows"}),
    (f"experiment {IRIS} --scheme J48 --repeats 2 --bias-variance", "bias-variance", {"Bias", "Variance"}),
    ("describe datasets/weather.numeric.arff", "histograms", {"outlook", "sunny", "humidity", "yes", "no"}),
]


def words_in(path):
    return {"".join(text.itertext()) for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")}


@pytest.mark.parametrize(("command", "kind", "words"), PLOTS, ids=[kind for _, kind, _ in PLOTS])
def test_each_kind_of_picture(cli, command, kind, words):
    cli(f"{command} --plot p.svg --plot-kind {kind}")
    assert words <= words_in("p.svg")


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")])
def test_each_format_is_repeatable_and_leaves_the_report_alone(cli, workdir, ending, start):
    reports = [cli(f"describe {IRIS} --plot {name}.{ending}").out for name in "ab"]
    assert (workdir / f"a.{ending}").read_bytes() == (workdir / f"b.{ending}").read_bytes()
    assert (workdir / f"a.{ending}").read_bytes().startswith(start)
    assert reports[0] == cli(f"describe {IRIS}").out


def test_many_rows_and_classes_give_a_small_page(cli, workdir):
    cli("generate blobs b.csv --rows 60000 --clusters 30")
    cli("classify NaiveBayes b.csv -no-cv --html page.html")
    assert (workdir / "page.html").stat().st_size < 2_000_000
    assert "A sample of 2,000 of the 60,000 rows" in (workdir / "page.html").read_text()


@pytest.mark.parametrize("rows", ["1,a", "?,a\n?,b", "5,a\n5,a\n5,?"])
@pytest.mark.parametrize("command", ["classify ZeroR -no-cv", "classify ZeroR -no-cv -c 1", "cluster", "describe"])
def test_next_to_no_data_still_gives_a_page(cli, workdir, command, rows):
    (workdir / "t.arff").write_text(f"@relation t\n@attribute x real\n@attribute c {{a,b}}\n@data\n{rows}\n")
    if "-c 1" in command and rows.startswith("?"):
        assert "no rows with a known class" in cli(f"{command} t.arff --html -", 1).err
    else:
        assert re.fullmatch(r"<!doctype html>.*</html>\n", cli(f"{command} t.arff --html -").out, re.DOTALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--plot p.gif", ".png, .svg or .pdf"),
        ("--plot-kind roc", "Add --plot FILE."),
        ("--plot p.png --plot-kind dendrogram", "one of confusion, roc"),
        ("--plot p.png --plot-columns 1", "two input columns"),
    ],
)
def test_a_picture_that_cannot_be_had_is_explained(cli, workdir, options, message):
    assert message in cli(f"classify ZeroR {IRIS} {options}", 2).err
    assert not (workdir / "p.png").exists()


def test_a_log_axis_has_plain_numbers_between_the_powers_of_ten(cli, workdir):
    header = "@relation r\n" + "".join(f"@attribute {name} {{t}}\n" for name in "abcd") + "@data\n"
    (workdir / "r.arff").write_text(header + "t,t,?,?\n" * 790 + "?,?,t,t\n" * 15 + "t,?,?,?\n" * 195)
    cli("associate Apriori r.arff -M 0.01 -C 0.7 --plot r.svg")
    drawing = (workdir / "r.svg").read_text()
    assert "mathdefault" not in drawing
    assert ">0.02<" in drawing
