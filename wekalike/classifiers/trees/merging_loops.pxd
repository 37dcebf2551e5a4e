from wekalike.classifiers.trees.columns_loops cimport RankedColumns
from wekalike.classifiers.trees.cuts_loops cimport CutFinder, Search
from wekalike.classifiers.trees.rows_loops cimport SUM, WEIGHT, Ties

# What scoring reads of a node's rows.
cdef struct View:
    int count
    double* weights
    int* labels
    double* targets

cdef struct ColumnWeight:
    long long visit  # at which `weight` was summed
    double weight

cdef class RowMerger(CutFinder):
    cdef View unmerged, merged
    cdef long long visit  # marks from this number up belong to the node in hand
    cdef long long* marks
    cdef int* earlier_places
    cdef ColumnWeight* column_weights
    cdef double unread_cells

    cdef void load(self, int* rows, double* weights, int count) noexcept nogil
    cdef void show(self, View* view) noexcept nogil
    cdef double stored_weight(self, int column) noexcept nogil
    cdef void weigh_columns(self) noexcept nogil
    cdef bint merge_zeros(self, int column) noexcept nogil
    cdef void merge_buckets(self, int column, double floor, bint may_drop_cuts) noexcept nogil
    cdef void keep_promising(self, int low, int shift, int bucket_count, double floor) noexcept nogil
    cdef void add_merged(self, int code, double* tally, double* less) noexcept nogil
