import ast
from importlib import import_module
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "wekalike"
# A package imports only from itself and from earlier layers.
LAYERS = [
    {"core"},
    {"formats"},
    {"evaluation"},
    {"filters"},
    {"distances"},
    {"selection"},
    {"classifiers", "clusterers", "associations", "memories"},
    {"explanations"},
    {"runs"},
    {"forecasting", "experiments"},
    {"reports"},
    {"pictures"},
    {"api"},
    {"cli", "sklearn"},
]
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if not path.name.startswith("__")]


def package_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                first, second, *_ = *name.removeprefix("cython.cimports.").split("."), ""
                if first == "wekalike" and second != "__version__":
                    yield second


def test_imports_run_one_way():
    depth = {package: number for number, layer in enumerate(LAYERS) for package in layer}
    backwards = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for path in SOURCES
        for imported in imported_packages(path)
        if imported != package_of(path) and depth[imported] >= depth[package_of(path)]
    ]
    assert backwards == []


@pytest.mark.parametrize("path", [path for path in SOURCES if path.stem.endswith("_loops")], ids=lambda path: path.stem)
def test_every_loop_is_compiled(path):
    module = import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
    assert not module.__file__.endswith(".py"), "run: make build"
