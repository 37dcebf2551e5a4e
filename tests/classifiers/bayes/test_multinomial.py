import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import MultinomialNB
from tables import from_arff

import wekalike
from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import DataError


def table(columns, rows):
    data = from_arff(
        "@relation r\n" + "".join(f"@attribute {each}\n" for each in columns) + "@data\n" + "\n".join(rows)
    )
    return data.with_class(len(columns) - 1)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_weighted_counts_give_the_probabilities_of_scikit_learn(is_sparse):
    random = np.random.default_rng(0)
    counts, classes, weights = random.poisson(0.6, (60, 8)), np.arange(60) % 3, random.random(60)
    columns = [(Attribute(f"word{i}"), counts[:, i]) for i in range(8)]
    data = Dataset.from_columns("r", [(Attribute("kind", "nominal", tuple("abc")), classes), *columns])
    data = (data.as_sparse() if is_sparse else data).with_class(0).with_weights(weights)
    priors = (np.bincount(classes, weights) + 1) / (weights.sum() + 3)
    expected = MultinomialNB(class_prior=priors).fit(counts, classes, weights).predict_proba(counts)
    assert_allclose(wekalike.scheme("NaiveBayesMultinomial").fit(data).predict(data), expected)


def test_a_missing_count_is_zero():
    columns = ["x numeric", "y numeric", "class {a,b}"]
    model = wekalike.scheme("NaiveBayesMultinomial").fit(table(columns, ["3,0,a", "0,3,b"]))
    assert_allclose(model.predict(table(columns, ["3,?,a"])), [[64 / 65, 1 / 65]])


def test_a_class_whose_words_were_all_dropped_does_not_fit_every_word():
    data = table(["text string", "class {a,b}"], ["x,a"] * 3 + ["v,b", "w,b", "y,b", "z,b"])
    assert (
        wekalike.scheme("NaiveBayesMultinomialText").fit(data).predict(data).argmax(axis=1).tolist()
        == [0] * 3 + [1] * 4
    )


def test_labels_stand_in_for_text_and_numbers_do_not():
    rows, scheme = ["'very good',a", "'very bad',b"] * 3, wekalike.scheme("NaiveBayesMultinomialText")
    text, labels = (table([f"t {kind}", "class {a,b}"], rows) for kind in ("string", "{'very good','very bad'}"))
    with pytest.warns(UserWarning, match="reads these labels as text"):
        assert_allclose(scheme.fit(labels).predict(labels), scheme.fit(text).predict(text))
    with pytest.raises(DataError, match="no text column"):
        scheme.fit(table(["x numeric", "class {a,b}"], ["1,a", "2,b"]))
