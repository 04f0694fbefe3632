# Tate pairings by a ladder on the x-line that keeps track of the scale of (X, Z).
#
# See Pope, Reijnders, Robert, Sferlazza and Smith, "Simpler and faster pairings from the Montgomery
# ladder". A sum is `x_add_unscaled` with X divided by the difference's x, and factors in F_p are
# dropped. So no difference may be infinity or (0, 0); Miller's loop has no such exception.


cdef unsigned inverse_difference(
    const field *F, limb *fraction, const limb *A, const limb *P, const limb *Q
) noexcept nogil:
    """Write 1 / x(Q - P) for affine points, and return the lanes where a part of it is 0."""
    cdef size_t w = F.words
    cdef limb *t = scratch(F, 1)
    sub_loose(F, t, Q, P)
    sqr(F, fraction, t)
    add(F, t, P, Q)
    add_loose(F, t, t, A)
    mul(F, t, t, fraction)
    add_loose(F, fraction + w, P + w, Q + w)
    sqr(F, fraction + w, fraction + w)
    sub(F, fraction + w, fraction + w, t)
    return zero_lanes(F, fraction) | zero_lanes(F, fraction + w)


cdef inline void cubical_add(
    const field *F, limb *r, const limb *P, const limb *Q, const limb *inverse_x
) noexcept nogil:
    x_add_unscaled(F, r, P, Q)
    mul(F, r, r, inverse_x)


cdef void translated_X(const field *F, limb *r, const limb *P, const limb *T) noexcept nogil:
    """r = the X of P + T, for T of order 2. Exchanging P's coordinates gives the Z, up to sign."""
    cdef size_t w = F.words
    cdef limb *t = scratch(F, 2)
    mul(F, t, P, T)
    mul(F, t + w, P + w, T + w)
    sub(F, t, t, t + w)
    select(F, r, t, P + w, zero_lanes(F, T))


cdef bint cubical_loop(
    Field K, limb *values, scalar n, const limb *A, const limb *P, const limb *points, size_t count,
    limb *room,
) noexcept nogil:
    """Do the work of `miller_loop`, but give squares for an odd n. Return False at an exception.

    n is odd or a power of 2, and `room` holds 8 (count + 1) elements.
    """
    cdef const field *F = K.F
    cdef size_t i, k, w = F.words, size = 2 * w
    cdef bint odd = scalar_bit(n, 0), bit
    cdef limb *R = scratch(F, 10)  # [m]P and [m + 1]P
    cdef limb *sums = R + 2 * size
    cdef limb *t = R + 4 * size
    cdef limb *curve = room
    cdef limb *inverse_P = room + size
    cdef limb *inverses = room + 2 * size  # 1 / x(Q) and 1 / x(Q - P) for each point Q
    cdef limb *S = inverses + 2 * count * size  # [m]P + Q for each
    cdef unsigned exceptional = zero_lanes(F, P)
    copy(F, R, K.one.data, 1)
    clear(F, R + w, 1)
    copy(F, R + size, P, 1)
    copy(F, R + size + w, K.one.data, 1)
    copy(F, curve, A, 1)
    copy(F, curve + w, K.one.data, 1)
    to_doubling_constants(F, curve, curve)
    copy(F, inverse_P, K.one.data, 1)
    copy(F, inverse_P + w, P, 1)
    for k in range(count):
        copy(F, inverses + 2 * k * size, K.one.data, 1)
        copy(F, inverses + 2 * k * size + w, points + k * size, 1)
        exceptional |= zero_lanes(F, points + k * size)
        exceptional |= inverse_difference(F, inverses + (2 * k + 1) * size, A, P, points + k * size)
    if exceptional:
        return False
    divide_together(K, room, S, 2 + 2 * count)
    for k in range(count):
        copy(F, S + k * size, points + k * size, 1)
        copy(F, S + k * size + w, K.one.data, 1)
    for i in reversed(range(<size_t>(not odd), n.bits)):  # up to m = n, or n / 2 if that is whole
        bit = scalar_bit(n, i)
        point_sums(F, sums, R)
        if odd or bit:
            point_sums(F, sums + size, R + size)
            cubical_add(F, R + (not bit) * size, sums, sums + size, inverse_P)
        x_double_affine_curve(F, R + bit * size, sums + bit * size, curve)
        for k in range(count):
            point_sums(F, t, S + k * size)
            cubical_add(F, S + k * size, t, sums + bit * size, inverses + (2 * k + bit) * size)
    if not odd:
        for k in range(count):
            swap(F, S + k * size, S + k * size + w, 1, (1 << F.lanes) - 1)
            translated_X(F, S + k * size + w, S + k * size, R)
        translated_X(F, R, R, R)
    conjugate(F, R, R)
    for k in range(count):  # the Z of [n]P + Q, over the X of [n]P
        mul(F, values + k * w, S + k * size + w, R)
    return True
