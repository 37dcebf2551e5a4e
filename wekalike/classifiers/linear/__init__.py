"""Linear and logistic models, also in a kernel's space."""

CLASSIFIERS = {
    "weka.classifiers.functions.GaussianProcesses": "gaussian_processes",
    "weka.classifiers.functions.LinearRegression": "linear_regression",
    "weka.classifiers.functions.Logistic": "logistic",
    "weka.classifiers.functions.SGD": "sgd",
    "weka.classifiers.functions.SimpleLinearRegression": "simple_regression",
    "weka.classifiers.functions.SimpleLogistic": "simple_logistic",
    "weka.classifiers.functions.VotedPerceptron": "voted_perceptron",
}
