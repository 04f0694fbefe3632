# Multiples of a fixed point on the twisted Edwards form: curves/twisted_edwards.py.

cdef enum:
    EDWARDS_WINDOWS = 64  # of four bits each

ctypedef struct extended_point:
    fq X
    fq Y
    fq Z
    fq T


@cython.final
cdef class EdwardsTable:
    """The multiples [j 16^k]G of a point G of odd order on a x^2 + y^2 = 1 + d x^2 y^2."""

    cdef QuadraticArithmetic arithmetic
    cdef fq a, d
    cdef extended_point table[EDWARDS_WINDOWS][16]

    def __cinit__(self, p, a, d, x, y):
        cdef extended_point G, neutral
        cdef int k, j
        self.arithmetic = QuadraticArithmetic(p)
        self.arithmetic.load(&self.a, a)
        self.arithmetic.load(&self.d, d)
        self.load_point(&neutral, (0, 0), (1, 0))
        self.load_point(&G, x, y)
        for k in range(EDWARDS_WINDOWS):
            self.table[k][0] = neutral
            for j in range(1, 16):
                self.add_points(&self.table[k][j], &self.table[k][j - 1], &G)
            self.add_points(&G, &self.table[k][15], &G)

    cdef int load_point(self, extended_point *P, x, y) except -1:
        self.arithmetic.load(&P.X, x)
        self.arithmetic.load(&P.Y, y)
        self.arithmetic.load(&P.Z, (1, 0))
        fq_mul(self.arithmetic.F, &P.T, &P.X, &P.Y)
        return 0

    cdef void add_points(
        self, extended_point *R, const extended_point *P, const extended_point *Q
    ) noexcept nogil:
        cdef fq_field F = self.arithmetic.F
        cdef fq XX, YY, dTT, ZZ, E, H, minus, plus
        fq_mul(F, &XX, &P.X, &Q.X)
        fq_mul(F, &YY, &P.Y, &Q.Y)
        fq_mul(F, &ZZ, &P.Z, &Q.Z)
        fq_mul(F, &dTT, &P.T, &Q.T)
        fq_mul(F, &dTT, &dTT, &self.d)
        fq_add(F, &E, &P.X, &P.Y)
        fq_add(F, &H, &Q.X, &Q.Y)
        fq_mul(F, &E, &E, &H)
        fq_sub(F, &E, &E, &XX)
        fq_sub(F, &E, &E, &YY)
        fq_mul(F, &H, &self.a, &XX)
        fq_sub(F, &H, &YY, &H)
        fq_sub(F, &minus, &ZZ, &dTT)
        fq_add(F, &plus, &ZZ, &dTT)
        fq_mul(F, &R.X, &E, &minus)
        fq_mul(F, &R.Y, &plus, &H)
        fq_mul(F, &R.Z, &minus, &plus)
        fq_mul(F, &R.T, &E, &H)

    def multiple(self, m):
        """Return the Montgomery x of [m]G for 0 <= m < 2^256, or None at infinity."""
        cdef bytes data = m.to_bytes(EDWARDS_WINDOWS // 2, "little")
        cdef const unsigned char *digits = data
        cdef extended_point R = self.table[0][digits[0] & 15]
        cdef fq X, Z
        cdef int k
        with nogil:
            for k in range(1, EDWARDS_WINDOWS):
                self.add_points(&R, &R, &self.table[k][digits[k // 2] >> 4 * (k % 2) & 15])
        fq_add(self.arithmetic.F, &X, &R.Z, &R.Y)
        fq_sub(self.arithmetic.F, &Z, &R.Z, &R.Y)
        return self.arithmetic.quotient(&X, &Z)
