"""wekalike cluster"""

from wekalike.cli.command import Command, required
from wekalike.cli.filtering import Filtering
from wekalike.cli.picturing import Picturing
from wekalike.cli.scheduling import Scheduling
from wekalike.core.contract import Clusterer
from wekalike.core.errors import UsageError
from wekalike.core.options import columns, flag, group, integer, path
from wekalike.evaluation.clustering import (
    ClustererRun,
    assign,
    evaluate_clusterer,
    evaluate_saved_clusterer,
    prepare,
    test_mode,
)
from wekalike.evaluation.run_info import RunInfo
from wekalike.formats.output import write_pieces
from wekalike.formats.reading import ReadOptions, read, read_test
from wekalike.reports.clustering import ClustererReport, listed_columns


class Cluster(Command):
    """Group similar rows.

    Every column is used, the last one too, unless -c, --id or --ignore sets it aside. For SimpleKMeans, DATA may be
    a quoted pattern of many files.
    """

    usage = "[SCHEME] [DATA] [options]"
    example = "wekalike cluster datasets/iris.arff -N 3 -c class"
    positionals = ("train",)
    scheme_kind = "clusterer"
    default_scheme = "SimpleKMeans"
    ignored = {"-force-batch-training": 0}

    train: str | None = path("-t", "The training data. The same as DATA.")
    test: str | None = path("-T", "Also assign this file's rows. Its columns and labels are matched by name.")
    target: str | None = columns("-c", None, "Set this column aside and compare the clusters with it.", long="--class")
    id: str | None = columns("", None, "Columns to carry into the list of rows and never learn from.")
    save: str | None = path("-d", "Save the model.", writes=True)
    load: str | None = path("-l", "Apply a saved model and train none.")
    folds: int | None = integer("-x", None, "Cross-validate the log likelihood, as of EM, in this many folds.", low=2)
    fold_seed: int = integer("-s", 1, "Seed of the shuffle for -x.")
    predictions: bool = flag("", "Add each row's cluster to the report.")
    only_predictions: str | None = columns("-p", None, "Print only rows' clusters, with these columns, or 0 for none.")
    graph: str | None = path("-g", "Write HierarchicalClusterer's tree to this file, in Newick form.", writes=True)
    filtering: Filtering = group(Filtering)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)
    reporting: Picturing = group(Picturing)

    def check(self) -> None:
        if self.only_predictions is not None and self.reporting.format != "text":
            raise UsageError(f"-p and --format {self.reporting.format} each replace the text report. Keep one.")
        if self.only_predictions is not None and self.reporting.html == "-":
            raise UsageError("-p and --html - would both print. Give --html a file.")
        if self.load and (self.filtering.filters or self.id):
            raise UsageError("A saved model brings its own filters and ids. Remove --filter and --id.")
        if self.load and self.folds:
            raise UsageError("-x needs training data, and -l has none. Remove it.")
        if self.load and self.train and self.test and self.only_predictions is None:
            raise UsageError("-l loads a model, so nothing is trained. Remove -t, or -l.")

    def run(self, scheme: Clusterer | None) -> None:
        run = self._apply_saved(self.load, scheme) if self.load else self._train(scheme)
        if self.graph:
            model, _ = run.trained.model.innermost(run.trained.model_header)
            if not hasattr(model, "newick"):
                raise UsageError("-g writes a tree, and this model is none. Use HierarchicalClusterer.")
            write_pieces(self.graph, [f"Newick:{model.newick()}\n"])
        if self.save:
            from wekalike.formats.model_file import save_model

            save_model(run.trained, self.save)
        report = ClustererReport(run, self.predictions)
        if self.only_predictions is None:
            self.reporting.write(report)
        else:
            self.reporting.draw(report)
            write_pieces(self.reporting.output, report.listing(self.only_predictions))

    def _train(self, named: Clusterer | None) -> ClustererRun:
        assert named is not None
        source = required(self.train, "data", self)
        if self.scheduling.spreads(source):
            return self._train_on_parts(named, source)
        scheme = self.filtering.around(named)
        data, class_index = prepare(read(source, self.reading.with_ids(self.id)), scheme, self.target, self.id)
        listed_columns(data.header, self.only_predictions or "", class_index)  # a wrong name is found before training
        test_data = read_test(self.test, self.reading, data.header) if self.test else None
        return evaluate_clusterer(scheme, data, class_index, test_data, self.folds, self.fold_seed)

    def _train_on_parts(self, scheme: Clusterer, source: str) -> ClustererRun:
        from wekalike.clusterers.kmeans.simple_kmeans import SimpleKMeans
        from wekalike.evaluation.clustering_parts import evaluate_parts

        if not isinstance(scheme, SimpleKMeans):
            raise UsageError(f"{scheme.name} needs all the rows in one place. Use SimpleKMeans, or give it one file.")
        if self.filtering.filters or self.folds:
            name = "-x" if self.folds else "--filter"
            raise UsageError(f"{name} needs all the rows in one place. Remove it, or give one file.")
        lists = {"-p": self.only_predictions is not None, "--predictions": self.predictions}
        lists["--format csv"] = self.reporting.format == "csv"
        if not self.test and (asked := [name for name, is_given in lists.items() if is_given]):
            raise UsageError(f"{asked[0]} would gather the rows. Save the model with -d, and use: wekalike predict")
        with self.scheduling.open_parts(source, self.reading) as rows:
            run = evaluate_parts(scheme, rows, self.target, self.id)
        if not self.test:
            return run
        test_data = read_test(self.test, self.reading, run.trained.header)
        tested = assign("testing data", run.trained, test_data, run.class_index)
        info = run.info._replace(test_mode=test_mode(test_data, run.class_index))
        return run._replace(info=info, assignments=[*run.assignments, tested])

    def _apply_saved(self, model_path: str, named: Clusterer | None) -> ClustererRun:
        from wekalike.cli.saved import load_for

        trained = load_for(model_path, named, "clusterer")
        if not (source := self.test or self.train):
            if self.only_predictions is not None or self.predictions or self.reporting.format == "csv":
                raise UsageError("There are no rows to list. Name a file with -T.")
            return ClustererRun(RunInfo.of_saved(trained, ""), trained, None, [])
        return evaluate_saved_clusterer(
            trained, read_test(source, self.reading, trained.header, may_sample=True), self.target
        )
