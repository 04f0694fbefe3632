# Small multiples and isogenies, as in sage/curves/small_degree.py and basis.py.
# Y and W stand for X - Z and X + Z, and (a : d) for (A + 2C : A - 2C).


cdef void x_triple(const field *F, limb *P, const limb *a, const limb *d) noexcept nogil:
    cdef size_t w = F.words
    cdef limb *YY = scratch(F, 7)
    cdef limb *WW = YY + w
    cdef limb *dYY = YY + 2 * w
    cdef limb *aWW = YY + 3 * w
    cdef limb *v = YY + 4 * w
    cdef limb *u = YY + 5 * w
    cdef limb *t = YY + 6 * w
    point_sums(F, dYY, P)
    sqr(F, YY, dYY)
    sqr(F, WW, aWW)
    add_loose(F, t, P, P)
    sqr(F, v, t)
    sub(F, v, v, YY)
    sub_loose(F, v, v, WW)  # 2 Y W
    mul(F, dYY, d, YY)
    mul(F, aWW, a, WW)
    sub_loose(F, t, aWW, dYY)
    mul(F, v, v, t)
    mul(F, u, dYY, YY)
    mul(F, t, aWW, WW)
    sub(F, u, u, t)
    add_loose(F, t, u, v)
    sub_loose(F, v, u, v)
    sqr(F, t, t)
    sqr(F, v, v)
    mul(F, P, P, t)
    mul(F, P + w, P + w, v)


cdef void x_quintuple(const field *F, limb *P, const limb *curve) noexcept nogil:
    cdef size_t w = F.words
    cdef limb *sums = scratch(F, 6)
    cdef limb *double_sums = sums + 2 * w
    cdef limb *R = sums + 4 * w
    cdef unsigned fixed = zero_lanes(F, P) | zero_lanes(F, P + w)
    point_sums(F, sums, P)
    x_double_from_sums(F, R, sums + w, sums, curve)
    point_sums(F, double_sums, R)
    x_add_from_sums(F, R, double_sums, sums, P)
    point_sums(F, sums, R)
    x_add_from_sums(F, R, sums, double_sums, P)
    select(F, P, R, P, fixed)
    select(F, P + w, R + w, P + w, fixed)


cdef void x_double_repeatedly(
    const field *F, limb *P, size_t times, const limb *a24
) noexcept nogil:
    cdef limb *sums = scratch(F, 2)
    for _ in range(times):
        point_sums(F, sums, P)
        x_double_affine_curve(F, P, sums, a24)


cdef void x_triple_repeatedly(
    const field *F, limb *P, size_t times, const limb *a24
) noexcept nogil:
    """On the curve (a24 : 1), [3]P = (X (c - Z^2 g)^2 : Z (c - X^2 g)^2) costs 5M + 6S.

    Here c = (X^2 - Z^2)^2 and g = 4 (X^2 + A X Z + Z^2) = 4 (X - Z)^2 + 16 a24 X Z.
    """
    cdef size_t i, w = F.words
    cdef limb *squares = scratch(F, 6)
    cdef limb *c = squares + 2 * w
    cdef limb *g = squares + 3 * w
    cdef limb *t = squares + 4 * w
    cdef limb *factor = squares + 5 * w
    add(F, factor, a24, a24)
    add(F, factor, factor, factor)
    for _ in range(times):
        sqr(F, squares, P)
        sqr(F, squares + w, P + w)
        sub_loose(F, t, P, P + w)
        sqr(F, g, t)
        add(F, t, squares, squares + w)
        sub_loose(F, t, t, g)  # 2 X Z
        mul(F, t, t, factor)
        add(F, g, g, g)
        add(F, g, g, t)
        add_loose(F, g, g, g)
        sub_loose(F, c, squares, squares + w)
        sqr(F, c, c)
        for i in range(2):
            mul(F, t, squares + (1 - i) * w, g)
            sub_loose(F, t, c, t)
            sqr(F, t, t)
            mul(F, P + i * w, P + i * w, t)


cdef void x_multiply_repeatedly(
    const field *F, limb *P, scalar m, size_t times, const limb *curve
) noexcept nogil:
    """P = [m^times]P, for m >= 1 and every P."""
    cdef limb *d = scratch(F, 1)
    cdef unsigned small = m.data[0] if m.bits <= 8 else 0
    if small == 4:
        small, times = 2, 2 * times
    if small == 3:
        sub(F, d, curve, curve + F.words)
    for _ in range(times):
        if small == 2:
            x_double(F, P, P, curve)
        elif small == 3:
            x_triple(F, P, curve, d)
        elif small == 5:
            x_quintuple(F, P, curve)
        else:
            x_multiply(F, P, m, P, curve)


cdef void image_of_degree_2(const field *F, limb *curve, const limb *K) noexcept nogil:
    sqr(F, curve, K)
    sqr(F, curve + F.words, K + F.words)
    sub(F, curve, curve + F.words, curve)


cdef void evaluate_degree_2(const field *F, limb *P, const limb *sums) noexcept nogil:
    cdef size_t w = F.words
    cdef limb *u = scratch(F, 3)
    cdef limb *v = u + w
    cdef limb *total = u + 2 * w
    point_sums(F, u, P)
    mul(F, u, u, sums + w)
    mul(F, v, v, sums)
    add_loose(F, total, u, v)
    sub_loose(F, v, u, v)
    mul(F, P, P, total)
    mul(F, P + w, P + w, v)


cdef void image_of_degree_3(
    const field *F, limb *curve, const limb *K, const limb *sums
) noexcept nogil:
    cdef size_t i, w = F.words
    cdef limb *squares = scratch(F, 5)  # Y^2, W^2
    cdef limb *XX4 = squares + 2 * w
    cdef limb *first = squares + 3 * w
    cdef limb *second = squares + 4 * w
    sqr(F, squares, sums)
    sqr(F, squares + w, sums + w)
    add_loose(F, XX4, K, K)
    sqr(F, XX4, XX4)
    for i in range(2):
        sub_loose(F, first, XX4, squares + (1 - i) * w)
        add(F, second, XX4, squares + (1 - i) * w)
        add(F, second, second, second)
        sub_loose(F, second, second, squares + i * w)
        mul(F, curve + i * w, first, second)
    sub(F, curve + w, curve, curve + w)


cdef void image_of_degree_4(const field *F, limb *curve, limb *ZZ4, const limb *K) noexcept nogil:
    """Write the image curve, and the constant 4 Z^2 that evaluation needs."""
    sqr(F, curve, K)
    sqr(F, curve, curve)
    sqr(F, ZZ4, K + F.words)
    sqr(F, curve + F.words, ZZ4)
    add(F, ZZ4, ZZ4, ZZ4)
    add(F, ZZ4, ZZ4, ZZ4)


cdef void evaluate_degree_4(
    const field *F, limb *P, const limb *sums, const limb *ZZ4
) noexcept nogil:
    cdef size_t w = F.words
    cdef limb *u = scratch(F, 4)
    cdef limb *v = u + w
    cdef limb *shift = u + 2 * w
    cdef limb *t = u + 3 * w
    point_sums(F, u, P)
    mul(F, shift, u, v)
    mul(F, shift, shift, ZZ4)
    mul(F, u, u, sums + w)
    mul(F, v, v, sums)
    add_loose(F, t, u, v)
    sub_loose(F, v, u, v)
    sqr(F, u, t)
    sqr(F, v, v)
    add_loose(F, t, u, shift)
    mul(F, P, t, u)
    sub_loose(F, t, v, shift)
    mul(F, P + w, t, v)


cdef void evaluate_over_origin(
    const field *F, limb *P, const limb *ad, unsigned negative
) noexcept nogil:
    """The 4-isogeny with kernel x = 1; x = -1 in the `negative` lanes, where `ad` is (d, a)."""
    cdef size_t w = F.words
    cdef limb *YY = scratch(F, 4)
    cdef limb *WW = YY + w
    cdef limb *dYY = YY + 2 * w
    cdef limb *t = YY + 3 * w
    point_sums(F, YY, P)
    sqr(F, YY, YY)
    sqr(F, WW, WW)
    swap(F, YY, WW, 1, negative)
    mul(F, dYY, ad + w, YY)
    mul(F, t, ad, WW)
    sub_loose(F, t, t, dYY)
    mul(F, P, t, WW)
    sub_loose(F, t, YY, WW)
    mul(F, P + w, t, dYY)


cdef void curve_from_differential(
    const field *F, limb *curve, const limb *P, const limb *Q, const limb *D
) noexcept nogil:
    cdef size_t w = F.words
    cdef limb *XX = scratch(F, 6)
    cdef limb *ZZ = XX + w
    cdef limb *cross = XX + 2 * w
    cdef limb *root = XX + 3 * w
    cdef limb *total = XX + 4 * w
    cdef limb *t = XX + 5 * w
    mul(F, XX, P, Q)
    mul(F, ZZ, P + w, Q + w)
    mul(F, cross, P, Q + w)
    mul(F, t, P + w, Q)
    add(F, cross, cross, t)
    sub_loose(F, root, ZZ, XX)
    mul(F, root, root, D + w)
    mul(F, t, cross, D)
    sub_loose(F, root, root, t)
    mul(F, total, cross, D + w)
    mul(F, t, ZZ, D)
    add_loose(F, total, total, t)
    mul(F, t, XX, D)
    add(F, t, t, t)
    add(F, t, t, t)  # 4 u v w
    sqr(F, root, root)
    mul(F, total, total, t)
    sub(F, curve, root, total)
    mul(F, ZZ, ZZ, D + w)
    mul(F, curve + w, t, ZZ)
    to_doubling_constants(F, curve, curve)


cdef void j_invariant_fraction(const field *F, limb *r, const limb *curve) noexcept nogil:
    """r = (16 (c^2 + 16 a d)^3 : a d c^4), where c = a - d."""
    cdef size_t w = F.words
    cdef limb *ad = scratch(F, 3)
    cdef limb *cc = ad + w
    cdef limb *t = ad + 2 * w
    sub_loose(F, ad, curve, curve + w)
    mul(F, ad, ad, curve)
    sqr(F, cc, curve + w)
    sqr(F, t, cc)
    mul(F, r + w, t, ad)
    for _ in range(4):
        add(F, ad, ad, ad)
    add(F, t, cc, ad)
    sqr(F, r, t)
    mul(F, r, r, t)
    for _ in range(4):
        add(F, r, r, r)
