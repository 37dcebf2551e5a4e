"""Filters that change columns."""

FILTERS = {
    "weka.filters.unsupervised.attribute.Discretize": "discretize",
    "weka.filters.unsupervised.attribute.NominalToBinary": "nominal_to_binary",
    "weka.filters.unsupervised.attribute.Normalize": "scaling",
    "weka.filters.unsupervised.attribute.NumericToNominal": "to_nominal",
    "weka.filters.unsupervised.attribute.Remove": "remove",
    "weka.filters.unsupervised.attribute.ReplaceMissingValues": "replace_missing",
    "weka.filters.unsupervised.attribute.Standardize": "scaling",
    "weka.filters.unsupervised.attribute.StringToNominal": "to_nominal",
    "weka.filters.supervised.attribute.Discretize": "supervised_discretize:SupervisedDiscretize",
    "weka.filters.supervised.attribute.NominalToBinary": "nominal_to_binary:SupervisedToBinary",
    "wekalike.filters.Outliers": "outliers",
}
