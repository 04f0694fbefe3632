# Algorithms 2 and 3 of Onuki et al.: sage/curves/constant_time.py, elligator.py, dummy_isogeny.py.
# They follow the algorithms' schedule, and make no promise about timing.

from math import prod


cdef void elligator_points(Field K, limb *P, const limb *u, const limb *curve) noexcept nogil:
    """Write a point of the curve to P, and after it a point of the twist."""
    cdef const field *F = K.F
    cdef size_t w = F.words
    cdef limb *A = scratch(F, 4)  # and C
    cdef limb *denominator = A + 2 * w
    cdef limb *value = A + 3 * w
    cdef limb *Z = P + w
    cdef limb *other = P + 2 * w
    to_coefficient(F, A, curve)
    sqr(F, denominator, u)
    sub(F, denominator, denominator, K.one.data)
    mul(F, Z, A + w, denominator)
    mul(F, value, u, Z)
    select(F, P, A, value, zero_lanes(F, A))
    mul(F, other, A, denominator)
    add(F, other, other, P)
    negate(F, other, other)
    copy(F, other + w, Z, 1)
    mul(F, denominator, P, other)
    sqr(F, value, Z)
    sub(F, value, value, denominator)
    mul(F, value, value, P)
    mul(F, value, value, Z)
    swap(F, P, other, 1, K.nonsquare_lanes(value))


cdef void isogeny_or_dummy(
    const field *F,
    limb *curve,
    limb *points,
    size_t count,
    const limb *Q,
    size_t d,
    unsigned real,
    limb *multiples,
    limb *sums,
) noexcept nogil:
    """Take a step of degree 2d + 1: a real one in the lanes of the mask, and a dummy elsewhere.

    `multiples` and `sums` are room for d points each.
    """
    cdef size_t i, size = 2 * F.words
    cdef limb *image = scratch(F, 4)
    cdef limb *ell_P = image + size
    cdef limb *last = multiples + (d - 1) * size
    select_pair(F, image, points, Q, real)
    kernel_points(F, multiples, sums, image, d, curve)
    if d == 1:
        x_double(F, ell_P, multiples, curve)
    else:
        x_add(F, ell_P, last, multiples, last - size)
    x_add(F, ell_P, ell_P, last, multiples)
    for i in range(count):
        copy(F, image, points + i * size, 2)
        evaluate_odd(F, image, sums, d)
        select_pair(F, points + i * size, points + i * size if i else ell_P, image, real)
    copy(F, image, curve, 2)
    image_by_meyer_reith(F, image, sums, d)
    select_pair(F, curve, curve, image, real)


cdef inline void select_pair(
    const field *F, limb *r, const limb *a, const limb *b, unsigned mask
) noexcept nogil:
    select(F, r, a, b, mask)
    select(F, r + F.words, a + F.words, b + F.words, mask)


cdef class ConstantTimeAction:
    """Algorithm 2, which keeps one point, or Algorithm 3, which keeps two."""

    cdef Field K
    cdef size_t points

    def __cinit__(self, p, size_t points):
        if points not in (1, 2):
            raise ValueError("a constant-time action keeps one point or two")
        self.K, self.points = Field(p), points

    def act(self, A, exponents, bounds, batching, sample):
        cdef Field K = self.K
        cdef const field *F = K.F
        cdef Elements curve = K.new(2), P = K.new(4), Q = K.new(2), u = K.new(1)
        cdef Elements multiples = K.new(max(bounds)), sums = K.new(max(bounds))
        cdef size_t d, i
        cdef unsigned s, real
        load_curve(K, curve.data, A)
        e, left = dict(exponents), dict(bounds)
        for S in batching.rounds(left):
            k = prod(S)
            K.load(u.data, sample())
            with nogil:
                elligator_points(K, P.data, u.data, curve.data)
            for i in range(self.points):
                multiply_point(K, P.at(2 * i), (K.p + 1) // k, P.at(2 * i), curve.data)
            for ell in S:
                k //= ell
                d, s, real = ell // 2, e[ell] < 0, e[ell] != 0
                swap(F, P.at(0), P.at(2), 2, s)  # P_s comes first
                multiply_point(K, Q.data, k, P.at(0), curve.data)
                if self.points == 2:
                    multiply_point(K, P.at(2), ell, P.at(2), curve.data)
                if not zero_lanes(F, Q.at(1)):
                    with nogil:
                        isogeny_or_dummy(
                            F, curve.data, P.data, self.points, Q.data, d, real,
                            multiples.data, sums.data,
                        )
                    e[ell] -= <int>real * (1 - 2 * <int>s)
                    left[ell] -= 1
                swap(F, P.at(0), P.at(2), 2, s)
        return store_curves(K, curve.data)[0]
