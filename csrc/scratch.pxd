# Working memory for a kernel call, as NumPy arrays that live as long as their owner list.


cdef inline void* scratch(list owner, Py_ssize_t n_bytes) except NULL:
    """Zeroed memory on a cache-line boundary."""
    import numpy
    cdef unsigned char[::1] block = numpy.zeros(n_bytes + 128, numpy.uint8)
    owner.append(block)
    return <void*>((<size_t>&block[0] + 63) & ~<size_t>63)


cdef inline float* floats(list owner, Py_ssize_t n) except NULL:
    return <float*>scratch(owner, n * sizeof(float))
