"""A fitted model together with everything needed to use it on a raw file. This is what `-d` saves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.schemes.contract import Associator, Classifier, Clusterer, Learner
from wekalike.core.schemes.model import ClassifierModel, ClusterModel, LearnedModel, Record


class Trained(Record, tag="trained"):
    """A model with its scheme and its training columns. Printing it shows what it learned."""

    scheme: Learner
    header: Header  # the training columns with their roles, ids included
    model: LearnedModel
    row_count: int

    # Pictures are drawn far above this package, so the Python API supplies this.
    notebook_page: ClassVar[Callable[[Trained], str | None] | None] = None

    @property
    def classifier(self) -> ClassifierModel:
        if not isinstance(self.model, ClassifierModel):
            raise UsageError(f"This {self.scheme.name} model is not a classifier. Apply it with: wekalike predict")
        return self.model

    @property
    def clusterer(self) -> ClusterModel:
        if not isinstance(self.model, ClusterModel):
            raise UsageError(f"This {self.scheme.name} model is not a clusterer. Apply it with: wekalike predict")
        return self.model

    def require_class(self, target: str | None) -> None:
        if target and self.header.find_column(target) != self.header.class_index:
            raise UsageError(f"The model can only predict '{self.header.target.name}'. Remove -c.")

    def describe(self) -> str:
        return self.model.describe(self.header)

    def facts(self) -> dict[str, Any]:
        return self.model.facts(self.header)

    def innermost(self) -> LearnedModel:
        return self.model.innermost(self.header)[0]

    def __repr__(self) -> str:
        return f"<Trained {self.scheme.brief()} on {self.row_count} rows of {self.header.relation}>"

    def __str__(self) -> str:
        return self.describe()

    def _repr_html_(self) -> str | None:
        return Trained.notebook_page(self) if Trained.notebook_page else None


def train(scheme: Classifier | Clusterer | Associator, data: Dataset) -> Trained:
    """Fit `scheme` to data whose roles are assigned."""
    return Trained(scheme, data.header.without_text_values(), scheme.fit(data), len(data))
