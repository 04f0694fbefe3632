/* What the two AVX-512 IFMA kernels share. */
#ifndef ISOKAT_IFMA_H
#define ISOKAT_IFMA_H

#ifdef ISOKAT_EMULATE_IFMA
#include "ifma_emulation.h"
#define HAS_IFMA 1
#define TARGET
#define UNROLLED
#define DIGITWISE
#else
#include <immintrin.h>
#define HAS_IFMA (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma"))
#define TARGET __attribute__((target("avx512f,avx512ifma")))
#define UNROLLED _Pragma("GCC unroll 30")
#define DIGITWISE _Pragma("GCC unroll 16")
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

/* Store a signed sum's low digit, and return what it carries into the next. */
INLINE vector carry_out(vector *digit, vector sum)
{
    *digit = sum & SPREAD(DIGIT_MASK);
    return _mm512_srai_epi64(sum, 52);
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
