# The walker for eight lanes, used as four slots that each hold a pair such as (X, Z).
#
# In a lane map, '0' to '7' are the lanes of the first element and 'h' to 'o' those of the second.

cdef enum:
    EVEN_LANES = 0x55
    ODD_LANES = 0xAA


cdef inline void plus_minus(const field *F, limb *r, const limb *a) noexcept nogil:
    """(X, Z) -> (X + Z, X - Z) in each slot."""
    combine(F, r, a, a, "00224466", "11335577", EVEN_LANES, ODD_LANES)


cdef inline void keep_minus(const field *F, limb *r, const limb *a) noexcept nogil:
    """(a, d) -> (a, a - d) in each slot."""
    combine(F, r, a, a, "00224466", "11335577", 0, ODD_LANES)


cdef inline void pack_point(const field *F, limb *r, const limb *P) noexcept nogil:
    """r = (X, Z) in each slot, from two elements that hold X and Z in every lane."""
    select(F, r, P, P + F.words, ODD_LANES)


cdef inline size_t blocks_for(limb ell) noexcept nogil:
    """Return how many elements hold the multiples 1, 3, ..., ell - 2 of a point."""
    return (ell // 2 + 3) // 4


cdef void two_ladder_steps(
    const field *F, limb *state, unsigned swaps, const limb *difference, const limb *curve
) noexcept nogil:
    """Turn each half (P, Q) of the state into ([2]P, P + Q), in three products.

    A half whose bit is set in `swaps` exchanges P and Q first. P - Q lies in the slot of Q.
    """
    cdef const char **xs = ["00224466", "22004466", "00226644", "22006644"]
    cdef const char **zs = ["11335577", "33115577", "11337755", "33117755"]
    cdef limb *left = scratch(F, 3)
    cdef limb *right = left + F.words
    cdef limb *last = left + 2 * F.words
    combine(F, left, state, state, xs[swaps], zs[swaps], 0x99, 0x66)
    shuffle(F, right, left, left, "01014545")
    mul(F, state, left, right)  # (X + Z)^2, (X - Z)^2, V, U
    combine(F, left, state, state, "01224566", "11335577", 0x44, 0x99)
    combine(F, last, state, difference, "00kj44on", "11115555", 0, 0x22)
    shuffle(F, right, left, curve, "hi23hi67")
    mul(F, state, left, right)  # A24 4XZ, C24 (X - Z)^2, (U + V)^2, (U - V)^2
    combine(F, left, state, state, "11235567", "00004444", 0x22, 0)
    mul(F, state, left, last)


cdef scalar product_of(limb *words, prime_span factors) noexcept nogil:
    """Multiply the factors into FIELD_MAX_LIMBS + 1 words. They divide p + 1."""
    cdef unsigned *halves = <unsigned *>words
    cdef size_t i, j, used = 1
    cdef limb carry
    halves[0] = 1
    for i in range(factors.count):
        carry = 0
        for j in range(used):
            carry += halves[j] * factors.primes[i].ell
            halves[j], carry = <unsigned>carry, carry >> 32
        if carry:
            halves[used], used = <unsigned>carry, used + 1
    carry = halves[used - 1]
    return scalar(<const unsigned char *>words, 32 * (used - 1) + small_scalar(&carry).bits)


cdef void finish_ladder(
    const field *F, limb *P, const limb *state, const char *slot, scalar m
) noexcept nogil:
    """Replace P by the multiple in that slot, unless the ladder cannot multiply P."""
    cdef unsigned zeros = zero_lanes(F, P)
    if zeros == 0:
        shuffle(F, P, state, state, slot)
    elif zeros == EVEN_LANES and not scalar_bit(m, 0):  # (0, 0) has order 2
        shuffle(F, P, P, P, "10101010")


cdef void four_odd_multiples(
    const field *F, limb *block, limb *stride, const limb *K, const limb *curve
) noexcept nogil:
    """block = K, [3]K, [5]K, [7]K, and stride = [8]K in each slot."""
    cdef limb *state = scratch(F, 2)
    cdef limb *difference = state + F.words
    copy(F, state, K, 1)
    two_ladder_steps(F, state, 0, K, curve)
    shuffle(F, state, state, K, "01jk45no")  # 2, 1, 2, 1
    two_ladder_steps(F, state, 0, K, curve)
    shuffle(F, block, K, state, "01jk01jk")  # 1, 3, 1, 3
    shuffle(F, state, state, block, "01hi01jk")  # 4, 1, 4, 3
    shuffle(F, difference, block, block, "23230101")
    two_ladder_steps(F, state, 0, difference, curve)  # 8, 5, 8, 7
    shuffle(F, block, block, state, "0123jkno")
    shuffle(F, stride, state, state, "01010101")


cdef void packed_kernel(
    const field *F, limb *sums, size_t blocks, const limb *K, const limb *curve
) noexcept nogil:
    """Write (X - Z, X + Z) for the odd multiples of K, four to an element."""
    cdef size_t i, w = F.words
    cdef limb *block = scratch(F, 4)
    cdef limb *stride = block + w
    cdef limb *difference = block + 2 * w  # as (Z, X)
    cdef limb *term = block + 3 * w
    four_odd_multiples(F, block, stride, K, curve)
    plus_minus(F, stride, stride)
    shuffle(F, difference, block, block, "76543210")
    for i in range(blocks):
        combine(F, sums + i * w, block, block, "00224466", "11335577", ODD_LANES, EVEN_LANES)
        if i + 1 < blocks:
            mul(F, term, sums + i * w, stride)
            plus_minus(F, term, term)
            sqr(F, term, term)
            mul(F, term, term, difference)
            shuffle(F, difference, block, block, "10325476")
            block, term = term, block


cdef void multiply_neighbours(const field *F, limb *r, const limb *a, const limb *b) noexcept nogil:
    """r = (a0 a1, a2 a3, b0 b1, b2 b3), by slots."""
    cdef limb *left = scratch(F, 2)
    cdef limb *right = left + F.words
    shuffle(F, left, a, b, "0145hilm")
    shuffle(F, right, a, b, "2367jkno")
    mul(F, r, left, right)


cdef void multiply_slots(const field *F, limb *a, size_t count) noexcept nogil:
    """Put the product of the slots of a[i] in slot i of a[0], for up to four elements."""
    cdef limb *third = a + 2 * F.words if count > 2 else a
    multiply_neighbours(F, a, a, a + F.words if count > 1 else a)
    if count > 2:
        multiply_neighbours(F, third, third, third + F.words if count > 3 else third)
    multiply_neighbours(F, a, a, third)


cdef class PackedWalker(Walker):
    """A point is one element, with (X, Z) in each slot; so are the curve's two forms."""

    cdef Elements edwards, constants

    def __cinit__(self, Field K):
        self.K, self.size, self.cost_per_bit = K, 1, 3.6
        self.edwards, self.constants = K.new(1), K.new(1)

    cdef int start_at(self, A) except -1:
        self.K.load_lanes(self.edwards.data, [A + 2, A - 2] * 4)
        keep_minus(self.K.F, self.constants.data, self.edwards.data)
        return 0

    cdef int copy_curve(self, limb *r) except -1:
        cdef const field *F = self.K.F
        shuffle(F, r, self.edwards.data, self.edwards.data, "00000000")
        shuffle(F, r + F.words, self.edwards.data, self.edwards.data, "11111111")
        sub(F, r + F.words, r, r + F.words)
        return 0

    cdef int load(self, limb *r, x) except -1:
        return self.K.load_lanes(r, [x, 1] * 4)

    cdef int is_infinity(self, const limb *P) except -1:
        return zero_lanes(self.K.F, P) & ODD_LANES != 0

    cdef int multiply(self, limb *r, const limb *P, prime_span factors) except -1:
        cdef limb *unused = scratch(self.K.F, 1)
        copy(self.K.F, r, P, 1)
        copy(self.K.F, unused, P, 1)
        return self.multiply_two(r, factors, unused, subspan(factors, 0, 0))

    cdef int multiply_two(self, limb *P, prime_span m, limb *Q, prime_span n) except -1:
        cdef limb words[2][FIELD_MAX_LIMBS + 1]
        return self.two_ladders(P, product_of(words[0], m), Q, product_of(words[1], n), 0)

    cdef int two_ladders(
        self, limb *P, scalar first, limb *Q, scalar second, size_t least_steps
    ) except -1:
        cdef const field *F = self.K.F
        cdef limb *state = scratch(F, 2)
        cdef limb *points = state + F.words
        cdef unsigned bits, previous = 0
        cdef size_t i
        with nogil:
            shuffle(F, points, P, Q, "0123lmno")
            clear(F, state, 1)
            select(F, state, state, self.K.one.data, 0x11)
            select(F, state, state, points, 0xCC)  # infinity, P, infinity, Q
            for i in reversed(range(max(first.bits, second.bits, least_steps))):
                bits = scalar_bit(first, i) + 2 * scalar_bit(second, i)
                two_ladder_steps(F, state, bits ^ previous, points, self.constants.data)
                previous = bits
            finish_ladder(F, P, state, "23232323" if previous & 1 else "01010101", first)
            finish_ladder(F, Q, state, "67676767" if previous & 2 else "45454545", second)
        return 0

    cdef int isogeny(self, const limb *K, small_prime prime, limb *points, size_t count) except -1:
        self.reserve(blocks_for(prime.ell))
        with nogil:
            self.list_kernel(K, prime.ell)
            self.step(prime.ell, points, count)
        return 0

    cdef void list_kernel(self, const limb *K, limb ell) noexcept nogil:
        """Write the sums of K, [3]K, ..., [ell - 2]K to the workspace, which must have room."""
        packed_kernel(self.K.F, self.workspace.data, blocks_for(ell), K, self.constants.data)

    cdef void listed_multiple(self, limb *r, limb m) noexcept nogil:
        """r = [m]K, for an odd m that the list reaches."""
        cdef const field *F = self.K.F
        cdef const char **reversed_slot = ["10101010", "32323232", "54545454", "76767676"]
        cdef const limb *block = self.workspace.at(m // 8)
        shuffle(F, r, block, block, reversed_slot[m // 2 % 4])
        mul(F, r, r, self.K.one.data)  # a product with 1 reduces a loose sum
        plus_minus(F, r, r)
        mul(F, r, r, self.K.one.data)

    cdef void step(self, limb ell, limb *points, size_t count) noexcept nogil:
        """Move to the quotient by the listed kernel, and take the points along."""
        cdef size_t i, blocks = blocks_for(ell)
        cdef unsigned used = 0xFF >> 2 * (4 * blocks - ell // 2)  # the lanes of the last block
        for i in range(0, count, 4):
            self.evaluate(points + i * self.K.F.words, min(<size_t>4, count - i), blocks, used)
        self.move_to_image(ell, blocks, used)

    cdef void step_or_discard(
        self, limb ell, limb *points, size_t count, bint real
    ) noexcept nogil:
        """Do the work of `step`, which changes nothing unless it is `real`."""
        cdef const field *F = self.K.F
        cdef limb *saved = scratch(F, count + 1)
        copy(F, saved, self.edwards.data, 1)
        copy(F, saved + F.words, points, count)
        self.step(ell, points, count)
        if not real:
            copy(F, self.edwards.data, saved, 1)
            keep_minus(F, self.constants.data, saved)
            copy(F, points, saved + F.words, count)

    cdef void evaluate(
        self, limb *points, size_t count, size_t blocks, unsigned used
    ) noexcept nogil:
        """Map up to four points, which share their last products: one slot each."""
        cdef const field *F = self.K.F
        cdef const char **into_slot = ["hi234567", "01jk4567", "0123lm67", "012345no"]
        cdef const char **from_slot = ["01010101", "23232323", "45454545", "67676767"]
        cdef limb *gathered = scratch(F, 5)
        cdef limb *products = gathered + F.words
        cdef size_t i, w = F.words
        for i in range(count):
            self.multiply_blocks(products + i * w, points + i * w, blocks, used)
            shuffle(F, gathered, gathered if i else points, points + i * w, into_slot[i])
        multiply_slots(F, products, count)
        sqr(F, products, products)
        mul(F, gathered, gathered, products)
        for i in range(count):
            shuffle(F, points + i * w, gathered, gathered, from_slot[i])

    cdef void multiply_blocks(
        self, limb *products, const limb *P, size_t blocks, unsigned used
    ) noexcept nogil:
        """In each slot, multiply P's factors for that slot's kernel points."""
        cdef const field *F = self.K.F
        cdef limb *own = scratch(F, 2)
        cdef limb *term = own + F.words
        cdef size_t i
        plus_minus(F, own, P)
        mul(F, term, own, self.workspace.at(blocks - 1))
        plus_minus(F, term, term)
        select(F, products, self.K.one.data, term, used)
        for i in range(blocks - 1):
            mul(F, term, own, self.workspace.at(i))
            plus_minus(F, term, term)
            mul(F, products, products, term)

    cdef void move_to_image(self, limb ell, size_t blocks, unsigned used) noexcept nogil:
        """Moody and Shumow's (a^ell B_z^8 : d^ell B_y^8), as (a^(ell // 8) B_z)^8 a^(ell % 8)."""
        cdef const field *F = self.K.F
        cdef limb *products = scratch(F, 2)
        cdef limb *high_power = products + F.words
        cdef limb eighth = ell >> 3
        cdef size_t i
        select(F, products, self.K.one.data, self.workspace.at(blocks - 1), used)
        for i in range(blocks - 1):
            mul(F, products, products, self.workspace.at(i))
        multiply_slots(F, products, 1)
        shuffle(F, products, products, products, "10101010")
        if eighth:
            power(F, high_power, self.edwards.data, small_scalar(&eighth))
            mul(F, products, products, high_power)
        for i in reversed(range(3)):
            sqr(F, products, products)
            if ell >> i & 1:
                mul(F, products, products, self.edwards.data)
        copy(F, self.edwards.data, products, 1)
        keep_minus(F, self.constants.data, self.edwards.data)

    cdef double evaluation_cost(self, small_prime prime) except -1:
        return prime.ell / 4.0 + 1.5
