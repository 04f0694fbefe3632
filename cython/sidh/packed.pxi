# The formulas of formulas.pxi and the three-point ladder for one point, packed into four lanes.


cdef inline void packed_sums(const field *F, limb *r, const limb *P) noexcept nogil:
    """r = (W, Y, W, Y), loose."""
    combine_loose(F, r, P, P, "0000", "1111", 0b0101, 0b1010)


cdef void packed_double(const field *F, limb *P, const limb *curve) noexcept nogil:
    cdef limb *left = scratch(F, 2)
    cdef limb *last = left + F.words
    packed_sums(F, P, P)
    sqr(F, P, P)  # W^2, Y^2
    combine_loose(F, left, P, P, "0101", "1111", 0, 0b0001)  # 4 X Z, Y^2
    shuffle(F, last, P, left, "0h0h")
    mul_two(F, left, left, curve)
    combine_loose(F, left, left, left, "1111", "0000", 0b0010, 0)
    mul_two(F, P, left, last)


cdef void packed_triple(const field *F, limb *P, const limb *da) noexcept nogil:
    """The curve is given as (d, a)."""
    cdef limb *squares = scratch(F, 2)
    cdef limb *t = squares + F.words
    combine_loose(F, squares, P, P, "0001", "1111", 0b0010, 0b0001)
    sqr(F, squares, squares)  # Y^2, W^2, X^2, Z^2
    mul_two(F, t, squares, da)
    combine_loose(F, squares, squares, squares, "0122", "3333", 0, 0b0100)  # Y^2, W^2, Y W
    combine_loose(F, t, t, t, "0111", "0000", 0, 0b0100)
    mul(F, t, t, squares)  # d Y^4, a W^4, v / 2
    combine(F, t, t, t, "0011", "2222", 0b1001, 0b0110)
    combine_loose(F, t, t, t, "0101", "2323", 0, 0b1111)  # u + v, u - v
    sqr(F, t, t)
    mul_two(F, P, P, t)


cdef void packed_image_of_degree_3(const field *F, limb *curve, const limb *K) noexcept nogil:
    """`image_of_degree_3`, for a point and a curve that are the same in all four lanes."""
    cdef limb *squares = scratch(F, 3)
    cdef limb *first = squares + F.words
    cdef limb *second = squares + 2 * F.words
    combine_loose(F, squares, K, K + F.words, "0000", "hh00", 0b0110, 0b0001)
    sqr(F, squares, squares)  # Y^2, W^2, 4 X^2
    combine(F, second, squares, squares, "2222", "1010", 0b1111, 0)
    combine_loose(F, first, squares, squares, "2222", "1010", 0, 0b1111)
    add(F, second, second, second)
    sub_loose(F, second, second, squares)
    mul_two(F, first, first, second)  # a, d
    shuffle(F, curve, first, first, "0000")
    combine(F, curve + F.words, first, first, "0000", "1111", 0, 0b1111)


cdef void packed_image_of_degree_4(
    const field *F, limb *curve, limb *ZZ4, const limb *K
) noexcept nogil:
    """`image_of_degree_4`, likewise."""
    combine_loose(F, curve, K, K + F.words, "0hhh", "hhhh", 0b0100, 0)
    sqr(F, curve, curve)  # X^2, Z^2, 4 Z^2
    shuffle(F, ZZ4, curve, curve, "2222")
    sqr(F, curve, curve)
    unpack_pair(F, curve, curve)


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
        combine_loose(F, constants, curve, curve + F.words, "0000", "hhhh", 0, 0b0001)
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
    cdef field loose
    field_loosen(&loose, F)
    pack_pair(F, constants, curve)
    pack_pair(F, kept, points)
    pack_pair(F, spare, points + size)
    pack_pair(F, state, points + 2 * size)
    select(F, state, state, spare, 0b1100)
    for i in range(bits):
        if masks[i] != previous:
            shuffle(F, spare, state, kept, "01jk")
            state, kept, spare, previous = spare, state, kept, masks[i]
        two_ladder_steps(&loose, state, 0, kept, constants)
    shuffle(F, points, state, kept, "2323" if previous else "jkjk")
    unpack_pair(F, points, points)


cdef void packed_doublings(
    const field *F, limb *r, const limb *Q, size_t bits, const limb *curve
) noexcept nogil:
    """Write (Y, W) of [2^i]Q, an element each, for i below `bits`."""
    cdef size_t i
    cdef limb *R = scratch(F, 2)
    cdef limb *constants = R + F.words
    pack_pair(F, R, Q)
    pack_pair(F, constants, curve)
    for i in range(bits):
        combine_loose(F, r + i * F.words, R, R, "0000", "1111", 0b1010, 0b0101)
        packed_double(F, R, constants)


cdef void packed_fixed_ladder(
    const field *F, limb *points, const limb *masks, size_t bits, const limb *doublings
) noexcept nogil:
    """`packed_three_point_ladder`, given the `packed_doublings` of Q."""
    cdef size_t i
    cdef limb *kept = scratch(F, 3)
    cdef limb *moved = kept + F.words
    cdef limb *turned = kept + 2 * F.words
    cdef limb previous = 0
    pack_pair(F, kept, points)
    pack_pair(F, moved, points + 2 * F.words)
    for i in range(bits):
        if masks[i] != previous:
            kept, moved, previous = moved, kept, masks[i]
        packed_sums(F, moved, moved)
        mul_two(F, moved, moved, doublings + i * F.words)  # V, U
        shuffle(F, turned, kept, kept, "1010")
        combine_loose(F, moved, moved, moved, "1111", "0000", 0b0101, 0b1010)
        sqr(F, moved, moved)
        mul_two(F, moved, moved, turned)
    unpack_pair(F, points, moved if previous else kept)
