# The action that runs when no algorithm is named, and validation, over either walker.

from cpython.mem cimport PyMem_Free, PyMem_Malloc


cdef Walker new_walker(Field K):
    return PackedWalker(K) if K.lanes == 8 else SingleWalker(K)


cdef PrimeList factor_list(factors):
    """Return the primes of ascending (prime, power) pairs, with repeats."""
    cdef PrimeList torsion = PrimeList(sum([e for _, e in factors]))
    cdef small_prime prime
    for ell, e in factors:
        prime = shortest_chain(ell)
        prime.baby_steps = best_baby_steps(ell)
        for _ in range(e):
            torsion.append(prime)
    return torsion


cdef class Round:
    """The primes of one sign that still have steps to take, and the cheapest strategy for them.

    From a point whose order divides the product of primes i to j - 1, a strategy multiplies by
    those from `split` on, deals with the others while it carries the point, and then goes on.
    """

    cdef PrimeList primes, cofactor
    cdef int sign
    cdef double carrying_cost  # of one more point through every isogeny
    cdef size_t *splits

    def __cinit__(self, Walker walker, PrimeList torsion, dict exponents, int sign):
        cdef size_t i
        cdef small_prime prime
        self.primes, self.cofactor = PrimeList(torsion.count), PrimeList(torsion.count)
        self.sign = sign
        for i in range(torsion.count):
            prime = torsion.primes[i]
            if prime.ell != torsion.primes[i + 1].ell and exponents.get(prime.ell, 0) * sign > 0:
                self.primes.append(prime)
                self.carrying_cost += walker.evaluation_cost(prime)
            else:
                self.cofactor.append(prime)

    def __dealloc__(self):
        PyMem_Free(self.splits)

    cdef int plan(self, Walker walker) except -1:
        cdef size_t i, j, k, length, n = self.primes.count + 1
        self.splits = <size_t *>PyMem_Malloc(n * n * sizeof(size_t) + n * (n + 2) * sizeof(double))
        if self.splits == NULL:
            raise MemoryError
        cdef double *least = <double *>(self.splits + n * n)
        cdef double *multiplying = least + n * n  # running sums over the primes
        cdef double *evaluating = multiplying + n
        cdef double cost
        multiplying[0] = evaluating[0] = 0
        for i in range(n - 1):
            least[i * n + i + 1] = 0
            cost = walker.cost_per_bit * log2(self.primes.primes[i].ell)
            multiplying[i + 1] = multiplying[i] + cost
            evaluating[i + 1] = evaluating[i] + walker.evaluation_cost(self.primes.primes[i])
        for length in range(2, n):
            for i in range(n - length):
                j = i + length
                for k in range(i + 1, j):
                    cost = least[i * n + k] + least[k * n + j]
                    cost += multiplying[j] - multiplying[k] + evaluating[k] - evaluating[i]
                    if k == i + 1 or cost < least[i * n + j]:
                        least[i * n + j], self.splits[i * n + j] = cost, k
        return 0

    cdef int descend(
        self, Walker walker, Elements stack, size_t top, size_t i, size_t j, dict exponents
    ) except -1:
        """Take the steps i to j - 1 that the point at `top` allows, carrying those below it."""
        cdef size_t split
        while not walker.is_infinity(stack.at(top)):
            PyErr_CheckSignals()
            if j == i + 1:
                walker.isogeny(stack.at(top), self.primes.primes[i], stack.data, top)
                exponents[self.primes.primes[i].ell] -= self.sign
                break
            split = self.splits[i * (self.primes.count + 1) + j]
            walker.multiply(stack.at(top + 1), stack.at(top), subspan(self.primes.span(), split, j))
            self.descend(walker, stack, top + 1, i, split, exponents)
            i = split
        return 0

    cdef int run(self, Walker walker, Elements stack, size_t top, dict exponents) except -1:
        self.plan(walker)
        return self.descend(walker, stack, top, 0, self.primes.count, exponents)


cdef int walk(Walker walker, PrimeList torsion, dict exponents, sample) except -1:
    """Take steps until every exponent is zero.

    Where one ladder clears two cofactors, a round does both signs if carrying the second point
    costs less than a ladder of its own.
    """
    cdef Elements stack = walker.new_points(len(exponents) + 2)
    cdef double ladder_cost = walker.cost_per_bit * walker.K.p.bit_length()
    cdef Round first, second
    while any(exponents.values()):
        PyErr_CheckSignals()
        xs = walker.sample_sides(sample)
        rounds = [Round(walker, torsion, exponents, sign) for sign in xs]
        rounds = [first for first in rounds if first.primes.count]
        if not rounds:
            continue
        first, second = rounds[0], rounds[-1]
        if first.carrying_cost > second.carrying_cost:
            first, second = second, first
        walker.load(stack.at(0), xs[second.sign])
        if first is not second and first.carrying_cost < ladder_cost:
            walker.load(stack.at(1), xs[first.sign])
            walker.multiply_two(
                stack.at(0), second.cofactor.span(), stack.at(1), first.cofactor.span()
            )
            first.run(walker, stack, 1, exponents)
        else:
            walker.multiply(stack.at(0), stack.at(0), second.cofactor.span())
        second.run(walker, stack, 0, exponents)
    return 0


cdef bint has_large_order(Walker walker, PrimeList torsion) except -1:
    """Decide supersingularity as sage/curves/point_order.py does, from x = 2, 3, ..."""
    cdef Elements P = walker.new_points(1)
    cdef prime_span every = torsion.span()
    cdef size_t split = every.count
    cdef double bits = 0
    enough = 4 * walker.K.p
    # The largest primes nearly always suffice, so the first attempts look at those alone.
    while split and (bits < enough.bit_length() / 2.0 + 4 or not is_boundary(every, split)):
        split -= 1
        bits += log2(every.primes[split].ell)
    for x in range(2, min(walker.K.p, 1 << 62)):
        for start in [split, 0] if split else [0]:
            walker.load(P.data, x)
            walker.multiply(P.data, P.data, subspan(every, 0, start))
            order = extend_order(walker, 1, enough, P, subspan(every, start, every.count))
            if order == 0 or order * order > enough:
                return order != 0
    return False


cdef inline bint is_boundary(prime_span span, size_t i) noexcept:
    return span.primes[i - 1].ell != span.primes[i].ell


cdef object extend_order(Walker walker, order, enough, Elements P, prime_span factors):
    """Multiply `order` by P's, until its square is more than enough; 0 if [factors]P is not O.

    An order above 1 shows that the factors do kill P, so a single prime then needs no check.
    """
    cdef size_t i, split = factors.count // 2
    cdef Elements Q
    cdef prime_span low, high
    PyErr_CheckSignals()
    if walker.is_infinity(P.data):
        return order
    if factors.count == 1 and order > 1:
        return order * factors.primes[0].ell
    if factors.primes[0].ell == factors.primes[factors.count - 1].ell:
        for i in range(factors.count):
            walker.multiply(P.data, P.data, subspan(factors, i, i + 1))
            order *= factors.primes[i].ell
            if walker.is_infinity(P.data):
                return order
        return 0
    while split and not is_boundary(factors, split):
        split -= 1
    while not split or not is_boundary(factors, split):
        split += 1
    low, high = subspan(factors, 0, split), subspan(factors, split, factors.count)
    Q = walker.new_points(1)
    copy(walker.K.F, Q.data, P.data, walker.size)
    walker.multiply_two(P.data, low, Q.data, high)
    order = extend_order(walker, order, enough, P, high)
    if order == 0 or order * order > enough:
        return order
    return extend_order(walker, order, enough, Q, low)
