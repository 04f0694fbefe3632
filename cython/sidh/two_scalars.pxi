# [a]P + [b]Q by Bernstein's chain, as `djb` in sage/curves/differential_chains.py, in every lane.


cdef const limb *chosen_pair(
    const field *F, limb *room, const limb *first, const limb *second, unsigned mask
) noexcept nogil:
    """Point at the second pair in the lanes of the mask, and at the first elsewhere."""
    cdef unsigned every = (1 << F.lanes) - 1
    if mask & every == 0:
        return first
    if mask & every == every:
        return second
    select(F, room, first, second, mask)
    select(F, room + F.words, first + F.words, second + F.words, mask)
    return room


cdef void two_scalar_chain(
    const field *F, limb *r, const limb *given, const limb *a, const limb *b, limb *mixed,
    size_t bits,
) noexcept nogil:
    """`given` holds P, Q, P - Q, P + Q and the curve, all with denominator 1.

    `a` and `b` hold a mask of lanes for each of bits + 1 bits, and `mixed` has room for as many: it
    names the lanes whose mixed corner is 10. No given point may be infinity or (0, 0).
    """
    cdef size_t k, w = F.words, size = 2 * w
    cdef limb *R = scratch(F, 16)  # the corners 00 and 11, and the mixed one
    cdef limb *sums = R + 3 * size
    cdef limb *room = R + 6 * size
    cdef const limb *P = given
    cdef const limb *Q = given + size
    cdef const limb *corner
    cdef unsigned u, v, t  # (u, v) is the corner to double
    mixed[0] = a[0]
    for k in range(bits):
        u, v = a[k] ^ a[k + 1], b[k] ^ b[k + 1]
        mixed[k + 1] = u ^ (mixed[k] & ~(u ^ v))
    copy(F, R, P + w, 1)
    clear(F, R + w, 1)
    copy(F, R + size, given + 3 * size, 2)
    copy(F, R + 2 * size, chosen_pair(F, room, Q, P, mixed[bits]), 2)
    for k in reversed(range(bits)):
        u, v, t = a[k] ^ a[k + 1], b[k] ^ b[k + 1], mixed[k]
        point_sums(F, sums, R)
        point_sums(F, sums + size, R + size)
        point_sums(F, sums + 2 * size, R + 2 * size)
        corner = chosen_pair(F, room, given + 3 * size, given + 2 * size, a[k + 1] ^ b[k + 1])
        x_add_unscaled(F, R + size, sums, sums + size)
        mul(F, R + size + w, R + size + w, corner)
        corner = chosen_pair(F, room, sums, sums + size, (t & v) | (~t & u))
        x_add_unscaled(F, R + 2 * size, corner, sums + 2 * size)
        mul(F, R + 2 * size + w, R + 2 * size + w, chosen_pair(F, room + size, Q, P, t))
        corner = chosen_pair(F, room + size, corner, sums + 2 * size, u ^ v)
        x_double_affine_curve(F, R, corner, given + 4 * size)
    corner = chosen_pair(F, room, R, R + size, a[0])
    copy(F, r, chosen_pair(F, room + size, corner, R + 2 * size, a[0] ^ b[0]), 2)


cdef Elements two_scalar_multiples(Field K, Elements given, pairs):
    """Run `two_scalar_chain` for one (a, b) a lane."""
    cdef size_t bits = max(map(max, pairs)).bit_length()
    cdef Elements a, b, mixed = Elements.__new__(Elements, 1, bits + 1), R = K.new(2)
    a, b = [lane_masks(scalars, bits + 1, K.lanes) for scalars in zip(*pairs)]
    with nogil:
        two_scalar_chain(K.F, R.data, given.data, a.data, b.data, mixed.data, bits)
    PyErr_CheckSignals()
    return R
