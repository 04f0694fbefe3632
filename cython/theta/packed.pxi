# The formulas of a chain for a theta point that is packed into one element, a coordinate a lane.


cdef inline bint is_packed(const field *F) noexcept nogil:
    return F.lanes == 4


cdef inline size_t point_size(const field *F) noexcept nogil:
    """Return the elements of a theta point."""
    return 1 if is_packed(F) else 4


cdef inline void packed_hadamard(const field *F, limb *v) noexcept nogil:
    combine(F, v, v, v, "0022", "1133", 0b0101, 0b1010)
    combine(F, v, v, v, "0101", "2323", 0b0011, 0b1100)


cdef void packed_reciprocal(const field *F, limb *r, const limb *v) noexcept nogil:
    cdef limb *neighbours = scratch(F, 1)
    shuffle(F, neighbours, v, v, "1032")
    mul(F, r, v, neighbours)
    shuffle(F, r, r, r, "2200")
    mul(F, r, r, neighbours)


cdef bint packed_dual_null(
    const field *F, limb *dual, limb *over_dual, const limb *u, const limb *v
) noexcept nogil:
    """`dual_null` for packed points."""
    cdef limb *t = scratch(F, 2)
    cdef limb *other = t + F.words
    shuffle(F, t, u, v, "01jj")
    shuffle(F, other, v, v, "1033")
    mul(F, t, t, other)  # u0 v1, u1 v0, v2 v3
    shuffle(F, other, t, t, "0101")
    mul(F, dual, other, v)
    shuffle(F, t, t, dual, "22kj")
    shuffle(F, other, u, u, "1023")
    mul(F, t, t, other)  # u1 v2 v3, u0 v2 v3, u2 Delta_3, u3 Delta_2
    shuffle(F, over_dual, t, dual, "01kj")
    combine(F, t, t, t, "2222", "3333", 0, 0b1111)
    return zero_lanes(F, t) != 0
