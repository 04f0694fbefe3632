/* Semi-reduced arithmetic modulo p = 2^127 - 1, and F_p(i) on top of it.
 *
 * Costello, Hisil and Smith, slides 38 to 52. Every residue lies in [0, p], so zero has two forms.
 * fields/semi_reduced.py is the readable model. A result may overwrite an operand.
 */
#ifndef ISOKAT_MERSENNE_H
#define ISOKAT_MERSENNE_H

#include <stdint.h>

#include "product_count.h"

#define M127_INLINE static inline __attribute__((always_inline))

typedef unsigned __int128 u128;

/* An element of F_p(i): two words for the real part, then two for the imaginary part. */
typedef struct {
    uint64_t w[4];
} fq;

#define M127_P (((u128)1 << 127) - 1)

M127_INLINE u128 u128_read(const uint64_t *w) { return (u128)w[1] << 64 | w[0]; }

M127_INLINE void u128_write(uint64_t *w, u128 a) {
    w[0] = (uint64_t)a;
    w[1] = (uint64_t)(a >> 64);
}

/* Bring c <= 2p into [0, p]: 2^127 is 1. */
M127_INLINE u128 m127_fold(u128 c) { return (c & M127_P) + (c >> 127); }

M127_INLINE u128 m127_add(u128 a, u128 b) { return m127_fold(a + b); }

M127_INLINE u128 m127_sub(u128 a, u128 b) {
    u128 c = a - b;
    return (c & M127_P) - (c >> 127);
}

typedef struct {
    u128 low, high;
} m127_wide;

/* The integer a b, for a, b <= p: the two middle products then sum without a carry. */
M127_INLINE m127_wide m127_product(u128 a, u128 b) {
    COUNT_PRODUCTS(1, 1);
    uint64_t a0 = (uint64_t)a, a1 = (uint64_t)(a >> 64), b0 = (uint64_t)b, b1 = (uint64_t)(b >> 64);
    u128 low = (u128)a0 * b0;
    u128 middle = (u128)a0 * b1 + (u128)a1 * b0 + (uint64_t)(low >> 64);
    return (m127_wide){middle << 64 | (uint64_t)low, (u128)a1 * b1 + (uint64_t)(middle >> 64)};
}

M127_INLINE u128 m127_mul(u128 a, u128 b) {
    m127_wide c = m127_product(a, b);
    return m127_add(c.low & M127_P, c.high << 1 | c.low >> 127);
}

/* a b + c d with one reduction. The sum is at most 2p^2, so its upper part is at most 2p. */
M127_INLINE u128 m127_dot(u128 a, u128 b, u128 c, u128 d) {
    m127_wide ab = m127_product(a, b), cd = m127_product(c, d);
    u128 low = ab.low + cd.low, high = ab.high + cd.high + (low < ab.low);
    return m127_add(low & M127_P, m127_fold(high << 1 | low >> 127));
}

static u128 m127_square_times(u128 a, int times) {
    while (times--) a = m127_mul(a, a);
    return a;
}

/* a^(p - 2) = a^(4 (2^125 - 1) + 1). Each `ones_k` is a^(2^k - 1). */
static u128 m127_invert(u128 a) {
    u128 ones_2 = m127_mul(m127_square_times(a, 1), a);
    u128 ones_4 = m127_mul(m127_square_times(ones_2, 2), ones_2);
    u128 ones_5 = m127_mul(m127_square_times(ones_4, 1), a);
    u128 ones_10 = m127_mul(m127_square_times(ones_5, 5), ones_5);
    u128 ones_20 = m127_mul(m127_square_times(ones_10, 10), ones_10);
    u128 ones_25 = m127_mul(m127_square_times(ones_20, 5), ones_5);
    u128 ones_50 = m127_mul(m127_square_times(ones_25, 25), ones_25);
    u128 ones_100 = m127_mul(m127_square_times(ones_50, 50), ones_50);
    u128 ones_125 = m127_mul(m127_square_times(ones_100, 25), ones_25);
    return m127_mul(m127_square_times(ones_125, 2), a);
}

M127_INLINE u128 m127_real(const fq *a) { return u128_read(a->w); }
M127_INLINE u128 m127_imaginary(const fq *a) { return u128_read(a->w + 2); }

M127_INLINE void m127_fq_set(fq *r, u128 real, u128 imaginary) {
    u128_write(r->w, real);
    u128_write(r->w + 2, imaginary);
}

M127_INLINE int m127_fq_is_zero(const fq *a) {
    if (a->w[0] + 1 > 1) return 0; /* the low word of 0 or p is all zeros or all ones */
    u128 a0 = m127_real(a), a1 = m127_imaginary(a);
    return (a0 == 0 || a0 == M127_P) && (a1 == 0 || a1 == M127_P);
}

static void m127_fq_add(fq *r, const fq *a, const fq *b) {
    u128_write(r->w, m127_add(m127_real(a), m127_real(b)));
    u128_write(r->w + 2, m127_add(m127_imaginary(a), m127_imaginary(b)));
}

static void m127_fq_sub(fq *r, const fq *a, const fq *b) {
    u128_write(r->w, m127_sub(m127_real(a), m127_real(b)));
    u128_write(r->w + 2, m127_sub(m127_imaginary(a), m127_imaginary(b)));
}

M127_INLINE void m127_fq_conjugate(fq *r, const fq *a) {
    m127_fq_set(r, m127_real(a), M127_P - m127_imaginary(a));
}

static void m127_fq_mul(fq *r, const fq *a, const fq *b) {
    u128 a0 = m127_real(a), a1 = m127_imaginary(a), b0 = m127_real(b), b1 = m127_imaginary(b);
    m127_fq_set(r, m127_dot(a0, b0, M127_P - a1, b1), m127_dot(a0, b1, a1, b0));
}

static void m127_fq_sqr(fq *r, const fq *a) {
    u128 a0 = m127_real(a), a1 = m127_imaginary(a);
    m127_fq_set(r, m127_mul(m127_add(a0, a1), m127_sub(a0, a1)), m127_mul(m127_add(a0, a0), a1));
}

/* 1 / a, and 0 for 0. */
static void m127_fq_invert(fq *r, const fq *a) {
    u128 a0 = m127_real(a), a1 = m127_imaginary(a);
    u128 inverse_norm = m127_invert(m127_dot(a0, a0, a1, a1));
    m127_fq_set(r, m127_mul(a0, inverse_norm), m127_mul(M127_P - a1, inverse_norm));
}

#endif
