"""The options that change how any classifier weighs its mistakes."""

from wekalike.classifiers.decisions.values import CLASS_WEIGHTS, THRESHOLDS, are_class_weights, is_threshold
from wekalike.core.data import Dataset
from wekalike.core.errors import UsageError
from wekalike.core.numbers import plain
from wekalike.core.numerics.arrays import Floats
from wekalike.core.options.declarations import Options, flag, text
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import scheme_named


class DecisionOptions(Options):
    """Rare classes and skewed numbers"""

    threshold: str | None = text(
        "",
        None,
        "Predict the positive class at this probability or more. 'best' is chosen by F-measure, or by the costs of -m.",
        metavar="P|best",
        allowed=THRESHOLDS,
        accept=is_threshold,
    )
    class_weights: str | None = text(
        "",
        None,
        "Weight the training rows by their class. Balanced weights give every class the same total.",
        metavar="WEIGHTS",
        allowed=CLASS_WEIGHTS,
        accept=are_class_weights,
    )
    log_target: bool = flag(
        "", "Learn the logarithm of a numeric class. Predictions and errors are in the original units."
    )

    def check(self) -> None:
        if self.log_target and (self.threshold or self.class_weights):
            raise UsageError("--log-target is for numbers, and --threshold and --class-weights for labels. Keep one.")

    def weighted(self, scheme: Classifier) -> Classifier:
        """The scheme as --log-target or --class-weights changes it. LibSVM takes weights as its own option."""
        if self.log_target:
            return scheme_named("LogTarget", "classifier", classifier=scheme)
        if self.class_weights is None:
            return scheme
        if self.class_weights != "balanced" and (own := scheme.with_class_weights(self.class_weights)):
            return own
        return scheme_named("ClassWeighted", "classifier", factors=self.class_weights, classifier=scheme)

    def thresholded(self, scheme: Classifier, costs: Floats | None = None) -> Classifier:
        if self.threshold is None:
            return scheme
        matrix = None
        if costs is not None and self.threshold == "best":
            matrix = "; ".join(" ".join(map(plain, row)) for row in costs)
        return scheme_named("Thresholded", "classifier", cut=self.threshold, cut_costs=matrix, classifier=scheme)

    def check_class(self, data: Dataset) -> None:
        target = data.header.target
        if (self.threshold or self.class_weights) and not target.is_nominal:
            name = "--threshold" if self.threshold else "--class-weights"
            raise UsageError(
                f"{name} needs a class of labels, and '{target.name}' is numeric. Remove it, or change -c."
            )
        if self.log_target and not target.is_numeric:
            raise UsageError(f"--log-target needs a numeric class, and '{target.name}' holds labels. Change -c.")
        if self.threshold and target.positive is None:
            raise UsageError(
                f"--threshold is for one class, and '{target.name}' has {len(target.labels)}. Name it with --positive."
            )
