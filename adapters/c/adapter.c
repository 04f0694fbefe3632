/* A skeleton of an isokat adapter in C. Replace the part marked "your library" and the hello.
 *
 *     cc -o adapter adapter.c && isokat crosscheck csidh-toy -- ./adapter
 *
 * With an encoding declared, every key is a string of hex, so no JSON library is needed.
 *
 * Copy it freely. SPDX-License-Identifier: CC0-1.0
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HELLO                                                                      \
    "{\"name\": \"C skeleton\", \"sets\": [\"csidh-toy\"], \"ops\": [\"validate\", " \
    "\"action\"], \"encoding\": \"sibc\"}"

enum { PUBLIC_BYTES = 2, SECRET_BYTES = 3 };

/* ---- Your library. This stand-in is CSIDH over F_419, by counting points and by Velu. ---- */

enum { P = 419 };

static long power(long a, long n) { return n ? power(a * a % P, n / 2) * (n % 2 ? a : 1) % P : 1; }
static long divide(long a, long b) { return (a % P + P) * power((b % P + P) % P, P - 2) % P; }
static long y_squared(long A, long x) { return x * (x * x + A * x + 1) % P; }

static int symbol(long a) { return a == 0 ? 0 : power(a, (P - 1) / 2) == 1 ? 1 : -1; }

/* Return the image of the isogeny of degree ell whose kernel has that quadratic character. */
static long step(long A, int ell, int sign) {
    for (long x = 1;; x++) {
        if (symbol(y_squared(A, x)) != sign) continue;
        long xs[5] = {0, x, divide((x * x - 1) * (x * x - 1), 4 * y_squared(A, x))};
        long sum = 0, product = 1;
        int half = ell / 2, k;
        for (k = 2; k <= half && xs[k] != 0 && xs[k] != x; k++) {
            long up = xs[k] * x - 1, down = xs[k] - x;
            xs[k + 1] = divide(up * up, down * down * xs[k - 1]);
        }
        if (k <= half || xs[half] != xs[half + 1]) continue; /* x does not have order ell */
        for (k = 1; k <= half; k++) {
            sum += divide(1, xs[k]) - xs[k] + P;
            product = product * xs[k] * xs[k] % P;
        }
        return (A + 6 * sum) * product % P;
    }
}

static bool validate(const uint8_t *public) {
    long A = public[0] | public[1] << 8, trace = 0;
    if (A >= P || A == 2 || A == P - 2) return false;
    for (long x = 0; x < P; x++) trace += symbol(y_squared(A, x));
    return trace == 0;
}

static bool action(uint8_t *image, const uint8_t *public, const uint8_t *secret) {
    long A = public[0] | public[1] << 8;
    if (!validate(public)) return false;
    for (int i = 0; i < SECRET_BYTES; i++) {
        int e = (int8_t)secret[i];
        for (int n = abs(e); n > 0; n--) A = step(A, 3 + 2 * i, e > 0 ? 1 : -1);
    }
    image[0] = (uint8_t)A, image[1] = (uint8_t)(A >> 8);
    return true;
}

/* ---- The JSON lines. ---- */

/* Return what follows "name": in a request, or NULL. */
static const char *member(const char *line, const char *name) {
    char key[32];
    snprintf(key, sizeof key, "\"%s\":", name);
    const char *found = strstr(line, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), " ") : NULL;
}

static bool is_op(const char *line, const char *quoted) {
    const char *op = member(line, "op");
    return op && strncmp(op, quoted, strlen(quoted)) == 0;
}

/* Read a member of exactly `length` bytes. */
static bool read_hex(uint8_t *bytes, size_t length, const char *line, const char *name) {
    const char *hex = member(line, name);
    if (!hex || *hex++ != '"' || strspn(hex, "0123456789abcdef") != 2 * length) return false;
    for (size_t i = 0; i < length; i++) sscanf(hex + 2 * i, "%2hhx", &bytes[i]);
    return true;
}

static void answer(const char *line) {
    uint8_t public[PUBLIC_BYTES], secret[SECRET_BYTES], image[PUBLIC_BYTES];
    bool has_public = read_hex(public, sizeof public, line, "A");
    if (is_op(line, "\"hello\"")) {
        printf("\"output\": %s", HELLO);
    } else if (is_op(line, "\"validate\"")) {
        printf("\"output\": {\"valid\": %s}", has_public && validate(public) ? "true" : "false");
    } else if (!is_op(line, "\"action\"") || member(line, "algorithm")) {
        printf("\"unsupported\": true");
    } else if (has_public && read_hex(secret, sizeof secret, line, "exponents") &&
               action(image, public, secret)) {
        printf("\"output\": {\"A\": \"");
        for (size_t i = 0; i < sizeof image; i++) printf("%02x", image[i]);
        printf("\"}");
    } else {
        printf("\"refused\": \"invalid key\"");
    }
}

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *id = member(line, "id");
        printf("{\"id\": %ld, ", id ? strtol(id, NULL, 10) : 0);
        answer(line);
        printf("}\n");
        fflush(stdout);
    }
    return 0;
}
