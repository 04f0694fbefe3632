/* The AVX-512 IFMA kernel: eight lanes, in digits of 52 bits with one vector a digit.
 *
 * R exceeds 2^6 p. An element is below 2p, a loose sum below 4p and a loose sum of those below 8p,
 * so every product is below p R and reduces to less than 2p with no final subtraction.
 */
#include "field.h"

#if defined(__x86_64__) || defined(ISOKAT_EMULATE_IFMA)

#include "ifma.h"

#define SPARE_BITS 6

INLINE void multiply_add(vector *t, vector a, vector b)
{
    t[0] = _mm512_madd52lo_epu64(t[0], a, b);
    t[1] = _mm512_madd52hi_epu64(t[1], a, b);
}

/* t += a b, for blocks of n digits. */
INLINE void block_product(vector *t, const vector *a, const vector *b, size_t n)
{
    UNROLLED for (size_t i = 0; i < n; i++)
        UNROLLED for (size_t j = 0; j < n; j++)
            multiply_add(t + i + j, a[j], b[i]);
}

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

/* Add the multiple m of the low n digits of p that clears the low n digits of t. If the low
 * `zeros` digits of p + 1 vanish, m is those digits of t, and p + 1 stands in for p. */
INLINE void block_reduce(const field *F, vector *t, vector *m, size_t n, size_t zeros)
{
    UNROLLED for (size_t i = 0; i < n; i++) {
        m[i] = zeros ? t[i] : _mm512_madd52lo_epu64(ZERO, t[i], SPREAD(F->p_negated_inverse));
        t[i + 1] += _mm512_srli_epi64(t[i] + SPREAD(zeros ? 0 : DIGIT_MASK), 52);
        UNROLLED for (size_t j = zeros; j < n; j++)
            multiply_add(t + i + j, m[i], SPREAD(zeros ? F->p_plus_one[j] : F->p[j]));
    }
}

INLINE void normalise(vector *r, const vector *t, size_t n)
{
    vector carry = ZERO;
    DIGITWISE for (size_t i = 0; i < n; i++)
        carry = carry_out(r + i, t[i] + carry);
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

/* For one block, r = a^2 / R if there are no `terms`, and else the sum of a_k b_k / R. */
INLINE void short_mul(const field *F, vector *r, const vector *a, const vector *b, size_t n,
                      size_t zeros, size_t terms)
{
    vector t[2 * MAX_BLOCK], m[MAX_BLOCK];
    UNROLLED for (size_t k = 0; k < 2 * n; k++)
        t[k] = ZERO;
    if (!terms)
        block_square(t, a, n);
    _Pragma("GCC unroll 1") for (size_t k = 0; k < terms; k++)
        block_product(t, a + k * n, b + k * n, n);
    block_reduce(F, t, m, n, zeros);
    normalise(r, t + n, n);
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

#define BINARY(name, statement) \
    static TARGET void name(const field *F, limb *r, const limb *a, const limb *b) { statement; }

/* The sums for n digits, and a function that puts them in the table. */
#define SUMS(tag, n) \
    BINARY(add_##tag, add_or_sub(F, V(r), V(a), V(b), n, 0)) \
    BINARY(sub_##tag, add_or_sub(F, V(r), V(a), V(b), n, 1)) \
    BINARY(add_loose_##tag, loose(F, V(r), V(a), V(b), n, -1)) \
    BINARY(sub_loose_##tag, loose(F, V(r), V(a), V(b), n, 0)) \
    BINARY(sub_wide_##tag, loose(F, V(r), V(a), V(b), n, 1)) \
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
        F->sub_wide = sub_wide_##tag, F->shuffle = shuffle_##tag, F->combine = combine_##tag; \
    }

/* (digits, zero digits of p + 1) for the products of one block, best first. */
#define EACH_SHAPE(X) X(2, 0) X(5, 0) X(7, 6) X(7, 0) X(9, 4) X(9, 0) X(10, 9) X(10, 4) X(10, 0) \
    X(12, 5) X(12, 0) X(13, 12) X(13, 0) X(15, 7) X(15, 0)

#define DEFINE_SUMS(n) SUMS(n, n)
EACH_SIZE(DEFINE_SUMS)
SUMS(long, F->digits)

#define DEFINE_PRODUCTS(n, zeros) \
    BINARY(mul_##n##_##zeros, short_mul(F, V(r), V(a), V(b), n, zeros, 1)) \
    BINARY(dot_##n##_##zeros, short_mul(F, V(r), V(a), V(b), n, zeros, 2)) \
    static TARGET void sqr_##n##_##zeros(const field *F, limb *r, const limb *a) \
    { \
        short_mul(F, V(r), V(a), V(a), n, zeros, 0); \
    }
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
#define TRY_SHAPE(n, zeros) \
    if (F->digits == n && field_zero_digits(F) + 1 > zeros) { \
        F->mul = mul_##n##_##zeros, F->sqr = sqr_##n##_##zeros, F->dot = dot_##n##_##zeros; \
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
