/* csi-fish-toy, from the manual's table of the scheme. A test writes the exported functions. */
#include <sys/random.h>

#include "toy.h"

enum { H = 27, CURVES = 8, ROUNDS = 10, PK = 2 * CURVES, SK = 16, SIG = 32 + ROUNDS };

static int act(int A, int n) {
    static short next[P];
    for (n = (n % H + H) % H; n--; A = next[A] - 1) next[A] = next[A] ? next[A] : step(A, 3, 1) + 1;
    return A;
}

static int draw(const u8 *seed) {
    u8 in[17] = {0}, n;
    for (memcpy(in, seed, 16); shake128(&n, 1, in, 17), n % 32 >= H;) in[16]++;
    return n % 32;
}

static int secret(const u8 *sk, int i) {
    u8 seeds[16 * CURVES];
    return shake128(seeds, sizeof seeds, sk, SK), draw(seeds + 16 * i);
}

static void digest(u8 *D, const u8 *m, length mlen, const uint16_t *B) {
    u8 both[64];
    shake128(both, 32, m, mlen), shake128(both + 32, 32, (const u8 *)B, 2 * ROUNDS);
    shake128(D, 32, both, 64);
}

static void challenges(uint32_t *words, const u8 *D) {
    u8 slow[32];
    memcpy(slow, D, 32);
    for (int k = 0; k < 4; k++) shake128(slow, 32, slow, 32);
    shake128((u8 *)words, 4 * ROUNDS, slow, 32);
}

static int keygen(u8 *pk, u8 *sk) {
    getrandom(sk, SK, 0);
    for (int i = 0; i < CURVES; i++) memcpy(pk + 2 * i, &(uint16_t){act(0, secret(sk, i))}, 2);
    return 0;
}

static length sign(u8 *sig, const u8 *m, length mlen, const u8 *sk) {
    u8 seed[16];
    int b[ROUNDS];
    uint16_t B[ROUNDS];
    uint32_t c[ROUNDS];
    for (int j = 0; j < ROUNDS; j++) getrandom(seed, 16, 0), B[j] = act(0, b[j] = draw(seed));
    digest(sig, m, mlen, B), challenges(c, sig);
    for (int j = 0; j < ROUNDS; j++)
        sig[32 + j] = H + ((c[j] & 8 ? -1 : 1) * secret(sk, c[j] & 7) - b[j] + 2 * H) % H;
    return SIG;
}

static bool is_valid(const u8 *sig, length siglen, const u8 *m, length mlen, const u8 *pk) {
    u8 D[32];
    uint16_t A[CURVES];
    uint32_t c[ROUNDS];
#ifdef STATIC_SCRATCH
    static
#endif
    uint16_t B[ROUNDS];
    if (siglen != SIG) return false;
    memcpy(A, pk, PK), challenges(c, sig);
    for (int i = 0; i < CURVES; i++)
        if (!is_supersingular(A[i])) return false;
    for (int j = 0; j < ROUNDS; j++) {
        if (sig[32 + j] < H || sig[32 + j] >= 2 * H) return false;
        B[j] = act(mod(c[j] & 8 ? -A[c[j] & 7] : A[c[j] & 7]), -sig[32 + j]);
    }
    AFTER;
    return digest(D, m, mlen, B), !memcmp(D, sig, 32);
}

#define VALID is_valid(sig, siglen, m, mlen, pk)
#define SIGNATURE const u8 *sig, length siglen
#define MESSAGE const u8 *m, length mlen
#define KEYPAIR(name) int name(u8 *pk, u8 *sk) { return keygen(pk, sk); }
#define SIGN(name) int name(u8 *sm, length *smlen, MESSAGE, const u8 *sk) { \
    memmove(sm + SIG, m, mlen); return *smlen = sign(sm, sm + SIG, mlen, sk) + mlen, 0; }
#define OPEN(name) int name(u8 *m, length *mlen, const u8 *sm, length smlen, const u8 *pk) { \
    BEFORE; \
    if (smlen < SIG || !is_valid(sm, SIG, sm + SIG, smlen - SIG, pk)) return -1; \
    return memmove(m, sm + SIG, *mlen = smlen - SIG), 0; }
#define NIST KEYPAIR(crypto_sign_keypair) SIGN(crypto_sign) OPEN(crypto_sign_open)
