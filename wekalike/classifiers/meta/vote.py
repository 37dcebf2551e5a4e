"""Different classifiers, combined by a fixed rule."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from wekalike.classifiers.meta.members import average_prediction, average_votes, fit_each, usable_by
from wekalike.core.data import Dataset, Header
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import choice, flag, integer
from wekalike.core.schemes.contract import Accepts, Classifier, accepted_by_all
from wekalike.core.schemes.model import ClassifierModel, require
from wekalike.core.schemes.scheme import repeated
from wekalike.core.schemes.wrappers import Committee

Rule = Literal["average", "product", "majority", "minimum", "maximum", "median"]
_RULES = {"average": "AVG", "product": "PROD", "majority": "MAJ", "minimum": "MIN", "maximum": "MAX", "median": "MED"}


class Vote(Classifier):
    """Train several classifiers, and combine their predictions.

    Product and majority need a class of labels, and median needs a numeric class.
    """

    example = "wekalike classify Vote datasets/iris.arff -B J48 -B NaiveBayes -B Logistic"
    refused = {"-P": "A saved model cannot be a member. Give its scheme with -B to train it again."}

    seed: int = integer("-S", 1, "Seed for drawing rows by weight, for a member that cannot use weights.")
    members: tuple[Classifier, ...] = repeated("-B", ("ZeroR",), "A member. Repeat for more.", long="--member")
    rule: Rule = choice("-R", "average", "How the predictions are combined.", _RULES)
    hide_members: bool = flag("-do-not-print", "Do not print the members' models.")

    def check(self) -> None:
        self.refuse_inner_threshold()

    def accepts(self) -> Accepts:
        by_rule = Accepts(nominal_class=self.rule != "median", numeric_class=self.rule not in ("product", "majority"))
        return (accepted_by_all(self.members) & by_rule)._replace(weights=True)

    def train(self, data: Dataset) -> VoteModel:
        def fit(place: int) -> ClassifierModel:
            return self.members[place].fit(usable_by(self.members[place], data, self.seed))

        return VoteModel(fit_each(fit, len(self.members)), self.members, self.rule, not self.hide_members)


class VoteModel(Committee, tag="vote"):
    schemes: tuple[Classifier, ...]
    rule: Rule
    prints_members: bool

    def check(self, header: Header) -> None:
        super().check(header)
        unfit = ("median",) if header.target.is_nominal else ("product", "majority")
        require(self.rule not in unfit, "the rule of a vote does not suit the class")

    def predict(self, data: Dataset) -> Floats:
        if self.rule == "average":
            return average_prediction(self.members, data)
        each = np.stack([member.predict(data) for member in self.members])
        if data.header.target.is_nominal:
            return average_votes(self._class_scores(each), data.header)
        if self.rule != "median":
            return (np.fmin if self.rule == "minimum" else np.fmax).reduce(each)
        middle = np.maximum((~np.isnan(each)).sum(axis=0) - 1, 0) // 2  # of an even number, the lower middle one
        return np.take_along_axis(np.sort(each, axis=0), middle[None], axis=0)[0]

    def _class_scores(self, each: Floats) -> Floats:
        answers = each.any(axis=2, keepdims=True)
        if self.rule == "product":
            return np.where(answers, each, 1).prod(axis=0) * answers.any(axis=0)
        if self.rule != "majority":
            return each.min(axis=0) if self.rule == "minimum" else each.max(axis=0)
        votes = (answers & (each == each.max(axis=2, keepdims=True))).sum(axis=0)
        leaders = votes == votes.max(axis=1, keepdims=True)
        winners = np.where(leaders, each.sum(axis=0), -1).argmax(axis=1)
        return (np.arange(each.shape[2]) == winners[:, None]) * answers.any(axis=0).astype(np.float64)

    def describe(self, header: Header) -> str:
        text = "Vote combines the probability distributions of these base learners:\n"
        text += "".join(f"\t{scheme.spec()}\n" for scheme in self.schemes)
        text += f"using the '{self.rule.capitalize()}{' Voting' * (self.rule == 'majority')}' combination rule \n"
        if self.prints_members:
            text += "\nAll the models:\n\n" + "".join(member.describe(header) + "\n" for member in self.members)
        return text

    def facts(self, header: Header) -> dict[str, Any]:
        return {"rule": self.rule, "members": [member.facts(header) for member in self.members]}
