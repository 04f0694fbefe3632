# The resultants of square-root Velu by trees: sage/curves/pair_trees.py.
#
# Every lane holds all the baby steps, and its own share of the giant steps.

from math import isqrt


cdef tuple tree_shape(limb ell, size_t lanes):
    """Return b baby steps, and a few more giant steps a lane, that leave few points unpaired."""
    pairs = ell // (4 * lanes)
    if pairs < 2:
        raise ValueError(f"the degree {ell} is too small for trees")
    least = isqrt(pairs) + 1
    _, n = min([(pairs % n, n) for n in range(least, least + least // 8 + 1)])
    return pairs // n, n


cdef void divide_all(Field K, limb *r, const limb *pairs, size_t count) noexcept nogil:
    """r_i = X_i / Z_i for pairs (X, Z) with Z != 0, by one inversion: Montgomery's trick."""
    cdef const field *F = K.F
    cdef size_t i, w = F.words
    cdef limb *running = scratch(F, 1)
    copy(F, running, K.one.data, 1)
    for i in range(count):
        mul(F, r + i * w, running, pairs + 2 * i * w)
        mul(F, running, running, pairs + (2 * i + 1) * w)
    K.invert(running, running)
    for i in reversed(range(count)):
        mul(F, r + i * w, r + i * w, running)
        mul(F, running, running, pairs + (2 * i + 1) * w)


cdef class PairTrees:
    """The pairs of a giant and a baby step, for a kernel of prime order, and the `others` left.

    Arguments and results are values. Products over the pairs leave out one common factor.
    """

    cdef Field K
    cdef field dual
    cdef size_t babies, giants, others
    cdef Elements baby  # (g, a, d, t) for each baby step
    cdef Elements slopes  # v = y / z for each giant step
    cdef PointTree tree  # of the u = v^2

    def __cinit__(self, Field K, curve, kernel, limb ell):
        cdef Elements given = K.new(4), squares
        cdef size_t i
        self.K = K
        field_init_dual(&self.dual, K.F)
        self.babies, self.giants = tree_shape(ell, K.lanes)
        self.others = ell // 2 - 2 * self.babies * self.giants * K.lanes
        for i, value in enumerate([*curve, *kernel]):
            K.load(given.at(i), value)
        self.take_baby_steps(given.at(2), given.data)
        self.take_giant_steps(given.at(2), given.data)
        squares = K.new(self.giants)
        for i in range(self.giants):
            sqr(K.F, squares.at(i), self.slopes.at(i))
        self.tree = PointTree(K, squares, self.giants)

    cdef int take_baby_steps(self, const limb *kernel, const limb *curve) except -1:
        cdef const field *F = self.K.F
        cdef Elements twice = self.K.new(2), points = self.K.new(2 * self.babies)
        cdef size_t j
        self.baby = self.K.new(4 * self.babies)
        with nogil:
            x_double(F, twice.data, kernel, curve)
            odd_multiples(F, points.data, kernel, twice.data, self.babies)
            for j in range(self.babies):
                baby_constants(F, self.baby.at(4 * j), points.at(2 * j), curve)
        return PyErr_CheckSignals()

    cdef int take_giant_steps(self, const limb *kernel, const limb *curve) except -1:
        """The lanes take the multiples 2b, 6b, 10b, ... in turn."""
        cdef Field K = self.K
        cdef Elements points = K.new(2 * self.giants + 4), sums = K.new(2 * self.giants)
        cdef Elements stride = K.new(2)
        cdef size_t i
        b, lanes = self.babies, K.lanes
        first = {lane: 2 * b * (2 * lane + 1) for lane in range(lanes)}
        before = {lane: 4 * b * lanes - m for lane, m in first.items()}
        multiply_lanes(K, points.at(0), before, kernel, curve)
        multiply_lanes(K, points.at(2), first, kernel, curve)
        multiply_point(K, stride.data, 4 * b * lanes, kernel, curve)
        self.slopes = K.new(self.giants)
        with nogil:
            for i in range(self.giants):
                point_sums(K.F, sums.at(2 * i), points.at(2 * i + 2))
                x_add(
                    K.F, points.at(2 * i + 4), points.at(2 * i + 2), stride.data, points.at(2 * i)
                )
            divide_all(K, self.slopes.data, sums.data, self.giants)
        return PyErr_CheckSignals()

    cdef Elements baby_product(self, const field *F, Elements factors, size_t degree):
        cdef size_t count = degree * self.babies + 1
        cdef Elements r = Elements(F.words, count), room = Elements(F.words, room_for(count))
        with nogil:
            multiply_all(F, r.data, factors.data, self.babies, degree, room.data)
        PyErr_CheckSignals()
        return r

    cdef list giant_product(self, const field *F, Elements values):
        """Return the product of an element of F for each giant step of every lane, by its parts."""
        cdef size_t i, parts = F.words // self.K.F.words
        cdef Elements total = self.K.new(parts), factor = self.K.new(parts)
        with nogil:
            for i in range(1, self.giants):
                mul(F, values.data, values.data, values.at(i * parts))
        self.K.load(total.data, 1)
        for lane in zip(*[self.K.store_lanes(values.at(i)) for i in range(parts)]):
            for i in range(parts):
                self.K.load(factor.at(i), lane[i])
            mul(F, total.data, total.data, factor.data)
        return [self.K.store(total.at(i)) for i in range(parts)]

    cdef list curve_products(self):
        """Return the pairs' share of (B_y, B_z): the products of g u - a and of g - d u."""
        cdef const field *F = self.K.F
        cdef Elements factors = self.K.new(2 * self.babies), f
        cdef size_t j, k
        products = []
        for k in range(2):
            for j in range(self.babies):
                copy(F, factors.at(2 * j + 1 - k), self.baby.at(4 * j), 1)
                negate(F, factors.at(2 * j + k), self.baby.at(4 * j + 1 + k))
            f = self.baby_product(F, factors, 1)
            products += self.giant_product(F, self.tree.values(f.data, self.babies + 1, 1))
        return products

    cdef Elements quadratics(self, const field *F, list point):
        """Return alpha + gamma v + beta v^2 for each baby step."""
        cdef const field *B = self.K.F
        cdef size_t j, k, w = B.words, parts = len(point) // 2
        cdef Elements factors = Elements(F.words, 3 * self.babies)
        cdef Elements P = self.K.new(2 * parts), own = Elements(F.words, 3)
        cdef limb *term = scratch(B, 1)
        cdef limb *Y
        cdef limb *W
        cdef limb *baby
        cdef limb *alpha
        cdef limb *beta
        for k in range(2 * parts):
            self.K.load(P.at(k), point[k])
        squared_sums(F, own.data, P.data)
        for j in range(self.babies):
            for k in range(parts):
                Y, W, baby = own.at(0) + k * w, own.at(1) + k * w, self.baby.at(4 * j)
                alpha, beta = factors.at(3 * j) + k * w, factors.at(3 * j + 2) + k * w
                mul(B, alpha, Y, baby)
                mul(B, term, W, baby + w)
                sub(B, alpha, alpha, term)
                mul(B, beta, W, baby)
                mul(B, term, Y, baby + 2 * w)
                sub(B, beta, beta, term)
                mul(B, factors.at(3 * j + 1) + k * w, own.at(2) + k * w, baby + 3 * w)
        return factors

    cdef list point_products(self, list point):
        """Return the products of E(v) and of E(-v), for (X, Z) or the dual (X, X', Z, Z')."""
        cdef const field *B = self.K.F
        cdef size_t i, k, parts = len(point) // 2
        cdef const field *F = <const field *>&self.dual if parts == 2 else B
        cdef Elements E = self.baby_product(F, self.quadratics(F, point), 2), even, odd
        cdef Elements plus = self.K.new(parts * self.giants)
        cdef Elements minus = self.K.new(parts * self.giants)
        for k in range(parts):
            even = self.tree.values(E.at(0) + k * B.words, self.babies + 1, 2 * parts)
            odd = self.tree.values(E.at(1) + k * B.words, self.babies, 2 * parts)
            for i in range(self.giants):
                mul(B, odd.at(i), odd.at(i), self.slopes.at(i))
                add(B, plus.at(i * parts + k), even.at(i), odd.at(i))
                sub(B, minus.at(i * parts + k), even.at(i), odd.at(i))
        return self.giant_product(F, plus) + self.giant_product(F, minus)
