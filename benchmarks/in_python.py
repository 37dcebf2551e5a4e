"""in_python.py SCHEME TRAIN TEST prints the seconds that the API's `fit` and `predict` take."""

import sys
import time

import wekalike
from wekalike.core.schemes.contract import Filter

scheme, train, test = wekalike.scheme(sys.argv[1]), wekalike.read(sys.argv[2]), wekalike.read(sys.argv[3])
start = time.perf_counter()
if isinstance(scheme, Filter):
    train = train.with_class(len(train.attributes) - 1)
    model = scheme.fit(train)
    fitted = time.perf_counter()
    model.apply(train)
else:
    model = wekalike.fit(scheme, train, "last" if train.attributes[-1].is_nominal else None)
    fitted = time.perf_counter()
    wekalike.predict(model, test)
print(fitted - start, time.perf_counter() - fitted, file=sys.stderr)
