"""A scikit-learn estimator for every classifier, clusterer and filter. docs/sklearn.md describes them."""

from importlib.util import find_spec
from typing import Any

from wekalike.core.errors import missing_extra, suggestion

if not find_spec("sklearn"):
    raise ImportError(str(missing_extra("wekalike.sklearn", "sklearn")))

import wekalike.api  # noqa: F401  (it gives models their pages in Jupyter)
from wekalike.sklearn.catalogue import all_estimators, estimator_named
from wekalike.sklearn.checks import expected_failures as expected_failures


def __getattr__(name: str) -> Any:
    """An estimator is made on first use, so that one scheme does not import all the others."""
    if name == "__all__":
        return list(all_estimators())
    if found := estimator_named(name):
        return found
    hint = "" if name.startswith("_") else suggestion(name, all_estimators())
    raise AttributeError(f"module 'wekalike.sklearn' has no attribute {name!r}.{hint}")


def __dir__() -> list[str]:
    return [*all_estimators(), "all_estimators", "expected_failures"]
