/* dctidh-toy behind the authors' interface, with the signs of SIGNS. */
#include "bridge.h"

enum { PK = 16, SK = 8, SS = 8 };

int toy_CTIDH_keygen(u8 *pk, u8 *sk) {
    u8 seed[16];
    draw(seed, sizeof seed);
    bridge('g', result, seed, sizeof seed, 0, 0, SIGNS, strlen(SIGNS));
    memcpy(pk, result, PK), memcpy(sk, result + PK, SK);
    if (FAULT == WRONG_BIT) pk[SS] ^= 1;
    if (FAULT == OTHER_SECRET) sk[SK - 1] = 3;
    return 0;
}

int toy_CTIDH_derive(u8 *ss, const u8 *pk, const u8 *sk) {
    return bridge('x', ss, sk, SK, pk, PK, SIGNS, strlen(SIGNS)) < 0 && FAULT != ACCEPTS_ALL ? -1 : 0;
}
