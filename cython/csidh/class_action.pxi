# CSIDH's entry points, and the papers' variable-time actions: sage/curves/class_action.py.

from math import prod


cdef enum Step:
    CASTRYCK
    MEYER_REITH
    TWO_TORSION

STEPS = {"castryck": CASTRYCK, "meyer-reith": MEYER_REITH, "two-torsion": TWO_TORSION}


cdef class ClassAction:
    """The action and validation for one p, given its primes and p + 1 as (prime, power) pairs."""

    cdef Field K, wide
    cdef tuple primes
    cdef PrimeList torsion

    def __cinit__(self, p, primes, factors):
        self.K, self.wide = Field(p), Field(p, batch=True)
        self.primes, self.torsion = tuple(primes), factor_list(factors)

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
        cdef Walker walker = new_walker(self.wide)
        images = []
        for A, exponents in zip(curves, keys, strict=True):
            walker.start_at(A)
            walk(walker, self.torsion, dict(zip(self.primes, exponents, strict=True)), sample)
            images.append(walker.coefficient())
        return images

    def is_supersingular(self, A):
        cdef Walker walker = new_walker(self.wide)
        walker.start_at(A)
        return has_large_order(walker, self.torsion)
