"""in_python.py SCHEME TRAIN TEST prints the seconds that the API's `fit` and `predict` take, imports left out."""

import sys
import time

import wekalike
from wekalike.core.schemes.contract import Filter


def seconds(scheme, train, test):
    target, start = "last" if train.attributes[-1].is_nominal else None, time.perf_counter()
    if isinstance(scheme, Filter):
        model = scheme.fit(train := train.with_class(len(train.attributes) - 1))
        fitted = time.perf_counter()
        model.apply(train)
    else:
        model = wekalike.fit(scheme, train, target)
        fitted = time.perf_counter()
        wekalike.predict(model, test)
    return fitted - start, time.perf_counter() - fitted


scheme, train, test = wekalike.scheme(sys.argv[1]), wekalike.read(sys.argv[2]), wekalike.read(sys.argv[3])
seconds(scheme, train.take(slice(50)), test.take(slice(5)))  # loads the modules that are imported on first use
print(*seconds(scheme, train, test), file=sys.stderr)
