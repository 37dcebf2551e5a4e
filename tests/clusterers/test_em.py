import json

import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.mixture import GaussianMixture
from tables import mixed_table

from wekalike.clusterers.em import EM


def test_the_fit_is_scikit_learns_and_its_densities_follow_the_formula():
    data = mixed_table(600).select([0, 1])
    model = EM(clusters=3, iteration_gain=1e-12, max_iterations=1000).fit(data)
    priors, means, deviations = model.table[0], model.table[1::2].T, model.table[2::2].T
    peer = GaussianMixture(3, covariance_type="diag", means_init=means, reg_covar=0, tol=1e-12, max_iter=999)
    peer.fit(data.cells)
    assert_allclose([means, deviations**2], [peer.means_, peer.covariances_], atol=1e-4)
    joint = priors * norm.pdf(data.cells[:, None], means, deviations).prod(axis=2)
    assert_allclose(model.log_densities(data), np.log(joint.sum(axis=1)))
    assert_allclose(model.memberships(data), joint / joint.sum(axis=1, keepdims=True), atol=1e-12)


def test_a_distant_origin_costs_no_digits():
    data = mixed_table(300).select([0, 1])
    shifted = data.with_columns({0: (data.attributes[0], data.column(0) + 1e10)})
    assert_allclose(EM(clusters=3).fit(shifted).table[2], EM(clusters=3).fit(data).table[2], atol=1e-4)


def test_a_column_constant_in_a_cluster_shows_no_spread(cli, workdir):
    (workdir / "e.csv").write_text("a,b\n0,0\n1,0\n2,0\n1000,10\n1001,10\n1002,10\n")
    run = cli("cluster EM e.csv -N 2 --format json")
    assert_allclose([c["deviation"]["b"] for c in json.loads(run.out)["model"]["clusters"]], 0, atol=1e-6)
    assert "Constant within a cluster" in run.err
