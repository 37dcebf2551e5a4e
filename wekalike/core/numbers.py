"""Numbers as Weka prints them."""

import math


def full(value: float) -> str:
    """The shortest text that reads back as the same double, in Java's form: `1.0`, `1.5E-8`."""
    value = float(value)
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    digits, point = _shortest_digits(value)
    return f"{'-' if value < 0 else ''}{digits[0]}.{digits[1:] or '0'}E{point - 1}"


def short(value: float, decimals: int) -> str:
    """The exact value rounded to `decimals` places, ties away from zero, without trailing zeros."""
    value = float(value)
    if not math.isfinite(value):
        return full(value)
    sign = "-" if math.copysign(1, value) < 0 else ""
    if abs(value) * 10**decimals >= 1e15:
        digits, point = _shortest_digits(value)
        if len(digits) - point <= decimals:  # rounding would only show the noise of the binary form
            return sign + _with_point(int(digits) * 10 ** (point - len(digits) + decimals), decimals)
    numerator, denominator = abs(value).as_integer_ratio()
    return sign + _with_point((2 * numerator * 10**decimals + denominator) // (2 * denominator), decimals)


def field(value: float, width: int, decimals: int) -> str:
    """`short`, padded to `width` so that decimal points line up. A number too wide is not padded."""
    text = short(value, decimals)
    whole = len(text.partition(".")[0])
    room = width - decimals - 1 if decimals else width
    if decimals >= width or whole > room:
        return text
    return (" " * (room - whole) + text).ljust(width)


def fixed(value: float, decimals: int) -> str:
    """Exactly `decimals` places, rounding the shortest decimal form half up, as Java's formatter does."""
    if not math.isfinite(value):
        return full(value)
    digits, point = _shortest_digits(value) if value else ("0", 1)
    shift = point - len(digits) + decimals
    units = int(digits) * 10**shift if shift >= 0 else (2 * int(digits) + 10**-shift) // (2 * 10**-shift)
    whole, fraction = divmod(units, 10**decimals)
    return f"{'-' if value < 0 else ''}{whole}.{fraction:0{decimals}d}"


def plain(value: float) -> str:
    """Every digit that the double holds, and no `.0`."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else full(value)


def digit_count(value: float) -> int:
    """Weka's width for a count. Its logarithm falls short at 1000, and so must ours."""
    return int(math.log(value) / math.log(10) + 1) if value >= 1 else 1


def _shortest_digits(value: float) -> tuple[str, int]:
    """The significant digits of a non-zero value, and how many stand before the decimal point."""
    mantissa, _, exponent = repr(abs(float(value))).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    return digits.rstrip("0"), len(digits) - len(fraction) + int(exponent or 0)


def _with_point(units: int, decimals: int) -> str:
    whole, fraction = divmod(units, 10**decimals)
    return f"{whole}.{fraction:0{decimals}d}".rstrip("0") if fraction else str(whole)
