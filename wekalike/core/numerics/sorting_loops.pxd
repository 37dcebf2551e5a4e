cdef void sort_as_weka(double* keys, long long* order, Py_ssize_t count) noexcept nogil
