"""The filters that add, pick and weigh, against formulas and peers. Weka's own output is in cases/preparation.txt."""

import statistics

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tables import from_arff, mixed_table

from wekalike.core.data import Attribute, Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.evaluation.folds import cross_validation_folds
from wekalike.evaluation.scoring import score_folds
from wekalike.filters.rows.smote_neighbours import nearest_rows
from wekalike.filters.traits import filter_batch

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")


def filtered(text, data):
    return parse_scheme(text, "filter").fit(data).apply_to_training(data)


def numbers(cells):
    return Dataset.from_columns("t", [(Attribute(f"x{i}"), values) for i, values in enumerate(np.transpose(cells))])


def labelled(rows, labels="a,b,z"):
    return from_arff(f"@relation t\n@attribute x numeric\n@attribute c {{{labels}}}\n@data\n{rows}\n").with_class(1)


@pytest.mark.parametrize("centre_only", [False, True])
def test_components_are_those_of_a_singular_value_decomposition(centre_only):
    random = np.random.default_rng(0)
    cells = random.normal(size=(9000, 6)) @ random.normal(size=(6, 6)) + 1e7
    cells[random.random(cells.shape) < 0.01] = np.nan
    centred = np.nan_to_num(cells - np.nanmean(cells, axis=0))
    left, sizes, _ = np.linalg.svd(centred / (1 if centre_only else centred.std(axis=0, ddof=1)), full_matrices=False)
    ours = filtered("PrincipalComponents -R 1 -M 4" + " -C" * centre_only, numbers(np.c_[cells, np.full(9000, 0.1)]))
    assert_allclose(np.abs(ours.matrix()), np.abs(left * sizes)[:, :4], atol=1e-5)


def test_a_weight_counts_as_repeated_rows_in_components():
    data, counts = mixed_table(30), 1 + np.arange(30) % 3
    weighted = parse_scheme("PrincipalComponents", "filter").fit(data.with_weights(counts * 1.0))
    repeated = parse_scheme("PrincipalComponents", "filter").fit(data.take(np.repeat(np.arange(30), counts)))
    assert_allclose(np.abs(weighted.apply(data).matrix()), np.abs(repeated.apply(data).matrix()), atol=1e-9)


@pytest.mark.parametrize("count", range(2, 12))
def test_quartiles_are_the_medians_of_the_halves(count):
    values = [float(i * i) for i in range(count)]
    spread = statistics.median(values[-(count // 2) :]) - statistics.median(values[: count // 2])
    data = numbers(np.array([*values, np.nan])[:, None]).with_weights(np.full(count + 1, 2.0))
    for rows in (data, data.as_sparse()):
        result = filtered("InterquartileRange -M", rows)
        assert_allclose(result.column(3), (data.column(0) - statistics.median(values)) / spread)
        assert (result.weights == 2).all()


def test_basket_columns_are_not_useless():
    data = from_arff("@relation t\n@attribute milk {t}\n@attribute bag {t}\n@attribute x real\n@data\nt,t,1\n?,t,1\n")
    assert filtered("RemoveUseless", data).header.names == ["milk"]


def test_balancing_keeps_the_total_and_leaves_unlabelled_rows():
    assert_allclose(filtered("ClassBalancer", labelled("1,a\n2,a\n3,a\n4,b\n5,?")).weights, [2 / 3] * 3 + [2, 1])


def test_a_subsample_never_takes_unlabelled_rows_for_a_class():
    sample = filtered("SpreadSubsample", labelled("1,a\n2,a\n3,b\n4,?\n5,?", "a,b"))
    assert sorted(sample.column(0)) == [1, 2, 3]


def test_duplicates_of_zero_and_of_missing():
    data = numbers([[0.0, np.nan], [-0.0, -np.nan], [1, 0], [0, 1], [1, 0]])
    for rows in (data, data.as_sparse()):
        assert_array_equal(filtered("RemoveDuplicates", rows).matrix(), data.matrix()[[0, 2, 3]])


def test_the_error_of_a_row_without_a_class_is_missing():
    result = filtered("AddClassification -error -remove-old-class", labelled("1,a\n2,a\n3,b\n4,?"))
    assert result.header.names == ["x", "error"]
    assert_array_equal(result.column(1), [0, 0, 1, np.nan])


def test_saved_models_add_their_columns(cli):
    cli("classify J48 datasets/iris.arff -no-cv -d tree.model")
    cli("cluster datasets/iris.arff -N 3 -c last -d means.model")
    for name, options, model in [
        ("AddClassification -error", "J48", "tree"),
        ("AddCluster", "'SimpleKMeans -N 3'", "means"),
    ]:
        fresh = cli(f"filter {name} datasets/iris.arff -c last --to csv -W {options}")
        assert cli(f"filter {name} datasets/iris.arff -c last --to csv -serialized {model}.model").out == fresh.out
    assert "AddClassification" in cli("filter AddCluster datasets/iris.arff -serialized tree.model", 2).err


@pytest.mark.parametrize(
    "text, first_column",
    [
        ("AddID", [4, 5, 6]),
        ("RemoveWithValues -C x -S 2", [2, 3]),
        ("RemoveWithValues -L a -H -F", [1, 2, 3]),
        ("SubsetByExpression -E x>1", [1, 2, 3]),
        ("MultiFilter -F 'SubsetByExpression -E x>2 -F'", [3]),
    ],
)
def test_a_second_file(text, first_column):
    data = labelled("1,a\n2,b\n3,b")
    fitted = parse_scheme(text, "filter").fit(data)
    assert filter_batch(fitted, data).column(0).tolist() == first_column
    assert len(fitted.apply(data)) == 3


@pytest.mark.parametrize(
    "text", ["AddExpression -E price/width", "MathExpression -E A+CLASS", "AddClassification -error"]
)
def test_no_input_of_a_learner_comes_from_the_class(text):
    with pytest.raises(UsageError, match="from the class 'price'"):
        parse_scheme(f'FilteredClassifier -F "{text}" -W IBk').fit(mixed_table(nominal_class=False))


def test_a_tested_row_never_shows_its_class_to_a_filter():
    data = mixed_table(nominal_class=False)
    model = parse_scheme('FilteredClassifier -F "AddExpression -E ifelse(a1>99,price,0)" -W IBk').fit(data)
    far = data.with_columns({0: (data.attributes[0], np.full(len(data), 100.0))})
    assert np.isnan(model.passed(far).column(6)).all()


def test_infinity_reaches_a_file_and_no_learner():
    data = labelled("0,a\n1,b\n2,b")
    assert filtered("AddExpression -E 1/x", data).column(2)[0] == np.inf
    assert np.isnan(parse_scheme('FilteredClassifier -F "AddExpression -E 1/x"').fit(data).passed(data).column(2)[0])


def plain_smote(data, label, neighbours, percentage, seed):
    """The paper's steps with Weka's draws, a row at a time."""
    cells, classes, random = data.matrix().tolist(), data.targets().tolist(), JavaRandom(seed)
    cells = [[0 if v != v and a.is_nominal else v for v, a in zip(row, data.attributes, strict=True)] for row in cells]
    members = [row for row in cells if row[-1] == label]
    shares = {
        (j, value): [
            np.mean([c == k for row, c in zip(cells, classes, strict=True) if row[j] == value]) for k in range(3)
        ]
        for j in (3, 4)
        for value in {row[j] for row in cells}
    }

    def distance(a, b):
        total = sum((a[j] - b[j]) ** 2 for j in range(3))
        total += sum(sum(abs(p - q) for p, q in zip(shares[j, a[j]], shares[j, b[j]], strict=True)) for j in (3, 4))
        return total if total == total else np.inf

    extra = random.permutation(len(members))[: int(percentage % 100 / 100 * len(members))].tolist()
    for place, row in enumerate(members):
        near = sorted((other for other in members if other is not row), key=lambda o: distance(row, o))[:neighbours]
        for _ in range(percentage // 100 + (place in extra)):
            other = near[random.below(neighbours)]
            made = [row[j] + random.double() * (other[j] - row[j]) for j in range(3)]
            yield [*made, *(min(statistics.multimode(each[j] for each in [row, *near])) for j in (3, 4)), label]


def test_smote_follows_the_paper():
    data = mixed_table(420, missing=0.03)
    result = filtered("SMOTE -C b -K 4 -P 150 -S 7", data)
    assert_array_equal(result.matrix()[:420], data.matrix())
    assert_allclose(result.matrix()[420:], list(plain_smote(data, 1, 4, 150, 7)))


@pytest.mark.parametrize(("missing", "step"), [(0, 1), (0.05, 1 / 64), (0.9, 1)])
def test_smotes_neighbours_are_those_of_a_full_sort(missing, step):
    """Values on a grid give exact ties, and there are rows for several tiles."""
    random = np.random.default_rng(3)
    cells = np.round(random.normal(size=(700, 2)) * [8, 2] / step) * step
    cells[random.random(cells.shape) < missing] = np.nan
    labels, classes = random.integers(2, size=(2, 700))
    columns = [(Attribute("x"), cells[:, 0]), (Attribute("y"), cells[:, 1])]
    columns += [(Attribute(name, "nominal", ("a", "b")), each) for name, each in [("l", labels), ("c", classes)]]
    data = Dataset.from_columns("t", columns).with_class(3)
    shares = np.array([np.bincount(classes[labels == label]) / sum(labels == label) for label in (0, 1)])[labels]
    squares = ((cells[:, None] - cells) ** 2).sum(axis=2) + np.abs(shares[:, None] - shares).sum(axis=2)
    distances = np.nan_to_num(np.sqrt(squares), nan=1e150) + np.diag(np.full(700, np.inf))
    assert_array_equal(nearest_rows(data, data.matrix(), 12), np.argsort(distances, axis=1, kind="stable")[:, :12])


def test_smote_lowers_k_for_a_named_class():
    assert len(filtered("SMOTE -C a", labelled("1,a\n2,a\n3,b"))) == 5


def test_smote_on_noise_scores_at_chance():
    """Enlarged beforehand, the same rows score far above it."""
    random = np.random.default_rng(0)
    noise = numbers(random.normal(size=(1500, 10))).widened(1)
    noise = noise.with_columns({10: (Attribute("c", "nominal", ("a", "b")), 1.0 * (np.arange(1500) < 300))})
    noise = noise.with_class(10)

    def balanced_accuracy(text, data):
        folds = cross_validation_folds(data, 5, JavaRandom(1))
        scores = score_folds("cross-validation", parse_scheme(text), data, folds)
        right = scores.predicted.argmax(axis=1) == scores.actual
        return np.mean([right[scores.actual == label].mean() for label in (0, 1)])

    assert balanced_accuracy('FilteredClassifier -F "SMOTE -P 300" -W IBk', noise) == pytest.approx(0.5, abs=0.04)
    assert balanced_accuracy("IBk", filtered("SMOTE -P 300", noise)) > 0.7


@pytest.mark.parametrize(
    "words, message",
    [
        ("RemoveType -T nomial", "Did you mean nominal"),
        ("Add -N class", "already a column"),
        ("Add -T NUM -L a,b", "-T NOM"),
        ("MakeIndicator -V daisy", "Iris-setosa"),
        ("MakeIndicator -C 1", "two or more labels"),
        ("RemoveWithValues -S 3", "holds labels"),
        ("RemoveRange -R 0-3", "row numbers from 1"),
        ("RemoveByName -E (", "not a regular expression"),
        ("RemoveFolds -N 3 -F 4", "no fold 4"),
        ("SubsetByExpression -E a1", "true or false"),
        ("AddExpression -E a1>2", "must give a number"),
        ("SMOTE", "needs a class"),
        ("StringToWordVector --stem klingon", "no stemmer"),
        ("StringToWordVector --stop-words englsh", "Did you mean english"),
    ],
)
def test_mistakes_are_explained(cli, words, message):
    assert message in cli(f"filter {words} -i datasets/iris.arff", 2).err
