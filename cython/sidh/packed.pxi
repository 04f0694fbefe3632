# `x_double`, `x_triple` and the three-point ladder for one point, packed into four lanes.


cdef void packed_double(const field *F, limb *P, const limb *curve) noexcept nogil:
    cdef limb *left = scratch(F, 2)
    cdef limb *last = left + F.words
    plus_minus(F, P, P)
    sqr(F, P, P)  # W^2, Y^2
    combine(F, left, P, P, "0101", "1111", 0, 0b0001)  # 4 X Z, Y^2
    shuffle(F, last, P, left, "0h0h")
    mul_two(F, left, left, curve)
    combine(F, left, left, left, "1111", "0000", 0b0010, 0)
    mul_two(F, P, left, last)


cdef void packed_triple(const field *F, limb *P, const limb *da) noexcept nogil:
    """The curve is given as (d, a)."""
    cdef limb *squares = scratch(F, 2)
    cdef limb *t = squares + F.words
    combine(F, squares, P, P, "0000", "1100", 0b0110, 0b0001)
    sqr(F, squares, squares)  # Y^2, W^2, 4 X^2
    mul_two(F, t, squares, da)
    combine(F, t, t, t, "0111", "0000", 0, 0b0100)
    combine(F, squares, squares, squares, "0122", "0000", 0, 0b0100)
    combine(F, squares, squares, squares, "0122", "1111", 0, 0b0100)
    mul(F, t, t, squares)  # d Y^4, a W^4, v
    combine(F, t, t, t, "0022", "1111", 0, 0b0011)  # u, u, v
    combine(F, t, t, t, "0000", "2222", 0b0001, 0b0010)
    sqr(F, t, t)
    mul_two(F, P, P, t)


cdef void packed_multiply_repeatedly(
    const field *F, limb *P, scalar m, size_t times, const limb *curve
) noexcept nogil:
    """`x_multiply_repeatedly`, for a point and a curve that are the same in all four lanes."""
    cdef limb *constants = scratch(F, 1)
    cdef unsigned small = m.data[0] if m.bits <= 8 else 0
    if not 2 <= small <= 4:
        x_multiply_repeatedly(F, P, m, times, curve)
        return
    pack_pair(F, P, P)
    if small == 3:
        combine(F, constants, curve, curve + F.words, "0000", "hhhh", 0, 0b0001)
        for _ in range(times):
            packed_triple(F, P, constants)
    else:
        pack_pair(F, constants, curve)
        for _ in range(times * (small // 2)):
            packed_double(F, P, constants)
    unpack_pair(F, P, P)


cdef void packed_three_point_ladder(
    const field *F, limb *points, const limb *masks, size_t bits, const limb *curve
) noexcept nogil:
    """Replace P by P + [n]Q, given P, P - Q and Q, and for each bit of n a mask."""
    cdef size_t i, size = 2 * F.words
    cdef limb *state = scratch(F, 4)  # Q, and the point that moves
    cdef limb *kept = state + F.words  # in lanes 2 and 3
    cdef limb *constants = state + 2 * F.words
    cdef limb *spare = state + 3 * F.words
    cdef limb previous = 0
    pack_pair(F, constants, curve)
    pack_pair(F, kept, points)
    pack_pair(F, spare, points + size)
    pack_pair(F, state, points + 2 * size)
    select(F, state, state, spare, 0b1100)
    for i in range(bits):
        if masks[i] != previous:
            shuffle(F, spare, state, kept, "01jk")
            state, kept, spare, previous = spare, state, kept, masks[i]
        two_ladder_steps(F, state, 0, kept, constants)
    shuffle(F, points, state, kept, "2323" if previous else "jkjk")
    unpack_pair(F, points, points)
