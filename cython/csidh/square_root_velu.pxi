# Isogenies of large degree from baby and giant steps, as in sage/curves/square_root_velu.py.
#
# The resultant is taken as the product over all pairs of a giant and a baby step, which is the
# cheapest way at CSIDH's degrees. For a point with sums (y, z), write Y = y^2 and W = z^2. A pair
# then contributes W_i alpha_j + Y_i beta_j +- (y_i z_i) gamma_j to the image's X and Z, where
#
#     alpha_j = Y g_j - W a_j,    beta_j = W g_j - Y d_j,    gamma_j = (y z) t_j,
#
# and, for the Edwards curve (a : d), a_j = a (W_j - Y_j), d_j = d (W_j - Y_j),
# g_j = (a - d) Y_j + a_j and t_j = 2 (a - d) y_j z_j.


ctypedef struct split_kernel:
    size_t babies, giants, others
    limb *baby  # (g, a, d, t) for each of 1, 3, ..., 2b - 1
    limb *giant  # (Y, W, y z) for each of 2b, 6b, 10b, ...
    limb *other  # the sums of the points that no pair reaches: 2, 4, 6, ...


cdef unsigned best_baby_steps(limb ell) noexcept:
    """Return the b that makes the curve and one evaluation cheapest, or 0 for plain Velu."""
    cdef limb b = 1, giants, cost, d = ell // 2, least = 12 * d, best = 0
    while 2 * b * b <= 2 * d:
        giants = d // (2 * b)
        cost = 20 + 18 * b + 9 * giants + 11 * b * giants + 12 * (d - 2 * b * giants)
        if giants and cost < least:
            least, best = cost, b
        b += 1
    return best


cdef void odd_multiples(
    const field *F, limb *r, const limb *P, const limb *twice_P, size_t count
) noexcept nogil:
    """r = P, [3]P, [5]P, ..."""
    cdef size_t i, size = 2 * F.words
    copy(F, r, P, 2)
    for i in range(1, count):
        x_add(F, r + i * size, r + (i - 1) * size, twice_P, r + (i - 2) * size if i > 1 else r)


cdef void squared_sums(const field *F, limb *r, const limb *P) noexcept nogil:
    """r = (Y, W, y z)."""
    cdef limb *sums = scratch(F, 2)
    point_sums(F, sums, P)
    sqr(F, r, sums)
    sqr(F, r + F.words, sums + F.words)
    mul(F, r + 2 * F.words, sums, sums + F.words)


cdef void baby_constants(const field *F, limb *r, const limb *P, const limb *curve) noexcept nogil:
    """r = (g, a, d, t)."""
    cdef size_t w = F.words
    cdef limb *squares = scratch(F, 3)
    squared_sums(F, squares, P)
    sub_loose(F, squares + w, squares + w, squares)
    mul(F, r + w, squares + w, curve)
    mul(F, r + 2 * w, squares + w, curve + w)
    sub(F, r + 2 * w, r + w, r + 2 * w)
    mul(F, r, squares, curve + w)
    add(F, r, r, r + w)
    mul(F, r + 3 * w, squares + 2 * w, curve + w)
    add(F, r + 3 * w, r + 3 * w, r + 3 * w)


cdef split_kernel split_the_kernel(
    const field *F, limb *room, const limb *K, limb ell, size_t b, const limb *curve
) noexcept nogil:
    """Prepare the kernel of K in `room`, followed by the points of its longest list.

    4 * ell elements are always enough.
    """
    cdef size_t i, w = F.words, d = ell // 2
    cdef split_kernel S
    cdef limb *twice_K = scratch(F, 6)
    cdef limb *giant = twice_K + 2 * w
    cdef limb *stride = twice_K + 4 * w
    cdef limb *points
    S.babies, S.giants, S.others = b, d // (2 * b), d % (2 * b)
    S.baby = room
    S.giant = S.baby + 4 * b * w
    S.other = S.giant + 3 * S.giants * w
    points = S.other + 2 * S.others * w
    x_double(F, twice_K, K, curve)
    odd_multiples(F, points, K, twice_K, b)
    for i in range(b):
        baby_constants(F, S.baby + 4 * i * w, points + 2 * i * w, curve)
    if b % 2:
        x_double(F, giant, points + (b - 1) * w, curve)
    else:
        x_add(F, giant, points + b * w, points + (b - 2) * w, twice_K)
    x_double(F, stride, giant, curve)
    odd_multiples(F, points, giant, stride, S.giants)
    for i in range(S.giants):
        squared_sums(F, S.giant + 3 * i * w, points + 2 * i * w)
    if S.others:
        kernel_points(F, points, S.other, twice_K, S.others, curve)
    return S


cdef inline void cross_difference(
    const field *F, limb *r, const limb *a, const limb *b, const limb *c, const limb *d, limb *spare
) noexcept nogil:
    """r = a b - c d, loose."""
    mul(F, r, a, b)
    mul(F, spare, c, d)
    sub_loose(F, r, r, spare)


cdef void split_kernel_products(const field *F, limb *products, split_kernel S) noexcept nogil:
    """Multiply `products` by (B_y, B_z): the pairs' values at x = 1 and x = -1, and the others."""
    cdef size_t i, j, w = F.words
    cdef limb *term = scratch(F, 2)
    cdef limb *giant
    cdef limb *baby
    for i in range(S.giants):
        giant = S.giant + 3 * i * w
        for j in range(S.babies):
            baby = S.baby + 4 * j * w
            cross_difference(F, term, giant, baby, giant + w, baby + w, term + w)
            mul(F, products, products, term)
            cross_difference(F, term, giant + w, baby, giant, baby + 2 * w, term + w)
            mul(F, products + w, products + w, term)
    for i in range(S.others):
        mul(F, products, products, S.other + 2 * i * w)
        mul(F, products + w, products + w, S.other + (2 * i + 1) * w)


cdef void evaluate_split_kernel(const field *F, limb *P, split_kernel S) noexcept nogil:
    """Replace P by its image."""
    cdef size_t i, j, w = F.words
    cdef limb *own = scratch(F, 11)
    cdef limb *alpha = own + 3 * w
    cdef limb *beta = own + 4 * w
    cdef limb *gamma = own + 5 * w
    cdef limb *even = own + 6 * w
    cdef limb *odd = own + 7 * w
    cdef limb *total = own + 8 * w
    cdef limb *products = own + 9 * w
    cdef limb *giant
    cdef limb *baby
    squared_sums(F, own, P)
    for j in range(S.babies):
        baby = S.baby + 4 * j * w
        cross_difference(F, alpha, own, baby, own + w, baby + w, total)
        cross_difference(F, beta, own + w, baby, own, baby + 2 * w, total)
        mul(F, gamma, own + 2 * w, baby + 3 * w)
        for i in range(S.giants):
            giant = S.giant + 3 * i * w
            mul(F, even, giant + w, alpha)
            mul(F, odd, giant, beta)
            add(F, even, even, odd)
            mul(F, odd, giant + 2 * w, gamma)
            if i == j == 0:
                add_loose(F, products, even, odd)
                sub_loose(F, products + w, even, odd)
            else:
                add_loose(F, total, even, odd)
                sub_loose(F, odd, even, odd)
                mul(F, products, products, total)
                mul(F, products + w, products + w, odd)
    if S.others:
        evaluate_odd(F, P, S.other, S.others)
    for i in range(2):
        sqr(F, total, products + i * w)
        mul(F, P + i * w, P + i * w, total)
