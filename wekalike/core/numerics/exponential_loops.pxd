cdef void exponentiate(double* values, Py_ssize_t count) noexcept nogil
cdef void odds_against_top(
    double* lines, Py_ssize_t count, Py_ssize_t size, double least, double* tops, double* totals
) noexcept nogil
