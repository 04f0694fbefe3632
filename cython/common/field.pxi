# Fields and their elements. kernels/field.h describes the interface.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from sys import byteorder

cdef extern from "kernels/field.h" nogil:
    ctypedef uint64_t limb
    enum:
        FIELD_MAX_LIMBS

    ctypedef struct field:
        size_t words
        unsigned lanes
        void (*load)(const field *F, limb *r, const limb *plain) noexcept nogil
        void (*store)(const field *F, limb *plain, const limb *a) noexcept nogil
        size_t limbs
        const field *base
        size_t digits
        limb *p
        limb *p_plus_one
        limb *twice_p
        limb *r_squared
        limb p_negated_inverse

    size_t field_mulx_digits(size_t bits)
    size_t field_ifma_digits(size_t bits)
    void field_init_portable(field *F)
    void field_init_mulx(field *F)
    void field_init_ifma(field *F)
    void field_init_quadratic(field *F, const field *base)
    void field_init_ifma_four(field *F, const field *wide)

    limb *scratch(const field *F, size_t count)
    void mul "field_mul" (const field *F, limb *r, const limb *a, const limb *b)
    void mul_two "field_mul_two" (const field *F, limb *r, const limb *a, const limb *b)
    void sqr "field_sqr" (const field *F, limb *r, const limb *a)
    void add "field_add" (const field *F, limb *r, const limb *a, const limb *b)
    void sub "field_sub" (const field *F, limb *r, const limb *a, const limb *b)
    void add_loose "field_add_loose" (const field *F, limb *r, const limb *a, const limb *b)
    void sub_loose "field_sub_loose" (const field *F, limb *r, const limb *a, const limb *b)
    unsigned zero_lanes "field_zero_lanes" (const field *F, const limb *a)
    void select "field_select" (
        const field *F, limb *r, const limb *a, const limb *b, unsigned mask
    )
    void shuffle "field_shuffle" (
        const field *F, limb *r, const limb *a, const limb *b, const char *map
    )
    void combine "field_combine" (
        const field *F, limb *r, const limb *a, const limb *b,
        const char *first, const char *second, unsigned plus, unsigned minus
    )
    void combine_loose "field_combine_loose" (
        const field *F, limb *r, const limb *a, const limb *b,
        const char *first, const char *second, unsigned plus, unsigned minus
    )
    void field_loosen(field *r, const field *F)
    void copy "field_copy" (const field *F, limb *r, const limb *a, size_t count)
    void clear "field_clear" (const field *F, limb *r, size_t count)

cdef extern from "kernels/inverse.h" nogil:
    void field_invert_one(const field *F, limb *r, const limb *a)

if byteorder != "little":
    raise ImportError("the native backend needs a little-endian machine")

MAX_BITS = 64 * FIELD_MAX_LIMBS


ctypedef struct scalar:
    const unsigned char *data  # little-endian
    size_t bits


cdef inline unsigned scalar_bit(scalar m, size_t i) noexcept nogil:
    return (m.data[i >> 3] >> (i & 7)) & 1 if i < m.bits else 0


cdef inline scalar small_scalar(const limb *m) noexcept nogil:
    """Return the scalar for the word at m, which must outlive it."""
    cdef size_t bits = 0
    while bits < 64 and m[0] >> bits:
        bits += 1
    return scalar(<const unsigned char *>m, bits)


cdef class Scalar:
    """Owns the bytes of a non-negative Python integer, for use without the GIL."""

    cdef bytes data
    cdef scalar value

    def __cinit__(self, m):
        self.value.bits = m.bit_length()
        self.data = m.to_bytes((self.value.bits + 7) // 8, "little")
        self.value.data = self.data


cdef class Elements:
    """Owns consecutive field elements, zero at first."""

    cdef void *block
    cdef limb *data
    cdef size_t words

    def __cinit__(self, size_t words, size_t count):
        self.block = calloc(words * count + 8, sizeof(limb))
        if self.block == NULL:
            raise MemoryError
        self.data = <limb *>((<size_t>self.block + 63) & ~<size_t>63)
        self.words = words

    def __dealloc__(self):
        free(self.block)

    cdef inline limb *at(self, size_t index) noexcept nogil:
        return self.data + index * self.words


cdef void swap(const field *F, limb *a, limb *b, size_t count, unsigned mask) noexcept nogil:
    """Exchange `count` elements at a and b in the lanes of the mask."""
    cdef limb *old = scratch(F, 1)
    cdef size_t i, w = F.words
    if mask == 0:
        return
    for i in range(count):
        copy(F, old, a + i * w, 1)
        select(F, a + i * w, old, b + i * w, mask)
        select(F, b + i * w, b + i * w, old, mask)


cdef void negate(const field *F, limb *r, const limb *a) noexcept nogil:
    cdef limb *zero = scratch(F, 1)
    clear(F, zero, 1)
    sub(F, r, zero, a)


cdef void power(const field *F, limb *r, const limb *a, scalar e) noexcept nogil:
    """r = a^e for e >= 1, with a sliding window if e is long."""
    cdef size_t w = F.words, width = 4 if e.bits > 64 else 1
    cdef limb *odd_powers = scratch(F, 8)
    cdef size_t i, length, window, left = e.bits
    copy(F, odd_powers, a, 1)
    if width > 1:
        sqr(F, r, odd_powers)
        for i in range(1, 8):
            mul(F, odd_powers + i * w, odd_powers + (i - 1) * w, r)
    while left:
        length = min(width, left) if scalar_bit(e, left - 1) else 1
        while length > 1 and not scalar_bit(e, left - length):
            length -= 1
        window = 0
        for i in range(length):
            window = 2 * window + scalar_bit(e, left - 1 - i)
        if left == e.bits:
            copy(F, r, odd_powers + (window >> 1) * w, 1)
        else:
            for i in range(length):
                sqr(F, r, r)
            if window:
                mul(F, r, r, odd_powers + (window >> 1) * w)
        left -= length


cdef void norm(const field *F, limb *r, const limb *a) noexcept nogil:
    """r = the norm, in the base field, of an element of F_p(i)."""
    cdef limb *imaginary_squared = scratch(F.base, 1)
    sqr(F.base, imaginary_squared, a + F.base.words)
    sqr(F.base, r, a)
    add(F.base, r, r, imaginary_squared)


cdef class Field:
    """F_p or F_p(i) for a prime p. Values are integers, or pairs (real, imaginary).

    With `batch`, the field has as many lanes as the CPU offers, which may be one. `four` halves
    eight lanes, where p is short enough. A field is immutable, so threads can share it.
    """

    cdef field wide, prime, quadratic
    cdef const field *F
    cdef readonly object p
    cdef readonly int degree, lanes
    cdef readonly str kernel
    cdef Scalar p_minus_2, half_p
    cdef Elements one

    def __cinit__(self, p, int degree=1, *, bint batch=False, bint four=False):
        if p < 3 or p % 2 == 0 or p.bit_length() > MAX_BITS:
            raise ValueError(f"the native field needs an odd prime of at most {MAX_BITS} bits")
        if degree not in (1, 2) or (degree == 2 and p % 4 != 3):
            raise ValueError("the native field is F_p, or F_p(i) for p = 3 mod 4")
        self.p, self.degree = p, degree
        self.p_minus_2, self.half_p = Scalar(p - 2), Scalar(p >> 1)
        self.kernel = init_kernel(&self.prime, p, batch)
        if four and self.prime.lanes == 8:
            self.wide = self.prime
            field_init_ifma_four(&self.prime, &self.wide)
        self.F = &self.prime
        if degree == 2:
            field_init_quadratic(&self.quadratic, &self.prime)
            self.F = &self.quadratic
        self.lanes = self.F.lanes
        self.one = self.new(1)
        self.load(self.one.data, 1)

    cdef Elements new(self, size_t count):
        return Elements.__new__(Elements, self.F.words, count)

    cdef int load_residues(self, limb *r, list residues) except -1:
        cdef size_t size = 8 * self.prime.limbs
        cdef Elements plain = Elements.__new__(Elements, self.prime.limbs, self.lanes)
        cdef bytes data
        cdef int lane
        for lane in range(self.lanes):
            if lane < len(residues):
                data = (residues[lane] % self.p).to_bytes(size, "little")
            memcpy(plain.at(lane), <const char *>data, size)
        self.prime.load(&self.prime, r, plain.data)
        return 0

    cdef list store_residues(self, const limb *a):
        cdef size_t size = 8 * self.prime.limbs
        cdef Elements plain = Elements.__new__(Elements, self.prime.limbs, self.lanes)
        self.prime.store(&self.prime, plain.data, a)
        return [
            int.from_bytes((<const char *>plain.at(lane))[:size], "little")
            for lane in range(self.lanes)
        ]

    cdef int load_lanes(self, limb *r, values) except -1:
        """Put a value in each lane, repeating the last if there are fewer. Integers embed."""
        if not 1 <= len(values) <= self.lanes:
            raise ValueError(f"{len(values)} values for {self.lanes} lanes")
        if self.degree == 1:
            return self.load_residues(r, list(values))
        pairs = [value if isinstance(value, tuple) else (value, 0) for value in values]
        self.load_residues(r, [real for real, _ in pairs])
        return self.load_residues(r + self.prime.words, [imaginary for _, imaginary in pairs])

    cdef list store_lanes(self, const limb *a):
        """Return the value in each lane."""
        if self.degree == 1:
            return self.store_residues(a)
        return list(zip(self.store_residues(a), self.store_residues(a + self.prime.words)))

    cdef int load(self, limb *r, value) except -1:
        """Put the value in every lane."""
        return self.load_lanes(r, [value])

    cdef object store(self, const limb *a):
        """Return the value in the first lane."""
        return self.store_lanes(a)[0]

    cdef void invert_residue(self, limb *r, const limb *a) noexcept nogil:
        """r = 1 / a in F_p: by a gcd in one lane, and by Fermat's theorem in several."""
        if self.lanes == 1:
            field_invert_one(&self.prime, r, a)
        else:
            power(&self.prime, r, a, self.p_minus_2.value)

    cdef void invert(self, limb *r, const limb *a) noexcept nogil:
        """r = 1 / a, and 0 for 0."""
        cdef const field *B = &self.prime
        cdef limb *inverse_norm = scratch(B, 1)
        if self.degree == 1:
            self.invert_residue(r, a)
            return
        norm(self.F, inverse_norm, a)
        self.invert_residue(inverse_norm, inverse_norm)
        mul(B, r, a, inverse_norm)
        mul(B, r + B.words, a + B.words, inverse_norm)
        negate(B, r + B.words, r + B.words)

    cdef unsigned nonsquare_lanes(self, const limb *a) noexcept nogil:
        """Return the mask of the lanes that hold a non-square.

        One lane takes Jacobi's symbol, which the square R does not change; several take Euler's
        criterion.
        """
        cdef const field *B = &self.prime
        cdef limb *symbol = scratch(B, 2)
        if self.degree == 1:
            copy(B, symbol, a, 1)
        else:
            norm(self.F, symbol, a)
        if B.lanes == 1:
            copy(B, symbol + B.words, B.p, 1)
            return binary_jacobi(symbol, symbol + B.words, B.words) < 0
        power(B, symbol, symbol, self.half_p.value)
        add(B, symbol, symbol, self.one.data)
        return zero_lanes(B, symbol)

    cdef list quotients(self, const limb *pair):
        """Return X / Z for the pair (X, Z) in each lane, or None where Z = 0."""
        cdef Elements quotient = self.new(1)
        cdef unsigned infinite = zero_lanes(self.F, pair + self.F.words)
        with nogil:
            self.invert(quotient.data, pair + self.F.words)
            mul(self.F, quotient.data, quotient.data, pair)
        values = self.store_lanes(quotient.data)
        return [None if infinite >> lane & 1 else x for lane, x in enumerate(values)]
