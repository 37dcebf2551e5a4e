from wekalike.classifiers.trees.columns_loops cimport RankedColumns
from wekalike.classifiers.trees.nodes_loops cimport NONE, Nodes, Test, with_room
from wekalike.classifiers.trees.scoring_loops cimport Method, Scorer

# A node that waits for its turn, and its rows.
cdef struct Task:
    int node
    int depth
    int note  # for the walk in hand to use
    int count
    Py_ssize_t start
    Py_ssize_t top  # the rows from here on are free while the task runs

cdef struct Branch:
    int number
    int count
    double share
    Py_ssize_t start
    Py_ssize_t end

cdef class Router(Nodes):
    cdef int* rows
    cdef double* weights
    cdef Py_ssize_t row_capacity, weight_capacity, top
    cdef Task* tasks
    cdef Py_ssize_t task_count, task_capacity
    cdef Branch* branches
    cdef int branch_count, missing_count
    cdef double least_share, work, settled
    cdef object report

    cdef int make_room(self, Py_ssize_t count) except -1 nogil
    cdef int push(self, int node, int depth, int note, Py_ssize_t start, int count) except -1 nogil
    cdef int push_rows(
        self, int node, int depth, int note, const long long[::1] rows, const double[::1] weights
    ) except -1
    cdef int push_branch(self, int node, int depth, int note, int b) except -1 nogil
    cdef int pop(self, Task* task) except -1 nogil
    cdef int spend(self, double work) except -1 nogil
    cdef void load(self, Task* task) noexcept nogil
    cdef void route(self, Task* task, int node) noexcept nogil
    cdef void share_as_j48(self, Task* task) noexcept nogil
    cdef void route_two_ways(self, Task* task, Test* test) noexcept nogil
    cdef void route_by_label(self, Task* task, int node) noexcept nogil
    cdef int distribute(self, Task* task) except -1 nogil
    cdef void part_in_place(self, Task* task) noexcept nogil
