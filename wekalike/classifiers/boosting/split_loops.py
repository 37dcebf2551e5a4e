# mypy: ignore-errors
# ruff: noqa: F821
"""The inner loops of boosting: histograms, and the search for a leaf's best split.

A pair is a gradient and a hessian as whole numbers, in the high and low halves of 64 bits. One addition sums both,
and sums are exact, so they depend neither on the order of the rows nor on the threads.

A Leaf holds the `total` of its pairs, the least hessian for a child (`floor`), and its best split so far: the rows
whose bin is from `low` to `low + span`, which sum to `passing`. Bin 0 is for missing values, and follows bin 255.
"""

import cython
from cython.cimports.libc.string import memcpy


def scramble(key):
    """SplitMix64's finaliser. A draw that depends on a key alone is the same on every thread."""
    first: cython.ulonglong = 0xBF58476D1CE4E5B9
    second: cython.ulonglong = 0x94D049BB133111EB
    key = (key ^ (key >> 30)) * first
    key = (key ^ (key >> 27)) * second
    return key ^ (key >> 31)


def pack(bins, count, words, stride):
    """Join the bins of eight features into one word for each row of a block, so that one load fetches them all."""
    joined = cython.declare(cython.uchar[8192])
    own = cython.declare(cython.p_const_uchar[8])
    i: cython.Py_ssize_t
    k: cython.int
    memcpy(own, bins, cython.sizeof(own))
    for i in range(count):
        for k in range(8):
            joined[8 * i + k] = own[k][i]
    for i in range(count):  # all the platforms that we build for are little-endian
        memcpy(words + i * stride, joined + 8 * i, 8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count_bytes(
    words: cython.p_const_ulonglong,
    places: cython.p_const_Py_ssize_t,
    pairs: cython.p_const_longlong,
    count: cython.int,
    histograms: cython.p_longlong,
    width: cython.int,
) -> cython.void:
    """Loads run ahead of the stores, and so never wait for them. `places` has two more entries than there are rows."""
    word: cython.ulonglong = words[places[0]]
    place: cython.Py_ssize_t = places[1]
    i: cython.Py_ssize_t
    k: cython.Py_ssize_t
    for i in range(count):
        pair: cython.longlong = pairs[i]
        following: cython.ulonglong = words[place]
        place = places[i + 2]
        for k in range(width):
            histograms[ROOM * k + cython.cast(cython.Py_ssize_t, (word >> 8 * k) & 255)] += pair
        word = following


def count_words(words, places, pairs, count, histograms, width):
    """Add rows to the histograms of up to eight features. A constant width lets the compiler unroll the loop."""
    if width > 6:
        count_bytes(words, places, pairs, count, histograms, 8)
    elif width > 4:
        count_bytes(words, places, pairs, count, histograms, 6)
    else:
        count_bytes(words, places, pairs, count, histograms, 4)


def follow(leaves, bins, count, test, fresh):
    """Move the rows that pass one test to the leaf `fresh`. The compiler does this for 16 rows at once."""
    leaf: cython.uchar = test[0]
    low: cython.uchar = test[1]
    span: cython.uchar = test[2]
    i: cython.Py_ssize_t
    for i in range(count):
        own: cython.uchar = leaves[i]
        gap: cython.uchar = bins[i] - low
        moved: cython.uchar = fresh & -cython.cast(cython.uchar, (own == leaf) & (gap <= span))
        leaves[i] = max(own, moved)  # the fresh leaf has the highest number


def partition(rows, spare, count, bins, low, span):
    """Move the rows that pass to the end, in order, and return how many they are."""
    passed: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(count):  # written to both sides, and kept on one
        row: cython.int = rows[i]
        rows[i - passed] = row
        spare[passed] = row
        passed += cython.cast(cython.uchar, bins[row] - low) <= span
    memcpy(rows + count - passed, spare, passed * cython.sizeof(cython.int))
    return passed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def worth(pair: cython.longlong, l2: cython.double) -> cython.double:
    """G² / (H + λ): twice the fall in loss from giving these rows their best value."""
    gradient: cython.double = pair >> 32
    return gradient * gradient / (cython.cast(cython.int, pair) + l2)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(
    leaf: cython.pointer(Leaf), feature: cython.int, passing: cython.longlong, low: cython.int, span: cython.int
) -> cython.void:
    others: cython.longlong = leaf.total - passing
    if min(cython.cast(cython.int, passing), cython.cast(cython.int, others)) >= leaf.floor:
        gain: cython.double = worth(passing, leaf.l2) + worth(others, leaf.l2) - worth(leaf.total, leaf.l2)
        if gain > leaf.gain:
            leaf.gain, leaf.feature, leaf.passing, leaf.low, leaf.span = gain, feature, passing, low, span


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer_threshold(
    leaf: cython.pointer(Leaf), feature: cython.int, below: cython.longlong, missing: cython.longlong, low: cython.int
) -> cython.void:
    """Missing values try each side. Where training has none, they will go with the greater part."""
    above: cython.longlong = leaf.total - below - missing
    is_greater: cython.bint = cython.cast(cython.int, above) > cython.cast(cython.int, below)
    offer(leaf, feature, above, low, 255 - low + (is_greater and not missing))
    if missing:
        offer(leaf, feature, above + missing, low, 256 - low)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def best_side(
    leaf: cython.pointer(Leaf), sides: cython.p_const_longlong, extra: cython.longlong, count: cython.int
) -> cython.int:
    """Which of `sides`, each with `extra` added, makes the best child. -1 when none can beat the leaf's split."""
    marks = cython.declare(cython.int[256])
    all_gradient: cython.int = leaf.total >> 32
    all_hessian: cython.int = cython.cast(cython.int, leaf.total)
    floor: cython.int = cython.cast(cython.int, leaf.floor)
    l2: cython.float = leaf.l2
    top: cython.int = 0
    mark: cython.int = 0
    score: cython.float
    i: cython.int
    for i in range(count):
        side: cython.ulonglong = sides[i] + extra
        gradient: cython.int = cython.cast(cython.int, side >> 32)
        hessian: cython.int = cython.cast(cython.int, side)
        g: cython.float = gradient
        other_g: cython.float = all_gradient - gradient
        h: cython.float = cython.cast(cython.float, hessian) + l2
        other_h: cython.float = cython.cast(cython.float, all_hessian - hessian) + l2
        score = (g * g * other_h + other_g * other_g * h) / (h * other_h)
        # Positive floats rank as their bits do, and the compiler will take a maximum of whole numbers four at a time.
        memcpy(cython.address(mark), cython.address(score), 4)
        marks[i] = mark & -cython.cast(cython.int, (hessian >= floor) & (all_hessian - hessian >= floor))
        top = max(top, marks[i])
    memcpy(cython.address(score), cython.address(top), 4)
    if not top or score * 1.00001 < leaf.gain + worth(leaf.total, leaf.l2):
        return -1
    first: cython.int = 0
    while marks[first] != top:
        first += 1
    last: cython.int = first
    while last + 1 < count and sides[last + 1] == sides[first]:
        last += 1
    return (first + last) // 2  # the middle of a gap between the rows


def try_every_split(leaf, feature, histogram, size, ways):
    below = cython.declare(cython.longlong[256])
    running: cython.longlong = 0
    i: cython.int
    if ways & BY_THRESHOLD and size <= 4:
        for i in range(1, size):
            offer_threshold(leaf, feature, running, histogram[0], i)
            running += histogram[i]
    elif ways & BY_THRESHOLD:
        for i in range(1, size):
            below[i - 1] = running
            running += histogram[i]
        i = best_side(leaf, below, 0, size - 1)
        if i >= 0:
            offer_threshold(leaf, feature, below[i], histogram[0], i + 1)
        i = best_side(leaf, below, histogram[0], size - 1) if histogram[0] else -1
        if i >= 0:
            offer_threshold(leaf, feature, below[i], histogram[0], i + 1)
    if ways & BY_LABEL:
        i = best_side(leaf, histogram, 0, size)
        if i >= 0:
            offer(leaf, feature, histogram[i], i, 0)


def try_random_split(leaf, feature, histogram, size, ways, draw):
    """Draw one of the leaf's rows, and try only the splits beside its bin."""
    known: cython.int = cython.cast(cython.int, leaf.total - histogram[0])
    wanted: cython.int = cython.cast(cython.int, leaf.floor + draw * max(known - 2 * leaf.floor, 0))
    below: cython.longlong = 0
    i: cython.int = 1
    while i < size - 1 and cython.cast(cython.int, below + histogram[i]) <= wanted:
        below += histogram[i]
        i += 1
    if ways & BY_THRESHOLD:
        offer_threshold(leaf, feature, below, histogram[0], i)
        if i < size - 1:
            offer_threshold(leaf, feature, below + histogram[i], histogram[0], i + 1)
    if ways & BY_LABEL:
        offer(leaf, feature, histogram[i], i, 0)


def exponentials(values, count):
    """eˣ in place, to five digits, as the 64th power of a short series. Unlike libm's, it runs four at a time."""
    terms = cython.declare(cython.float[7], [1, 1, 1 / 2.0, 1 / 6.0, 1 / 24.0, 1 / 120.0, 1 / 720.0])
    limit: cython.float = 30
    part: cython.float = 1 / 64.0
    i: cython.int
    k: cython.int
    for i in range(count):
        x: cython.float = max(min(values[i], limit), -limit) * part
        power: cython.float = terms[6]
        for k in range(6):
            power = power * x + terms[5 - k]
        for k in range(6):
            power *= power
        values[i] = power
