# Diffie-Hellman on the x-line with Smith's endomorphism: protocols/xline/backend.py.


cdef enum:
    RECIPROCAL_LIMBS = 10  # a fraction with 512 bits after the point, and 128 before it


cdef u128 rounded_product(const limb *m, const limb *fraction) noexcept nogil:
    """Return the integer nearest to m * fraction / 2^512, modulo 2^128. m has four limbs."""
    cdef limb product[RECIPROCAL_LIMBS]
    cdef u128 carry
    cdef int i, j
    for j in range(RECIPROCAL_LIMBS):
        product[j] = <limb>(j == 7) << 63
    for i in range(4):
        carry = 0
        for j in range(RECIPROCAL_LIMBS - i):
            carry += <u128>m[i] * fraction[j] + product[i + j]
            product[i + j] = <limb>carry
            carry >>= 64
    return u128_read(product + 8)


cdef int load_limbs(limb *r, value, size_t count) except -1:
    cdef bytes data = value.to_bytes(8 * count, "little")
    memcpy(r, <const char *>data, 8 * count)
    return 0


@cython.final
cdef class SmithLine:
    """The x-line of one of Smith's curves over F_p(i), p < 2^127. Values are pairs, or None.

    c and K are the constants of curves/smith.py, and v^2 + 2u^2 is the curve's prime order N.
    """

    cdef QuadraticArithmetic arithmetic
    cdef fq_line line
    cdef fq A, c, K
    cdef object N
    cdef u128 u, v
    cdef limb v_over_N[RECIPROCAL_LIMBS]
    cdef limb minus_u_over_N[RECIPROCAL_LIMBS]

    def __cinit__(self, p, A, c, K, u):
        self.arithmetic = QuadraticArithmetic(p)
        self.line.F = self.arithmetic.F
        quarter = (p + 1) // 4
        self.arithmetic.load(&self.line.one, (1, 0))
        self.arithmetic.load(&self.line.A24, ((A[0] + 2) * quarter % p, A[1] * quarter % p))
        self.arithmetic.load(&self.A, A)
        self.arithmetic.load(&self.c, c)
        self.arithmetic.load(&self.K, K)
        v = p // 2
        self.N = v * v + 2 * u * u
        self.u, self.v = to_u128(u), to_u128(v)
        # The error in m v / N is below 2^-256, and a tie is at least 1 / 2N > 2^-255 away.
        modulus = pow(2, 64 * <object>RECIPROCAL_LIMBS)
        load_limbs(self.v_over_N, (v << 512) // self.N, RECIPROCAL_LIMBS)
        load_limbs(self.minus_u_over_N, (-u << 512) // self.N % modulus, RECIPROCAL_LIMBS)

    cdef int load_point(self, fq_point *P, x) except -1:
        if x is None:
            set_infinity(&self.line, P)
            return 0
        P.Z = self.line.one
        return self.arithmetic.load(&P.X, x)

    cdef object store_point(self, const fq_point *P):
        return self.arithmetic.quotient(&P.X, &P.Z)

    cdef int split(self, u128 *a, u128 *b, m) except -1:
        """Slide 32's theorem. Both parts lie below 2^128, so all else wraps round harmlessly."""
        cdef limb words[4]
        load_limbs(words, m if m >= 0 and m.bit_length() <= 256 else m % self.N, 4)
        cdef u128 c1 = 3 - rounded_product(words, self.v_over_N)
        cdef u128 c2 = 3 - rounded_product(words, self.minus_u_over_N)
        a[0] = u128_read(words) + c1 * self.v - 2 * c2 * self.u
        b[0] = c1 * self.u + c2 * self.v
        return 0

    cdef void complete(self, chain_start *start) noexcept nogil:
        """Fill in psi(P), psi(P) - P and psi(P) + P for a finite P, as curves/smith.py does."""
        cdef fq_field F = self.line.F
        cdef const fq *x = &start.P.X
        cdef fq_point *Q = &start.Q
        cdef fq x_squared, n, G, xX, xZ, even_part, term
        fq_sqr(F, &x_squared, x)
        fq_mul(F, &n, &self.A, x)
        fq_add(F, &n, &n, &x_squared)
        fq_add(F, &n, &n, &self.line.one)
        fq_conjugate(F, &Q.X, &n)
        fq_mul(F, &Q.X, &Q.X, &self.c)
        fq_conjugate(F, &Q.Z, x)

        fq_mul(F, &G, x, &n)
        self.arithmetic.raise_to_half_p_plus_1(&G)
        fq_sub(F, &term, &x_squared, &self.line.one)
        fq_conjugate(F, &term, &term)
        fq_mul(F, &G, &G, &term)
        fq_mul(F, &G, &G, &self.K)

        fq_mul(F, &xX, x, &Q.X)
        fq_mul(F, &xZ, x, &Q.Z)
        fq_add(F, &even_part, &xX, &Q.Z)
        fq_add(F, &term, &xZ, &Q.X)
        fq_mul(F, &even_part, &even_part, &term)
        fq_mul(F, &term, &xX, &Q.Z)
        fq_mul(F, &term, &term, &self.A)
        fq_add(F, &term, &term, &term)
        fq_add(F, &even_part, &even_part, &term)

        fq_add(F, &start.minus.X, &even_part, &G)
        fq_sub(F, &start.plus.X, &even_part, &G)
        fq_sub(F, &term, &xZ, &Q.X)
        fq_sqr(F, &start.minus.Z, &term)
        start.plus.Z = start.minus.Z
        start.affine = False

    cdef void make_affine(self, chain_start *start) noexcept nogil:
        """Scale the completed points to Z = 1 with one inversion, unless psi(P) is infinity."""
        cdef fq_field F = self.line.F
        cdef fq inverse, scale
        if fq_is_zero(F, &start.Q.Z):
            return
        fq_mul(F, &inverse, &start.Q.Z, &start.minus.Z)
        self.arithmetic.invert_in_place(&inverse)
        fq_mul(F, &scale, &inverse, &start.minus.Z)
        fq_mul(F, &start.Q.X, &start.Q.X, &scale)
        fq_mul(F, &scale, &inverse, &start.Q.Z)
        fq_mul(F, &start.minus.X, &start.minus.X, &scale)
        fq_mul(F, &start.plus.X, &start.plus.X, &scale)
        start.Q.Z = start.minus.Z = start.plus.Z = self.line.one
        start.affine = True

    cdef object run(self, u128 a, u128 b, bint opposite_signs, x, str algorithm, images):
        cdef chain_function chain = chain_named(algorithm)
        cdef chain_start start
        cdef fq_point result
        cdef bint precomputed = images is not None
        if x is None:
            return None
        self.load_point(&start.P, x)
        if precomputed:
            self.load_point(&start.Q, images[0])
            self.load_point(&start.minus, images[1])
            self.load_point(&start.plus, images[2])
            start.affine = None not in images
        with nogil:
            if not precomputed:
                self.complete(&start)
                if chain == djb_chain:
                    self.make_affine(&start)
            if opposite_signs:
                start.minus, start.plus = start.plus, start.minus
            if a and b:
                chain(&self.line, &result, a, b, &start)
            else:
                short_ladder(&self.line, &result, a | b, &start.P if a else &start.Q)
        return self.store_point(&result)

    def decompose(self, m):
        cdef u128 a, b
        self.split(&a, &b, m)
        return from_u128(a), from_u128(b)

    def images(self, x):
        cdef chain_start start
        if x is None:
            return None, None, None
        self.load_point(&start.P, x)
        self.complete(&start)
        return (
            self.store_point(&start.Q),
            self.store_point(&start.minus),
            self.store_point(&start.plus),
        )

    def ladder(self, m, x):
        cdef Scalar magnitude = Scalar(abs(m))
        cdef fq_point P, result
        cdef bint affine = x is not None
        self.load_point(&P, x)
        with nogil:
            fq_ladder(&self.line, &result, magnitude.value, &P, affine)
        return self.store_point(&result)

    def chain(self, a, b, x, str algorithm, images=None):
        if max(a.bit_length(), b.bit_length()) > 128:
            raise ValueError("the native chains take scalars of at most 128 bits")
        return self.run(to_u128(abs(a)), to_u128(abs(b)), (a < 0) != (b < 0), x, algorithm, images)

    def endo(self, m, x, str algorithm):
        cdef u128 a, b
        self.split(&a, &b, m)
        return self.run(a, b, False, x, algorithm, None)
