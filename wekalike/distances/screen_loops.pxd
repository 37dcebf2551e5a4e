cdef enum:
    TILE = 192  # rows that are multiplied together
    RUN = 32  # rows of a tile that are packed together
