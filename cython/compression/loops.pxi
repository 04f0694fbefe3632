# The loops of compression, which take one item a lane. A signature's isogenies are those of sidh/.


cdef class Pairings:
    """backends/torsion.py."""

    cdef Field field
    cdef size_t ell, e
    cdef Scalar order, cofactor

    def __cinit__(self, p, size_t ell, size_t e, *, bint batch=False):
        order = (<object>ell) ** (<object>e)
        if ell not in (2, 3) or e < 1 or (p + 1) % order:
            raise ValueError("the order must be a power of 2 or of 3 that divides p + 1")
        self.field, self.ell, self.e = Field(p, 2, batch=batch), ell, e
        self.order, self.cofactor = Scalar(order), Scalar((p + 1) // order)

    def pairings(self, items, bint with_generator):
        cdef Field K = self.field
        cdef const field *F = K.F
        cdef size_t k, count = len(items[0][1]) - 2
        cdef Elements given = K.new(5 + 2 * count), values = K.new(1 + 2 * count)
        cdef Elements fractions = K.new(2 + 4 * count), room = K.new(8 * (count + 2))
        cdef limb *A = given.data
        cdef limb *R1 = given.at(1)
        cdef limb *R2 = given.at(3)
        load_columns(K, A, [[a, *(c for P in points for c in P)] for a, points in items])
        with nogil:
            if with_generator:
                self.evaluate(values.data, A, R1, R2, 1 + count, room.data)
                self.finish_pairing(fractions.data, values.data)
            else:
                self.evaluate(values.at(1), A, R1, given.at(5), count, room.data)
            self.evaluate(values.at(1 + count), A, R2, given.at(5), count, room.data)
            for k in range(count):
                conjugate(F, values.at(1 + count + k), values.at(1 + count + k))  # (P, R2)
                self.finish_pairing(fractions.at(2 + 4 * k), values.at(1 + count + k))
                self.finish_pairing(fractions.at(4 + 4 * k), values.at(1 + k))
        first = 0 if with_generator else 1
        return store_fractions(K, fractions.at(2 * first), 1 + 2 * count - first, len(items))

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
