# The loops of compression, which take one item a lane. A signature's isogenies are those of sidh/.


cdef class Pairings:
    """backends/torsion_loops.py."""

    cdef Field field
    cdef size_t ell, e
    cdef Scalar order, cofactor
    cdef readonly int lanes

    def __cinit__(self, p, size_t ell, size_t e, *, bint batch=False, bint four=False):
        order = (<object>ell) ** (<object>e)
        if ell not in (2, 3) or e < 1 or (p + 1) % order:
            raise ValueError("the order must be a power of 2 or of 3 that divides p + 1")
        self.field, self.ell, self.e = Field(p, 2, batch=batch, four=four), ell, e
        self.lanes = self.field.lanes
        self.order, self.cofactor = Scalar(order), Scalar((p + 1) // order)

    def pairings(self, items):
        """Return for each (A, P, points) the pairings of P with the points, as fractions."""
        cdef Field K = self.field
        cdef size_t k, count = len(items[0][2])
        cdef Elements given = K.new(3 + 2 * count), values = K.new(count)
        cdef Elements fractions = K.new(2 * count), room = K.new(8 * (count + 1))
        load_columns(K, given.data, [[A, *P, *(c for Q in Qs for c in Q)] for A, P, Qs in items])
        with nogil:
            self.evaluate(values.data, given.data, given.at(1), given.at(3), count, room.data)
            for k in range(count):
                self.finish_pairing(fractions.at(2 * k), values.at(k))
        return store_fractions(K, fractions.data, count, len(items))

    cdef void evaluate(
        self, limb *values, const limb *A, const limb *P, const limb *points, size_t count,
        limb *room,
    ) noexcept nogil:
        """Pair P with each point, before the final power. For an odd order, give the squares."""
        cdef size_t k, w = self.field.F.words
        if cubical_loop(self.field, values, self.order.value, A, P, points, count, room):
            return
        miller_loop(self.field, values, self.order.value, A, P, points, count)
        if self.ell != 2:
            for k in range(count):
                sqr(self.field.F, values + k * w, values + k * w)

    cdef void finish_pairing(self, limb *fraction, const limb *f) noexcept nogil:
        """Raise f to the power (p^2 - 1) / n, as the fraction u^p / u for u = f^((p + 1) / n)."""
        cdef const field *F = self.field.F
        power(F, fraction + F.words, f, self.cofactor.value)
        conjugate(F, fraction, fraction + F.words)

    def logarithms(self, items):
        cdef Field K = self.field
        cdef size_t k, lane, ell = self.ell, e = self.e, count = len(items[0])
        cdef Elements given = K.new(count), entries = K.new(ell * e)
        cdef Elements room = Elements.__new__(Elements, ell, e)
        cdef unsigned *masks = <unsigned *>room.data
        cdef size_t width = min(e, <size_t>(4 if ell == 2 else 3))
        cdef Elements roots = K.new(digits_order(ell, width))
        cdef logarithm_table table = logarithm_table(entries.data, roots.data, ell, e, width)
        results = [[] for _ in items]
        load_columns(K, given.data, items)
        with nogil:
            logarithm_fill(K, &table, given.data)
        for k in range(1, count):
            with nogil:
                logarithm_digits(K.F, masks, &table, given.at(k), e)
            for lane in range(<size_t>len(items)):
                results[lane].append(self.number_in_lane(masks, lane))
        return results

    cdef object number_in_lane(self, const unsigned *masks, size_t lane):
        """Gather the digits of `logarithm_digits`, a word at a time."""
        cdef size_t j, d, ell = self.ell
        cdef limb word = 0, radix = 1
        number = 0
        for j in reversed(range(self.e)):
            d = 0
            while d + 1 < ell and not masks[j * ell + d] >> lane & 1:
                d += 1
            word, radix = word * ell + d, radix * ell
            if j % 32 == 0:
                number = number * <object>radix + <object>word
                word, radix = 0, 1
        return number
