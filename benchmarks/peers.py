"""What a Python user would run instead: peers.py NAME TRAIN [TEST].

Each does the nearest job that its library offers, from CSV or LibSVM text.
"""

import sys
from importlib import import_module


def sklearn(name, scaled=False, **options):
    def make():
        module, _, estimator = name.rpartition(".")
        model = getattr(import_module(f"sklearn.{module}"), estimator)(**options)
        if not scaled:
            return model
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import MaxAbsScaler

        return make_pipeline(MaxAbsScaler(), model)

    return make


class Faiss:
    def fit(self, x, y):
        import faiss

        self.model = faiss.Kmeans(x.shape[1], 10, niter=100, max_points_per_centroid=10**9)
        self.model.train(x.astype("float32"))

    def predict(self, x):
        return self.model.assign(x.astype("float32"))


PEERS = {
    "dummy": sklearn("dummy.DummyClassifier"),
    "naive_bayes": sklearn("naive_bayes.GaussianNB"),
    "logistic": sklearn("linear_model.LogisticRegression", C=1e8),
    "linear": sklearn("linear_model.LinearRegression"),
    "neighbours": sklearn("neighbors.KNeighborsClassifier", scaled=True),
    "stump": sklearn("tree.DecisionTreeClassifier", criterion="entropy", max_depth=1),
    "tree": sklearn("tree.DecisionTreeClassifier", criterion="entropy", min_samples_leaf=2),
    "random_tree": sklearn("tree.DecisionTreeClassifier", criterion="entropy", max_features="log2"),
    "forest": sklearn("ensemble.RandomForestClassifier", criterion="entropy", max_features="log2", n_jobs=-1),
    "bagging": sklearn("ensemble.BaggingClassifier", n_jobs=-1),
    "boosting": sklearn("ensemble.AdaBoostClassifier", n_estimators=10),
    "network": sklearn("neural_network.MLPClassifier", True, hidden_layer_sizes=11, activation="logistic", max_iter=50),
    "perceptron": sklearn("linear_model.Perceptron"),
    "adaline": sklearn("linear_model.SGDClassifier", scaled=True, loss="squared_error"),
    "svc": sklearn("svm.SVC", gamma="auto"),
    "svr": sklearn("svm.SVR", gamma="auto"),
    "linear_svc": sklearn("svm.SVC", scaled=True, kernel="linear"),
    "linear_svr": sklearn("svm.SVR", scaled=True, kernel="linear"),
    "kmeans": sklearn("cluster.KMeans", scaled=True, n_clusters=10, init="random", n_init=1, tol=0, random_state=1),
    "kmeans20": sklearn("cluster.KMeans", scaled=True, n_clusters=10, init="random", n_init=1, tol=0, max_iter=20),
    "mixture": sklearn("mixture.GaussianMixture", n_components=5, covariance_type="diag", tol=1e-6),
    "single_link": sklearn("cluster.AgglomerativeClustering", linkage="single"),
    "dbscan": sklearn("cluster.DBSCAN", eps=0.6, min_samples=6, n_jobs=-1),
    "components": sklearn("decomposition.PCA", scaled=True, n_components=0.95),
    "lightgbm": lambda: import_module("lightgbm").LGBMClassifier(verbose=-1),
    "faiss": Faiss,
}


def load(path, width=None):
    """Labels such as v12 are taken as their numbers, which spares the peers the cost of one-hot columns."""
    import numpy as np

    if path.endswith(".libsvm"):
        from sklearn.datasets import load_svmlight_file

        x, y = load_svmlight_file(path, n_features=width, zero_based=False)
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        return x, y
    from pyarrow import compute, csv, types

    columns = [
        (compute.utf8_ltrim(column, "v").cast("int32") if types.is_string(column.type) else column).to_numpy()
        for column in csv.read_csv(path, csv.ReadOptions(block_size=2**23)).columns
    ]
    return np.column_stack(columns[:-1]), columns[-1]


def prepared(name, train, test=None):
    """The peer's model, the training rows and their classes, and the new rows."""
    if name.endswith("+intel"):
        from sklearnex import patch_sklearn

        patch_sklearn(verbose=False)
    model, (x, y) = PEERS[name.removesuffix("+intel")](), load(train)
    new = load(test, x.shape[1])[0] if test else x
    if name == "naive_bayes" and hasattr(x, "toarray"):
        x, new = x.toarray(), new.toarray()
    return model, x, y, new


def apply(model, rows):
    """None for a model that only describes its training rows."""
    return getattr(model, "predict", getattr(model, "transform", lambda _: None))(rows)


def learn(*arguments):
    model, x, y, new = prepared(*arguments)
    model.fit(x, y)
    apply(model, new)


def pyfim(path):
    import fim

    with open(path) as lines:
        baskets = [line.split()[1:] for line in lines]
    print(len(fim.fpgrowth(baskets, target="r", supp=0.2, conf=90, zmin=2, mode="o")))


def pandas_liac(path):
    import arff
    import pandas

    frame = pandas.read_csv(path, na_values="?", engine="pyarrow")
    kinds = [(name, "NUMERIC" if c.dtype.kind == "f" else list(c.dropna().unique())) for name, c in frame.items()]
    arff.dump({"relation": "table", "attributes": kinds, "data": frame.values}, sys.stdout)


def auto_ets(path):
    import pandas
    from statsforecast import StatsForecast
    from statsforecast.models import AutoETS

    frame = pandas.read_csv(path)
    frame = pandas.DataFrame({"unique_id": frame.iloc[:, 0], "y": frame["y"]})
    frame["ds"] = frame.groupby("unique_id").cumcount()
    forecasts = StatsForecast([AutoETS(season_length=12)], freq=1, n_jobs=-1).forecast(18, frame, level=[80, 95])
    forecasts.to_csv(sys.stdout, index=False)


if __name__ == "__main__":
    peer, *files = sys.argv[1:]
    if peer in ("pyfim", "pandas_liac", "auto_ets"):
        globals()[peer](*files)
    else:
        learn(peer, *files)
