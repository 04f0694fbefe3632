# The walker for one lane: short differential addition chains, and square-root Velu.


cdef small_prime shortest_chain(limb ell) noexcept:
    """Find a chain for an odd prime, by running Euclid backwards from splits near the golden one.

    A chain starts from (a, b, a + b) = (1, 2, 3). Each bit, lowest first, drops a if it is set
    and b if not, and appends the sum of the other two.
    """
    cdef small_prime best = small_prime(ell, 0, 64, 0)
    cdef limb a, b, split, chain, golden = <limb>(0.618034 * ell)
    cdef unsigned length
    for split in range(max(golden, ell // 2 + 65) - 64, min(golden + 65, ell)):
        a, b, chain, length = ell - split, split, 0, 0
        while b > 2 and length < best.chain_length:
            chain, length = 2 * chain + (2 * a > b), length + 1
            a, b = min(a, b - a), max(a, b - a)
        if b == 2 and length < best.chain_length:
            best.chain, best.chain_length = chain, length
    return best


cdef void multiply_by_chain(
    const field *F, limb *P, const small_prime *prime, const limb *curve
) noexcept nogil:
    """P = [ell]P. A chain gives (0 : 0) if a difference is exceptional; the ladder never does."""
    cdef size_t i, w = F.words
    cdef limb *a = scratch(F, 12)  # each is a point, and then its sums
    cdef limb *b = a + 4 * w
    cdef limb *c = a + 8 * w
    copy(F, a, P, 2)
    point_sums(F, a + 2 * w, a)
    if prime.ell == 2:
        x_double_from_sums(F, P, a + 3 * w, a + 2 * w, curve)
        return
    x_double_from_sums(F, b, a + 3 * w, a + 2 * w, curve)
    point_sums(F, b + 2 * w, b)
    x_add_from_sums(F, c, a + 2 * w, b + 2 * w, a)
    for i in range(prime.chain_length):
        if prime.chain >> i & 1:
            a, b = b, a
        point_sums(F, c + 2 * w, c)
        x_add_from_sums(F, b, c + 2 * w, a + 2 * w, b)
        b, c = c, b
    if zero_lanes(F, c) and zero_lanes(F, c + w):
        x_multiply(F, P, small_scalar(&prime.ell), P, curve)
    else:
        copy(F, P, c, 2)


cdef class SingleWalker(Walker):
    """A point is (X, Z)."""

    cdef Elements curve

    def __cinit__(self, Field K):
        self.K, self.size, self.cost_per_bit = K, 2, 9
        self.curve = K.new(2)

    cdef int start_at(self, A) except -1:
        return load_curve(self.K, self.curve.data, A)

    cdef int copy_curve(self, limb *r) except -1:
        copy(self.K.F, r, self.curve.data, 2)
        return 0

    cdef int load(self, limb *r, x) except -1:
        return load_point(self.K, r, x)

    cdef int is_infinity(self, const limb *P) except -1:
        return zero_lanes(self.K.F, P + self.K.F.words)

    cdef int multiply(self, limb *r, const limb *P, prime_span factors) except -1:
        cdef const field *F = self.K.F
        cdef size_t i
        copy(F, r, P, 2)
        with nogil:
            for i in range(factors.count):
                if not zero_lanes(F, r + F.words):
                    multiply_by_chain(F, r, factors.primes + i, self.curve.data)
        return 0

    cdef int isogeny(self, const limb *K, small_prime prime, limb *points, size_t count) except -1:
        cdef const field *F = self.K.F
        cdef size_t i, w = F.words, d = prime.ell // 2
        cdef split_kernel S
        self.reserve(4 * prime.ell + 2)
        cdef limb *curve = self.curve.data
        cdef limb *products = self.workspace.data
        cdef limb *room = self.workspace.at(2)
        with nogil:
            if prime.baby_steps:
                S = split_the_kernel(F, room, K, prime.ell, prime.baby_steps, curve)
                for i in range(count):
                    evaluate_split_kernel(F, points + 2 * i * w, S)
                for i in range(2):
                    copy(F, products + i * w, self.K.one.data, 1)
                split_kernel_products(F, products, S)
                moody_shumow(F, curve, products, prime.ell)
            else:
                kernel_points(F, room + 2 * d * w, room, K, d, curve)
                for i in range(count):
                    evaluate_odd(F, points + 2 * i * w, room, d)
                image_by_meyer_reith(F, curve, room, d)
        return 0

    cdef double evaluation_cost(self, small_prime prime) except -1:
        return 1.25 * prime.ell + 5 * prime.baby_steps + 12 if prime.baby_steps else 2 * prime.ell
