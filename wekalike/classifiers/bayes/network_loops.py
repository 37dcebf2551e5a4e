# mypy: ignore-errors
"""The score of a node of a Bayesian network under its parents. One running sum in Weka's order settles its ties."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, lgamma, log
from cython.cimports.libc.string import memset

Size = cython.typedef(cython.Py_ssize_t)

SCORES = ("bayes", "bdeu", "mdl", "entropy", "aic")
BDEU = cython.declare(cython.int, 1)
MDL = cython.declare(cython.int, 2)
AIC = cython.declare(cython.int, 4)
MOST_CELLS = 2**22  # in one node's table


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def score_counts(
    counts: cython.p_const_double,
    combinations: Size,
    labels: Size,
    kind: cython.int,
    prior: cython.double,
    adds_prior: cython.bint,
    rows: Size,
) -> cython.double:
    if kind == BDEU:
        prior = 1.0 / (labels * combinations)
    added: cython.double = prior if adds_prior else 0
    of_empty: cython.double = lgamma(added)
    of_labels: cython.double = labels * lgamma(prior)
    of_all: cython.double = lgamma(labels * prior)
    score: cython.double = 0
    k: Size
    for _ in range(combinations):
        total: cython.double = 0
        for k in range(labels):
            total += added + counts[k] if kind <= BDEU else counts[k]
        if kind <= BDEU:
            for k in range(labels):
                score += lgamma(added + counts[k]) if counts[k] else of_empty
            score = score - lgamma(total) - of_labels + of_all
        else:
            for k in range(labels):
                if counts[k] > 0:
                    score += counts[k] * log(counts[k] / total)
        counts += labels
    if kind == MDL:
        return score - 0.5 * combinations * (labels - 1) * log(rows)
    return score - combinations * (labels - 1) if kind == AIC else score


def table_score(table: cython.const[cython.double][:, ::1], kind: str, prior: cython.double, rows: Size) -> float:
    """The score of a table of estimates, which already holds the prior count."""
    return score_counts(
        cython.address(table[0, 0]), table.shape[0], table.shape[1], SCORES.index(kind), prior, False, rows
    )


def scores_with_each(
    cells: cython.const[cython.int][::1],
    combinations: Size,
    labels: Size,
    codes: cython.const[cython.int][:, ::1],
    sizes: cython.const[cython.longlong][::1],
    candidates: cython.const[cython.longlong][::1],
    kind: str,
) -> np.ndarray:
    """A node's score with each of the `candidates` as one more parent, or −∞ where the table would be too large.

    `cells` has each row's place in the node's present table. `codes` has a row for each column, of `sizes` labels.
    """
    result = np.full(candidates.shape[0], -INFINITY)
    scores: cython.double[::1] = result
    size: Size = combinations * labels
    most: Size = min(max(MOST_CELLS, size), size * np.asarray(sizes)[candidates].max(initial=1))
    tallies: cython.int[::1] = np.empty(most, np.int32)
    counts: cython.double[::1] = np.empty(most)
    code: cython.int = SCORES.index(kind)
    i: Size
    row: Size
    j: Size
    label: Size
    k: Size
    with cython.nogil:
        for i in range(candidates.shape[0]):
            width: Size = sizes[candidates[i]]
            if size * width > most:
                continue
            own: cython.p_const_int = cython.address(codes[candidates[i], 0])
            memset(cython.address(tallies[0]), 0, size * width * cython.sizeof(cython.int))
            for row in range(cells.shape[0]):
                tallies[cells[row] * width + own[row]] += 1
            for j in range(combinations):
                for label in range(width):
                    for k in range(labels):
                        counts[(j * width + label) * labels + k] = tallies[(j * labels + k) * width + label]
            scores[i] = score_counts(
                cython.address(counts[0]), combinations * width, labels, code, 0.5, True, cells.shape[0]
            )
    return result
