"""Weka schemes that wekalike lacks, each under a scheme of ours, with its options, that does the same job."""

LACKING = {
    # Classifiers
    "AdaBoostM1": "MultiBoostAB",
    "Bagging": "Dagging",
    "CostSensitiveClassifier": "MetaCost",
    "CVParameterSelection": "GridSearch MultiSearch IterativeClassifierOptimizer",
    "FilteredClassifier": "RandomizableFilteredClassifier",
    "IBk": "IB1",
    "J48": "HoeffdingTree Id3 SimpleCart",
    "JRip": "Prism",
    "LibSVM -K 0": "LibLINEAR",
    "LinearRegression": "ElasticNet PaceRegression",
    "LogitBoost": "ADTree",
    "MultilayerPerceptron": "Dl4jMlpClassifier MLPClassifier MLPRegressor RBFNetwork",
    "NaiveBayes": "NaiveBayesSimple",
    "Perceptron": "Winnow",
    "RandomForest": "ExtraTree RotationForest",
    "SGD": "SPegasos",
    "SGD --filter StringToWordVector": "SGDText",
    "SMOreg": "LeastMedSq",
    "Thresholded": "ThresholdSelector",
    # Clusterers and associators
    "Apriori": "PredictiveApriori Tertius",
    "Apriori -A": "HotSpot",
    "Apriori --filter Discretize": "FilteredAssociator",
    "DBSCAN": "OPTICS",
    "EM": "CascadeSimpleKMeans XMeans",
    # Filters
    'AddExpression -E "ifelse(ismissing(a1), 0, a1)"': "ReplaceMissingWithUserConstant",
    "AddExpression -E \"ifelse(a1 is 'low', 1, ifelse(a1 is 'medium', 2, 3))\"": "OrdinalToNumeric",
    "Discretize -F": "PKIDiscretize",
    'MathExpression -E "min(max(A, 0), 100)"': "NumericCleaner",
    # Selection
    "BestFirst": "ExhaustiveSearch GeneticSearch",
    "OneRAttributeEval": "ClassifierAttributeEval",
    # Parts of other schemes
    "CSV": "HTML InMemory Null XML",
    "EuclideanDistance": "ChebyshevDistance FilteredDistance MinkowskiDistance",
    "LinearNNSearch": "BallTree CoverTree FilteredNeighbourSearch KDTree",
    "RegSMOImproved": "RegSMO",
}


def nearest_to_lacking(name: str) -> str | None:
    return next((ours for ours, theirs in LACKING.items() if name.lower() in theirs.lower().split()), None)
