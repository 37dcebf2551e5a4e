"""Weka's feed-forward network, with more activations and trainers."""

import re
from collections.abc import Callable
from typing import Self

import numpy as np

from wekalike.classifiers.networks import backpropagation
from wekalike.classifiers.networks.coding import Coding, fit_coding
from wekalike.classifiers.networks.network import Network, blank_network, randomised, weight_count
from wekalike.classifiers.networks.network_model import NetworkModel
from wekalike.classifiers.networks.objective import Objective
from wekalike.classifiers.networks.optimisers import optimise
from wekalike.classifiers.networks.training import MOST_EPOCHS, Epochs, History, Overflow, Training, has_run_away
from wekalike.classifiers.rules.zero_r import ZeroR
from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, WekalikeError
from wekalike.core.limits import require_memory
from wekalike.core.monitor import Step, notice, progress
from wekalike.core.numerics.arrays import Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, flag, integer, real, text
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.model import ClassifierModel
from wekalike.core.schemes.scheme import HOUSEKEEPING
from wekalike.evaluation.folds import percentage_split
from wekalike.evaluation.groups import group_count

HIDDEN_ACTIVATIONS = ("sigmoid", "tanh", "sine", "cosine", "linear", "relu")
RATED_TRAINERS = ("online", "batch", "minibatch")
TRAINERS = (*RATED_TRAINERS, "cg", "bfgs", "lm")
_LAYER = r"\s*([aiot]|0*[1-9][0-9]{0,8})\s*"
_LOWEST_RATE = 1e-6
_BYTES_PER_WEIGHT = 128  # with the trainer's own arrays and the printed model
# The trainers that each option has a meaning for.
_APPLIES_TO = {
    "learning_rate": RATED_TRAINERS,
    "decay": RATED_TRAINERS,
    "momentum": ("online", "batch"),
    "minibatch_size": ("minibatch",),
}


class MultilayerPerceptron(Classifier):
    """A feed-forward neural network, for labels or numbers.

    By default it is Weka's: sigmoid nodes, and backpropagation with momentum after every row.
    """

    example = "wekalike classify MultilayerPerceptron datasets/iris.arff -H 4 -N 200"
    refused = {"-G": "There is no network editor. Remove the option, and give the layers with -H."}
    ignored = HOUSEKEEPING | {"-A": 0, "-resume": 0}

    learning_rate: float = real("-L", 0.3, "The learning rate.", above=0, high=1)
    momentum: float = real("-M", 0.2, "Momentum: the share of each change that is carried over.", low=0, high=1)
    epochs: int = integer("-N", 500, "The maximum number of epochs (passes over the rows).", low=1, high=MOST_EPOCHS)
    validation: int = integer("-V", 0, "Percentage of rows held out to decide when to stop.", low=0, high=99)
    seed: int = integer("-S", 0, "Seed of the row order and the first weights.")
    patience: int = integer("-E", 20, "With -V, stop once the error has risen more often than this.", low=1)
    hidden: str = text(
        "-H",
        "a",
        "Nodes in each hidden layer, or 0 for no layer. i is the inputs, o the outputs, t their sum and a half that.",
        metavar="SIZES",
        allowed="0 alone, or sizes above 0 and the letters a, i, o and t, joined by commas",
        accept=lambda sizes: re.fullmatch(rf"\s*0\s*|{_LAYER}(,{_LAYER}){{0,99}}", sizes),
    )
    no_indicators: bool = flag("-B", "Give the network a label's position, not an input for each label.")
    no_class_scaling: bool = flag("-C", "Leave a numeric class in its own units.")
    no_input_scaling: bool = flag("-I", "Leave the inputs in their own units.")
    no_restart: bool = flag("-R", "Fail when the weights overflow, instead of restarting at half the rate.")
    decay: bool = flag("-D", "Divide the learning rate by the number of the epoch.", long="--rate-decay")
    activation: str = choice("", "sigmoid", "The activation function of the hidden nodes.", HIDDEN_ACTIVATIONS)
    weight_decay: float = real("", 0.0, "Penalty on the squared weights, added to the mean error.", low=0, high=1e6)
    trainer: str = choice("", "online", "How the weights are found.", TRAINERS)
    minibatch_size: int | None = integer(
        "", None, "Rows in a mini-batch. An eighth of the rows, from 16 to 256, unless given.", low=1
    )

    def train(self, data: Dataset) -> ClassifierModel:
        if not data.header.inputs:
            notice("The class is the only column, so ZeroR is used instead of a network.")
            return ZeroR().train(data)
        for name, trainers in _APPLIES_TO.items():
            if self.trainer not in trainers and getattr(self, name) != getattr(MultilayerPerceptron, name):
                notice(f"The {self.trainer} trainer does not use the {name.replace('_', ' ')}, so it is ignored.")
        scaled = {"scale_inputs": not self.no_input_scaling, "scale_class": not self.no_class_scaling}
        coding = fit_coding(data, one_hot=not self.no_indicators, **scaled)
        rate = self.learning_rate
        while True:
            try:
                network, history = self._attempt(data, coding, rate)
                break
            except Overflow:
                if self.no_restart or rate <= _LOWEST_RATE or self.trainer not in RATED_TRAINERS:
                    raise self._diverged(rate) from None
                rate /= 2
        if rate != self.learning_rate:
            notice(f"The network diverged at the rate {self.learning_rate:g}, so it was trained again at {rate:g}.")
        return NetworkModel(coding, network, data.class_prior(), history)

    def reseeded(self, draw: Callable[[], int], *, keep_chosen: bool = False) -> Self:
        """Weka's network keeps its own seed when it is handed a negative one."""
        changed = super().reseeded(draw, keep_chosen=keep_chosen)
        return self if changed.seed < 0 else changed

    def advice_when_weak(self) -> str:
        return "Try --trainer bfgs, a lower rate (-L 0.05), or -V 20 to stop before the network learns noise."

    def _sizes(self, inputs: int, outputs: int) -> tuple[int, ...]:
        letters = {"a": (inputs + outputs) // 2, "i": inputs, "o": outputs, "t": inputs + outputs}
        hidden = (letters[word] if word in letters else int(word) for word in map(str.strip, self.hidden.split(",")))
        sizes = (inputs, *filter(None, hidden), outputs)
        count = weight_count(sizes)
        require_memory(_BYTES_PER_WEIGHT * count, f"A network of {count} weights", "Give it fewer nodes, as in -H 20.")
        return sizes

    def _attempt(self, data: Dataset, coding: Coding, rate: float) -> tuple[Network, History]:
        sizes = self._sizes(len(coding.middles), data.header.output_count)
        random = JavaRandom(self.seed)
        order, held = self._shuffled(data, random)
        examples = coding.examples(data, order)
        network = blank_network(sizes, self.activation, "sigmoid" if examples.labelled else "linear")
        network = randomised(network, random, small=(self.trainer, self.activation) == ("online", "sigmoid"))
        if not examples.weights[held:].any():
            raise DataError(f"-V {self.validation} leaves no rows to train on. Lower it, or give more rows.")
        objective = Objective(network, examples.take(slice(held, None)), self.weight_decay)
        validation = Objective(network, examples.take(slice(held))) if held else None
        training = Training(network.weights, validation, self.patience)
        epochs = max(1, self.epochs - 1) if held and self.trainer == "online" else self.epochs  # as in Weka
        with progress("Training the network", epochs) as step:
            training.run(self._epochs(objective, step, rate, random), step)
        if has_run_away(objective, training.weights):
            raise self._diverged(rate)
        history = training.history(self.trainer, rate if self.trainer in RATED_TRAINERS else 0.0)
        return network.with_weights(training.weights), history

    def _shuffled(self, data: Dataset, random: JavaRandom) -> tuple[Ints, int]:
        """The order of the rows, and how many of the first are held out. Those are whole groups, if there are any."""
        if self.validation and data.groups is not None and group_count(data.groups) > 1:
            held, kept = percentage_split(len(data), self.validation, random, data.groups)
            return np.concatenate([held, kept]), len(held)
        return random.permutation(len(data)), max(1, int(self.validation / 100 * len(data))) if self.validation else 0

    def _epochs(self, objective: Objective, step: Step, rate: float, random: JavaRandom) -> Epochs:
        if self.trainer == "online":
            return backpropagation.online(
                objective, step, rate, self.momentum, self.decay, together=not self.validation
            )
        if self.trainer == "batch":
            return backpropagation.batch(objective, rate, self.momentum, self.decay)
        if self.trainer == "minibatch":
            return backpropagation.minibatch(objective, step, rate, self.decay, self.minibatch_size, random)
        return optimise(self.trainer, objective)

    def _diverged(self, rate: float) -> WekalikeError:
        if self.no_input_scaling or self.no_class_scaling:
            advice = "Remove -I and -C, so that the columns are scaled."
        elif self.trainer in RATED_TRAINERS:
            momentum = " and the momentum (-M 0.2)" if self.momentum > 0.2 else ""
            advice = f"Lower the rate (-L {rate / 10:.1g}){momentum}, or use --trainer bfgs."
        else:
            advice = "Allow more epochs with -N, or use another --activation."
        return WekalikeError(f"The network diverged: its error is far beyond the range of the class. {advice}")
