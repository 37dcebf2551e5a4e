"""Ways to judge input columns, and to search for the best of them."""

EVALUATORS = {
    "weka.attributeSelection.CfsSubsetEval": "cfs",
    "weka.attributeSelection.ChiSquaredAttributeEval": "contingency",
    "weka.attributeSelection.ClassifierSubsetEval": "wrapper",
    "weka.attributeSelection.CorrelationAttributeEval": "correlation",
    "weka.attributeSelection.GainRatioAttributeEval": "contingency",
    "weka.attributeSelection.InfoGainAttributeEval": "contingency",
    "weka.attributeSelection.OneRAttributeEval": "wrapper",
    "weka.attributeSelection.PrincipalComponents": "components",
    "weka.attributeSelection.ReliefFAttributeEval": "relief",
    "weka.attributeSelection.SymmetricalUncertAttributeEval": "contingency",
    "weka.attributeSelection.WrapperSubsetEval": "wrapper",
}

SEARCHES = {
    "weka.attributeSelection.BestFirst": "best_first",
    "weka.attributeSelection.GreedyStepwise": "greedy",
    "weka.attributeSelection.Ranker": "ranker",
}

FILTERS = {"weka.filters.supervised.attribute.AttributeSelection": "filter"}
