# Padded chains and Matryoshka isogenies: sage/curves/addition_chains.py and matryoshka.py.
#
# They do the discarded work too, and make no promise about timing. Points are (X, Z) and have odd
# order; a curve is (A + 2C, 4C). A `small_prime` comes from `shortest_chain(ell)`.


cdef inline void multiply_padded(
    const field *F, limb *P, const small_prime *prime, unsigned length, const limb *curve
) noexcept nogil:
    """P = [ell]P, exactly, with discarded additions up to a chain of that length."""
    cdef limb *sums = scratch(F, 4)
    cdef unsigned _
    multiply_by_chain(F, P, prime, curve)
    for _ in range(prime.chain_length, length):
        point_sums(F, sums, P)
        x_add_from_sums(F, sums + 2 * F.words, sums, sums, P)


ctypedef struct matryoshka_shape:
    limb hi
    size_t babies, giants  # of square-root Velu, chosen for lo; both 0 for Velu


cdef matryoshka_shape shape_between(limb lo, limb hi) noexcept:
    """Plan the isogenies of every degree from lo to hi."""
    cdef size_t b = best_baby_steps(lo)
    return matryoshka_shape(hi, b, lo // 2 // (2 * b) if b else 0)


cdef inline size_t matryoshka_room(limb hi) noexcept nogil:
    """Return how many elements `matryoshka` needs as its `room`."""
    return 6 * hi


cdef void matryoshka(
    Field K,
    limb *curve,
    limb *points,
    size_t count,
    const limb *kernel,
    limb ell,
    matryoshka_shape shape,
    bint real,
    limb *room,
) noexcept nogil:
    """Move the curve and `count` consecutive points along the isogeny from a kernel of order ell.

    Unless `real`, the same work changes nothing. The kernel may be one of the points.

    The multiples that square-root Velu does not reach are computed up to degree hi. Those beyond
    ell are replaced by sums that add nothing: (1, 1) for the curve, and (0, 1) for a point.
    """
    cdef const field *F = K.F
    cdef size_t i, w = F.words, paired = 2 * shape.babies * shape.giants
    cdef size_t others = shape.hi // 2 - paired, kept = ell // 2 - paired
    cdef limb *products = scratch(F, 4)
    cdef limb *image = products + 2 * w
    cdef limb *sums = room + 4 * shape.hi * w
    cdef split_kernel S = split_kernel(0, 0, 0, NULL, NULL, NULL)
    copy(F, image, kernel, 2)
    if paired:
        S = split_the_kernel(F, room, kernel, 2 * paired + 1, shape.babies, curve)
        x_double(F, image, kernel, curve)
    S.other, S.others = sums, others
    if others:
        kernel_points(F, sums + 2 * others * w, sums, image, others, curve)
    for i in range(2 * kept, 2 * others):
        copy(F, sums + i * w, K.one.data, 1)
    for i in range(2):
        copy(F, products + i * w, K.one.data, 1)
    split_kernel_products(F, products, S)
    copy(F, image, curve, 2)
    moody_shumow(F, image, products, ell)
    if real:
        copy(F, curve, image, 2)
    for i in range(kept, others):
        clear(F, sums + 2 * i * w, 1)
    for i in range(count):
        copy(F, image, points + 2 * i * w, 2)
        if paired:
            evaluate_split_kernel(F, image, S)
        else:
            evaluate_odd(F, image, sums, others)
        if real:
            copy(F, points + 2 * i * w, image, 2)


def matryoshka_isogeny(p, A, x_kernel, limb ell, limb lo, limb hi, xs):
    """Return the image of A and of each x, for a kernel of order ell and points of odd order."""
    if not (3 <= lo <= ell <= hi < 1 << 20 and lo & ell & hi & 1):
        raise ValueError("a Matryoshka isogeny needs odd degrees with 3 <= lo <= ell <= hi < 2^20")
    cdef Field K = Field(p)
    cdef size_t i, count = len(xs)
    cdef Elements curve = K.new(2), points = K.new(2 * count + 2)
    cdef Elements room = K.new(matryoshka_room(hi))
    load_curve(K, curve.data, A)
    for i, x in enumerate([*xs, x_kernel]):
        load_point(K, points.at(2 * i), x)
    matryoshka(
        K, curve.data, points.data, count, points.at(2 * count), ell, shape_between(lo, hi), True,
        room.data,
    )
    return store_curves(K, curve.data)[0], [K.quotients(points.at(2 * i))[0] for i in range(count)]
