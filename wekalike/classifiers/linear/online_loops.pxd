cdef double dot(double* left, double* right, Py_ssize_t count) noexcept nogil
