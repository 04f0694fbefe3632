# The steps from a product up to the last Jacobian, which are kept: see sage/curves/theta/run.py.


cdef size_t walk_to_product(theta_chain *s, limb *over_duals) noexcept nogil:
    """Take the steps after the gluing until O has a zero. Keep each 1 / Delta, and count them."""
    cdef const field *F = s.F
    cdef size_t i, taken = 0, n = point_size(F), size = n * F.words
    cdef limb *constants = scratch(F, 2 * n)
    cdef limb *null = scratch(F, n)
    cdef limb *top
    while s.count:
        copy(F, null, s.dual, n)
        hadamard(F, null, False)
        if has_zero(F, null):
            break
        if s.heights[s.count - 1] > 1:
            theta_reciprocal(F, constants, null)
            theta_square(F, null, null)
            hadamard(F, null, False)
            theta_reciprocal(F, constants + size, null)
        while s.heights[s.count - 1] > 1:
            top = s.stack + 2 * s.count * size
            copy(F, top, top - 2 * size, 2 * n)
            for i in range(s.splits[0]):
                theta_double(F, top, constants)
                theta_double(F, top + size, constants)
            split_top(s)
        s.count -= 1
        top = s.stack + 2 * s.count * size
        s.failed[2] |= theta_step(F, s.dual, over_duals + taken * size, top, False)
        for i in range(2 * s.count):
            theta_evaluate(F, s.stack + i * size, over_duals + taken * size)
        taken += 1
    return taken


cdef class ThetaRun:
    """`steps` counts the gluing too, and `dual_null` is the last Delta. `faults` should be 0."""

    cdef ThetaLoops loops
    cdef Elements N, over_glued, over_duals
    cdef readonly size_t steps
    cdef readonly object dual_null
    cdef readonly unsigned faults

    def __cinit__(self, ThetaLoops loops not None, coefficients, kernel, quarters, splits):
        """Take both A, the four x of T1 and T2, those of their multiples of order 4, a strategy."""
        cdef Field K = loops.K, inner = loops.inner
        cdef Elements words
        cdef size_t i, depth, n = point_size(inner.F)
        if K.lanes != 1 or len(coefficients) != 2 or len(kernel) != 4 or len(quarters) != 4:
            raise ValueError("a run takes one lane, two curves and two pairs of points")
        words, depth = checked_strategy(splits)
        third = pow(3, -1, K.p)
        cdef Elements thirds = loops.loaded([[(a * third, b * third)] for a, b in coefficients])
        cdef Elements curves = loops.joined([loops.curves([A]) for A in coefficients], 2)
        cdef Elements T = loops.joined([loops.points([x]) for x in (*kernel, *quarters)], 2)
        cdef Elements stack = K.new(8 * depth), multiples = K.new(16 * (depth + 1))
        cdef Elements heights = Elements.__new__(Elements, 1, depth), dual = K.new(4), G = K.new(20)
        cdef Elements inner_stack = inner.new(2 * n * depth), inner_dual = inner.new(n)
        cdef theta_chain s
        self.loops, self.N, self.over_glued = loops, K.new(16), K.new(4)
        self.over_duals = inner.new(n * (len(splits) + 1))
        s.F, s.one, s.dual, s.stack, s.pushed = K.F, K.one.data, dual.data, stack.data, 0
        s.heights, s.splits = heights.data, words.data
        s.heights[0], s.failed[2] = len(splits) + 1, 0
        with nogil:
            glue(&s, K, inner, multiples.data, T.data, curves.data, thirds.data)
            for i in range(4):
                translation(K.F, G.at(5 * i), T.at(8 + 2 * i))
            basis_change(K.F, self.N.data, G.data, K.one.data)
            for i in range(3):
                mul(K.F, self.over_glued.at(i), dual.at((i + 1) % 3), dual.at((i + 2) % 3))
            for i in range(2 * s.count):
                self.enter(inner_stack.at(n * i), stack.at(4 * i))
            self.enter(inner_dual.data, dual.data)
            s.F, s.stack, s.dual = inner.F, inner_stack.data, inner_dual.data
            self.steps = 1 + walk_to_product(&s, self.over_duals.data)
        self.faults = (s.failed[0] | s.failed[1] | s.failed[2]) & 1
        self.dual_null = self.values(inner_dual.data)
        PyErr_CheckSignals()

    cdef void enter(self, limb *r, const limb *P) noexcept nogil:
        """Copy a theta point into the inner field."""
        if self.loops.packed:
            to_lanes(self.loops.inner, r, self.loops.K, P, 1, 1)
        else:
            copy(self.loops.K.F, r, P, 4)

    cdef list values(self, const limb *P):
        """Return the coordinates of a theta point of the inner field."""
        if self.loops.packed:
            return self.loops.inner.store_lanes(P)
        return list(self.loops.rows(P, 4)[0])

    def image(self, pair):
        """Map (X, Z, X', Z'), a pair of points of which one is infinity."""
        if len(pair) != 4:
            raise ValueError("a pair of points has four coordinates")
        cdef const field *F = self.loops.inner.F
        cdef size_t i, n = point_size(F)
        cdef Elements given = self.loops.loaded([[x] for x in pair]), P = self.loops.inner.new(n)
        with nogil:
            to_theta(self.loops.K.F, given.data, given.data, self.N.data)
            theta_evaluate(self.loops.K.F, given.data, self.over_glued.data)
            self.enter(P.data, given.data)
            for i in range(self.steps - 1):
                theta_evaluate(F, P.data, self.over_duals.at(n * i))
        return self.values(P.data)
