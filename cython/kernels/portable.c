/* The portable kernel: Montgomery arithmetic on least residues, in 64-bit limbs and plain C.
 *
 * Products are summed column by column, with the reduction in the same pass (Koc, Acar and Kaliski,
 * "Analyzing and comparing Montgomery multiplication algorithms", the FIPS method). Each function is
 * written once, for n limbs, and compiled again for each common n.
 */
#include "field.h"

typedef unsigned __int128 wide;

#define INLINE static inline __attribute__((always_inline))

/* A loop that is written out in full if the size n is known when compiling. */
#define FOR(i, start, end, ...) \
    if (__builtin_constant_p(n)) { \
        UNROLLED for (size_t i = (start), last = (end); i < last; i++) { __VA_ARGS__; } \
    } else { \
        for (size_t i = (start), last = (end); i < last; i++) { __VA_ARGS__; } \
    }
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

INLINE limb add_carrying(limb a, limb b, limb *carry)
{
    limb sum, first = __builtin_add_overflow(a, b, &sum);
    *carry = first + __builtin_add_overflow(sum, *carry, &sum);
    return sum;
}

INLINE limb sub_borrowing(limb a, limb b, limb *borrow)
{
    limb difference = a - b, result = difference - *borrow;
    *borrow = (a < b) + (difference < *borrow);
    return result;
}

/* r = a + (b & mask); return the carry. */
INLINE limb add_limbs(limb *r, const limb *a, const limb *b, limb mask, size_t n)
{
    limb carry = 0;
    FOR(i, 0, n, r[i] = add_carrying(a[i], b[i] & mask, &carry))
    return carry;
}

/* r = a - b; return the borrow. */
INLINE limb sub_limbs(limb *r, const limb *a, const limb *b, size_t n)
{
    limb borrow = 0;
    FOR(i, 0, n, r[i] = sub_borrowing(a[i], b[i], &borrow))
    return borrow;
}

/* Subtract p from r, whose bit above the top limb is `carry`, if r is at least p. */
INLINE void reduce_once(const field *F, limb *r, limb carry, size_t n)
{
    if (!carry && r[n - 1] < F->p[n - 1])
        return;
    if (sub_limbs(r, r, F->p, n) > carry)
        add_limbs(r, r, F->p, -1, n);
}

/* A sum of products of limbs. */
typedef struct {
    wide low;
    limb high;
} column;

INLINE void accumulate(column *sum, wide term)
{
    sum->low += term;
    sum->high += sum->low < term;
}

/* Return the low limb, and keep what carries into the next column. */
INLINE limb shift_out(column *sum)
{
    limb low = (limb)sum->low;
    *sum = (column){sum->low >> 64 | (wide)sum->high << 64, 0};
    return low;
}

/* Add a[i] b[k - i] for start <= i < end. */
INLINE void add_products(column *sum, const limb *a, const limb *b, size_t k, size_t start,
                         size_t end, size_t n)
{
    FOR(i, start, end, accumulate(sum, (wide)a[i] * b[k - i]))
}

enum form { PRODUCT, SQUARE, TWO_PRODUCTS };

/* Add column k of a b, of a^2, or of a b + c d. */
INLINE void add_column(column *sum, enum form form, const limb *a, const limb *b, const limb *c,
                       const limb *d, size_t k, size_t n)
{
    size_t start = k < n ? 0 : k - n + 1, end = k < n ? k + 1 : n;
    if (form == SQUARE) {
        column half = {0, 0};
        add_products(&half, a, a, k, start, (k + 1) / 2, n);
        sum->high += half.high << 1 | (limb)(half.low >> 127);
        accumulate(sum, half.low << 1);
        if (k % 2 == 0)
            accumulate(sum, (wide)a[k / 2] * a[k / 2]);
        return;
    }
    add_products(sum, a, b, k, start, end, n);
    if (form == TWO_PRODUCTS)
        add_products(sum, c, d, k, start, end, n);
}

/* r = t / R mod p, for t < p R of the given form: add the multiple m p that clears the low half.
 *
 * If the low `zeros` limbs of p + 1 vanish, each limb of m is the one that it clears, and
 * m p = m (p + 1) - m needs no product with those limbs. Column k >= n reads no limb below
 * k - n + 1, so r may be an argument.
 */
INLINE void montgomery(const field *F, limb *r, enum form form, const limb *a, const limb *b,
                       const limb *c, const limb *d, size_t n, size_t zeros)
{
    const limb *modulus = zeros ? F->p_plus_one : F->p;
    size_t skipped = zeros ? zeros : 1;
    limb m[FIELD_MAX_LIMBS];
    column sum = {0, 0};
    FOR(k, 0, n,
        add_column(&sum, form, a, b, c, d, k, n);
        add_products(&sum, m, modulus, k, 0, k < skipped ? 0 : k + 1 - skipped, n);
        m[k] = (limb)sum.low * (zeros ? 1 : F->p_negated_inverse);
        if (!zeros)
            accumulate(&sum, (wide)m[k] * modulus[0]);
        shift_out(&sum))
    FOR(k, n, 2 * n - 1,
        add_column(&sum, form, a, b, c, d, k, n);
        add_products(&sum, m, modulus, k, k - n + 1, k + 1 - skipped < n ? k + 1 - skipped : n, n);
        r[k - n] = shift_out(&sum))
    r[n - 1] = shift_out(&sum);
    reduce_once(F, r, (limb)sum.low, n);
}

INLINE void add(const field *F, limb *r, const limb *a, const limb *b, size_t n)
{
    reduce_once(F, r, add_limbs(r, a, b, -1, n), n);
}

INLINE void sub(const field *F, limb *r, const limb *a, const limb *b, size_t n)
{
    if (sub_limbs(r, a, b, n))
        add_limbs(r, r, F->p, -1, n);
}

/* r = a - b + offset. */
INLINE void sub_offset(limb *r, const limb *a, const limb *b, const limb *offset, size_t n)
{
    sub_limbs(r, a, b, n);
    add_limbs(r, r, offset, -1, n);
}

typedef void two_products(const field *F, limb *r, const limb *a, const limb *b, const limb *c,
                          const limb *d);

/* Each part of a product in F_p(i) is a sum of two products, reduced once: see Longa, "Efficient
 * algorithms for large prime characteristic fields and their application to bilinear pairings". */
INLINE void quadratic_mul(const field *F, limb *r, const limb *a, const limb *b, size_t n,
                          two_products *sum_of)
{
    limb real[FIELD_MAX_LIMBS];
    sub_limbs(real, F->twice_p, b + n, n);
    sum_of(F, real, a, b, a + n, real);
    sum_of(F, r + n, a, b + n, a + n, b);
    memcpy(r, real, n * sizeof(limb));
}

#define BINARY(name, statement) \
    static void name(const field *F, limb *r, const limb *a, const limb *b) { statement; }

#define SUMS(tag, n) \
    BINARY(add_##tag, add(F, r, a, b, n)) \
    BINARY(sub_##tag, sub(F, r, a, b, n)) \
    BINARY(add_loose_##tag, add_limbs(r, a, b, -1, n)) \
    BINARY(sub_loose_##tag, sub_offset(r, a, b, F->p, n)) \
    BINARY(sub_wide_##tag, sub_offset(r, a, b, F->twice_p, n))

#define PRODUCTS(tag, n, zeros) \
    BINARY(mul_##tag, montgomery(F, r, PRODUCT, a, b, NULL, NULL, n, zeros)) \
    static void sqr_##tag(const field *F, limb *r, const limb *a) \
    { \
        montgomery(F, r, SQUARE, a, NULL, NULL, NULL, n, zeros); \
    }

#define QUADRATIC(tag, n, zeros) \
    static __attribute__((noinline)) void two_products_##tag( \
        const field *F, limb *r, const limb *a, const limb *b, const limb *c, const limb *d) \
    { \
        montgomery(F, r, TWO_PRODUCTS, a, b, c, d, n, zeros); \
    } \
    BINARY(quadratic_mul_##tag, quadratic_mul(F, r, a, b, n, two_products_##tag))

/* The fixed sizes, and (limbs, zero limbs of p + 1) for their products, best first. The shapes with
 * zeros are those of SIDH's and SQIsign's primes, which work in F_p(i). */
#define EACH_SIZE(X) X(4) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(16)
#define EACH_SHORT_SHAPE(X) X(6, 5) X(7, 3) X(8, 7) X(8, 3) X(9, 4) X(10, 4) X(11, 10) X(12, 5)
#define EACH_FULL_SHAPE(X) X(4, 0) X(8, 0) X(16, 0)

#define DEFINE_SUMS(n) SUMS(n, n)
#define DEFINE_PRODUCTS(n, zeros) PRODUCTS(n##_##zeros, n, zeros)
#define DEFINE_QUADRATIC(n, zeros) QUADRATIC(n##_##zeros, n, zeros)
EACH_SIZE(DEFINE_SUMS)
EACH_SHORT_SHAPE(DEFINE_PRODUCTS)
EACH_SHORT_SHAPE(DEFINE_QUADRATIC)
EACH_FULL_SHAPE(DEFINE_PRODUCTS)
SUMS(any, F->limbs)
PRODUCTS(any, F->limbs, 0)

#define SET_SUMS(tag) \
    F->add = add_##tag, F->sub = sub_##tag, F->add_loose = add_loose_##tag, \
    F->sub_loose = sub_loose_##tag, F->sub_wide = sub_wide_##tag

static void set_sums(field *F)
{
    SET_SUMS(any);
#define TRY_SIZE(n) if (F->limbs == n) SET_SUMS(n);
    EACH_SIZE(TRY_SIZE)
}

static void set_products(field *F)
{
    F->mul = mul_any, F->sqr = sqr_any;
#define TRY_SHAPE(n, zeros, quadratic) \
    if (F->limbs == n && field_zero_digits(F) + 1 > zeros) { \
        F->mul = mul_##n##_##zeros, F->sqr = sqr_##n##_##zeros, F->fused.mul = quadratic; \
        return; \
    }
#define TRY_SHORT_SHAPE(n, zeros) TRY_SHAPE(n, zeros, quadratic_mul_##n##_##zeros)
#define TRY_FULL_SHAPE(n, zeros) TRY_SHAPE(n, zeros, NULL)
    EACH_SHORT_SHAPE(TRY_SHORT_SHAPE)
    EACH_FULL_SHAPE(TRY_FULL_SHAPE)
}

static unsigned zero_lanes(const field *F, const limb *a)
{
    limb bits = 0;
    for (size_t i = 0; i < F->limbs; i++)
        bits |= a[i];
    return bits == 0;
}

static void select_lane(const field *F, limb *r, const limb *a, const limb *b, unsigned mask)
{
    field_copy(F, r, mask & 1 ? b : a, 1);
}

static void load(const field *F, limb *r, const limb *plain) { F->mul(F, r, plain, F->r_squared); }

static void store(const field *F, limb *plain, const limb *a)
{
    const limb one[FIELD_MAX_LIMBS] = {1};
    F->mul(F, plain, a, one);
}

void field_init_portable(field *F)
{
    F->words = F->limbs;
    F->lanes = 1;
    set_sums(F);
    set_products(F);
    if (!field_has_room_for_loose_sums(F)) {
        F->add_loose = F->add, F->sub_loose = F->sub;
        F->sub_wide = F->fused.mul = NULL;
    }
    F->zero_lanes = zero_lanes;
    F->select = select_lane;
    F->load = load;
    F->store = store;
}
