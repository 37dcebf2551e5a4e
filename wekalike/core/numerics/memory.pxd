cdef extern from *:
    """
    #ifndef __GNUC__
    #define __builtin_prefetch(address)
    #endif
    """
    # Asks the processor to start loading an address. It changes no result, and any address is safe.
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil
