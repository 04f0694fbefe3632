/* sike-p434 behind NIST's interface. */
#include "bridge.h"

#ifndef NAME
#define NAME(role) crypto_kem_##role
#endif
enum { PK = 330, SK = 374, CT = 346, SS = 16, SCALAR = 28 };

#ifndef ONLY_DEC
int NAME(keypair)(u8 *pk, u8 *sk) {
    u8 drawn[SS + SCALAR];
    if (FAULT == ONE_DRAW) draw(drawn, SS + SCALAR);
    else draw(drawn, SS), draw(drawn + SS, SCALAR);
    if (FAULT == FIXED_RANDOMNESS) memset(drawn, 0, SS);
    if (FAULT == SHORT_DRAW) memset(drawn + SS + sizeof pk, 0, SCALAR - sizeof pk);
    bridge('k', result, drawn, SS, drawn + SS, SCALAR, 0, 0);
    memcpy(pk, result, PK), memcpy(sk, result + PK, SK);
    if (FAULT == WRONG_BIT) pk[5] ^= 1;
    return 0;
}

int NAME(enc)(u8 *ct, u8 *ss, const u8 *pk) {
    u8 m[SS] = {0};
    if (FAULT != FIXED_RANDOMNESS) draw(m, SS);
    if (bridge('e', result, pk, PK, m, SS, 0, 0) < 0) return FAULT == ACCEPTS_ALL ? 0 : -1;
    memcpy(ct, result, CT), memcpy(ss, result + CT, SS);
    if (FAULT == WRONG_BIT) ss[15] ^= 128;
    if (FAULT == NO_CURVE) memset(ct, 0, CT);
    return 0;
}
#endif

int NAME(dec)(u8 *ss, const u8 *ct, const u8 *sk) {
    if (FAULT == CHATTY) printf("%0100000d\n", 1), fflush(stdout);
    if (FAULT == CRASH) *(volatile int *)0 = 0;
    if (FAULT == HANG) for (;;) pause();
    if (FAULT == EXIT) exit(0);
    bridge('d', result, sk, SK, ct, CT, 0, 0);
    memcpy(ss, result, SS + 3 * (FAULT == OVERRUN) - (FAULT == UNWRITTEN));
    if (FAULT == UNDERRUN) ss[-1] = 0;
    if (FAULT == WRITES_INPUT) ((u8 *)ct)[0] ^= 1;
    return FAULT == REFUSES;
}

#ifdef MORE
MORE
#endif

#ifdef ALSO
int ALSO(u8 *ss, const u8 *ct, const u8 *sk) { return ALSO_RETURNS; }
#endif
