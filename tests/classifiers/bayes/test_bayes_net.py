import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

import wekalike
from wekalike.core.errors import DamagedModel, UsageError


@pytest.fixture
def lenses(workdir):
    return wekalike.read("datasets/contact-lenses.arff").with_class(4)


def test_wekas_nested_options_and_the_flat_ones_are_one_scheme():
    nested = "BayesNet -Q weka.classifiers.bayes.net.search.local.K2 -- -P 2 -S MDL -E SimpleEstimator -- -A 1"
    assert wekalike.scheme(nested) == wekalike.scheme("BayesNet --max-parents 2 --score mdl --prior 1")
    for text in (nested, "BayesNet -Q K2", "BayesNet -Q HillClimber -P 1 -R -mbc", "BayesNet -Q TAN --bif"):
        scheme = wekalike.scheme(text)
        assert wekalike.scheme(str(scheme)) == wekalike.scheme(scheme.brief()) == scheme


@pytest.mark.parametrize(
    "options", ["-Q TAN -P 2", "-Q K2 -- -S gini", "-Q weka.classifiers.bayes.net.search.global.K2"]
)
def test_an_option_that_would_be_ignored_is_refused(options):
    with pytest.raises(UsageError):
        wekalike.scheme(f"BayesNet {options}")


def test_a_prediction_is_the_product_of_the_tables_in_the_json(lenses):
    model = wekalike.scheme("BayesNet -Q HillClimber -N -S ENTROPY -P 2").fit(lenses)
    nodes, names, joint = model.facts(lenses.header)["nodes"], lenses.header.names, np.ones((len(lenses), 3))
    for row, own in np.ndindex(joint.shape):
        cells = dict(zip(names, [*lenses.cells[row, :4].astype(int), own], strict=True))
        for node in nodes:
            shape = [len(nodes[names.index(name)]["labels"]) for name in (*node["parents"], node["name"])]
            joint[row, own] *= node["probabilities"].reshape(shape)[
                *(cells[n] for n in (*node["parents"], node["name"]))
            ]
    assert_allclose(model.predict(lenses), joint / joint.sum(axis=1, keepdims=True))


def test_the_graph_is_for_graphviz_unless_bif_is_asked_for(cli):
    command = "classify BayesNet datasets/contact-lenses.arff -Q TAN -g"
    assert len(re.findall(r"^N\d->N\d$", cli(command).out, re.M)) == 4 + 3
    assert len(ElementTree.fromstring(cli(f"{command} --bif").out).findall(".//GIVEN")) == 4 + 3


@pytest.mark.parametrize("parents", [[4, 4, 4, 5], [4, 4, 4, 3], [4, 4, 4, 1], [4, 4, 4]])
def test_damaged_parents_are_found(lenses, parents):
    with pytest.raises(DamagedModel):
        replace(wekalike.scheme("BayesNet").fit(lenses), parents=np.array(parents)).check(lenses.header)
