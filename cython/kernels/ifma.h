/* What the two AVX-512 IFMA kernels share. */
#ifndef ISOKAT_IFMA_H
#define ISOKAT_IFMA_H

#ifdef ISOKAT_EMULATE_IFMA
#include "ifma_emulation.h"
#define HAS_IFMA 1
#define TARGET
#define UNROLLED
#define DIGITWISE
#define IN_ORDER(v) ((void)0)
#else
#include <immintrin.h>
#define HAS_IFMA (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma"))
#define TARGET __attribute__((target("avx512f,avx512ifma")))
#define UNROLLED _Pragma("GCC unroll 30")
#define DIGITWISE _Pragma("GCC unroll 16")
/* The compiler must have computed v by here. Left alone, it reorders long products and spills. */
#define IN_ORDER(v) __asm__ volatile("" : "+v"(v))
#endif

#define INLINE static inline __attribute__((always_inline)) TARGET

typedef __m512i vector;

#define DIGIT_MASK (((limb)1 << 52) - 1)
#define ZERO _mm512_setzero_si512()
#define SPREAD(word) _mm512_set1_epi64((long long)(word))
#define V(pointer) ((vector *)(pointer))

/* Longer numbers are multiplied in blocks of ten digits, whose sums fit in the registers. */
#define MAX_BLOCK 15
#define EACH_SIZE(X) X(2) X(5) X(7) X(9) X(10) X(12) X(13) X(15)

/* (digits, zero digits of p + 1) for the products of one block, best first. */
#define EACH_SHAPE(X) X(2, 0) X(5, 0) X(7, 6) X(7, 0) X(9, 4) X(9, 0) X(10, 9) X(10, 4) X(10, 0) \
    X(12, 5) X(12, 0) X(13, 12) X(13, 0) X(15, 7) X(15, 0)
#define HAS_SHAPE(F, n, zeros) ((F)->digits == n && field_zero_digits(F) + 1 > zeros)

/* Store a signed sum's low digit, and return what it carries into the next. */
INLINE vector carry_out(vector *digit, vector sum)
{
    *digit = sum & SPREAD(DIGIT_MASK);
    return _mm512_srai_epi64(sum, 52);
}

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

/* The same, one row after another. */
INLINE void row_product(vector *t, const vector *a, const vector *b, size_t n)
{
    UNROLLED for (size_t i = 0; i < n; i++) {
        UNROLLED for (size_t j = 0; j < n; j++) {
            t[i + j] = _mm512_madd52lo_epu64(t[i + j], a[j], b[i]);
            IN_ORDER(t[i + j]);
        }
        UNROLLED for (size_t j = 0; j < n; j++) {
            t[i + j + 1] = _mm512_madd52hi_epu64(t[i + j + 1], a[j], b[i]);
            IN_ORDER(t[i + j + 1]);
        }
    }
}

/* Make digit i of a factor from a signed sum, after those below it. The factor must lie in [0, R).
 * Each carry is left in the high bits of its digit, which IFMA does not read. */
INLINE void set_factor(vector *factor, size_t i, vector sum)
{
    if (i)
        sum += _mm512_srai_epi64(factor[i - 1], 52);
    factor[i] = sum;
}

/* Add the multiple m of the low n digits of p that clears the low n digits of t. If the low
 * `zeros` digits of p + 1 vanish, m is those digits of t, and p + 1 stands in for p. */
INLINE void block_reduce(const field *F, vector *t, vector *m, size_t n, size_t zeros)
{
    UNROLLED for (size_t i = 0; i < n; i++) {
        m[i] = zeros ? t[i] : _mm512_madd52lo_epu64(ZERO, t[i], SPREAD(F->p_negated_inverse));
        t[i + 1] += _mm512_srai_epi64(t[i] + SPREAD(zeros ? 0 : DIGIT_MASK), 52);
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

INLINE void clear_columns(vector *t, size_t n)
{
    UNROLLED for (size_t k = 0; k < 2 * n; k++)
        t[k] = ZERO;
}

/* r = t / R, for 2n signed columns. If t lies in [0, p R), then r lies in [0, 2p). */
INLINE void reduce_columns(const field *F, vector *r, vector *t, size_t n, size_t zeros)
{
    vector m[MAX_BLOCK];
    block_reduce(F, t, m, n, zeros);
    normalise(r, t + n, n);
}

INLINE vector indices(lane_map map)
{
    return _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)map));
}

/* A sum of at least -2p and below 2p is brought into [0, 2p) digit by digit: `low` gets the sum,
 * `high` the sum plus 2p, and the last carry of `low` tells which is right. */
INLINE void carry_both(vector *low, vector *high, vector carries[2], vector sum, vector twice_p)
{
    carries[0] = carry_out(low, sum + carries[0]);
    carries[1] = carry_out(high, sum + twice_p + carries[1]);
}

#endif
