"""Weka schemes that wekalike lacks, under the nearest one that it has."""

_LACKING = {
    "AdaBoostM1": "LogitBoost AdditiveRegression MultiBoostAB IterativeClassifierOptimizer",
    "Apriori": "PredictiveApriori Tertius HotSpot GeneralizedSequentialPatterns",
    "Apriori with --filter": "FilteredAssociator",
    "Bagging": "RandomCommittee RandomSubSpace Dagging",
    "BestFirst": "GreedyStepwise GeneticSearch ExhaustiveSearch",
    "CfsSubsetEval": "WrapperSubsetEval ClassifierSubsetEval PrincipalComponents",
    "Discretize": "PKIDiscretize NumericToBinary",
    "EM": "MakeDensityBasedClusterer",
    "EuclideanDistance": "MinkowskiDistance ChebyshevDistance FilteredDistance",
    "FilteredClassifier": "AttributeSelectedClassifier RandomizableFilteredClassifier",
    "HierarchicalClusterer": "Cobweb DBSCAN OPTICS",
    "IBk": "IB1 KStar LWL",
    "InfoGainAttributeEval": "GainRatioAttributeEval CorrelationAttributeEval OneRAttributeEval "
    "ReliefFAttributeEval SymmetricalUncertAttributeEval ChiSquaredAttributeEval ClassifierAttributeEval",
    "J48": "PART JRip Id3 LMT HoeffdingTree DecisionTable SimpleCart Prism ADTree",
    "LibSVM": "LibLINEAR SGD SGDText SPegasos MultiClassClassifier",
    "LibSVM with class weights (-W)": "CostSensitiveClassifier MetaCost",
    "LinearNNSearch": "KDTree BallTree CoverTree FilteredNeighbourSearch",
    "LinearRegression": "SimpleLinearRegression LeastMedSq PaceRegression ElasticNet",
    "Logistic": "SimpleLogistic ClassificationViaRegression",
    "MultilayerPerceptron": "MLPClassifier MLPRegressor RBFNetwork Dl4jMlpClassifier",
    "NaiveBayes": "NaiveBayesUpdateable NaiveBayesMultinomial NaiveBayesMultinomialText "
    "NaiveBayesMultinomialUpdateable NaiveBayesSimple BayesNet",
    "NominalToBinary": "MakeIndicator OrdinalToNumeric",
    "Outliers": "InterquartileRange NumericCleaner",
    "Perceptron": "VotedPerceptron Winnow",
    "PlainText": "XML HTML Null InMemory",
    "RandomForest": "ExtraTree RotationForest",
    "RegSMOImproved": "RegSMO",
    "Remove": "RemoveUseless RemoveType RemoveByName Reorder",
    "RemovePercentage": "RemoveRange RemoveFolds StratifiedRemoveFolds RemoveWithValues",
    "REPTree": "M5P M5Rules RegressionByDiscretization",
    "ReplaceMissingValues": "ReplaceMissingWithUserConstant",
    "Resample": "ReservoirSample",
    "SimpleKMeans": "Canopy XMeans CascadeSimpleKMeans",
    "SMOreg": "GaussianProcesses",
    "Standardize": "Center",
    "supervised.Resample -B 1": "SMOTE SpreadSubsample ClassBalancer",
    "any classifier, since columns are always matched by name": "InputMappedClassifier",
    "any classifier with --grid": "CVParameterSelection GridSearch MultiSearch",
    "the experiment command": "MultiScheme",
}


def nearest_to_lacking(name: str) -> str | None:
    return next((ours for ours, theirs in _LACKING.items() if name.lower() in theirs.lower().split()), None)
