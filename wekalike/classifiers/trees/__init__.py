"""Decision and regression trees, which share one structure, one predictor and one printer."""

CLASSIFIERS = {
    "weka.classifiers.trees.DecisionStump": "decision_stump",
    "weka.classifiers.trees.J48": "j48",
    "weka.classifiers.trees.LMT": "lmt",
    "weka.classifiers.trees.M5P": "m5p",
    "weka.classifiers.trees.RandomForest": "random_forest",
    "weka.classifiers.trees.RandomTree": "random_tree",
    "weka.classifiers.trees.REPTree": "rep_tree",
}
