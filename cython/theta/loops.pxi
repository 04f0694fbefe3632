# The loops of SQIsign and of theta chains over F_p(i), for protocols/sqisign/backend_native.py.


cdef void signed_root(Field K, limb *r, const limb *a, scalar quarter) noexcept nogil:
    """Write SQIsign's root of a square. `quarter` is (p - 3) / 4."""
    cdef const field *B = &K.prime
    cdef size_t w = B.words
    cdef limb *d = scratch(B, 5)
    cdef limb *t = d + w
    cdef limb *u = d + 2 * w
    cdef limb *first = d + 3 * w
    cdef limb *second = d + 4 * w
    cdef unsigned straight
    norm(K.F, t, a)
    power(B, d, t, quarter)
    mul(B, d, d, t)
    select(B, d, d, a, zero_lanes(B, a + w))
    add(B, d, d, a)
    add(B, t, d, d)
    power(B, u, t, quarter)
    mul(B, first, d, u)
    mul(B, second, a + w, u)
    add(B, d, first, first)
    sqr(B, d, d)
    sub(B, d, d, t)
    straight = zero_lanes(B, d)
    negate(B, d, first)
    select(B, r, second, first, straight)
    select(B, r + w, d, second, straight)


cdef void point_difference(
    Field K, limb *r, const limb *A, const limb *P, const limb *Q, scalar quarter
) noexcept nogil:
    """Write SQIsign's choice of x(P - Q), for an affine A."""
    cdef const field *F = K.F
    cdef size_t w = F.words
    cdef limb *XX = scratch(F, 6)
    cdef limb *ZZ = XX + w
    cdef limb *D = XX + 2 * w
    cdef limb *D_bar = XX + 3 * w
    cdef limb *B = XX + 4 * w
    cdef limb *t = XX + 5 * w
    mul(F, XX, P, Q)
    mul(F, ZZ, P + w, Q + w)
    mul(F, D, P, Q + w)
    mul(F, t, P + w, Q)
    add_loose(F, B, D, t)
    sub_loose(F, D, D, t)
    sqr(F, D, D)
    add_loose(F, t, XX, ZZ)
    mul(F, B, B, t)
    mul(F, t, XX, ZZ)
    mul(F, t, t, A)
    add(F, B, B, t)
    add(F, B, B, t)
    copy(F, D_bar, D, 1)
    negate(&K.prime, D_bar + w // 2, D + w // 2)
    mul(F, B, B, D_bar)
    mul(F, r + w, D, D_bar)
    sub_loose(F, XX, XX, ZZ)
    sqr(F, XX, XX)
    mul(F, XX, XX, D_bar)
    mul(F, XX, XX, r + w)
    sqr(F, t, B)
    sub(F, t, t, XX)
    signed_root(K, t, t, quarter)
    sub(F, r, B, t)


cdef class ThetaLoops(SidhLoops):
    """Besides SIDH's loops: roots, differences, and chains of (2,2)-isogenies."""

    cdef Scalar quarter

    def __cinit__(self, p, *, bint batch=False, bint packed=True):
        self.quarter = Scalar((p - 3) // 4)

    cdef Elements loaded(self, columns):
        cdef Elements result = self.K.new(len(columns))
        cdef size_t i
        for i, column in enumerate(columns):
            self.K.load_lanes(result.at(i), column)
        return result

    cdef Elements joined(self, pairs, size_t stride):
        cdef Elements result = self.K.new(stride * len(pairs))
        cdef size_t i
        for i, pair in enumerate(pairs):
            copy(self.K.F, result.at(stride * i), self.pair(pair), 2)
        return result

    cdef list rows(self, const limb *v, size_t count):
        """Return `count` consecutive elements, lane by lane."""
        cdef size_t i
        return list(zip(*[self.K.store_lanes(v + i * self.K.F.words) for i in range(count)]))

    def fractions(self, numerators, denominators):
        return self.loaded([numerators, denominators])

    def zero_masks(self, P):
        cdef const limb *X = self.pair(P)
        return zero_lanes(self.K.F, X), zero_lanes(self.K.F, X + self.K.F.words)

    def root(self, value):
        cdef Elements a = self.loaded([[value]])
        signed_root(self.K, a.data, a.data, self.quarter.value)
        return self.K.store(a.data)

    def difference(self, coefficients, P, Q):
        cdef Elements A = self.loaded([coefficients]), result = self.K.new(2)
        cdef const limb *first = self.pair(P)
        cdef const limb *second = self.pair(Q)
        with nogil:
            point_difference(self.K, result.data, A.data, first, second, self.quarter.value)
        return result

    def step(self, vector):
        """Take two theta points and any others, flat. Return Delta and the images, or None."""
        cdef Elements v = self.loaded([[x] for x in vector]), dual = self.K.new(8)
        cdef size_t i, pushed = len(vector) // 4 - 2
        if len(vector) < 8 or len(vector) % 4:
            raise ValueError("a step needs two theta points")
        if theta_step(self.K.F, dual.at(0), dual.at(4), v.data, False) & 1:
            return None
        for i in range(pushed):
            theta_evaluate(self.K.F, v.at(8 + 4 * i), dual.at(4))
        return [*self.rows(dual.data, 4)[0], *(self.rows(v.at(8), 4 * pushed)[0] if pushed else ())]

    def theta_chain(self, first, second, kernel, splits, points):
        """Take each curve's coefficients, the points of T1 and T2, a strategy and points to push.

        Return for each lane the last Delta and the images, flat, and the three masks of `failed`.
        """
        cdef Field K = self.K
        cdef Elements words
        cdef size_t depth
        if len(kernel) != 4:
            raise ValueError("a kernel is two pairs of points")
        words, depth = checked_strategy(splits)
        third = pow(3, -1, K.p)
        cdef Elements thirds = self.loaded(
            [[(a * third, b * third) for a, b in As] for As in (first, second)]
        )
        cdef Elements curves = self.joined([self.curves(first), self.curves(second)], 2)
        cdef Elements T = self.joined(kernel, 2), results = self.joined([kernel[0], *points], 4)
        cdef Elements stack = K.new(8 * depth), multiples = K.new(16 * (depth + 1))
        cdef Elements heights = Elements.__new__(Elements, 1, depth)
        cdef theta_chain s
        s.F, s.one, s.dual, s.stack = K.F, K.one.data, results.data, stack.data
        s.heights, s.splits = heights.data, words.data
        s.images, s.pushed = results.at(4), len(points)
        s.heights[0], s.failed[2] = len(splits) + 1, 0
        with nogil:
            glue(&s, K, self.inner, multiples.data, T.data, curves.data, thirds.data)
        if self.packed:
            walk_packed(&s, K, self.inner, depth)
        else:
            with nogil:
                walk_jacobians(&s)
        PyErr_CheckSignals()
        return self.rows(results.data, 4 + 4 * s.pushed), (s.failed[0], s.failed[1], s.failed[2])
