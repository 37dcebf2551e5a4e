from wekalike.classifiers.trees.columns_loops cimport RankedColumns
from wekalike.classifiers.trees.nodes_loops cimport NONE, Node, Test
from wekalike.classifiers.trees.routing_loops cimport Router, Task
from wekalike.classifiers.trees.rows_loops cimport Ties
from wekalike.classifiers.trees.scoring_loops cimport Method, Scorer, Split

cdef class Grower(Router):
    cdef Split* splits
    cdef int* undrawn
    cdef unsigned char[::1] counts_in_average
    cdef int max_depth, draw_count
    cdef bint first_drawn_wins, cuts_at_values, meets_other_rows
    cdef double variance_share, least_gain
    cdef unsigned long long state
    cdef public double root_variance
    cdef public int large_from, small_below
    cdef public object score_large, put_off

    cdef int grow_next(self) except -1 nogil
    cdef int hand_over(self, Task* task) except -1
    cdef bint must_stop(self, Task* task) noexcept nogil
    cdef int choose(self, Task* task) except -2 nogil
    cdef int choose_by_ratio(self) noexcept nogil
    cdef int choose_among_drawn(self) except -2 nogil
    cdef void set_test(self, Test* test, int column) noexcept nogil
    cdef int branch_out(self, Task* task) except -1 nogil
