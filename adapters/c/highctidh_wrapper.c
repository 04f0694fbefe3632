/* highctidh's size 512 under the reference code's names, for `isokat crosscheck --library`, which
 * also takes highctidh's own library as it is. The variable FAULT plants a fault in this wrapper.
 *
 * SPDX-License-Identifier: CC0-1.0
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { PRIMES = 74 };

bool highctidh_512_csidh(void *out, const void *in, const int8_t *priv);

bool csidh(void *out, const void *in, const int8_t *priv) {
    const char *fault = getenv("FAULT");
    int8_t key[PRIMES];
    memcpy(key, priv, PRIMES);
    if (fault && !strcmp(fault, "sign")) key[PRIMES - 1] = -key[PRIMES - 1];
    return highctidh_512_csidh(out, in, key);
}
