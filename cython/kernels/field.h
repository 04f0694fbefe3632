/* The field interface that every native loop is written over.
 *
 * A `field` is F_p or F_p(i), with one element in each of `lanes` lanes. A kernel fills in the
 * table and chooses the representation, so loops treat an element as `words` opaque words, aligned
 * to 64 bytes if there are several lanes. All-zero words are zero. A result may overwrite any
 * argument. A lane mask has bit k set for lane k.
 */
#ifndef ISOKAT_FIELD_H
#define ISOKAT_FIELD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "product_count.h"

#define FIELD_MAX_LIMBS 64
#define FIELD_MAX_DIGITS 80

typedef uint64_t limb;
typedef struct field field;
typedef void field_unary(const field *F, limb *r, const limb *a);
typedef void field_binary(const field *F, limb *r, const limb *a, const limb *b);

/* Eight characters, naming the lane that each lane reads: '0' to '7' in the first element, and
 * 'h' to 'o' in the second. The low four bits of each are its index. Four lanes read the first
 * four characters. */
typedef const char *lane_map;

typedef void field_combination(const field *F, limb *r, const limb *a, const limb *b,
                               lane_map first, lane_map second, unsigned plus, unsigned minus);

/* Whole operations in F_p(i), which take the table of F_p(i). Any may be NULL. */
typedef struct {
    field_binary *mul, *add, *sub, *add_loose, *sub_loose;
    field_unary *sqr;
} field_fused;

struct field {
    /* The kernel's constants, in its own radix, for Montgomery's R = radix^digits. The generated
     * assembly knows where the first four lie. */
    limb p[FIELD_MAX_DIGITS], p_plus_one[FIELD_MAX_DIGITS], twice_p[FIELD_MAX_DIGITS];
    limb p_negated_inverse;
    limb r_squared[FIELD_MAX_DIGITS];
    limb four_p[FIELD_MAX_DIGITS], half_p[FIELD_MAX_DIGITS]; /* IFMA's own: 4p and (p - 1) / 2 */
    size_t digits;

    size_t words;
    unsigned lanes;

    field_binary *mul, *add, *sub;
    /* A loose sum may be left unreduced: it can only be a factor of `mul` or `sqr`. */
    field_binary *add_loose, *sub_loose;
    field_unary *sqr;
    /* The mask of the lanes that are zero. */
    unsigned (*zero_lanes)(const field *F, const limb *a);
    /* r = b in the lanes of the mask, and a elsewhere. */
    void (*select)(const field *F, limb *r, const limb *a, const limb *b, unsigned mask);

    /* F_p only. A plain value is a least residue in `limbs` little-endian words. An element with
     * one lane is itself a plain value: the one it stands for, times R. */
    void (*load)(const field *F, limb *r, const limb *plain);   /* one plain value a lane */
    void (*store)(const field *F, limb *plain, const limb *a);
    size_t limbs;

    /* F_p with eight lanes, and F_p(i) with four. `combine` is the sum of two shuffles of (a, b), in
     * which the second is added in the lanes of `plus`, subtracted in those of `minus`, or else
     * unused. With eight lanes it is loose, as `combine_loose` always is. */
    void (*shuffle)(const field *F, limb *r, const limb *a, const limb *b, lane_map map);
    field_combination *combine, *combine_loose;

    /* Four lanes only: the eight that they multiply in, and the quicker product in F_p(i) of lanes
     * 0 and 1, which it repeats in lanes 2 and 3. */
    const field *wide;
    field_binary *mul_two;

    /* What F_p may offer to F_p(i). With `sub_wide`, which is `sub_loose` for loose arguments,
     * `add_loose` takes them too. */
    field_binary *sub_wide;
    field_fused fused;

    /* F_p(i) only: an element is its real part and then its imaginary part, each over `base`,
     * of whose constants the table has a copy. */
    const field *base;
};

/* Each kernel says how many digits it takes for p, or 0 if it cannot run, here or at this size.
 * The caller zeroes F, sets `limbs`, `digits` and the constants, and calls its `init`. */
size_t field_mulx_digits(size_t bits);
size_t field_ifma_digits(size_t bits);
void field_init_portable(field *F);
void field_init_mulx(field *F);
void field_init_ifma(field *F);
void field_init_quadratic(field *F, const field *base);
/* Turn F, a copy of the eight-lane table `wide`, into four lanes, unless p is too long. */
void field_init_ifma_four(field *F, const field *wide);

/* The number of low digits of p + 1 that are zero. Reduction can skip them. */
static inline size_t field_zero_digits(const field *F)
{
    size_t zeros = 0;
    while (zeros < F->digits && F->p_plus_one[zeros] == 0)
        zeros++;
    return zeros;
}

/* For 64-bit digits. Loose sums of loose sums are below 4p, and their products must stay below p R. */
static inline int field_has_room_for_loose_sums(const field *F)
{
    return F->p[F->digits - 1] >> 60 == 0;
}

/* Room for `count` elements until the calling function returns. Never call it in a loop. */
#define scratch(F, count) \
    ((limb *)(((uintptr_t)__builtin_alloca((F)->words * (count) * sizeof(limb) + 63) + 63) \
              & ~(uintptr_t)63))

#define FIELD_BINARY(name) \
    static inline void field_##name(const field *F, limb *r, const limb *a, const limb *b) \
    { \
        F->name(F, r, a, b); \
    }
FIELD_BINARY(add)
FIELD_BINARY(sub)
FIELD_BINARY(add_loose)
FIELD_BINARY(sub_loose)

static inline void field_mul(const field *F, limb *r, const limb *a, const limb *b)
{
    COUNT_PRODUCTS(F->lanes, !F->base);
    F->mul(F, r, a, b);
}

static inline void field_mul_two(const field *F, limb *r, const limb *a, const limb *b)
{
    COUNT_PRODUCTS(F->lanes, 1);
    F->mul_two(F, r, a, b);
}

static inline void field_sqr(const field *F, limb *r, const limb *a)
{
    COUNT_PRODUCTS(F->lanes, !F->base);
    F->sqr(F, r, a);
}

static inline unsigned field_zero_lanes(const field *F, const limb *a)
{
    return F->zero_lanes(F, a);
}

static inline void field_select(const field *F, limb *r, const limb *a, const limb *b,
                                unsigned mask)
{
    F->select(F, r, a, b, mask);
}

static inline void field_shuffle(const field *F, limb *r, const limb *a, const limb *b,
                                 lane_map map)
{
    F->shuffle(F, r, a, b, map);
}

static inline void field_combine(const field *F, limb *r, const limb *a, const limb *b,
                                 lane_map first, lane_map second, unsigned plus,
                                 unsigned minus)
{
    F->combine(F, r, a, b, first, second, plus, minus);
}

static inline void field_combine_loose(const field *F, limb *r, const limb *a, const limb *b,
                                       lane_map first, lane_map second, unsigned plus,
                                       unsigned minus)
{
    F->combine_loose(F, r, a, b, first, second, plus, minus);
}

/* Copy F for a loop that is written for eight lanes, and so needs only a loose `combine`. */
static inline void field_loosen(field *r, const field *F)
{
    *r = *F;
    r->combine = F->combine_loose;
}

static inline void field_copy(const field *F, limb *r, const limb *a, size_t count)
{
    memmove(r, a, F->words * count * sizeof(limb));
}

static inline void field_clear(const field *F, limb *r, size_t count)
{
    memset(r, 0, F->words * count * sizeof(limb));
}

#endif
