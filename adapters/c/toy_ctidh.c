/* CTIDH on the set ctidh-toy, with no branch on the key, for trying `isokat leaks`.
 *
 *     cc -shared -fPIC -O2 -g -DLEAK=SKIPPED_DUMMY -o leaky.so toy_ctidh.c
 *
 * LEAK plants one of the leaks below. The answers stay right. Keys lie as highctidh's do.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/random.h>

#define NONE 0
#define SKIPPED_DUMMY 1   /* a dummy isogeny is not computed */
#define SIGN_BRANCH 2     /* a negative exponent is negated by a branch */
#define NO_COIN 3         /* a large prime succeeds more often than a small one */
#define UNPADDED_LADDER 4 /* a ladder is as long as its scalar */
#define FIXED_POINTS 5    /* the points follow from the curve, and so the failures from the key */
#define ZERO_CURVE 6      /* a shortcut on the curve A = 0 */
#define MEMCMP 7          /* memcmp tells whether a step changed the curve */
#define TABLE_INDEX 8     /* a secret index, which counting cannot find */
#ifndef LEAK
#define LEAK NONE
#endif

typedef uint64_t u64;
typedef struct { u64 x, z; } point;

enum { P = 19399379, BITS = 25, PRIMES = 7, BATCHES = 4 };
static const u64 primes[PRIMES] = {3, 5, 7, 11, 13, 17, 19};
static const int starts[BATCHES + 1] = {0, 2, 4, 6, 7}, bounds[BATCHES] = {2, 1, 1, 1};

/* A mask is 0 or all ones. The empty asm keeps the compiler from making a branch of it. */
static u64 hidden(u64 a) { __asm__("" : "+r"(a)); return a; }
static u64 below(u64 a, u64 b) { return hidden(-((a - b) >> 63)); }
static u64 is_zero(u64 a) { return below(a, 1); }
static u64 choose(u64 mask, u64 a, u64 b) { return b ^ (mask & (a ^ b)); }
static void swap(u64 mask, point *Q, point *R) {
    u64 x = mask & (Q->x ^ R->x), z = mask & (Q->z ^ R->z);
    Q->x ^= x, R->x ^= x, Q->z ^= z, R->z ^= z;
}

static u64 add(u64 a, u64 b) { return (a + b) % P; }
static u64 sub(u64 a, u64 b) { return (a + P - b) % P; }
static u64 mul(u64 a, u64 b) { return a * b % P; }
static u64 square(u64 a) { return mul(a, a); }
static u64 power(u64 a, u64 n) { /* n is public */
    u64 result = 1;
    for (; n; n >>= 1, a = square(a))
        if (n & 1) result = mul(result, a);
    return result;
}

static u64 draw(u64 bound) {
    u64 word = 0;
    while (getrandom(&word, sizeof word, 0) != sizeof word) {}
    return word % bound;
}

/* [n]Q for x(Q) = x, by Montgomery's ladder. */
static point multiple(u64 A, u64 x, u64 n, int bits) {
    point Q = {1, 0}, R = {x, 1};
    for (int k = bits - 1; k >= 0; k--) { /* UNPADDED_LADDER shows here */
        u64 bit = hidden(-(n >> k & 1));
        swap(bit, &Q, &R);
        u64 xx = square(Q.x), zz = square(Q.z), xz = mul(Q.x, Q.z);
        R = (point){square(sub(mul(Q.x, R.x), mul(Q.z, R.z))),
                    mul(x, square(sub(mul(Q.x, R.z), mul(Q.z, R.x))))};
        Q = (point){square(sub(xx, zz)), mul(4 * xz, add(xx + zz, mul(A, xz)))};
        swap(bit, &Q, &R);
    }
    return Q;
}

static u64 affine(point Q) { return mul(Q.x, power(Q.z, P - 2)); }

/* The image curve by Costello and Hisil, for a degree l, at the cost of the degree `largest`. */
static u64 isogeny(u64 A, point K, u64 l, u64 largest) {
    u64 kernel = affine(K), sum = A, product = 1;
    for (u64 k = 1; 2 * k < largest; k++) {
        u64 x = choose(below(2 * k, l), affine(multiple(A, kernel, k, 4)), 1);
        sum = add(sum, 6 * sub(power(x, P - 2), x)), product = mul(product, x);
    }
    return mul(sum, square(product));
}

static u64 next_draw(u64 bound, u64 A, u64 *tries) {
    return LEAK == FIXED_POINTS ? square(square(A + ++*tries) + 1) * 1000003 % bound : draw(bound);
}

/* A point of the curve, or of its twist. Either is hit by half of the tries. */
static u64 sample(u64 A, u64 twist, u64 *tries) {
    for (;;) {
        u64 x = 1 + next_draw(P - 1, A, tries);
        u64 symbol = power(mul(x, add(mul(x, x + A), 1)), P / 2);
        if (is_zero(symbol ^ choose(twist, P - 1, 1))) return x;
    }
}

static volatile u64 sink;

static u64 action(u64 A, const int8_t *key) {
    u64 left[PRIMES], negative[PRIMES], tries = 0;
    for (int i = 0; i < PRIMES; i++) {
        negative[i] = hidden(-(u64)((uint8_t)key[i] >> 7));
        left[i] = ((u64)key[i] ^ negative[i]) - negative[i];
#if LEAK == SIGN_BRANCH
        if (key[i] < 0) /* SIGN_BRANCH shows here */
            sink = left[i] = -key[i];
#endif
    }
    for (int b = 0; b < BATCHES; b++) {
        u64 least = primes[starts[b]], largest = primes[starts[b + 1] - 1];
        for (int done = 0; done < bounds[b];) {
            u64 real = 0, twist = 0, index = starts[b], l = least, cofactor = (P + 1) / least;
            for (int i = starts[b]; i < starts[b + 1]; i++) {
                u64 take = ~real & ~is_zero(left[i]);
                l = choose(take, primes[i], l), index = choose(take, i, index);
                cofactor = choose(take, (P + 1) / primes[i], cofactor);
                twist |= take & negative[i], real |= take;
            }
            if (LEAK == TABLE_INDEX) l = primes[index];
#if LEAK == ZERO_CURVE
            if (A == 0) /* ZERO_CURVE shows here */
                sink = 0;
#endif
            int bits = LEAK == UNPADDED_LADDER ? 64 - __builtin_clzll(cofactor) : BITS;
            point K = multiple(A, sample(A, twist, &tries), cofactor, bits);
            /* K is 0 once in l tries. The coin makes that once in `least` tries, whatever l is. */
            u64 coin = below(next_draw(1 << 20, A, &tries) * least * (l - 1), l * (least - 1) << 20);
            if (LEAK == NO_COIN) coin = -1;
            if (!hidden(~is_zero(K.z) & coin)) continue;
            done++;
#if LEAK == SKIPPED_DUMMY
            if (!real) /* SKIPPED_DUMMY shows here */
                continue;
#endif
            u64 next = choose(real, isogeny(A, K, l, largest), A);
#if LEAK == MEMCMP
            sink = memcmp(&next, &A, hidden(sizeof A)); /* MEMCMP shows here */
#endif
            A = next;
            for (int i = starts[b]; i < starts[b + 1]; i++) left[i] -= real & is_zero(index ^ i) & 1;
        }
    }
    return A;
}

/* A curve is stored times 2^64. This validation is only probable, and branches on public data. */
bool csidh(u64 *out, const u64 *in, const int8_t *key) {
    u64 R = power(2, 64), A = mul(*in % P, power(R, P - 2));
    if (*in >= P || A == 2 || A == P - 2) return false;
    for (int k = 0; k < 8; k++)
        if (multiple(A, 1 + draw(P - 1), P + 1, BITS).z) return false;
    *out = mul(action(A, key), R);
    return true;
}
