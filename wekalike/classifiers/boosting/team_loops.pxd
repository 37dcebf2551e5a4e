from cpython.pythread cimport PyThread_type_lock

cdef enum:
    MOST_SHARDS = 16
    LEAVE = -1  # the job that sends the helpers away

cdef class Team:
    cdef int shards, job
    cdef bint is_open
    cdef bint present[MOST_SHARDS]
    cdef PyThread_type_lock started[MOST_SHARDS]
    cdef PyThread_type_lock finished[MOST_SHARDS]

    cdef void run(self, int job) noexcept nogil
    cdef void work(self, int shard) noexcept nogil
