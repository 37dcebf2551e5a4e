"""A clusterer's run as Weka prints it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from wekalike.core.numbers import field
from wekalike.core.schemes.trained import Trained
from wekalike.reports.clustering import ClustererReport, _classes_text, _counts_text
from wekalike.reports.report import section

# The blank lines that Weka prints after these models. It prints one before each.
_BLANK_LINES_AFTER = {"Centroids": 2, "FarthestRows": 1, "Mixture": 0}


def text(report: ClustererReport, options: Sequence[str]) -> Iterator[str | bytes]:
    run, model = report.run, _model_text(report.run.trained)
    # With a class, Weka prints the model under the heading of its statistics.
    model_within = run.class_index is not None and len(run.assignments) == 1 and run.build_seconds is not None
    if not model_within:
        yield model
    if run.build_seconds is None:
        yield "\n" + section("Clustering stats for training data")
    for assignment in run.assignments:
        yield "\n" + section(f"Clustering stats for {assignment.tested}")
        yield f"{model}Clustered Instances\n\n" if model_within else "Clustered Instances\n"
        yield from islice(_counts_text(assignment), 1, None)
        if assignment.classes:
            yield from _classes_text(assignment.classes, assignment)
    if run.cross_validation:
        folds, likelihood = run.cross_validation
        yield f"\n{folds} fold CV Log Likelihood: {field(likelihood, 6, 4)}\n"
    if report.predictions:
        yield section(f"Clusters of the {run.assignments[-1].tested}")
        yield from report.listing("0")


def _model_text(trained: Trained) -> str:
    whole, (model, header) = trained.describe(), trained.model.innermost(trained.header)
    if (after := _BLANK_LINES_AFTER.get(type(model).__name__)) is None:
        return whole
    own = model.describe(header)
    return whole if own.startswith("\n") else whole.replace(own, "\n" + own + "\n" * after)
