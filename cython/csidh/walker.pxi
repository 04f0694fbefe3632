# What the fastest action needs of a curve. There is one `Walker` for a single lane, and one that
# spreads the independent products of one walk over eight.

from libc.math cimport log2


ctypedef struct small_prime:
    limb ell
    limb chain  # see `shortest_chain`
    unsigned chain_length
    unsigned baby_steps  # see `best_baby_steps`


ctypedef struct prime_span:
    const small_prime *primes
    size_t count


cdef inline prime_span subspan(prime_span span, size_t start, size_t stop) noexcept nogil:
    return prime_span(span.primes + start, stop - start)


cdef class PrimeList:
    """Owns a list of small primes, with repeats."""

    cdef small_prime *primes
    cdef size_t count

    def __cinit__(self, size_t capacity):
        self.primes = <small_prime *>calloc(capacity + 1, sizeof(small_prime))
        if self.primes == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.primes)

    cdef inline void append(self, small_prime prime) noexcept:
        self.primes[self.count] = prime
        self.count += 1

    cdef inline prime_span span(self) noexcept:
        return prime_span(self.primes, self.count)


cdef class Walker:
    """A curve that moves along isogenies. A point takes `size` elements.

    Multiplication is exact for every point. Costs are in field products.
    """

    cdef Field K
    cdef size_t size
    cdef double cost_per_bit
    cdef Elements workspace
    cdef size_t workspace_size

    cdef int reserve(self, size_t count) except -1:
        if self.workspace is None or count > self.workspace_size:
            self.workspace, self.workspace_size = self.K.new(count), count
        return 0

    cdef Elements new_points(self, size_t count):
        return Elements.__new__(Elements, self.size * self.K.F.words, count)

    cdef int start_at(self, A) except -1:
        raise NotImplementedError

    cdef int copy_curve(self, limb *r) except -1:
        """r = (A + 2C, 4C) in every lane."""
        raise NotImplementedError

    cdef int load(self, limb *r, x) except -1:
        raise NotImplementedError

    cdef int is_infinity(self, const limb *P) except -1:
        raise NotImplementedError

    cdef int multiply(self, limb *r, const limb *P, prime_span factors) except -1:
        raise NotImplementedError

    cdef int multiply_two(self, limb *P, prime_span m, limb *Q, prime_span n) except -1:
        """(P, Q) = ([m]P, [n]Q)."""
        self.multiply(P, P, m)
        return self.multiply(Q, Q, n)

    cdef int isogeny(self, const limb *K, small_prime prime, limb *points, size_t count) except -1:
        """Move to the quotient by K, and take the points along."""
        raise NotImplementedError

    cdef double evaluation_cost(self, small_prime prime) except -1:
        raise NotImplementedError

    cdef object coefficient(self):
        cdef Elements curve = self.K.new(2)
        self.copy_curve(curve.data)
        return store_curves(self.K, curve.data)[0]

    cdef dict sample_sides(self, sample):
        """Return a random x for at least one of the signs: 1 on the curve, -1 on the twist."""
        cdef Elements curve = self.K.new(2), x = self.K.new(1), cubics = self.K.new(1)
        first = sample()
        xs = [first + lane for lane in range(self.K.lanes)]
        self.K.load_lanes(x.data, xs)
        self.copy_curve(curve.data)
        scaled_cubic(self.K.F, cubics.data, x.data, curve.data)
        sides = {}
        for candidate, cubic in zip(xs, self.K.store_lanes(cubics.data)):
            sides.setdefault(jacobi_symbol(cubic, self.K.p) or 1, candidate)
            if len(sides) == 2:
                break
        return sides
