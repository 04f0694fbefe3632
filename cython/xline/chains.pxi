# The ladder and the two-dimensional chains: curves/differential_chains.py.

ctypedef struct fq_point:
    fq X
    fq Z

ctypedef struct fq_sums:  # a point as X + Z and X - Z, which doubling and addition share
    fq plus
    fq minus

ctypedef struct fq_line:
    fq_field F
    fq one
    fq A24  # (A + 2) / 4

ctypedef struct chain_start:
    fq_point P
    fq_point Q
    fq_point minus  # Q - P
    fq_point plus  # Q + P
    bint affine  # all four have Z = 1

ctypedef void (*chain_function)(
    const fq_line *, fq_point *, u128, u128, const chain_start *
) noexcept nogil


cdef inline void set_infinity(const fq_line *L, fq_point *R) noexcept nogil:
    R.X = L.one
    fq_sub(L.F, &R.Z, &L.one, &L.one)


cdef inline void to_sums(const fq_line *L, fq_sums *R, const fq_point *P) noexcept nogil:
    fq_add(L.F, &R.plus, &P.X, &P.Z)
    fq_sub(L.F, &R.minus, &P.X, &P.Z)


cdef void double_sums(const fq_line *L, fq_point *R, const fq_sums *P) noexcept nogil:
    """R = [2]P, with 3M + 2S."""
    cdef fq_field F = L.F
    cdef fq plus_squared, minus_squared, XZ4, factor
    fq_sqr(F, &plus_squared, &P.plus)
    fq_sqr(F, &minus_squared, &P.minus)
    fq_sub(F, &XZ4, &plus_squared, &minus_squared)
    fq_mul(F, &factor, &L.A24, &XZ4)
    fq_mul(F, &R.X, &plus_squared, &minus_squared)
    fq_add(F, &factor, &factor, &minus_squared)
    fq_mul(F, &R.Z, &XZ4, &factor)


cdef void add_sums(
    const fq_line *L, fq_point *R, const fq_sums *P, const fq_sums *Q, const fq_point *D,
    bint affine
) noexcept nogil:
    """R = the other of P + Q and P - Q, for every D; R is not D. 4M + 2S, less 1M if Z_D = 1."""
    cdef fq_field F = L.F
    cdef fq U, V
    if not affine and fq_is_zero(F, &D.Z):
        double_sums(L, R, P)
    elif fq_is_zero(F, &D.X):
        double_sums(L, R, P)
        R.X, R.Z = R.Z, R.X
    else:
        fq_mul(F, &U, &P.minus, &Q.plus)
        fq_mul(F, &V, &P.plus, &Q.minus)
        fq_sub(F, &R.Z, &U, &V)
        fq_add(F, &R.X, &U, &V)
        fq_sqr(F, &R.Z, &R.Z)
        fq_sqr(F, &R.X, &R.X)
        fq_mul(F, &R.Z, &R.Z, &D.X)
        if not affine:
            fq_mul(F, &R.X, &R.X, &D.Z)


cdef void fq_ladder(
    const fq_line *L, fq_point *result, scalar m, const fq_point *P, bint affine
) noexcept nogil:
    cdef fq_point R[2]
    cdef fq_sums sums[2]
    cdef size_t i
    cdef unsigned bit
    set_infinity(L, &R[0])
    R[1] = P[0]
    for i in reversed(range(m.bits)):
        bit = scalar_bit(m, i)
        to_sums(L, &sums[0], &R[0])
        to_sums(L, &sums[1], &R[1])
        add_sums(L, &R[1 - bit], &sums[0], &sums[1], P, affine)
        double_sums(L, &R[bit], &sums[bit])
    result[0] = R[0]


cdef inline size_t u128_bits(u128 m) noexcept nogil:
    cdef size_t bits = 128
    while bits and not m >> (bits - 1):
        bits -= 1
    return bits


cdef void short_ladder(
    const fq_line *L, fq_point *result, u128 m, const fq_point *P
) noexcept nogil:
    cdef limb words[2]
    u128_write(words, m)
    fq_ladder(L, result, scalar(<const unsigned char *>words, u128_bits(m)), P, False)


cdef void djb_chain(
    const fq_line *L, fq_point *result, u128 a, u128 b, const chain_start *start
) noexcept nogil:
    # A corner is the number 2 (a mod 2) + (b mod 2); corners 1 and 2 are the mixed ones.
    cdef size_t k, length = u128_bits(a | b)
    cdef unsigned char parity[129]
    cdef unsigned char mixed[129]
    cdef unsigned g
    cdef fq_point R[4]
    cdef fq_sums sums[4]
    cdef const fq_point *difference[4]
    difference[0], difference[1] = &start.minus, &start.Q
    difference[2], difference[3] = &start.P, &start.plus
    for k in range(length + 1):
        parity[k] = 2 * (a & 1) + (b & 1)
        a >>= 1
        b >>= 1
    mixed[0] = 2 if parity[0] & 2 else 1
    for k in range(length):
        g = parity[k] ^ parity[k + 1]
        mixed[k + 1] = g ^ mixed[k] * (g % 3 == 0)
    set_infinity(L, &R[0])
    R[1], R[2], R[3] = start.Q, start.P, start.plus
    for k in reversed(range(length)):
        g = parity[k] ^ parity[k + 1]
        to_sums(L, &sums[0], &R[0])
        to_sums(L, &sums[3], &R[3])
        to_sums(L, &sums[mixed[k + 1]], &R[mixed[k + 1]])
        add_sums(
            L, &R[3], &sums[0], &sums[3], difference[3 * (parity[k + 1] % 3 == 0)], start.affine
        )
        double_sums(L, &R[0], &sums[g])
        add_sums(
            L, &R[mixed[k]], &sums[g], &sums[g ^ mixed[k]], difference[mixed[k]], start.affine
        )
    result[0] = R[parity[0]]


cdef inline void euclidean_chain(
    const fq_line *L, fq_point *result, u128 d, u128 e, const chain_start *start, bint subtract
) noexcept nogil:
    """AK, or with `subtract` PRAC: the same rules, and one more that comes first."""
    cdef fq_point points[4]
    cdef fq_point *U = &points[0]
    cdef fq_point *V = &points[1]
    cdef fq_point *D = &points[2]
    cdef fq_point *spare = &points[3]
    cdef fq_sums first, second
    U[0], V[0], D[0] = start.P, start.Q, start.minus
    while d != e:
        if d < e:
            d, e, U, V = e, d, V, U
        if subtract and (d - 1) >> 2 < e:  # d <= 4e, without overflow
            to_sums(L, &first, U)
            to_sums(L, &second, V)
            add_sums(L, spare, &first, &second, D, False)
            d, V, D, spare = d - e, spare, V, D
        elif (d ^ e) & 1 == 0:
            to_sums(L, &first, U)
            to_sums(L, &second, V)
            add_sums(L, V, &first, &second, D, False)
            double_sums(L, U, &first)
            d = (d - e) >> 1
        else:
            if d & 1:
                d, e, U, V = e, d, V, U
            to_sums(L, &first, U)
            to_sums(L, &second, D)
            add_sums(L, D, &first, &second, V, False)
            double_sums(L, U, &first)
            d >>= 1
    to_sums(L, &first, U)
    to_sums(L, &second, V)
    add_sums(L, spare, &first, &second, D, False)
    short_ladder(L, result, d, spare)


cdef void ak_chain(
    const fq_line *L, fq_point *result, u128 a, u128 b, const chain_start *start
) noexcept nogil:
    euclidean_chain(L, result, a, b, start, False)


cdef void prac_chain(
    const fq_line *L, fq_point *result, u128 a, u128 b, const chain_start *start
) noexcept nogil:
    euclidean_chain(L, result, a, b, start, True)


cdef chain_function chain_named(str name) except NULL:
    if name == "djb":
        return djb_chain
    if name == "ak":
        return ak_chain
    if name == "prac":
        return prac_chain
    raise ValueError(f"no chain is named {name}")
