# mypy: ignore-errors
# ruff: noqa: F821
"""The one ARFF tokenizer, and the loop that turns data lines into cells.

Every text given to these functions ends in a line feed, which is what stops each scan.
The constants for token kinds, column kinds and faults are declared in token_loops.pxd.
"""

import cython
import numpy as np
from cython.cimports.libc.math import NAN
from cython.cimports.wekalike.formats.text.number_loops import parse_number

Text = cython.typedef(cython.pointer[cython.const[cython.uchar]])
Size = cython.typedef(cython.Py_ssize_t)
Token = cython.struct(start=Text, length=Size, next=Text)

TOKEN_KINDS = {WORD: "word", QUOTED: "quoted", OPEN: "{", CLOSE: "}", UNCLOSED: "unclosed"}

BYTE_CLASS = cython.declare(cython.uchar[256])
BYTE_CLASS = [
    {"\n": LINE_END, "%": COMMENT, "{": OPEN, "}": CLOSE, "'": QUOTED, '"': QUOTED, ",": BLANK}.get(
        chr(byte), BLANK if byte <= 32 else WORD
    )
    for byte in range(256)
]

COLUMN_KINDS = {"numeric": NUMBER_COLUMN, "date": TEXT_COLUMN, "string": TEXT_COLUMN, "nominal": LABEL_COLUMN}
FAULTS = ("", "quote", "number", "label", "short", "long", "index", "order", "brace", "weight")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_token(token: cython.pointer[Token]) -> cython.int:
    """Advance to the next token. A quoted one keeps its quotes and escapes. A line end is not passed."""
    at: Text = token.next
    while BYTE_CLASS[at[0]] == BLANK:
        at += 1
    token.start = at
    kind: cython.int = BYTE_CLASS[at[0]]
    if kind == WORD:
        while BYTE_CLASS[at[0]] <= QUOTED:  # an apostrophe inside a word is just a letter
            at += 1
    elif kind == QUOTED:
        at += 1
        while at[0] != token.start[0] and at[0] != 10:
            at += 2 if at[0] == 92 and at[1] != 10 else 1
        if at[0] == 10:
            kind = UNCLOSED
        else:
            at += 1
    elif kind == COMMENT or kind == LINE_END:
        while at[0] != 10:
            at += 1
        kind = LINE_END
    else:
        at += 1
    token.length = at - token.start
    token.next = at
    return kind


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def unquote(token: cython.pointer[Token], out: cython.p_uchar) -> Size:
    """Write a quoted token's text, which is never longer than the token, and return its length."""
    at: Text = token.start + 1
    end: Text = token.start + token.length - 1
    length: Size = 0
    while at < end:
        code: cython.int = at[0]
        at += 1
        if code == 92:
            code = at[0]
            at += 1
            if 48 <= code <= 55:  # up to three octal digits name a character below 256
                limit: Text = at + (2 if code <= 51 else 1)
                code -= 48
                while at < end and at < limit and 48 <= at[0] <= 55:
                    code = code * 8 + at[0] - 48
                    at += 1
                if code >= 128:
                    out[length] = 0xC0 | (code >> 6)
                    length += 1
                    code = 0x80 | (code & 63)
            elif code == 110 or code == 114 or code == 116:  # n r t
                code = 10 if code == 110 else 13 if code == 114 else 9
            elif code == 97 or code == 98 or code == 102 or code == 118:  # a b f v
                code = 7 if code == 97 else 8 if code == 98 else 12 if code == 102 else 11
        out[length] = code
        length += 1
    return length


@cython.cfunc
def token_text(token: cython.pointer[Token]) -> str:
    if BYTE_CLASS[token.start[0]] != QUOTED:
        return token.start[: token.length].decode("utf-8", "replace")
    room = bytearray(token.length)
    out: cython.p_uchar = room
    return out[: unquote(token, out)].decode("utf-8", "replace")


def line_tokens(text: cython.const[cython.uchar][::1], start: Size = 0) -> list:
    """The (kind, text) of each token from `start` to the end of its line."""
    token = cython.declare(Token)
    token.next = cython.address(text[start])
    found = []
    while (kind := next_token(cython.address(token))) != LINE_END:
        found.append((TOKEN_KINDS[kind], "" if kind == UNCLOSED else token_text(cython.address(token))))
    return found


def collect_texts(text: cython.const[cython.uchar][::1], cells: cython.double[::1], codes: dict) -> None:
    """Replace each token offset in `cells` by the number of its text in `codes`, which grows."""
    token = cython.declare(Token)
    i: Size
    for i in range(cells.shape[0]):
        if cells[i] == cells[i]:
            token.next = cython.address(text[cython.cast(Size, cells[i]) - 1])
            next_token(cython.address(token))
            cells[i] = codes.setdefault(token_text(cython.address(token)), len(codes))


def count_lines(text: cython.const[cython.uchar][::1]) -> Size:
    count: Size = 0
    block: Size
    i: Size
    with cython.nogil:
        for block in range(text.shape[0] // 128):
            in_block: cython.uchar = 0  # a sum of bytes takes sixteen at a time
            for i in range(128):
                in_block += text[128 * block + i] == 10
            count += in_block
        for i in range(text.shape[0] // 128 * 128, text.shape[0]):
            count += text[i] == 10
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def label_hash(column: Size, text: Text, length: Size) -> cython.ulonglong:
    mixed: cython.ulonglong = column
    multiplier: cython.ulonglong = 0x9E3779B97F4A7C15
    i: Size
    for i in range(length):
        mixed = mixed * 1021 + text[i]
    return (mixed * multiplier) >> 32


@cython.final
@cython.cclass
class ArffColumns:
    """Each column's kind, and one hash table of every nominal column's labels."""

    kinds: cython.uchar[::1]
    slots: cython.int[:, ::1]  # column (-1 when free), code, start and length of the label in `labels`
    labels: cython.const[cython.uchar][::1]
    longest: Size

    def __init__(self, kinds: list, labels: list) -> None:
        self.kinds = np.array([COLUMN_KINDS[kind] for kind in kinds], np.uint8)
        self.slots = np.full((4 << sum(map(len, labels)).bit_length(), 4), -1, np.int32)
        joined = bytearray()
        for column, column_labels in enumerate(labels):
            for code, label in enumerate(column_labels):
                encoded: bytes = label.encode()
                slot: Size = label_hash(column, encoded, len(encoded)) & (self.slots.shape[0] - 1)
                while self.slots[slot, 0] >= 0:
                    slot = (slot + 1) & (self.slots.shape[0] - 1)
                self.slots[slot, 0], self.slots[slot, 1] = column, code
                self.slots[slot, 2], self.slots[slot, 3] = len(joined), len(encoded)
                self.longest = max(self.longest, len(encoded))
                joined += encoded
        self.labels = bytes(joined) + b"\n"

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def find_label(self, column: Size, text: Text, length: Size) -> cython.int:
        slot: Size = label_hash(column, text, length) & (self.slots.shape[0] - 1)
        while self.slots[slot, 0] >= 0:
            if self.slots[slot, 0] == column and self.slots[slot, 3] == length:
                label: Text = cython.address(self.labels[self.slots[slot, 2]])
                same: Size = 0
                while same < length and label[same] == text[same]:
                    same += 1
                if same == length:
                    return self.slots[slot, 1]
            slot = (slot + 1) & (self.slots.shape[0] - 1)
        return -1


@cython.final
@cython.cclass
class RowParser:
    """Parses one run of lines, into a dense matrix or, when `entry_columns` is given, into sparse entries.

    A string or date cell gets its token's offset plus 1, for `collect_texts`.
    """

    columns: ArffColumns
    origin: Text
    token: Token
    unquoted: cython.uchar[::1]
    values: cython.double[::1]
    entry_columns: cython.int[::1]
    sparse: cython.bint
    row_count = cython.declare(Size, visibility="readonly")
    entry_count = cython.declare(Size, visibility="readonly")
    column = cython.declare(Size, visibility="readonly")
    fault_offset = cython.declare(Size, visibility="readonly")

    def __init__(self, columns: ArffColumns, values: cython.double[::1], entry_columns: object) -> None:
        self.columns = columns
        self.values = values
        self.unquoted = np.empty(4 * columns.longest + 2, np.uint8)  # an escape takes at most four bytes
        self.sparse = entry_columns is not None
        if self.sparse:
            self.entry_columns = entry_columns

    def parse(
        self,
        text: cython.const[cython.uchar][::1],
        start: Size,
        end: Size,
        weights: cython.double[::1],
        row_ends: cython.longlong[::1],
    ) -> str:
        """Parse the lines from `start` to `end`. Return "", or the first fault, found at `fault_offset`."""
        fault: cython.int = 0
        self.origin = cython.address(text[0])
        self.token.next = self.origin + start
        with cython.nogil:
            while self.token.next < self.origin + end and not fault:
                kind: cython.int = next_token(cython.address(self.token))
                if kind != LINE_END:
                    fault = self.sparse_row() if kind == OPEN else self.dense_row(kind)
                    if not fault:
                        fault = self.row_weight(cython.address(weights[self.row_count]))
                    row_ends[self.row_count] = self.entry_count
                    self.row_count += 1
                self.token.next += 1
        self.fault_offset = self.token.start - self.origin
        return FAULTS[fault]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def store(self, token: cython.pointer[Token], kind: cython.int, column: Size) -> cython.int:
        value: cython.double = NAN
        text: Text = token.start
        length: Size = token.length
        if kind > QUOTED:
            return BAD_QUOTE if kind == UNCLOSED else SHORT_ROW if kind == LINE_END else BAD_BRACE
        if self.columns.kinds[column] == NUMBER_COLUMN:
            if not parse_number(text + kind, length - 2 * kind, cython.address(value)):
                if length != 1 or text[0] != 63:
                    return BAD_NUMBER
                value = NAN
        elif length != 1 or text[0] != 63:  # ?
            if self.columns.kinds[column] == TEXT_COLUMN:
                value = text - self.origin + 1
            else:
                if kind == QUOTED:
                    if length > self.unquoted.shape[0]:
                        return BAD_LABEL
                    text = cython.address(self.unquoted[0])
                    length = unquote(token, cython.address(self.unquoted[0]))
                value = self.columns.find_label(column, text, length)
                if value < 0:
                    return BAD_LABEL
        if not self.sparse:
            self.values[self.row_count * self.columns.kinds.shape[0] + column] = value
        elif value != 0:
            self.values[self.entry_count] = value
            self.entry_columns[self.entry_count] = column
            self.entry_count += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def dense_row(self, kind: cython.int) -> cython.int:
        token: Token = self.token  # a local copy stays in registers
        fault: cython.int = 0
        column: Size = 0
        while True:
            fault = self.store(cython.address(token), kind, column)
            if fault or column + 1 == self.columns.kinds.shape[0]:
                break
            column += 1
            kind = next_token(cython.address(token))
        self.token = token
        self.column = column
        return fault

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sparse_row(self) -> cython.int:
        width: Size = self.columns.kinds.shape[0]
        column: Size
        if not self.sparse:
            for column in range(width):
                self.values[self.row_count * width + column] = 0
        self.column = -1
        while True:
            kind: cython.int = next_token(cython.address(self.token))
            if kind != WORD:
                return 0 if kind == CLOSE else BAD_BRACE if kind == LINE_END else BAD_INDEX
            column = 0
            i: Size
            for i in range(self.token.length):
                column = column * 10 + (self.token.start[i] - 48)
                if not 48 <= self.token.start[i] <= 57 or column >= width:
                    return BAD_INDEX
            if column <= self.column:
                return BAD_ORDER
            self.column = column
            kind = next_token(cython.address(self.token))
            fault: cython.int = self.store(cython.address(self.token), kind, column)
            if fault:
                return BAD_BRACE if fault == SHORT_ROW else fault

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row_weight(self, weight: cython.p_double) -> cython.int:
        """Read the rest of the line: nothing, or a weight in braces."""
        weight[0] = 1
        kind: cython.int = next_token(cython.address(self.token))
        if kind == OPEN:
            kind = next_token(cython.address(self.token))
            if kind != WORD or not parse_number(self.token.start, self.token.length, weight):
                return BAD_WEIGHT
            if not 0 <= weight[0] <= 1e100 or next_token(cython.address(self.token)) != CLOSE:
                return BAD_WEIGHT
            kind = next_token(cython.address(self.token))
        return 0 if kind == LINE_END else LONG_ROW
