from dataclasses import replace

import numpy as np

from wekalike.classifiers.networks.multilayer_perceptron import MultilayerPerceptron
from wekalike.core.data import Attribute, Dataset
from wekalike.core.numerics.random_loops import JavaRandom


def test_the_rows_that_decide_when_to_stop_are_whole_groups():
    groups = np.arange(60) % 10
    data = replace(Dataset.from_columns("d", [(Attribute("x"), groups)]), groups=groups)
    order, held = MultilayerPerceptron(validation=20)._shuffled(data, JavaRandom(0))
    assert (held, sorted(order)) == (12, list(range(60)))
    assert not set(groups[order[:held]]) & set(groups[order[held:]])
