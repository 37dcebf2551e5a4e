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
