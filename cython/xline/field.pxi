# F_p(i) for p < 2^127. The prime 2^127 - 1 has its own semi-reduced arithmetic. Any other goes
# through the general kernels, so that small curves run the same loops.

cimport cython
from cpython.long cimport PyLong_AsUnsignedLongLongMask

cdef extern from "kernels/mersenne.h" nogil:
    ctypedef unsigned long long u128
    ctypedef struct fq:
        limb w[4]
    const u128 M127_P

    u128 u128_read(const limb *w)
    void u128_write(limb *w, u128 a)
    u128 m127_add(u128 a, u128 b)
    u128 m127_sub(u128 a, u128 b)
    u128 m127_mul(u128 a, u128 b)
    u128 m127_real(const fq *a)
    u128 m127_imaginary(const fq *a)
    void m127_fq_set(fq *r, u128 real, u128 imaginary)
    bint m127_fq_is_zero(const fq *a)
    void m127_fq_add(fq *r, const fq *a, const fq *b)
    void m127_fq_sub(fq *r, const fq *a, const fq *b)
    void m127_fq_conjugate(fq *r, const fq *a)
    void m127_fq_mul(fq *r, const fq *a, const fq *b)
    void m127_fq_sqr(fq *r, const fq *a)
    void m127_fq_invert(fq *r, const fq *a)

cdef extern from "kernels/mersenne_mulx.h" nogil:
    void m127x_fq_add(fq *r, const fq *a, const fq *b)
    void m127x_fq_sub(fq *r, const fq *a, const fq *b)
    void m127x_fq_mul(fq *r, const fq *a, const fq *b)
    void m127x_fq_sqr(fq *r, const fq *a)

ctypedef struct fq_field:
    const field *general  # null for 2^127 - 1
    bint mulx  # 2^127 - 1 with MULX


cdef inline u128 to_u128(value) except? 0:
    """Return a Python integer modulo 2^128."""
    cdef u128 high = PyLong_AsUnsignedLongLongMask(value >> 64)
    return high << 64 | PyLong_AsUnsignedLongLongMask(value)


cdef inline object from_u128(u128 value):
    return <object><limb>(value >> 64) << 64 | <object><limb>value


cdef inline object least_residue(u128 value):
    return 0 if value == M127_P else from_u128(value)


def semi_add(a, b):
    return from_u128(m127_add(to_u128(a), to_u128(b)))


def semi_sub(a, b):
    return from_u128(m127_sub(to_u128(a), to_u128(b)))


def semi_mul(a, b):
    return from_u128(m127_mul(to_u128(a), to_u128(b)))


cdef inline void fq_add(fq_field F, fq *r, const fq *a, const fq *b) noexcept nogil:
    if F.mulx:
        m127x_fq_add(r, a, b)
    elif F.general == NULL:
        m127_fq_add(r, a, b)
    else:
        add(F.general, r.w, a.w, b.w)


cdef inline void fq_sub(fq_field F, fq *r, const fq *a, const fq *b) noexcept nogil:
    if F.mulx:
        m127x_fq_sub(r, a, b)
    elif F.general == NULL:
        m127_fq_sub(r, a, b)
    else:
        sub(F.general, r.w, a.w, b.w)


cdef inline void fq_mul(fq_field F, fq *r, const fq *a, const fq *b) noexcept nogil:
    if F.mulx:
        m127x_fq_mul(r, a, b)
    elif F.general == NULL:
        m127_fq_mul(r, a, b)
    else:
        mul(F.general, r.w, a.w, b.w)


cdef inline void fq_sqr(fq_field F, fq *r, const fq *a) noexcept nogil:
    if F.mulx:
        m127x_fq_sqr(r, a)
    elif F.general == NULL:
        m127_fq_sqr(r, a)
    else:
        sqr(F.general, r.w, a.w)


cdef inline bint fq_is_zero(fq_field F, const fq *a) noexcept nogil:
    return m127_fq_is_zero(a) if F.general == NULL else zero_lanes(F.general, a.w)


cdef void fq_conjugate(fq_field F, fq *r, const fq *a) noexcept nogil:
    if F.general == NULL:
        m127_fq_conjugate(r, a)
    else:
        r[0] = a[0]
        negate(F.general.base, &r.w[F.general.base.words], &r.w[F.general.base.words])


@cython.final
cdef class QuadraticArithmetic:
    """Moves pairs in and out of `fq`, and has the operations that need a long power.

    Modulo 2^127 - 1 a coordinate may be semi-reduced. Results are least residues.
    """

    cdef fq_field F
    cdef Field general
    cdef Scalar half_p_plus_1

    def __cinit__(self, p):
        if p == from_u128(M127_P):
            self.F.mulx = best_kernel() != "portable"
            return
        self.general = Field(p, 2)
        self.F.general = self.general.F
        self.half_p_plus_1 = Scalar((p + 1) // 2)
        if p.bit_length() > 127 or self.general.F.words > 4:
            raise ValueError("the native x-line needs p < 2^127")

    cdef int load(self, fq *r, value) except -1:
        if self.F.general != NULL:
            return self.general.load(r.w, value)
        real, imaginary = value
        m127_fq_set(r, to_u128(real), to_u128(imaginary))
        return 0

    cdef object store(self, const fq *a):
        if self.F.general != NULL:
            return self.general.store(a.w)
        return least_residue(m127_real(a)), least_residue(m127_imaginary(a))

    cdef void invert_in_place(self, fq *a) noexcept nogil:
        if self.F.general == NULL:
            m127_fq_invert(a, a)
        else:
            self.general.invert(a.w, a.w)

    cdef void raise_to_half_p_plus_1(self, fq *a) noexcept nogil:
        cdef int _
        if self.F.general == NULL:
            for _ in range(126):
                fq_sqr(self.F, a, a)
        else:
            power(self.F.general, a.w, a.w, self.half_p_plus_1.value)

    cdef object quotient(self, const fq *X, const fq *Z):
        """Return X / Z, or None if Z = 0."""
        cdef fq result = Z[0]
        if fq_is_zero(self.F, Z):
            return None
        self.invert_in_place(&result)
        fq_mul(self.F, &result, &result, X)
        return self.store(&result)

    def repeat_products(self, size_t count):
        """Do that many products in F_p, four to each of independent ones in F_p(i), for timing."""
        cdef fq values[4]
        cdef size_t i
        for i in range(4):
            self.load(&values[i], (i + 2, 1))
        for i in range(count // 4):
            fq_mul(self.F, &values[i % 4], &values[i % 4], &values[i % 4])
        return [self.store(&values[i]) for i in range(4)]

    def evaluate(self, a, b):
        """Return a + b, a - b, a b, a^2 and a / b, so that each can be compared with integers."""
        cdef fq x, y
        cdef fq results[4]
        self.load(&x, a)
        self.load(&y, b)
        fq_add(self.F, &results[0], &x, &y)
        fq_sub(self.F, &results[1], &x, &y)
        fq_mul(self.F, &results[2], &x, &y)
        fq_sqr(self.F, &results[3], &x)
        return [self.store(&results[i]) for i in range(4)] + [self.quotient(&x, &y)]
