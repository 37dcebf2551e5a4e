"""A run of attribute selection, and how steady its choice is from fold to fold."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import Options, columns, group, integer
from wekalike.core.parallel.workers import spread
from wekalike.core.schemes.roles import assign_roles
from wekalike.core.schemes.scheme import nested
from wekalike.evaluation.folds import Folds, cross_validation_folds, require_groups
from wekalike.formats.reading import ReadOptions, Source, read
from wekalike.runs.role_options import with_id_groups
from wekalike.runs.run_info import RunInfo
from wekalike.selection.contract import Evaluator, Search, Selection, candidates, search_for, select

DEFAULT_EVALUATOR = "InfoGainAttributeEval"


class FoldChoices(NamedTuple):
    """Each array has a row for each fold and a column for each of `columns`."""

    seed: int
    columns: Ints  # best mean rank first, or in file order
    chosen: Floats  # 1 or 0
    scores: Floats
    ranks: Floats | None  # from 1


class SelectionRun(NamedTuple):
    info: RunInfo
    header: Header
    evaluator: Evaluator
    selection: Selection
    folds: FoldChoices | None


def run_selection(
    evaluator: Evaluator, search: Search, data: Dataset, folds: int | None = None, seed: int = 1
) -> SelectionRun:
    """`data` has its roles assigned."""
    if folds and evaluator.makes_columns:
        raise UsageError(
            f"{evaluator.name} makes different columns in each fold, so the folds cannot be compared. Remove -x. "
            f"To test a model on those columns, use: wekalike classify DATA --filter {evaluator.name}"
        )
    if data.groups is None and (folds or evaluator.splits_rows):
        data = with_id_groups(data, folds or 2)
    choices = None
    if folds:
        shared = evaluator, search, data, cross_validation_folds(data, folds, JavaRandom(seed))
        require_groups(data, folds)
        choices = _fold_choices(spread("Selecting in folds", _select_in_fold, shared, range(folds)), data.header, seed)
    selection = select(evaluator, search, data)
    mode = f"{folds}-fold cross-validation" if folds else "evaluate on all training data"
    return SelectionRun(
        RunInfo.of(f'{evaluator} -s "{search}"', data, mode), data.header, evaluator, selection, choices
    )


def _select_in_fold(shared: tuple[Evaluator, Search, Dataset, Folds], fold: int) -> Selection:
    evaluator, search, data, folds = shared
    return select(evaluator, search, data.take(folds[fold][0]))


def _fold_choices(selections: list[Selection], header: Header, seed: int) -> FoldChoices:
    chosen, ranks = np.zeros((2, len(selections), len(header.attributes)))
    for fold, selection in enumerate(selections):
        chosen[fold, selection.columns] = 1
        if selection.ranking is not None:
            ranks[fold, selection.ranking] = np.arange(len(selection.ranking)) + 1
    columns, is_ranked = np.flatnonzero(candidates(header)), selections[0].ranking is not None
    if is_ranked:
        order = weka_order(ranks.sum(axis=0))
        columns = order[ranks[0, order] > 0]
    scores = np.stack([selection.scores[columns] for selection in selections])
    return FoldChoices(seed, columns, chosen[:, columns], scores, ranks[:, columns] if is_ranked else None)


class Selecting(Options):
    target: str = columns("-c", "", "The class column. The last one unless given.", long="--class")
    id: str | None = columns("", None, "Columns that must not be selected.")
    search: Search | None = nested(
        "-s", None, "The search method. One that suits the evaluator is used unless given.", "search"
    )
    folds: int | None = integer("-x", None, "Also select within each of this many folds, and compare.", low=2)
    fold_seed: int = integer("-n", 1, "Seed of the shuffle for folds.")
    reading: ReadOptions = group(ReadOptions)

    def select(self, evaluator: Evaluator, source: Source) -> SelectionRun:
        search = search_for(evaluator, self.search)
        data = assign_roles(read(source, self.reading), evaluator, self.target, self.id)
        return run_selection(evaluator, search, data, self.folds, self.fold_seed)
