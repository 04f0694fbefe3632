# CTIDH: sage/curves/ctidh.py. It follows the algorithm's rounds, coins and failures, does the
# discarded work too, and makes no promise about timing.


ctypedef struct batch_shape:
    size_t start, stop  # among the primes
    unsigned chain_length
    matryoshka_shape isogeny


cdef class PaddedPrimes:
    """Primes to multiply by, each with the padded length of its chain, and a bound on them all."""

    cdef PrimeList primes
    cdef unsigned *lengths
    cdef double bits

    def __cinit__(self, size_t capacity):
        self.primes = PrimeList(capacity)
        self.lengths = <unsigned *>calloc(capacity + 1, sizeof(unsigned))
        if self.lengths == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.lengths)

    cdef inline void reset(self) noexcept:
        self.primes.count, self.bits = 0, 0

    cdef inline void append(self, small_prime prime, unsigned length, limb largest) noexcept:
        self.lengths[self.primes.count] = length
        self.primes.append(prime)
        self.bits += log2(largest)


cdef class BatchSteps:
    """CTIDH's steps on one lane: padded chains, and Matryoshka isogenies by square-root Velu."""

    cdef Walker walker
    cdef Elements room

    def __init__(self, Field K, limb largest):
        self.walker, self.room = SingleWalker(K), K.new(matryoshka_room(largest))

    cdef void take_point(self, limb *r, const limb *P) noexcept:
        """r = the walker's form of (X, Z), which every lane of P holds."""
        copy(self.walker.K.F, r, P, 2)

    cdef int multiply(self, limb *points, size_t count, PaddedPrimes by) except -1:
        """Multiply one or two consecutive points."""
        cdef const field *F = self.walker.K.F
        cdef const limb *curve = (<SingleWalker>self.walker).curve.data
        cdef prime_span span = by.primes.span()
        cdef size_t i, j
        with nogil:
            for i in range(count):
                for j in range(span.count):
                    multiply_padded(
                        F, points + 2 * i * F.words, span.primes + j, by.lengths[j], curve
                    )
        return 0

    cdef int isogeny(
        self, const limb *kernel, limb ell, matryoshka_shape shape, bint real, limb *points,
        size_t count,
    ) except -1:
        cdef Field K = self.walker.K
        cdef limb *curve = (<SingleWalker>self.walker).curve.data
        with nogil:
            matryoshka(K, curve, points, count, kernel, ell, shape, real, self.room.data)
        return 0


cdef class PackedBatchSteps(BatchSteps):
    """The same steps, with the products of one walk spread over eight lanes.

    Two ladders, padded to the largest product that the batches allow, take the place of chains.
    """

    def __init__(self, Field K, limb largest):
        self.walker, self.room = PackedWalker(K), K.new(2)
        self.walker.reserve(largest // 8 + 1)

    cdef void take_point(self, limb *r, const limb *P) noexcept:
        pack_point(self.walker.K.F, r, P)

    cdef int multiply(self, limb *points, size_t count, PaddedPrimes by) except -1:
        cdef PackedWalker walker = <PackedWalker>self.walker
        cdef limb *second = points + walker.K.F.words if count == 2 else self.room.data
        cdef limb words[FIELD_MAX_LIMBS + 1]
        cdef scalar m = product_of(words, by.primes.span())
        if by.primes.count:
            walker.two_ladders(points, m, second, m, <size_t>by.bits + 1)
        return 0

    cdef int isogeny(
        self, const limb *kernel, limb ell, matryoshka_shape shape, bint real, limb *points,
        size_t count,
    ) except -1:
        cdef PackedWalker walker = <PackedWalker>self.walker
        cdef const field *F = walker.K.F
        cdef size_t i, _
        with nogil:
            walker.list_kernel(kernel, shape.hi)
            walker.step_or_discard(ell, points, count, real)
            for i in range(blocks_for(ell), blocks_for(shape.hi)):
                for _ in range(2 * count + 1):
                    mul(F, self.room.at(1), walker.edwards.data, walker.workspace.at(i))
        return 0


cdef class CtidhAction:
    """For batches of ascending primes. It holds the walk's state, so threads cannot share it."""

    cdef BatchSteps steps
    cdef PrimeList primes
    cdef batch_shape *batches
    cdef size_t count
    cdef PaddedPrimes by
    cdef object cofactor

    def __cinit__(self, p, batches):
        cdef Field K = Field(p, batch=True)
        cdef batch_shape *batch
        cdef small_prime prime
        primes = [ell for members in batches for ell in members]
        self.cofactor, self.count = (p + 1) // prod(primes), len(batches)
        self.steps = (PackedBatchSteps if K.lanes == 8 else BatchSteps)(K, max(primes))
        self.primes, self.by = PrimeList(len(primes)), PaddedPrimes(len(primes))
        self.batches = <batch_shape *>calloc(self.count, sizeof(batch_shape))
        if self.batches == NULL:
            raise MemoryError
        batch = self.batches
        for members in batches:
            batch.start, batch.stop = self.primes.count, self.primes.count + len(members)
            batch.isogeny = shape_between(members[0], members[-1])
            for ell in members:
                prime = shortest_chain(ell)
                batch.chain_length = max(batch.chain_length, prime.chain_length)
                self.primes.append(prime)
            batch += 1

    def __dealloc__(self):
        free(self.batches)

    def act(self, A, exponents, bounds, sample, coin):
        """`sample()` gives Elligator's u, and `coin(l, lo)` tosses the coin."""
        if (len(exponents), len(bounds)) != (self.primes.count, self.count):
            raise ValueError("CTIDH needs an exponent for each prime and a bound for each batch")
        e, left = list(exponents), list(bounds)
        self.steps.walker.start_at(A)
        while any(left):
            self.run_round(e, left, sample, coin)
        return self.steps.walker.coefficient()

    cdef int run_round(self, list e, list left, sample, coin) except -1:
        cdef Walker walker = self.steps.walker
        cdef const field *F = walker.K.F
        cdef Elements P = walker.new_points(3)  # the point of the current sign, the other, and K
        cdef size_t i, t, j, n, kept
        cdef bint negative, first_is_negative
        cdef batch_shape *batch
        order = [t for t in range(self.count) if left[t]]
        n = len(order)
        if n >= 4:
            order = [order[n - 2], *reversed(order[:n - 3]), order[n - 3], order[n - 1]]
        chosen = {t: self.select_prime(e, t) for t in order}
        first_is_negative = e[chosen[order[0]]] < 0
        self.fresh_point(P.at(0), first_is_negative, chosen, sample)
        for i in range(n):
            PyErr_CheckSignals()
            t = order[i]
            j, batch = chosen[t], self.batches + t
            negative, real = e[j] < 0, e[j] != 0
            if negative != first_is_negative:
                swap(F, P.at(0), P.at(1), walker.size, 0xFF)
                first_is_negative = negative
            copy(F, P.at(2), P.at(0), walker.size)
            self.multiply_by_chosen(P.at(2), 1, order[i + 1:], chosen)
            kept = 0 if i == n - 1 else 1 if i == n - 2 and n > 2 else 2
            if kept == 1 and (e[chosen[order[n - 1]]] < 0) != negative:
                swap(F, P.at(0), P.at(1), walker.size, 0xFF)
                first_is_negative = not negative
            ell = self.primes.primes[j].ell
            if coin(ell, self.primes.primes[batch.start].ell) and not walker.is_infinity(P.at(2)):
                self.steps.isogeny(
                    P.at(2), ell, batch.isogeny, real, P.data, kept if i else min(kept, <size_t>1)
                )
                e[j] -= real * (-1 if negative else 1)
                left[t] -= 1
            if i == 0:
                self.fresh_point(P.at(1), not negative, chosen, sample)
            if kept:
                self.multiply_by_chosen(P.data, kept, [t], chosen)
        return 0

    cdef size_t select_prime(self, list e, size_t t) except? 0:
        cdef size_t j
        for j in range(self.batches[t].start, self.batches[t].stop):
            if e[j]:
                return j
        return self.batches[t].start

    cdef int multiply_by_chosen(self, limb *points, size_t count, list ts, dict chosen) except -1:
        cdef size_t t
        cdef batch_shape *batch
        self.by.reset()
        for t in ts:
            batch = self.batches + t
            self.by.append(
                self.primes.primes[<size_t>chosen[t]], batch.chain_length, batch.isogeny.hi
            )
        return self.steps.multiply(points, count, self.by)

    cdef int fresh_point(self, limb *r, bint negative, dict chosen, sample) except -1:
        """r = a point of that sign whose order divides the product of the chosen primes."""
        cdef Field K = self.steps.walker.K
        cdef Elements curve = K.new(2), pair = K.new(4), u = K.new(2)
        cdef size_t t, j, skipped
        cdef small_prime *primes = self.primes.primes
        cdef batch_shape *batch
        cdef limb *P
        self.steps.walker.copy_curve(curve.data)
        K.load(u.data, sample())
        elligator_candidates(K, pair.data, u.at(1), u.data, curve.data)
        P = pair.at(2 if (jacobi_symbol(K.store(u.at(1)), K.p) < 0) != negative else 0)
        multiply_point(K, P, self.cofactor, P, curve.data)
        self.steps.take_point(r, P)
        self.by.reset()
        for t in range(self.count):
            batch = self.batches + t
            skipped = chosen.get(t, batch.stop)
            for j in range(batch.start, batch.stop):
                if skipped == batch.stop:
                    self.by.append(primes[j], primes[j].chain_length, primes[j].ell)
                elif j != skipped:
                    self.by.append(primes[j], batch.chain_length, primes[j + (j < skipped)].ell)
        return self.steps.multiply(r, 1, self.by)
