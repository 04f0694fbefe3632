# The loops of SIDH over F_p(i): backends/sidh_loops.py describes them.
# Points, curves and fractions are pairs of elements that no method changes.


cdef enum:
    COMBINE_MAX_PARTS = 8


cdef class LadderBasis:
    """A curve, the points P, Q and P - Q, and the `point_sums` of [2^i]Q for i below `bits`."""

    cdef Elements curve, P, Q, D, doublings
    cdef size_t bits


ctypedef struct ladder_task:
    const field *F
    const limb *curve
    const limb *masks  # for each bit, the lanes in which it is set
    size_t bits
    const limb *doublings  # or NULL, to double Q on the way
    limb *points  # P, P - Q and Q
    scalar multiplier
    size_t times


cdef void three_point_ladder(const ladder_task *task) noexcept nogil:
    cdef const field *F = task.F
    cdef size_t i, size = 2 * F.words
    cdef limb *sums = scratch(F, 4)
    cdef const limb *Q_sums = sums + size
    cdef limb *kept = task.points
    cdef limb *moved = task.points + size
    cdef limb *Q = task.points + 2 * size
    cdef unsigned change, previous = 0, every = (1 << F.lanes) - 1
    for i in range(task.bits):
        change, previous = task.masks[i] ^ previous, task.masks[i]
        if change == every:
            kept, moved = moved, kept
        else:
            swap(F, kept, moved, 2, change)
        if task.doublings:
            Q_sums = task.doublings + i * size
        else:
            point_sums(F, sums + size, Q)
            x_double_from_sums(F, Q, Q_sums + F.words, Q_sums, task.curve)
        point_sums(F, sums, moved)
        x_add_from_sums(F, moved, sums, Q_sums, kept)
    swap(F, kept, moved, 2, previous)
    copy(F, task.points, kept, 2)
    x_multiply_repeatedly(F, task.points, task.multiplier, task.times, task.curve)


ctypedef struct ladder_tasks:
    ladder_task parts[COMBINE_MAX_PARTS]
    unsigned count


cdef void ladder_share(void *context, unsigned share, unsigned shares) noexcept nogil:
    cdef const ladder_tasks *tasks = <ladder_tasks *>context
    while share < tasks.count:
        three_point_ladder(&tasks.parts[share])
        share += shares


cdef Elements lane_masks(scalars, size_t bits, int lanes):
    """Return a word for each bit of the scalars. The last scalar fills the spare lanes."""
    cdef Elements masks = Elements.__new__(Elements, 1, bits)
    cdef Scalar n
    cdef size_t i
    cdef int lane
    for lane in range(lanes):
        n = Scalar(scalars[min(lane, len(scalars) - 1)])
        for i in range(bits):
            masks.data[i] |= scalar_bit(n.value, i) << lane
    return masks


cdef class SidhLoops:
    """Ladders, chains and invariants over F_p(i), in `lanes` lanes."""

    cdef Field K
    cdef Elements one_fourth
    cdef readonly int lanes

    def __cinit__(self, p, *, bint batch=False):
        self.K = Field(p, 2, batch=batch)
        self.lanes = self.K.lanes
        self.one_fourth = self.K.new(1)
        self.K.load(self.one_fourth.data, (p + 1) // 4)

    cdef const limb *pair(self, Elements given) except NULL:
        if given is None or given.words != self.K.F.words:
            raise ValueError("the point or curve was made by other loops")
        return given.data

    cdef Elements copied(self, const limb *pair):
        cdef Elements result = self.K.new(2)
        copy(self.K.F, result.data, pair, 2)
        return result

    def points(self, xs):
        cdef Elements P = self.K.new(2)
        self.K.load_lanes(P.at(0), [1 if x is None else x for x in xs])
        if None in xs:
            self.K.load_lanes(P.at(1), [0 if x is None else 1 for x in xs])
        else:
            copy(self.K.F, P.at(1), self.K.one.data, 1)
        return P

    def curves(self, coefficients):
        cdef Elements curve = self.points(coefficients)
        to_doubling_constants(self.K.F, curve.data, curve.data)
        mul(self.K.F, curve.at(0), curve.at(0), self.one_fourth.data)
        mul(self.K.F, curve.at(1), curve.at(1), self.one_fourth.data)
        return curve

    cdef bint is_affine(self, const limb *pair) noexcept nogil:
        """Tell whether the denominator is 1 in every lane, which makes small multiples cheaper."""
        cdef const field *F = self.K.F
        cdef limb *t = scratch(F, 1)
        sub(F, t, pair + F.words, self.K.one.data)
        return zero_lanes(F, t) == (1u << F.lanes) - 1

    def curve_through(self, P, Q, D):
        cdef Elements curve = self.K.new(2)
        curve_from_differential(self.K.F, curve.data, self.pair(P), self.pair(Q), self.pair(D))
        return curve

    def coefficient(self, curve):
        cdef Elements fraction = self.K.new(2)
        to_coefficient(self.K.F, fraction.data, self.pair(curve))
        return fraction

    def j_invariant(self, curve):
        cdef Elements fraction = self.K.new(2)
        j_invariant_fraction(self.K.F, fraction.data, self.pair(curve))
        return fraction

    def on_curve(self, curve, xs):
        cdef Elements P = self.points(xs)
        cdef unsigned twisted = twist_lanes(self.K, P.data, self.pair(curve))
        return [not twisted >> lane & 1 for lane in range(len(xs))]

    def choose(self, first, second, unsigned mask):
        cdef Elements chosen = self.copied(self.pair(first)), rest = self.copied(self.pair(second))
        swap(self.K.F, chosen.data, rest.data, 2, mask)
        return chosen

    def multiply(self, curve, P, m, size_t times=1):
        cdef Elements R = self.copied(self.pair(P))
        cdef const limb *constants = self.pair(curve)
        if m < 1:
            raise ValueError("the multiplier must be positive")
        cdef Scalar multiplier = Scalar(m)
        cdef int on_affine_curve = m if m in (2, 3) and self.is_affine(constants) else 0
        with nogil:
            if on_affine_curve == 2:
                x_double_repeatedly(self.K.F, R.data, times, constants)
            elif on_affine_curve == 3:
                x_triple_repeatedly(self.K.F, R.data, times, constants)
            else:
                x_multiply_repeatedly(self.K.F, R.data, multiplier.value, times, constants)
        PyErr_CheckSignals()
        return R

    def basis(self, curve, P, Q, D, size_t bits=0):
        cdef const field *F = self.K.F
        cdef LadderBasis basis = LadderBasis()
        cdef Elements R = self.copied(self.pair(Q))
        cdef const limb *constants = self.pair(curve)
        cdef limb *sums
        cdef size_t i
        basis.curve, basis.P, basis.Q, basis.D = curve, P, Q, D
        basis.bits, basis.doublings = bits, self.K.new(2 * bits)
        with nogil:
            for i in range(bits):
                sums = basis.doublings.at(2 * i)
                point_sums(F, sums, R.data)
                x_double_from_sums(F, R.data, sums + F.words, sums, constants)
        return basis

    cdef tuple prepare_ladder(self, ladder_task *task, LadderBasis basis, scalars, m, times):
        """Fill in the task, and return the objects that own its memory, its points first."""
        cdef const field *F = self.K.F
        if basis is None or m < 1 or not 1 <= len(scalars) <= self.lanes:
            raise ValueError("a ladder needs a basis, a scalar a lane and a positive multiplier")
        task.bits = max(scalars).bit_length()
        cdef Elements points = self.K.new(6), masks = lane_masks(scalars, task.bits, self.lanes)
        cdef Scalar multiplier = Scalar(m)
        copy(F, points.at(0), self.pair(basis.P), 2)
        copy(F, points.at(2), self.pair(basis.D), 2)
        copy(F, points.at(4), self.pair(basis.Q), 2)
        task.F, task.curve, task.points = F, basis.curve.data, points.data
        task.masks, task.multiplier, task.times = masks.data, multiplier.value, times
        task.doublings = basis.doublings.data if task.bits <= basis.bits else NULL
        return points, masks, multiplier, basis

    def combine(self, parts, unsigned jobs=1):
        cdef ladder_tasks tasks
        cdef team helpers
        if len(parts) > COMBINE_MAX_PARTS:
            raise ValueError(f"at most {COMBINE_MAX_PARTS} ladders run side by side")
        tasks.count = 0
        owners = []
        for basis, scalars, m, times in parts:
            owners.append(self.prepare_ladder(&tasks.parts[tasks.count], basis, scalars, m, times))
            tasks.count += 1
        with nogil:
            team_start(&helpers, min(jobs, tasks.count))
            team_run(&helpers, ladder_share, &tasks, tasks.count)
            team_stop(&helpers)
        PyErr_CheckSignals()
        return [owner[0] for owner in owners]

    def span(self, curve, P, Q, D, rows):
        cdef Field K = self.K
        cdef const field *F = K.F
        cdef Elements given = K.new(10), norms = K.new(5), a, b, mixed, R
        cdef size_t i, bits
        for i, pair in enumerate((P, Q, D, D, curve)):
            copy(F, given.at(2 * i), self.pair(pair), 2)
        x_add(F, given.at(6), given.at(0), given.at(2), given.at(4))
        divide_together(K, given.data, norms.data, 5)
        for i in range(5):
            copy(F, given.at(2 * i + 1), K.one.data, 1)
        results = []
        for row in rows:
            bits = max(map(max, row)).bit_length()
            a, b = [lane_masks(scalars, bits + 1, self.lanes) for scalars in zip(*row)]
            mixed, R = Elements.__new__(Elements, 1, bits + 1), K.new(2)
            with nogil:
                two_scalar_chain(F, R.data, given.data, a.data, b.data, mixed.data, bits)
            PyErr_CheckSignals()
            results.append(R)
        return results

    def chain(
        self, curve, generator, limb degree, splits, points, unsigned jobs=1, *,
        bint avoids_origin=False,
    ):
        """With `avoids_origin`, a kernel that contains (0, 0) is refused in degree 4 as well."""
        cdef Field K = self.K
        cdef Elements words
        cdef size_t i, depth, pushed = len(points)
        if degree < 2 or degree >> 16 or (degree > 4 and degree % 2 == 0):
            raise ValueError(f"the degree must be 4 or a prime below 2^16, not {degree}")
        words, depth = checked_strategy(splits)
        cdef Elements image = self.copied(self.pair(curve)), stack = K.new(2 * (pushed + depth))
        cdef Elements heights = Elements.__new__(Elements, 1, pushed + depth)
        cdef Elements kernel = K.new(degree), sums = K.new(degree), constants = K.new(3)
        for i, P in enumerate([*points, generator]):
            copy(K.F, stack.at(2 * i), self.pair(P), 2)
        heights.data[pushed] = len(splits) + 1
        cdef chain_state state = chain_state(
            K.F, degree, image.data, stack.data, pushed + 1, heights.data, words.data,
            kernel.data, sums.data, constants.data, 0, 0, avoids_origin,
        )
        refused = walk_chain(&state, len(splits) + 1, jobs)
        return image, [self.copied(stack.at(2 * i)) for i in range(pushed)], refused

    def affine(self, fractions):
        cdef Field K = self.K
        cdef const field *F = K.F
        cdef size_t i, n = len(fractions)
        cdef Elements denominators = K.new(n), products = K.new(n + 1), value = K.new(1)
        cdef limb *inverse = products.at(n)
        cdef const limb *fraction
        cdef unsigned infinite
        copy(F, products.data, K.one.data, 1)
        for i in range(n):
            fraction = self.pair(fractions[i])
            infinite = zero_lanes(F, fraction + F.words)
            select(F, denominators.at(i), fraction + F.words, K.one.data, infinite)
            mul(F, products.at(i + 1), products.at(i), denominators.at(i))
        with nogil:
            K.invert(inverse, inverse)
        results = []
        for i in reversed(range(n)):
            fraction = self.pair(fractions[i])
            infinite = zero_lanes(F, fraction + F.words)
            mul(F, value.data, inverse, products.at(i))
            mul(F, value.data, value.data, fraction)
            mul(F, inverse, inverse, denominators.at(i))
            xs = K.store_lanes(value.data)
            results.append([None if infinite >> lane & 1 else x for lane, x in enumerate(xs)])
        return results[::-1]

    def projective(self, fraction):
        cdef const limb *X = self.pair(fraction)
        return list(zip(self.K.store_lanes(X), self.K.store_lanes(X + self.K.F.words)))
