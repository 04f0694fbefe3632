# The x-line, as in sage/curves/xline.py, over any field and in every lane at once.
# A point is two consecutive elements (X, Z), and a curve is (A + 2C, 4C).


cdef void x_double_from_sums(
    const field *F, limb *r, const limb *plus, const limb *minus, const limb *curve
) noexcept nogil:
    cdef size_t w = F.words
    cdef limb *plus_squared = scratch(F, 3)
    cdef limb *scaled = plus_squared + w
    cdef limb *XZ4 = plus_squared + 2 * w
    sqr(F, plus_squared, plus)
    sqr(F, scaled, minus)
    sub_loose(F, XZ4, plus_squared, scaled)
    mul(F, scaled, scaled, curve + w)
    mul(F, r + w, XZ4, curve)
    mul(F, r, scaled, plus_squared)
    add_loose(F, r + w, r + w, scaled)
    mul(F, r + w, r + w, XZ4)


cdef void x_double_affine_curve(
    const field *F, limb *r, const limb *sums, const limb *a24
) noexcept nogil:
    """Double a point that is given as `point_sums`, on the curve (a24 : 1)."""
    cdef size_t w = F.words
    cdef limb *minus_squared = scratch(F, 2)
    cdef limb *XZ4 = minus_squared + w
    sqr(F, minus_squared, sums)
    sqr(F, r, sums + w)
    sub_loose(F, XZ4, r, minus_squared)
    mul(F, r, r, minus_squared)
    mul(F, r + w, XZ4, a24)
    add_loose(F, r + w, r + w, minus_squared)
    mul(F, r + w, r + w, XZ4)


cdef void x_add_unscaled(const field *F, limb *r, const limb *P, const limb *Q) noexcept nogil:
    """Write (X, Z / x) for the sum (X : Z) of two `point_sums` whose difference is x."""
    cdef size_t w = F.words
    cdef limb *U = scratch(F, 2)
    cdef limb *V = U + w
    mul(F, U, P, Q + w)
    mul(F, V, P + w, Q)
    add_loose(F, r, U, V)
    sub_loose(F, V, U, V)
    sqr(F, r, r)
    sqr(F, r + w, V)


cdef void x_add_from_sums(
    const field *F, limb *r, const limb *P, const limb *Q, const limb *difference
) noexcept nogil:
    """Add two points that are given as `point_sums`."""
    cdef size_t w = F.words
    cdef limb *U = scratch(F, 3)
    cdef limb *V = U + w
    cdef limb *total = U + 2 * w
    mul(F, U, P, Q + w)
    mul(F, V, P + w, Q)
    add_loose(F, total, U, V)
    sub_loose(F, V, U, V)
    sqr(F, total, total)
    sqr(F, V, V)
    mul(F, total, total, difference + w)
    mul(F, r + w, V, difference)
    copy(F, r, total, 1)


cdef inline void point_sums(const field *F, limb *r, const limb *P) noexcept nogil:
    """r = (X - Z, X + Z), both loose: P on the Edwards model. r must not overlap P."""
    sub_loose(F, r, P, P + F.words)
    add_loose(F, r + F.words, P, P + F.words)


cdef void x_double(const field *F, limb *r, const limb *P, const limb *curve) noexcept nogil:
    cdef limb *sums = scratch(F, 2)
    point_sums(F, sums, P)
    x_double_from_sums(F, r, sums + F.words, sums, curve)


cdef void x_add(
    const field *F, limb *r, const limb *P, const limb *Q, const limb *difference
) noexcept nogil:
    cdef limb *sums = scratch(F, 4)
    point_sums(F, sums, P)
    point_sums(F, sums + 2 * F.words, Q)
    x_add_from_sums(F, r, sums, sums + 2 * F.words, difference)


cdef void x_double_add(
    const field *F, limb *P, limb *Q, const limb *difference, const limb *curve
) noexcept nogil:
    """(P, Q) = ([2]P, P + Q)."""
    cdef limb *sums = scratch(F, 4)
    point_sums(F, sums, P)
    point_sums(F, sums + 2 * F.words, Q)
    x_add_from_sums(F, Q, sums, sums + 2 * F.words, difference)
    x_double_from_sums(F, P, sums + F.words, sums, curve)


cdef void x_multiply(
    const field *F, limb *r, scalar m, const limb *P, const limb *curve
) noexcept nogil:
    """r = [m]P by the ladder, for m >= 1 and every P."""
    cdef size_t i, w = F.words
    cdef limb *R0 = scratch(F, 4)
    cdef limb *R1 = R0 + 2 * w
    cdef unsigned at_infinity = zero_lanes(F, P + w)
    cdef unsigned exceptional = at_infinity | zero_lanes(F, P)
    copy(F, R0, P, 2)
    x_double(F, R1, P, curve)
    for i in reversed(range(m.bits - 1)):
        if scalar_bit(m, i):
            x_double_add(F, R1, R0, P, curve)
        else:
            x_double_add(F, R0, R1, P, curve)
    if exceptional:  # infinity stays, and (0, 0) has order 2
        select(F, R0, R0, P, exceptional)
        select(F, R0 + w, R0 + w, P + w, exceptional)
        if not scalar_bit(m, 0):
            swap(F, R0, R0 + w, 1, exceptional & ~at_infinity)
    copy(F, r, R0, 2)


cdef void to_doubling_constants(const field *F, limb *r, const limb *coefficient) noexcept nogil:
    cdef size_t w = F.words
    add(F, r + w, coefficient + w, coefficient + w)
    add(F, r, coefficient, r + w)
    add(F, r + w, r + w, r + w)


cdef void to_coefficient(const field *F, limb *r, const limb *curve) noexcept nogil:
    add(F, r, curve, curve)
    sub(F, r, r, curve + F.words)
    add(F, r, r, r)
    copy(F, r + F.words, curve + F.words, 1)


cdef void scaled_cubic(
    const field *F, limb *value, const limb *x, const limb *curve
) noexcept nogil:
    """value = C (C x^3 + A x^2 + C x), a non-square exactly if the affine x lies on the twist."""
    cdef limb *A = scratch(F, 2)
    cdef limb *C = A + F.words
    to_coefficient(F, A, curve)
    mul(F, value, C, x)
    add(F, value, value, A)
    mul(F, value, value, x)
    add(F, value, value, C)
    mul(F, value, value, x)
    mul(F, value, value, C)


cdef unsigned twist_lanes(Field K, const limb *x, const limb *curve) noexcept nogil:
    """Return the lanes in which the affine x lies on the twist."""
    cdef limb *value = scratch(K.F, 1)
    scaled_cubic(K.F, value, x, curve)
    return K.nonsquare_lanes(value)


cdef int load_point(Field K, limb *r, x) except -1:
    """r = (x : 1), or (1 : 0) for None, in every lane."""
    K.load(r, 1 if x is None else x)
    return K.load(r + K.F.words, 0 if x is None else 1)


cdef int load_curve(Field K, limb *r, A) except -1:
    """r = (A + 2 : 4) in every lane."""
    load_point(K, r, A)
    to_doubling_constants(K.F, r, r)
    return 0


cdef list store_curves(Field K, const limb *curve):
    """Return the affine coefficient in each lane."""
    cdef Elements coefficient = K.new(2)
    to_coefficient(K.F, coefficient.data, curve)
    return K.quotients(coefficient.data)


cdef int multiply_point(Field K, limb *r, m, const limb *P, const limb *curve) except -1:
    """r = [m]P for a Python integer m >= 1."""
    cdef Scalar multiplier = Scalar(m)
    with nogil:
        x_multiply(K.F, r, multiplier.value, P, curve)
    return PyErr_CheckSignals()
