cimport cython

cdef enum:
    STRIP = 72  # rows that are measured together

@cython.final
cdef class PairwiseDistance:
    cdef readonly Py_ssize_t width
    cdef readonly bint manhattan
    cdef bint scaled
    cdef tuple arguments
    cdef const long long[::1] columns
    cdef const long long[::1] label_counts
    cdef const double[::1] origin
    cdef const double[::1] span
    cdef const double[::1] low
    cdef const double[::1] high

    cdef void place_row(self, const double* row, double* placed) noexcept nogil
    cdef double term(self, Py_ssize_t column, double a, double b) noexcept nogil
    cdef double between(self, const double* a, const double* b) noexcept nogil
    cdef void to_many(
        self, const double* row, const double* by_column, Py_ssize_t stride, Py_ssize_t count, bint gaps, double* sums
    ) noexcept nogil
