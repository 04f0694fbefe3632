/* SQIsign's level I behind NIST's interface, with roots from `randombytes`. */
#include "bridge.h"

enum { PK = 83, SK = 270, SIG = 200, ROOT = 48 };

int crypto_sign_keypair(u8 *pk, u8 *sk) {
    u8 root[ROOT];
    draw(root, ROOT), root[0] ^= FAULT == WRONG_BIT;
    bridge('R', result, root, ROOT, 0, 0, 0, 0);
    memcpy(pk, result, PK), memcpy(sk, result + PK, SK);
    return 0;
}

int crypto_sign(u8 *sm, length *smlen, const u8 *m, length mlen, const u8 *sk) {
    u8 root[ROOT] = {0};
    if (FAULT != FIXED_RANDOMNESS) draw(root, ROOT), root[0] ^= FAULT == WRONG_BIT;
    if (bridge('T', result, sk, SK, m, mlen, root, ROOT) < 0) return -1;
    memmove(sm + SIG, m, mlen), memcpy(sm, result, SIG), *smlen = SIG + mlen;
    return 0;
}
