/* A signer with keys of PK and SK bytes, behind the interface of liboqs. */
#include "bridge.h"

int OQS_SIG_toy_keypair(u8 *pk, u8 *sk) {
    u8 seed[16];
    draw(seed, 16);
    bridge('K', result, seed, 16, 0, 0, 0, 0);
    memcpy(pk, result, PK), memcpy(sk, result + PK, SK);
    return 0;
}

int OQS_SIG_toy_sign(u8 *signature, length *size, const u8 *m, length n, const u8 *sk) {
    *size = bridge('S', signature, sk, SK, m, n, 0, 0);
    MORE;
    return 0;
}
