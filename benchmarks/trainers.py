"""Prints a Markdown table of each network trainer's time and test error, for docs/performance.md.

Every trainer gets the default network and options. Each figure is the median of five seeded 66% splits.
"""

import statistics
import time
from pathlib import Path

import numpy as np

from wekalike.classifiers.networks.multilayer_perceptron import TRAINERS, MultilayerPerceptron
from wekalike.formats.reading import read

DATASETS = Path(__file__).parent.parent / "datasets"
SEEDS = range(5)


def trial(data, trainer, seed):
    """Milliseconds of training, epochs, the training error that the model reports, and the test error."""
    training, test = map(
        data.take, np.split(np.random.default_rng(seed).permutation(len(data)), [len(data) * 66 // 100])
    )
    start = time.perf_counter()
    model = MultilayerPerceptron(trainer=trainer, seed=seed).fit(training)
    milliseconds = 1000 * (time.perf_counter() - start)
    predicted, errors = model.predict(test), model.history.training_errors
    if data.header.target.is_nominal:
        error = 100 * np.mean(predicted.argmax(axis=1) != test.targets())
    else:
        error = np.mean(np.abs(predicted[:, 0] - test.targets()))
    return milliseconds, len(errors), errors[-1], error


def main():
    print("| Data | Trainer | Time (ms) | Epochs | Training error | Test error |\n|---|---|--:|--:|--:|--:|")
    for name, unit in (("diabetes", "% wrong"), ("cpu", " MAE")):
        data = read(str(DATASETS / f"{name}.arff"))
        data = data.with_class(len(data.attributes) - 1)
        for trainer in TRAINERS:
            figures = zip(*(trial(data, trainer, seed) for seed in SEEDS), strict=True)
            milliseconds, epochs, training, test = map(statistics.median, figures)
            print(f"| {name} | `{trainer}` | {milliseconds:.1f} | {epochs} | {training:.2g} | {test:.1f}{unit} |")


if __name__ == "__main__":
    main()
