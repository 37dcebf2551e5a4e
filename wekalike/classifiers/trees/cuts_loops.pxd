from wekalike.classifiers.trees.columns_loops cimport RankedColumns, Key
from wekalike.classifiers.trees.rows_loops cimport SQUARES, SUM, WEIGHT, NodeRows, Ties

# x·ln x for whole x.
cdef struct Terms:
    double* values
    int count
    bint has_all  # every sum at this node is among them

# A search for a cut. A cut at i parts the first i sorted rows from the rest.
cdef struct Search:
    int known
    int first
    int last
    double* values
    double gap  # neighbours must be more than this apart
    int branch_count  # 3 when the missing rows count as a branch
    bint is_tallied  # `moving` already holds the known and the missing rows
    double before  # a cut's score is scale × (before − the impurity after it)
    double scale
    double tolerance  # by how much a later cut must be better
    double floor  # a fall in entropy, in nats times weight, below which no cut is wanted
    double best
    int cut

cdef class CutFinder(NodeRows):
    cdef Terms terms
    cdef double* table
    cdef double* moving
    cdef double* prefixes
    cdef double* bounds
    cdef int* block_ends

    cdef void load(self, int* rows, double* weights, int count) noexcept nogil
    cdef double impurity(self, double* table, int branch_count) noexcept nogil
    cdef double pooled_impurity(self, double* table, int branch_count) noexcept nogil
    cdef double term(self, double weight) noexcept nogil
    cdef int count_cuts(self, Search* search) noexcept nogil
    cdef void find_cut(self, Search* search) noexcept nogil
    cdef void scan_few(self, Search* search) noexcept nogil
    cdef double slack(self, Search* search) noexcept nogil
    cdef int sum_blocks(self, Search* search) noexcept nogil
    cdef double bound_blocks(self, Search* search, int block_count) noexcept nogil
    cdef double bound_with(self, Search* search, int block_count, int width, Terms terms) noexcept nogil
    cdef void scan_classes(self, Search* search, int start, int end, bint scores) noexcept nogil
    cdef void scan_numbers(self, Search* search) noexcept nogil
    cdef void begin_scan(self, Search* search, double* known) noexcept nogil

cdef double x_ln_x(double x, Terms terms) noexcept nogil
cdef double squared_error(double weight, double total, double squares) noexcept nogil
cdef bint is_cut(Search* search, Key* keys, int i) noexcept nogil
cdef double entropy_after(double* table, int branch_count, int width, Terms terms) noexcept nogil
