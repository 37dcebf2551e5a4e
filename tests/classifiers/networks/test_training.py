import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Perceptron as ReferencePerceptron
from sklearn.linear_model import Ridge
from tables import from_arff, mixed_table

from wekalike.classifiers.networks import backpropagation
from wekalike.classifiers.networks.adaline import Adaline
from wekalike.classifiers.networks.multilayer_perceptron import HIDDEN_ACTIVATIONS, TRAINERS, MultilayerPerceptron
from wekalike.classifiers.networks.perceptron import Perceptron
from wekalike.core.monitor import WekalikeNotice
from wekalike.core.numerics.random_loops import JavaRandom

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MLP = "classify MultilayerPerceptron -no-cv"


def gate(outputs):
    rows = "".join(f"{row // 2},{row % 2},{output}\n" for row, output in enumerate(outputs))
    header = "@relation gate\n@attribute a real\n@attribute b real\n@attribute out {0,1}\n@data\n"
    return from_arff(header + rows).with_class(2)


def accuracy(model, data):
    return np.mean(model.predict(data).argmax(axis=1) == data.targets())


@pytest.mark.parametrize("trainer", TRAINERS)
def test_every_trainer_learns_xor(trainer):
    """From Weka's tiny first weights, `online` is slow and some seeds stall, as they do in Weka."""
    options, needed = ({"epochs": 2000}, 7) if trainer == "online" else ({}, 10)
    schemes = [MultilayerPerceptron(trainer=trainer, hidden="4", seed=seed, **options) for seed in range(10)]
    assert sum(accuracy(scheme.fit(gate("0110")), gate("0110")) == 1 for scheme in schemes) >= needed


@pytest.mark.parametrize("activation", HIDDEN_ACTIVATIONS)
def test_xor_needs_a_hidden_layer_that_bends(activation):
    model = MultilayerPerceptron(activation=activation, hidden="8", trainer="bfgs").fit(gate("0110"))
    solved = model.history.training_errors[-1] < 0.01
    assert solved == (activation != "linear")


@pytest.mark.parametrize("trainer", TRAINERS)
def test_without_a_hidden_layer_weight_decay_is_ridge_regression(trainer):
    data = mixed_table(nominal_class=False).select([0, 1, 2, 5])
    rate = {"learning_rate": 0.001} if trainer == "online" else {}
    model = MultilayerPerceptron(trainer=trainer, hidden="0", weight_decay=0.2, **rate).fit(data)
    inputs = data.inputs().matrix()
    inputs = 2 * (inputs - inputs.min(axis=0)) / np.ptp(inputs, axis=0) - 1
    expected = Ridge(0.2 * len(data)).fit(inputs, data.targets()).predict(inputs)
    assert_allclose(model.predict(data)[:, 0], expected, atol=0.1 if trainer in ("online", "minibatch") else 1e-4)


def test_limited_memory_bfgs_trains_a_large_network():
    model = MultilayerPerceptron(trainer="bfgs", hidden="40", epochs=150).fit(mixed_table())
    assert len(model.network.weights) > 300
    assert model.history.training_errors[-1] < 0.02


@pytest.mark.parametrize("trainer", TRAINERS)
def test_validation_keeps_the_best_epoch(trainer):
    data = mixed_table(rows=40, nominal_class=False)
    model = MultilayerPerceptron(trainer=trainer, hidden="12", validation=50, patience=2, epochs=3000).fit(data)
    history, held = model.history, data.take(JavaRandom(0).permutation(40)[:20])
    assert history.stop_reason == "validation"
    assert history.kept_epoch == history.validation_errors.argmin() + 1 < len(history.training_errors)
    misses = (model.predict(held)[:, 0] - held.targets()) / (np.ptp(data.targets()) / 2)
    assert np.mean(misses**2) == pytest.approx(history.validation_errors.min())


def test_pauses_for_progress_change_no_weight(monkeypatch):
    whole = MultilayerPerceptron(epochs=5, decay=True).fit(mixed_table())
    monkeypatch.setattr(backpropagation, "_UPDATES_PER_CALL", 5000)
    paused = MultilayerPerceptron(epochs=5, decay=True).fit(mixed_table())
    assert_array_equal(paused.network.weights, whole.network.weights)
    assert_array_equal(paused.history.training_errors, whole.history.training_errors)


def test_reports_say_where_training_stopped(cli):
    command = f"{MLP} datasets/diabetes.arff -V 20 -E 3"
    training = json.loads(cli(f"{command} --format json").out)["model"]["training"]
    assert len(training["training_errors"]) == len(training["validation_errors"]) == training["epochs"] < 499
    section = cli(command).out.partition("=== Training ===")[2]
    assert f"after epoch {training['epochs']}, because the validation error had stopped falling" in section


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("-H 0 -L 1 -M 0.9 -N 50", 1, "Lower the rate"),
        ("-H 0 -L 1 -M 0.9 -N 1", 1, "diverged"),
        ("-H 0 -L 1 -M 0.5 -R", 1, "diverged"),
        ("-H 0 -L 1 -M 0.5", 0, "diverged at the rate 1, so it was trained again"),
        ("-H 0 -I", 1, "Remove -I"),
        ("-L 2", 2, "at most 1"),
        ("-H 5,0", 2, "0 alone"),
        ("-H 999999999,999999999", 1, "fewer nodes"),
        ("-H 500 --trainer lm", 2, "Use --trainer bfgs"),
        ("-N 2 -L 0.1 --trainer lm", 0, "does not use the learning rate"),
        ("-G", 2, "-H"),
    ],
)
def test_trouble_is_explained(cli, arguments, code, message):
    outcome = cli(f"{MLP} datasets/cpu.arff {arguments}", code)
    assert message in outcome.err
    assert bool(outcome.out) == (code == 0)


def test_perceptron_learns_and():
    model = Perceptron().fit(gate("0001"))
    assert (accuracy(model, gate("0001")), model.history.stop_reason) == (1, "separated")


def test_perceptron_reports_that_xor_does_not_converge():
    with pytest.warns(WekalikeNotice, match="did not converge"):
        model = Perceptron().fit(gate("0110"))
    assert "did not converge" in model.training_text()
    assert 1 - accuracy(model, gate("0110")) == model.history.training_errors.min()


@pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
def test_perceptron_agrees_with_scikit_learn():
    data = mixed_table().select([0, 1, 2, 5])
    model = Perceptron(epochs=1).fit(data)
    examples = model.coding.examples(data, JavaRandom(0).permutation(len(data)))
    for label, weights in enumerate(model.network.layers()[0].T):
        first = np.argmax(examples.targets == label)  # a sum of 0 means "no" here, and a mistake there
        reference = ReferencePerceptron(shuffle=False)
        reference.partial_fit(examples.inputs[first:], examples.targets[first:] == label, classes=[False, True])
        assert_allclose(weights, [*reference.intercept_, *reference.coef_[0]])


@pytest.mark.parametrize("nominal", [True, False])
def test_adaline_nears_least_squares_in_the_columns_own_units(nominal):
    data = mixed_table(nominal_class=nominal).select([0, 1, 2, 5])
    inputs = np.column_stack([data.inputs().matrix(), np.ones(len(data))])
    wanted = np.eye(3)[data.targets().astype(int)] if nominal else data.targets()[:, None]
    facts = Adaline(learning_rate=0.003, epochs=5000).fit(data).facts(data.header)
    found = inputs @ np.vstack([facts["weights"], facts["biases"]])
    assert_allclose(found, inputs @ np.linalg.lstsq(inputs, wanted)[0], atol=0.02 * np.ptp(wanted))


def test_adaline_refuses_to_diverge(cli):
    assert "Remove -L" in cli("classify Adaline datasets/cpu.arff -L 1", 1).err
