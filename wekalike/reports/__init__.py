"""Result objects rendered as text, JSON, CSV, pages and plots."""

PREDICTION_FORMATS = {
    "weka.classifiers.evaluation.output.prediction.CSV": "prediction_list",
    "weka.classifiers.evaluation.output.prediction.PlainText": "prediction_list",
}
