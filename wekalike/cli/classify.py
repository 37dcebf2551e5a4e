"""wekalike classify"""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from wekalike.cli.command import Command, required
from wekalike.cli.filtering import Filtering
from wekalike.cli.picturing import Picturing
from wekalike.cli.scheduling import Scheduling
from wekalike.core.arrays import Floats
from wekalike.core.contract import Classifier
from wekalike.core.errors import UsageError, listing
from wekalike.core.header import Header
from wekalike.core.monitor import notice
from wekalike.core.option_types import GRID
from wekalike.core.options import columns, flag, group, integer, option, path, text
from wekalike.core.roles import assign_roles
from wekalike.core.scheme import nested
from wekalike.evaluation.classification import ClassifierRun, Testing, evaluate_classifier, evaluate_saved
from wekalike.evaluation.run_info import RunInfo
from wekalike.formats.output import write_pieces
from wekalike.formats.reading import ReadOptions, read, read_test
from wekalike.reports.classification import ClassifierReport
from wekalike.reports.report import section

if TYPE_CHECKING:
    from wekalike.evaluation.importance import Shuffling
    from wekalike.reports.prediction_list import PredictionList


class Classify(Command):
    """Train a classifier or a regression model, and test it.

    The test is ten-fold cross-validation unless -T, -split-percentage or -no-cv says otherwise.
    """

    usage = "[SCHEME] [DATA] [options]"
    example = "wekalike classify datasets/vehicles.csv -K 0 -split-percentage 10"
    positionals = ("train",)
    scheme_kind = "classifier"
    default_scheme = "LibSVM"
    ignored = {"-force-batch-training": 0, "-no-predictions": 0}
    refused = {
        "-r": "--format csv gives the probabilities from which margins follow.",
        "-z": "Save the model with -d, and apply it with: wekalike predict",
        "-xml": "Give the options on the command line.",
        "-toggle": "--format json gives every statistic.",
        "-continue-iterating": "Train again with more iterations.",
        "-output-models-for-training-splits": "Split the file with the RemovePercentage filter and train on the part.",
    }

    train: str | None = path("-t", "The training data. The same as DATA.")
    test: str | None = path("-T", "Test on this file. Its columns and labels are matched by name.")
    target: str = columns("-c", "", "The class column. The last one unless given.", long="--class")
    id: str | None = columns("", None, "Columns to carry into predictions and never learn from.")
    save: str | None = path("-d", "Save the model that is trained on all the rows.", writes=True)
    load: str | None = path("-l", "Test a saved model and train none.")
    costs: str | None = path("-m", "A cost matrix, which adds total and average cost.")
    no_model: bool = flag("-o", "Do not print the model.")
    no_per_class: bool = flag("-do-not-output-per-class-statistics", "Do not print the table of classes.")
    predictions: bool = flag("", "Add the list of predictions to the report.")
    only_predictions: str | None = columns("-p", None, "Print only predictions, with these columns, or 0 for none.")
    distribution: bool = flag("-distribution", "With -p, show the probability of every class.")
    classifications: PredictionList | None = nested(
        "-classifications", None, "Print only predictions, as PlainText or CSV.", "prediction format"
    )
    graph: bool = flag("-g", "Print only the tree, for Graphviz.")
    threshold_file: str | None = path("-threshold-file", "Write the ROC curve's points as ARFF or CSV.", writes=True)
    threshold_label: str | None = text("-threshold-label", None, "The class for that curve. The first unless given.")
    grid: tuple[str, ...] = option(
        "", (), "Tune an option by a search inside each training set. Repeat for more.", GRID, repeats=True
    )
    metric: str | None = text("", None, "What the grid search compares, as in experiment.", metavar="NAME")
    importance: bool = flag("", "Add how much the error on held-out rows rises when each column is shuffled.")
    shuffles: int | None = integer(
        "", None, "Shuffles of each column for --importance. 5 unless given.", low=2, high=1000
    )
    testing: Testing = group(Testing)
    filtering: Filtering = group(Filtering)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)
    reporting: Picturing = group(Picturing)

    def check(self) -> None:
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
        if self.shuffles and not self.importance:
            raise UsageError("--shuffles sets the repeats of --importance. Add --importance.")
        if self.importance and given and not given[0].startswith("--format"):
            raise UsageError(f"--importance is a part of the report, which {given[0]} replaces. Keep one.")
        if self.metric and not self.grid:
            raise UsageError("--metric picks the winner of a search. Add --grid.")
        if self.load and (self.grid or self.filtering.filters):
            raise UsageError("A saved model brings its own options and filters. Remove --grid and --filter.")
        if self.threshold_label and not self.threshold_file:
            raise UsageError("-threshold-label picks the class for -threshold-file. Add -threshold-file FILE.")

    def run(self, scheme: Classifier | None) -> None:
        listing = self._listing()
        run = self._test_saved(self.load, scheme, listing) if self.load else self._train(scheme, listing)
        graph = self._graph(run) if self.graph else None
        if self.threshold_file:
            self._write_thresholds(run, self.threshold_file)
        if self.save and run.trained:
            from wekalike.formats.model_file import save_model

            save_model(run.trained, self.save)
        report = ClassifierReport(run, not self.no_model, not self.no_per_class, self.predictions)
        lists_rows = listing or self.predictions or self.reporting.format == "csv"
        if run.tests and not run.tests[-1].statistics.summary["instances"] and not lists_rows:
            notice("The tested rows have no class, so there is nothing to measure. --format csv lists the predictions.")
        if graph or listing:
            self.reporting.draw(report)
        if graph:
            write_pieces(self.reporting.output, [graph.rstrip() + "\n"])
        elif listing:
            self._write_listing(run, listing)
        else:
            self.reporting.write(report)

    def _train(self, named: Classifier | None, listed: PredictionList | None) -> ClassifierRun:
        assert named is not None
        scheme = self.filtering.around(named)
        if self.grid:
            from wekalike.experiments.tuned import Tuned

            scheme = Tuned(vary=self.grid, search_metric=self.metric, classifier=scheme)
        data = read(required(self.train, "data", self), self.reading.with_ids(self.id))
        data = assign_roles(data, scheme, self.target, self.id)
        if listed:  # a wrong name is found before the training, not after it
            listed.shown_columns(data.header)
        if self.threshold_file:
            self._threshold_class(data.header)
        test_data = read_test(self.test, self.reading, data.header) if self.test else None
        testing = self.testing
        no_statistics = listed is not None or self.reporting.format == "csv"
        if self.graph and not (self.threshold_file or self.reporting.draws):
            testing, test_data = Testing(no_cv=True, no_training_statistics=True), None
        elif no_statistics:
            tests_training = testing.no_cv and testing.split_percentage is None
            testing = replace(testing, no_training_statistics=not tests_training)
        needs_model = bool(self.save or self.graph or self.reporting.draws) or not (self.no_model or no_statistics)
        costs = self._read_costs(data.header)
        with self.scheduling.connected():
            return evaluate_classifier(
                scheme, data, testing, test_data, costs, needs_model=needs_model, shuffling=self._shuffling()
            )

    def _test_saved(self, model_path: str, named: Classifier | None, listed: PredictionList | None) -> ClassifierRun:
        from wekalike.cli.saved import load_for

        if self.train and self.test:
            raise UsageError("-l loads a model, so nothing is trained. Remove -t, or -l.")
        if self.testing.folds or self.testing.split_percentage or self.testing.information or self.id:
            raise UsageError("-x, -split-percentage, -k and --id need training data, and -l has none. Remove them.")
        trained = load_for(model_path, named, "classifier")
        trained.require_class(self.target)
        source = self.test or self.train
        if self.graph and not source:
            return ClassifierRun(RunInfo.of_saved(trained, ""), trained, None, [], None)
        if listed:
            listed.shown_columns(trained.header)
        test_data = read_test(
            required(source, "data to test the model on (-T)", self), self.reading, trained.header, may_sample=True
        )
        return evaluate_saved(trained, test_data, self._read_costs(trained.header), self._shuffling())

    def _shuffling(self) -> Shuffling | None:
        if not self.importance:
            return None
        from wekalike.evaluation.importance import Shuffling

        return Shuffling(self.shuffles or Shuffling().repeats, self.testing.fold_seed)

    def _read_costs(self, header: Header) -> Floats | None:
        if not self.costs:
            return None
        from wekalike.formats.cost_matrix import read_costs

        return read_costs(self.costs, header.target)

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
        if not (listing.file and listing.suppress):
            pieces = chain(["\n", section(list_title(scores))], listing.lines(scores), ["\n"])
            write_pieces(self.reporting.output, pieces)

    def _graph(self, run: ClassifierRun) -> str:
        graph = run.trained and run.trained.model.graph(run.trained.model_header)
        if not graph:
            raise UsageError("-g draws a single tree, and this model is none. Try J48, REPTree or RandomTree.")
        return graph

    def _write_thresholds(self, run: ClassifierRun, file: str) -> None:
        from wekalike.evaluation.curves import class_curve, threshold_table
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
        return labels.index(self.threshold_label or labels[0])
