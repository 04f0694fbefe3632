# Product and remainder trees, over any field and in every lane at once.
#
# A polynomial is its coefficients, lowest first. No result may overlap an argument. For a result of
# n coefficients, `room` holds `room_for(n)` elements.
#
# The remainder tree is the transposed one of Bostan, Lecerf and Schost, "Tellegen's principle into
# practice" (DOI 10.1145/860854.860870), which divides nothing.


cdef inline size_t room_for(size_t n) noexcept nogil:
    return 8 * n + 64


cdef inline void add_each(
    const field *F, limb *r, const limb *a, const limb *b, size_t count
) noexcept nogil:
    cdef size_t i, w = F.words
    for i in range(count):
        add(F, r + i * w, a + i * w, b + i * w)


cdef inline void subtract_each(
    const field *F, limb *r, const limb *a, const limb *b, size_t count
) noexcept nogil:
    cdef size_t i, w = F.words
    for i in range(count):
        sub(F, r + i * w, a + i * w, b + i * w)


cdef inline void add_product(
    const field *F, limb *r, const limb *a, const limb *b, limb *spare
) noexcept nogil:
    mul(F, spare, a, b)
    add(F, r, r, spare)


cdef void multiply_polynomials(
    const field *F, limb *r, const limb *a, size_t m, const limb *b, size_t n, limb *room
) noexcept nogil:
    """r = a b, for m and n coefficients: by Karatsuba on 2h of each, and term by term on the rest.

    It is meant for nearly equal lengths.
    """
    cdef size_t i, j, w = F.words, h = min(m, n) // 2, done = 4 * h - 1 if h else 0
    cdef limb *middle = room + 2 * h * w
    if m == n == 1:
        mul(F, r, a, b)
        return
    if h:
        multiply_polynomials(F, r, a, h, b, h, room)
        clear(F, r + (2 * h - 1) * w, 1)
        multiply_polynomials(F, r + 2 * h * w, a + h * w, h, b + h * w, h, room)
        add_each(F, room, a, a + h * w, h)
        add_each(F, room + h * w, b, b + h * w, h)
        multiply_polynomials(F, middle, room, h, room + h * w, h, middle + 2 * h * w)
        subtract_each(F, middle, middle, r, 2 * h - 1)
        subtract_each(F, middle, middle, r + 2 * h * w, 2 * h - 1)
        add_each(F, r + h * w, r + h * w, middle, 2 * h - 1)
    if m == n == 2 * h:
        return
    clear(F, r + done * w, m + n - 1 - done)
    for i in range(m):
        for j in range(2 * h if i < 2 * h else 0, n):
            add_product(F, r + (i + j) * w, a + i * w, b + j * w, room)


cdef void middle_product(
    const field *F, limb *r, size_t m, const limb *a, size_t n, const limb *s, limb *room
) noexcept nogil:
    """r_k = the sum of a_i s_(k + i) over i < n, for k < m: `multiply_polynomials`, transposed."""
    cdef size_t i, k, w = F.words, h = min(m, n) // 2
    cdef limb *shared = room + 2 * h * w
    cdef limb *deeper = room + 3 * h * w
    if m == n == 1:
        mul(F, r, a, s)
        return
    if h:
        subtract_each(F, room, a + h * w, a, h)
        middle_product(F, shared, h, room, h, s + h * w, deeper)
        for k in range(2):
            add_each(F, room, s + k * h * w, s + (k + 1) * h * w, 2 * h - 1)
            middle_product(F, r + k * h * w, h, a + k * h * w, h, room, deeper)
        add_each(F, r, r, shared, h)
        subtract_each(F, r + h * w, r + h * w, shared, h)
    if m == n == 2 * h:
        return
    clear(F, r + 2 * h * w, m - 2 * h)
    for k in range(m):
        for i in range(2 * h if k < 2 * h else 0, n):
            add_product(F, r + k * w, a + i * w, s + (k + i) * w, room)


cdef void multiply_all(
    const field *F, limb *r, const limb *factors, size_t count, size_t degree, limb *room
) noexcept nogil:
    """r = the product of `count` consecutive polynomials of one degree, by a tree."""
    cdef size_t w = F.words, half = count // 2
    cdef size_t m = half * degree + 1, n = (count - half) * degree + 1
    cdef limb *second = room + m * w
    cdef limb *deeper = second + n * w
    if count == 1:
        copy(F, r, factors, degree + 1)
        return
    multiply_all(F, room, factors, half, degree, deeper)
    multiply_all(F, second, factors + half * (degree + 1) * w, count - half, degree, deeper)
    multiply_polynomials(F, r, room, m, second, n, deeper)


cdef void invert_series(
    const field *F, limb *r, const limb *a, size_t n, limb *room
) noexcept nogil:
    """r = 1 / a mod z^n, for a_0 = 1, by Newton's iteration. `room` is that for 2n."""
    cdef size_t i, w = F.words, h = (n + 1) // 2
    cdef limb *error = room
    cdef limb *correction = room + 2 * n * w
    cdef limb *deeper = room + 3 * n * w
    if n == 1:
        copy(F, r, a, 1)
        return
    invert_series(F, r, a, h, room)
    clear(F, r + h * w, n - h)
    multiply_polynomials(F, error, a, n, r, n, deeper)  # 1 + z^h (...)
    multiply_polynomials(F, correction, error + h * w, n - h, r, n - h, deeper)
    for i in range(n - h):
        negate(F, r + (h + i) * w, correction + i * w)


cdef class PointTree:
    """The products D of 1 - u z over n points u, over each half of them, and so on.

    For a polynomial f, a node of m points gets the m numbers c_k = sum_j f_(k + j) (1 / D)_j. A
    leaf's is f(u). A child's are the middle product of its parent's with its sibling's D.
    """

    cdef Field K
    cdef size_t n
    cdef Elements nodes  # a row of 2n elements for each depth, with two for each point of a node
    cdef Elements reciprocal  # of the root's D

    def __cinit__(self, Field K, Elements points, size_t n):
        cdef Elements room = K.new(room_for(2 * n))
        self.K, self.n = K, n
        self.nodes, self.reciprocal = K.new(2 * n * (int(n).bit_length() + 1)), K.new(n)
        with nogil:
            self.build(self.nodes.data, points.data, n, room.data)
            invert_series(K.F, self.reciprocal.data, self.nodes.data, n, room.data)

    cdef void build(self, limb *node, const limb *points, size_t count, limb *room) noexcept nogil:
        cdef const field *F = self.K.F
        cdef size_t w = F.words, m = count // 2, n = count - m
        cdef limb *left = node + 2 * self.n * w
        cdef limb *right = left + 2 * m * w
        if count == 1:
            copy(F, node, self.K.one.data, 1)
            negate(F, node + w, points)
            return
        self.build(left, points, m, room)
        self.build(right, points + m * w, n, room)
        multiply_polynomials(F, node, left, m + 1, right, n + 1, room)

    cdef void descend(self, const limb *node, limb *c, size_t count, limb *room) noexcept nogil:
        """Replace the node's numbers by the values at its points. Every D begins with 1."""
        cdef const field *F = self.K.F
        cdef size_t w = F.words, m = count // 2, n = count - m
        cdef const limb *left = node + 2 * self.n * w
        cdef const limb *right = left + 2 * m * w
        if count == 1:
            return
        middle_product(F, room, m, right + w, n, c + w, room + count * w)
        middle_product(F, room + m * w, n, left + w, m, c + w, room + count * w)
        add_each(F, room + m * w, room + m * w, c, n)
        add_each(F, c, c, room, m)
        copy(F, c + m * w, room + m * w, n)
        self.descend(left, c, m, room)
        self.descend(right, c + m * w, n, room)

    cdef Elements values(self, const limb *f, size_t count, size_t stride):
        """Return the values of a polynomial whose count <= n coefficients lie `stride` apart."""
        cdef const field *F = self.K.F
        cdef size_t i, n = self.n
        cdef Elements c = self.K.new(n), padded = self.K.new(2 * n), room = self.K.new(room_for(n))
        with nogil:
            for i in range(count):
                copy(F, padded.at(i), f + i * stride * F.words, 1)
            middle_product(F, c.data, n, self.reciprocal.data, n, padded.data, room.data)
            self.descend(self.nodes.data, c.data, n, room.data)
        PyErr_CheckSignals()
        return c
