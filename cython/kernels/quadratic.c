/* F_p(i) with i^2 = -1, over any kernel for F_p. */
#include "field.h"

#define IMAGINARY(x) ((x) + B->words)

static void mul(const field *F, limb *r, const limb *a, const limb *b)
{
    const field *B = F->base;
    limb *cross = scratch(B, 1), *real = scratch(B, 1), *imaginary = scratch(B, 1);
    field_add_loose(B, real, a, IMAGINARY(a));
    field_add_loose(B, imaginary, b, IMAGINARY(b));
    field_mul(B, cross, real, imaginary);
    field_mul(B, real, a, b);
    field_mul(B, imaginary, IMAGINARY(a), IMAGINARY(b));
    field_sub(B, r, real, imaginary);
    field_sub(B, cross, cross, real);
    field_sub(B, IMAGINARY(r), cross, imaginary);
}

static void fused_mul(const field *F, limb *r, const limb *a, const limb *b)
{
    COUNT_PRODUCTS(F->lanes, F->wide ? 2 : 3);
    F->fused.mul(F, r, a, b);
}

static void fused_sqr(const field *F, limb *r, const limb *a)
{
    COUNT_PRODUCTS(F->lanes, F->wide ? 1 : 2);
    F->fused.sqr(F, r, a);
}

static void sqr(const field *F, limb *r, const limb *a)
{
    const field *B = F->base;
    limb *sum = scratch(B, 1), *difference = scratch(B, 1), *twice = scratch(B, 1);
    field_add_loose(B, sum, a, IMAGINARY(a));
    (B->sub_wide ? B->sub_wide : B->sub_loose)(B, difference, a, IMAGINARY(a));
    field_add_loose(B, twice, a, a);
    field_mul(B, IMAGINARY(r), twice, IMAGINARY(a));
    field_mul(B, r, sum, difference);
}

#define PART_BY_PART(name) \
    static void name(const field *F, limb *r, const limb *a, const limb *b) \
    { \
        const field *B = F->base; \
        B->name(B, r, a, b); \
        B->name(B, IMAGINARY(r), IMAGINARY(a), IMAGINARY(b)); \
    }
PART_BY_PART(add)
PART_BY_PART(sub)
PART_BY_PART(add_loose)
PART_BY_PART(sub_loose)

static unsigned zero_lanes(const field *F, const limb *a)
{
    const field *B = F->base;
    unsigned real = field_zero_lanes(B, a);
    return real ? real & field_zero_lanes(B, IMAGINARY(a)) : 0;
}

static void select_lanes(const field *F, limb *r, const limb *a, const limb *b, unsigned mask)
{
    const field *B = F->base;
    field_select(B, r, a, b, mask);
    field_select(B, IMAGINARY(r), IMAGINARY(a), IMAGINARY(b), mask);
}

void field_init_quadratic(field *F, const field *base)
{
    const field_fused fused = base->fused;
    memcpy(F, base, offsetof(field, words));
    F->words = 2 * base->words;
    F->lanes = base->lanes;
    F->fused = fused;
    F->mul = fused.mul ? fused_mul : mul;
    F->sqr = fused.sqr ? fused_sqr : sqr;
    F->add = fused.add ? fused.add : add;
    F->sub = fused.sub ? fused.sub : sub;
    F->add_loose = fused.add_loose ? fused.add_loose : base->sub_wide ? add_loose : add;
    F->sub_loose = fused.sub_loose ? fused.sub_loose : base->sub_wide ? sub_loose : sub;
    F->zero_lanes = zero_lanes;
    F->select = select_lanes;
    F->wide = base->wide, F->mul_two = base->mul_two;
    F->shuffle = base->shuffle, F->combine = base->combine, F->combine_loose = base->combine_loose;
    F->base = base;
}
