"""A fitted model together with everything needed to use it on a raw file. This is what `-d` saves."""

from __future__ import annotations

from typing import Any

from wekalike.core.contract import Associator, Classifier, Clusterer, Learner
from wekalike.core.dataset import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.header import Header
from wekalike.core.model import ClassifierModel, ClusterModel, LearnedModel, Record
from wekalike.core.roles import sees_text, visible_to


class Trained(Record):
    scheme: Learner
    header: Header  # the training columns with their roles, ids included
    model: LearnedModel
    row_count: int

    @property
    def model_header(self) -> Header:
        return self.header if sees_text(self.scheme) else self.header.without_text()

    @property
    def classifier(self) -> ClassifierModel:
        if not isinstance(self.model, ClassifierModel):
            raise UsageError(f"This model is from {self.scheme.name}, which is no classifier. Use: wekalike predict")
        return self.model

    @property
    def clusterer(self) -> ClusterModel:
        if not isinstance(self.model, ClusterModel):
            raise UsageError(f"This model is from {self.scheme.name}, which is no clusterer. Use: wekalike predict")
        return self.model

    def require_class(self, target: str | None) -> None:
        if target and self.header.find_column(target) != self.header.class_index:
            raise UsageError(f"The model predicts '{self.header.target.name}', and no other class. Remove -c.")

    def describe(self) -> str:
        return self.model.describe(self.model_header)

    def facts(self) -> dict[str, Any]:
        return self.model.facts(self.model_header)

    def __repr__(self) -> str:
        return f"<Trained {self.scheme.brief()} on {self.row_count} rows of {self.header.relation}>"

    def __str__(self) -> str:
        return self.describe()


def train(scheme: Classifier | Clusterer | Associator, data: Dataset) -> Trained:
    """Fit `scheme` to data whose roles are assigned."""
    return Trained(scheme, data.header.without_text_values(), scheme.fit(visible_to(scheme, data)), len(data))
