cdef enum:
    TILE = 192  # rows that are multiplied together
