# Multiples and Miller's functions on y^2 = x^3 + a2 x^2 + a4 x + a6: see backends/groups.py.
#
# Each lane has its own curve, point and scalar. A full point is (X, Y, Z), with X = Z = 0 at
# infinity, and an affine one is (x, y). A line is (N, D, (x(T) + x(T') + a2) Z), of slope N / D.


ctypedef struct miller_state:
    const field *F
    const limb *one
    const limb *curve  # a2 and a4
    const limb *P
    const limb *points
    size_t count
    limb *T
    limb *values  # a numerator and a denominator for each point


cdef void tangent_line(const miller_state *s, limb *line) noexcept nogil:
    cdef const field *F = s.F
    cdef size_t w = F.words
    cdef const limb *T = s.T
    cdef limb *u = scratch(F, 1)
    mul(F, u, s.curve, T + 2 * w)
    add(F, u, u, T)
    add(F, line + 2 * w, u, T)
    add_loose(F, u, u, line + 2 * w)
    mul(F, line, u, T)
    sqr(F, u, T + 2 * w)
    mul(F, u, u, s.curve + w)
    add(F, line, line, u)
    add_loose(F, u, T + w, T + w)
    mul(F, line + w, u, T + 2 * w)


cdef void chord_line(const miller_state *s, limb *line) noexcept nogil:
    """The line through T and P, which is the tangent where they are equal."""
    cdef const field *F = s.F
    cdef size_t i, w = F.words
    cdef const limb *T = s.T
    cdef limb *u = scratch(F, 3)
    cdef unsigned equal
    mul(F, u, s.P + w, T + 2 * w)
    sub(F, line, T + w, u)
    mul(F, u, s.P, T + 2 * w)
    sub(F, line + w, T, u)
    add(F, u, u, T)
    mul(F, line + 2 * w, s.curve, T + 2 * w)
    add(F, line + 2 * w, line + 2 * w, u)
    equal = zero_lanes(F, line + w)
    if equal:
        equal &= zero_lanes(F, line)
        tangent_line(s, u)
        for i in range(2):
            select(F, line + i * w, line + i * w, u + i * w, equal)


cdef void along_line(const field *F, limb *R, const limb *T, const limb *line) noexcept nogil:
    """Write the sum of the two points that fix the line. If it is vertical, that is infinity."""
    cdef size_t w = F.words
    cdef limb *W = scratch(F, 3)
    cdef limb *DD = W + w
    cdef limb *u = W + 2 * w
    sqr(F, DD, line + w)
    sqr(F, W, line)
    mul(F, W, W, T + 2 * w)
    mul(F, u, line + 2 * w, DD)
    sub(F, W, W, u)  # the sum's x, times D^2 Z
    mul(F, R, W, line + w)
    mul(F, u, T, DD)
    sub_loose(F, u, u, W)
    mul(F, u, u, line)
    mul(F, DD, DD, line + w)
    mul(F, R + w, T + w, DD)
    sub(F, R + w, u, R + w)
    mul(F, R + 2 * w, T + 2 * w, DD)


cdef unsigned follow_line(miller_state *s, const limb *line, unsigned idle) noexcept nogil:
    """Move T along the line, and multiply the values by the line over the vertical at the sum.

    The idle lanes do not change. Nor do those in which T is infinity, whose mask is returned.
    """
    cdef const field *F = s.F
    cdef size_t i, k, w = F.words
    cdef limb *R = scratch(F, 6)
    cdef limb *u = R + 3 * w
    cdef limb *v = R + 4 * w
    cdef limb *t = R + 5 * w
    cdef const limb *Q
    cdef unsigned vertical = zero_lanes(F, line + w)
    cdef unsigned infinite = zero_lanes(F, s.T + 2 * w) if vertical else 0
    idle |= infinite
    along_line(F, R, s.T, line)
    for k in range(s.count):  # u / v = (y + y(R)) / (x - x(R)) - N / D
        Q = s.points + 2 * k * w
        mul(F, v, Q, R + 2 * w)
        sub_loose(F, v, v, R)
        mul(F, u, Q + w, R + 2 * w)
        add_loose(F, u, u, R + w)
        mul(F, u, u, line + w)
        mul(F, t, v, line)
        sub(F, u, u, t)
        mul(F, v, v, line + w)
        if vertical:  # x - x(T)
            mul(F, t, Q, s.T + 2 * w)
            sub(F, t, t, s.T)
            select(F, u, u, t, vertical)
            select(F, v, v, s.T + 2 * w, vertical)
        for i in range(2):
            if idle:
                select(F, u + i * w, u + i * w, s.one, idle)
            mul(F, s.values + (2 * k + i) * w, s.values + (2 * k + i) * w, u + i * w)
    if idle:
        for i in range(3):
            select(F, R + i * w, R + i * w, s.T + i * w, idle)
    copy(F, s.T, R, 3)
    return infinite


cdef void miller_walk(miller_state *s, const scalar *scalars, size_t bits) noexcept nogil:
    """Take T from infinity to [m]P, and each value from 1 to that of f_{m,P} at its point."""
    cdef const field *F = s.F
    cdef size_t i, k, w = F.words
    cdef limb *line = scratch(F, 3)
    cdef unsigned lane, adding, starting, every = (1u << F.lanes) - 1
    for k in range(2 * s.count):
        copy(F, s.values + k * w, s.one, 1)
    for i in reversed(range(bits)):
        for k in range(2 * s.count):
            sqr(F, s.values + k * w, s.values + k * w)
        tangent_line(s, line)
        follow_line(s, line, 0)
        adding = 0
        for lane in range(F.lanes):
            adding |= scalar_bit(scalars[lane], i) << lane
        if adding:
            chord_line(s, line)
            starting = follow_line(s, line, every & ~adding) & adding
            if starting:
                for k in range(3):
                    select(F, s.T + k * w, s.T + k * w, s.P + k * w if k < 2 else s.one, starting)


cdef class CurveLoops:
    """Miller's loop over F_p or F_p(i). With `batch`, it has four lanes if the CPU allows it."""

    cdef Field K
    cdef readonly int lanes

    def __cinit__(self, p, int degree, *, bint batch=False):
        self.K = Field(p, degree, batch=batch and degree == 2, four=True)
        self.lanes = self.K.lanes

    def miller(self, multipliers, rows):
        """Take for each lane an m >= 0, and a row of a2, a4, P and as many affine points.

        Return for each the X, Y and Z of [m]P, and a numerator and a denominator for each point.
        """
        cdef Field K = self.K
        cdef size_t i, size = len(rows[0])
        if size < 4 or size % 2 or len(multipliers) != len(rows):
            raise ValueError("each multiplier needs a curve and whole points")
        cdef Elements given = K.new(size), results = K.new(size - 1)
        cdef scalar scalars[8]
        cdef miller_state s
        load_columns(K, given.data, rows)
        owners = [Scalar(m) for m in multipliers]
        for i in range(<size_t>K.lanes):
            scalars[i] = (<Scalar>owners[min(i, <size_t>len(owners) - 1)]).value
        cdef size_t bits = max(multipliers).bit_length()
        s.F, s.one, s.curve, s.P, s.points = K.F, K.one.data, given.data, given.at(2), given.at(4)
        s.count, s.T, s.values = size // 2 - 2, results.data, results.at(3)
        with nogil:
            miller_walk(&s, scalars, bits)
        PyErr_CheckSignals()
        return list(zip(*[K.store_lanes(results.at(i)) for i in range(size - 1)]))[: len(rows)]
