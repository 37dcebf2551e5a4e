"""The schemes as people look for them: by family, and by the words that they know."""

import inspect
import re
from collections.abc import Iterable

from wekalike.core.registry import Entry

# By the package that holds a scheme. The schemes of any other package are one family with their kind.
_FAMILIES = {
    "classifiers.boosting": "Gradient boosting and blends",
    "classifiers.bayes": "Bayesian models",
    "classifiers.linear": "Linear models",
    "classifiers.svm": "Support vector machines",
    "classifiers.networks": "Neural networks",
    "classifiers.lazy": "Nearest neighbours",
    "classifiers.rules": "Rules",
    "classifiers.trees": "Decision trees",
    "classifiers.meta": "Ensembles and wrappers",
    "classifiers.decisions": "Rare or skewed classes",
    "filters.columns": "Columns",
    "filters.rows": "Rows",
    "filters.text": "Text",
    "filters.features": "Feature engineering",
    "selection": "Feature selection",
    "filters": "Other filters",
}
# What textbooks and other tools call a scheme, a family or a kind, where its own help has other words.
_OTHER_NAMES = {
    "Support vector machines": "SVM SVC SVR",
    "Neural networks": "MLP ANN deep learning backpropagation",
    "associator": "market basket association rules",
    "clusterer": "clustering segmentation",
    "evaluator": "feature selection attribute selection ranking",
    "forecaster": "forecasting time series",
    "IBk": "kNN k-NN k-nearest",
    "GradientBoosting": "GBM XGBoost LightGBM",
    "RandomForest": "ensemble bagging",
    "REPTree": "CART",
    "AdditiveSplines": "GAM",
    "LinearRegression": "OLS least squares ridge",
    "Tuned": "hyperparameter tuning grid search",
    "CVParameterSelection": "hyperparameter tuning grid search",
    "SimpleKMeans": "k-means",
    "EM": "Gaussian mixture GMM expectation maximization",
    "HierarchicalClusterer": "agglomerative dendrogram",
    "SelfOrganizingMap": "SOM",
    "PrincipalComponents": "PCA dimensionality reduction",
    "ReplaceMissingValues": "imputation impute",
    "NominalToBinary": "one-hot encoding dummy variables",
    "Normalize": "min-max scaling normalise normalization",
    "Standardize": "z-score scaling standardise standardization",
    "Discretize": "binning",
    "StringToWordVector": "bag of words TF-IDF",
    "SMOTE": "oversampling imbalanced unbalanced",
    "SpreadSubsample": "undersampling imbalanced unbalanced",
    "ClassWeighted": "imbalanced unbalanced",
    "Thresholded": "imbalanced unbalanced",
    "ClassBalancer": "imbalanced unbalanced",
    "ETS": "Holt-Winters",
}


def family(entry: Entry) -> str:
    """Empty for a kind that is not divided."""
    if entry.kind not in ("classifier", "filter"):
        return ""
    place = entry.module.removeprefix("wekalike.")
    return next((title for package, title in _FAMILIES.items() if place.startswith(package + ".")), "")


def by_family(entries: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """By kind and family, in the order given."""
    found: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        found.setdefault((entry.kind, family(entry)), []).append(entry)
    return found


def matches(entry: Entry, search: str) -> bool:
    """Each word of the search is a part of the scheme's name, or begins a word about it. Plurals do not matter."""
    subjects = (entry.name, family(entry), entry.kind)
    about = [*subjects, *(_OTHER_NAMES.get(each, "") for each in subjects), inspect.getdoc(entry.load()) or ""]
    known = _words(" ".join(about))
    known += [part for word in known for part in word.split("-")]
    return entry.answers_to(search) or all(
        word.replace("-", "") in entry.name.lower() or any(each.startswith(word) for each in known)
        for word in (word.removesuffix("s") if len(word) > 4 else word for word in _words(search) or [search])
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:[-.]\w+)*", text.casefold().replace("neighbor", "neighbour"))
