import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.memories.hopfield import Hopfield


def write(path, signs, words=("0", "1")):
    spelled = {-1: words[0], 1: words[1], 0: "?"}
    lines = [[f"c{i}" for i in range(len(signs[0]))], *([spelled[sign] for sign in row] for row in signs)]
    path.write_text("".join(",".join(line) + "\n" for line in lines))


def random_signs(seed, count, cells):
    return np.random.default_rng(seed).choice([-1.0, 1.0], (count, cells))


@pytest.mark.parametrize("words", [("0", "1"), ("-1", "1"), ("off", "on")])
@pytest.mark.parametrize("seed", range(3))
def test_ten_patterns_with_a_tenth_flipped_are_restored(cli, workdir, seed, words):
    patterns = random_signs(seed, 10, 100)
    patterns[:, 0] = 1  # its other value shows only in the probes
    originals = np.tile(patterns, (10, 1))
    flips = np.random.default_rng(seed).permuted(np.tile([-1] * 10 + [1] * 90, (100, 1)), axis=1)
    for name, signs in (("patterns", patterns), ("probes", originals * flips), ("originals", originals)):
        write(workdir / f"{name}.csv", signs, words)
    restored = cli("recall -t patterns.csv -T probes.csv --format csv").out.splitlines()
    wanted = (workdir / "originals.csv").read_text().splitlines()
    assert restored[0] == wanted[0]
    assert sum(got == want for got, want in zip(restored[1:], wanted[1:], strict=True)) >= 95


@pytest.mark.parametrize("rule", ["projection", "hebbian"])
def test_updates_match_the_full_weight_matrix(rule):
    patterns, probes = random_signs(0, 6, 31), random_signs(1, 20, 31)
    weights = patterns.T @ patterns / 31 if rule == "hebbian" else np.linalg.pinv(patterns) @ patterns
    np.fill_diagonal(weights, 0)
    states, steps = probes.copy(), np.zeros(20)
    for cell in np.tile(JavaRandom(5).permutation(31), 20):
        flipping = states @ weights[cell] * states[:, cell] < -1e-9
        states[flipping, cell] *= -1
        steps += flipping
    network = Hopfield(patterns, rule)
    settled = network.recall(probes, 5)
    assert_array_equal(settled.states, states)
    assert_array_equal(settled.changes, steps)
    assert_allclose(settled.energies, -(states @ weights * states).sum(axis=1) / 2)
    assert_allclose(settled.first_energies, -(probes @ weights * probes).sum(axis=1) / 2)
    assert_array_equal(network.stable(), (patterns @ weights * patterns > -1e-9).all(axis=1))


def test_outcomes_tell_stored_from_spurious(cli, workdir):
    patterns = random_signs(4, 3, 90)
    half_known = patterns[1] * (np.arange(90) < 45)
    write(workdir / "patterns.csv", patterns)
    write(workdir / "probes.csv", [half_known, -patterns[0], np.sign(patterns.sum(axis=0))])
    report = json.loads(cli("recall patterns.csv probes.csv --rule hebbian --format json").out)
    assert [probe["outcome"] for probe in report["probes"]] == ["stored", "inverted", "spurious"]
    assert (report["probes"][0]["nearest_pattern"], report["probes"][0]["steps"]) == ("2", 45)
    assert report["summary"] == {"probes": 3, "reached_a_pattern": 1, "spurious": 2}


@pytest.mark.parametrize(("rule", "capacity"), [("hebbian", 13), ("projection", 50)])
def test_says_when_the_patterns_exceed_its_capacity(cli, workdir, rule, capacity):
    for count in (capacity, capacity + 1):
        write(workdir / "patterns.csv", random_signs(0, count, 100))
        assert ("capacity" in cli(f"recall patterns.csv patterns.csv --rule {rule}").err) == (count > capacity)


def test_probes_are_matched_by_name_whatever_their_order_and_case(cli, workdir):
    (workdir / "patterns.csv").write_text("name,a,b,c,d\nfirst,yes,yes,no,no\n")
    (workdir / "probes.csv").write_text("D,C,B,A\nNO,No,?,YES\n")
    assert cli("recall patterns.csv probes.csv --id name --format csv").out == "a,b,c,d\nyes,yes,no,no\n"


def test_declared_labels_that_no_row_uses_do_not_count(cli, workdir):
    columns = "".join(f"@attribute {name} {{maybe,no,yes}}\n" for name in "abcd")
    (workdir / "patterns.arff").write_text(f"@relation r\n{columns}@data\nyes,no,no,yes\n")
    (workdir / "probes.arff").write_text(f"@relation r\n{columns}@data\nyes,no,yes,yes\n")
    assert cli("recall patterns.arff probes.arff --format csv").out == "a,b,c,d\nyes,no,no,yes\n"


@pytest.mark.parametrize(
    ("patterns", "probes", "message"),
    [
        ("a,b\n0,1\n1,0\n", "a,b\n0,2\n", "Column 'b' has the values 0, 1, 2"),
        ("a,b\n0,1\n1,?\n", "a,b\n0,1\n", "Pattern 2 has no value in column 'b'"),
        ("a,b\n0,1\n1,0\n", "a,c\n0,1\n", "lack the column 'b'"),
        ("a,b\n0,1\n1,0\n", "a,b\n", "no rows"),
        ("a\n0\n1\n", "a\n0\n", "at least two cells"),
    ],
)
def test_unfit_files_are_explained(cli, workdir, patterns, probes, message):
    (workdir / "patterns.csv").write_text(patterns)
    (workdir / "probes.csv").write_text(probes)
    assert message in cli("recall patterns.csv probes.csv", 1).err


def test_a_probe_without_a_known_cell_is_pointed_out(cli, workdir):
    write(workdir / "patterns.csv", [[1, -1, 1]])
    write(workdir / "probes.csv", [[1, -1, 0], [0, 0, 0]])
    assert "Probe 2 has no known cell" in cli("recall patterns.csv probes.csv").err


def test_a_patterns_name_stays_as_it_is_written(cli, workdir):
    (workdir / "patterns.csv").write_text("name,a,b,c,d\n1.10,1,0,1,0\n1.1,0,1,1,0\n")
    (workdir / "probes.csv").write_text("a,b,c,d\n1,?,1,0\n")
    assert '"nearest_pattern": "1.10"' in cli("recall patterns.csv probes.csv --id name --format json").out
