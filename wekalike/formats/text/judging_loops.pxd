# What a column's cells have shown. A DOUBT is a mark that may be decimal or may group thousands, as in 1,234.
cdef enum:
    NUMBER = 1
    POINT = 2
    COMMA = 4
    POINT_DOUBT = 8
    COMMA_DOUBT = 16
    CODE = 32  # a whole number with a leading zero, or with a plus and nine or more digits
    LONG = 64
    MISSING_WORD = 128
    TEXT = 256
    BARE = 512  # a number with nothing around it
    ACCOUNTING = 1024  # (5) or 5- for -5
    EMPTY_TEXT = 2048  # a verbatim cell of no letters
    DECLARED_TEXT = 4096  # a typed source calls the column text
    MERGED = 8192  # two cells that differ as text are one number
    ENDS_IN_ZERO = 16384  # but not in .0, which many programs write after each whole number
    UNUSUAL = 32768  # a whole number with an exponent, or with spaces between its thousands
    FIRST_UNIT = 65536  # and then one bit for each further unit

cdef struct Cell:
    const unsigned char* text
    Py_ssize_t length

cdef bint is_among(Cell cell, const unsigned char* words, bint any_case) noexcept nogil
cdef int judge(Cell cell, unsigned char mark, double* value) noexcept nogil
cdef int judge_dressed(Cell cell, unsigned char mark, double* value) noexcept nogil

# Without white space at either end. It stands here to be inlined, since a call for every cell slows a scan.
cdef inline Cell trimmed(Cell cell) noexcept nogil:
    cdef const unsigned char* text = cell.text
    cdef Py_ssize_t length = cell.length
    cdef Py_ssize_t size
    if length > 2 and text[0] == 0xEF and text[1] == 0xBB and text[2] == 0xBF:
        text, length = text + 3, length - 3  # the byte-order mark of a file that was appended
    while length and (text[0] <= 32 or (text[0] == 0xC2 and length > 1 and text[1] == 0xA0)):
        size = 1 + (text[0] == 0xC2)  # C2 A0 is a no-break space
        text, length = text + size, length - size
    while length and (text[length - 1] <= 32 or (text[length - 1] == 0xA0 and length > 1 and text[length - 2] == 0xC2)):
        length -= 1 + (text[length - 1] == 0xA0)
    return Cell(text, length)
