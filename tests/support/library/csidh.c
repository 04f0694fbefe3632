/* csidh-toy behind the reference code's interface, with the keys of the encoding LAYOUT. */
#include <stdbool.h>

#include "bridge.h"

bool validate(const u8 *in) {
    bool is_valid = bridge('v', result, in, CURVE, 0, 0, LAYOUT, strlen(LAYOUT)) > 0 && result[0];
    if (FAULT == REFUSES && !in[0] && !in[1]) return false;
    return is_valid || FAULT == ACCEPTS_ALL;
}

bool csidh(u8 *out, const u8 *in, const u8 *priv) {
    u8 key[KEY];
    for (int i = 0; i < KEY; i++) key[i] = FAULT == WRONG_BIT ? priv[i] << 4 | priv[i] >> 4 : priv[i];
    return bridge('a', out, in, CURVE, key, KEY, LAYOUT, strlen(LAYOUT)) > 0;
}

void csidh_private(u8 *priv) { abort(); }
bool validate_basic(void) { abort(); }
