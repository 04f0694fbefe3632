# Isogenies of odd degree 2d + 1, as in sage/curves/costello_hisil.py and image_curve.py.


cdef void kernel_points(
    const field *F, limb *kernel, limb *sums, const limb *K, size_t d, const limb *curve
) noexcept nogil:
    """Write K, ..., [d]K to `kernel`, and their `point_sums` to `sums`."""
    cdef size_t i, w = F.words, size = 2 * F.words
    copy(F, kernel, K, 2)
    point_sums(F, sums, kernel)
    for i in range(1, d):
        if i == 1:
            x_double_from_sums(F, kernel + size, sums + w, sums, curve)
        else:
            x_add_from_sums(
                F, kernel + i * size, sums + (i - 1) * size, sums, kernel + (i - 2) * size
            )
        point_sums(F, sums + i * size, kernel + i * size)


cdef void evaluate_odd(const field *F, limb *P, const limb *sums, size_t d) noexcept nogil:
    """Replace P by its image: equations (3) and (4) of Heo et al."""
    cdef size_t i, w = F.words
    cdef limb *own = scratch(F, 7)
    cdef limb *u = own + 2 * w
    cdef limb *v = own + 3 * w
    cdef limb *total = own + 4 * w
    cdef limb *products = own + 5 * w
    point_sums(F, own, P)
    for i in range(d):
        mul(F, u, own, sums + (2 * i + 1) * w)
        mul(F, v, own + w, sums + 2 * i * w)
        if i == 0:
            add_loose(F, products, u, v)
            sub_loose(F, products + w, u, v)
        else:
            add_loose(F, total, u, v)
            sub_loose(F, v, u, v)
            mul(F, products, products, total)
            mul(F, products + w, products + w, v)
    for i in range(2):
        sqr(F, u, products + i * w)
        mul(F, P + i * w, P + i * w, u)


cdef void moody_shumow(
    const field *F, limb *curve, const limb *products, limb degree
) noexcept nogil:
    """Replace the curve by its image, given the products (B_y, B_z) of the kernel's sums."""
    cdef size_t i, w = F.words
    cdef limb *eighth = scratch(F, 1)
    sub(F, curve + w, curve, curve + w)  # (a, d)
    for i in range(2):
        sqr(F, eighth, products + (1 - i) * w)
        sqr(F, eighth, eighth)
        sqr(F, eighth, eighth)
        power(F, curve + i * w, curve + i * w, small_scalar(&degree))
        mul(F, curve + i * w, curve + i * w, eighth)
    sub(F, curve + w, curve, curve + w)


cdef void image_by_meyer_reith(
    const field *F, limb *curve, const limb *sums, size_t d
) noexcept nogil:
    cdef size_t i, w = F.words
    cdef limb *products = scratch(F, 2)
    copy(F, products, sums, 2)
    for i in range(1, d):
        mul(F, products, products, sums + 2 * i * w)
        mul(F, products + w, products + w, sums + (2 * i + 1) * w)
    moody_shumow(F, curve, products, 2 * d + 1)


cdef void extend_product(const field *F, limb *end, const limb *X, const limb *Z) noexcept nogil:
    """Multiply a polynomial by Z w + X, keeping the two lowest coefficients, at `end`."""
    cdef limb *term = scratch(F, 1)
    mul(F, term, end, Z)
    mul(F, end + F.words, end + F.words, X)
    add(F, end + F.words, end + F.words, term)
    mul(F, end, end, X)


cdef void square_product(const field *F, limb *end) noexcept nogil:
    """Square a polynomial, keeping the two lowest coefficients."""
    mul(F, end + F.words, end + F.words, end)
    add(F, end + F.words, end + F.words, end + F.words)
    sqr(F, end, end)


cdef void image_by_castryck(
    const field *F, limb *curve, const limb *kernel, size_t d
) noexcept nogil:
    cdef size_t i, w = F.words
    cdef limb *low = scratch(F, 6)  # c_0, c_1
    cdef limb *high = low + 2 * w  # c_top, c_penultimate
    cdef limb *bracket = low + 4 * w
    cdef limb *term = low + 5 * w
    copy(F, low, kernel, 2)
    copy(F, high, kernel + w, 1)
    copy(F, high + w, kernel, 1)
    for i in range(1, d):
        extend_product(F, low, kernel + 2 * i * w, kernel + (2 * i + 1) * w)
        extend_product(F, high, kernel + (2 * i + 1) * w, kernel + 2 * i * w)
    square_product(F, low)
    square_product(F, high)
    to_coefficient(F, curve, curve)
    mul(F, bracket, low, high + w)
    mul(F, term, low + w, high)
    sub(F, bracket, bracket, term)
    mul(F, bracket, bracket, curve + w)
    mul(F, curve, curve, low)
    mul(F, curve, curve, high)
    for i in range(3):
        sub(F, curve, curve, bracket)
    sqr(F, term, high)
    mul(F, curve + w, curve + w, term)
    to_doubling_constants(F, curve, curve)


cdef void constants_from_two_torsion(const field *F, limb *curve, const limb *T) noexcept nogil:
    cdef limb *sums = scratch(F, 2)
    point_sums(F, sums, T)
    sqr(F, curve, sums)
    sqr(F, curve + F.words, sums + F.words)
    sub(F, curve + F.words, curve, curve + F.words)
