cimport cython

from wekalike.classifiers.trees.columns_loops cimport RankedColumns
from wekalike.classifiers.trees.cuts_loops cimport Search
from wekalike.classifiers.trees.rows_loops cimport Ties
from wekalike.classifiers.trees.merging_loops cimport RowMerger

# As in settings.py.
cdef enum Method:
    GAIN_RATIO, BEST_GAIN, RANDOM_GAIN, STUMP, OWN

cdef struct Split:
    bint is_valid
    double gain
    double ratio
    int below  # the code on the left of a cut, the label that is set against the rest, or -1 for all labels
    int above  # the code on the right of a cut
    int heavy_branches  # those that weigh at least the minimum

@cython.final
cdef class Scorer(RowMerger):
    cdef Method method
    cdef double min_weight
    cdef bint is_binary, charges_for_cuts
    cdef double[::1] gaps
    cdef double* shares
    cdef double* kept_table
    cdef double* kept_shares

    cdef void score(self, int column, double to_beat, Split* split) noexcept nogil
    cdef bint is_too_rare(self, int column) noexcept nogil
    cdef double least_side(self, double known) noexcept nogil
    cdef void keep(self) noexcept nogil
    cdef void score_numeric(self, int column, double to_beat, Split* split) noexcept nogil
    cdef void tally_unsorted(self, int column) noexcept nogil
    cdef bint limit_cuts(self, Search* search) noexcept nogil
    cdef void score_nominal(self, int column, Split* split) noexcept nogil
    cdef void score_each_label(self, Split* split) noexcept nogil
    cdef void rate(self, double* table, int branch_count, double charge, Split* split) noexcept nogil
    cdef void spread_missing(self, int branch_count, int known, double* tally, Split* split) noexcept nogil
