# mypy: ignore-errors
# avx512: exponentiate, odds_against_top
"""The exponential, in steps that the compiler can turn into vectors. The C library's takes one number at a time."""

import cython
from cython.cimports.libc.math import rint
from cython.cimports.libc.string import memcpy


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def exp_of_negative(x: cython.double) -> cython.double:
    x = -746.0 if x < -746.0 else x
    k: cython.double = rint(x * 1.4426950408889634)  # x = k ln 2 + r, with ln 2 in two parts
    r: cython.double = (x - k * 0.6931471803691238) - k * 1.9082149292705877e-10
    r2: cython.double = r * r
    r4: cython.double = r2 * r2
    # Taylor's series of (exp(r) - 1 - r) / r², in three groups of four terms that do not wait for each other
    low: cython.double = (1 / 2.0 + r * (1 / 6.0)) + r2 * (1 / 24.0 + r * (1 / 120.0))
    middle: cython.double = (1 / 720.0 + r * (1 / 5040.0)) + r2 * (1 / 40320.0 + r * (1 / 362880.0))
    high: cython.double = (1 / 3628800.0 + r * (1 / 39916800.0)) + r2 * (1 / 479001600.0 + r * (1 / 6227020800.0))
    power: cython.double = k + (4503599627370496.0 + 1023 + 64)  # its low bits are the exponent of 2^(k + 64)
    bits: cython.ulonglong = 0
    memcpy(cython.address(bits), cython.address(power), 8)
    bits <<= 52
    memcpy(cython.address(power), cython.address(bits), 8)
    return (1 + (r + r2 * (low + r4 * (middle + r4 * high)))) * power * 5.421010862427522e-20


def exponentiate(values, count):
    """Overwrite each x, which is at most 0, with eˣ. It is right to the last digit or the one next to it."""
    i: cython.Py_ssize_t
    for i in range(count):
        values[i] = exp_of_negative(values[i])


def odds_against_top(lines, count, size, least, tops, totals):
    """The softmax before its division. `lines` has a line of 64 for each of `count` classes, with `size` in use.

    Each score becomes the odds against the greatest of its row, or 0 if it trails that by `-least` or more.
    `tops` gets each row's greatest score, and `totals` the sum of its odds.
    """
    negligible: cython.double = exp_of_negative(least)
    line: cython.p_double
    own: cython.Py_ssize_t
    i: cython.Py_ssize_t
    for i in range(size):
        tops[i], totals[i] = lines[i], 0
    for own in range(1, count):
        line = lines + 64 * own
        for i in range(size):
            tops[i] = line[i] if line[i] > tops[i] else tops[i]
    for own in range(count):
        line = lines + 64 * own
        for i in range(size):
            gap: cython.double = line[i] - tops[i]
            gap = 0.0 if line[i] == tops[i] else gap  # both may be infinite
            line[i] = least if gap < least else gap
        exponentiate(line, size)
        for i in range(size):
            line[i] = 0.0 if line[i] <= negligible else line[i]
            totals[i] += line[i]
