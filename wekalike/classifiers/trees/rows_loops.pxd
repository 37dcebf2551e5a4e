from wekalike.classifiers.trees.columns_loops cimport RankedColumns, Key

# The places in the tally of a numeric class: Σw, Σwy and Σwy².
cdef enum:
    WEIGHT, SUM, SQUARES

# As in settings.py.
cdef enum Ties:
    ANY_ORDER, SORTED_AT_EACH_NODE, SORTED_AT_THE_ROOT

cdef class NodeRows:
    cdef RankedColumns columns
    cdef list buffers
    cdef Ties ties
    cdef int[:, ::1] root_places
    cdef int* rows
    cdef double* weights
    cdef int count, width, slot_count
    cdef bint is_regression, has_whole_weights
    cdef double weight
    cdef int* labels
    cdef int* classes
    cdef double* targets
    cdef double* totals
    cdef double* lanes
    cdef int* codes
    cdef int* places
    cdef int* spread
    cdef int* slot_of
    cdef int* slot_codes
    cdef Key* keys
    cdef Key* spare

    cdef void* allocate(self, Py_ssize_t count, Py_ssize_t item_size) except NULL
    cdef void load(self, int* rows, double* weights, int count) noexcept nogil
    cdef void weigh(self) noexcept nogil
    cdef void reserve_slot(self, int code) noexcept nogil
    cdef void assign_slots(self, int* codes, int count, int missing, int reserved) noexcept nogil
    cdef int sort_by(self, int column) noexcept nogil
    cdef void reorder_as_weka(self) noexcept nogil
    cdef void add_row(self, double* tally, int i, double share) noexcept nogil
    cdef double weight_of(self, double* tally) noexcept nogil
