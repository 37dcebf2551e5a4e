"""Checks that every registered scheme must pass. A new scheme gets them by being registered."""

import shlex
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tables import mixed_table

from wekalike.cli.command import find_scheme, parse
from wekalike.cli.commands import load_command
from wekalike.core import registry
from wekalike.core.data import Attribute
from wekalike.core.errors import DataError, UsageError, WekalikeError
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.options.declarations import declared
from wekalike.core.options.parser import Collector
from wekalike.core.parallel.threads import using_threads
from wekalike.core.schemes.contract import Classifier, Clusterer
from wekalike.core.schemes.roles import assign_roles
from wekalike.core.schemes.scheme import parse_scheme, scheme_named
from wekalike.core.schemes.trained import train
from wekalike.formats.models.model_file import load_model, save_model
from wekalike.reports.json_text import json_text

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice", "error::RuntimeWarning")


def each(*kinds):
    found = [entry for kind in kinds or [None] for entry in registry.entries(kind)]
    return pytest.mark.parametrize("entry", found, ids=registry.typed_name)


def usual(entry):
    """The scheme with its defaults, or as in its example where the default members ignore the inputs."""
    scheme = entry.load()()
    if not any(isinstance(part, Classifier) and part.is_baseline for part in list(scheme.parts())[1:]):
        return scheme
    command, words = load_command(registry.COMMAND_FOR_KIND[entry.kind]), shlex.split(scheme.example)[2:]
    found, *word_lists = find_scheme(command, words)
    return parse(command, found, word_lists)[1]


def suited(data, accepts):
    """The table, changed so that a scheme with these limits takes it."""
    changes = {}
    for index, attribute in enumerate(data.attributes):
        values = data.column(index)
        if index == data.header.class_index:
            if attribute.is_nominal and not accepts.many_classes:
                changes[index] = replace(attribute, labels=attribute.labels[:2]), np.minimum(values, 1)
        elif attribute.is_nominal and not accepts.nominal_inputs:
            changes[index] = Attribute(attribute.name), values
        elif attribute.is_numeric and not accepts.numeric_inputs:
            changes[index] = Attribute(attribute.name, "nominal", tuple("abcdefgh")), np.floor(values.clip(0, 14) / 2)
        elif attribute.is_numeric and not accepts.negative_values:
            changes[index] = attribute, np.abs(values)
    return data.with_columns(changes)


def cases(entry, **table_options):
    """The scheme, and a table for each kind of class that it takes."""
    scheme = usual(entry)
    accepts = scheme.accepts()
    if entry.kind == "clusterer":
        return [(scheme, suited(mixed_table(**table_options).inputs(), accepts))]
    kinds = [True] * accepts.nominal_class + [False] * accepts.numeric_class
    found = [(scheme, suited(mixed_table(nominal_class=nominal, **table_options), accepts)) for nominal in kinds]
    return found[:1] + [case for case in found[1:] if entry.kind != "filter" or takes_last_column(*case)]


def takes_last_column(scheme, data):
    """The defaults of a filter may ask for labels there."""
    with suppress(UsageError):
        return scheme.fit(data)


def outputs(scheme, model, data):
    if isinstance(scheme, Classifier):
        return model.predict(data)
    return model.assign(data) if isinstance(scheme, Clusterer) else model.apply(data).matrix()


def fitted_outputs(scheme, data):
    return outputs(scheme, scheme.fit(data), data)


@each()
def test_options_survive_printing_and_parsing(entry):
    scheme = entry.load()()
    assert parse_scheme(str(scheme), entry.kind) == scheme


@each()
def test_is_documented_and_its_example_runs(entry, cli):
    scheme = entry.load()
    assert scheme.__doc__.partition("\n")[0].endswith(".")
    assert all(option.help.endswith(".") for option in declared(scheme))
    assert cli(shlex.join(shlex.split(scheme.example)[1:])).out


@each(*registry.COMMAND_FOR_KIND)
def test_no_option_clashes_with_another_or_with_the_commands(entry):
    owners = entry.load(), load_command(registry.COMMAND_FOR_KIND[entry.kind])
    spellings = [name for owner in owners for option, _ in Collector(owner).options() for name in option.spellings]
    if spellings.count("--class-weights") == 2:  # allowed only if the command hands its value on to the scheme
        assert entry.load()().with_class_weights("1 3") == entry.load()(class_weights="1 3")
        spellings.remove("--class-weights")
    assert sorted(spellings) == sorted(set(spellings))


@each("classifier")
def test_learns_and_gives_proper_predictions(entry):
    for scheme, data in cases(entry, missing=0.05):
        predicted = fitted_outputs(scheme, data)
        assert predicted.shape == (len(data), data.header.output_count)
        if data.header.target.is_nominal:
            assert (predicted >= 0).all()
            assert_allclose(predicted.sum(axis=1), 1)
            assert scheme.is_baseline or np.mean(predicted.argmax(axis=1) == data.targets()) > 0.6
        else:
            assert scheme.is_baseline or np.mean((predicted[:, 0] - data.targets()) ** 2) < data.targets().var() / 2


@each("classifier")
def test_prediction_ignores_the_true_class(entry):
    for scheme, data in cases(entry):
        model = scheme.fit(data)
        hidden = data.with_columns({5: (data.header.target, np.full(len(data), np.nan))})
        assert_array_equal(model.predict(hidden), model.predict(data))


@each("classifier")
def test_the_class_may_be_any_column(entry):
    for scheme, data in cases(entry):
        moved = fitted_outputs(scheme, data.select([0, 5, 1, 2, 3, 4]))
        if scheme.own_seed is not None and not np.allclose(moved, fitted_outputs(scheme, data), atol=1e-6):
            # Some schemes seed their draws from the text of a row, which moves with the class.
            assert np.corrcoef(moved[:, 0], fitted_outputs(scheme, data)[:, 0])[0, 1] > 0.95
        else:
            assert_allclose(moved, fitted_outputs(scheme, data), atol=1e-6)


@each("classifier")
def test_one_class_is_predicted_for_every_row(entry):
    for scheme, data in cases(entry):
        constant = data.with_columns({5: (data.header.target, np.ones(len(data)))})
        for training in (constant, constant.take(slice(1))):
            predicted = scheme.fit(training).predict(data)
            if data.header.target.is_nominal:
                assert (predicted.argmax(axis=1) == 1).all()
            else:
                assert_allclose(predicted, 1, atol=0.01)


@each("classifier")
def test_rows_without_a_class_are_no_class_of_their_own(entry):
    for scheme, data in cases(entry):
        classes = np.where(np.arange(len(data)) % 4 == 0, np.nan, data.targets())
        assert np.isfinite(fitted_outputs(scheme, data.with_columns({5: (data.header.target, classes)}))).all()
        with pytest.raises(DataError, match="no rows"):
            scheme.fit(data.with_columns({5: (data.header.target, np.full(len(data), np.nan))}))


@each("classifier", "clusterer")
def test_weights_matter_or_are_refused(entry):
    for scheme, data in cases(entry):
        weighted = data.with_weights(np.where(np.arange(len(data)) % 3 == 2, 4.0, 0.25) + np.arange(len(data)) % 2)
        if not scheme.accepts().weights:
            with pytest.raises(DataError, match="weights"):
                scheme.fit(weighted)
        elif not scheme.ignores_weights:
            plain, heavy = scheme.fit(data), scheme.fit(weighted)
            same_text = plain.describe(data.header) == heavy.describe(data.header)
            assert not (same_text and np.array_equal(outputs(scheme, plain, data), outputs(scheme, heavy, data)))


@each("classifier", "clusterer", "filter")
def test_neither_order_nor_batching_changes_an_answer(entry):
    for scheme, data in cases(entry, missing=0.05):
        model = scheme.fit(data)
        others = suited(mixed_table(seed=1, missing=0.05), scheme.accepts())
        fresh = replace(data, cells=others.cells[:, : len(data.attributes)].copy())
        together = outputs(scheme, model, fresh)
        assert_allclose(outputs(scheme, model, fresh.take(slice(None, None, -1)))[::-1], together, atol=1e-9)
        assert_allclose(outputs(scheme, model, fresh.take(slice(7, 8))), together[7:8], atol=1e-9)


@each("classifier", "clusterer", "filter")
def test_input_stays_unchanged_and_threads_change_nothing(entry):
    for scheme, data in cases(entry, rows=300, missing=0.05):
        before = data.cells.copy(), data.weights.copy()
        with using_threads(1):
            alone = fitted_outputs(scheme, data)
        with using_threads(5):
            assert_array_equal(fitted_outputs(scheme, data), alone)
        assert_array_equal(data.cells, before[0])
        assert_array_equal(data.weights, before[1])


@each("classifier", "clusterer", "filter")
def test_sparse_rows_give_the_same_answers(entry):
    for scheme, data in cases(entry, missing=0.05):
        sparse = replace(data, cells=SparseRows.of(data.cells))
        model = scheme.fit(data)
        assert_allclose(outputs(scheme, model, sparse), outputs(scheme, model, data), atol=1e-6)
        assert outputs(scheme, scheme.fit(sparse), sparse).shape == outputs(scheme, model, data).shape


@each("filter")
def test_a_filter_gives_the_columns_that_it_announces(entry):
    for scheme, data in cases(entry, missing=0.05):
        fitted = scheme.fit(data)
        announced = fitted.output(data.header)
        assert len(set(announced.names)) == len(announced.names)
        for rows in (data, data.as_sparse()):
            for result in (fitted.apply(rows), fitted.apply_to_training(rows), fitted.apply(rows.take(slice(0)))):
                assert result.header == announced
                assert result.cells.shape == (len(result), len(announced.attributes))
                assert result.is_sparse or result.cells.flags.c_contiguous
        dense, sparse = (fitted.apply_to_training(rows) for rows in (data, data.as_sparse()))
        assert_allclose(sparse.matrix(), dense.matrix(), atol=1e-6)
        assert_allclose(sparse.weights, dense.weights)


def with_id(scheme, data):
    """An id column that gives the class away, as one does when the rows are sorted by class."""
    ids = np.argsort(np.argsort(data.column(len(data.attributes) - 1), kind="stable")) + 1000.0
    wider = data.widened(1).with_columns({len(data.attributes): (Attribute("key"), ids)})
    return assign_roles(wider, scheme, data.header.target.name if isinstance(scheme, Classifier) else None, "key")


def around_members(scheme):
    """The scheme itself, behind a filter, and with each member behind one. A filter lets ids in."""
    kind = "classifier" if isinstance(scheme, Classifier) else "clusterer"

    def behind_filter(inner):
        return scheme_named(f"Filtered{kind.capitalize()}", kind, filter="AllFilter", **{kind: inner})

    yield from (scheme, behind_filter(scheme))
    for option in declared(type(scheme)):
        value = getattr(scheme, option.name)
        if option.repeats and value and isinstance(value[0], Classifier):
            yield replace(scheme, **{option.name: (behind_filter(value[0]), *value)})
        elif option.type.is_base and isinstance(value, Classifier | Clusterer):
            yield replace(scheme, **{option.name: behind_filter(value)})


@each("classifier", "clusterer")
def test_an_id_column_changes_nothing_under_any_wrapper(entry):
    for plain, data in cases(entry, rows=45):
        for scheme in around_members(plain):
            assert_array_equal(fitted_outputs(scheme, with_id(scheme, data)), fitted_outputs(scheme, data))


AWKWARD = {
    "one row": lambda data: data.take(slice(1)),
    "two rows": lambda data: data.take(slice(2)),
    "no rows": lambda data: data.take(slice(0)),
    "no inputs": lambda data: data.select([len(data.attributes) - 1]),
    "constant": lambda data: data.with_columns({i: (data.attributes[i], np.ones(len(data))) for i in range(5)}),
    "all missing": lambda data: data.with_columns(
        {i: (data.attributes[i], np.full(len(data), np.nan)) for i in range(5)}
    ),
    "huge": lambda data: data.with_columns({0: (data.attributes[0], data.column(0) * 1e98)}),
    "tiny": lambda data: data.with_columns({0: (data.attributes[0], data.column(0) * 1e-300)}),
    "zero weights": lambda data: data.with_weights(1.0 * (np.arange(len(data)) % 2)),
}


@each("classifier", "clusterer", "filter")
@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_data_gets_a_finite_answer_or_a_clear_refusal(entry, shape):
    for scheme, data in cases(entry, rows=30):
        data = AWKWARD[shape](data)
        try:
            model = scheme.fit(data)
            if entry.kind == "filter":
                assert not np.isinf(model.apply_to_training(data).matrix()).any()
        except WekalikeError as refusal:
            assert ". " in str(refusal), "a refusal says what to do"
            continue
        model.check(data.header)
        answers = outputs(scheme, model, data)
        assert len(answers) == len(data)
        assert not np.isinf(answers).any()
        if entry.kind != "filter":
            assert not np.isnan(answers).any()
            assert model.describe(data.header) is not None


@each("classifier", "clusterer")
def test_a_saved_model_comes_back_whole(entry, tmp_path):
    for scheme, data in cases(entry, missing=0.05):
        trained = train(scheme, data)
        save_model(trained, str(tmp_path / "m.model"))
        loaded = load_model(str(tmp_path / "m.model"))
        assert (loaded.scheme, loaded.header, loaded.describe()) == (scheme, data.header, trained.describe())
        assert list(json_text(loaded.facts())) == list(json_text(trained.facts()))
        assert_array_equal(outputs(scheme, loaded.model, data), outputs(scheme, trained.model, data))
