cdef bint parse_number(const unsigned char* text, Py_ssize_t length, double* result) noexcept nogil
cdef Py_ssize_t write_shortest(double value, unsigned char* out) noexcept nogil
cdef Py_ssize_t write_rounded(double value, int decimals, unsigned char* out) noexcept nogil
