import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tables import mixed_table

from wekalike.classifiers.meta.filtered import FilteredClassifier
from wekalike.clusterers.filtered import FilteredClusterer
from wekalike.core.data import Attribute, Dataset
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.formats.writing import write


def accuracy(cli, words):
    report = json.loads(cli(f"classify {words} -o -v --format json").out)
    counts = np.array(report["tests"][-1]["confusion_matrix"]["counts"])
    return counts.trace() / counts.sum()


@pytest.mark.parametrize("choice", ["-E InfoGainAttributeEval -S 'Ranker -N 20'", "-E CfsSubsetEval"])
def test_selecting_on_noise_scores_at_chance_only_inside_the_folds(cli, choice):
    noise = np.random.default_rng(0).normal(size=(2000, 100))
    kinds = Attribute("kind", "nominal", ("a", "b")), np.arange(100) % 2
    write(Dataset.from_columns("noise", [*((Attribute(f"x{i}"), x) for i, x in enumerate(noise)), kinds]), "noise.arff")
    assert 0.35 < accuracy(cli, f'NaiveBayes noise.arff --filter "AttributeSelection {choice}"') < 0.65
    cli(f"filter AttributeSelection noise.arff {choice} -o leaked.arff")
    assert accuracy(cli, "NaiveBayes leaked.arff") > 0.7


def test_a_saved_model_takes_raw_text_and_keeps_no_message(cli, workdir):
    cli('classify NaiveBayes datasets/messages.arff --filter "StringToWordVector -L" -no-cv -d m.model')
    (workdir / "new.csv").write_text("text\nClaim your free cash prize now\nSee you at dinner tomorrow\n")
    assert [line.split(",")[-3] for line in cli("predict m.model new.csv").out.splitlines()[1:]] == ["spam", "personal"]
    with zipfile.ZipFile(workdir / "m.model") as saved:
        assert not any(b"still on for lunch" in saved.read(name) for name in saved.namelist())


def test_a_seed_set_inside_is_used():
    data = mixed_table()
    for seed in (5, 9):
        model = FilteredClassifier(filter=f"Resample -S {seed}", classifier="NaiveBayes").fit(data)
        sample = parse_scheme(f"Resample -S {seed}").fit(data).apply_to_training(data)
        assert_array_equal(model.predict(data), parse_scheme("NaiveBayes").fit(sample).predict(data))
    assert FilteredClassifier(classifier="RandomTree -S 7").fit(data).scheme.seed == 7


def test_the_outer_seed_changes_a_default_one():
    data = mixed_table()
    first, second = (FilteredClassifier(filter="Resample", classifier="NaiveBayes", seed=s).fit(data) for s in (1, 2))
    assert not np.array_equal(first.predict(data), second.predict(data))


@pytest.mark.parametrize("text", ["Remove -R last", "NumericToNominal", "Normalize -unset-class-temporarily"])
def test_a_filter_may_not_change_the_class(cli, text):
    assert "changes or removes the class" in cli(f'classify ZeroR datasets/cpu.arff --filter "{text}"', 2).err


def test_column_numbers_are_the_files_and_a_class_of_digits_is_labels(cli, workdir):
    rows = "".join(f"p{i},note {i},{i % 2},{i},{i % 2}\n" for i in range(12))
    (workdir / "t.csv").write_text("id,note,leak,x,y\n" + rows)
    outcome = cli('classify NaiveBayes t.csv --id id --filter "Remove -R 3" -no-cv --format json')
    assert json.loads(outcome.out)["model"]["filtered_attributes"] == ["x", "y"]
    assert "labels 0, 1" in outcome.err
    as_text = cli('classify NaiveBayes t.csv --string id,note --filter "StringToNominal -R 1"')
    assert "still text after filtering, so they are not learned from: note." in as_text.err


def test_the_tree_beneath_a_filter_can_be_drawn(cli):
    assert "(-inf-" in cli("classify J48 datasets/iris.arff --filter supervised.Discretize -g").out


def test_a_filtered_clusterer_is_the_clusterer_on_filtered_rows():
    data = mixed_table().inputs()
    model = FilteredClusterer(filter="Remove -R 1,4", clusterer="EM -N 2").fit(data)
    narrow = data.select([1, 2, 4])
    plain = parse_scheme("EM -N 2").fit(narrow)
    assert_array_equal(model.memberships(data), plain.memberships(narrow))
    assert model.innermost(data.header)[1].names == narrow.header.names


def test_clustering_refuses_a_filter_that_needs_a_class(cli):
    assert "unsupervised" in cli("cluster datasets/iris.arff --filter supervised.Discretize", 2).err
