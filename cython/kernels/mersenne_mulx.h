/* The operations of mersenne.h in x86-64 assembly with MULX, giving the same semi-reduced values.
 *
 * Addition and subtraction are the listings of slides 43 and 48: `btr` moves bit 127 into the carry.
 * Call these only where the CPU has BMI2. Elsewhere than on x86-64 they name the portable ones.
 */
#ifndef ISOKAT_MERSENNE_MULX_H
#define ISOKAT_MERSENNE_MULX_H

#include "mersenne.h"

#if defined(__x86_64__)

typedef struct {
    uint64_t low, high;
} m127_words;

M127_INLINE m127_words m127x_part(const fq *a, int k) {
    return (m127_words){a->w[2 * k], a->w[2 * k + 1]};
}

M127_INLINE void m127x_set(fq *r, m127_words real, m127_words imaginary) {
    /* Volatile keeps these four plain stores, which the next operation reads word by word. */
    volatile uint64_t *w = r->w;
    w[0] = real.low, w[1] = real.high, w[2] = imaginary.low, w[3] = imaginary.high;
}

#define M127X_LISTING(name, first, with_carry)                                           \
    M127_INLINE m127_words name(m127_words a, m127_words b) {                            \
        __asm__(first " %[b0], %[a0]\n\t" with_carry " %[b1], %[a1]\n\t"                 \
                "btrq $63, %[a1]\n\t" with_carry " $0, %[a0]\n\t" with_carry " $0, %[a1]" \
                : [a0] "+&r"(a.low), [a1] "+r"(a.high)                                   \
                : [b0] "rm"(b.low), [b1] "rm"(b.high)                                    \
                : "cc");                                                                 \
        return a;                                                                        \
    }

M127X_LISTING(m127x_add, "addq", "adcq")
M127X_LISTING(m127x_sub, "subq", "sbbq")

/* (t0, t1, t2, t3) = a b. */
#define M127X_PRODUCT                \
    "movq %[a0], %%rdx\n\t"          \
    "mulxq %[b0], %[t0], %[t1]\n\t"  \
    "mulxq %[b1], %[x], %[t2]\n\t"   \
    "movq %[a1], %%rdx\n\t"          \
    "mulxq %[b0], %[y], %[t3]\n\t"   \
    "addq %[y], %[x]\n\t"            \
    "adcq %[t3], %[t2]\n\t"          \
    "mulxq %[b1], %[y], %[t3]\n\t"   \
    "addq %[x], %[t1]\n\t"           \
    "adcq %[y], %[t2]\n\t"           \
    "adcq $0, %[t3]\n\t"

/* Cut t at bit 127: the low part stays in (t0, t1), and the high part is (t2, t3). */
#define M127X_SPLIT          \
    "btrq $63, %[t1]\n\t"    \
    "adcq %[t2], %[t2]\n\t"  \
    "adcq %[t3], %[t3]\n\t"

#define M127X_FOLD           \
    "btrq $63, %[t1]\n\t"    \
    "adcq $0, %[t0]\n\t"     \
    "adcq $0, %[t1]"

M127_INLINE m127_words m127x_mul(m127_words a, m127_words b) {
    uint64_t t0, t1, t2, t3, x, y;
    COUNT_PRODUCTS(1, 1);
    __asm__(M127X_PRODUCT M127X_SPLIT
            "addq %[t2], %[t0]\n\t"
            "adcq %[t3], %[t1]\n\t" M127X_FOLD
            : [t0] "=&r"(t0), [t1] "=&r"(t1), [t2] "=&r"(t2), [t3] "=&r"(t3), [x] "=&r"(x),
              [y] "=&r"(y)
            : [a0] "rm"(a.low), [a1] "rm"(a.high), [b0] "rm"(b.low), [b1] "rm"(b.high)
            : "rdx", "cc");
    return (m127_words){t0, t1};
}

/* a b + c d with one reduction. The high part is at most 2p, so its top bit joins the sum. */
M127_INLINE m127_words m127x_dot(m127_words a, m127_words b, m127_words c, m127_words d) {
    uint64_t t0, t1, t2, t3, x, y, z;
    COUNT_PRODUCTS(1, 2);
    __asm__(M127X_PRODUCT
            : [t0] "=&r"(t0), [t1] "=&r"(t1), [t2] "=&r"(t2), [t3] "=&r"(t3), [x] "=&r"(x),
              [y] "=&r"(y)
            : [a0] "rm"(a.low), [a1] "rm"(a.high), [b0] "rm"(b.low), [b1] "rm"(b.high)
            : "rdx", "cc");
    __asm__("movq %[c0], %%rdx\n\t"
            "mulxq %[d0], %[x], %[y]\n\t"
            "addq %[x], %[t0]\n\t"
            "adcq %[y], %[t1]\n\t"
            "movq %[c1], %%rdx\n\t"
            "mulxq %[d1], %[x], %[y]\n\t"
            "adcq %[x], %[t2]\n\t"
            "adcq %[y], %[t3]\n\t"
            "mulxq %[d0], %[x], %[y]\n\t"
            "movq %[c0], %%rdx\n\t"
            "mulxq %[d1], %[z], %%rdx\n\t"
            "addq %[z], %[x]\n\t"
            "adcq %%rdx, %[y]\n\t"
            "addq %[x], %[t1]\n\t"
            "adcq %[y], %[t2]\n\t"
            "adcq $0, %[t3]\n\t" M127X_SPLIT
            "btrq $63, %[t3]\n\t"
            "adcq %[t2], %[t0]\n\t"
            "adcq %[t3], %[t1]\n\t" M127X_FOLD
            : [t0] "+&r"(t0), [t1] "+&r"(t1), [t2] "+&r"(t2), [t3] "+&r"(t3), [x] "=&r"(x),
              [y] "=&r"(y), [z] "=&r"(z)
            : [c0] "rm"(c.low), [c1] "rm"(c.high), [d0] "rm"(d.low), [d1] "rm"(d.high)
            : "rdx", "cc");
    return (m127_words){t0, t1};
}

M127_INLINE void m127x_fq_add(fq *r, const fq *a, const fq *b) {
    m127x_set(r, m127x_add(m127x_part(a, 0), m127x_part(b, 0)),
              m127x_add(m127x_part(a, 1), m127x_part(b, 1)));
}

M127_INLINE void m127x_fq_sub(fq *r, const fq *a, const fq *b) {
    m127x_set(r, m127x_sub(m127x_part(a, 0), m127x_part(b, 0)),
              m127x_sub(m127x_part(a, 1), m127x_part(b, 1)));
}

M127_INLINE void m127x_fq_mul(fq *r, const fq *a, const fq *b) {
    m127_words a0 = m127x_part(a, 0), a1 = m127x_part(a, 1);
    m127_words b0 = m127x_part(b, 0), b1 = m127x_part(b, 1);
    m127_words minus_a1 = {~a1.low, a1.high ^ INT64_MAX};
    m127_words real = m127x_dot(a0, b0, minus_a1, b1);
    m127x_set(r, real, m127x_dot(a0, b1, a1, b0));
}

M127_INLINE void m127x_fq_sqr(fq *r, const fq *a) {
    m127_words a0 = m127x_part(a, 0), a1 = m127x_part(a, 1);
    m127_words real = m127x_mul(m127x_add(a0, a1), m127x_sub(a0, a1));
    m127x_set(r, real, m127x_mul(m127x_add(a0, a0), a1));
}

#else

#define m127x_fq_add m127_fq_add
#define m127x_fq_sub m127_fq_sub
#define m127x_fq_mul m127_fq_mul
#define m127x_fq_sqr m127_fq_sqr

#endif
#endif
