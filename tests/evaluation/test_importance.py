import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import mixed_table

from wekalike.classifiers.bayes.naive_bayes import NaiveBayes
from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.parallel.threads import using_threads
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.evaluation.importance import Shuffling, importance
from wekalike.runs import classification


def measured(scheme, data, test_data=None, **testing):
    how = classification.Testing(no_training_statistics=True, **testing)
    run = classification.evaluate_classifier(scheme, data, how, test_data, needs_model=False, shuffling=Shuffling(3, 7))
    return importance(run.tests[-1].scores)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("name", ["NaiveBayes", "LinearRegression"])
def test_agrees_with_shuffling_whole_columns(name, sparse, monkeypatch):
    monkeypatch.setattr("wekalike.evaluation.importance._BLOCK_CELLS", 500)
    scheme, nominal = parse_scheme(name), name == "NaiveBayes"
    data, test = (mixed_table(seed=seed, nominal_class=nominal, missing=0.1) for seed in (0, 1))
    test, model = test.with_weights(1.0 + np.arange(90) % 4), scheme.fit(data)

    def error(column, order):
        predicted = model.predict(test.with_columns({column: (test.attributes[column], test.column(column)[order])}))
        if nominal:
            return np.average(predicted.argmax(axis=1) != test.targets(), weights=test.weights)
        return np.sqrt(np.average((predicted[:, 0] - test.targets()) ** 2, weights=test.weights))

    random = JavaRandom(7)
    orders = [random.permutation(90) for _ in range(3)]
    rises = np.array([[error(column, order) for order in orders] for column in range(5)]) - error(0, slice(None))
    found = measured(scheme, data, replace(test, cells=SparseRows.of(test.cells)) if sparse else test)
    assert found.columns[0] == rises.mean(axis=1).argmax()
    assert_allclose(found.mean, rises.mean(axis=1)[found.columns], atol=1e-9)
    assert_allclose(found.deviation, rises.std(axis=1, ddof=1)[found.columns], atol=1e-9)


def test_each_fold_is_trained_once_and_threads_change_nothing(monkeypatch):
    sizes, train = [], NaiveBayes.train
    monkeypatch.setattr(NaiveBayes, "train", lambda self, data: sizes.append(len(data)) or train(self, data))
    with using_threads(1):
        alone = measured(NaiveBayes(), mixed_table(), folds=3)
    assert sizes == [60, 60, 60]
    with using_threads(4):
        assert measured(NaiveBayes(), mixed_table(), folds=3).mean.tolist() == alone.mean.tolist()


def test_folds_of_one_row_still_show_what_matters():
    found = measured(NaiveBayes(), mixed_table(rows=30).select([2, 0, 5]), folds=30)
    assert found.columns.tolist() == [1, 0]
    assert found.mean[0] > 0.3


def test_a_column_that_a_model_only_memorises_gets_no_credit():
    data = mixed_table(rows=300).select([2, 5])
    with pytest.warns(UserWarning, match="no better than ZeroR"):
        assert abs(measured(parse_scheme("IBk"), data).mean[0]) < 0.1


def test_the_report_shows_it_in_every_format(cli):
    command = "classify NaiveBayes datasets/iris.arff --id 1 --importance"
    assert "=== Permutation importance ===" in cli(command).out
    assert cli(f"{command} --format csv").out.startswith("column,name,mean,deviation\n4,petalwidth,")
    cli(f"{command} -d m.model")
    saved = json.loads(cli("classify -l m.model -T datasets/iris.arff --importance --shuffles 2 --format json").out)
    assert (saved["importance"]["shuffles"], len(saved["importance"]["columns"])) == (2, 3)


@pytest.mark.parametrize("words", ["--importance -no-cv", "--importance -p 0", "--shuffles 3"])
def test_options_that_would_hide_it_are_refused(cli, words):
    assert "--importance" in cli(f"classify ZeroR datasets/iris.arff {words}", 2).err


def test_a_wide_table_takes_few_predictions_and_a_trees_columns_keep_their_exact_figures(monkeypatch):
    cells = np.random.default_rng(0).normal(size=(60, 900))
    columns = [(Attribute(f"x{i}"), values) for i, values in enumerate(cells.T)]
    target = Attribute("y", "nominal", ("a", "b")), 1.0 * (cells[:, 700] > 0)
    data, scheme = Dataset.from_columns("wide", [*columns, target]).with_class(900), parse_scheme("DecisionStump")
    model_type, sizes = type(scheme.fit(data)), []
    predict = model_type.predict
    monkeypatch.setattr(model_type, "predict", lambda self, rows: sizes.append(len(rows)) or predict(self, rows))
    with pytest.warns(UserWarning, match="gives the class away"):
        found, rows_predicted = measured(scheme, data, folds=2), sum(sizes)
        monkeypatch.setattr("wekalike.evaluation.importance.MOST_COLUMNS", 900)
        exact = measured(scheme, data, folds=2)
    assert found.columns[0] == 700 and found.mean.tolist() == exact.mean.tolist()
    assert rows_predicted < 60 * 3 * 900 / 4
