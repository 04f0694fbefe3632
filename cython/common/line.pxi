# Single operations on values, for the lowest layers of the vectors: backends/line.py.

ctypedef void (*binary_operation)(const field *, limb *, const limb *, const limb *) noexcept nogil


cdef class Line:
    """Field arithmetic, the ladder and one isogeny, over F_p or F_p(i)."""

    cdef readonly Field field

    def __cinit__(self, p, int degree=1, *, bint batch=False, bint four=False):
        self.field = Field(p, degree, batch=batch, four=four)

    cdef object apply(self, binary_operation operation, a, b):
        cdef Elements values = self.field.new(2)
        self.field.load(values.at(0), a)
        self.field.load(values.at(1), b)
        operation(self.field.F, values.at(0), values.at(0), values.at(1))
        return self.field.store(values.at(0))

    def add(self, a, b):
        return self.apply(add, a, b)

    def subtract(self, a, b):
        return self.apply(sub, a, b)

    def multiply(self, a, b):
        return self.apply(mul, a, b)

    def square(self, a):
        cdef Elements value = self.field.new(1)
        self.field.load(value.data, a)
        sqr(self.field.F, value.data, value.data)
        return self.field.store(value.data)

    def invert(self, a):
        cdef Elements value = self.field.new(1)
        self.field.load(value.data, a)
        self.field.invert(value.data, value.data)
        return self.field.store(value.data)

    def is_square(self, a):
        cdef Elements value = self.field.new(1)
        self.field.load(value.data, a)
        return not self.field.nonsquare_lanes(value.data)

    cdef object residue_power(self, a, e):
        cdef Elements value = self.field.new(1)
        cdef Scalar exponent = Scalar(e)
        self.field.load(value.data, a)
        power(self.field.F, value.data, value.data, exponent.value)
        return self.field.store(value.data)

    def square_root(self, a):
        p = self.field.p
        if p % 4 != 3:
            raise ValueError("native square roots need p = 3 mod 4")
        if self.field.degree == 1:
            root = self.residue_power(a, (p + 1) // 4)
            if (root * root - a) % p:
                return None
            return p - root if root % 2 else root
        cdef const field *F = self.field.F
        cdef Elements values = self.field.new(3)
        cdef Scalar quarter = Scalar((p - 3) // 4 or 2)  # `power` takes no exponent 0
        self.field.load(values.at(0), a)
        signed_root(self.field, values.at(1), values.at(0), quarter.value)
        sqr(F, values.at(2), values.at(1))
        sub(F, values.at(2), values.at(2), values.at(0))
        if not zero_lanes(F, values.at(2)):
            return None
        x, y = self.field.store(values.at(1))
        return (-x % p, -y % p) if (x or y) % 2 else (x, y)

    def ladder(self, A, m, x):
        cdef Elements curve = self.field.new(2), P = self.field.new(2)
        if m == 0:
            return None
        load_curve(self.field, curve.data, A)
        load_point(self.field, P.data, x)
        multiply_point(self.field, P.data, abs(m), P.data, curve.data)
        return self.field.quotients(P.data)[0]

    def odd_isogeny(self, A, size_t degree, kernel_x, xs):
        cdef Field K = self.field
        cdef size_t d = degree // 2
        if degree < 3 or degree % 2 == 0 or degree >> 32:
            raise ValueError(f"the degree must be odd, from 3 to 2^32, not {degree}")
        cdef Elements curve = K.new(2), P = K.new(2), kernel = K.new(2 * d), sums = K.new(2 * d)
        load_curve(K, curve.data, A)
        load_point(K, P.data, kernel_x)
        with nogil:
            kernel_points(K.F, kernel.data, sums.data, P.data, d, curve.data)
            image_by_meyer_reith(K.F, curve.data, sums.data, d)
        images = []
        for x in xs:
            PyErr_CheckSignals()
            load_point(K, P.data, x)
            with nogil:
                evaluate_odd(K.F, P.data, sums.data, d)
            images.append(K.quotients(P.data)[0])
        return store_curves(K, curve.data)[0], images
