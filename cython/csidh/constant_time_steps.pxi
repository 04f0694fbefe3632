# What the steps of constant_time.pxi do to a curve and its points: sage/curves/elligator.py and
# dummy_isogeny.py. Either each lane holds a key of its own, or one key's products fill them all.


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


cdef class LaneSteps:
    """A curve, the points P and P', and the kernel point Q, with one key in each lane.

    A mask has a bit for each key, and a dictionary of scalars an entry for each that takes part.
    """

    cdef Field K
    cdef size_t points
    cdef Elements curve, P, Q, multiples, sums

    def __init__(self, Field K, size_t points, curves, size_t largest):
        self.K, self.points = K, points
        self.curve, self.P, self.Q = K.new(2), K.new(4), K.new(2)
        self.multiples, self.sums = K.new(largest), K.new(largest)
        K.load_lanes(self.curve.data, curves)
        K.load(self.curve.at(1), 1)
        to_doubling_constants(K.F, self.curve.data, self.curve.data)

    cdef list coefficients(self):
        return store_curves(self.K, self.curve.data)

    cdef int fresh_points(self, list us, dict cofactors) except -1:
        """Take P on the curve and P' on the twist by Elligator, and clear their cofactors."""
        cdef size_t i
        self.K.load_lanes(self.Q.data, us)
        with nogil:
            elligator_points(self.K, self.P.data, self.Q.data, self.curve.data)
        for i in range(self.points):
            multiply_lanes(self.K, self.P.at(2 * i), cofactors, self.P.at(2 * i), self.curve.data)
        return 0

    cdef void exchange_points(self, unsigned mask) noexcept:
        swap(self.K.F, self.P.data, self.P.at(2), 2, mask)

    cdef int multiply(self, dict m, dict n) except -1:
        """(Q, P') = ([m]P, [n]P')."""
        multiply_lanes(self.K, self.Q.data, m, self.P.data, self.curve.data)
        return multiply_lanes(self.K, self.P.at(2), n, self.P.at(2), self.curve.data)

    cdef unsigned kernel_is_infinity(self) noexcept:
        return zero_lanes(self.K.F, self.Q.at(1))

    cdef unsigned other_is_infinity(self) noexcept:
        return zero_lanes(self.K.F, self.P.at(3))

    cdef void isogeny_or_dummy(self, limb ell, unsigned real, unsigned dummy) noexcept nogil:
        isogeny_or_dummy(
            self.K.F, self.curve.data, self.P.data, self.points, self.Q.data, ell // 2, real, dummy,
            self.multiples.data, self.sums.data,
        )

    cdef void isogeny(self, limb ell, unsigned moved, unsigned pushed) noexcept nogil:
        """Divide by Q for the keys of one mask, and map both points for those of the other."""
        cdef const field *F = self.K.F
        cdef limb *image = scratch(F, 2)
        cdef size_t i, d = ell // 2
        kernel_points(F, self.multiples.data, self.sums.data, self.Q.data, d, self.curve.data)
        for i in range(<size_t>(2 if pushed else 0)):
            copy(F, image, self.P.at(2 * i), 2)
            evaluate_odd(F, image, self.sums.data, d)
            select_pair(F, self.P.at(2 * i), self.P.at(2 * i), image, pushed)
        copy(F, image, self.curve.data, 2)
        image_by_meyer_reith(F, image, self.sums.data, d)
        select_pair(F, self.curve.data, self.curve.data, image, moved)


cdef class PackedSteps(LaneSteps):
    """The same for one key, whose independent products fill the eight lanes."""

    cdef PackedWalker walker

    def __init__(self, Field K, size_t points, curves, size_t largest):
        self.K, self.points, self.walker = K, points, PackedWalker(K)
        self.P, self.Q = self.walker.new_points(2), self.walker.new_points(1)
        self.walker.reserve(largest // 8 + 1)
        self.walker.start_at(curves[0])

    cdef list coefficients(self):
        return [self.walker.coefficient()]

    cdef int fresh_points(self, list us, dict cofactors) except -1:
        cdef Field K = self.K
        cdef Elements curve = K.new(2), pair = K.new(4), u = K.new(2)
        cdef Scalar m = Scalar(cofactors[0])
        cdef size_t i, first
        self.walker.copy_curve(curve.data)
        K.load(u.data, us[0])
        elligator_candidates(K, pair.data, u.at(1), u.data, curve.data)
        first = jacobi_symbol(K.store(u.at(1)), K.p) < 0
        for i in range(2):
            pack_point(K.F, self.P.at(i), pair.at(2 * (i ^ first)))
        self.walker.two_ladders(self.P.at(0), m.value, self.P.at(1), m.value, 0)
        return PyErr_CheckSignals()

    cdef void exchange_points(self, unsigned mask) noexcept:
        swap(self.K.F, self.P.at(0), self.P.at(1), 1, 0xFF if mask else 0)

    cdef int multiply(self, dict m, dict n) except -1:
        cdef Scalar first = Scalar(m.get(0, 1)), second = Scalar(n.get(0, 1))
        if m or n:
            copy(self.K.F, self.Q.data, self.P.data, 1)
            self.walker.two_ladders(self.Q.data, first.value, self.P.at(1), second.value, 0)
        return PyErr_CheckSignals()

    cdef unsigned kernel_is_infinity(self) noexcept:
        return zero_lanes(self.K.F, self.Q.data) >> 1 & 1

    cdef unsigned other_is_infinity(self) noexcept:
        return zero_lanes(self.K.F, self.P.at(1)) >> 1 & 1

    cdef void isogeny_or_dummy(self, limb ell, unsigned real, unsigned dummy) noexcept nogil:
        """The kernel's additions give 1, 3, ..., l - 2 times a point, and one more gives l."""
        cdef const field *F = self.K.F
        cdef limb *ell_P = scratch(F, 1)
        self.walker.list_kernel(self.Q.data if real else self.P.data, ell + 2)
        self.walker.listed_multiple(ell_P, ell)
        self.walker.step_or_discard(ell, self.P.data, self.points, real)
        if dummy:
            copy(F, self.P.data, ell_P, 1)

    cdef void isogeny(self, limb ell, unsigned moved, unsigned pushed) noexcept nogil:
        self.walker.list_kernel(self.Q.data, ell)
        self.walker.step(ell, self.P.data, 2 if pushed else 0)
