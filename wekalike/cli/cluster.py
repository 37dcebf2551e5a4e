"""wekalike cluster"""

from itertools import chain

from wekalike.cli.command import Command, closing_line, required
from wekalike.cli.plot_options import PlotOptions
from wekalike.cli.saved import check_destination, load_for, save
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import columns, flag, group, path
from wekalike.core.schemes.contract import Clusterer
from wekalike.formats.output import write_pieces
from wekalike.reports.clustering import ClustererReport, listed_columns
from wekalike.runs.cluster_testing import ClustererRun
from wekalike.runs.clustering import Clustering
from wekalike.runs.run_info import RunInfo


class Cluster(Clustering, Command):
    """Group similar rows.

    Every column is used, the last one too, unless -c, --id or --ignore sets it aside. For SimpleKMeans, DATA may be
    a quoted pattern of many files.
    """

    usage = "[SCHEME] [DATA] [options]"
    example = "wekalike cluster datasets/iris.arff -N 3 -c class"
    positionals = ("train",)
    scheme_kind = "clusterer"
    default_scheme = "SimpleKMeans"
    weka_report = "clustering"
    ignored = {"-force-batch-training": 0}

    train: str | None = path("-t", "The training data. The same as DATA.")
    test: str | None = path("-T", "Also assign this file's rows. Its columns and labels are matched by name.")
    save: str | None = path("-d", "Save the model.", writes=True)
    load: str | None = path("-l", "Apply a saved model instead of training one.")
    predictions: bool = flag("", "Add each row's cluster to the report.")
    only_predictions: str | None = columns(
        "-p", None, "Print only each row's cluster, with these columns, or 0 for none."
    )
    graph: str | None = path(
        "-g", "Write the tree to this file: HierarchicalClusterer's in Newick form, Cobweb's for Graphviz.", writes=True
    )
    reporting: PlotOptions = group(PlotOptions)

    def check(self) -> None:
        if self.only_predictions is not None and self.reporting.format != "text":
            raise UsageError(f"-p and --format {self.reporting.format} each replace the text report. Keep one.")
        if self.only_predictions is not None and self.reporting.html == "-":
            raise UsageError("-p and --html - would both print. Give --html a file.")
        if self.load and (self.filtering.filters or self.id):
            raise UsageError("A saved model already has its filters and ids. Remove --filter and --id.")
        if self.load and self.folds:
            raise UsageError("-x applies only to training, and -l loads a trained model. Remove -x.")
        if self.load and self.train and self.test and self.only_predictions is None:
            raise UsageError("-l loads a model, so nothing is trained. Remove -t, or -l.")

    def run(self, scheme: Clusterer | None) -> None:
        check_destination(self.save)
        run = self._apply_saved(self.load, scheme) if self.load else self._train(scheme)
        if self.graph:
            model = run.trained.clusterer
            tree = f"Newick:{newick}" if (newick := model.newick()) else model.graph(run.trained.header)
            if not tree:
                raise UsageError("-g writes a tree of clusters, which only HierarchicalClusterer and Cobweb make.")
            write_pieces(self.graph, [f"{tree}\n"])
        if self.save:
            save(run.trained, self.save)
        report = ClustererReport(run, self.predictions)
        if self.only_predictions is None:
            self.reporting.write(report)
        else:
            self.reporting.draw(report)
            write_pieces(self.reporting.output, chain(report.listing(self.only_predictions), [closing_line()]))

    def _train(self, named: Clusterer | None) -> ClustererRun:
        assert named is not None
        source = required(self.train, "data", self)
        if self.scheduling.spreads(source) and not self.test and (asked := self._listing_option()):
            raise UsageError(
                f"{asked} needs all the rows in one place. Save the model with -d, and use: wekalike predict"
            )
        shown = self.only_predictions or ""
        return self.evaluate(named, source, self.test, lambda header, target: listed_columns(header, shown, target))

    def _listing_option(self) -> str | None:
        lists = {"-p": self.only_predictions is not None, "--predictions": self.predictions}
        lists["--format csv"] = self.reporting.format == "csv"
        return next((name for name, is_given in lists.items() if is_given), None)

    def _apply_saved(self, model_path: str, named: Clusterer | None) -> ClustererRun:
        trained = load_for(model_path, named, "clusterer")
        if not (source := self.test or self.train):
            if self._listing_option():
                raise UsageError("There are no rows to list. Name a file with -T.")
            return ClustererRun(RunInfo.of_saved(trained, ""), trained, None, [])
        return self.evaluate_saved(trained, source)
