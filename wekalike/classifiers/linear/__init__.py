"""Linear and logistic models."""

CLASSIFIERS = {
    "weka.classifiers.functions.LinearRegression": "linear_regression",
    "weka.classifiers.functions.Logistic": "logistic",
    "weka.classifiers.functions.SimpleLogistic": "simple_logistic",
}
