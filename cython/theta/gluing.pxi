# The gluing, with the multiples of T1 and T2 taken on the two curves, where doubling is cheapest.
#
# A point with x(T) = X / Z lies on the twist B y^2 = f(x) with y(T) = 1. On its short Weierstrass
# model, a point is (X, Y, Z, a Z^4) in Jacobian coordinates, which tell K - T from K + T.


cdef void to_jacobian(
    const field *F, limb *J, limb *frame, const limb *T, const limb *third, const limb *one
) noexcept nogil:
    """Given A / 3, write T, and the `frame` (s, s A / 3) in which s (x + A / 3) = X / Z^2."""
    cdef size_t w = F.words
    cdef limb *t = scratch(F, 3)
    cdef limb *A = t + w
    cdef limb *g = t + 2 * w
    add(F, A, third, third)
    add(F, A, A, third)
    mul(F, t, A, T + w)
    add(F, t, t, T)
    mul(F, t, t, T)
    sqr(F, g, T + w)
    add(F, g, g, t)
    mul(F, g, g, T)  # Z^3 f(x)
    mul(F, frame, g, T + w)  # s = Z^4 f(x)
    mul(F, frame + w, frame, third)
    mul(F, J, g, T)
    add(F, J, J, frame + w)
    sqr(F, J + w, g)
    copy(F, J + 2 * w, one, 1)
    mul(F, g, A, third)
    sub(F, g, one, g)
    sqr(F, t, frame)
    mul(F, J + 3 * w, g, t)


cdef void jacobian_double(const field *F, limb *J) noexcept nogil:
    """4M + 4S."""
    cdef size_t w = F.words
    cdef limb *M = scratch(F, 3)
    cdef limb *S = M + w
    cdef limb *U = M + 2 * w
    sqr(F, S, J)
    add(F, M, S, S)
    add(F, M, M, S)
    add_loose(F, M, M, J + 3 * w)
    add_loose(F, S, J + w, J + w)
    mul(F, J + 2 * w, J + 2 * w, S)
    sqr(F, U, J + w)
    add(F, U, U, U)
    add_loose(F, S, J, J)
    mul(F, S, S, U)  # 4 X Y^2
    sqr(F, U, U)
    add(F, U, U, U)  # 8 Y^4
    sqr(F, J, M)
    sub(F, J, J, S)
    sub(F, J, J, S)
    sub_loose(F, S, S, J)
    mul(F, S, S, M)
    sub(F, J + w, S, U)
    add_loose(F, U, U, U)
    mul(F, J + 3 * w, J + 3 * w, U)


cdef void from_jacobian(
    const field *F, limb *P, const limb *X, const limb *ZZ, const limb *frame
) noexcept nogil:
    cdef limb *t = scratch(F, 1)
    mul(F, t, ZZ, frame + F.words)
    sub(F, P, X, t)
    mul(F, P + F.words, ZZ, frame)


cdef void sum_and_difference(
    const field *F, limb *minus, limb *plus, const limb *K, const limb *T, const limb *frame
) noexcept nogil:
    """Write x(K - T) and x(K + T), for different Jacobian points."""
    cdef size_t w = F.words
    cdef limb *U1 = scratch(F, 6)
    cdef limb *U2 = U1 + w
    cdef limb *S1 = U1 + 2 * w
    cdef limb *S2 = U1 + 3 * w
    cdef limb *t = U1 + 4 * w
    cdef limb *ZZ = U1 + 5 * w
    sqr(F, t, T + 2 * w)
    mul(F, U1, K, t)
    mul(F, S1, K + w, t)
    mul(F, S1, S1, T + 2 * w)
    sqr(F, ZZ, K + 2 * w)
    mul(F, U2, T, ZZ)
    mul(F, S2, T + w, ZZ)
    mul(F, S2, S2, K + 2 * w)
    mul(F, ZZ, ZZ, t)
    sub_loose(F, t, U1, U2)
    sqr(F, t, t)
    mul(F, ZZ, ZZ, t)
    add_loose(F, U1, U1, U2)
    mul(F, U1, U1, t)
    add_loose(F, t, S1, S2)
    sqr(F, t, t)
    sub(F, t, t, U1)
    from_jacobian(F, minus, t, ZZ, frame)
    sub_loose(F, t, S1, S2)
    sqr(F, t, t)
    sub(F, t, t, U1)
    from_jacobian(F, plus, t, ZZ, frame)


cdef void translation(const field *F, limb *G, const limb *P) noexcept nogil:
    """Write the four entries of G(x) for a point of order 4, and then their denominator."""
    cdef size_t w = F.words
    cdef limb *t = scratch(F, 2)
    cdef unsigned over_origin
    sqr(F, t, P)
    sqr(F, t + w, P + w)
    add(F, G, t, t + w)
    sub(F, G + 4 * w, t, t + w)
    over_origin = zero_lanes(F, G + 4 * w)
    mul(F, G + 2 * w, P, P + w)
    add(F, G + 2 * w, G + 2 * w, G + 2 * w)
    negate(F, G + w, G + 2 * w)
    clear(F, t, 1)
    select(F, G, G, t, over_origin)
    negate(F, G + 3 * w, G)
    select(F, G + w, G + w, P, over_origin)
    select(F, G + 2 * w, G + 2 * w, P, over_origin)
    select(F, G + 4 * w, G + 4 * w, P + w, over_origin)


cdef void translate_row(
    const field *F, limb *r, const limb *row, const limb *G, size_t stride
) noexcept nogil:
    """Multiply by G (x) 1 for a stride of 2, and by 1 (x) G for 1, leaving out the denominator."""
    cdef size_t i, low, w = F.words
    cdef limb *t = scratch(F, 5)
    for i in range(4):
        low = i & ~stride
        mul(F, t + i * w, row + low * w, G + (i != low) * w)
        mul(F, t + 4 * w, row + (low + stride) * w, G + (2 + (i != low)) * w)
        add(F, t + i * w, t + i * w, t + 4 * w)
    copy(F, r, t, 4)


cdef void scale_row(const field *F, limb *row, const limb *factor) noexcept nogil:
    cdef size_t i
    for i in range(4):
        mul(F, row + i * F.words, row + i * F.words, factor)


cdef void basis_change(const field *F, limb *N, const limb *G, const limb *one) noexcept nogil:
    """Write N up to scale, from the `translation`s G1, G1', G2 and G2'."""
    cdef size_t i, j, w = F.words
    cdef limb *t = scratch(F, 4)
    clear(F, N, 4)
    copy(F, N, one, 1)
    for j in range(2):
        translate_row(F, t, N, G + 10 * j * w, 2)
        translate_row(F, t, t, G + (10 * j + 5) * w, 1)
        scale_row(F, N, G + (10 * j + 4) * w)
        scale_row(F, N, G + (10 * j + 9) * w)
        for i in range(4):
            add(F, N + i * w, N + i * w, t + i * w)
    translate_row(F, N + 4 * w, N, G + 15 * w, 1)
    scale_row(F, N, G + 19 * w)
    for j in range(2):
        translate_row(F, N + (8 + 4 * j) * w, N + 4 * j * w, G, 2)
        scale_row(F, N + 4 * j * w, G + 4 * w)


cdef void to_theta(const field *F, limb *r, const limb *pair, const limb *N) noexcept nogil:
    cdef size_t i, j, w = F.words
    cdef limb *column = scratch(F, 5)
    cdef limb *t = column + 4 * w
    for i in range(4):
        mul(F, column + i * w, pair + (i >> 1) * w, pair + (2 + (i & 1)) * w)
    for i in range(4):
        mul(F, r + i * w, N + 4 * i * w, column)
        for j in range(1, 4):
            mul(F, t, N + (4 * i + j) * w, column + j * w)
            add(F, r + i * w, r + i * w, t)


cdef unsigned glued_surface(
    const field *F, limb *dual, limb *over_J, const limb *K, const limb *N
) noexcept nogil:
    """From the pairs K1 and K2, write Delta, 1 / J1 and 1 / J2. Return the lanes that fail."""
    cdef size_t j, w = F.words
    cdef limb *u = scratch(F, 8)
    cdef limb *v = u + 4 * w
    for j in range(2):
        to_theta(F, u + 4 * j * w, K + 4 * j * w, N)
        theta_square(F, u + 4 * j * w, u + 4 * j * w)
        hadamard(F, u + 4 * j * w, False)
    mul(F, dual, u, v)
    mul(F, dual + w, u + w, v)
    mul(F, dual + 2 * w, u, v + 2 * w)
    clear(F, dual + 3 * w, 1)
    for j in range(2):
        mul(F, over_J + j * w, u + 2 * w, dual)
        mul(F, over_J + (2 + j) * w, u, dual + 2 * w)
        mul(F, over_J + (4 + 2 * j) * w, v + w, dual)
        mul(F, over_J + (5 + 2 * j) * w, v, dual + w)
    return (
        ~(zero_lanes(F, u + 3 * w) & zero_lanes(F, v + 3 * w))
        | any_zero(F, dual, 3) | zero_lanes(F, u + 2 * w)
    )


cdef void glue_axis_point(
    const field *F, limb *r, const limb *P, const limb *N, const limb *dual, const limb *one
) noexcept nogil:
    """Write the image of (P, 0)."""
    cdef size_t w = F.words
    cdef limb *t = scratch(F, 4)
    copy(F, t, P, 2)
    copy(F, t + 2 * w, one, 1)
    clear(F, t + 3 * w, 1)
    to_theta(F, r, t, N)
    mul(F, t, dual + w, dual + 2 * w)
    mul(F, t + w, dual, dual + 2 * w)
    mul(F, t + 2 * w, dual, dual + w)
    theta_evaluate(F, r, t)
