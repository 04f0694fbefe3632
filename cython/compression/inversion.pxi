# Batched partial inversion, as in sage/fields/inversion.py. Each lane runs a batch of its own.


cdef list in_lanes(Field K, items):
    """Split a sequence into groups with an item for each lane."""
    return [items[start : start + K.lanes] for start in range(0, len(items), K.lanes)]


cdef int load_columns(Field K, limb *r, rows) except -1:
    """Give each lane a row of values, which become consecutive elements."""
    cdef size_t i
    for i, column in enumerate(zip(*rows, strict=True)):
        K.load_lanes(r + i * K.F.words, column)
    return 0


cdef list store_fractions(Field K, const limb *pairs, size_t count, size_t lanes):
    """Return, for each of the first lanes, `count` consecutive pairs (numerator, denominator)."""
    cdef size_t i, w = K.F.words
    columns = [
        list(zip(K.store_lanes(pairs + 2 * i * w), K.store_lanes(pairs + (2 * i + 1) * w)))
        for i in range(count)
    ]
    return list(zip(*columns))[:lanes]


cdef void conjugate(const field *F, limb *r, const limb *a) noexcept nogil:
    copy(F, r, a, 1)
    negate(F.base, r + F.base.words, r + F.base.words)


cdef void invert_together(Field K, limb *elements, limb *products, size_t n) noexcept nogil:
    """Replace n >= 1 nonzero elements of the prime field by their inverses: Montgomery's trick."""
    cdef const field *B = &K.prime
    cdef size_t k, w = B.words
    cdef limb *inverse = scratch(B, 2)
    cdef limb *own = inverse + w
    copy(B, products, elements, 1)
    for k in range(1, n):
        mul(B, products + k * w, products + (k - 1) * w, elements + k * w)
    power(B, inverse, products + (n - 1) * w, K.p_minus_2.value)
    for k in reversed(range(1, n)):
        mul(B, own, inverse, products + (k - 1) * w)
        mul(B, inverse, inverse, elements + k * w)
        copy(B, elements + k * w, own, 1)
    copy(B, elements, inverse, 1)


cdef void divide_together(Field K, limb *pairs, limb *norms, size_t n) noexcept nogil:
    """Replace X by X / Z in n pairs (X, Z), or by 0 if Z = 0. `norms` holds 2n residues."""
    cdef const field *F = K.F
    cdef const field *B = &K.prime
    cdef size_t k, w = B.words
    cdef limb *inverse = scratch(F, 1)
    cdef limb *den
    for k in range(n):
        den = norms + k * w
        norm(F, den, pairs + (2 * k + 1) * F.words)
        select(B, den, den, K.one.data, zero_lanes(B, den))
    invert_together(K, norms, norms + n * w, n)
    for k in range(n):
        conjugate(F, inverse, pairs + (2 * k + 1) * F.words)
        mul(B, inverse, inverse, norms + k * w)
        mul(B, inverse + w, inverse + w, norms + k * w)
        mul(F, pairs + 2 * k * F.words, pairs + 2 * k * F.words, inverse)


cdef class Divider:
    """backends/batching.py."""

    cdef Field field
    cdef readonly int lanes

    def __cinit__(self, p):
        self.field = Field(p, 2, batch=True)
        self.lanes = self.field.lanes

    def quotients(self, fractions):
        cdef Field K = self.field
        groups = in_lanes(K, fractions)
        cdef size_t k, n = len(groups)
        cdef Elements pairs = K.new(2 * n), norms = K.new(n)
        if n == 0:
            return []
        for k in range(n):
            load_columns(K, pairs.at(2 * k), groups[k])
        with nogil:
            divide_together(K, pairs.data, norms.data, n)
        results = []
        for k in range(n):
            infinite = zero_lanes(K.F, pairs.at(2 * k + 1))
            values = K.store_lanes(pairs.at(2 * k))[: len(groups[k])]
            results += [None if infinite >> lane & 1 else x for lane, x in enumerate(values)]
        return results
