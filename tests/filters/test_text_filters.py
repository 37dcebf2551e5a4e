import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer

from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.filters.columns.to_nominal import StringToNominal
from wekalike.filters.text import tokens
from wekalike.filters.text.word_vector import StringToWordVector


def documents(texts, classes=None):
    kinds = Attribute("c", "nominal", ("a", "b")), np.array(classes or [0] * len(texts))
    return Dataset.from_columns("t", [text_column("text", texts), kinds]).with_class(1)


def vectors(data, later=None, **options):
    fitted = StringToWordVector(**options).fit(data)
    result = fitted.apply_to_training(data) if later is None else fitted.apply(later)
    assert isinstance(result.cells, SparseRows)
    return dict(zip(result.header.names[1:], result.matrix().T[1:].tolist(), strict=True))


@pytest.mark.parametrize("lengths", [(1, 1), (1, 3), (2, 2)])
def test_counts_agree_with_scikit_learn_across_blocks(lengths, monkeypatch):
    monkeypatch.setattr(tokens, "_BLOCK_CHARACTERS", 200)
    monkeypatch.setattr("wekalike.filters.text.word_vector._BLOCK_WORDS", 20)
    random = np.random.default_rng(0)
    pieces = ["Cat ", "cat, ", "été. ", "ÉTÉ!", "日本 ", "x", "y\n", "  ", "(z)", "😀 "]
    texts = ["".join(random.choice(pieces, size)) for size in random.integers(12, size=80)]
    peer = CountVectorizer(token_pattern=r"[^ \n.,()!]+", ngram_range=lengths)
    counts = peer.fit_transform(texts).toarray().T.tolist()
    tokenizer = f"NGramTokenizer -min {lengths[0]} -max {lengths[1]}"
    ours = vectors(documents(texts), counts=True, lower_case=True, tokenizer=tokenizer, word_count=10**6)
    assert ours == dict(zip(peer.get_feature_names_out(), counts, strict=True))


def test_idf_counts_a_word_in_every_class():
    data = documents(["x x w", "x", "y y y x", "z"], [0, 0, 1, 1])
    assert vectors(data, word_count=1, idf=True)["x"][0] == pytest.approx(math.log(4 / 3))


def test_a_word_may_equal_a_columns_name():
    assert vectors(documents(["c d", "d"])) == {"c_": [1, 0], "d": [1, 1]}


def test_later_rows_bring_their_own_texts():
    later = documents(["new blue", None, "red red"])
    assert vectors(documents(["red", "blue"]), later, counts=True) == {"blue": [1, 0, 0], "red": [0, 0, 2]}


def test_words_of_rows_outside_the_training_set_stay_unknown():
    assert list(vectors(documents(["seen", "secret"]).take(slice(1)))) == ["seen"]


def test_only_test_rows_are_scaled_under_n_2():
    data = documents(["a", "a b c d"])
    assert vectors(data, normalize="test")["a"] == [1, 1]
    assert_allclose(vectors(data, data, normalize="test")["a"], [1.5, 0.75])


def test_rows_without_a_class_give_no_words_but_count_towards_the_mean_length():
    assert vectors(documents(["a", "b", "z"], [0, 1, np.nan]), normalize="all")["a"] == [2 / 3, 0, 0]


def test_delimiters_may_be_any_character():
    assert list(vectors(documents(["猫、犬、é"]), tokenizer="WordTokenizer -delimiters 、")) == ["é", "犬", "猫"]


def test_stop_words_are_left_out_in_any_case(tmp_path):
    (tmp_path / "stop.txt").write_text("# articles\nThe\n a \n")
    assert list(vectors(documents(["the cat", "A dog THE"]), stop_words=str(tmp_path / "stop.txt"))) == ["cat", "dog"]


def test_ids_are_not_cut_into_words():
    ids, codes = text_column("id", ["p q", "r"])
    data = Dataset.from_columns("t", [(replace(ids, carried=True), codes), text_column("text", ["x", "y"])])
    assert StringToWordVector().fit(data).apply(data).header.names == ["id", "x", "y"]


def test_labels_from_text_come_from_the_training_rows_alone():
    training = documents(["late", "b", "a", "b"]).take(slice(1, None))
    with pytest.warns(UserWarning, match="count as missing"):
        later = StringToNominal(chosen="1").fit(training).apply(documents(["a", "late", None, "b"]))
    assert later.attributes[0].labels == ("b", "a")
    assert_array_equal(later.column(0), [1, np.nan, np.nan, 0])


def test_stop_words_are_left_out_before_stemming():
    """Porter's stemmer turns 'was' into 'wa', which is also a word here."""
    data = documents(["Was running", "wa runs"])
    found = vectors(data, stemmer="SnowballStemmer", stop_words="english", lower_case=True)
    assert {word: list(cells) for word, cells in found.items()} == {"run": [1, 1], "wa": [0, 1]}


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("Spanish", "el valor de un trabajo que se hace", ["hace", "trabajo", "valor"]),
        ("french", "le début de une phrase", ["début", "phrase"]),
        ("dutch", "zijn huis staat niet op zand", ["huis", "staat", "zand"]),
        ("english", "no good and not free", ["free", "good"]),
        ("polish", "kot albo pies", ["kot", "pies"]),
    ],
)
def test_a_languages_commonest_words_are_left_out(language, text, kept):
    assert sorted(vectors(documents([text, text]), stop_words=language)) == kept


def test_each_word_of_an_n_gram_is_stemmed():
    assert list(vectors(documents(["Winning prizes"]), stem="english", tokenizer="NGramTokenizer -min 2")) == [
        "win prize"
    ]


def test_stop_lists_of_words_and_patterns_together(workdir):
    (workdir / "words").write_text("cat\n")
    (workdir / "patterns").write_text("# numbers\n\\d+\n")
    handler = (
        'MultiStopwords -stopwords "WordsFromFile -stopwords words" -stopwords "RegExpFromFile -stopwords patterns"'
    )
    assert list(vectors(documents(["cat 12 r2d2"]), stop_handler=handler)) == ["r2d2"]
    scheme = StringToWordVector(stop_handler=handler)
    assert parse_scheme(str(scheme)) == scheme
