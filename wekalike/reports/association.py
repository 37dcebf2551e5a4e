"""Rules or itemsets as text, JSON and CSV."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wekalike.associations.listing import Names, Numbers, Template, joined, lines, texts
from wekalike.associations.model import ItemsetModel, Listing
from wekalike.core.data import Attribute, Dataset
from wekalike.core.data.labels import text_column
from wekalike.core.numbers import short
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.reports.report import run_information, section
from wekalike.runs.association import AssociationRun


class AssociationReport(NamedTuple):
    run: AssociationRun

    def text(self) -> Iterator[str | bytes]:
        yield from run_information(self.run.info)
        yield section("Associator model (full training set)")
        yield from self.run.model.text()
        if self.run.seconds is not None:
            yield section("Evaluation", f"Elapsed time: {short(self.run.seconds, 3)}s\n")

    def document(self) -> dict[str, Any]:
        return self._document(self.run.trained.facts())

    def table(self) -> Dataset:
        """The rules, or the itemsets when there are only those."""
        listings = self._main_listings()
        columns: list[tuple[Attribute, Floats | Ints]] = []
        for name in listings[0].sets:
            shown = [text for each in listings for text in texts(self.run.model.findings.listed(each.sets[name]))]
            columns.append(text_column(name, shown))
        for name in listings[0].figures:
            values = np.concatenate([each.figures[name] for each in listings], dtype=np.float64)
            columns.append((Attribute(name), values))
        return Dataset.from_columns(self.run.info.relation, columns)

    def streamed(self, form: str) -> Iterator[str | bytes]:
        """What `table` or `document` would print, without making an object for each of millions of rules."""
        return self._csv() if form == "csv" else self._json()

    def _document(self, facts: dict[str, Any]) -> dict[str, Any]:
        return {"run": self.run.info._asdict(), "model": {"seconds": self.run.seconds, **facts}}

    def _main_listings(self) -> list[Listing]:
        model = self.run.model
        return model.findings.itemset_listings() if isinstance(model, ItemsetModel) else [model.findings.rule_listing()]

    def _csv(self) -> Iterator[str | bytes]:
        from wekalike.formats.csv.writer import defuse

        listings, names = self._main_listings(), self.run.model.findings.item_names
        later = [name.replace('"', '""') for name in names]
        first = list(map(defuse, later))
        yield ",".join([*listings[0].sets, *listings[0].figures]) + "\n"
        for listing in listings:
            cells: list[Template] = [['"', Names(sets, later, ", ", first), '"'] for sets in listing.sets.values()]
            cells += [[Numbers(values)] for values in listing.figures.values()]
            yield from lines(*joined(",", cells), "\n")

    def _json(self) -> Iterator[str | bytes]:
        import json

        from wekalike.reports.json_text import json_text

        found = self.run.model.findings
        names = [json.dumps(name, ensure_ascii=False) for name in found.item_names]

        def objects(listings: list[Listing]) -> Iterator[bytes]:
            for listing in listings:
                members: list[Template] = [
                    [f'"{k}": [', Names(sets, names, ", "), "]"] for k, sets in listing.sets.items()
                ]
                members += [[f'"{key}": ', Numbers(values, missing="null")] for key, values in listing.figures.items()]
                yield from lines(",\n      {", *joined(", ", members), "}")

        lists = {"rules": [found.rule_listing()], "itemsets": found.itemset_listings()}
        return json_text(
            self._document(self.run.model.summary() | {key: _array(objects(each)) for key, each in lists.items()})
        )


def _array(objects: Iterator[bytes]) -> Iterator[bytes]:
    """Each of the objects starts with a comma."""
    first = next(objects, b"")
    yield b"[" + first[1:]
    yield from objects
    yield b"\n    ]" if first else b"]"
