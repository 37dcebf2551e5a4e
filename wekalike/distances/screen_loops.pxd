cdef enum:
    TILE = 192
