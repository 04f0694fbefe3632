/* The intrinsics of IFMA's kernels in plain C, after Intel's descriptions. `make test-emulated` builds with
 * them, to test the lanes on a processor that has none. */
#ifndef ISOKAT_IFMA_EMULATION_H
#define ISOKAT_IFMA_EMULATION_H

#include <stdint.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wpsabi"

typedef long long __m512i __attribute__((vector_size(64), may_alias));
typedef long long __m256i __attribute__((vector_size(32), may_alias));
typedef unsigned char __mmask8;
typedef uint64_t __m128i; /* only its low half is used */

#define EMULATED static __attribute__((noinline, unused))
#define U(v) ((uint64_t)(v)[k])
#define LOW_52(x) ((x) & (((uint64_t)1 << 52) - 1))
#define PRODUCT_104(a, b) ((unsigned __int128)LOW_52(U(a)) * LOW_52(U(b)))
#define PERMUTED (index[k] & 8 ? b : a)[index[k] & 7]

/* Define an intrinsic by the value of its lane k. */
#define LANEWISE(name, arguments, value) \
    EMULATED __m512i _mm512_##name arguments \
    { \
        __m512i r; \
        for (int k = 0; k < 8; k++) \
            r[k] = (long long)(value); \
        return r; \
    }

LANEWISE(setzero_si512, (void), 0)
LANEWISE(set1_epi64, (long long word), word)
LANEWISE(cvtepu8_epi64, (__m128i bytes), bytes >> 8 * k & 255)
LANEWISE(srai_epi64, (__m512i a, int bits), a[k] >> bits)
LANEWISE(srlv_epi64, (__m512i a, __m512i bits), U(bits) < 64 ? U(a) >> bits[k] : 0)
LANEWISE(sllv_epi64, (__m512i a, __m512i bits), U(bits) < 64 ? U(a) << bits[k] : 0)
LANEWISE(madd52lo_epu64, (__m512i t, __m512i a, __m512i b), U(t) + LOW_52(PRODUCT_104(a, b)))
LANEWISE(madd52hi_epu64, (__m512i t, __m512i a, __m512i b), U(t) + (PRODUCT_104(a, b) >> 52))
LANEWISE(mask_blend_epi64, (__mmask8 mask, __m512i a, __m512i b), mask >> k & 1 ? b[k] : a[k])
LANEWISE(mask_sub_epi64, (__m512i kept, __mmask8 mask, __m512i a, __m512i b),
         mask >> k & 1 ? U(a) - U(b) : U(kept))
LANEWISE(permutex2var_epi64, (__m512i a, __m512i index, __m512i b), PERMUTED)
LANEWISE(maskz_permutex2var_epi64, (__mmask8 mask, __m512i a, __m512i index, __m512i b),
         mask >> k & 1 ? PERMUTED : 0)
LANEWISE(permutex_epi64, (__m512i a, int order), a[(k & 4) + (order >> 2 * (k & 3) & 3)])
LANEWISE(broadcast_i64x4, (__m256i a), a[k & 3])
LANEWISE(mask_broadcast_i64x4, (__m512i kept, __mmask8 mask, __m256i a),
         mask >> k & 1 ? a[k & 3] : kept[k])

EMULATED __m256i _mm512_extracti64x4_epi64(__m512i a, int half)
{
    return (__m256i){a[4 * half], a[4 * half + 1], a[4 * half + 2], a[4 * half + 3]};
}

EMULATED __mmask8 _mm512_test_epi64_mask(__m512i a, __m512i b)
{
    __mmask8 mask = 0;
    for (int k = 0; k < 8; k++)
        mask |= ((a[k] & b[k]) != 0) << k;
    return mask;
}

EMULATED __mmask8 _mm512_testn_epi64_mask(__m512i a, __m512i b)
{
    return ~_mm512_test_epi64_mask(a, b);
}

EMULATED __m128i _mm_loadl_epi64(const void *address)
{
    __m128i low;
    memcpy(&low, address, sizeof low);
    return low;
}

#endif
