"""Feed-forward networks: one implementation, with several ways to train it."""

CLASSIFIERS = {
    "weka.classifiers.functions.MultilayerPerceptron": "multilayer_perceptron",
    "wekalike.classifiers.Adaline": "adaline",
    "wekalike.classifiers.Perceptron": "perceptron",
}
