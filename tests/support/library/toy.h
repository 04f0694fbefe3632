/* CSIDH over F_419 and SHAKE128, from their definitions. Nothing here calls isokat. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned char u8;
typedef unsigned long long length;

/* A test plants C statements in these places. */
#ifndef BEFORE
#define BEFORE
#endif
#ifndef AFTER
#define AFTER
#endif
#define TOUCH(byte) (void)*(volatile const u8 *)&(byte)

enum { P = 419 };

static int mod(long n) { return (n % P + P) % P; }
static int power(int a, int n) { return n ? mod((long)power(mod(a * a), n / 2) * (n & 1 ? a : 1)) : 1; }
static int side(int A, int x) { return (power(mod(x * mod(x * x + A * x + 1)), P / 2) + 1) % P - 1; }

/* x([n]Q) by the ladder, or -1 for infinity. */
static int multiple(int A, int x, int n) {
    long X[2] = {1, x}, Z[2] = {0, 1};
    for (int k = 8; k >= 0; k--) {
        int b = n >> k & 1;
        long u = mod(X[0] * X[1] - Z[0] * Z[1]), v = mod(X[0] * Z[1] - Z[0] * X[1]);
        long s = mod(X[b] * X[b]), t = mod(Z[b] * Z[b]), m = mod(X[b] * Z[b]);
        X[!b] = mod(u * u), Z[!b] = mod(x * v * v);
        X[b] = mod((s - t) * (s - t)), Z[b] = mod(4 * m * (s + A * m + t));
    }
    return Z[0] ? mod(X[0] * power(Z[0], P - 2)) : -1;
}

/* One isogeny of degree l, by the formula of Costello and Hisil. */
static int step(int A, int l, int sign) {
    int kernel = -1, sum = A, product = 1;
    for (int x = 1; x < P && kernel < 0; x++)
        if (side(A, x) == sign) kernel = multiple(A, x, (P + 1) / l);
    for (int k = 1; k <= l / 2; k++) {
        int x = multiple(A, kernel, k);
        sum = mod(sum + 6 * (power(x, P - 2) - x)), product = mod(product * x);
    }
    return mod((long)sum * product * product);
}

static int walk(int A, int l, int e) {
    for (int k = 0; k < abs(e); k++) A = step(A, l, e > 0 ? 1 : -1);
    return A;
}

static bool is_supersingular(uint64_t A) {
    static signed char known[P];
    int trace = 0;
    if (A >= P || A == 2 || A == P - 2) return false;
    for (int x = 0; !known[A] && x < P; x++) trace += side(A, x);
    return (known[A] = known[A] ? known[A] : trace ? -1 : 1) > 0;
}

static void keccak(uint64_t *a) {
    for (int round = 0, lfsr = 1; round < 24; round++) {
        uint64_t c[5], moved = 0;
        for (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        for (int k = 0; k < 25; k++) a[k] ^= c[(k + 4) % 5] ^ c[(k + 1) % 5] << 1 ^ c[(k + 1) % 5] >> 63;
        moved = a[1];
        for (int t = 0, x = 1, y = 0; t < 24; t++) {
            int r = (t + 1) * (t + 2) / 2 % 64, next = (2 * x + 3 * y) % 5;
            uint64_t turned = moved << r | moved >> (64 - r);
            x = y, y = next, moved = a[x + 5 * y], a[x + 5 * y] = turned;
        }
        for (int y = 0; y < 25; y += 5) {
            memcpy(c, a + y, sizeof c);
            for (int x = 0; x < 5; x++) a[y + x] ^= ~c[(x + 1) % 5] & c[(x + 2) % 5];
        }
        for (int j = 0; j < 7; j++, lfsr = (lfsr << 1 ^ (lfsr & 128 ? 0x71 : 0)) & 255)
            a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
    }
}

/* At most one block of output. */
static void shake128(u8 *out, int size, const u8 *in, length n) {
    uint64_t state[25] = {0};
    u8 *bytes = (u8 *)state;
    for (length k = 0; k < n; k++) {
        bytes[k % 168] ^= in[k];
        if (k % 168 == 167) keccak(state);
    }
    bytes[n % 168] ^= 0x1f, bytes[167] ^= 0x80;
    keccak(state);
    memcpy(out, bytes, size);
}
