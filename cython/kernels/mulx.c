/* The MULX/ADX kernel: the portable representation, with assembly from generate_mulx.py. */
#include "field.h"

#if defined(__x86_64__) && defined(__ELF__)

#include <cpuid.h>

struct shape {
    size_t limbs, zeros;
    field_unary *sqr;
    field_binary *mul, *add, *sub, *add_loose, *sub_loose, *sub_wide, *quadratic_mul;
};

struct quadratic_shape {
    size_t limbs, zeros;
    field_fused fused;
};

#include "mulx_generated.h"

_Static_assert(offsetof(field, p) == 0 && offsetof(field, p_plus_one) == 8 * 80
                   && offsetof(field, twice_p) == 8 * 160
                   && offsetof(field, p_negated_inverse) == 8 * 240,
               "generate_mulx.py relies on these offsets");

size_t field_mulx_digits(size_t bits)
{
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || !(ebx & bit_BMI2) || !(ebx & bit_ADX))
        return 0;
    for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++)
        if (SHAPES[i].zeros == 0 && 64 * SHAPES[i].limbs >= bits)
            return SHAPES[i].limbs;
    return 0;
}

void field_init_mulx(field *F)
{
    const struct shape *shape = SHAPES;
    while (shape->limbs != F->digits || shape->zeros > field_zero_digits(F))
        shape++;
    field_init_portable(F);
    F->mul = shape->mul;
    F->sqr = shape->sqr;
    F->add = F->add_loose = shape->add;
    F->sub = F->sub_loose = shape->sub;
    if (field_has_room_for_loose_sums(F)) {
        F->add_loose = shape->add_loose;
        F->sub_loose = shape->sub_loose;
        F->sub_wide = shape->sub_wide;
        F->fused = (field_fused){.mul = shape->quadratic_mul};
        for (size_t i = 0; i < sizeof QUADRATIC_SHAPES / sizeof *QUADRATIC_SHAPES; i++)
            if (QUADRATIC_SHAPES[i].limbs == shape->limbs && QUADRATIC_SHAPES[i].zeros == shape->zeros)
                F->fused = QUADRATIC_SHAPES[i].fused;
    }
}

#else

size_t field_mulx_digits(size_t bits) { return 0; }
void field_init_mulx(field *F) { field_init_portable(F); }

#endif
