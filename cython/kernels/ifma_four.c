/* Four lanes of F_p(i) on AVX-512 IFMA, so that four independent products fill a vector.
 *
 * A digit of F_p is half a vector. F_p(i) joins the real half to the imaginary one, and multiplies
 * as the eight-lane kernel of ifma.c does, whose bounds hold here too. The parts of a factor lie in
 * [0, 4p), so what each product below reduces is less than 64 p^2 < p R.
 *
 * A loose sum is not even carried: its digits are signed, in (-2^52, 2^53). Every product carries
 * its factors, whose digits it makes from at most two of those and one of 4p, so they stay
 * below 2^55 in size.
 */
#include "field.h"

#if defined(__x86_64__) || defined(ISOKAT_EMULATE_IFMA)

#include "ifma.h"

#define HALF(a, i) ((__m256i *)(a) + (i))
#define REAL_LANES 0x0F
#define IMAGINARY_LANES 0xF0
#define BINARY(name) static TARGET void name(const field *F, limb *r, const limb *a, const limb *b)

/* Half i, twice. */
INLINE vector repeated(const limb *a, size_t i)
{
    return _mm512_broadcast_i64x4(*HALF(a, i));
}

/* Digit i of the real part, and beside it that of the imaginary part. */
INLINE vector joined(const limb *a, size_t i, size_t n)
{
    return _mm512_mask_broadcast_i64x4(repeated(a, i), IMAGINARY_LANES, *HALF(a, n + i));
}

INLINE void split(limb *r, size_t i, size_t n, vector digit)
{
    *HALF(r, i) = _mm512_extracti64x4_epi64(digit, 0);
    *HALF(r, n + i) = _mm512_extracti64x4_epi64(digit, 1);
}

/* F_p is seldom used by itself, so it simply runs each operation in both halves. */
static TARGET void widen(const field *F, vector *r, const limb *a)
{
    for (size_t i = 0; i < F->digits; i++)
        r[i] = repeated(a, i);
    normalise(r, r, F->digits);
}

static TARGET void narrow(const field *F, limb *r, const vector *a)
{
    for (size_t i = 0; i < F->digits; i++)
        *HALF(r, i) = _mm512_extracti64x4_epi64(a[i], 0);
}

#define WIDENED(name) \
    BINARY(prime_##name) \
    { \
        vector x[MAX_BLOCK], y[MAX_BLOCK]; \
        widen(F, x, a), widen(F, y, b); \
        F->wide->name(F->wide, (limb *)x, (limb *)x, (limb *)y); \
        narrow(F, r, x); \
    }
WIDENED(mul)
WIDENED(add)
WIDENED(sub)

static TARGET void prime_sqr(const field *F, limb *r, const limb *a)
{
    vector x[MAX_BLOCK];
    widen(F, x, a);
    F->wide->sqr(F->wide, (limb *)x, (limb *)x);
    narrow(F, r, x);
}

static TARGET unsigned zero_lanes(const field *F, const limb *a)
{
    vector x[MAX_BLOCK];
    widen(F, x, a);
    return field_zero_lanes(F->wide, (limb *)x) & 15;
}

static TARGET void select_lanes(const field *F, limb *r, const limb *a, const limb *b, unsigned mask)
{
    for (size_t i = 0, n = F->digits; i < n; i++)
        *HALF(r, i) = _mm512_extracti64x4_epi64(
            _mm512_mask_blend_epi64(mask, repeated(a, i), repeated(b, i)), 0);
}

static TARGET void load(const field *F, limb *r, const limb *plain)
{
    vector x[MAX_BLOCK];
    limb twice[8 * FIELD_MAX_LIMBS];
    memcpy(twice, plain, 4 * F->limbs * sizeof(limb));
    memcpy(twice + 4 * F->limbs, plain, 4 * F->limbs * sizeof(limb));
    F->wide->load(F->wide, (limb *)x, twice);
    narrow(F, r, x);
}

static TARGET void store(const field *F, limb *plain, const limb *a)
{
    vector x[MAX_BLOCK];
    limb twice[8 * FIELD_MAX_LIMBS];
    widen(F, x, a);
    F->wide->store(F->wide, twice, (limb *)x);
    memcpy(plain, twice, 4 * F->limbs * sizeof(limb));
}

INLINE void reduce_and_split(const field *F, limb *r, vector *t, size_t n, size_t zeros)
{
    vector digits[MAX_BLOCK];
    reduce_columns(F, digits, t, n, zeros);
    DIGITWISE for (size_t i = 0; i < n; i++)
        split(r, i, n, digits[i]);
}

/* r = a_0 (b_0, b_1) + a_1 (4p - b_1, b_0), with one reduction. */
INLINE void mul(const field *F, limb *r, const limb *a, const limb *b, size_t n, size_t zeros)
{
    vector real[MAX_BLOCK], imaginary[MAX_BLOCK], y[MAX_BLOCK], turned[MAX_BLOCK], t[2 * MAX_BLOCK];
    DIGITWISE for (size_t i = 0; i < n; i++) {
        set_factor(real, i, repeated(a, i));
        set_factor(y, i, joined(b, i, n));
    }
    DIGITWISE for (size_t i = 0; i < n; i++) {
        set_factor(imaginary, i, repeated(a, n + i));
        set_factor(turned, i, _mm512_mask_sub_epi64(repeated(b, i), REAL_LANES,
                                                    SPREAD(F->four_p[i]), repeated(b, n + i)));
    }
    clear_columns(t, n);
    row_product(t, y, real, n);
    row_product(t, turned, imaginary, n);
    reduce_and_split(F, r, t, n, zeros);
}

/* r = (a_0 + a_1, 2 a_0) (a_0 - a_1 + 4p, a_1). */
INLINE void sqr(const field *F, limb *r, const limb *a, size_t n, size_t zeros)
{
    vector x[MAX_BLOCK], y[MAX_BLOCK], t[2 * MAX_BLOCK];
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector real = repeated(a, i), imaginary = repeated(a, n + i);
        set_factor(x, i, real + _mm512_mask_blend_epi64(IMAGINARY_LANES, imaginary, real));
        set_factor(y, i, _mm512_mask_sub_epi64(imaginary, REAL_LANES, real + SPREAD(F->four_p[i]),
                                               imaginary));
    }
    clear_columns(t, n);
    row_product(t, y, x, n);
    reduce_and_split(F, r, t, n, zeros);
}

/* The products in lanes 0 and 1 have eight parts, which take a lane each: a_0 b_0, a_1 (4p - b_1),
 * a_0 b_1 and a_1 b_0, two of each. Neighbours in that list are added before the reduction. */
INLINE void mul_two(const field *F, limb *r, const limb *a, const limb *b, size_t n, size_t zeros)
{
    vector x[MAX_BLOCK], y[MAX_BLOCK], t[2 * MAX_BLOCK];
    vector left = indices("01hi01hi"), right = indices("01hihi01");
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector parts = _mm512_permutex2var_epi64(repeated(b, i), right, repeated(b, n + i));
        set_factor(x, i, _mm512_permutex2var_epi64(repeated(a, i), left, repeated(a, n + i)));
        set_factor(y, i, _mm512_mask_sub_epi64(parts, 0x0C, SPREAD(F->four_p[i]), parts));
    }
    clear_columns(t, n);
    row_product(t, y, x, n);
    UNROLLED for (size_t k = 0; k < 2 * n; k++)
        t[k] += _mm512_permutex_epi64(t[k], 0x4E); /* lanes 2, 3, 0, 1 of each half */
    reduce_and_split(F, r, t, n, zeros);
}

/* r = x + y in the lanes of `plus`, x - y in those of `minus`, and else x, below 2p. */
INLINE void signed_sum(const field *F, limb *r, const vector *x, const vector *y, __mmask8 plus,
                       __mmask8 minus, size_t n)
{
    vector low[MAX_BLOCK], high[MAX_BLOCK], carries[2] = {ZERO, ZERO};
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector twice_p = SPREAD(F->twice_p[i]);
        vector sum = _mm512_mask_sub_epi64(x[i], plus, x[i] + y[i], twice_p);
        carry_both(low + i, high + i, carries, _mm512_mask_sub_epi64(sum, minus, sum, y[i]), twice_p);
    }
    __mmask8 negative = _mm512_test_epi64_mask(carries[0], carries[0]);
    DIGITWISE for (size_t i = 0; i < n; i++)
        split(r, i, n, _mm512_mask_blend_epi64(negative, low[i], high[i]));
}

INLINE void add_or_sub(const field *F, limb *r, const limb *a, const limb *b, size_t n, int subtract)
{
    vector x[MAX_BLOCK], y[MAX_BLOCK];
    DIGITWISE for (size_t i = 0; i < n; i++)
        x[i] = joined(a, i, n), y[i] = joined(b, i, n);
    signed_sum(F, r, x, y, subtract ? 0 : 0xFF, subtract ? 0xFF : 0, n);
}

/* Elements lie in [0, 2p), so a + b and a + (2p - b) lie in [0, 4p). */
INLINE void loose(const field *F, limb *r, const limb *a, const limb *b, size_t n, int subtract)
{
    DIGITWISE for (size_t i = 0; i < n; i++)
        DIGITWISE for (size_t half = i; half < 2 * n; half += n)
            *HALF(r, half) = subtract ? *HALF(a, half) - *HALF(b, half) + (long long)F->twice_p[i]
                                      : *HALF(a, half) + *HALF(b, half);
}

/* Both parts follow the first four characters of a map. */
INLINE vector part_indices(lane_map map)
{
    uint32_t first;
    memcpy(&first, map, sizeof first);
    uint64_t both = first | (uint64_t)(first + 0x04040404) << 32;
    return indices((const char *)&both);
}

INLINE void shuffle(limb *r, const limb *a, const limb *b, lane_map map, size_t n)
{
    vector index = part_indices(map);
    DIGITWISE for (size_t i = 0; i < n; i++)
        split(r, i, n, _mm512_permutex2var_epi64(joined(a, i, n), index, joined(b, i, n)));
}

INLINE void combine(const field *F, limb *r, const limb *a, const limb *b, lane_map first,
                    lane_map second, unsigned plus, unsigned minus, size_t n)
{
    vector x[MAX_BLOCK], y[MAX_BLOCK];
    vector first_index = part_indices(first), second_index = part_indices(second);
    DIGITWISE for (size_t i = 0; i < n; i++) {
        x[i] = _mm512_permutex2var_epi64(joined(a, i, n), first_index, joined(b, i, n));
        y[i] = _mm512_permutex2var_epi64(joined(a, i, n), second_index, joined(b, i, n));
    }
    signed_sum(F, r, x, y, (plus & 15) * 0x11, (minus & 15) * 0x11, n);
}

INLINE void combine_loose(const field *F, limb *r, const limb *a, const limb *b, lane_map first,
                          lane_map second, unsigned plus, unsigned minus, size_t n)
{
    vector first_index = part_indices(first), second_index = part_indices(second);
    __mmask8 used = ((plus | minus) & 15) * 0x11, subtracted = (minus & 15) * 0x11;
    DIGITWISE for (size_t i = 0; i < n; i++) {
        vector left = joined(a, i, n), right = joined(b, i, n);
        vector x = _mm512_permutex2var_epi64(left, first_index, right);
        vector y = _mm512_maskz_permutex2var_epi64(used, left, second_index, right);
        split(r, i, n, x + _mm512_mask_sub_epi64(y, subtracted, SPREAD(F->twice_p[i]), y));
    }
}

#define COMBINATION(name, n) \
    static TARGET void name##_##n(const field *F, limb *r, const limb *a, const limb *b, \
                                  lane_map first, lane_map second, unsigned plus, unsigned minus) \
    { \
        name(F, r, a, b, first, second, plus, minus, n); \
    }

#define DEFINE_SUMS(n) \
    BINARY(add_##n) { add_or_sub(F, r, a, b, n, 0); } \
    BINARY(sub_##n) { add_or_sub(F, r, a, b, n, 1); } \
    BINARY(add_loose_##n) { loose(F, r, a, b, n, 0); } \
    BINARY(sub_loose_##n) { loose(F, r, a, b, n, 1); } \
    static TARGET void shuffle_##n(const field *F, limb *r, const limb *a, const limb *b, \
                                   lane_map map) \
    { \
        shuffle(r, a, b, map, n); \
    } \
    COMBINATION(combine, n) \
    COMBINATION(combine_loose, n)
EACH_SIZE(DEFINE_SUMS)

#define DEFINE_PRODUCTS(n, zeros) \
    BINARY(mul_##n##_##zeros) { mul(F, r, a, b, n, zeros); } \
    BINARY(mul_two_##n##_##zeros) { mul_two(F, r, a, b, n, zeros); } \
    static TARGET void sqr_##n##_##zeros(const field *F, limb *r, const limb *a) \
    { \
        sqr(F, r, a, n, zeros); \
    }
EACH_SHAPE(DEFINE_PRODUCTS)

void field_init_ifma_four(field *F, const field *wide)
{
    if (wide->digits > MAX_BLOCK)
        return;
    F->words = 4 * wide->digits, F->lanes = 4, F->wide = wide;
    F->sub_wide = NULL;
    F->mul = prime_mul, F->sqr = prime_sqr;
    F->add = F->add_loose = prime_add, F->sub = F->sub_loose = prime_sub;
    F->zero_lanes = zero_lanes, F->select = select_lanes, F->load = load, F->store = store;
#define TRY_SHAPE(n, zeros) \
    if (HAS_SHAPE(F, n, zeros)) { \
        F->fused = (field_fused){mul_##n##_##zeros, add_##n, sub_##n, add_loose_##n, sub_loose_##n, \
                                 sqr_##n##_##zeros}; \
        F->mul_two = mul_two_##n##_##zeros, F->shuffle = shuffle_##n; \
        F->combine = combine_##n, F->combine_loose = combine_loose_##n; \
        return; \
    }
    EACH_SHAPE(TRY_SHAPE)
}

#else

void field_init_ifma_four(field *F, const field *wide) {}

#endif
