"""How Weka writes a scheme's options when it names a member, where that is not the order of their declarations."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

_SLOTS, _CACHE, _SLACK = "-num-slots=1", "-C=250007", "-P=1.0E-12"
_BAGS = "-P -O -output-out-of-bag-complexity-statistics -represent-copies-using-weights -print"
_CANOPIES = "-max-candidates=100 -periodic-pruning=10000 -min-density=2.0 -t1=-1.25 -t2=-1.0"
# An option with `=` cannot change a result, so we ignore it, and show Weka's default. Those not listed come last.
_ORDERS = {
    "AdaBoostM1": "-Q",
    "Bagging": f"{_BAGS} -S {_SLOTS}",
    "Discretize": "-D -Y -E -K -F -V",
    "EM": f"-I -N -X -max -ll-cv -ll-iter -M -K -O {_SLOTS}",
    "GaussianProcesses": "-L -N -K -S=1",
    "GreedyStepwise": f"-B -C -P -R -T -N {_SLOTS}",
    "J48": "-O -U",
    "LogitBoost": "-Q -use-estimated-priors -P -L -H -Z -O=1 -E=1",
    "MathExpression": "-E -V -R",
    "Normalize": "-S -T",
    "NormalizedPolyKernel": f"-E -L {_CACHE}",
    "NumericToBinary": "-R -V",
    "OneRAttributeEval": "-D",
    "PART": "-R -U -B -J -doNotMakeSplitPointActualValue -C -N -Q",
    "PolyKernel": f"-E -L {_CACHE}",
    "Puk": f"-O -S {_CACHE}",
    "RandomCommittee": f"-S {_SLOTS}",
    "RandomForest": f"{_BAGS} -attribute-importance -I {_SLOTS}",
    "RandomSubSpace": f"-P -S {_SLOTS}",
    "RBFKernel": _CACHE,
    "RegressionByDiscretization": "-B -E -F -K=weka.estimators.UnivariateEqualFrequencyHistogramEstimator",
    "RegSMOImproved": f"-T -V= {_SLACK} -L -W=1",
    "ReliefFAttributeEval": "-W",
    "REPTree": "-M -V -N -S -L",
    "SimpleKMeans": f"-init {_CANOPIES} -V -M -N -A -I -O -fast {_SLOTS}",
    "SMO": f"-C -L {_SLACK} -N -M -V -W",
    "SMOreg": "-C -N -I",
    "Stacking": f"-X -M -S {_SLOTS}",
}
_wanted = [False]


@contextmanager
def specs_as_weka(wanted: bool) -> Iterator[None]:
    """Inside the block, and on every thread, models name their members exactly as Weka's do."""
    _wanted.append(wanted)
    try:
        yield
    finally:
        _wanted.pop()


def wants_wekas_specs() -> bool:
    return _wanted[-1]


def in_wekas_order(name: str, words: list[str], flags: Collection[str]) -> list[str]:
    """`words` are the options of the scheme `name`, each followed by its value unless it is among `flags`."""
    if name not in _ORDERS:
        return words
    given: dict[str, list[str]] = {}
    remaining = iter(words)
    for letter in remaining:
        given.setdefault(letter, []).extend([letter] if letter in flags else [letter, next(remaining)])
    ordered: list[str] = []
    for place in _ORDERS[name].split():
        ordered += given.pop(place, []) if "=" not in place else filter(None, place.split("="))
    return ordered + [word for rest in given.values() for word in rest]
