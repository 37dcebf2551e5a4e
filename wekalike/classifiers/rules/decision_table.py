"""Kohavi's decision table."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekalike.classifiers.prepared import check_preparation
from wekalike.classifiers.rules.rule_list import Condition, condition_facts
from wekalike.classifiers.rules.table_search import TableMerits, cells_of, label_codes
from wekalike.core.data import Dataset, Header
from wekalike.core.errors import UsageError
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import Floats, Ints, SmallInts
from wekalike.core.options.declarations import choice, flag, integer
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.model import ClassifierModel, Record, require, require_indices, require_shape
from wekalike.core.schemes.scheme import nested, scheme_named
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.discretize import Discretize
from wekalike.filters.columns.remove import KeptColumns
from wekalike.filters.columns.supervised_discretize import SupervisedDiscretize
from wekalike.selection.contract import Search


class DecisionTable(Classifier):
    """Look the answer up in a table of the few columns that predict best together.

    Numbers are put into bins. A row that matches no line of the table gets the class shares, or the mean.
    """

    example = "wekalike classify DecisionTable datasets/iris.arff -R"

    search_folds: int = integer(
        "-X", 1, "The number of folds for testing a subset of columns, or 1 for leave-one-out.", low=1
    )
    measure: str | None = choice(
        "-E",
        None,
        "The measure by which subsets are compared. Unless given, acc for labels and rmse for numbers.",
        ["acc", "rmse", "mae", "auc"],
    )
    nearest: bool = flag("-I", "If a row matches no line of the table, predict from its nearest neighbours.")
    show_table: bool = flag("-R", "Print the table.")
    search: Search = nested("-S", "BestFirst", "The search among subsets, with its options.", "search")

    def check(self) -> None:
        if not self.search.needs_subsets:
            raise UsageError(
                f"DecisionTable judges subsets of columns, which {self.search.name} cannot use. Use BestFirst."
            )

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=self.measure not in ("acc", "auc"))

    def train(self, data: Dataset) -> TableModel:
        is_nominal = data.header.target.is_nominal
        bins, binned = fit_chain([SupervisedDiscretize(better_encoding=True) if is_nominal else Discretize()], data)
        memory = self.search.remembered_subsets(len(data.attributes))
        measure = self.measure or ("acc" if is_nominal else "rmse")
        merits = TableMerits(binned, data.groups, measure, self.search_folds, memory)
        selection = self.search.run(merits, data.header)
        columns, target = np.sort(selection.columns), data.header.target_index
        cells, table = merits.table(merits.cells(np.isin(np.arange(len(data.attributes)), columns)))
        keys = np.zeros((len(columns), len(table)), np.int32)
        keys[:, cells] = merits.codes[columns]
        table[:, 0] += (table[:, -1] == 0) * (0 if is_nominal else data.class_prior()[0])  # a cell without weight
        totals = np.cumsum(table, axis=1)[:, -1:] if is_nominal else table[:, 1:]
        answers = table[:, : data.header.output_count] / np.where(totals > 0, totals, 1)
        answers = answers if len(data) > 1 else data.class_prior()[None]  # a cell of one row is undecided
        kept = KeptColumns(
            np.arange(len(columns) + 1) if len(columns) == len(data.header.inputs) else np.append(columns, target)
        )
        neighbours = scheme_named("IBk", "classifier").fit(kept.apply(binned)) if self.nearest else None
        lines = tuple(selection.description)
        account = TableAccount(len(data), np.append(columns, target), lines, self.search_folds, self.show_table)
        return TableModel(Chain((*bins.steps, kept)), keys, answers, data.class_prior(), neighbours, account)


class TableAccount(Record, tag="table-account"):
    """What the text says about the search."""

    row_count: int
    columns: Ints  # the chosen ones, and then the class
    search_lines: tuple[str, ...]
    fold_count: int
    shows_table: bool


class TableModel(ClassifierModel, tag="table-model"):
    preparation: Chain  # which leaves the chosen columns in bins, and the class
    keys: SmallInts  # for each chosen column and cell: 0 for missing, or the label from 1
    answers: Floats  # of each cell
    fallback: Floats
    neighbours: ClassifierModel | None  # answers in place of the fallback
    account: TableAccount

    def check(self, header: Header) -> None:
        table = check_preparation(self.preparation, header)
        require(self.keys.ndim == 2 and len(self.keys) == len(table.inputs), "the keys do not fit the columns")
        require_shape(self.answers, (self.keys.shape[1], header.output_count), "the answers")
        require_shape(self.fallback, (header.output_count,), "the answer for other rows")
        require_shape(self.account.columns, (len(table.attributes),), "the chosen columns")
        require_indices(self.account.columns, len(header.attributes), "a chosen column")
        require(0 < len(self.answers) <= self.account.row_count < 2**53, "the table has no cell, or too many")
        for codes, column in zip(self.keys, table.inputs, strict=True):
            require(table.attributes[column].is_nominal, "a column of the table has no labels")
            require_indices(codes, len(table.attributes[column].labels) + 1, "a key")
        if self.neighbours:
            self.neighbours.check(table)

    def predict(self, data: Dataset) -> Floats:
        data, size = self.preparation.apply(data), len(self.answers)
        cells = cells_of(np.hstack([self.keys, label_codes(data.inputs())]), np.zeros(size + len(data), np.int64))
        lines = np.full(len(cells), size)
        lines[cells[:size]] = np.arange(size)
        lines = lines[cells[size:]]
        result = np.vstack([self.answers, self.fallback])[lines]
        if self.neighbours and (unmatched := lines == size).any():
            result[unmatched] = self.neighbours.predict(data.take(unmatched))
        return result

    def _lines(self, table: Header) -> list[tuple[list[Condition], Any]]:
        """Each cell's conditions and prediction, in the order of Weka's hash table."""
        places = np.array(table.inputs, np.int64)
        hashes = places @ np.where(self.keys > 0, 5 * self.keys.astype(np.int64), 13) + 13 * table.target_index
        order = np.argsort(hashes % (3 * self.account.row_count // 2), kind="stable")[::-1]
        predictions: list[Any] = self.answers[order, 0].tolist()
        if table.target.is_nominal:
            predictions = [table.target.labels[label] for label in self.answers[order].argmax(axis=1).tolist()]
        values = np.where(self.keys > 0, self.keys - 1, np.nan).T[order].tolist()
        rules = [
            [Condition(column, "=", value) for column, value in zip(table.inputs, row, strict=True)] for row in values
        ]
        return list(zip(rules, predictions, strict=True))

    def describe(self, header: Header) -> str:
        account, numbers = self.account, [place + 1 for place in header.places()]
        return (
            f"Decision Table:\n\nNumber of training instances: {account.row_count}\n"
            f"Number of Rules : {len(self.answers)}\n"
            f"Non matches covered by {'IB1' if self.neighbours else 'Majority class'}.\n"
            + "".join(f"\t{line}\n" for line in account.search_lines)
            + "Evaluation (for feature selection): "
            f"CV ({f'{account.fold_count} fold' if account.fold_count > 1 else 'leave one out'}) \n"
            f"Feature set: {','.join(str(numbers[column]) for column in account.columns.tolist())}"
            + (self._table_text(header) if account.shows_table else "")
        )

    def _table_text(self, header: Header) -> str:
        table = self.preparation.output(header)
        width = 1 + max(len(text) for attribute in table.attributes for text in (attribute.name, *attribute.labels))
        title = (
            "".join(table.attributes[column].name.ljust(width) for column in table.inputs) + f"{table.target.name}  "
        )
        lines = [
            "".join(("?" if each["value"] is None else each["value"]).ljust(width) for each in rule["conditions"])
            + (rule["prediction"] if table.target.is_nominal else full(rule["prediction"]))
            for rule in self.facts(header)["rules"]
        ]
        bar = "=" * (len(title) + 10)
        return "\n".join(["\n\nRules:", bar, title, bar, *lines, bar, "\n"])

    def facts(self, header: Header) -> dict[str, Any]:
        table = self.preparation.output(header)
        rules = [
            {"conditions": [condition_facts(table, each) for each in conditions], "prediction": prediction}
            for conditions, prediction in self._lines(table)
        ]
        return {"columns": [table.names[column] for column in table.inputs], "rule_count": len(rules), "rules": rules}
