"""Derivatives against finite differences, and the compiled online loop against those derivatives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wekalike.classifiers.networks.coding import Examples
from wekalike.classifiers.networks.multilayer_perceptron import HIDDEN_ACTIVATIONS
from wekalike.classifiers.networks.network import blank_network
from wekalike.classifiers.networks.network_loops import OnlineNetwork
from wekalike.classifiers.networks.objective import Objective
from wekalike.core.parallel.threads import using_threads

every_network = pytest.mark.parametrize(
    ("activation", "labelled"), [(name, labelled) for name in HIDDEN_ACTIVATIONS for labelled in (True, False)]
)
FORMULAS = {
    "sigmoid": lambda s: 1 / (1 + np.exp(-s)),
    "tanh": np.tanh,
    "sine": np.sin,
    "cosine": np.cos,
    "linear": lambda s: s,
    "relu": lambda s: np.maximum(s, 0),
}


def problem(activation, labelled, rows=12):
    random = np.random.default_rng(1)
    network = blank_network((3, 5, 6, 3 if labelled else 1), activation, "sigmoid" if labelled else "linear")
    network = network.with_weights(random.normal(size=len(network.weights)) / 2)
    targets = random.integers(3, size=rows) * 1.0
    return network, Examples(random.normal(size=(rows, 3)), targets, random.random(rows) + 0.5, labelled, 1.0, 2.0)


def differences(function, weights):
    return np.array([(function(weights + h) - function(weights - h)) / 2e-6 for h in 1e-6 * np.eye(len(weights))])


@pytest.mark.parametrize("activation", HIDDEN_ACTIVATIONS)
def test_activations_follow_their_formulas(activation):
    sums = np.linspace(-60, 60, 97)[:, None]
    network = blank_network((1, 1, 1), activation, "linear").with_weights(np.array([0.0, 1, 0, 1]))
    assert_allclose(network.outputs(sums), FORMULAS[activation](sums), atol=1e-14)


@every_network
def test_gradient_matches_finite_differences(activation, labelled):
    network, examples = problem(activation, labelled)
    objective = Objective(network, examples, 0.03)
    loss, gradient = objective.loss_and_gradient(network.weights)
    assert loss == pytest.approx(objective.loss(network.weights))
    assert_allclose(gradient, differences(objective.loss, network.weights), atol=1e-7)


@every_network
def test_curvature_is_the_square_of_the_jacobian(activation, labelled):
    network, examples = problem(activation, labelled)
    shares = np.sqrt(examples.weights / examples.weights.sum())[:, None]
    jacobian = differences(
        lambda w: (network.with_weights(w).outputs(examples.inputs) * shares).ravel(), network.weights
    )
    assert_allclose(Objective(network, examples).curvature(network.weights), jacobian @ jacobian.T, atol=1e-6)


@every_network
@pytest.mark.parametrize("weight_decay", [0, 0.1])
def test_online_steps_follow_each_rows_gradient(activation, labelled, weight_decay):
    network, examples = problem(activation, labelled)
    learner = OnlineNetwork(network, examples, 0.4, weight_decay)
    weights, change = network.weights, 0
    for visit in range(30):
        epoch, row = divmod(visit, 12)
        _, gradient = Objective(network, examples.take(slice(row, row + 1)), weight_decay).loss_and_gradient(weights)
        change = 0.4 * change - 0.02 * examples.weights[row] / (epoch + 1) * gradient
        weights = weights + change
        learner.visit(visit, 1, 0.02, True, np.zeros(3))
        assert_allclose(learner.weights(), weights, atol=1e-12)


def test_blocks_and_threads_change_no_sum():
    network, examples = problem("tanh", True, rows=40_000)
    objective = Objective(network, examples)
    with using_threads(1):
        _, alone = objective.loss_and_gradient(network.weights)
    with using_threads(4):
        assert_array_equal(objective.loss_and_gradient(network.weights)[1], alone)
    parts = [objective.loss_and_gradient(network.weights, slice(i, i + 5000))[1] for i in range(0, 40_000, 5000)]
    assert_allclose(np.mean(parts, axis=0), alone, atol=1e-12)
