"""Every scheme, by kind. A module is imported only when its scheme is used."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from wekalike.core.errors import UsageError, excerpt, listing, suggestion
from wekalike.core.lacking import nearest_to_lacking

# Full name: module, under `wekalike`. The class is named as the full name ends, unless `:Class` follows.
# Where two schemes share a short name, the first has it.
SCHEMES = {
    "classifier": {
        "weka.classifiers.bayes.NaiveBayes": "classifiers.naive_bayes",
        "weka.classifiers.functions.LibSVM": "classifiers.svm.libsvm",
        "weka.classifiers.functions.LinearRegression": "classifiers.linear_regression",
        "weka.classifiers.functions.Logistic": "classifiers.logistic",
        "weka.classifiers.functions.MultilayerPerceptron": "classifiers.networks.multilayer_perceptron",
        "weka.classifiers.functions.SMO": "classifiers.svm.smo",
        "weka.classifiers.functions.SMOreg": "classifiers.svm.smoreg",
        "weka.classifiers.lazy.IBk": "classifiers.ibk",
        "weka.classifiers.meta.AdaBoostM1": "classifiers.ensembles.adaboost",
        "weka.classifiers.meta.Bagging": "classifiers.ensembles.bagging",
        "weka.classifiers.meta.FilteredClassifier": "classifiers.filtered",
        "weka.classifiers.rules.OneR": "classifiers.one_r",
        "weka.classifiers.rules.ZeroR": "classifiers.zero_r",
        "weka.classifiers.trees.DecisionStump": "classifiers.trees.decision_stump",
        "weka.classifiers.trees.J48": "classifiers.trees.j48",
        "weka.classifiers.trees.RandomForest": "classifiers.ensembles.random_forest",
        "weka.classifiers.trees.RandomTree": "classifiers.trees.random_tree",
        "weka.classifiers.trees.REPTree": "classifiers.trees.rep_tree",
        "wekalike.classifiers.Adaline": "classifiers.networks.adaline",
        "wekalike.classifiers.Perceptron": "classifiers.networks.perceptron",
        "wekalike.classifiers.Tuned": "experiments.tuned",
    },
    "clusterer": {
        "weka.clusterers.EM": "clusterers.em",
        "weka.clusterers.FarthestFirst": "clusterers.farthest_first",
        "weka.clusterers.FilteredClusterer": "clusterers.filtered",
        "weka.clusterers.HierarchicalClusterer": "clusterers.hierarchical",
        "weka.clusterers.SimpleKMeans": "clusterers.kmeans.simple_kmeans",
        "wekalike.clusterers.SelfOrganizingMap": "clusterers.self_organizing_map",
    },
    "associator": {
        "weka.associations.Apriori": "associations.apriori",
        "weka.associations.FPGrowth": "associations.fpgrowth",
    },
    "filter": {
        "weka.filters.unsupervised.attribute.Discretize": "filters.discretize",
        "weka.filters.unsupervised.attribute.NominalToBinary": "filters.nominal_to_binary",
        "weka.filters.unsupervised.attribute.Normalize": "filters.scaling",
        "weka.filters.unsupervised.attribute.NumericToNominal": "filters.to_nominal",
        "weka.filters.unsupervised.attribute.Remove": "filters.remove",
        "weka.filters.unsupervised.attribute.ReplaceMissingValues": "filters.replace_missing",
        "weka.filters.unsupervised.attribute.Standardize": "filters.scaling",
        "weka.filters.unsupervised.attribute.StringToNominal": "filters.to_nominal",
        "weka.filters.unsupervised.attribute.StringToWordVector": "filters.word_vector",
        "weka.filters.unsupervised.instance.Randomize": "filters.sampling",
        "weka.filters.unsupervised.instance.RemovePercentage": "filters.sampling",
        "weka.filters.unsupervised.instance.Resample": "filters.sampling",
        "weka.filters.supervised.attribute.AttributeSelection": "selection.filter",
        "weka.filters.supervised.attribute.Discretize": "filters.supervised_discretize:SupervisedDiscretize",
        "weka.filters.supervised.attribute.NominalToBinary": "filters.nominal_to_binary:SupervisedToBinary",
        "weka.filters.supervised.instance.Resample": "filters.sampling:SupervisedResample",
        "weka.filters.AllFilter": "filters.chain",
        "weka.filters.MultiFilter": "filters.chain",
        "wekalike.filters.Outliers": "filters.outliers",
    },
    "evaluator": {
        "weka.attributeSelection.CfsSubsetEval": "selection.cfs",
        "weka.attributeSelection.InfoGainAttributeEval": "selection.info_gain",
    },
    "search": {
        "weka.attributeSelection.BestFirst": "selection.best_first",
        "weka.attributeSelection.Ranker": "selection.ranker",
    },
    "kernel": {
        "weka.classifiers.functions.supportVector.NormalizedPolyKernel": "classifiers.svm.kernels",
        "weka.classifiers.functions.supportVector.PolyKernel": "classifiers.svm.kernels",
        "weka.classifiers.functions.supportVector.Puk": "classifiers.svm.kernels",
        "weka.classifiers.functions.supportVector.RBFKernel": "classifiers.svm.kernels",
    },
    "optimizer": {"weka.classifiers.functions.supportVector.RegSMOImproved": "classifiers.svm.smoreg"},
    "distance": {
        "weka.core.EuclideanDistance": "distances.metrics",
        "weka.core.ManhattanDistance": "distances.metrics",
    },
    "neighbour search": {"weka.core.neighboursearch.LinearNNSearch": "classifiers.ibk"},
    "prediction format": {
        "weka.classifiers.evaluation.output.prediction.CSV": "reports.prediction_list",
        "weka.classifiers.evaluation.output.prediction.PlainText": "reports.prediction_list",
    },
}

COMMAND_FOR_KIND = {
    "classifier": "classify",
    "clusterer": "cluster",
    "associator": "associate",
    "filter": "filter",
    "evaluator": "select",
}


class Entry(NamedTuple):
    kind: str
    full_name: str
    module: str
    class_name: str

    @property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]

    def load(self) -> Any:
        return getattr(import_module(self.module), self.class_name)

    def answers_to(self, typed: str) -> bool:
        """True for `J48`, `j48`, `.J48`, `trees.J48` and the full name."""
        *packages, name = typed.lower().split(".")
        *own_packages, own_name = self.full_name.lower().split(".")
        return name == own_name and all(package in own_packages for package in packages if package)


@cache
def entries(kind: str | None = None) -> tuple[Entry, ...]:
    found = []
    for each_kind in [kind] if kind else SCHEMES:
        for full_name, place in SCHEMES[each_kind].items():
            module, _, class_name = place.partition(":")
            class_name = class_name or full_name.rpartition(".")[2]
            found.append(Entry(each_kind, full_name, f"wekalike.{module}", class_name))
    return tuple(found)


def entry_of(scheme: type) -> Entry:
    return next(e for e in entries() if (e.module, e.class_name) == (scheme.__module__, scheme.__name__))


def lookup(name: str, kind: str | None = None) -> Entry | None:
    return next((entry for entry in entries(kind) if entry.answers_to(name)), None)


def find(name: str, kind: str | None = None) -> Entry:
    """The scheme of that name, or an error that points to the nearest one."""
    if found := lookup(name, kind):
        return found
    short_name = name.rpartition(".")[2]
    if other := lookup(name):
        command = COMMAND_FOR_KIND.get(other.kind)
        advice = f" Run it with: wekalike {command} {other.name}" if command else ""
        raise UsageError(f"{other.name} is no {kind}: it is among the {other.kind} schemes.{advice}")
    if nearest := nearest_to_lacking(short_name):
        raise UsageError(f"{short_name} is a Weka scheme that wekalike lacks. The nearest is {nearest}.")
    names = list(dict.fromkeys(entry.name for entry in entries(kind)))
    hint = suggestion(short_name, names) or (
        f" There are {listing(names, 25)}." if kind else " `wekalike schemes` lists them all."
    )
    raise UsageError(f"There is no {kind or 'scheme'} named '{excerpt(name)}'.{hint}")


def typed_name(entry: Entry) -> str:
    """The shortest name that finds this scheme."""
    return entry.name if lookup(entry.name, entry.kind) == entry else f"{entry.full_name.split('.')[2]}.{entry.name}"
