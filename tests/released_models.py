"""The models that every later release must open. Running this file saves those that the current format lacks.

A saved file is never written again: it stands for the models that users already have.
"""

import json
import os
import shlex
from pathlib import Path

import wekalike
from wekalike.cli.main import main
from wekalike.formats.model_file import FORMAT_VERSION

FOLDER = Path(__file__).parent / "saved_models"
DAYS, NUMBERS, LABELS = "weather.numeric.arff", "weather.numeric.arff -c humidity", "weather.nominal.arff"
PLAIN_CLASSIFIERS = """ZeroR OneR NaiveBayes Logistic IBk J48 REPTree RandomTree DecisionStump AdaBoostM1 LibSVM SMO
    MultilayerPerceptron Perceptron Adaline FilteredClassifier"""
# A name, and then the command and its data.
RECIPES = {
    **{name: (f"classify {name} -no-cv", DAYS) for name in PLAIN_CLASSIFIERS.split()},
    **{name: (f"classify {name} -no-cv", NUMBERS) for name in ("LinearRegression", "SMOreg")},
    **{name: (f"cluster {name}", DAYS) for name in ("FarthestFirst", "HierarchicalClusterer", "SelfOrganizingMap")},
    **{name: (f"associate {name} -C 0.7", LABELS) for name in ("Apriori", "FPGrowth")},
    "NaiveBayes-kernels": ("classify NaiveBayes -K -no-cv", DAYS),
    "NaiveBayes-bins": ("classify NaiveBayes -D -no-cv", DAYS),
    "RandomForest": ("classify RandomForest -I 3 -O -no-cv", DAYS),
    "Bagging": ("classify 'Bagging -I 2 -W NaiveBayes' -no-cv", DAYS),
    "LibSVM-probabilities": ("classify LibSVM -K 0 -Z -B -no-cv", DAYS),
    "LibSVM-one-class": ("classify LibSVM -S 2 -no-cv", DAYS),
    "LibSVM-regression": ("classify LibSVM -S 3 -no-cv", NUMBERS),
    "SMO-calibrated": ("classify SMO -M -K RBFKernel -no-cv", DAYS),
    "Tuned": ("classify J48 --grid M=1,5 -no-cv", DAYS),
    "SimpleKMeans": ("cluster -N 2-3 -V -c play", DAYS),
    "EM": ("cluster EM -N 2", DAYS),
    "FilteredClusterer": ("cluster --filter Standardize", DAYS),
    "itemsets": ("associate --itemsets closed -M 0.3", LABELS),
    "binned-rules": ("associate --bins 2", DAYS),
    "filters": (
        "classify NaiveBayes -no-cv --filter Outliers --filter 'NumericToNominal -R 2' --filter 'Remove -R 4' "
        "--filter Resample --filter Randomize --filter RemovePercentage --filter AllFilter --filter AttributeSelection",
        DAYS,
    ),
    "words": ("classify NaiveBayes -no-cv --filter 'StringToWordVector -W 5 -I -N 1'", "messages.arff"),
    "text-as-labels": ("classify NaiveBayes -no-cv --filter 'StringToNominal -R 1'", "messages.arff"),
}


def behaviour(model_file, data):
    """What the model says about itself and about its training rows."""
    model = wekalike.load(model_file)
    predicted = (
        wekalike.to_liac(wekalike.predict(model, f"datasets/{data}"))["data"]
        if "itemsets" not in str(model_file)
        else []
    )
    return {"data": data, "text": model.describe(), "predictions": predicted}


if __name__ == "__main__":
    os.chdir(Path(__file__).parent.parent)
    (folder := FOLDER / f"format-{FORMAT_VERSION}").mkdir(parents=True, exist_ok=True)
    for name, (command, data) in RECIPES.items():
        if not (file := folder / f"{name}.model").exists():
            assert (
                main([*shlex.split(f"{command} -t datasets/{data} --output {os.devnull} --quiet -d"), str(file)]) == 0
            )
            file.with_suffix(".json").write_text(json.dumps(behaviour(file, data.split()[0])) + "\n")
