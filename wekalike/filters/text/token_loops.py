# mypy: ignore-errors
"""UTF-8 text cut into words, and equal words given equal numbers."""

import cython
import numpy as np
from cython.cimports.libc.string import memcmp

Size = cython.typedef(cython.Py_ssize_t)


def cut_words(
    text: cython.const[cython.uchar][::1],
    starts: cython.const[cython.longlong][::1],
    separates: cython.const[cython.uchar][::1],
) -> tuple:
    """All words with one space after each, where each begins in that, and the first word of each text."""
    room: Size = text.shape[0] + starts.shape[0]
    arrays = np.empty(room, np.uint8), np.zeros(room // 2 + 2, np.int64), np.zeros(starts.shape[0], np.int64)
    spaced: cython.uchar[::1] = arrays[0]
    word_starts: cython.longlong[::1] = arrays[1]
    first_words: cython.longlong[::1] = arrays[2]
    size: Size = 0
    words: Size = 0
    each: Size
    with cython.nogil:
        for each in range(starts.shape[0] - 1):
            at: Size = starts[each]
            end: Size = starts[each + 1]
            while at < end:
                while at < end and not separates[text[at]]:
                    spaced[size] = text[at]
                    size += 1
                    at += 1
                if size > word_starts[words]:
                    spaced[size] = 32
                    size += 1
                    words += 1
                    word_starts[words] = size
                at += 1
            first_words[each + 1] = words
    return arrays[0][:size], arrays[1][: words + 1], arrays[2]


def number_spans(
    text: cython.const[cython.uchar][::1],
    starts: cython.const[cython.longlong][::1],
    ends: cython.const[cython.longlong][::1],
) -> tuple:
    """A number for each span of the text, the same for equal spans, and the text of each number."""
    result = np.empty(starts.shape[0], np.int32)
    numbers: cython.int[::1] = result
    firsts: cython.longlong[::1] = np.empty(starts.shape[0], np.int64)
    slots: cython.int[::1] = np.zeros(1 << int(2 * starts.shape[0]).bit_length(), np.int32)  # number + 1, or 0
    mask: cython.ulonglong = slots.shape[0] - 1
    mixer: cython.ulonglong = 0x9E3779B97F4A7C15
    count: cython.int = 0
    span: Size
    at: Size
    with cython.nogil:
        for span in range(starts.shape[0]):
            length: Size = ends[span] - starts[span]
            code: cython.ulonglong = length
            for at in range(starts[span], ends[span]):
                code = (code ^ text[at]) * mixer
            slot: Size = (code >> 32) & mask
            while slots[slot]:
                at = firsts[slots[slot] - 1]
                same: cython.bint = ends[at] - starts[at] == length
                if same and not memcmp(cython.address(text[starts[at]]), cython.address(text[starts[span]]), length):
                    break
                slot = (slot + 1) & mask
            if not slots[slot]:
                firsts[count] = span
                count += 1
                slots[slot] = count
            numbers[span] = slots[slot] - 1
    whole: bytes = bytes(text)
    return result, [whole[starts[firsts[at]] : ends[firsts[at]]].decode("utf-8", "replace") for at in range(count)]
