import json

import pytest

from wekalike.evaluation.headline import fold_deviation


def test_a_constant_model_has_the_roc_area_of_the_baseline(cli):
    out = cli("classify ZeroR datasets/labor.arff").out
    assert next(line for line in out.splitlines() if "Held-out ROC area" in line).split()[3] == "0.500"
    pooled = json.loads(cli("classify ZeroR datasets/labor.arff --format json").out)["tests"][-1]
    assert pooled["weighted_average"]["roc_area"] < 0.49


def test_equal_scores_have_no_deviation():
    assert fold_deviation([100 / 3] * 100) == 0
    assert fold_deviation([1, 2, float("nan"), 3]) == pytest.approx(1)


@pytest.mark.parametrize(("command", "advice"), [("classify J48", "--group"), ("cluster EM -N 1", "fewer folds")])
def test_the_advice_for_an_id_with_few_values_suits_the_command(cli, workdir, command, advice):
    (workdir / "t.csv").write_text("who,a,y\n" + "".join(f"p{i % 3},{i},{'xy'[i % 2]}\n" for i in range(30)))
    assert advice in cli(f"{command} -t t.csv --id who -x 5").err
