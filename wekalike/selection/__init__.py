"""Ways to judge input columns, and to search for the best of them."""

EVALUATORS = {
    "weka.attributeSelection.CfsSubsetEval": "cfs",
    "weka.attributeSelection.InfoGainAttributeEval": "info_gain",
}

SEARCHES = {"weka.attributeSelection.BestFirst": "best_first", "weka.attributeSelection.Ranker": "ranker"}

FILTERS = {"weka.filters.supervised.attribute.AttributeSelection": "filter"}
