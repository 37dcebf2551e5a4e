from wekalike.classifiers.trees.columns_loops cimport RankedColumns
from wekalike.classifiers.trees.cuts_loops cimport CutFinder
from wekalike.classifiers.trees.rows_loops cimport SUM, WEIGHT, Ties

# What scoring reads of a node's rows.
cdef struct View:
    int count
    double* weights
    int* labels
    double* targets

cdef class ZeroMerger(CutFinder):
    cdef View other
    cdef long long visit
    cdef long long* visits
    cdef int* last_places
    cdef int* earlier_places

    cdef void load(self, int* rows, double* weights, int count) noexcept nogil
    cdef bint merge_zeros(self, int column) noexcept nogil
    cdef void swap_views(self) noexcept nogil
