# Tate pairings and logarithms of order n = ell^e, on curves with (p + 1)^2 points over F_p^2.
#
# The final exponent is a multiple of p - 1, so factors in F_p do not matter, and a conjugate serves
# as an inverse. A full point is (X, Y, Z); an affine one is (x, y).


cdef void miller_step(
    const field *F,
    limb *values,
    limb *T,
    const limb *slope,
    const limb *x_sum,
    const limb *points,
    size_t count,
) noexcept nogil:
    """Move T to T + T', and multiply each value by the line over the vertical at its point.

    The line through T and T' has the slope N / D, and x_sum = (x(T) + x(T') + A) Z.
    """
    cdef size_t k, w = F.words
    cdef const limb *N = slope
    cdef const limb *D = slope + w
    cdef limb *W = scratch(F, 4)
    cdef limb *DD = W + w
    cdef limb *u = W + 2 * w
    cdef limb *v = W + 3 * w
    sqr(F, DD, D)
    sqr(F, W, N)
    mul(F, W, W, T + 2 * w)
    mul(F, u, x_sum, DD)
    sub(F, W, W, u)  # the new x, times D^2 Z
    mul(F, u, T, DD)
    sub(F, u, u, W)
    mul(F, u, u, N)
    mul(F, DD, DD, D)
    mul(F, v, T + w, DD)
    mul(F, T, W, D)
    sub(F, T + w, u, v)
    mul(F, T + 2 * w, T + 2 * w, DD)
    for k in range(count):  # (y + y(T)) / (x - x(T)) - N / D
        mul(F, v, points + 2 * k * w, T + 2 * w)
        sub(F, v, v, T)
        mul(F, u, points + (2 * k + 1) * w, T + 2 * w)
        add(F, u, u, T + w)
        mul(F, u, u, D)
        mul(F, W, v, N)
        sub(F, u, u, W)
        mul(F, v, v, D)
        conjugate(F, v, v)
        mul(F, u, u, v)
        mul(F, values + k * w, values + k * w, u)


cdef void miller_tangent(
    const field *F, limb *slope, limb *x_sum, const limb *T, const limb *A
) noexcept nogil:
    """The slope (3X^2 + 2AXZ + Z^2) / 2YZ, and x_sum = 2X + AZ."""
    cdef size_t w = F.words
    cdef limb *u = scratch(F, 1)
    mul(F, u, A, T + 2 * w)
    add(F, u, u, T)
    add(F, x_sum, u, T)
    add(F, u, u, x_sum)
    mul(F, slope, u, T)
    sqr(F, u, T + 2 * w)
    add(F, slope, slope, u)
    mul(F, u, T + w, T + 2 * w)
    add(F, slope + w, u, u)


cdef void miller_chord(
    const field *F, limb *slope, limb *x_sum, const limb *T, const limb *P, const limb *A
) noexcept nogil:
    """The slope (Y - yZ) / (X - xZ) to the affine P, and x_sum = X + (x + A)Z."""
    cdef size_t w = F.words
    cdef limb *u = scratch(F, 1)
    mul(F, u, P + w, T + 2 * w)
    sub(F, slope, T + w, u)
    mul(F, u, P, T + 2 * w)
    sub(F, slope + w, T, u)
    add(F, u, u, T)
    mul(F, x_sum, A, T + 2 * w)
    add(F, x_sum, x_sum, u)


cdef void miller_loop(
    Field K, limb *values, scalar n, const limb *A, const limb *P, const limb *points, size_t count
) noexcept nogil:
    """Evaluate Miller's function of P, of order exactly n, at points of the n-torsion."""
    cdef const field *F = K.F
    cdef size_t i, k, w = F.words
    cdef limb *T = scratch(F, 6)
    cdef limb *slope = T + 3 * w
    cdef limb *u = T + 5 * w
    copy(F, T, P, 2)
    copy(F, T + 2 * w, K.one.data, 1)
    for k in range(count):
        copy(F, values + k * w, K.one.data, 1)
    for i in reversed(range(n.bits - 1)):
        for k in range(count):
            sqr(F, values + k * w, values + k * w)
        if i or scalar_bit(n, 0):
            miller_tangent(F, slope, u, T, A)
            miller_step(F, values, T, slope, u, points, count)
        if i and scalar_bit(n, i):
            miller_chord(F, slope, u, T, P, A)
            miller_step(F, values, T, slope, u, points, count)
    conjugate(F, slope, T + 2 * w)
    for k in range(count):  # the last line is the vertical at T
        mul(F, u, points + 2 * k * w, T + 2 * w)
        sub(F, u, u, T)
        mul(F, u, u, slope)
        mul(F, u, u, values + k * w)
        # Only a multiple of P meets a zero or a pole, and it pairs with P to 1.
        select(F, values + k * w, u, K.one.data, zero_lanes(F, u))


ctypedef struct logarithm_table:
    # Entry (j, d) is g^(-d ell^j), for 0 <= j < e and 0 <= d < ell. `roots` holds the
    # ell^width powers of g^(ell^(e - width)), among which a short logarithm is looked up.
    limb *entries
    limb *roots
    limb ell
    size_t e, width


cdef inline limb *logarithm_entry(
    const field *F, const logarithm_table *table, size_t j, size_t d
) noexcept nogil:
    return table.entries + (j * table.ell + d) * F.words


cdef void logarithm_fill(Field K, const logarithm_table *table, const limb *g) noexcept nogil:
    cdef const field *F = K.F
    cdef limb *base = scratch(F, 1)
    cdef size_t j
    conjugate(F, base, g)
    for j in range(table.e):
        copy(F, logarithm_entry(F, table, j, 0), K.one.data, 1)
        copy(F, logarithm_entry(F, table, j, 1), base, 1)
        sqr(F, base, base)
        if table.ell == 3:
            copy(F, logarithm_entry(F, table, j, 2), base, 1)
            mul(F, base, base, logarithm_entry(F, table, j, 1))
    conjugate(F, base, logarithm_entry(F, table, table.e - table.width, 1))
    copy(F, table.roots, K.one.data, 1)
    for j in range(1, digits_order(table.ell, table.width)):
        mul(F, table.roots + j * F.words, table.roots + (j - 1) * F.words, base)


cdef inline size_t digits_order(size_t ell, size_t count) noexcept nogil:
    return ell * digits_order(ell, count - 1) if count else 1


cdef void look_up_digits(
    const field *F, unsigned *masks, const logarithm_table *table, const limb *h, size_t count
) noexcept nogil:
    """`logarithm_digits` for at most `width` digits."""
    cdef size_t j, n, rest, ell = table.ell, stride = digits_order(ell, table.width - count)
    cdef unsigned found, left = (1u << F.lanes) - 1
    cdef limb *difference = scratch(F, 1)
    for j in range(count * ell):
        masks[j] = 0
    for n in range(digits_order(ell, count)):
        sub(F, difference, h, table.roots + n * stride * F.words)
        found = zero_lanes(F, difference)
        if found:
            rest, left = n, left & ~found
            for j in range(count):
                masks[j * ell + rest % ell] |= found
                rest //= ell
            if not left:
                return


cdef void unitary_cube(const field *F, limb *h, const limb *one) noexcept nogil:
    """(a + bi)^3 = a (4a^2 - 3) + b (4a^2 - 1) i, if the norm is 1."""
    cdef const field *B = F.base
    cdef limb *t = scratch(F, 1)
    if F.lanes == 4:  # there a product in F_p costs as much as a square in F_p(i)
        sqr(F, t, h)
        mul(F, h, h, t)
        return
    add_loose(B, t, h, h)
    sqr(B, t, t)
    sub(B, t, t, one)
    mul(B, h + B.words, h + B.words, t)
    sub(B, t, t, one)
    sub_loose(B, t, t, one)
    mul(B, h, h, t)


cdef void logarithm_digits(
    const field *F, unsigned *masks, const logarithm_table *table, const limb *h, size_t count
) noexcept nogil:
    """Find the digits of h, of order dividing ell^count, as in sage/curves/pohlig_hellman.py.

    masks[j * ell + d] becomes the mask of the lanes whose digit j is d. The split is uneven, since
    removing a digit costs more than raising to the power ell.
    """
    cdef size_t j, d, ell = table.ell, low = (2 * count + 2) // 5, first = table.e - count
    cdef limb *rest = scratch(F, 2)
    cdef limb *factor = rest + F.words
    cdef const limb *one = logarithm_entry(F, table, 0, 0)
    cdef const limb *entry
    if count <= table.width:
        look_up_digits(F, masks, table, h, count)
        return
    copy(F, rest, h, 1)
    for j in range(count - low):
        if ell == 2:
            sqr(F, rest, rest)
        else:
            unitary_cube(F, rest, one)
    logarithm_digits(F, masks, table, rest, low)
    copy(F, rest, h, 1)
    for j in range(low):
        if F.lanes == 1:
            for d in range(1, ell):
                if masks[j * ell + d]:
                    mul(F, rest, rest, logarithm_entry(F, table, first + j, d))
            continue
        for d in range(1, ell):
            entry = logarithm_entry(F, table, first + j, d)
            select(F, factor, one if d == 1 else factor, entry, masks[j * ell + d])
        mul(F, rest, rest, factor)
    logarithm_digits(F, masks + low * ell, table, rest, count - low)
