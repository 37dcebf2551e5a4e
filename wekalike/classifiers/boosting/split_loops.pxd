cdef enum:
    BY_THRESHOLD = 1
    BY_LABEL = 2
    BLOCK = 1024
    ROOM = 264  # for a dense feature's histogram. With 256, all features would compete for the same cache sets

cdef struct Leaf:
    long long total
    long long passing
    long long* histogram
    double floor
    double l2
    double gain
    int rows
    int depth
    int feature
    int low
    int span

cdef unsigned long long scramble(unsigned long long key) noexcept nogil
cdef void pack(const unsigned char** bins, int count, unsigned long long* words, Py_ssize_t stride) noexcept nogil
cdef void count_words(
    const unsigned long long* words, const Py_ssize_t* places, const long long* pairs, int count, long long* histograms,
    int width
) noexcept nogil
cdef void follow(
    unsigned char* leaves, const unsigned char* bins, Py_ssize_t count, const unsigned char* test, unsigned char fresh
) noexcept nogil
cdef int partition(int* rows, int* spare, int count, const unsigned char* bins, int low, int span) noexcept nogil
cdef void try_every_split(Leaf* leaf, int feature, const long long* histogram, int size, int ways) noexcept nogil
cdef void try_random_split(
    Leaf* leaf, int feature, const long long* histogram, int size, int ways, double draw
) noexcept nogil
cdef void exponentials(float* values, int count) noexcept nogil
