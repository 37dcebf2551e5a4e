"""The target that parses made-up and damaged expressions, and evaluates those that are accepted."""

import warnings
from pathlib import Path

import numpy as np
from fuzz_files import HEADER, mutated
from tables import from_arff

from wekalike.core.expressions.formula import Formula

TABLE = from_arff(HEADER.decode() + "1.5,a,'it is',\"2024-01-02 03:04\"\n?,?,?,?\n-1e99,'b c','',?\n").with_class(1)
FORMS = {
    "N": [
        *("size", "a1", "ATT1", "day", "0", "2", ".5", "1e308", "(N)", "-N", "N+N", "N-N", "N*N", "N/N", "N^N"),
        *("log(N)", "tan(N)", "rint(N)", "pow(N,N)", "min(N,N)", "month(day)", "year(ifelse(B,day,day))"),
        "ifelse(B,N,N)",
    ],
    "S": ["note", "[the kind]", "CLASS", "'a'", "''", r"'\\w+'", "'[a'", "'2024-01-02'", "S+S", "ifelse(B,S,S)"],
    "B": [
        *("true", "ismissing(note)", "(N<N)", "N=N", "N!=N", "S is S", "S!=S", "S regexp S", "day>S", "not B"),
        *("(B) and B", "B|B", "ismissing(N)", "ismissing(B)", "ifelse(B,B,B)"),
    ],
}


def made(kind, random, depth):
    """N, S and B stand for a number, text and a condition. Now and then another kind takes the place."""
    forms = FORMS[kind if random.random() < 0.97 else random.choice("NSB")]
    form = random.choice(forms if depth else forms[:2])
    return form if form == "CLASS" else "".join(made(c, random, depth - 1) if c in FORMS else c for c in form)


def expression(random):
    text = made(random.choice("NSB"), random, random.randint(1, 5))
    if random.random() < 0.4:
        text = mutated(text.encode(), random).decode(errors="replace")
    Path("input").write_text(ascii(text))
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        formula = Formula(text, TABLE.header)
        answers = [
            each.numbers(rows)
            for each, rows in [(formula, TABLE), (Formula(formula.with_names(), TABLE.header), TABLE.as_sparse())]
        ]
    assert answers[0].shape == (len(TABLE), 1)
    assert np.array_equal(*answers, equal_nan=True)
