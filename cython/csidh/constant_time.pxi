# Algorithms 2 and 3 of Onuki et al., and dummy-free CSIDH: sage/curves/constant_time.py,
# dummy_free.py, elligator.py and dummy_isogeny.py. They follow the algorithms' schedule, and make
# no promise about timing.
#
# Each lane holds one key, with its own points, scalars and failures. The lanes go through the
# batches together, and one that has nothing to do at a prime waits.

from math import prod


cdef void elligator_candidates(
    Field K, limb *P, limb *value, const limb *u, const limb *curve
) noexcept nogil:
    """Write two points to P. The first is on the curve if `value` is a square, else the second."""
    cdef const field *F = K.F
    cdef size_t w = F.words
    cdef limb *A = scratch(F, 3)  # and C
    cdef limb *denominator = A + 2 * w
    cdef limb *Z = P + w
    cdef limb *other = P + 2 * w
    to_coefficient(F, A, curve)
    sqr(F, denominator, u)
    sub(F, denominator, denominator, K.one.data)
    mul(F, Z, A + w, denominator)
    mul(F, value, u, Z)
    select(F, P, A, value, zero_lanes(F, A))
    mul(F, other, A, denominator)
    add(F, other, other, P)
    negate(F, other, other)
    copy(F, other + w, Z, 1)
    mul(F, denominator, P, other)
    sqr(F, value, Z)
    sub(F, value, value, denominator)
    mul(F, value, value, P)
    mul(F, value, value, Z)


cdef void elligator_points(Field K, limb *P, const limb *u, const limb *curve) noexcept nogil:
    """Write a point of the curve to P, and after it a point of the twist."""
    cdef limb *value = scratch(K.F, 1)
    elligator_candidates(K, P, value, u, curve)
    swap(K.F, P, P + 2 * K.F.words, 1, K.nonsquare_lanes(value))


cdef void isogeny_or_dummy(
    const field *F,
    limb *curve,
    limb *points,
    size_t count,
    const limb *Q,
    size_t d,
    unsigned real,
    unsigned dummy,
    limb *multiples,
    limb *sums,
) noexcept nogil:
    """Take a step of degree 2d + 1 in the lanes of the two masks, and leave the others alone.

    `multiples` and `sums` are room for d points each.
    """
    cdef size_t i, size = 2 * F.words
    cdef limb *image = scratch(F, 4)
    cdef limb *ell_P = image + size
    cdef limb *last = multiples + (d - 1) * size
    select_pair(F, image, points, Q, real)
    kernel_points(F, multiples, sums, image, d, curve)
    if d == 1:
        x_double(F, ell_P, multiples, curve)
    else:
        x_add(F, ell_P, last, multiples, last - size)
    x_add(F, ell_P, ell_P, last, multiples)
    for i in range(count):
        copy(F, image, points + i * size, 2)
        evaluate_odd(F, image, sums, d)
        select_pair(F, points + i * size, points + i * size, image, real)
    select_pair(F, points, points, ell_P, dummy)
    copy(F, image, curve, 2)
    image_by_meyer_reith(F, image, sums, d)
    select_pair(F, curve, curve, image, real)


cdef inline void select_pair(
    const field *F, limb *r, const limb *a, const limb *b, unsigned mask
) noexcept nogil:
    select(F, r, a, b, mask)
    select(F, r + F.words, a + F.words, b + F.words, mask)


cdef void ladder_in_each_lane(
    const field *F, limb *r, const scalar *m, const limb *P, const limb *curve, const limb *one
) noexcept nogil:
    """r = [m[lane]]P, for P other than (0, 0). Infinity comes out with Z = 0."""
    cdef size_t i, lane, bits = 0, w = F.words
    cdef limb *R = scratch(F, 4)
    cdef unsigned mask, previous = 0
    for lane in range(F.lanes):
        bits = max(bits, m[lane].bits)
    copy(F, R, one, 1)
    clear(F, R + w, 1)
    copy(F, R + 2 * w, P, 2)
    for i in reversed(range(bits)):
        mask = 0
        for lane in range(F.lanes):
            mask |= scalar_bit(m[lane], i) << lane
        swap(F, R, R + 2 * w, 2, mask ^ previous)
        x_double_add(F, R, R + 2 * w, P, curve)
        previous = mask
    select_pair(F, r, R, R + 2 * w, previous)


cdef int multiply_lanes(Field K, limb *r, dict m, const limb *P, const limb *curve) except -1:
    """r = [m[lane]]P in the lanes that m lists. The other lanes of r stay as they are."""
    cdef limb *product = scratch(K.F, 2)
    cdef scalar scalars[8]
    cdef unsigned lane, mask = 0
    owners = {value: Scalar(value) for value in set(m.values())}
    if not owners:
        return 0
    for lane in range(8):
        scalars[lane] = scalar(NULL, 0)
    for lane in m:
        scalars[lane], mask = (<Scalar>owners[m[lane]]).value, mask | 1 << lane
    if len(owners) == 1:
        with nogil:
            x_multiply(K.F, product, scalars[trailing_zeros(mask)], P, curve)
    else:
        with nogil:
            ladder_in_each_lane(K.F, product, scalars, P, curve, K.one.data)
    select_pair(K.F, r, r, product, mask)
    return PyErr_CheckSignals()


cdef unsigned lane_mask(lanes) except? 256:
    return sum([1 << lane for lane in lanes])


cdef class ConstantTimeAction:
    """Algorithm 2, which keeps one point, or with two Algorithm 3 or its dummy-free form.

    With `batch`, `act` takes as many keys at once as the CPU has `lanes`.
    """

    cdef Field K
    cdef size_t points
    cdef bint dummy_free
    cdef readonly int lanes

    def __cinit__(self, p, size_t points, *, bint dummy_free=False, bint batch=False):
        if points not in (1, 2) or (dummy_free and points == 1):
            raise ValueError("a constant-time action keeps one point or two; dummy-free, two")
        self.K, self.points, self.dummy_free = Field(p, batch=batch), points, dummy_free
        self.lanes = self.K.lanes

    def act(self, curves, keys, bounds, rounds, sample):
        """`rounds(left)` yields the primes of each round, while `left` counts down."""
        if len(keys) != len(curves):
            raise ValueError(f"{len(keys)} keys for {len(curves)} curves")
        cdef Field K = self.K
        cdef LaneWalk walk = LaneWalk(K, self.points, curves, keys, bounds)
        cdef size_t i
        most_left = dict(bounds)
        for S in rounds(most_left):
            own = [[ell for ell in S if left[ell]] for left in walk.left]
            k = {lane: prod(primes) for lane, primes in enumerate(own) if primes}
            K.load_lanes(walk.Q.data, [sample() if primes else 2 for primes in own])
            with nogil:
                elligator_points(K, walk.P.data, walk.Q.data, walk.curve.data)
            cofactors = {lane: (K.p + 1) // k[lane] for lane in k}
            for i in range(self.points):
                multiply_lanes(K, walk.P.at(2 * i), cofactors, walk.P.at(2 * i), walk.curve.data)
            for ell in S:
                later = {lane: k[lane] // ell for lane in k if walk.left[lane][ell]}
                k.update(later)
                if self.dummy_free:
                    walk.real_step(ell, later)
                else:
                    walk.real_or_dummy_step(ell, later)
                most_left[ell] = max([left[ell] for left in walk.left])
        return store_curves(K, walk.curve.data)[:len(keys)]


cdef class LaneWalk:
    """Each lane's curve and points, and by prime its exponent, sign and isogenies `left`.

    A step takes `later`: for each lane that takes part, the product of its round's later primes.
    """

    cdef Field K
    cdef size_t points
    cdef Elements curve, P, Q, multiples, sums
    cdef list size, negative, left

    def __cinit__(self, Field K, size_t points, curves, keys, bounds):
        self.K, self.points = K, points
        self.curve, self.P, self.Q = K.new(2), K.new(4), K.new(2)
        self.multiples, self.sums = K.new(max(bounds)), K.new(max(bounds))
        K.load_lanes(self.curve.data, curves)
        K.load(self.curve.at(1), 1)
        to_doubling_constants(K.F, self.curve.data, self.curve.data)
        self.size = [{ell: abs(e) for ell, e in key.items()} for key in keys]
        self.negative = [{ell: e < 0 for ell, e in key.items()} for key in keys]
        self.left = [dict(bounds) for _ in keys]

    cdef int real_or_dummy_step(self, ell, dict later) except -1:
        cdef const field *F = self.K.F
        cdef limb *P = self.P.data
        cdef size_t d = ell // 2
        cdef unsigned real = lane_mask([lane for lane in later if self.size[lane][ell]])
        cdef unsigned s = real & lane_mask([lane for lane in later if self.negative[lane][ell]])
        cdef unsigned found
        swap(F, P, self.P.at(2), 2, s)  # P_s comes first
        multiply_lanes(self.K, self.Q.data, later, P, self.curve.data)
        if self.points == 2:
            self.multiply_other(ell, later)
        found = lane_mask(later) & ~zero_lanes(F, self.Q.at(1))
        if found:
            with nogil:
                isogeny_or_dummy(
                    F, self.curve.data, P, self.points, self.Q.data, d,
                    found & real, found & ~real, self.multiples.data, self.sums.data,
                )
        for lane in later:
            self.size[lane][ell] -= (found & real) >> lane & 1
            self.left[lane][ell] -= found >> lane & 1
        swap(F, P, self.P.at(2), 2, s)
        return 0

    cdef int real_step(self, ell, dict later) except -1:
        cdef const field *F = self.K.F
        cdef unsigned s = lane_mask([lane for lane in later if self.negative[lane][ell]])
        cdef unsigned last = lane_mask([lane for lane in later if later[lane] == 1])
        cdef unsigned found
        cdef size_t d = ell // 2
        swap(F, self.P.data, self.P.at(2), 2, s)
        multiply_lanes(self.K, self.Q.data, later, self.P.data, self.curve.data)
        found = lane_mask(later) & ~zero_lanes(F, self.Q.at(1)) & ~zero_lanes(F, self.P.at(3))
        if found:
            with nogil:
                self.isogeny(d, found, found & ~last)
        self.multiply_other(ell, [lane for lane in later if not (found & last) >> lane & 1])
        for lane in later:
            if found >> lane & 1:
                self.negative[lane][ell] ^= self.size[lane][ell] == 0
                self.size[lane][ell] = abs(self.size[lane][ell] - 1)
                self.left[lane][ell] -= 1
        swap(F, self.P.data, self.P.at(2), 2, s)
        return 0

    cdef int multiply_other(self, ell, lanes) except -1:
        cdef limb *other = self.P.at(2)
        return multiply_lanes(self.K, other, dict.fromkeys(lanes, ell), other, self.curve.data)

    cdef void isogeny(self, size_t d, unsigned moved, unsigned pushed) noexcept nogil:
        """Divide by Q in the lanes of one mask, and map both points in those of the other."""
        cdef const field *F = self.K.F
        cdef limb *image = scratch(F, 2)
        cdef size_t i
        kernel_points(F, self.multiples.data, self.sums.data, self.Q.data, d, self.curve.data)
        for i in range(<size_t>(2 if pushed else 0)):
            copy(F, image, self.P.at(2 * i), 2)
            evaluate_odd(F, image, self.sums.data, d)
            select_pair(F, self.P.at(2 * i), self.P.at(2 * i), image, pushed)
        copy(F, image, self.curve.data, 2)
        image_by_meyer_reith(F, image, self.sums.data, d)
        select_pair(F, self.curve.data, self.curve.data, image, moved)
