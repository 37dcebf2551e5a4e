"""in_python.py wekalike SCHEME TRAIN [TEST], or in_python.py peer NAME TRAIN [TEST]

Prints the seconds that `fit` and `predict` take on arrays in memory. Both tools get the same arrays, and the best of a
few calls counts, so imports are left out.
"""

import sys
import time

import peers


def best(action):
    runs = []
    while len(runs) < 2 or (len(runs) < 20 and sum(runs) < 0.5):
        start = time.perf_counter()
        result = action()
        runs.append(time.perf_counter() - start)
        if runs[0] > 2:
            break
    return min(runs), result


def peer_seconds(*arguments):
    model, x, y, new = peers.prepared(*arguments)
    fitting, _ = best(lambda: model.fit(x, y))
    predicting, predicted = best(lambda: peers.apply(model, new))
    return [fitting] if predicted is None else [fitting, predicting]


def own_seconds(line, train, test=None):
    import pandas

    import wekalike
    from wekalike.core.schemes.contract import Classifier, Filter

    scheme, (x, y) = wekalike.scheme(line), peers.load(train)
    new = peers.load(test, x.shape[1])[0] if test else x
    if isinstance(scheme, Filter):
        fitting, model = best(lambda: wekalike.fit_filter(scheme, x))
        return fitting, best(lambda: wekalike.transform(model, new))[0]
    if isinstance(scheme, Classifier) and (y == y.astype(int)).all():
        y = pandas.Categorical(y.astype(int))
    fitting, model = best(lambda: wekalike.fit(scheme, x, y if isinstance(scheme, Classifier) else None))
    return fitting, best(lambda: wekalike.predict(model, new))[0]


tool, *arguments = sys.argv[1:]
print(*(own_seconds if tool == "wekalike" else peer_seconds)(*arguments), file=sys.stderr)
