# The papers' variable-time actions and validation: sage/curves/class_action.py and point_order.py.

from math import prod

cdef enum Step:
    CASTRYCK
    MEYER_REITH
    TWO_TORSION

STEPS = {"castryck": CASTRYCK, "meyer-reith": MEYER_REITH, "two-torsion": TWO_TORSION}


cdef unsigned twist_lanes(Field K, const limb *x, const limb *curve) noexcept nogil:
    """Return the lanes in which the affine x lies on the twist: C (C x^3 + A x^2 + C x) decides."""
    cdef const field *F = K.F
    cdef limb *A = scratch(F, 3)
    cdef limb *C = A + F.words
    cdef limb *value = A + 2 * F.words
    to_coefficient(F, A, curve)
    mul(F, value, C, x)
    add(F, value, value, A)
    mul(F, value, value, x)
    add(F, value, value, C)
    mul(F, value, value, x)
    mul(F, value, value, C)
    return K.nonsquare_lanes(value)


cdef class ClassAction:
    """The action and validation for one p, given its primes and p + 1 as (prime, power) pairs."""

    cdef Field K
    cdef tuple primes, factors

    def __cinit__(self, p, primes, factors):
        self.K = Field(p)
        self.primes, self.factors = tuple(primes), tuple(factors)

    def act(self, A, two_torsion, exponents, step_name, sample):
        cdef Field K = self.K
        cdef const field *F = K.F
        cdef Step step = STEPS[step_name]
        cdef Elements curve = K.new(2), T = K.new(2), Q = K.new(2), R = K.new(2)
        cdef Elements kernel = K.new(max(self.primes)), sums = K.new(max(self.primes))
        cdef size_t d
        load_curve(K, curve.data, A)
        if step == TWO_TORSION:
            K.load(T.at(0), two_torsion[0])
            K.load(T.at(1), two_torsion[1])
        e = dict(zip(self.primes, exponents, strict=True))
        while any(e.values()):
            load_point(K, Q.data, sample())
            s = -1 if twist_lanes(K, Q.data, curve.data) else 1
            S = [ell for ell in reversed(self.primes) if e[ell] * s > 0]
            if not S:
                continue
            k = prod(S)
            multiply_point(K, Q.data, (K.p + 1) // k, Q.data, curve.data)
            for ell in S:
                k //= ell
                multiply_point(K, R.data, k, Q.data, curve.data)
                if zero_lanes(F, R.at(1)):
                    continue
                d = ell // 2
                with nogil:
                    kernel_points(F, kernel.data, sums.data, R.data, d, curve.data)
                    evaluate_odd(F, Q.data, sums.data, d)
                    if step == CASTRYCK:
                        image_by_castryck(F, curve.data, kernel.data, d)
                    elif step == MEYER_REITH:
                        image_by_meyer_reith(F, curve.data, sums.data, d)
                    else:
                        evaluate_odd(F, T.data, sums.data, d)
                        constants_from_two_torsion(F, curve.data, T.data)
                e[ell] -= s
        image = (K.store(T.at(0)), K.store(T.at(1))) if step == TWO_TORSION else None
        return store_curves(K, curve.data)[0], image

    def act_fastest(self, curves, keys, sample):
        return [
            self.act(A, None, exponents, "meyer-reith", sample)[0]
            for A, exponents in zip(curves, keys, strict=True)
        ]

    def is_supersingular(self, A):
        cdef Elements curve = self.K.new(2), P = self.K.new(2)
        load_curve(self.K, curve.data, A)
        for x in range(2, min(self.K.p, 1 << 62)):
            load_point(self.K, P.data, x)
            order = self.extend_order(1, P, self.factors, curve)
            if order == 0 or order * order > 4 * self.K.p:
                return order != 0
        return False

    cdef object extend_order(self, order, Elements P, tuple factors, Elements curve):
        """Multiply `order` by P's, stopping once it is enough; 0 if the factors do not kill P."""
        cdef Field K = self.K
        cdef Elements Q = K.new(2)
        if zero_lanes(K.F, P.at(1)):
            return order
        if len(factors) == 1:
            [(q, e)] = factors
            for _ in range(e):
                multiply_point(K, P.data, q, P.data, curve.data)
                order *= q
                if zero_lanes(K.F, P.at(1)):
                    return order
            return 0
        low, high = factors[:len(factors) // 2], factors[len(factors) // 2:]
        for kept, cleared in (high, low), (low, high):
            multiply_point(K, Q.data, prod([q**e for q, e in cleared]), P.data, curve.data)
            order = self.extend_order(order, Q, kept, curve)
            if order == 0 or order * order > 4 * K.p:
                break
        return order
