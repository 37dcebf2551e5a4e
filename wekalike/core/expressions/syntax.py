"""The text of an expression turned into steps in postfix order, so that a long sum needs no recursion."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from wekalike.core.errors import UsageError, excerpt

DEEPEST_EXPRESSION = 100
LONGEST_EXPRESSION = 100_000

_TOKEN = re.compile(
    r"""(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9.]))
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<text>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    |(?P<column>\[(?:[^\]]|\]\])*+\])
    |(?P<name>[^\W\d][\w.]*)
    |(?P<sign><=|>=|==|!=|<>|&&|\|\||\S)""",
    re.VERBOSE | re.DOTALL,
)
_NAMED = re.compile(r"\s*+(?:\[((?:[^\]]|\]\])*+)\]\s*+|([^=<>!]++))=(?!=)(.*)", re.DOTALL)
_ESCAPES = dict(zip("bfnrt\"'\\", "\b\f\n\r\t\"'\\", strict=True))
_SYNONYMS = {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "==": "=", "<>": "!="}
# How tightly each operator binds.
_INFIX = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_INFIX |= dict.fromkeys(["<", "<=", ">", ">=", "=", "!=", "is", "regexp"], 4)
_PREFIX = {"not": 3, "-": 7, "+": 7}


class Step(NamedTuple):
    """A token, or a call that takes the last `count_of_values` values. `column` is a name in square brackets."""

    kind: Literal["number", "text", "name", "column", "sign", "call", "end"]
    word: str
    start: int
    end: int
    count_of_values: int = 0


def fault(text: str, step: Step, problem: str) -> UsageError:
    place = "at its end" if step.kind == "end" else f"at character {step.start + 1}"
    return UsageError(f'In the expression "{excerpt(text)}", {place}: {problem}')


def bracketed(name: str) -> str:
    """A column's name as an expression spells it."""
    return "[" + name.replace("]", "]]") + "]"


@lru_cache(maxsize=64)
def parse(text: str) -> tuple[Step, ...]:
    if len(text) > LONGEST_EXPRESSION:
        raise UsageError(f"An expression is longer than the limit of {LONGEST_EXPRESSION} characters. Shorten it.")
    parser = _Parser(text)
    parser.expression(1, 0)
    parser.expect("", "an operator is missing. Write a name with spaces or signs in brackets, as in [sale price].")
    return tuple(parser.steps)


def _token(found: re.Match[str]) -> Step:
    word, span = found[0], found.span()
    if found["date"]:  # without its quotes it would be a subtraction
        return Step("text", word, *span)
    if found["number"]:
        return Step("number", word, *span)
    if found["text"]:
        return Step("text", re.sub(r"\\(.)", lambda pair: _ESCAPES.get(pair[1], pair[0]), word[1:-1]), *span)
    if found["column"]:
        return Step("column", word[1:-1].replace("]]", "]"), *span)
    if found["sign"] or word.lower() in _INFIX or word.lower() in _PREFIX:
        return Step("sign", _SYNONYMS.get(word, word.lower()), *span)
    return Step("name", word, *span)


class _Parser:
    """Precedence climbing."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._ahead = [*map(_token, _TOKEN.finditer(text)), Step("end", "", len(text), len(text))][::-1]
        self.steps: list[Step] = []

    def expression(self, loosest: int, depth: int) -> None:
        if depth > DEEPEST_EXPRESSION:
            problem = f"it is nested more than {DEEPEST_EXPRESSION} deep, which is the limit. Use fewer levels."
            raise fault(self._text, self._ahead[-1], problem)
        self._operand(depth)
        while (token := self._ahead[-1]).kind == "sign" and _INFIX.get(token.word, 0) >= loosest:
            self._ahead.pop()
            self.expression(_INFIX[token.word] + (token.word != "^"), depth + 1)  # only ^ groups to the right
            self._call(token, 2)

    def expect(self, sign: str, problem: str) -> None:
        if not self._takes(sign):
            token = self._ahead[-1]
            raise fault(self._text, token, _misplaced(token) if token.kind == "sign" else problem)

    def _operand(self, depth: int) -> None:
        token = self._ahead.pop()
        if token.kind == "name" and self._takes("("):
            count = 0
            while not count or self._takes(","):
                self.expression(1, depth + 1)
                count += 1
            self._close()
            self._call(token, count)
        elif token.kind == "end":
            raise fault(self._text, token, "a value is missing. Add a number, a column or quoted text.")
        elif token.kind != "sign":
            self.steps.append(token)
        elif token.word in _PREFIX:
            self.expression(_PREFIX[token.word], depth + 1)
            self._call(token, 1)
        elif token.word == "(":
            self.expression(1, depth + 1)
            self._close()
        else:
            raise fault(self._text, token, _misplaced(token))

    def _close(self) -> None:
        self.expect(")", "a closing parenthesis or an operator is missing. Add it.")

    def _takes(self, sign: str) -> bool:
        found = self._ahead[-1].kind in ("sign", "end") and self._ahead[-1].word == sign
        if found:
            self._ahead.pop()
        return found

    def _call(self, token: Step, count: int) -> None:
        self.steps.append(token._replace(kind="call", word=token.word.lower(), count_of_values=count))


def _misplaced(token: Step) -> str:
    if token.word in ("'", '"', "["):
        return f"this {token.word} is never closed. Close it."
    advice = "Write a power with ^." if token.word == "*" else "If it is part of a name, put the name in [brackets]."
    return f"'{excerpt(token.word)}' is not allowed here. {advice}"


def named_expression(text: str) -> tuple[str, str]:
    """The two sides of `age = 2027 - built`."""
    found = _NAMED.fullmatch(text)
    if not found or not (name := (found[1] or "").replace("]]", "]") or (found[2] or "").strip()):
        raise UsageError(f'"{excerpt(text)}" gives no name for the new column. Write it like "age = 2027 - built".')
    parse(expression := found[3].strip())
    return name, expression
