cdef int draw_below(unsigned long long* state, int bound) noexcept nogil
cdef double draw_double(unsigned long long* state) noexcept nogil
