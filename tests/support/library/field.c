/* Montgomery arithmetic in N words of WIDTH bits, for a prime that the macros give.
 *
 * P lists the words of p, and MINUS_INVERSE is -1 / p. With LOSES_A_CARRY, word 2 of the
 * accumulator drops the carry that its own carry-in caused, in the last row of the reduction. */

#include <stdint.h>

#ifndef WORD
#define WORD uint64_t
#endif
#define ONES (~(uint64_t)0 >> (64 - WIDTH))

typedef WORD word;
typedef unsigned __int128 wide;
static const word p[N] = {P};

static inline int minus(word *c, const word *a, const word *b) {
    int borrow = 0;
    for (int j = 0; j < N; j++) {
        wide difference = (wide)a[j] - b[j] - borrow;
        c[j] = difference & ONES, borrow = difference >> 127;
    }
    return borrow;
}

static inline void plus(word *c, const word *a, const word *b) {
    wide sum = 0;
    for (int j = 0; j < N; j++) sum += (wide)a[j] + b[j], c[j] = sum & ONES, sum >>= WIDTH;
}

static inline void difference(word *c, const word *a, const word *b) {
    if (minus(c, a, b)) plus(c, c, p);
}

static inline void sum(word *c, const word *a, const word *b) {
    plus(c, a, b), difference(c, c, p);
}

static inline void row(word *t, const word *x, word y, int is_faulty) {
    wide carry = 0;
    for (int j = 0; j <= N; j++) {
        wide own = t[j] + (j < N ? (wide)x[j] * y : 0), total = own + carry;
        t[j] = total & ONES, carry = total >> WIDTH;
        if (is_faulty && j == 2 && (own & ONES) == ONES) carry = own >> WIDTH;
    }
}

static inline void product(word *c, const word *a, const word *b) {
    word t[2 * N + 1] = {0};
    for (int i = 0; i < N; i++) {
        row(t + i, a, b[i], 0);
        row(t + i, p, t[i] * (uint64_t)MINUS_INVERSE & ONES, LOSES_A_CARRY && i == N - 1);
    }
    difference(c, t + N, p);
}

/* The imaginary part starts at word `stride`. */
static inline void pair_product(word *c, const word *a, const word *b, int stride) {
    word t[4][N];
    for (int k = 0; k < 4; k++) product(t[k], a + k / 2 * stride, b + k % 2 * stride);
    difference(c, t[0], t[3]), sum(c + stride, t[1], t[2]);
}

static inline void power(word *a, const word *exponent) {
    word x[N];
    int has_begun = 0;
    for (int j = 0; j < N; j++) x[j] = a[j];
    for (int k = N * WIDTH - 1; k >= 0; k--) {
        int bit = exponent[k / WIDTH] >> k % WIDTH & 1;
        if (has_begun) product(a, a, a);
        if (has_begun && bit) product(a, a, x);
        has_begun |= bit;
    }
}
