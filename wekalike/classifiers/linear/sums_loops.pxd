cdef double dot(double* left, double* right, Py_ssize_t count) noexcept nogil
cdef void sum_moments(double* values, double origin, int* places, Py_ssize_t count, double* weights, double* pulls, double* sums) noexcept nogil
cdef void ordered_line(double* inputs, double* outputs, double* weights, long long* order, Py_ssize_t count, double* line) noexcept nogil
