from libc.math cimport log

cdef inline double x_log_x(double x) noexcept nogil:
    return x * log(x) if x > 0 else 0
