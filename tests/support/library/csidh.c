/* csidh-toy behind the reference code's interface. Keys are nibbles, or with INT8 bytes. */
#include "toy.h"

#ifndef NAME
#define NAME(role) role
#endif
#ifndef RETURN
#define RETURN(ok) ok
#endif
#ifndef ARGUMENTS
#define ARGUMENTS uint64_t *out, const uint64_t *in, const signed char *priv
#endif
#ifdef INT8
#define EXPONENT(i) priv[i]
#else
#define EXPONENT(i) (signed char)(priv[i / 2] << i % 2 * 4) >> 4
#endif

/* A curve is stored times 2^64. */
static uint64_t plain(uint64_t stored) { return stored < P ? mod(stored * power(2, P - 65)) : P; }

#ifndef NO_VALIDATE
bool NAME(validate)(const uint64_t *in) {
    bool is_valid = is_supersingular(plain(*in));
#ifdef VALIDATE
    VALIDATE;
#endif
    return is_valid;
}
#endif

int NAME(csidh)(ARGUMENTS) {
    BEFORE;
    int A = plain(*in);
    if (!is_supersingular(A)) return *out = 5, RETURN(0);
    for (int i = 0; i < 3; i++) A = walk(A, 3 + 2 * i, EXPONENT(i));
    AFTER;
    *out = mod(A * power(2, 64));
    return RETURN(1);
}
