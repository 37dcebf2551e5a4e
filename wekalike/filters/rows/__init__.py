"""Filters that drop, draw or reorder rows."""

FILTERS = {
    "weka.filters.unsupervised.instance.NonSparseToSparse": "layout",
    "weka.filters.unsupervised.instance.Randomize": "sampling",
    "weka.filters.unsupervised.instance.RemoveDuplicates": "subsets",
    "weka.filters.unsupervised.instance.RemoveFolds": "subsets",
    "weka.filters.unsupervised.instance.RemovePercentage": "sampling",
    "weka.filters.unsupervised.instance.RemoveRange": "subsets",
    "weka.filters.unsupervised.instance.RemoveWithValues": "subsets",
    "weka.filters.unsupervised.instance.Resample": "sampling",
    "weka.filters.unsupervised.instance.ReservoirSample": "sampling",
    "weka.filters.unsupervised.instance.SparseToNonSparse": "layout",
    "weka.filters.unsupervised.instance.SubsetByExpression": "subsets",
    "weka.filters.supervised.instance.ClassBalancer": "balancing",
    "weka.filters.supervised.instance.Resample": "sampling:SupervisedResample",
    "weka.filters.supervised.instance.SMOTE": "smote",
    "weka.filters.supervised.instance.SpreadSubsample": "balancing",
    "weka.filters.supervised.instance.StratifiedRemoveFolds": "subsets",
}
