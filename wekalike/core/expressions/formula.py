"""An expression whose names are tied to the columns of a table."""

import re
from collections.abc import Callable, Collection, Mapping

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.errors import UsageError, excerpt, listing, suggestion
from wekalike.core.expressions.operations import Unfit, Value, operate
from wekalike.core.expressions.syntax import Step, bracketed, fault, parse
from wekalike.core.monitor import notice
from wekalike.core.numerics.arrays import Bools, Floats

_BY_NUMBER = re.compile(r"(?:a|A|ATT)([0-9]{1,9})")


class Formula:
    """Making one checks its names and types.

    `variables` are names that the caller gives values for. Weka's a3 and CLASS come before a column of that name,
    unless `names_first`. Without `checks_types`, it is good only for finding its `columns`.
    """

    def __init__(
        self,
        text: str,
        header: Header,
        variables: Collection[str] = (),
        *,
        names_first: bool = False,
        checks_types: bool = True,
    ):
        self.text, self._header, self._steps = text, header, parse(text)
        self._places = {name: index for index, name in enumerate(header.names)}
        self._columns = {
            step: self._column(step, names_first)
            for step in self._steps
            if step.kind == "column" or (step.kind == "name" and not (step.word in variables or _is_truth(step)))
        }
        self.columns = sorted(set(self._columns.values()))
        if checks_types:
            no_rows = np.zeros((0, 1))
            self.kind = self._run(header, lambda _: no_rows, dict.fromkeys(variables, no_rows)).kind

    def with_names(self) -> str:
        """The text with each column by its exact name, which holds for a table with another order of columns."""
        pieces, done = [], 0
        for step in sorted(self._columns, key=lambda each: each.start):
            pieces += [self.text[done : step.start], bracketed(self._header.attributes[self._columns[step]].name)]
            done = step.end
        return "".join(pieces) + self.text[done:]

    def require_number(self) -> None:
        if self.kind not in ("number", "date"):
            raise UsageError(
                f'The expression "{excerpt(self.text)}" must give a number. '
                "To make one from a condition, write ifelse(CONDITION, 1, 0)."
            )

    def require_condition(self) -> None:
        if self.kind != "truth":
            raise UsageError(
                f'The expression "{excerpt(self.text)}" must be true or false for each row. '
                'Compare it with something, as in "price > 0".'
            )

    def value(self, data: Dataset, variables: Mapping[str, Floats] | None = None) -> Value:
        """Each column of `data` enters as a matrix of one column, so variables may have several."""
        return self._run(data.header, lambda index: data.column(index)[:, None], variables or {})

    def numbers(self, data: Dataset, variables: Mapping[str, Floats] | None = None) -> Floats:
        """The cells, missing wherever a missing value was read."""
        value = self.value(data, variables)
        numbers = np.where(value.gaps, np.nan, value.cells)
        return numbers if variables else np.broadcast_to(numbers, (len(data), 1))

    def holds(self, data: Dataset) -> Bools:
        return np.broadcast_to(self.value(data).cells, (len(data), 1))[:, 0]

    def _run(self, header: Header, column: Callable[[int], Floats], variables: Mapping[str, Floats]) -> Value:
        stack: list[Value] = []
        with np.errstate(all="ignore"):
            for step in self._steps:
                if step in self._columns:
                    index = self._columns[step]
                    stack.append(_column_value(header.attributes[index], column(index)))
                elif step.kind != "call":
                    stack.append(_plain_value(step, variables))
                else:
                    try:
                        stack[-step.count_of_values :] = [operate(step.word, stack[-step.count_of_values :])]
                    except Unfit as problem:
                        raise fault(self.text, step, str(problem)) from None
        return stack[0]

    def _column(self, step: Step, names_first: bool) -> int:
        named, wekas = self._places.get(step.word), self._in_wekas_spelling(step)
        if wekas is not None and (named is None or not names_first):
            if named not in (None, wekas):
                notice(
                    f"As in Weka, {step.word} means the column '{self._header.names[wekas]}'. "
                    f"For the column named {step.word}, write {bracketed(step.word)}."
                )
            return wekas
        if named is not None:
            return named
        alike = [index for name, index in self._places.items() if name.casefold() == step.word.casefold()]
        if len(alike) != 1:
            raise fault(self.text, step, f"there is no column '{excerpt(step.word)}'.{self._hint(step)}")
        return alike[0]

    def _in_wekas_spelling(self, step: Step) -> int | None:
        if step.kind != "name":
            return None
        count = len(self._header.attributes) + len(self._header.hidden)
        if (number := _BY_NUMBER.fullmatch(step.word)) and 1 <= int(number[1]) <= count:
            return self._header.find_column(number[1])
        return self._header.class_index if step.word == "CLASS" else None

    def _hint(self, step: Step) -> str:
        if step.word == "CLASS":
            return " Name the class with -c, or write the column's name."
        for name in (name for name in self._places if self.text.startswith(name, step.start) and step.word in name):
            return f" Write {excerpt(bracketed(name))}, with the brackets."
        if any(step.word in attribute.labels for attribute in self._header.attributes if attribute.is_nominal):
            return f" Put a label in quotes: '{excerpt(step.word)}'."
        return suggestion(step.word, self._places) or f" The columns are {listing(self._places)}."


def _is_truth(step: Step) -> bool:
    return step.word.lower() in ("true", "false")


def _column_value(attribute: Attribute, cells: Floats) -> Value:
    gaps = np.isnan(cells)
    if attribute.is_numeric:
        return Value("date" if attribute.kind == "date" else "number", cells, gaps)
    return Value("text", np.where(gaps, len(attribute.labels), cells).astype(np.int64), gaps, (*attribute.labels, ""))


def _plain_value(step: Step, variables: Mapping[str, Floats]) -> Value:
    if step.kind == "number":
        return Value("number", np.float64(step.word))
    if step.kind == "text":
        return Value("text", np.int64(0), texts=(step.word,), is_listed=True)
    if step.word in variables:
        return Value("number", variables[step.word], np.isnan(variables[step.word]))
    return Value("truth", np.bool_(step.word.lower() == "true"))
