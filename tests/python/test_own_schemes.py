"""A user's own scheme, once it is registered."""

import numpy as np
import pytest

import wekalike
import wekalike.sklearn
from wekalike.core import registry
from wekalike.core.options.declarations import real
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, Record

pytestmark = pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
CPU = "datasets/cpu.arff"


def define(tag="a-constant"):
    class Constant(ClassifierModel, tag=tag):
        value: float

        def check(self, header):
            pass

        def predict(self, data):
            return np.full((len(data), 1), self.value)

        def describe(self, header):
            return f"always {self.value}"

        def facts(self, header):
            return {}

    class Always(Classifier):
        """Predict a given number."""

        value: float = real("-V", 0.0, "The number.")

        def accepts(self):
            return Accepts(nominal_class=False)

        def train(self, data):
            return Constant(self.value)

    return Always, Constant


def forget():
    registry._users.clear()
    registry.entries.cache_clear()


@pytest.fixture(autouse=True)
def unregistered(workdir):
    yield
    Record.by_tag.pop("a-constant", None)
    forget()


def test_it_works_in_wrappers_evaluate_save_and_load():
    always = wekalike.register(define()[0])
    result = wekalike.evaluate(wekalike.scheme("Vote", members=[always(value=2), "Always -V 4"]), CPU, folds=2)
    assert result.summary["mean_absolute_error"] == pytest.approx(abs(wekalike.read(CPU).column(6) - 3).mean())
    wekalike.save(result, "m.model")
    assert set(wekalike.predict("m.model", CPU).column(1)) == {3}
    assert wekalike.sklearn.Always(value=5).fit([[1]], [1]).predict([[2]]) == [5]


def test_a_class_that_is_defined_again_replaces_the_first():
    wekalike.register(define()[0])
    wekalike.save(wekalike.fit("Always", CPU), "m.model")
    always, constant = define()
    wekalike.register(always)
    loaded = wekalike.load("m.model")
    assert (type(loaded.scheme), type(loaded.model)) == (always, constant)


def test_loading_imports_nothing_and_asks_for_the_scheme():
    wekalike.save(wekalike.fit(wekalike.register(define()[0])(), CPU), "m.model")
    forget()
    with pytest.raises(wekalike.DataError, match=r"wekalike.register\(Always\)"):
        wekalike.load("m.model")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: wekalike.evaluate(define()[0](), CPU, folds=2), r"Call wekalike.register\(Always\)"),
        (lambda: wekalike.register(define()[0]()), "a subclass of Classifier"),
        (lambda: wekalike.register(Classifier), "a train method"),
        (lambda: wekalike.register(type("J48", define()[:1], {})), "already a scheme named J48"),
        (lambda: wekalike.save(wekalike.fit(wekalike.register(define("")[0])(), CPU), "m.model"), "has no tag"),
    ],
)
def test_mistakes_are_explained(mistake, words):
    with pytest.raises(wekalike.UsageError, match=words):
        mistake()
