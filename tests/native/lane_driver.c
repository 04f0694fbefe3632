/* Runs the IFMA kernels' operations in F_p(i) on raw digits, for test_lane_bounds.py. */
#include "field.h"

static field wide, prime, quadratic;

/* `constants` holds p, p + 1 and 2p, and then -1 / p modulo 2^52. */
void set_field(size_t digits, const limb *constants, unsigned lanes)
{
    memset(&wide, 0, sizeof wide);
    wide.digits = digits, wide.p_negated_inverse = constants[3 * digits];
    memcpy(wide.p, constants, digits * sizeof(limb));
    memcpy(wide.p_plus_one, constants + digits, digits * sizeof(limb));
    memcpy(wide.twice_p, constants + 2 * digits, digits * sizeof(limb));
    field_init_ifma(&wide);
    prime = wide;
    if (lanes == 4)
        field_init_ifma_four(&prime, &wide);
    field_init_quadratic(&quadratic, &prime);
}

/* The result overwrites a, which is the harder case. */
void run(const char *name, limb *a, const limb *b)
{
    const field *F = &quadratic;
    limb *x = scratch(F, 1), *y = scratch(F, 1);
    field_copy(F, x, a, 1), field_copy(F, y, b, 1);
#define OFFER(operation, ...) \
    if (!strcmp(name, #operation)) \
        field_##operation(F, x, x, ##__VA_ARGS__)
    OFFER(add_loose, y);
    OFFER(sub_loose, y);
    OFFER(combine_loose, y, "0123", "hijk", 0x5, 0xA);
    OFFER(mul, y);
    OFFER(mul_two, y);
    OFFER(sqr);
    field_copy(F, a, x, 1);
}
