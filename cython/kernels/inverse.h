/* Inversion in one lane, by the division steps of Bernstein and Yang, "Fast constant-time gcd
 * computation and modular inversion" (IACR ePrint 2019/266), stopped as soon as the gcd is known.
 *
 * Numbers have digits of 62 bits, of which the last is signed.
 */
#ifndef ISOKAT_INVERSE_H
#define ISOKAT_INVERSE_H

#include "field.h"

#define STEP_BITS 62
#define STEP_MASK (((limb)1 << STEP_BITS) - 1)
#define STEP_DIGITS(limbs) (64 * (limbs) / STEP_BITS + 2)

/* The next f, or the next g, is (of_f f + of_g g) / 2^62. The sizes of the two add up to 2^62 at
 * most. */
typedef struct {
    int64_t of_f, of_g;
} step_row;

/* Take 62 steps on the low digits of an odd f and of g, and return the new delta. */
static inline int64_t division_steps(step_row rows[2], int64_t delta, limb f, limb g)
{
    step_row F = {1, 0}, G = {0, 1};
    for (int left = STEP_BITS;;) {
        int twos = __builtin_ctzll(g | (limb)1 << left);
        g >>= twos, left -= twos, delta += twos;
        F.of_f *= (int64_t)1 << twos, F.of_g *= (int64_t)1 << twos;
        if (!left)
            break;
        if (delta > 0) { /* (f, g) = (g, -f) */
            limb old = f;
            step_row old_row = F;
            f = g, g = -old, delta = -delta;
            F = G, G = (step_row){-old_row.of_f, -old_row.of_g};
        }
        g += f, G.of_f += F.of_f, G.of_g += F.of_g;
    }
    rows[0] = F, rows[1] = G;
    return delta;
}

/* Apply both rows to (x, y) modulo p, where `factor` is -1 / p modulo 2^62. A result exceeds the
 * larger of the two in size by less than p. A factor of 0 serves where the division is exact. */
static inline void apply_steps(const step_row rows[2], int64_t *x, int64_t *y, const int64_t *p,
                               limb factor, size_t n)
{
    __int128 sums[2] = {0, 0};
    int64_t m[2], *results[2] = {x, y};
    for (int k = 0; k < 2; k++)
        m[k] = ((limb)rows[k].of_f * x[0] + (limb)rows[k].of_g * y[0]) * factor & STEP_MASK;
    for (size_t i = 0; i < n; i++)
        for (int k = 0; k < 2; k++) {
            sums[k] += (__int128)rows[k].of_f * x[i] + (__int128)rows[k].of_g * y[i]
                       + (__int128)m[k] * p[i];
            if (i)
                results[k][i - 1] = (limb)sums[k] & STEP_MASK;
            sums[k] >>= STEP_BITS;
        }
    x[n - 1] = (int64_t)sums[0], y[n - 1] = (int64_t)sums[1];
}

/* x = x_sign x + p_sign p, for signs of 1, 0 or -1. */
static inline void signed_step_sum(int64_t *x, int x_sign, const int64_t *p, int p_sign, size_t n)
{
    int64_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum = (sum >> STEP_BITS) + x_sign * x[i] + p_sign * p[i];
        x[i] = i + 1 < n ? (int64_t)(sum & STEP_MASK) : sum;
    }
}

/* Copy bit for bit between words of two lengths, and fill up with zeros. */
static inline void regroup_bits(limb *to, size_t room, int to_bits, const limb *from, size_t count,
                                int from_bits)
{
    unsigned __int128 bits = 0;
    int held = 0;
    for (size_t i = 0, j = 0; i < room; i++, bits >>= to_bits, held -= to_bits) {
        for (; held < to_bits; held += from_bits, j++)
            bits |= (unsigned __int128)(j < count ? from[j] : 0) << held;
        to[i] = (limb)bits & ~(limb)0 >> (64 - to_bits);
    }
}

/* r = 1 / a in F_p with one lane, and 0 for 0.
 *
 * The steps keep d a = f R^2 and e a = g R^2 modulo p, and end with g = 0 and f = 1 or -1. They are
 * fewer than 3 for each bit, in under 200 rounds, so d and e stay below 2^8 p in size. */
static inline void field_invert_one(const field *F, limb *r, const limb *a)
{
    enum { MOST = STEP_DIGITS(FIELD_MAX_LIMBS) };
    size_t limbs = F->words, n = STEP_DIGITS(limbs);
    int64_t p[MOST], f[MOST], g[MOST], d[MOST], e[MOST], delta = 1;
    if (field_zero_lanes(F, a)) {
        field_clear(F, r, 1);
        return;
    }
    regroup_bits((limb *)p, n, STEP_BITS, F->p, limbs, 64);
    regroup_bits((limb *)g, n, STEP_BITS, a, limbs, 64);
    regroup_bits((limb *)e, n, STEP_BITS, F->r_squared, limbs, 64);
    memcpy(f, p, n * sizeof *f);
    memset(d, 0, n * sizeof *d);
    for (int64_t any = 1; any;) {
        step_row rows[2];
        delta = division_steps(rows, delta, f[0], g[0]);
        apply_steps(rows, f, g, p, 0, n);
        apply_steps(rows, d, e, p, F->p_negated_inverse, n);
        any = 0;
        for (size_t i = 0; i < n; i++)
            any |= g[i];
    }
    signed_step_sum(d, f[n - 1] < 0 ? -1 : 1, p, 0, n);
    while (d[n - 1] >= 0)
        signed_step_sum(d, 1, p, -1, n);
    while (d[n - 1] < 0)
        signed_step_sum(d, 1, p, 1, n);
    regroup_bits(r, limbs, 64, (limb *)d, n, STEP_BITS);
}

#endif
