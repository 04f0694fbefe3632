/* A signature with the lengths PK, SK and SIG, behind NIST's interface or a detached one. */
#include "bridge.h"

#ifndef NAME
#define NAME(role) crypto_sign##role
#endif

static int verdict(const u8 *pk, const u8 *m, length n, const u8 *signature, length size) {
    bridge('V', result, pk, PK, m, n, signature, size);
    return FAULT == ACCEPTS_ALL || (result[0] && FAULT != REJECTS_ALL) ? 0 : -1;
}

#ifndef NO_KEYPAIR
int NAME(_keypair)(u8 *pk, u8 *sk) {
    u8 seed[16] = {0};
    if (FAULT != FIXED_RANDOMNESS) draw(seed, 16);
    bridge('K', result, seed, 16, 0, 0, 0, 0);
    memcpy(pk, result, PK), memcpy(sk, result + PK, SK);
    if (FAULT == OTHER_SECRET) sk[0] ^= 1;
    return 0;
}
#endif

static length sign(u8 *signature, const u8 *m, length n, const u8 *sk) {
    length size = bridge('S', signature, sk, SK, m, n, 0, 0);
    if (FAULT == WRONG_BIT && n > 100) signature[0] ^= 1;
    return size;
}

#if defined(OQS)
int NAME(_sign)(u8 *signature, length *size, const u8 *m, length n, const u8 *sk) {
    return *size = sign(signature, m, n, sk), 0;
}
int NAME(_verify)(const u8 *m, length n, const u8 *signature, length size, const u8 *pk) {
    return verdict(pk, m, n, signature, size);
}
#else
int NAME()(u8 *sm, length *size, const u8 *m, length n, const u8 *sk) {
    int is_swapped = FAULT == MESSAGE_FIRST;
    sign(sm + is_swapped * n, m, n, sk);
    memcpy(sm + !is_swapped * SIG, m, n);
    return *size = FAULT == LONG_LENGTH ? -1 : SIG + n, 0;
}

int NAME(_open)(u8 *m, length *n, const u8 *sm, length size, const u8 *pk) {
    if (size < SIG || verdict(pk, sm + SIG, size - SIG, sm, SIG)) return -1;
    memcpy(m, sm + (FAULT == WRONG_MESSAGE ? 0 : SIG), *n = size - SIG);
    return 0;
}
#endif

#ifdef DETACHED
int NAME(_signature)(u8 *signature, length *size, const u8 *m, length n, const u8 *sk) {
    return *size = sign(signature, m, n, sk), 0;
}
int NAME(_verify)(const u8 *signature, length size, const u8 *m, length n, const u8 *pk) {
    return DETACHED == ACCEPTS_ALL ? 0 : verdict(pk, m, n, signature, size);
}
#endif
