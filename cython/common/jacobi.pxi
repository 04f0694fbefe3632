# Jacobi's symbol by the binary method. It is far quicker than Euler's criterion for one value.

cdef extern from * nogil:
    int trailing_zeros "__builtin_ctzll" (limb word)


cdef inline bint is_less(const limb *a, const limb *b, size_t size) noexcept nogil:
    while size > 1 and a[size - 1] == b[size - 1]:
        size -= 1
    return a[size - 1] < b[size - 1]


cdef inline void subtract_words(limb *a, const limb *b, size_t size) noexcept nogil:
    """a -= b, for a >= b."""
    cdef limb difference, borrow = 0
    cdef size_t i
    for i in range(size):
        difference = a[i] - b[i]
        a[i], borrow = difference - borrow, (a[i] < b[i]) | (difference < borrow)


cdef inline void shift_right(limb *a, unsigned bits, size_t size) noexcept nogil:
    """a >>= bits, for 0 < bits < 64."""
    cdef size_t i
    for i in range(size - 1):
        a[i] = a[i] >> bits | a[i + 1] << (64 - bits)
    a[size - 1] >>= bits


cdef inline bint is_zero(const limb *a, size_t size) noexcept nogil:
    cdef size_t i
    for i in range(size):
        if a[i]:
            return False
    return True


cdef int binary_jacobi(limb *a, limb *n, size_t size) noexcept nogil:
    """Return (a / n) for odd n, overwriting both."""
    cdef limb flips = 0  # bit 1 holds their parity
    cdef unsigned twos
    while not is_zero(a, size):
        while a[0] & 1 == 0:
            twos = trailing_zeros(a[0]) if a[0] else 63
            shift_right(a, twos, size)
            flips ^= (twos << 1) & (n[0] ^ n[0] >> 1)  # (2 / n) = -1 for n = 3, 5 mod 8
        if is_less(a, n, size):
            a, n = n, a
            flips ^= a[0] & n[0]  # reciprocity: -1 if both are 3 mod 4
        subtract_words(a, n, size)
        while size > 1 and a[size - 1] == 0 and n[size - 1] == 0:
            size -= 1
    if size > 1 or n[0] != 1:
        return 0
    return -1 if flips & 2 else 1


def jacobi_symbol(a, n):
    """Return (a / n) for a positive odd n."""
    if n < 1 or n % 2 == 0:
        raise ValueError("Jacobi's symbol needs a positive odd modulus")
    cdef size_t size = (n.bit_length() + 63) // 64
    cdef Elements pair = Elements.__new__(Elements, size, 2)
    cdef bytes data = (a % n).to_bytes(8 * size, "little") + n.to_bytes(8 * size, "little")
    memcpy(pair.data, <const char *>data, 16 * size)
    return binary_jacobi(pair.at(0), pair.at(1), size)
