/* Dual numbers a + b e with e^2 = 0, over any field with one lane. A formula run on x + e gives its
 * value and its derivative at x. Only sums and products are offered. */
#include "field.h"

#define DUAL_SLOPE(x) ((x) + B->words)

/* Whether the slope is all zero words, as a constant's is. It saves products, and nothing else. */
static int dual_is_constant(const field *B, const limb *a)
{
    for (size_t i = 0; i < B->words; i++)
        if (DUAL_SLOPE(a)[i])
            return 0;
    return 1;
}

static void dual_mul(const field *F, limb *r, const limb *a, const limb *b)
{
    const field *B = F->base;
    limb *slope = scratch(B, 1), *term = scratch(B, 1);
    if (dual_is_constant(B, a)) {
        field_mul(B, slope, a, DUAL_SLOPE(b));
    } else {
        field_mul(B, slope, DUAL_SLOPE(a), b);
        if (!dual_is_constant(B, b)) {
            field_mul(B, term, a, DUAL_SLOPE(b));
            field_add(B, slope, slope, term);
        }
    }
    field_mul(B, r, a, b);
    field_copy(B, DUAL_SLOPE(r), slope, 1);
}

static void dual_sqr(const field *F, limb *r, const limb *a)
{
    const field *B = F->base;
    field_mul(B, DUAL_SLOPE(r), a, DUAL_SLOPE(a));
    field_add(B, DUAL_SLOPE(r), DUAL_SLOPE(r), DUAL_SLOPE(r));
    field_sqr(B, r, a);
}

#define DUAL_LINEAR(name) \
    static void dual_##name(const field *F, limb *r, const limb *a, const limb *b) \
    { \
        const field *B = F->base; \
        B->name(B, r, a, b); \
        B->name(B, DUAL_SLOPE(r), DUAL_SLOPE(a), DUAL_SLOPE(b)); \
    }
DUAL_LINEAR(add)
DUAL_LINEAR(sub)
DUAL_LINEAR(add_loose)
DUAL_LINEAR(sub_loose)

static void field_init_dual(field *F, const field *base)
{
    F->words = 2 * base->words;
    F->lanes = 1;
    F->mul = dual_mul;
    F->sqr = dual_sqr;
    F->add = dual_add;
    F->sub = dual_sub;
    F->add_loose = dual_add_loose;
    F->sub_loose = dual_sub_loose;
    F->base = base;
}
