cimport cython

ctypedef unsigned long long Key

cdef void sort_codes(int* codes, int count, Key* keys, Key* spare) noexcept nogil
cdef void sort_by_counting_smaller(int* codes, int count, int low, Key* keys) noexcept nogil
cdef void sort_by_radix(int* codes, int count, int low, int bits, Key* keys, Key* spare) noexcept nogil

@cython.final
cdef class RankedColumns:
    cdef int[::1] codes, entry_rows, zero_codes, code_counts, inputs, classes
    cdef long long[::1] column_starts, value_starts
    cdef const int[::1] entry_columns
    cdef const long long[::1] row_starts
    cdef unsigned char[::1] is_numeric
    cdef double[::1] values, targets, terms
    cdef int row_count, class_count, most_labels
    cdef bint is_sparse
    cdef readonly bint has_missing

    cdef bint find_missing(self)
    cdef void gather(self, int column, int* rows, int count, int* codes, int* spread) noexcept nogil
    cdef int find_sparse(self, int column, int row) noexcept nogil
    cdef double* values_of(self, int column) noexcept nogil
