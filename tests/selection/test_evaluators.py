import numpy as np
import pytest
from scipy.stats import chi2_contingency
from tables import mixed_table

import wekalike
from wekalike.core.data import Attribute, Dataset


def scores(text, data):
    return wekalike.scheme(text).fit(data).scores


def test_chi_squared_is_scipys():
    data = mixed_table()
    table = np.histogram2d(data.column(3), data.targets(), 3)[0]
    assert scores("ChiSquaredAttributeEval", data)[3] == pytest.approx(chi2_contingency(table).statistic)


def test_relief_finds_columns_that_matter_only_together_whatever_their_units():
    x = np.random.default_rng(0).random((300, 4))
    columns = [(Attribute(f"x{i}"), x[:, i] * 1e-9) for i in range(4)]
    target = Attribute("y", "nominal", ("a", "b")), (x[:, 0] > 0.5) ^ (x[:, 2] > 0.5)
    found = scores("ReliefFAttributeEval", Dataset.from_columns("xor", [*columns, target]).with_class(4))
    assert min(found[[0, 2]]) > 5 * max(abs(found[[1, 3]]))


def test_a_constant_class_correlates_with_nothing():
    data = mixed_table(nominal_class=False)
    assert not scores("CorrelationAttributeEval", data.with_columns({5: (data.header.target, np.full(90, 5.0))})).any()


def test_a_backward_ranking_puts_the_best_columns_first(cli):
    chosen = cli('select CfsSubsetEval datasets/iris.arff -s "GreedyStepwise -B -R -N 2"').out.splitlines()[-1]
    assert chosen in ("Selected attributes: 3,4 : 2", "Selected attributes: 4,3 : 2")


def test_a_wrapper_selects_by_f_measure(cli):
    assert "petal" in cli("select WrapperSubsetEval datasets/iris.arff -E f-meas -B J48").out.rpartition("Selected")[2]


def test_a_subset_is_tested_on_another_file(cli):
    line = "select ClassifierSubsetEval datasets/iris.arff -s GreedyStepwise -B J48 "
    merits = [cli(line + test).out.partition("Merit")[2].splitlines()[0] for test in ("-T", "-H datasets/iris.arff")]
    assert merits[0] == merits[1]


def test_components_can_feed_a_classifier(cli):
    out = cli('classify J48 datasets/iris.arff --filter "AttributeSelection -E PrincipalComponents"').out
    assert "-0.581petallength" in out


@pytest.mark.parametrize("name", ["iris", "weather.nominal"])
def test_the_filter_makes_components_when_no_class_is_named(cli, name):
    line = f"filter AttributeSelection -E PrincipalComponents datasets/{name}.arff"
    assert cli(line).out == cli(f"{line} -c last").out


def test_components_are_not_compared_between_folds(cli):
    assert "Remove -x" in cli("select PrincipalComponents datasets/iris.arff -x 3", 2).err


def test_a_wrapper_keeps_the_rows_of_a_repeating_id_together(cli, workdir):
    """Each person's height tells who it is, and nothing about another person's class."""
    rows = "".join(f"p{person},{person},{'ab'[person % 2]}\n" for person in range(20) for _ in range(6))
    (workdir / "t.csv").write_text("person,height,y\n" + rows)
    command = "select WrapperSubsetEval t.csv {} person -s GreedyStepwise -B IBk"
    assert "Selected attributes: 1 : 1" in cli(command.format("--ignore")).out
    assert "Selected attributes: \n" in cli(command.format("--id")).out


def test_a_wrapper_judges_a_classifier_by_its_own_threshold(cli):
    """So low a threshold calls every row positive, and 268 of the 768 are."""
    command = "select ClassifierSubsetEval datasets/diabetes.arff -s GreedyStepwise -T -B Thresholded"
    assert "found:    0.349" in cli(f"{command} -- --cut 1e-300 -W NaiveBayes").out
