# The loops of SIDH over F_p(i): backends/sidh_loops.py describes them.
# Points, curves and fractions are pairs of elements that no method changes.


cdef class SidhLoops:
    """Ladders, chains and invariants over F_p(i), in `lanes` lanes.

    With one lane, the long loops are `packed` into four, if the CPU and the caller allow it.
    """

    cdef Field K, inner  # the field of the values, and that of the long loops
    cdef Elements one_fourth
    cdef Team spare_team
    cdef readonly int lanes
    cdef readonly bint packed

    def __cinit__(self, p, *, bint batch=False, bint four=False, bint packed=True):
        self.K = Field(p, 2, batch=batch, four=four)
        self.inner = (packed and four_lanes_for(self.K)) or self.K
        self.lanes, self.packed = self.K.lanes, self.inner is not self.K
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

    cdef void enter(self, limb *r, const limb *a, size_t count) noexcept nogil:
        """Copy elements into the inner field."""
        if self.packed:
            to_lanes(self.inner, r, self.K, a, count, 0)
        else:
            copy(self.K.F, r, a, count)

    cdef Elements entered(self, pair):
        cdef Elements result = self.inner.new(2)
        self.enter(result.data, self.pair(pair), 2)
        return result

    cdef Elements left(self, const limb *pair):
        """Copy a pair out of the inner field."""
        if not self.packed:
            return self.copied(pair)
        cdef Elements result = self.K.new(2)
        from_lanes(self.K, result.data, self.inner, pair, 2, 0, 1)
        return result

    cdef Team borrow_team(self):
        """Take the last call's team, unless another Python thread has it now."""
        helpers, self.spare_team = self.spare_team, None
        return helpers or Team()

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

    def equal_lanes(self, first, second):
        cdef const field *F = self.K.F
        cdef Elements cross = self.K.new(2)
        mul(F, cross.at(0), self.pair(first), self.pair(second) + F.words)
        mul(F, cross.at(1), self.pair(second), self.pair(first) + F.words)
        sub(F, cross.data, cross.at(0), cross.at(1))
        return zero_lanes(F, cross.data)

    def choose(self, first, second, unsigned mask):
        cdef Elements chosen = self.copied(self.pair(first)), rest = self.copied(self.pair(second))
        swap(self.K.F, chosen.data, rest.data, 2, mask)
        return chosen

    def multiply(self, curve, P, m, size_t times=1):
        cdef Elements R = self.copied(self.pair(P))
        cdef const limb *constants = self.pair(curve)
        if m < 1:
            raise ValueError("the multiplier must be positive")
        if m == 1:
            return P
        cdef Scalar multiplier = Scalar(m)
        if self.packed and m in (2, 3) and times > 4:
            return self.multiply_packed(self.entered(curve), self.entered(P), multiplier, times)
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

    def multiply_each(self, curve, points, m, size_t times):
        """Three or four packed points on an affine curve take a lane each to be doubled."""
        cdef const limb *constants = self.pair(curve)
        if not (self.packed and m == 2 and len(points) in (3, 4) and self.is_affine(constants)):
            return [self.multiply(curve, P, m, times) for P in points]
        cdef Elements four = self.K.new(8), R = self.inner.new(2), a24 = self.entered(curve)
        cdef size_t i, count = len(points)
        for i in range(count):
            copy(self.K.F, four.at(2 * i), self.pair(points[i]), 2)
        with nogil:
            to_lanes(self.inner, R.data, self.K, four.data, 2, 2)
            x_double_repeatedly(self.inner.F, R.data, times, a24.data)
            from_lanes(self.K, four.data, self.inner, R.data, 2, 2, count)
        PyErr_CheckSignals()
        return [self.copied(four.at(2 * i)) for i in range(count)]

    cdef Elements multiply_packed(self, Elements curve, Elements P, Scalar m, size_t times):
        with nogil:
            packed_multiply_repeatedly(self.inner.F, P.data, m.value, times, curve.data)
        PyErr_CheckSignals()
        return self.left(P.data)

    def basis(self, curve, P, Q, D, size_t bits=0):
        cdef const field *F = self.inner.F
        cdef LadderBasis basis = LadderBasis()
        basis.curve, basis.P = self.entered(curve), self.entered(P)
        basis.Q, basis.D = self.entered(Q), self.entered(D)
        basis.bits, basis.doublings = bits, self.inner.new(bits if self.packed else 2 * bits)
        with nogil:
            if self.packed:
                packed_doublings(F, basis.doublings.data, basis.Q.data, bits, basis.curve.data)
            else:
                doublings(F, basis.doublings.data, basis.Q.data, bits, basis.curve.data)
        return basis

    cdef tuple prepare_ladder(self, ladder_task *task, LadderBasis basis, scalars, m, times):
        """Fill in the task, and return the objects that own its memory, its points first."""
        cdef const field *F = self.inner.F
        if basis is None or m < 1 or not 1 <= len(scalars) <= self.lanes:
            raise ValueError("a ladder needs a basis, a scalar a lane and a positive multiplier")
        if basis.P.words != F.words:
            raise ValueError("the basis was made by other loops")
        task.packed, task.bits = self.packed, max(scalars).bit_length()
        cdef Elements points = self.inner.new(6), masks = lane_masks(scalars, task.bits, self.lanes)
        cdef Scalar multiplier = Scalar(m)
        copy(F, points.at(0), basis.P.data, 2)
        copy(F, points.at(2), basis.D.data, 2)
        copy(F, points.at(4), basis.Q.data, 2)
        task.F, task.curve, task.points = F, basis.curve.data, points.data
        task.masks, task.multiplier, task.times = masks.data, multiplier.value, times
        task.doublings = basis.doublings.data if task.bits <= basis.bits else NULL
        return points, masks, multiplier, basis

    def combine(self, parts, unsigned jobs=1):
        cdef ladder_tasks tasks
        if len(parts) > COMBINE_MAX_PARTS:
            raise ValueError(f"at most {COMBINE_MAX_PARTS} ladders run side by side")
        tasks.count = 0
        owners = []
        for basis, scalars, m, times in parts:
            owners.append(self.prepare_ladder(&tasks.parts[tasks.count], basis, scalars, m, times))
            tasks.count += 1
        cdef Team helpers = self.borrow_team()
        cdef unsigned shares = max(1, min(jobs, tasks.count))
        with nogil:
            team_post(&helpers.members, ladder_share, &tasks, shares)
            ladder_share(&tasks, 0, shares)
            team_join(&helpers.members, shares)
        self.spare_team = helpers
        PyErr_CheckSignals()
        return [self.left((<Elements>owner[0]).data) for owner in owners]

    def span(self, curve, P, Q, D, rows):
        cdef Field K = self.K
        cdef const field *F = K.F
        cdef Elements given = K.new(10), norms = K.new(5)
        cdef size_t i
        for i, pair in enumerate((P, Q, D, D, curve)):
            copy(F, given.at(2 * i), self.pair(pair), 2)
        x_add(F, given.at(6), given.at(0), given.at(2), given.at(4))
        divide_together(K, given.data, norms.data, 5)
        for i in range(5):
            copy(F, given.at(2 * i + 1), K.one.data, 1)
        if not self.packed:
            return [two_scalar_multiples(K, given, row) for row in rows]
        cdef Elements spread = self.inner.new(10), R, four = K.new(8)
        self.enter(spread.data, given.data, 10)
        results = []
        for group in in_lanes(self.inner, [pair for [pair] in rows]):
            R = two_scalar_multiples(self.inner, spread, group)
            from_lanes(K, four.data, self.inner, R.data, 2, 2, 4)
            results += [self.copied(four.at(2 * i)) for i in range(<size_t>len(group))]
        return results

    def chain(
        self, curve, generator, limb degree, splits, points, unsigned jobs=1, *,
        bint avoids_origin=False,
    ):
        """With `avoids_origin`, a kernel that contains (0, 0) is refused in degree 4 as well."""
        cdef Field K = self.inner
        cdef Elements words
        cdef size_t i, depth, pushed = len(points)
        if degree < 2 or degree >> 16 or (degree > 4 and degree % 2 == 0):
            raise ValueError(f"the degree must be 4 or a prime below 2^16, not {degree}")
        words, depth = checked_strategy(splits)
        cdef Elements image = self.entered(curve), stack = K.new(2 * (pushed + depth))
        cdef Elements heights = Elements.__new__(Elements, 1, pushed + depth), top = K.new(2)
        cdef Elements kernel = K.new(degree), isogeny = K.new(degree), domain = K.new(2)
        heights.data[pushed] = len(splits) + 1
        cdef chain_state state = chain_state(
            K.F, degree, image.data, stack.data, pushed + 1, self.packed, top.data, heights.data,
            words.data, kernel.data, isogeny.data, domain.data, 0, 0, avoids_origin,
        )
        for i, P in enumerate([*points, generator]):
            self.enter(top.data, self.pair(P), 2)
            write_point(&state, i, top.data)
        if jobs < 2 or self.packed:
            refused = walk_chain(&state, len(splits) + 1, None)
        else:
            helpers, relay = self.borrow_team(), Relay(K, degree, len(splits) + 1, pushed + depth)
            refused = (<Relay>relay).walk(&state, helpers, min(jobs, pushed + depth))
            self.spare_team = helpers
        images = []
        for i in range(pushed):
            read_point(&state, top.data, i)
            images.append(self.left(top.data))
        return self.left(image.data), images, refused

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
