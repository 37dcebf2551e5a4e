"""wekalike classify"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from wekalike.cli.command import Command, closing_line, required, weka_spelling
from wekalike.cli.default_classifier import default_classifier
from wekalike.cli.plot_options import PlotOptions
from wekalike.cli.saved import check_destination, load_for, save
from wekalike.core.data import Header
from wekalike.core.errors import UsageError, listing
from wekalike.core.monitor import notice
from wekalike.core.options.declarations import columns, flag, group, path, text
from wekalike.core.schemes.contract import Classifier
from wekalike.core.schemes.scheme import nested
from wekalike.evaluation.curves import class_curve, threshold_table
from wekalike.formats.output import write_pieces
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.report import section
from wekalike.runs.classification import Classification
from wekalike.runs.run_info import RunInfo
from wekalike.runs.testing import ClassifierRun, Testing

if TYPE_CHECKING:
    from wekalike.reports.prediction_list import PredictionList


class Classify(Classification, Command):
    """Train a classifier or a regression model, and test it.

    With no scheme it runs Auto, or LibSVM when you give one of LibSVM's options.
    The test is ten-fold cross-validation unless -T, -split-percentage or -no-cv says otherwise.
    """

    usage = "[SCHEME] [DATA] [options]"
    example = "wekalike classify datasets/diabetes.arff"
    positionals = ("train",)
    scheme_kind = "classifier"
    default_scheme = "Auto"
    weka_report = "classification"
    ignored = {"-force-batch-training": 0, "-no-predictions": 0}
    refused = {
        "-r": "--format csv gives the probabilities, from which you can compute margins.",
        "-z": "Save the model with -d, and apply it with: wekalike predict",
        "-xml": "Give the options on the command line.",
        "-toggle": "--format json gives every statistic.",
        "-continue-iterating": "Train again with more iterations.",
        "-output-models-for-training-splits": "Split the file with the RemovePercentage filter and train on the part.",
    }

    train: str | None = path("-t", "The training data. The same as DATA.")
    test: str | None = path("-T", "Test on this file. Its columns and labels are matched by name.")
    save: str | None = path("-d", "Save the model that is trained on all the rows.", writes=True)
    load: str | None = path("-l", "Test a saved model instead of training one.")
    no_model: bool = flag("-o", "Do not print the model.")
    full_model: bool = flag("", "Print the whole of a model that was trained on text, however long.")
    no_per_class: bool = flag("-do-not-output-per-class-statistics", "Do not print the table of classes.")
    predictions: bool = flag("", "Add the list of predictions to the report.")
    only_predictions: str | None = columns("-p", None, "Print only predictions, with these columns, or 0 for none.")
    distribution: bool = flag("-distribution", "With -p, show the probability of every class.")
    classifications: PredictionList | None = nested(
        "-classifications", None, "Print only predictions, as PlainText or CSV.", "prediction format"
    )
    graph: bool = flag("-g", "Print only the tree, for Graphviz.")
    threshold_file: str | None = path("-threshold-file", "Write the ROC curve's points as ARFF or CSV.", writes=True)
    threshold_label: str | None = text(
        "-threshold-label", None, "The class for that curve. The --positive class, or else the first, unless given."
    )
    reporting: PlotOptions = group(PlotOptions)

    @classmethod
    def default_for(cls, words: Sequence[str]) -> str:
        return default_classifier(cls, words)

    def check(self) -> None:
        super().check()
        whole_outputs = {
            "-p": self.only_predictions is not None,
            "-classifications": self.classifications,
            "-g": self.graph,
            f"--format {self.reporting.format}": self.reporting.format != "text",
            "--html -": self.reporting.html == "-",
        }
        if len(given := [name for name, is_given in whole_outputs.items() if is_given]) > 1:
            raise UsageError(f"{given[0]} and {given[1]} each replace the text report. Keep one.")
        if self.distribution and self.only_predictions is None:
            raise UsageError("-distribution changes the list that -p prints. Add -p 0.")
        if self.importance and given and not given[0].startswith("--format"):
            raise UsageError(f"--importance is a part of the report, which {given[0]} replaces. Keep one.")
        if self.threshold_label and not self.threshold_file:
            raise UsageError("-threshold-label picks the class for -threshold-file. Add -threshold-file FILE.")

    def run(self, scheme: Classifier | None) -> None:
        check_destination(self.save)
        listing = self._listing()
        run = self._test_saved(self.load, scheme) if self.load else self._train(scheme, listing)
        graph = self._graph(run) if self.graph else None
        if self.threshold_file:
            self._write_thresholds(run, self.threshold_file)
        if self.save and run.trained:
            save(run.trained, self.save)
        report = ClassifierReport(run, not self.no_model, not self.no_per_class, self.predictions, self.full_model)
        lists_rows = listing or self.predictions or self.reporting.format == "csv"
        if run.tests and not run.tests[-1].statistics.summary["instances"] and not lists_rows:
            notice("The tested rows have no class, so there is nothing to measure. --format csv lists the predictions.")
        if self.predictions and not run.tests and not graph and self.reporting.format == "text":
            notice("-v with -no-cv tests nothing, so --predictions has nothing to list. Remove one of them.")
        if graph or listing:
            self.reporting.draw(report)
        if graph:
            write_pieces(self.reporting.output, [graph.rstrip() + "\n", closing_line()])
        elif listing:
            self._write_listing(run, listing)
        else:
            self.reporting.write(report)

    def _train(self, named: Classifier | None, listed: PredictionList | None) -> ClassifierRun:
        assert named is not None
        job, test = self, self.test
        no_statistics = listed is not None or self.reporting.format == "csv"
        if self.graph and not (self.threshold_file or self.reporting.draws):
            job, test = replace(self, testing=Testing(no_cv=True, no_training_statistics=True)), None
        elif no_statistics:
            tests_training = self.testing.no_cv and self.testing.split_percentage is None
            job = replace(self, testing=replace(self.testing, no_training_statistics=not tests_training))
        needs_model = bool(self.save or self.graph or self.reporting.draws) or not (self.no_model or no_statistics)
        return job.evaluate(named, required(self.train, "data", self), test, self._check_names, needs_model)

    def _test_saved(self, model_path: str, named: Classifier | None) -> ClassifierRun:
        if self.train and self.test:
            raise UsageError("-l loads a model, so nothing is trained. Remove -t, or -l.")
        trained, source = load_for(model_path, named, "classifier"), self.test or self.train
        if self.graph and not (source or self.threshold_file):
            return ClassifierRun(RunInfo.of_saved(trained, ""), trained, None, [], None)
        self._check_names(trained.header)
        return self.evaluate_saved(trained, required(source, "data to test the model on (-T)", self))

    def _wants_rough_importance(self) -> bool:
        return bool(self.reporting.html) or self.reporting.plot_kind == "importance"

    def _check_names(self, header: Header) -> None:
        if listed := self._listing():
            listed.shown_columns(header)
        if self.threshold_file:
            self._threshold_class(header)

    def _listing(self) -> PredictionList | None:
        if self.only_predictions is None:
            return self.classifications
        from wekalike.reports.prediction_list import PlainText

        return PlainText(attributes=self.only_predictions, distribution=self.distribution)

    def _write_listing(self, run: ClassifierRun, listing: PredictionList) -> None:
        from wekalike.reports.prediction_list import list_title

        scores = run.tests[-1].scores
        if listing.file:
            write_pieces(listing.file, listing.lines(scores))
        is_shown = not (listing.file and listing.suppress)
        if is_shown or weka_spelling.get():  # Weka prints the title even then
            pieces = chain(["\n", section(list_title(scores))], listing.lines(scores) if is_shown else [], ["\n"])
            write_pieces(self.reporting.output, pieces)

    def _graph(self, run: ClassifierRun) -> str:
        graph = run.trained and run.trained.model.graph(run.trained.header)
        if not graph:
            raise UsageError("-g draws a single tree, and this model is not one. Try J48, REPTree or RandomTree.")
        return graph

    def _write_thresholds(self, run: ClassifierRun, file: str) -> None:
        from wekalike.formats.writing import write

        if not run.tests:
            raise UsageError("-threshold-file needs a test, and -v with -no-cv leaves none. Remove one of them.")
        scores = run.tests[-1].scores
        write(threshold_table(class_curve(scores, self._threshold_class(scores.data.header))), file, decimals=6)

    def _threshold_class(self, header: Header) -> int:
        labels = header.target.labels
        if not labels:
            raise UsageError(f"-threshold-file needs a class of labels, and '{header.target.name}' is numeric.")
        if self.threshold_label not in (None, *labels):
            raise UsageError(f"-threshold-label must be one of {listing(labels)}, not '{self.threshold_label}'.")
        return labels.index(self.threshold_label or (self.positive and header.target.positive) or labels[0])
