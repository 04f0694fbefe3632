# Algorithms 2 and 3 of Onuki et al., and dummy-free CSIDH: sage/curves/constant_time.py and
# dummy_free.py. They follow the algorithms' schedule, and make no promise about timing.
#
# Each lane holds one key, with its own points, scalars and failures. The lanes go through the
# batches together, and one that has nothing to do at a prime waits. A key alone is lane 0.

include "constant_time_steps.pxi"

from math import prod


cdef unsigned lane_mask(lanes) except? 256:
    return sum([1 << lane for lane in lanes])


cdef class ConstantTimeAction:
    """Algorithm 2, which keeps one point, or with two Algorithm 3 or its dummy-free form.

    `act` takes up to `lanes` keys. With `batch` that is as many as the CPU has lanes, and without
    it one key has them all.
    """

    cdef Field K
    cdef size_t points
    cdef bint dummy_free
    cdef readonly int lanes

    def __cinit__(self, p, size_t points, *, bint dummy_free=False, bint batch=False):
        if points not in (1, 2) or (dummy_free and points == 1):
            raise ValueError("a constant-time action keeps one point or two; dummy-free, two")
        self.K, self.points, self.dummy_free = Field(p, batch=True), points, dummy_free
        self.lanes = self.K.lanes if batch else 1

    def act(self, curves, keys, bounds, rounds, sample):
        """`rounds(left)` yields the primes of each round, while `left` counts down."""
        if len(keys) != len(curves) or not 1 <= len(keys) <= self.lanes:
            raise ValueError(f"{len(keys)} keys for {len(curves)} curves and {self.lanes} lanes")
        kind = PackedSteps if self.lanes < self.K.lanes else LaneSteps
        cdef LaneSteps steps = kind(self.K, self.points, curves, max(bounds))
        cdef LaneWalk walk = LaneWalk(steps, keys, bounds)
        most_left = dict(bounds)
        for S in rounds(most_left):
            own = [[ell for ell in S if left[ell]] for left in walk.left]
            k = {lane: prod(primes) for lane, primes in enumerate(own) if primes}
            steps.fresh_points(
                [sample() if primes else 2 for primes in own],
                {lane: (self.K.p + 1) // k[lane] for lane in k},
            )
            for ell in S:
                later = {lane: k[lane] // ell for lane in k if walk.left[lane][ell]}
                k.update(later)
                if self.dummy_free:
                    walk.real_step(ell, later)
                else:
                    walk.real_or_dummy_step(ell, later)
                most_left[ell] = max([left[ell] for left in walk.left])
        return steps.coefficients()[:len(keys)]


cdef class LaneWalk:
    """For each lane, by prime: its exponent's size and sign, and the isogenies `left`.

    A step takes `later`: for each lane that takes part, the product of its round's later primes.
    """

    cdef LaneSteps steps
    cdef list size, negative, left

    def __cinit__(self, LaneSteps steps, keys, bounds):
        self.steps = steps
        self.size = [{ell: abs(e) for ell, e in key.items()} for key in keys]
        self.negative = [{ell: e < 0 for ell, e in key.items()} for key in keys]
        self.left = [dict(bounds) for _ in keys]

    cdef int real_or_dummy_step(self, ell, dict later) except -1:
        cdef limb degree = ell
        cdef unsigned real = lane_mask([lane for lane in later if self.size[lane][ell]])
        cdef unsigned s = real & lane_mask([lane for lane in later if self.negative[lane][ell]])
        cdef unsigned found
        self.steps.exchange_points(s)  # P_s comes first
        self.steps.multiply(later, dict.fromkeys(later, ell) if self.steps.points == 2 else {})
        found = lane_mask(later) & ~self.steps.kernel_is_infinity()
        if found:
            with nogil:
                self.steps.isogeny_or_dummy(degree, found & real, found & ~real)
        for lane in later:
            self.size[lane][ell] -= (found & real) >> lane & 1
            self.left[lane][ell] -= found >> lane & 1
        self.steps.exchange_points(s)
        return 0

    cdef int real_step(self, ell, dict later) except -1:
        cdef limb degree = ell
        cdef unsigned s = lane_mask([lane for lane in later if self.negative[lane][ell]])
        cdef unsigned last = lane_mask([lane for lane in later if later[lane] == 1])
        cdef unsigned failed, found
        self.steps.exchange_points(s)
        self.steps.multiply(later, {})
        failed = self.steps.kernel_is_infinity() | self.steps.other_is_infinity()
        found = lane_mask(later) & ~failed
        if found:
            with nogil:
                self.steps.isogeny(degree, found, found & ~last)
        self.steps.multiply({}, {lane: ell for lane in later if not (found & last) >> lane & 1})
        for lane in later:
            if found >> lane & 1:
                self.negative[lane][ell] ^= self.size[lane][ell] == 0
                self.size[lane][ell] = abs(self.size[lane][ell] - 1)
                self.left[lane][ell] -= 1
        self.steps.exchange_points(s)
        return 0
