from wekalike.classifiers.trees.growing_loops cimport Grower
from wekalike.classifiers.trees.nodes_loops cimport NONE, Node
from wekalike.classifiers.trees.routing_loops cimport Task
from wekalike.classifiers.trees.scoring_loops cimport Method

cdef enum:
    ON_THE_WAY_DOWN, ON_THE_WAY_UP

cdef class TreeBuilder(Grower):
    cdef double confidence, z

    cdef double children_cost(self, int node) noexcept nogil
    cdef double charge(self, int node) noexcept nogil
    cdef double error_limit(self, double weight, double errors) noexcept nogil
    cdef int descend(self, Task* task, bint is_held_out) except -1 nogil
    cdef int settle(self, Task* task, bint raises) except -1 nogil
    cdef int heaviest_child(self, int node) noexcept nogil
    cdef double charge_with_other_rows(self, Task* task, int child) except? -1 nogil
    cdef double charge_copy(self, int original, Py_ssize_t start, int count, bint adds) except? -1 nogil
    cdef double added_charge(self, int copy) noexcept nogil
    cdef int copy_along(self, Py_ssize_t waiting) except -1 nogil
    cdef double held_out_errors(self, int node) noexcept nogil
    cdef void drop_held_out_leaves(self, int node) noexcept nogil
