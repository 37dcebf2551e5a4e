"""A run of a clusterer, from a table to a result."""

from __future__ import annotations

from collections.abc import Callable

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.options.declarations import Options, columns, group, integer
from wekalike.core.schemes.contract import Clusterer, PartsClusterer
from wekalike.core.schemes.trained import Trained
from wekalike.formats.reading import ReadOptions, Source, read, read_test
from wekalike.runs import cluster_testing as testing
from wekalike.runs.cluster_testing import ClustererRun
from wekalike.runs.clustering_parts import evaluate_parts
from wekalike.runs.filter_options import FilterOptions
from wekalike.runs.role_options import with_id_groups
from wekalike.runs.scheduling import Scheduling


class Clustering(Options):
    target: str | None = columns("-c", None, "Set this column aside and compare the clusters with it.", long="--class")
    id: str | None = columns("", None, "Columns that identify a row. They are listed with it, and not learned from.")
    folds: int | None = integer(
        "-x", None, "Cross-validate the log likelihood in this many folds, for a scheme such as EM.", low=2
    )
    fold_seed: int = integer("-s", 1, "Seed of the shuffle for -x.")
    filtering: FilterOptions = group(FilterOptions)
    reading: ReadOptions = group(ReadOptions)
    scheduling: Scheduling = group(Scheduling)

    def fit(self, named: Clusterer, source: Source) -> Trained:
        if self.scheduling.spreads(source):
            return self._evaluate_parts(named, source, None).trained
        return testing.train_clusterer(*self._prepare(named, source))

    def evaluate(
        self,
        named: Clusterer,
        source: Source,
        test: Source = None,
        check: Callable[[Header, int | None], object] | None = None,
    ) -> ClustererRun:
        """`check` gets the header and the class's position before the training."""
        if self.scheduling.spreads(source):
            return self._evaluate_parts(named, source, test)
        scheme, data, class_index = self._prepare(named, source)
        if check:
            check(data.header, class_index)
        test_data = None if test is None else read_test(test, self.reading, data.header)
        return testing.evaluate_clusterer(scheme, data, class_index, test_data, self.folds, self.fold_seed)

    def evaluate_saved(self, trained: Trained, source: Source) -> ClustererRun:
        if self.filtering.filters:
            raise UsageError("A trained model already has its filters. Remove filter.")
        data = read_test(source, self.reading, trained.header, may_sample=True)
        return testing.evaluate_saved_clusterer(trained, data, self.target)

    def _prepare(self, named: Clusterer, source: Source) -> tuple[Clusterer, Dataset, int | None]:
        scheme = self.filtering.around(named)
        data, class_index = testing.prepare(read(source, self.reading.with_ids(self.id)), scheme, self.target, self.id)
        return scheme, with_id_groups(data, self.folds) if self.folds else data, class_index

    def _evaluate_parts(self, scheme: Clusterer, source: str, test: Source) -> ClustererRun:
        if not isinstance(scheme, PartsClusterer):
            raise UsageError(f"{scheme.name} needs all the rows in one place. Use SimpleKMeans, or give it one file.")
        if self.filtering.filters or self.folds:
            name = "-x" if self.folds else "--filter"
            raise UsageError(f"{name} needs all the rows in one place. Remove it, or give one file.")
        with self.scheduling.open_parts(source, self.reading) as rows:
            run = evaluate_parts(scheme, rows, self.target, self.id)
        if test is None:
            return run
        test_data = read_test(test, self.reading, run.trained.header)
        tested = testing.assign("testing data", run.trained, test_data, run.class_index)
        info = run.info._replace(test_mode=testing.test_mode(test_data, run.class_index))
        return run._replace(info=info, assignments=[*run.assignments, tested])
