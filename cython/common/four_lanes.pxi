# One computation over F_p(i) in four lanes: its independent products run side by side.
#
# A value that is not spread over the lanes is the same in each. A packed point is one element with
# (X, Z) in lanes 0 and 1, and a packed curve likewise.


cdef Field four_lanes_for(Field K):
    """Return the field with four lanes for K, which has one, or None if the CPU has no such."""
    cdef Field four = Field(K.p, 2, batch=True, four=True) if K.lanes == 1 else None
    return four if four is not None and four.lanes == 4 else None


cdef void to_lanes(
    Field four, limb *r, Field K, const limb *a, size_t count, size_t stride
) noexcept nogil:
    """Make `count` elements, of which lane k reads those of K at a + k * stride elements."""
    cdef size_t i, lane, limbs = K.prime.limbs, w = K.prime.words
    cdef limb plain[4 * FIELD_MAX_LIMBS]
    for i in range(2 * count):
        for lane in range(4):
            K.prime.store(&K.prime, plain + lane * limbs, a + (i + 2 * lane * stride) * w)
        four.prime.load(&four.prime, r + i * four.prime.words, plain)


cdef void from_lanes(
    Field K, limb *r, Field four, const limb *a, size_t count, size_t stride, size_t lanes
) noexcept nogil:
    """Invert `to_lanes`, for the first few lanes."""
    cdef size_t i, lane, limbs = K.prime.limbs, w = K.prime.words
    cdef limb plain[4 * FIELD_MAX_LIMBS]
    for i in range(2 * count):
        four.prime.store(&four.prime, plain, a + i * four.prime.words)
        for lane in range(lanes):
            K.prime.load(&K.prime, r + (i + 2 * lane * stride) * w, plain + lane * limbs)


cdef inline void pack_pair(const field *F, limb *r, const limb *pair) noexcept nogil:
    shuffle(F, r, pair, pair + F.words, "0h0h")


cdef inline void unpack_pair(const field *F, limb *pair, const limb *a) noexcept nogil:
    shuffle(F, pair + F.words, a, a, "1111")
    shuffle(F, pair, a, a, "0000")
