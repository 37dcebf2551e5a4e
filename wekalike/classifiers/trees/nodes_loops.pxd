from wekalike.classifiers.trees.columns_loops cimport RankedColumns
from wekalike.classifiers.trees.rows_loops cimport SUM, WEIGHT
from wekalike.classifiers.trees.scoring_loops cimport Scorer

cdef enum:
    NONE = -1

cdef struct Cell:
    int column
    double value

cdef struct Test:
    int attribute  # NONE at a leaf
    int code  # the last code that goes left, the label that is set against the rest, or NONE for all labels
    double threshold
    double gain

cdef struct Node:
    Test test
    int branch
    int first_child
    int next_sibling
    int original  # of a copy
    double share  # of the rows that lack the parent's attribute
    Py_ssize_t[2] tally_starts  # among the cells: of the growing rows, and of the held-out rows
    int[2] tally_sizes
    double weight
    double heaviest  # the weight of the heaviest class
    double prediction
    double cost  # errors, as the pruning in hand counts them
    double subtree_cost

cdef void* with_room(void* items, Py_ssize_t* capacity, Py_ssize_t count, size_t item_size) except NULL nogil

cdef class Nodes:
    cdef RankedColumns columns
    cdef Scorer scorer
    cdef Node* nodes
    cdef Cell* cells
    cdef Py_ssize_t node_count, node_capacity, cell_count, cell_capacity
    cdef double class_tolerance

    cdef int add_node(self, int branch, double share) except -1 nogil
    cdef int add_child(self, int parent, int after, int branch, double share) except -1 nogil
    cdef int set_tally(self, int node, double* tally, bint is_held_out) except -1 nogil
    cdef void make_leaf(self, int node) noexcept nogil
    cdef object tallies(self, int[::1] order, int which)
