"""What the benchmarks run: each job as a wekalike command, a Weka command and the nearest peers' scripts."""

import shlex
from typing import NamedTuple

from wekalike.core import registry


class Job(NamedTuple):
    """In a command, {train} and {test} are the input's files, and {model} is what the tool's `setup` saved."""

    group: str
    name: str
    shape: str
    ours: str
    weka: str | None = None
    peers: tuple[str, ...] = ()  # keys of peers.PEERS
    ending: str = "arff"
    setup: str | None = None  # a Weka command line, which wekalike runs too
    scheme: str | None = None  # for timing through the Python API
    grows: bool = False  # also run at ten times the rows


ADD_ONS = ("LibSVM", "DBSCAN", "SMOTE", "ChiSquaredAttributeEval")  # Weka has these only as packages


def weka_line(scheme, options, kind=None):
    """None if Weka lacks the scheme."""
    name, *own = shlex.split(scheme)
    full_name = registry.find(name, kind).full_name
    own = [(found.full_name if word[0].isalpha() and (found := registry.lookup(word)) else word) for word in own]
    ours_alone = any(word.startswith("--") and word != "--" for word in own) or name in ADD_ONS
    if ours_alone or not full_name.startswith("weka."):
        return None
    return f"{full_name} {options} {shlex.join(own)}"


def learner(group, scheme, shape, options, peers="", grows=False):
    kind = {"select": "evaluator", "filters": "filter"}.get(group) or registry.find(scheme.split()[0]).kind
    command = registry.COMMAND_FOR_KIND[kind]
    ours = f"{command} {shlex.quote(scheme)} {options}"
    timed_in_python = scheme if peers and command in ("classify", "cluster", "filter") else None
    weka = weka_line(scheme, options, kind)
    return Job(group, scheme, shape, ours, weka, tuple(peers.split()), scheme=timed_in_python, grows=grows)


# Each scheme's usual input, and its peers.
CLASSIFIERS = {
    "ZeroR": ("usual", "dummy"),
    "OneR": ("usual", ""),
    "NaiveBayes": ("usual", "naive_bayes"),
    "Logistic": ("usual", "logistic"),
    "LinearRegression": ("usual-numeric", "linear"),
    "IBk -K 5": ("usual", "neighbours"),
    "DecisionStump": ("usual", "stump"),
    "J48": ("usual", "tree"),
    "REPTree": ("usual", "tree"),
    "RandomTree": ("usual", "random_tree"),
    "RandomForest -num-slots 0": ("usual", "forest"),
    "Bagging -num-slots 0": ("usual", "bagging"),
    "AdaBoostM1": ("usual", "boosting"),
    "FilteredClassifier": ("usual", ""),
    "MultilayerPerceptron -N 50": ("usual", "network"),
    "Perceptron": ("usual", "perceptron"),
    "Adaline": ("usual", "adaline"),
    "LibSVM": ("medium", "svc svc+intel"),
    "LibSVM -S 3": ("medium-numeric", "svr svr+intel"),
    "SMO": ("medium", "linear_svc"),
    "SMOreg": ("medium-numeric", "linear_svr"),
}
CLUSTERERS = {
    "SimpleKMeans -N 10": ("usual", "kmeans faiss"),
    "EM -N 5": ("usual", "mixture"),
    "FarthestFirst -N 10": ("usual", ""),
    "HierarchicalClusterer": ("medium-numeric", "single_link"),
    "SelfOrganizingMap": ("usual", ""),
}
# These run at one size only.
MORE_CLASSIFIERS = {
    "usual": [
        *("Auto", "AdditiveSplines", "BayesNet -D", "NaiveBayesUpdateable", "JRip", "PART", "DecisionTable", "LMT"),
        *("SimpleLogistic", "LogitBoost", "AttributeSelectedClassifier", "ClassificationViaRegression"),
        *("MultiClassClassifier", "RandomCommittee", "RandomSubSpace", "InputMappedClassifier -W J48"),
        *("Vote -B J48 -B Logistic -B NaiveBayes", "Stacking -M Logistic -B J48 -B NaiveBayes"),
        *("MultiScheme -X 5 -B J48 -B Logistic", "CVParameterSelection -P 'C 0.1 0.3 3' -X 3 -W J48"),
    ],
    "usual-numeric": ["M5P", "SimpleLinearRegression", "AdditiveRegression", "RegressionByDiscretization"],
    "two-class": ["SGD", "VotedPerceptron", "CostSensitiveClassifier -cost-matrix '[0 1; 5 0]' -W J48"],
    "medium": ["LWL"],
    "medium-numeric": ["M5Rules", "GaussianProcesses", "KStar"],
    "sparse": ["NaiveBayesMultinomial", "NaiveBayesMultinomialUpdateable"],
    "text": ["NaiveBayesMultinomialText"],
}
MORE_CLUSTERERS = {
    "DBSCAN -E 0.6 -A 'EuclideanDistance -D'": ("narrow", "dbscan"),
    "Canopy": ("mixed", ""),
    "Cobweb": ("medium", ""),
    "MakeDensityBasedClusterer": ("mixed", ""),
}
MORE_FILTERS = [
    *("Reorder -R last-first", "Add", "AddID", "AddExpression -E a1*a2+log(abs(a3)+1)", "MathExpression"),
    *("MakeIndicator -C 11", "RemoveUseless", "RemoveType -T numeric", "RemoveByName -E x1.*", "NominalToString -C 11"),
    *("NumericToBinary", "ClassAssigner", "Center", "InterquartileRange", "MergeInfrequentNominalValues -R 11-20"),
    *("AddCluster", "AddClassification -classification -W NaiveBayes", "RemoveWithValues -C 1 -S 0"),
    *("SubsetByExpression -E ATT1>0", "RemoveRange -R 1-1000", "RemoveFolds", "StratifiedRemoveFolds"),
    *("RemoveDuplicates", "ReservoirSample -Z 1000", "SpreadSubsample -M 1", "ClassBalancer", "SMOTE"),
    *("NonSparseToSparse", "SparseToNonSparse", "TargetEncoding", "DateParts"),
]
EVALUATORS = {
    "mixed": [
        f"{name}AttributeEval" for name in ("GainRatio", "SymmetricalUncert", "ChiSquared", "Correlation", "OneR")
    ]
    + ["PrincipalComponents"],
    "medium": ["ReliefFAttributeEval"],
}
ON_EVERY_SHAPE = ("NaiveBayes", "Logistic", "J48", "REPTree", "SimpleKMeans -N 10 -I 20")
ON_ALL_BUT_TALL = ("IBk -K 5", "RandomForest -num-slots 0", "LibSVM", "SMO")
FILTERS = {
    "ReplaceMissingValues": "mixed",
    "Normalize": "mixed",
    "Standardize": "mixed",
    "NominalToBinary": "mixed",
    "supervised.NominalToBinary": "mixed",
    "Discretize": "mixed",
    "supervised.Discretize": "mixed",
    "NumericToNominal -R 1": "mixed",
    "Remove -R 1-5": "mixed",
    "Randomize": "mixed",
    "RemovePercentage": "mixed",
    "Resample": "mixed",
    "supervised.Resample": "mixed",
    "Outliers": "mixed",
    "AttributeSelection": "mixed",
    "StringToNominal -R 1": "text",
    "StringToWordVector": "text",
}
TRAIN_AND_TEST = "-t {train} -T {test} -v -o"
CSV_LIST = "-classifications weka.classifiers.evaluation.output.prediction.CSV"


def learners():
    for scheme, (shape, peers) in (CLASSIFIERS | CLUSTERERS).items():
        options = (
            TRAIN_AND_TEST if scheme in CLASSIFIERS else "-t {train} -c last" if shape == "usual" else "-t {train}"
        )
        yield learner("train and test", scheme, shape, options, peers, grows=True)
    yield learner("train and test", "GradientBoosting --trees 100", "tall", TRAIN_AND_TEST, "lightgbm")
    for shape, schemes in MORE_CLASSIFIERS.items():
        yield from (learner("more learners", scheme, shape, TRAIN_AND_TEST) for scheme in schemes)
    for scheme, (shape, peers) in MORE_CLUSTERERS.items():
        yield learner("more learners", scheme, shape, "-t {train} -c last", peers)
    for scheme, (shape, _) in CLASSIFIERS.items():
        small = "small-numeric" if shape.endswith("numeric") else "small"
        yield learner("ten folds", scheme.removesuffix(" -N 50"), small, "-t {train}")
    yield learner("ten folds", "EM", "small", "-t {train}")
    for shape in ("tall", "wide", "sparse", "many-class", "many-label"):
        for scheme in ON_EVERY_SHAPE + ON_ALL_BUT_TALL * (shape != "tall"):
            options = TRAIN_AND_TEST if scheme in CLASSIFIERS else "-t {train} -c last"
            peers = CLASSIFIERS[scheme][1].split()[0] if scheme in CLASSIFIERS else "kmeans20"
            yield learner("shapes", scheme, shape, options, peers)


def rules_and_filters():
    yield learner("rules", "Apriori", "nominal", "-t {train}", grows=True)
    yield learner("rules", "FPGrowth -S -M 0.002", "baskets", "-t {train}", "pyfim", grows=True)
    for scheme, shape in FILTERS.items():
        yield learner("filters", scheme, shape, "-i {train} -c last", grows=True)
    yield from (learner("filters", scheme, "mixed", "-i {train} -c last") for scheme in MORE_FILTERS)
    yield learner("filters", "PrincipalComponents", "hundred-thousand", "-i {train} -c last", "components")
    for shape, schemes in EVALUATORS.items():
        yield from (learner("select", scheme, shape, "-i {train} -c last") for scheme in schemes)
    for scheme in ("WrapperSubsetEval -B NaiveBayes", "ClassifierSubsetEval -T -B NaiveBayes"):
        yield learner("select", scheme, "medium", "-i {train} -s weka.attributeSelection.GreedyStepwise")
    for shape in ("mixed", "wide"):
        yield learner("select", "InfoGainAttributeEval", shape, "-i {train}")
        yield learner("select", "CfsSubsetEval", shape, "-i {train} -s weka.attributeSelection.BestFirst")


def formats():
    converters = "weka.core.converters."
    for ending, loader in {
        "csv": "CSVLoader",
        "tsv": None,
        "parquet": None,
        "csv.gz": None,
        "libsvm": "LibSVMLoader",
    }.items():
        weka = loader and f"{converters}{loader} {{train}}" + " -B 10000" * (ending == "csv")
        shape, peers = "sparse" if ending == "libsvm" else "mixed", ("pandas_liac",) * (ending == "csv")
        yield Job("formats", f"{ending} to ARFF", shape, "convert {train}", weka, peers, ending, grows=True)
    for form, saver in {"csv": "CSVSaver", "parquet": None, "libsvm": "LibSVMSaver", "sparse-arff": None}.items():
        weka, shape = saver and f"{converters}{saver} -i {{train}}", "mixed" if form in ("csv", "parquet") else "sparse"
        yield Job("formats", f"ARFF to {form}", shape, f"convert {{train}} --to {form}", weka, grows=True)
    yield Job("formats", "csv to ARFF", "wide", "convert {train}", converters + "CSVLoader {train}", ending="csv")


def saved_models_and_reports():
    for scheme, shape in {"J48": "usual", "RandomForest -num-slots 0": "usual", "NaiveBayes": "tall"}.items():
        name, setup = scheme.split()[0], weka_line(scheme, "-t {test} -no-cv -v -o -d {model}")
        weka = f"{setup.split()[0]} -l {{model}} -T {{train}} {CSV_LIST}"
        yield Job("predict", f"{name}: train and save", shape, setup, setup)
        yield Job("predict", f"{name}: load and predict", shape, "predict {model} {train}", weka, setup=setup)
    listing = weka_line("ZeroR", "-t {train} -no-cv -p 0")
    yield Job("reports", "list predictions", "tall", listing, listing)
    for form in ("csv", "json"):
        yield Job(
            "reports",
            f"predictions as {form}",
            "tall",
            f"classify ZeroR {{train}} -no-cv --predictions --format {form}",
        )
    yield Job("reports", "describe", "tall", "describe {train}", "weka.core.Instances {train}")
    yield Job("reports", "page", "tall", "classify NaiveBayes {train} -no-cv --html -")
    yield Job("reports", "experiment", "small", "experiment {train}")
    yield Job("reports", "forecast", "series", "forecast {train} --period 12 --horizon 24", grows=True)
    for scheme in ("ETS", "Combination"):
        line = f"forecast {scheme} {{train}} --by series --time none --period 12 --horizon 18 --format csv"
        yield Job("reports", f"forecast {scheme} --by", "many-series", line, peers=("auto_ets",), ending="csv")


JOBS = [*learners(), *rules_and_filters(), *formats(), *saved_models_and_reports()]
