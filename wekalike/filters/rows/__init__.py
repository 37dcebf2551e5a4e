"""Filters that drop, draw or reorder rows."""

FILTERS = {
    "weka.filters.unsupervised.instance.Randomize": "sampling",
    "weka.filters.unsupervised.instance.RemovePercentage": "sampling",
    "weka.filters.unsupervised.instance.Resample": "sampling",
    "weka.filters.supervised.instance.Resample": "sampling:SupervisedResample",
}
