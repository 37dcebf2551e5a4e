# Token kinds, which are also the classes of the bytes that begin them.
cdef enum:
    WORD, QUOTED, BLANK, OPEN, CLOSE, COMMENT, LINE_END, UNCLOSED

cdef enum:
    NUMBER_COLUMN, TEXT_COLUMN, LABEL_COLUMN

# In the order of FAULTS.
cdef enum:
    NO_FAULT, BAD_QUOTE, BAD_NUMBER, BAD_LABEL, SHORT_ROW, LONG_ROW, BAD_INDEX, BAD_ORDER, BAD_BRACE, BAD_WEIGHT
