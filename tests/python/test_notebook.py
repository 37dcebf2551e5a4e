import ast
import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
def test_the_notebook_runs_and_its_explanations_add_up(monkeypatch):
    monkeypatch.chdir(DOCS)
    cells, names = json.loads(Path("houses.ipynb").read_text(encoding="utf-8"))["cells"], {}
    for code in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
        *statements, last = ast.parse(code).body
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        shown = eval(compile(ast.Expression(last.value), "cell", "eval"), names)  # as Jupyter shows it
        assert getattr(shown, "_repr_html_", shown.__repr__)()
    assert names["search"].score(names["X_test"], names["y_test"]) > 0.8
    explained = names["explained"]
    assert_allclose(explained["predicted"], names["search"].predict(names["new"]))
    assert_allclose(explained.filter(regex="base|amount|others").sum(axis=1), explained["predicted"])
