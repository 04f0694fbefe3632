/* The AVX-512 IFMA kernel: eight lanes, in digits of 52 bits with one vector a digit.
 *
 * R exceeds 2^6 p. An element is below 2p, a loose sum below 4p and a loose sum of those below 8p,
 * so every product is below p R and reduces to less than 2p with no final subtraction.
 */
#include "field.h"

#if defined(__x86_64__) || defined(ISOKAT_EMULATE_IFMA)

#include "ifma.h"

#define SPARE_BITS 6

/* t = a^2 + 2t. */
INLINE void block_square(vector *t, const vector *a, size_t n)
{
    UNROLLED for (size_t i = 0; i < n; i++)
        UNROLLED for (size_t j = i + 1; j < n; j++)
            multiply_add(t + i + j, a[j], a[i]);
    UNROLLED for (size_t i = 0; i < n; i++) {
        t[2 * i] += t[2 * i];
        t[2 * i + 1] += t[2 * i + 1];
        multiply_add(t + 2 * i, a[i], a[i]);
    }
}

/* One block of a long product: the sum moves into registers and back. */
#define IN_REGISTERS(t, step) \
    vector sum[20]; \
    UNROLLED for (size_t k = 0; k < 20; k++) sum[k] = (t)[k]; \
    step; \
    UNROLLED for (size_t k = 0; k < 20; k++) (t)[k] = sum[k]

static TARGET __attribute__((noinline)) void long_block(vector *t, const vector *a, const vector *b)
{
    IN_REGISTERS(t, block_product(sum, a, b, 10));
}

static TARGET void long_reduce(const field *F, vector *r, vector *t)
{
    size_t n = F->digits;
    vector m[10], p[FIELD_MAX_DIGITS];
    for (size_t j = 10; j < n; j++)
        p[j] = SPREAD(F->p[j]);
    for (size_t i = 0; i < n; i += 10) {
        IN_REGISTERS(t + i, block_reduce(F, sum, m, 10, 0));
        for (size_t j = 10; j < n; j += 10)
            long_block(t + i + j, m, p + j);
    }
    normalise(r, t + n, n);
}

static TARGET void long_mul(const field *F, limb *r, const limb *a, const limb *b)
{
    size_t n = F->digits;
    vector t[2 * FIELD_MAX_DIGITS];
    memset(t, 0, 2 * n * sizeof *t);
    for (size_t i = 0; i < n; i += 10)
        for (size_t j = 0; j < n; j += 10)
            long_block(t + i + j, V(a) + i, V(b) + j);
    long_reduce(F, V(r), t);
}

static TARGET void long_sqr(const field *F, limb *r, const limb *a)
{
    size_t n = F->digits;
    vector t[2 * FIELD_MAX_DIGITS];
    memset(t, 0, 2 * n * sizeof *t);
    for (size_t i = 0; i < n; i += 10)
        for (size_t j = i + 10; j < n; j += 10)
            long_block(t + i + j, V(a) + i, V(a) + j);
    for (size_t i = 0; i < n; i += 10) {
        IN_REGISTERS(t + 2 * i, block_square(sum, V(a) + i, 10));
    }
    long_reduce(F, V(r), t);
}

INLINE void short_mul(const field *F, vector *r, const vector *a, const vector *b, size_t n,
                      size_t zeros)
{
    vector t[2 * MAX_BLOCK];
    clear_columns(t, n);
    block_product(t, a, b, n);
    reduce_columns(F, r, t, n, zeros);
}

INLINE void short_sqr(const field *F, vector *r, const vector *a, size_t n, size_t zeros)
{
    vector t[2 * MAX_BLOCK];
    clear_columns(t, n);
    block_square(t, a, n);
    reduce_columns(F, r, t, n, zeros);
}

/* The product in F_p(i), with two reductions and no subtraction after them. For
 * c = (a_0 + a_1) b_0 it is (c + a_1 (8p - b_0 - b_1), c + a_0 (4p - b_0 + b_1)).
 *
 * The parts of a and b lie in [0, 4p), so each bracket lies in [0, 8p], and each of the three
 * products is below 32 p^2. A sum of two is then below 64 p^2 < p R. With its reduction, a column
 * takes at most 6n <= 90 words of 52 bits and a carry, so it stays below 2^59. */
INLINE void quadratic_mul(const field *F, vector *r, const vector *a, const vector *b, size_t n,
                          size_t zeros)
{
    vector sum[MAX_BLOCK], first[MAX_BLOCK], second[MAX_BLOCK];
    vector real[2 * MAX_BLOCK], imaginary[2 * MAX_BLOCK];
    DIGITWISE for (size_t i = 0; i < n; i++)
        set_factor(sum, i, a[i] + a[n + i]);
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector four_p = SPREAD(F->four_p[i]), rest = four_p - b[i];
        set_factor(first, i, rest + four_p - b[n + i]);
        set_factor(second, i, rest + b[n + i]);
    }
    clear_columns(real, n);
    row_product(real, b, sum, n);
    UNROLLED for (size_t k = 0; k < 2 * n; k++)
        imaginary[k] = real[k];
    row_product(real, a + n, first, n);
    row_product(imaginary, a, second, n);
    reduce_columns(F, r, real, n, zeros);
    reduce_columns(F, r + n, imaginary, n, zeros);
}

/* The square in F_p(i), by three squares and two reductions:
 * (a_0^2 - a_1^2 + p R / 2, (a_0 + a_1)^2 - a_0^2 - a_1^2).
 *
 * Each a_k^2 is below 16 p^2 < p R / 4, so the first part lies in (p R / 4, 3 p R / 4). The second
 * is 2 a_0 a_1, in [0, p R / 2). A column adds or subtracts at most 8n + 1 words of 52 bits. */
INLINE void quadratic_sqr(const field *F, vector *r, const vector *a, size_t n, size_t zeros)
{
    vector sum[MAX_BLOCK], real[2 * MAX_BLOCK], other[2 * MAX_BLOCK], imaginary[2 * MAX_BLOCK];
    DIGITWISE for (size_t i = 0; i < n; i++)
        set_factor(sum, i, a[i] + a[n + i]);
    clear_columns(real, n), clear_columns(other, n), clear_columns(imaginary, n);
    block_square(real, a, n);
    block_square(other, a + n, n);
    block_square(imaginary, sum, n);
    UNROLLED for (size_t k = 0; k < 2 * n; k++) {
        imaginary[k] -= real[k] + other[k];
        real[k] -= other[k];
    }
    real[n - 1] += SPREAD((limb)1 << 51);
    DIGITWISE for (size_t i = 0; i < n; i++)
        real[n + i] += SPREAD(F->half_p[i]);
    reduce_columns(F, r, real, n, zeros);
    reduce_columns(F, r + n, imaginary, n, zeros);
}

/* r = a + b or a - b, brought back below 2p. */
INLINE void add_or_sub(const field *F, vector *r, const vector *a, const vector *b, size_t n,
                       int subtract)
{
    vector low[FIELD_MAX_DIGITS], high[FIELD_MAX_DIGITS], carries[2] = {ZERO, ZERO};
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector twice_p = SPREAD(F->twice_p[i]), sum = subtract ? a[i] - b[i] : a[i] + b[i] - twice_p;
        carry_both(low + i, high + i, carries, sum, twice_p);
    }
    __mmask8 negative = _mm512_test_epi64_mask(carries[0], carries[0]);
    DIGITWISE for (size_t i = 0; i < n; i++)
        r[i] = _mm512_mask_blend_epi64(negative, low[i], high[i]);
}

/* r = a + b for a shift of -1, and else a - b + (2p << shift). */
INLINE void loose(const field *F, vector *r, const vector *a, const vector *b, size_t n, int shift)
{
    vector carry = ZERO;
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector sum = shift < 0 ? a[i] + b[i] : a[i] - b[i] + SPREAD(F->twice_p[i] << shift);
        carry = carry_out(r + i, sum + carry);
    }
}

/* The loose a + b or a - b + 2p in F_p(i). The carries of the two parts run side by side. */
INLINE void quadratic_loose(const field *F, vector *r, const vector *a, const vector *b, size_t n,
                            int subtract)
{
    vector carries[2] = {ZERO, ZERO};
    DIGITWISE for (size_t i = 0; i < n; i++)
        DIGITWISE for (size_t part = 0; part < 2; part++) {
            size_t k = part * n + i;
            vector sum = subtract ? a[k] - b[k] + SPREAD(F->twice_p[i]) : a[k] + b[k];
            carries[part] = carry_out(r + k, sum + carries[part]);
        }
}

INLINE void shuffle(vector *r, const vector *a, const vector *b, lane_map map, size_t n)
{
    vector index = indices(map);
    DIGITWISE for (size_t i = 0; i < n; i++)
        r[i] = _mm512_permutex2var_epi64(a[i], index, b[i]);
}

INLINE void combine(const field *F, vector *r, const vector *a, const vector *b, lane_map first,
                    lane_map second, unsigned plus, unsigned minus, size_t n)
{
    vector first_index = indices(first), second_index = indices(second), carry = ZERO;
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector x = _mm512_permutex2var_epi64(a[i], first_index, b[i]);
        vector y = _mm512_maskz_permutex2var_epi64(plus | minus, a[i], second_index, b[i]);
        y = _mm512_mask_sub_epi64(y, minus, SPREAD(F->twice_p[i]), y);
        carry = carry_out(r + i, x + y + carry);
    }
}

static TARGET unsigned zero_lanes(const field *F, const limb *a)
{
    vector from_zero = ZERO, from_p = ZERO;
    for (size_t i = 0; i < F->digits; i++) {
        from_zero |= V(a)[i];
        from_p |= V(a)[i] ^ SPREAD(F->p[i]);
    }
    return _mm512_testn_epi64_mask(from_zero, from_zero) | _mm512_testn_epi64_mask(from_p, from_p);
}

static TARGET void select_lanes(const field *F, limb *r, const limb *a, const limb *b, unsigned mask)
{
    for (size_t i = 0, n = F->digits; i < n; i++)
        V(r)[i] = _mm512_mask_blend_epi64(mask, V(a)[i], V(b)[i]);
}

/* Copy bit for bit from `count` words of `from_bits` each to `room` words of `to_bits` each. */
INLINE void repack(vector *to, size_t room, int to_bits, const vector *from, size_t count,
                   int from_bits)
{
    for (size_t i = 0; i < room; i++) {
        long low = (long)i * to_bits;
        vector word = ZERO;
        for (size_t j = low / from_bits; j < count && (long)j * from_bits < low + to_bits; j++) {
            long shift = (long)j * from_bits - low;
            word |= shift < 0 ? _mm512_srlv_epi64(from[j], SPREAD(-shift))
                              : _mm512_sllv_epi64(from[j], SPREAD(shift));
        }
        to[i] = word & SPREAD(~(limb)0 >> (64 - to_bits));
    }
}

static TARGET void load(const field *F, limb *r, const limb *plain)
{
    vector words[FIELD_MAX_LIMBS], r_squared[FIELD_MAX_DIGITS];
    for (size_t i = 0; i < F->limbs; i++)
        for (size_t lane = 0; lane < 8; lane++)
            words[i][lane] = (long long)plain[lane * F->limbs + i];
    repack(V(r), F->digits, 52, words, F->limbs, 64);
    for (size_t i = 0; i < F->digits; i++)
        r_squared[i] = SPREAD(F->r_squared[i]);
    F->mul(F, r, r, (limb *)r_squared);
}

static TARGET void store(const field *F, limb *plain, const limb *a)
{
    vector t[FIELD_MAX_DIGITS], words[FIELD_MAX_LIMBS];
    memset(t, 0, F->digits * sizeof *t);
    t[0] = SPREAD(1);
    F->mul(F, (limb *)t, a, (limb *)t);  /* at most p, and p only for zero */
    unsigned zero = zero_lanes(F, (limb *)t);
    repack(words, F->limbs, 64, t, F->digits, 52);
    for (size_t i = 0; i < F->limbs; i++)
        for (size_t lane = 0; lane < 8; lane++)
            plain[lane * F->limbs + i] = zero >> lane & 1 ? 0 : (limb)words[i][lane];
}

#define UNARY(name, statement) \
    static TARGET void name(const field *F, limb *r, const limb *a) { statement; }
#define BINARY(name, statement) \
    static TARGET void name(const field *F, limb *r, const limb *a, const limb *b) { statement; }

/* The sums for n digits, and a function that puts them in the table. */
#define SUMS(tag, n) \
    BINARY(add_##tag, add_or_sub(F, V(r), V(a), V(b), n, 0)) \
    BINARY(sub_##tag, add_or_sub(F, V(r), V(a), V(b), n, 1)) \
    BINARY(add_loose_##tag, loose(F, V(r), V(a), V(b), n, -1)) \
    BINARY(sub_loose_##tag, loose(F, V(r), V(a), V(b), n, 0)) \
    BINARY(sub_wide_##tag, loose(F, V(r), V(a), V(b), n, 1)) \
    BINARY(quadratic_add_##tag, quadratic_loose(F, V(r), V(a), V(b), n, 0)) \
    BINARY(quadratic_sub_##tag, quadratic_loose(F, V(r), V(a), V(b), n, 1)) \
    static TARGET void shuffle_##tag(const field *F, limb *r, const limb *a, const limb *b, \
                                     lane_map map) \
    { \
        shuffle(V(r), V(a), V(b), map, n); \
    } \
    static TARGET void combine_##tag(const field *F, limb *r, const limb *a, const limb *b, \
                                     lane_map first, lane_map second, unsigned plus, \
                                     unsigned minus) \
    { \
        combine(F, V(r), V(a), V(b), first, second, plus, minus, n); \
    } \
    static void set_sums_##tag(field *F) \
    { \
        F->add = add_##tag, F->sub = sub_##tag; \
        F->add_loose = add_loose_##tag, F->sub_loose = sub_loose_##tag; \
        F->sub_wide = sub_wide_##tag, F->shuffle = shuffle_##tag; \
        F->fused.add_loose = quadratic_add_##tag, F->fused.sub_loose = quadratic_sub_##tag; \
        F->combine = F->combine_loose = combine_##tag; \
    }

#define DEFINE_SUMS(n) SUMS(n, n)
EACH_SIZE(DEFINE_SUMS)
SUMS(long, F->digits)

#define DEFINE_PRODUCTS(n, zeros) \
    BINARY(mul_##n##_##zeros, short_mul(F, V(r), V(a), V(b), n, zeros)) \
    UNARY(sqr_##n##_##zeros, short_sqr(F, V(r), V(a), n, zeros)) \
    BINARY(quadratic_mul_##n##_##zeros, quadratic_mul(F, V(r), V(a), V(b), n, zeros)) \
    UNARY(quadratic_sqr_##n##_##zeros, quadratic_sqr(F, V(r), V(a), n, zeros))
EACH_SHAPE(DEFINE_PRODUCTS)

size_t field_ifma_digits(size_t bits)
{
    size_t needed = (bits + SPARE_BITS + 51) / 52;
    if (!HAS_IFMA)
        return 0;
#define TRY_SIZE(n) if (needed <= n) return n;
    EACH_SIZE(TRY_SIZE)
    return (needed + 9) / 10 * 10;
}

void field_init_ifma(field *F)
{
    F->words = 8 * F->digits;
    F->lanes = 8;
    F->zero_lanes = zero_lanes;
    F->select = select_lanes;
    F->load = load;
    F->store = store;
    for (size_t i = 0; i < F->digits; i++) {
        limb above = i + 1 < F->digits ? F->p[i + 1] : 0;
        F->four_p[i] = F->twice_p[i] << 1;
        F->half_p[i] = F->p[i] >> 1 | (above & 1) << 51;
    }
#define TRY_SHAPE(n, zeros) \
    if (HAS_SHAPE(F, n, zeros)) { \
        F->mul = mul_##n##_##zeros, F->sqr = sqr_##n##_##zeros; \
        F->fused.mul = quadratic_mul_##n##_##zeros, F->fused.sqr = quadratic_sqr_##n##_##zeros; \
        set_sums_##n(F); \
        return; \
    }
    EACH_SHAPE(TRY_SHAPE)
    F->mul = long_mul, F->sqr = long_sqr;
    set_sums_long(F);
}

#else

size_t field_ifma_digits(size_t bits) { return 0; }
void field_init_ifma(field *F) { field_init_portable(F); }

#endif
