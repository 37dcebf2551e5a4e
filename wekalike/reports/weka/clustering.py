"""A clusterer's run as Weka prints it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from wekalike.clusterers.centred import as_weka_prints
from wekalike.core.numbers import field
from wekalike.reports.clustering import ClustererReport, classes_text, counts_text
from wekalike.reports.report import section


def text(report: ClustererReport, options: Sequence[str]) -> Iterator[str | bytes]:
    run, model = report.run, as_weka_prints(report.run.trained.model, report.run.trained.header)
    # With a class, Weka prints the model under the heading of its statistics.
    model_within = run.class_index is not None and len(run.assignments) == 1 and run.build_seconds is not None
    hides_densities = run.trained.scheme.name == "FilteredClusterer"
    if not model_within:
        yield model
    if run.build_seconds is None:
        yield "\n" + section("Clustering stats for training data")
    for assignment in run.assignments:
        yield "\n" + section(f"Clustering stats for {assignment.tested}")
        yield f"{model}Clustered Instances\n\n" if model_within else "Clustered Instances\n"
        counted = assignment._replace(log_likelihood=None) if hides_densities else assignment
        yield from islice(counts_text(counted), 1, None)
        if assignment.classes:
            yield from classes_text(assignment.classes, assignment)
    if run.cross_validation:
        folds, likelihood = run.cross_validation
        yield f"\n{folds} fold CV Log Likelihood: {field(likelihood, 6, 4)}\n"
    if report.predictions:
        yield section(f"Clusters of the {run.assignments[-1].tested}")
        yield from report.listing("0")
