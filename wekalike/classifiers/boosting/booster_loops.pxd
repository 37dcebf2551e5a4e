cimport cython

from wekalike.classifiers.boosting.split_loops cimport BLOCK, ROOM, Leaf
from wekalike.classifiers.boosting.team_loops cimport MOST_SHARDS, Team

# The jobs that the team shares.
cdef enum:
    MEASURE, PLANT, DIVIDE, SEARCH, APPLY

@cython.final
cdef class Booster(Team):
    cdef const unsigned char[:, ::1] by_column
    cdef unsigned long long[:, ::1] words
    cdef const unsigned char[::1] ways, zero_bins, entry_bins
    cdef const long long[::1] offsets, row_starts, column_starts, held_out, held_out_starts
    cdef const int[::1] row_slots, entry_rows
    cdef const float[::1] targets, weights, held_out_weights
    cdef float[:, ::1] scores, fitted
    cdef double[:, ::1] block_sums
    cdef long long[::1] pairs
    cdef long long[:, ::1] histograms
    cdef int[::1] order, spare, chosen, features
    cdef int[:, :, ::1] runs
    cdef unsigned char[::1] filled_in, leaf_of
    cdef unsigned char[:, ::1] tests
    cdef int rows, most_leaves, most_depth, least_rows, chosen_count, dense_count, leaf_count, output, small, large
    cdef Py_ssize_t split_count, sparse_start
    cdef bint is_regression, is_random, needs_packing, needs_histogram, is_counted
    cdef double rate, l2, row_share, column_share, gradient_unit, hessian_unit
    cdef unsigned long long key
    cdef Leaf leaves[256]
    cdef Leaf found[MOST_SHARDS][2]
    cdef long long totals[MOST_SHARDS]
    cdef float values[256]

    cdef int first_row(self, int shard) noexcept nogil
    cdef void measure(self, int start) noexcept nogil
    cdef void plant(self, int shard) noexcept nogil
    cdef void pack_rows(self, int start, int end) noexcept nogil
    cdef void count(self, int shard, int leaf) noexcept nogil
    cdef const unsigned char* column(self, int feature, int shard) noexcept nogil
    cdef void divide(self, int shard) noexcept nogil
    cdef void search(self, int shard) noexcept nogil
    cdef void apply(self, int shard) noexcept nogil
    cdef void choose_features(self) noexcept nogil
    cdef void reset(self, int leaf) noexcept nogil
    cdef void find_splits(self, int small, int large, bint is_counted) noexcept nogil
    cdef bint split(self, int leaf) noexcept nogil
    cdef void grow(self, double* gains, double* values, int* covers) noexcept nogil
