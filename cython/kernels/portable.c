/* The portable kernel: Montgomery arithmetic on least residues, for any number of 64-bit limbs. */
#include "field.h"

typedef unsigned __int128 wide;

#define INLINE static inline __attribute__((always_inline))

/* r = t - p if t, whose bit above the top limb is `carry`, is at least p; else r = t. */
INLINE void reduce_once(const field *F, limb *r, const limb *t, limb carry, size_t n)
{
    limb difference[FIELD_MAX_LIMBS], borrow = 0;
    for (size_t i = 0; i < n; i++) {
        wide step = (wide)t[i] - F->p[i] - borrow;
        difference[i] = (limb)step;
        borrow = (limb)(step >> 64) & 1;
    }
    limb keep = -(limb)(borrow > carry);
    for (size_t i = 0; i < n; i++)
        r[i] = (t[i] & keep) | (difference[i] & ~keep);
}

/* r = a b / R, one limb of b and one step of reduction at a time. */
INLINE void multiply(const field *F, limb *r, const limb *a, const limb *b, size_t n)
{
    limb t[FIELD_MAX_LIMBS], top = 0;
    memset(t, 0, n * sizeof(limb));
    for (size_t i = 0; i < n; i++) {
        wide product = (wide)a[0] * b[i] + t[0];
        limb m = (limb)product * F->p_negated_inverse;
        wide reduced = (wide)m * F->p[0] + (limb)product;
#pragma GCC unroll 8
        for (size_t j = 1; j < n; j++) {
            product = (wide)a[j] * b[i] + t[j] + (limb)(product >> 64);
            reduced = (wide)m * F->p[j] + (limb)product + (limb)(reduced >> 64);
            t[j - 1] = (limb)reduced;
        }
        wide high = (product >> 64) + (reduced >> 64) + top;
        t[n - 1] = (limb)high;
        top = (limb)(high >> 64);
    }
    reduce_once(F, r, t, top, n);
}

static void mul(const field *F, limb *r, const limb *a, const limb *b)
{
    if (F->limbs == 8)  /* the commonest size gains from a constant */
        multiply(F, r, a, b, 8);
    else
        multiply(F, r, a, b, F->limbs);
}

static void sqr(const field *F, limb *r, const limb *a) { mul(F, r, a, a); }

static void add(const field *F, limb *r, const limb *a, const limb *b)
{
    limb carry = 0;
    for (size_t i = 0; i < F->limbs; i++) {
        wide step = (wide)a[i] + b[i] + carry;
        r[i] = (limb)step;
        carry = (limb)(step >> 64);
    }
    reduce_once(F, r, r, carry, F->limbs);
}

static void sub(const field *F, limb *r, const limb *a, const limb *b)
{
    limb borrow = 0, carry = 0;
    for (size_t i = 0; i < F->limbs; i++) {
        wide step = (wide)a[i] - b[i] - borrow;
        r[i] = (limb)step;
        borrow = (limb)(step >> 64) & 1;
    }
    for (size_t i = 0; i < F->limbs; i++) {
        wide step = (wide)r[i] + (F->p[i] & -borrow) + carry;
        r[i] = (limb)step;
        carry = (limb)(step >> 64);
    }
}

static unsigned zero_lanes(const field *F, const limb *a)
{
    limb bits = 0;
    for (size_t i = 0; i < F->limbs; i++)
        bits |= a[i];
    return bits == 0;
}

static void select_lane(const field *F, limb *r, const limb *a, const limb *b, unsigned mask)
{
    field_copy(F, r, mask & 1 ? b : a, 1);
}

static void load(const field *F, limb *r, const limb *plain) { F->mul(F, r, plain, F->r_squared); }

static void store(const field *F, limb *plain, const limb *a)
{
    const limb one[FIELD_MAX_LIMBS] = {1};
    F->mul(F, plain, a, one);
}

void field_init_portable(field *F)
{
    F->words = F->limbs;
    F->lanes = 1;
    F->mul = mul;
    F->sqr = sqr;
    F->add = F->add_loose = add;
    F->sub = F->sub_loose = sub;
    F->zero_lanes = zero_lanes;
    F->select = select_lane;
    F->load = load;
    F->store = store;
}
