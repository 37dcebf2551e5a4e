cdef void exponentiate(double* values, Py_ssize_t count) noexcept nogil
