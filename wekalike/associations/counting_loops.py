# mypy: ignore-errors
"""Counting itemsets in bit sets. Items are numbered from the rarest, and a set's first item is its root."""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy

SLACK = 24

Size = cython.typedef(cython.Py_ssize_t)
Word = cython.typedef(cython.ulonglong)
Words = cython.typedef(cython.pointer[cython.const[cython.ulonglong]])
Longs = cython.typedef(cython.const[cython.longlong][::1])
Numbers = cython.typedef(cython.const[cython.int][::1])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count_shared(left: Words, right: Words, width: Size) -> cython.longlong:
    """Compilers know this sum of bits, and make one instruction of it."""
    twos: Word = 0x5555555555555555
    fours: Word = 0x3333333333333333
    eights: Word = 0x0F0F0F0F0F0F0F0F
    bytewise: Word = 0x0101010101010101
    total: cython.longlong = 0
    i: Size
    for i in range(width):
        word: Word = left[i] & right[i]
        word -= (word >> 1) & twos
        word = (word & fours) + ((word >> 2) & fours)
        total += (((word + (word >> 4)) & eights) * bytewise) >> 56
    return total


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def gather(starts: Longs, items: Numbers, holders: Numbers, first: Size, end: Size, out: cython.int[::1]) -> Size:
    """Copy the items of some rows end to end, and count them. Both arrays have SLACK after their last item.

    The rows lie far apart. Copies of fixed size need no guess at a row's length, so the waits for memory overlap.
    """
    used: Size = 0
    holder: Size
    for holder in range(first, end):
        start: Size = starts[holders[holder]]
        length: Size = starts[holders[holder] + 1] - start
        if length <= 24:
            memcpy(cython.address(out[used]), cython.address(items[start]), 4 * 24)
        else:
            memcpy(cython.address(out[used]), cython.address(items[start]), 4 * length)
        used += length
    return used


def tally(items: Numbers, counts: cython.longlong[::1]) -> None:
    entry: Size
    with cython.nogil:
        for entry in range(items.shape[0]):
            counts[items[entry]] += 1


def invert(
    starts: Longs,
    items: cython.int[::1],
    first_row: Size,
    end_row: Size,
    cursors: cython.longlong[::1],
    holders: cython.int[::1],
    common_bits: cython.ulonglong[:, ::1],
) -> None:
    """Note each row at the cursor of its rare items, and in the bits of its common ones.

    The last of a row's items gets its sign bit set, which shows where rows end once they are gathered.
    """
    rare_count: Size = cursors.shape[0]
    row: Size
    entry: Size
    with cython.nogil:
        for row in range(first_row, end_row):
            bit: Word = cython.cast(Word, 1) << (row & 63)
            for entry in range(starts[row], starts[row + 1]):
                item: Size = items[entry]
                if item < rare_count:
                    holders[cursors[item]] = row
                    cursors[item] += 1
                else:
                    common_bits[item - rare_count, row >> 6] |= bit
            if starts[row] < starts[row + 1]:
                items[starts[row + 1] - 1] |= -0x7FFFFFFF - 1


def find_pairs(
    starts: Longs,
    items: Numbers,
    holder_starts: Longs,
    holders: Numbers,
    first_root: Size,
    end_root: Size,
    item_count: Size,
    needed: cython.longlong,
    out: cython.longlong[::1],
) -> Size:
    """Write root * item_count + partner for each pair in `needed` rows. Stops when `out` is full."""
    tallies: cython.longlong[::1] = np.zeros(item_count, np.int64)
    batch: cython.int[::1] = np.empty(64 * item_count + SLACK, np.int32)
    found: Size = 0
    root: Size
    entry: Size
    with cython.nogil:
        for root in range(first_root, end_root):
            zero: cython.longlong = holder_starts[root]  # no earlier tally is above this, so none needs clearing
            holder: Size = zero
            while holder < holder_starts[root + 1]:
                end: Size = min(holder + 64, holder_starts[root + 1])
                for entry in range(gather(starts, items, holders, holder, end, batch)):
                    item: Size = batch[entry] & 0x7FFFFFFF
                    seen: cython.longlong = max(tallies[item], zero) + 1
                    tallies[item] = seen
                    if seen == zero + needed and item > root and found < out.shape[0]:
                        out[found] = root * item_count + item
                        found += 1
                holder = end
    return found


def project(
    starts: Longs,
    items: Numbers,
    holder_starts: Longs,
    holders: Numbers,
    first_root: Size,
    end_root: Size,
    pair_starts: Longs,
    partners: Numbers,
    bit_starts: Longs,
    bits: cython.ulonglong[::1],
) -> None:
    """For each pair, set a bit for each row of the root that also holds the partner."""
    words: cython.ulonglong[::1] = np.zeros(pair_starts.shape[0], np.uint64)
    batch: cython.int[::1] = np.empty(64 * pair_starts.shape[0] + SLACK, np.int32)
    root: Size
    word: Size
    pair: Size
    entry: Size
    with cython.nogil:
        for root in range(first_root, end_root):
            first_pair: Size = pair_starts[root]
            end_pair: Size = pair_starts[root + 1]
            width: Size = (holder_starts[root + 1] - holder_starts[root] + 63) >> 6
            for word in range(width if first_pair < end_pair else 0):
                for pair in range(first_pair, end_pair):
                    words[partners[pair]] = 0
                first: Size = holder_starts[root] + 64 * word
                gathered: Size = gather(starts, items, holders, first, min(first + 64, holder_starts[root + 1]), batch)
                bit: Word = 1
                for entry in range(gathered):
                    words[batch[entry] & 0x7FFFFFFF] |= bit
                    bit <<= batch[entry] < 0
                for pair in range(first_pair, end_pair):
                    bits[bit_starts[root] + (pair - first_pair) * width + word] = words[partners[pair]]


def count_sets(
    sets: cython.const[cython.int][:, ::1],
    widths: Longs,
    pair_starts: Longs,
    partners: Numbers,
    bit_starts: Longs,
    bits: cython.const[cython.ulonglong][::1],
    common_bits: cython.const[cython.ulonglong][:, ::1],
    counts: cython.longlong[::1],
) -> None:
    """Count the rows that hold each of the sorted sets. A prefix shared with the set before is not made again."""
    size: Size = sets.shape[1]
    rare_count: Size = widths.shape[0] - common_bits.shape[0]
    places: cython.longlong[::1] = np.empty(widths.shape[0], np.int64)
    prefixes: cython.ulonglong[:, ::1] = np.empty((size, common_bits.shape[1] + 1), np.uint64)
    base: Words = cython.NULL
    width: Size = 0
    index: Size
    position: Size
    i: Size
    with cython.nogil:
        for index in range(sets.shape[0]):
            root: Size = sets[index, 0]
            shared: Size = 0
            while index and shared < size - 1 and sets[index, shared] == sets[index - 1, shared]:
                shared += 1
            if shared == 0:
                width = widths[root]
                if root < rare_count:
                    base = cython.address(bits[bit_starts[root]])
                    for i in range(pair_starts[root], pair_starts[root + 1]):
                        places[partners[i]] = (i - pair_starts[root]) * width
                else:
                    base = cython.address(common_bits[0, 0])
                    for i in range(root, widths.shape[0]):
                        places[i] = (i - rare_count) * common_bits.shape[1]
            # A rare root has no bits of its own: its partners' bits cover only its rows.
            prefix: Words = base + places[sets[index, 1] if root < rare_count else root]
            for position in range(1, size - 1):
                longer: cython.pointer[Word] = cython.address(prefixes[position, 0])
                if position >= shared:
                    added: Words = base + places[sets[index, position]]
                    for i in range(width):
                        longer[i] = prefix[i] & added[i]
                prefix = longer
            counts[index] = count_shared(prefix, base + places[sets[index, size - 1]], width)
