/* Runs one kernel on raw limbs, with no Python, for scripts/check_kernels.py.
 *
 * A request is n, a count, -1/p mod 2^64, p, p + 1, 2p, and that many pairs (a, b) of elements of
 * F_p(i). The answer for a pair is `answer`'s, or that of `answer_mersenne`.
 */
#include <stdio.h>
#include <stdlib.h>

#include "field.h"
#include "mersenne.h"

static void take(limb *words, size_t count)
{
    if (fread(words, sizeof(limb), count, stdin) != count)
        exit(2);
}

static void give(const limb *words, size_t count) { fwrite(words, sizeof(limb), count, stdout); }

/* Each result overwrites an argument, which is the harder case. */
static void answer(const field *F, const limb *a, const limb *b)
{
    limb r[2 * FIELD_MAX_LIMBS], loose[2 * FIELD_MAX_LIMBS];
#define GIVE(start, statement) field_copy(F, r, start, 1), statement, give(r, F->words)
    GIVE(a, field_add(F, r, r, b));
    GIVE(b, field_sub(F, r, a, r));
    GIVE(a, field_mul(F, r, r, b));
    GIVE(a, field_sqr(F, r, r));
    field_add_loose(F, loose, a, b);
    GIVE(loose, field_sqr(F, r, r));
    GIVE(loose, field_mul(F, r, r, r));
    GIVE(b, (field_sub_loose(F, r, a, r), field_sqr(F, r, r)));
    GIVE(a, (field_sub_loose(F, r, r, b), field_mul(F, r, loose, r)));
}

static void answer_mersenne(const limb *a, const limb *b)
{
    fq x, y, r[4];
    memcpy(&x, a, sizeof x), memcpy(&y, b, sizeof y);
    m127_fq_add(r, &x, &y), m127_fq_sub(r + 1, &x, &y);
    m127_fq_mul(r + 2, &x, &y), m127_fq_sqr(r + 3, &x);
    fwrite(r, sizeof r, 1, stdout);
}

int main(int count, char **arguments)
{
    const char *kernel = count > 1 ? arguments[1] : "";
    limb header[3], a[2 * FIELD_MAX_LIMBS], b[2 * FIELD_MAX_LIMBS];
    while (fread(header, sizeof header, 1, stdin)) {
        size_t n = header[0];
        field prime = {.limbs = n, .digits = n, .p_negated_inverse = header[2]}, quadratic = {0};
        take(prime.p, n), take(prime.p_plus_one, n), take(prime.twice_p, n);
        if (!strcmp(kernel, "mulx") && field_mulx_digits(64 * n) == n)
            field_init_mulx(&prime);
        else
            field_init_portable(&prime);
        field_init_quadratic(&quadratic, &prime);
        for (limb pair = 0; pair < header[1]; pair++) {
            take(a, 2 * n), take(b, 2 * n);
            if (!strcmp(kernel, "mersenne"))
                answer_mersenne(a, b);
            else
                answer(&prime, a, b), answer(&quadratic, a, b);
        }
    }
    return 0;
}
