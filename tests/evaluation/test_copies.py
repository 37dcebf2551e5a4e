import json

import numpy as np
import pytest

import wekalike
from wekalike.core.data import Attribute, Dataset
from wekalike.evaluation.copies import copies_among_test_rows, copy_groups
from wekalike.pictures.gallery import gallery_of


def noise(count, seed=0):
    random = np.random.default_rng(seed)
    cells = np.column_stack([random.normal(size=(count, 4)).round(2), random.integers(3, size=count)])
    cells[random.random(cells.shape) < 0.1] = np.nan
    columns = [(Attribute(f"x{i}"), values) for i, values in enumerate(cells.T)]
    label = Attribute("y", "nominal", ("no", "yes")), random.integers(2, size=count)
    return Dataset.from_columns("noise", [*columns, label]).with_class(5)


def twice(data, count=None):
    return data.take(np.r_[: len(data), : count or len(data)])


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("count", [20, 300])
def test_groups_are_the_rows_that_are_equal(count, is_sparse):
    data = twice(noise(300), count)
    data.cells[300:] = np.where(data.cells[300:] == 0, -0.0, data.cells[300:])
    groups = copy_groups(data.as_sparse() if is_sparse else data)
    cells = np.nan_to_num(data.cells, nan=99)
    np.testing.assert_array_equal(groups[:, None] == groups, (cells[:, None] == cells).all(axis=2))


@pytest.mark.parametrize("width", [3, 8, 12, 16])
def test_rows_that_are_equal_by_chance_are_no_copies(width):
    random = np.random.default_rng(width)
    flags = random.random((3000, width)) < np.where(random.random((3000, 1)) < 0.5, 0.25, 0.75)
    data = wekalike.read(flags).with_class(width - 1)
    assert len(np.unique(flags, axis=0)) < 0.9 * len(data)
    assert copy_groups(data) is None
    assert copies_among_test_rows(data.take(slice(2000)), data.take(slice(2000, None))) == 0


def test_a_few_copies_are_left_alone():
    assert copy_groups(twice(noise(300), 3)) is None


@pytest.mark.parametrize("with_ids", [False, True])
def test_a_file_pasted_in_twice_scores_at_chance(cli, workdir, with_ids):
    data = twice(noise(300))
    wekalike.write(data.appended([(Attribute("id"), np.arange(600))] * with_ids), workdir / "t.csv")
    outcome = cli("classify t.csv -c y -x 3 --format json")
    assert "300 rows are copies of other rows, so every split keeps them together" in outcome.err
    assert json.loads(outcome.out)["tests"][-1]["summary"]["percent_correct"] < 60
    assert "Weka's schemes split copies" in cli("classify IBk t.csv -c y").err
    assert "copies" not in cli("classify IBk t.csv -c y -no-cv").err


def test_an_experiment_with_one_of_our_learners_keeps_copies_together(cli, workdir):
    wekalike.write(twice(noise(100)), workdir / "t.csv")
    line = "experiment t.csv --scheme IBk --scheme 'GradientBoosting --trees 2' -x 3 --repeats 1"
    assert "every split keeps them together" in cli(line).err


def test_training_rows_in_a_test_file_are_not_called_held_out(cli, workdir):
    wekalike.write(data := noise(200), workdir / "t.csv")
    wekalike.write(data.take(slice(150, None)), workdir / "some.csv")
    wekalike.write(noise(200, 1), workdir / "new.csv")
    for name in ("t.csv", "some.csv"):
        outcome = cli(f"classify IBk t.csv -T {name} -d m")
        assert "All the test rows are also training rows" in outcome.err
        assert "Training accuracy" in outcome.out and "Held-out" not in outcome.out
    assert "name and the number of rows of the training table" in cli("classify -l m -T t.csv").err
    assert "50 of the 200 test rows are also" in cli("classify IBk some.csv -T t.csv").err
    for line in ("classify IBk t.csv -T new.csv", "classify -l m -T new.csv"):
        outcome = cli(line)
        assert "training" not in outcome.err and "Held-out accuracy" in outcome.out


def test_a_page_does_not_call_training_rows_test_data():
    data = noise(30)
    with pytest.warns(wekalike.WekalikeNotice, match="All the test rows"):
        report = wekalike.evaluate("ZeroR", data, test=data).report
    assert "on the training data" in gallery_of(report).meaning


def test_texts_are_compared_by_their_words():
    def messages(numbers):
        table = {"text": [f"message number {n}" for n in numbers], "y": ["a"] * len(numbers)}
        return wekalike.read(table, string="text").with_class(1)

    assert copies_among_test_rows(messages(range(100)), messages(range(200, 300))) == 0
    assert copies_among_test_rows(messages(range(100)), messages(range(130, 69, -1))) == 30


def coarse(count):
    """Distinct rows, of which many agree in all but the first column."""
    random = np.random.default_rng(0)
    cells = np.column_stack([random.permutation(count), random.integers(2, size=(count, 3))])
    return wekalike.read(cells).with_class(3)


@pytest.mark.parametrize(("times", "count"), [(1, 400), (1, 100), (2, 400)])
def test_copies_are_found_among_rows_that_are_nearly_equal(times, count):
    rows = np.concatenate([np.arange(400), np.tile(np.arange(count), times)])
    groups = copy_groups(coarse(400).take(rows))
    np.testing.assert_array_equal(groups[:, None] == groups, rows[:, None] == rows)


def test_chance_is_recognised_when_the_class_varies_most():
    random = np.random.default_rng(0)
    cells = np.column_stack([random.integers(2, size=(1300, 2)), random.integers(18, 85, size=1300)])
    assert copy_groups(wekalike.read(cells).with_class(2)) is None


def test_two_halves_of_a_table_of_few_patterns_are_not_one_table():
    data = wekalike.read(np.random.default_rng(0).integers(2, size=(400, 3))).with_class(2)
    first, second = data.take(slice(200)), data.take(slice(200, None))
    assert copies_among_test_rows(first, second) == 0
    assert copies_among_test_rows(first, first.take(np.arange(200)[::-1])) == 200


def test_copies_across_a_split_in_file_order_get_a_notice(cli, workdir):
    wekalike.write(twice(noise(200), 40), workdir / "t.csv")
    assert "40 of the 60 test rows are also" in cli("classify IBk t.csv -split-percentage 75 -preserve-order").err


def test_the_advice_removes_copies_that_differ_in_their_ids(cli, workdir):
    wekalike.write(twice(noise(100)).appended([(Attribute("id"), np.arange(200))]), workdir / "t.csv")
    assert "leaving out id with --ignore" in cli("classify IBk t.csv -c y").err
    cli("filter RemoveDuplicates t.csv --ignore id --output once.csv")
    assert len(wekalike.read(workdir / "once.csv")) == 100


def test_a_very_common_row_does_not_hide_the_copies_of_others():
    rows = np.r_[:300, :300, [300] * 100]
    groups = copy_groups(noise(301).take(rows))
    expected = np.r_[rows[:600], 300:400]
    np.testing.assert_array_equal(groups[:, None] == groups, expected[:, None] == expected)


def test_a_very_common_row_does_not_hide_copies_among_the_test_rows():
    data = noise(231)
    training = data.take(np.r_[:200, [230] * 300])
    assert copies_among_test_rows(training, data.take(slice(30))) == 30
    assert copies_among_test_rows(training, data.take(np.r_[:15, 200:215])) == 15
    assert copies_among_test_rows(training, data.take(np.r_[200:230, [230] * 45])) == 0


@pytest.mark.parametrize(("count", "width", "share"), [(1000, 4, 0.05), (200, 16, 0.02), (2000, 60, 0.01)])
def test_rows_of_rare_flags_are_no_copies(count, width, share):
    false_alarms = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        flags = random.random((count, width)) < share
        label = flags[:, :3].any(axis=1) | (random.random(count) < 0.05)
        data = wekalike.read(np.column_stack([flags, label])).with_class(width)
        assert copy_groups(data) is None
        false_alarms += copies_among_test_rows(data.take(slice(count // 2)), data.take(slice(count // 2, None))) > 0
    assert false_alarms <= 1


def test_a_few_training_rows_as_the_whole_test_are_found():
    data = noise(300)
    assert copies_among_test_rows(data, data.take(slice(5))) == 5
    assert copies_among_test_rows(data.take(slice(4, None)), data.take(slice(5))) == 0


def test_a_split_in_file_order_that_tests_only_copies_is_not_called_held_out(cli, workdir):
    wekalike.write(twice(noise(100)), workdir / "t.csv")
    assert "Held-out" not in cli("classify IBk t.csv -split-percentage 66 -preserve-order").out


def test_leaving_one_row_out_leaves_its_copies_out_too(cli, workdir):
    wekalike.write(twice(noise(20)), workdir / "t.csv")
    assert "20-fold cross-validation, keeping 20 groups" in cli("classify 'GradientBoosting --trees 2' t.csv -x 40").out
