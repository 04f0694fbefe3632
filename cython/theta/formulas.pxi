# Theta points, as in sage/curves/theta: four consecutive elements, in every lane at once.
# A point may be loose, since every use of it begins with a square.
# A field with four lanes holds one point in an element: see packed.pxi.


cdef void hadamard(const field *F, limb *v, bint loose) noexcept nogil:
    cdef size_t w = F.words
    if is_packed(F):
        packed_hadamard(F, v)
        return
    cdef limb *t = scratch(F, 4)
    add(F, t, v, v + w)
    sub(F, t + w, v, v + w)
    add(F, t + 2 * w, v + 2 * w, v + 3 * w)
    sub(F, t + 3 * w, v + 2 * w, v + 3 * w)
    if loose:
        add_loose(F, v, t, t + 2 * w)
        add_loose(F, v + w, t + w, t + 3 * w)
        sub_loose(F, v + 2 * w, t, t + 2 * w)
        sub_loose(F, v + 3 * w, t + w, t + 3 * w)
    else:
        add(F, v, t, t + 2 * w)
        add(F, v + w, t + w, t + 3 * w)
        sub(F, v + 2 * w, t, t + 2 * w)
        sub(F, v + 3 * w, t + w, t + 3 * w)


cdef inline void theta_square(const field *F, limb *r, const limb *v) noexcept nogil:
    cdef size_t i
    for i in range(point_size(F)):
        sqr(F, r + i * F.words, v + i * F.words)


cdef inline void theta_times(const field *F, limb *r, const limb *v) noexcept nogil:
    cdef size_t i
    for i in range(point_size(F)):
        mul(F, r + i * F.words, r + i * F.words, v + i * F.words)


cdef unsigned any_zero(const field *F, const limb *v, size_t count) noexcept nogil:
    cdef unsigned lanes = 0
    cdef size_t i
    for i in range(count):
        lanes |= zero_lanes(F, v + i * F.words)
    return lanes


cdef inline unsigned has_zero(const field *F, const limb *v) noexcept nogil:
    """Return the mask of the points with a zero coordinate."""
    return zero_lanes(F, v) != 0 if is_packed(F) else any_zero(F, v, 4)


cdef unsigned equal_products(
    const field *F, const limb *a, const limb *b, const limb *c, const limb *d
) noexcept nogil:
    """Return the lanes in which a b = c d."""
    cdef limb *t = scratch(F, 2)
    mul(F, t, a, b)
    mul(F, t + F.words, c, d)
    sub(F, t, t, t + F.words)
    return zero_lanes(F, t)


cdef void theta_reciprocal(const field *F, limb *r, const limb *v) noexcept nogil:
    cdef size_t w = F.words
    if is_packed(F):
        packed_reciprocal(F, r, v)
        return
    cdef limb *t = scratch(F, 2)
    mul(F, t, v, v + w)
    mul(F, t + w, v + 2 * w, v + 3 * w)
    mul(F, r, v + w, t + w)
    mul(F, r + w, v, t + w)
    mul(F, r + 2 * w, v + 3 * w, t)
    mul(F, r + 3 * w, v + 2 * w, t)


cdef void theta_double(const field *F, limb *P, const limb *constants) noexcept nogil:
    """`constants` holds 1 / O and 1 / HS(O)."""
    theta_square(F, P, P)
    hadamard(F, P, True)
    theta_square(F, P, P)
    theta_times(F, P, constants + point_size(F) * F.words)
    hadamard(F, P, True)
    theta_times(F, P, constants)


cdef void theta_evaluate(const field *F, limb *P, const limb *over_dual) noexcept nogil:
    theta_square(F, P, P)
    hadamard(F, P, True)
    theta_times(F, P, over_dual)
    hadamard(F, P, True)


cdef unsigned dual_null(
    const field *F, limb *dual, limb *over_dual, const limb *u, const limb *v
) noexcept nogil:
    """Write Delta and 1 / Delta, and return the mask of the kernels that are isotropic."""
    cdef size_t w = F.words
    if is_packed(F):
        return packed_dual_null(F, dual, over_dual, u, v)
    cdef limb *t = scratch(F, 2)
    mul(F, t, u, v + w)
    mul(F, t + w, u + w, v)
    mul(F, dual, t, v)
    mul(F, dual + w, t + w, v + w)
    mul(F, dual + 2 * w, t, v + 2 * w)
    mul(F, dual + 3 * w, t + w, v + 3 * w)
    mul(F, t, v + 2 * w, v + 3 * w)
    mul(F, over_dual, u + w, t)
    mul(F, over_dual + w, u, t)
    copy(F, over_dual + 2 * w, dual + 3 * w, 1)
    copy(F, over_dual + 3 * w, dual + 2 * w, 1)
    return equal_products(F, u + 2 * w, dual + 3 * w, u + 3 * w, dual + 2 * w)


cdef unsigned theta_step(
    const field *F, limb *dual, limb *over_dual, limb *u, bint is_last
) noexcept nogil:
    """Write Delta and 1 / Delta from the two points at u, and return the lanes that fail."""
    cdef limb *v = u + point_size(F) * F.words
    theta_square(F, u, u)
    hadamard(F, u, False)
    theta_square(F, v, v)
    hadamard(F, v, False)
    cdef unsigned isotropic = dual_null(F, dual, over_dual, u, v)
    return has_zero(F, dual) | (0 if is_last else ~isotropic)
