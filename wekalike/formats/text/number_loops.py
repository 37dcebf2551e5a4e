# mypy: ignore-errors
"""Decimal text to doubles and back, exactly, for the loops that read and write tables.

The usual cases need only a product with a power of ten and its exact error. The C library takes the rest.
"""

import cython
from cython.cimports.libc.math import INFINITY, NAN, ceil, fabs, floor, fma, frexp, isinf, ldexp, log10, rint, signbit
from cython.cimports.libc.stdio import snprintf
from cython.cimports.libc.stdlib import strtod
from cython.cimports.libc.string import memcmp, memcpy

Text = cython.typedef(cython.pointer[cython.const[cython.uchar]])

POWERS = cython.declare(cython.double[300], [float(10**n) for n in range(300)])  # exact up to 10²²
POWER_ERRORS = cython.declare(cython.double[300], [float(10**n - int(float(10**n))) for n in range(300)])


def parse_number(text, length, result):
    if length == 0:
        return False
    negative: cython.int = text[0] == 45  # signs come at random, so they are taken without a branch
    at: cython.Py_ssize_t = negative + (text[0] == 43)
    sign: cython.double = 1 - 2 * negative
    start: cython.Py_ssize_t = at
    mantissa: cython.ulonglong = 0
    exponent: cython.Py_ssize_t = 0
    while at < length and 48 <= text[at] <= 57:
        mantissa = mantissa * 10 + (text[at] - 48)
        at += 1
    digits: cython.Py_ssize_t = at - start
    if at < length and text[at] == 46:
        at += 1
        while at < length and 48 <= text[at] <= 57:
            mantissa = mantissa * 10 + (text[at] - 48)
            exponent -= 1
            at += 1
        digits -= exponent
    if digits == 0:
        return parse_word(text + start, length - start, sign, result)
    if at < length and not parse_exponent(text + at, length - at, cython.address(exponent)):
        return False
    if digits > 19 or not -22 <= exponent <= 22:
        return parse_slowly(text, length, exponent, result)
    if mantissa >> 53 == 0:  # both operands are exact, so one rounding gives the nearest double
        result[0] = sign * (mantissa / POWERS[-exponent] if exponent < 0 else mantissa * POWERS[exponent])
        return True
    if exponent > 0:
        return parse_slowly(text, length, exponent, result)
    high: cython.double = mantissa >> 11 << 11
    quotient: cython.double = high / POWERS[-exponent]
    rest: cython.double = (fma(-quotient, POWERS[-exponent], high) + (mantissa & 2047)) / POWERS[-exponent]
    if quotient + rest * (1 + 1e-12) != quotient + rest * (1 - 1e-12):  # too near a tie to tell
        return parse_slowly(text, length, exponent, result)
    result[0] = sign * (quotient + rest)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_exponent(text: Text, length: cython.Py_ssize_t, exponent: cython.p_Py_ssize_t) -> cython.bint:
    if text[0] | 32 != 101 or length < 2:  # e E
        return False
    start: cython.Py_ssize_t = 2 if text[1] == 45 or text[1] == 43 else 1
    size: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(start, length):
        if not 48 <= text[at] <= 57:
            return False
        size = min(size * 10 + (text[at] - 48), 100000)
    exponent[0] += -size if text[1] == 45 else size
    return start < length


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_word(text: Text, length: cython.Py_ssize_t, sign: cython.double, result: cython.p_double) -> cython.bint:
    if length == 8 and memcmp(text, b"Infinity", 8) == 0:
        result[0] = sign * INFINITY
        return True
    result[0] = NAN
    return length == 3 and memcmp(text, b"NaN", 3) == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_slowly(
    text: Text, length: cython.Py_ssize_t, exponent: cython.Py_ssize_t, result: cython.p_double
) -> cython.bint:
    """The digits times 10^exponent. The C library gets no point, which it would read by the program's locale."""
    terminated = cython.declare(cython.char[1216])  # more than the longest exact form of a double
    if length >= 1200:
        return False
    kept: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(length):
        if text[at] | 32 == 101:  # e E
            break
        terminated[kept] = text[at]
        kept += text[at] != 46
    snprintf(cython.address(terminated[kept]), 16, b"e%d", cython.cast(cython.int, exponent))
    result[0] = strtod(terminated, cython.NULL)
    return not isinf(result[0])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_units(
    negative: cython.bint, units: cython.ulonglong, decimals: cython.int, out: cython.p_uchar
) -> cython.Py_ssize_t:
    """Write units / 10^decimals without trailing zeros."""
    if decimals >= 8 and units % 100000000 == 0:
        units, decimals = units // 100000000, decimals - 8
    while decimals >= 2 and units % 100 == 0:
        units, decimals = units // 100, decimals - 2
    if decimals and units % 10 == 0:
        units, decimals = units // 10, decimals - 1
    digits: cython.int = decimals + 1
    bound: cython.ulonglong
    while digits < 19:
        bound = cython.cast(cython.ulonglong, POWERS[digits])
        if units < bound:
            break
        digits += 1
    out[0] = 45
    length: cython.Py_ssize_t = negative + digits + (decimals > 0)
    at: cython.Py_ssize_t = length
    place: cython.int
    for place in range(digits):
        if place == decimals and place:
            at -= 1
            out[at] = 46
        at -= 1
        out[at] = 48 + units % 10
        units //= 10
    return length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def write_eight_decimals(negative: cython.bint, units: cython.ulonglong, out: cython.p_uchar) -> cython.Py_ssize_t:
    """As `write_units` for a number that is not whole, without a branch on how many decimals it has."""
    point: cython.Py_ssize_t = write_units(negative, units // 100000000, 0, out)
    fraction: cython.uint = units % 100000000
    out[point] = 46
    zeros: cython.int = 0
    ending: cython.int = 1
    place: cython.int
    for place in range(8):
        digit: cython.int = fraction % 10
        fraction //= 10
        out[point + 8 - place] = 48 + digit
        ending &= digit == 0
        zeros += ending
    return point + 9 - zeros


def write_shortest(value, out):
    size: cython.double = fabs(value)
    negative: cython.bint = signbit(value) != 0
    if size < 1e15 and size == floor(size):
        return write_units(negative, cython.cast(cython.ulonglong, size), 0, out)
    if not 1e-6 <= size < 1e15:
        return write_tiny(value, out) if 1e-280 < size < 1e-6 else write_slowly(value, out)
    scaled: cython.double = rint(size * 1e8)
    if size < 1e7 and scaled / 1e8 == size:  # most measurements
        return write_eight_decimals(negative, cython.cast(cython.ulonglong, scaled), out)
    fewest: cython.int = 14  # the decimals that make 15 digits
    while size * POWERS[fewest] >= 1e15:
        fewest -= 1
    while size * POWERS[fewest] < 1e14 and fewest < 20:
        fewest += 1
    scaled = rint(size * POWERS[fewest])
    if scaled / POWERS[fewest] == size:
        return write_units(negative, cython.cast(cython.ulonglong, scaled), fewest, out)
    decimals: cython.int = fewest + 1
    units: cython.longlong = fewest_units(size, cython.address(decimals), fewest + 2)
    return write_units(negative, units, decimals, out) if units else write_slowly(value, out)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fewest_units(size: cython.double, decimals: cython.p_int, most: cython.int) -> cython.longlong:
    """Raise `decimals` until units / 10^decimals reads back as `size`, and give the units. 0 when in doubt."""
    binary_exponent: cython.int = 0
    if frexp(size, cython.address(binary_exponent)) == 0.5:  # the gap below a power of two is narrower
        return 0
    while decimals[0] <= most:
        power: cython.double = POWERS[decimals[0]]
        scaled: cython.double = size * power
        rest: cython.double = (scaled - floor(scaled)) + (fma(size, power, -scaled) + size * POWER_ERRORS[decimals[0]])
        miss: cython.double = fabs(rest - rint(rest)) / ldexp(power, binary_exponent - 54)  # in halves of the gap
        if miss < 1 + 1e-9:
            units: cython.longlong = cython.cast(cython.longlong, scaled) + cython.cast(cython.longlong, rint(rest))
            return units if miss < 1 - 1e-9 else 0
        decimals[0] += 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_tiny(value: cython.double, out: cython.p_uchar) -> cython.Py_ssize_t:
    """Write a number such as 2.5e-09. Most probabilities of a confident model are of this kind."""
    exponent: cython.int = cython.cast(cython.int, ceil(-log10(fabs(value))))
    decimals: cython.int = exponent + 14
    units: cython.longlong = fewest_units(fabs(value), cython.address(decimals), exponent + 16)
    if not POWERS[decimals - exponent] < units < POWERS[decimals - exponent + 1]:  # the logarithm may have been rounded
        return write_slowly(value, out)
    length: cython.Py_ssize_t = write_units(value < 0, units, decimals - exponent, out)
    memcpy(out + length, b"e-0", 3)
    length += 2 + (exponent < 10)
    return length + write_units(False, exponent, 0, out + length)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write_slowly(value: cython.double, out: cython.p_uchar) -> cython.Py_ssize_t:
    text: cython.p_char = cython.cast(cython.p_char, out)
    if isinf(value):
        return snprintf(text, 32, b"-Infinity") if value < 0 else snprintf(text, 32, b"Infinity")
    length: cython.Py_ssize_t = 0
    digits: cython.int
    for digits in range(15, 18):
        length = snprintf(text, 32, b"%.*g", digits, value)
        if strtod(text, cython.NULL) == value:
            break
    kept: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(length):  # the locale's decimal mark, which may take several bytes, becomes a point
        is_mark: cython.bint = not (48 <= out[at] <= 57 or out[at] == 43 or out[at] == 45 or out[at] == 101)
        if not (is_mark and out[kept - 1] == 46):
            out[kept] = 46 if is_mark else out[at]
            kept += 1
    return kept


def write_rounded(value, decimals, out):
    size: cython.double = fabs(value)
    if decimals > 18 or not size * POWERS[decimals] < 1e15:
        return write_shortest(value, out)
    scaled: cython.double = size * POWERS[decimals]
    fraction: cython.double = scaled - floor(scaled)
    up: cython.bint = fraction > 0.5 or (fraction == 0.5 and fma(size, POWERS[decimals], -scaled) >= 0)
    return write_units(signbit(value) != 0, cython.cast(cython.ulonglong, scaled) + up, decimals, out)
