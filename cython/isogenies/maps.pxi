# Maps of the x-line that are kept, so that points can follow later: backends/maps.py.

include "polynomials.pxi"
include "pair_trees.pxi"

cdef extern from "kernels/dual.h" nogil:
    void field_init_dual(field *F, const field *base)

cdef enum map_kind:
    MAP_FRACTION, MAP_TWO, MAP_FOUR, MAP_OVER_ONE, MAP_OVER_MINUS_ONE, MAP_ODD, MAP_SPLIT


cdef void evaluate_fraction(
    const field *F, limb *P, const limb *coefficients, size_t degree
) noexcept nogil:
    """Horner's rule on two forms, whose coefficients come in pairs from the highest down."""
    cdef size_t i, k, w = F.words
    cdef limb *forms = scratch(F, 4)
    cdef limb *Z_power = forms + 2 * w
    cdef limb *term = forms + 3 * w
    copy(F, forms, coefficients, 2)
    copy(F, Z_power, P + w, 1)
    for i in range(1, degree + 1):
        for k in range(2):
            mul(F, term, coefficients + (2 * i + k) * w, Z_power)
            mul(F, forms + k * w, forms + k * w, P)
            add(F, forms + k * w, forms + k * w, term)
        mul(F, Z_power, Z_power, P + w)
    copy(F, P, forms, 2)


cdef class LineMap:
    """The constants of one map: in the field and, from their first use, as dual numbers.

    With `pairs`, they are the sums of the kernel points that no pair reaches.
    """

    cdef map_kind kind
    cdef size_t degree, babies, count
    cdef Elements constants, widened
    cdef PairTrees pairs

    cdef void evaluate(self, const field *F, limb *P, limb *constants) noexcept nogil:
        cdef size_t w = F.words, d = self.degree // 2
        cdef limb *negated = scratch(F, 1)
        cdef split_kernel S
        if self.kind == MAP_FRACTION:
            evaluate_fraction(F, P, constants, self.degree)
        elif self.kind == MAP_TWO:
            evaluate_degree_2(F, P, constants)
        elif self.kind == MAP_FOUR:
            evaluate_degree_4(F, P, constants, constants + 2 * w)
        elif self.kind == MAP_ODD:
            if self.count:
                evaluate_odd(F, P, constants, self.count // 2)
        elif self.kind == MAP_SPLIT:
            S.babies = self.babies
            S.giants, S.others = d // (2 * S.babies), d % (2 * S.babies)
            S.baby = constants
            S.giant = S.baby + 4 * S.babies * w
            S.other = S.giant + 3 * S.giants * w
            evaluate_split_kernel(F, P, S)
        else:
            if self.kind == MAP_OVER_MINUS_ONE:
                negate(F, negated, P)
                copy(F, P, negated, 1)
            evaluate_over_origin(F, P, constants, 0)


cdef class LineMaps:
    """Points and curves are pairs of elements, which no method changes."""

    cdef Field field
    cdef field dual

    def __cinit__(self, p, int degree):
        self.field = Field(p, degree)
        field_init_dual(&self.dual, self.field.F)

    def load(self, values):
        cdef Elements loaded = self.field.new(len(values))
        for i, value in enumerate(values):
            self.field.load(loaded.at(i), value)
        return loaded

    def store(self, Elements pair not None):
        return self.field.store(pair.at(0)), self.field.store(pair.at(1))

    cdef Elements copied(self, Elements pair):
        cdef Elements result = self.field.new(2)
        copy(self.field.F, result.data, pair.data, 2)
        return result

    def is_infinity(self, Elements P not None):
        return zero_lanes(self.field.F, P.at(1)) != 0

    def multiply(self, m, size_t times, Elements P not None, Elements curve not None):
        cdef Elements R = self.copied(P)
        cdef Scalar multiplier = Scalar(m)
        with nogil:
            x_multiply_repeatedly(self.field.F, R.data, multiplier.value, times, curve.data)
        PyErr_CheckSignals()
        return R

    cdef LineMap new_map(self, map_kind kind, size_t degree, size_t count, size_t spare=0):
        cdef LineMap f = LineMap.__new__(LineMap)
        f.kind, f.degree, f.count = kind, degree, count
        f.constants = self.field.new(count + spare)
        return f

    def fraction(self, coefficients):
        cdef size_t count = len(coefficients)
        cdef LineMap f = self.new_map(MAP_FRACTION, count // 2 - 1, count)
        f.constants = self.load(coefficients)
        return f

    def quotient(self, Elements curve not None, Elements K not None, size_t degree, size_t babies):
        cdef const field *F = self.field.F
        cdef Elements image = self.copied(curve), kernel
        cdef size_t d = degree // 2
        cdef LineMap f
        if babies:
            return image, self.split_quotient(image, K, degree, babies)
        if degree == 4:
            return image, self.four_quotient(image, K)
        f = self.new_map(MAP_TWO if degree == 2 else MAP_ODD, degree, 2 * d)
        point_sums(F, f.constants.data, K.data)
        if degree == 2:
            image_of_degree_2(F, image.data, K.data)
        elif degree == 3:
            image_of_degree_3(F, image.data, K.data, f.constants.data)
        else:
            kernel = self.field.new(2 * d)
            kernel_points(F, kernel.data, f.constants.data, K.data, d, curve.data)
            image_by_meyer_reith(F, image.data, f.constants.data, d)
        return image, f

    cdef LineMap four_quotient(self, Elements curve, Elements K):
        cdef const field *F = self.field.F
        cdef LineMap f = self.new_map(MAP_FOUR, 4, 3)
        cdef Elements c = f.constants
        sub(F, c.at(0), K.at(0), K.at(1))
        add(F, c.at(1), K.at(0), K.at(1))
        if not (zero_lanes(F, c.at(0)) or zero_lanes(F, c.at(1))):
            image_of_degree_4(F, curve.data, c.at(2), K.data)
            return f
        f.kind = MAP_OVER_ONE if zero_lanes(F, c.at(0)) else MAP_OVER_MINUS_ONE
        sub(F, curve.at(1), curve.at(0), curve.at(1))  # (a : d)
        swap(F, curve.at(0), curve.at(1), 1, f.kind == MAP_OVER_MINUS_ONE)
        copy(F, c.data, curve.data, 2)
        return f

    cdef LineMap split_quotient(self, Elements curve, Elements K, limb ell, size_t b):
        cdef const field *F = self.field.F
        cdef size_t giants = ell // 2 // (2 * b), others = ell // 2 % (2 * b)
        cdef LineMap f = self.new_map(
            MAP_SPLIT, ell, 4 * b + 3 * giants + 2 * others, 2 * max(b, giants, others)
        )
        cdef Elements products = self.load([1, 1])
        cdef limb *room = f.constants.data
        f.babies = b
        with nogil:
            split_kernel_products(
                F, products.data, split_the_kernel(F, room, K.data, ell, b, curve.data)
            )
            moody_shumow(F, curve.data, products.data, ell)
        PyErr_CheckSignals()
        return f

    def quotient_by_trees(self, Elements curve not None, Elements K not None, limb ell):
        cdef const field *F = self.field.F
        cdef Field wide = Field(self.field.p, self.field.degree, batch=True)
        cdef PairTrees pairs = PairTrees(wide, self.store(curve), self.store(K), ell)
        cdef Elements image = self.copied(curve), products = self.load(pairs.curve_products())
        cdef Elements twice_K = self.field.new(2), others = self.field.new(2 * pairs.others)
        cdef LineMap f = self.new_map(MAP_ODD, ell, 2 * pairs.others)
        cdef limb *sums = f.constants.data
        f.pairs = pairs
        with nogil:
            if pairs.others:
                x_double(F, twice_K.data, K.data, curve.data)
                kernel_points(F, others.data, sums, twice_K.data, pairs.others, curve.data)
            split_kernel_products(
                F, products.data, split_kernel(0, 0, pairs.others, NULL, NULL, sums)
            )
            moody_shumow(F, image.data, products.data, ell)
        return image, f

    cdef Elements pair_products(self, const field *F, PairTrees pairs, const limb *P):
        """Return the pairs' products for X and for Z, in the field or its dual numbers."""
        cdef size_t i, w = self.field.F.words
        point = [self.field.store(P + i * w) for i in range(2 * F.words // w)]
        if F == &self.dual and zero_lanes(self.field.F, P + F.words):
            # At infinity a slope would scale X and Z alike, since e^2 = 0.
            plus, minus = pairs.point_products(point[::2])
            return self.load([plus, 0, minus, 0])
        return self.load(pairs.point_products(point))

    cdef int apply(self, const field *F, LineMap f, limb *P, limb *constants) except -1:
        cdef Elements products = None if f.pairs is None else self.pair_products(F, f.pairs, P)
        cdef size_t i
        if f.degree < 64 and products is None:
            f.evaluate(F, P, constants)
            return 0
        with nogil:
            f.evaluate(F, P, constants)
        for i in range(<size_t>(0 if products is None else 2)):
            sqr(F, products.data, products.data + i * F.words)
            mul(F, P + i * F.words, P + i * F.words, products.data)
        return PyErr_CheckSignals()

    def push(self, maps, Elements P not None):
        cdef Elements R = self.copied(P)
        cdef LineMap f
        for f in maps:
            self.apply(self.field.F, f, R.data, f.constants.data)
        return R

    def push_tangent(self, maps, values):
        cdef Elements R = self.load(values), widened
        cdef LineMap f
        cdef size_t i
        for f in maps:
            if f.widened is None:
                widened = self.field.new(2 * f.count)
                for i in range(f.count):
                    copy(self.field.F, widened.at(2 * i), f.constants.at(i), 1)
                f.widened = widened
            self.apply(&self.dual, f, R.data, f.widened.data)
        return [self.field.store(R.at(i)) for i in range(4)]
