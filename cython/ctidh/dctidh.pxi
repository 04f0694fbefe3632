# dCTIDH's seeds: the test of sage/curves/dctidh_seeds.py over either walker, and the powers that
# sage/protocols/dctidh/backend_sieve.py needs. The action itself is `ClassAction.act_fastest`.


cdef class SeedTest:
    """Tests points for one p, given the batched primes and the rest of p + 1 as (prime, power)."""

    cdef Field K
    cdef PrimeList primes, cofactor

    def __cinit__(self, p, primes, cofactor):
        self.K = Field(p, batch=True)
        self.primes, self.cofactor = factor_list([(q, 1) for q in primes]), factor_list(cofactor)

    def have_full_order(self, A, x, other_x):
        """Tell whether the cofactor leaves both points with the primes' product as their order."""
        cdef Walker walker = new_walker(self.K)
        cdef Elements stack = walker.new_points(2 * (int(self.primes.count).bit_length() + 1))
        walker.start_at(A)
        walker.load(stack.at(0), x)
        walker.load(stack.at(1), other_x)
        walker.multiply_two(stack.at(0), self.cofactor.span(), stack.at(1), self.cofactor.span())
        return self.splits_fully(walker, stack, 0, self.primes.span())

    cdef bint splits_fully(
        self, Walker walker, Elements stack, size_t top, prime_span span
    ) except -1:
        """Test the pair at `top` by a product tree, small primes first. It is overwritten.

        If the first leaf is killed by its prime, p + 1 kills the points, and so is every leaf.
        """
        cdef limb *P = stack.at(top)
        cdef limb *Q = stack.at(top + 1)
        cdef prime_span low, high
        PyErr_CheckSignals()
        if walker.is_infinity(P) or walker.is_infinity(Q):
            return False
        if span.count == 1:
            if span.primes != self.primes.primes:
                return True
            walker.multiply_two(P, span, Q, span)
            return walker.is_infinity(P) and walker.is_infinity(Q)
        low, high = subspan(span, 0, span.count // 2), subspan(span, span.count // 2, span.count)
        copy(self.K.F, stack.at(top + 2), P, 2 * walker.size)
        walker.multiply_two(stack.at(top + 2), high, stack.at(top + 3), high)
        if not self.splits_fully(walker, stack, top + 2, low):
            return False
        walker.multiply_two(P, low, Q, low)
        return self.splits_fully(walker, stack, top, high)


cdef void trace_power(const field *F, limb *t, scalar m, const limb *two) noexcept nogil:
    """Turn t = z + 1 / z into z^m + 1 / z^m, for m >= 1, by Lucas's ladder."""
    cdef limb *low = scratch(F, 2)
    cdef limb *high = low + F.words
    cdef size_t i, twos = 0
    while not scalar_bit(m, twos):
        twos += 1
    copy(F, low, two, 1)
    copy(F, high, t, 1)
    for i in reversed(range(twos, m.bits)):
        if scalar_bit(m, i):
            low, high = high, low
        mul(F, high, high, low)
        sub(F, high, high, t)
        sqr(F, low, low)
        sub(F, low, low, two)
        if scalar_bit(m, i):
            low, high = high, low
    for i in range(twos):
        sqr(F, low, low)
        sub(F, low, low, two)
    copy(F, t, low, 1)


def trace_powers(Field K, traces, m):
    """Return z^m + 1 / z^m for each z + 1 / z, with one in each lane of a prime field."""
    if m < 1 or K.degree != 1:
        raise ValueError("powers of a trace need m >= 1 and a prime field")
    cdef Elements values = K.new(2)
    cdef Scalar exponent = Scalar(m)
    K.load_lanes(values.at(0), traces)
    K.load(values.at(1), 2)
    with nogil:
        trace_power(K.F, values.at(0), exponent.value, values.at(1))
    return K.store_lanes(values.at(0))[: len(traces)]
