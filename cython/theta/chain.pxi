# A chain of (2,2)-isogenies, as in sage/curves/theta/chain.py, in every lane at once.

ctypedef struct theta_chain:
    const field *F
    const limb *one
    limb *dual
    limb *stack  # pairs of theta points: multiples of T1 and T2
    limb *heights  # the number of steps that each pair still spans
    size_t count
    const limb *splits
    limb *images  # they follow `dual`
    size_t pushed
    unsigned failed[3]  # the lanes that fail at the kernel, the gluing and a later step


cdef unsigned kernel_faults(
    const field *F, limb *G, const limb *K, const limb *curves
) noexcept nogil:
    """Write the four `translation`s, and return the lanes in which [4]K1 and [4]K2 are unfit."""
    cdef size_t i, w = F.words
    cdef limb *U = scratch(F, 10)
    cdef limb *t = U + 8 * w
    cdef const limb *curve
    cdef unsigned faults = 0
    for i in range(4):
        curve = curves + 2 * (i & 1) * w
        x_double(F, t, K + 2 * i * w, curve)
        translation(F, G + 5 * i * w, t)
        x_double(F, U + 2 * i * w, t, curve)
        x_double(F, t, U + 2 * i * w, curve)
        faults |= zero_lanes(F, U + (2 * i + 1) * w) | ~zero_lanes(F, t + w)
    for i in range(2):
        t = U + 2 * i * w
        faults |= equal_products(F, t, t + 5 * w, t + w, t + 4 * w)
    return faults


cdef void double_four(Field K, Field inner, limb *points, size_t times) noexcept nogil:
    """Double four Jacobian points repeatedly, side by side if the inner field is packed."""
    cdef limb *J = scratch(inner.F, 4)
    cdef size_t i
    if is_packed(inner.F):
        to_lanes(inner, J, K, points, 4, 4)
        for i in range(times):
            jacobian_double(inner.F, J)
        from_lanes(K, points, inner, J, 4, 4, 4)
    else:
        for i in range(4 * times):
            jacobian_double(K.F, points + i % 4 * 4 * K.F.words)


cdef void glue(
    theta_chain *s, Field outer, Field inner, limb *multiples, const limb *T, const limb *curves,
    const limb *thirds,
) noexcept nogil:
    """Take the first step, and stack the images of the multiples that the strategy keeps.

    T holds the pairs T1 and T2, and `multiples` has room for four Jacobian points at each level.
    """
    cdef const field *F = s.F
    cdef size_t i, j, level, w = F.words
    cdef limb *frames = scratch(F, 8)
    cdef limb *K = scratch(F, 8)
    cdef limb *G = scratch(F, 20)
    cdef limb *N = scratch(F, 16)
    cdef limb *over_J = scratch(F, 8)
    cdef limb *pairs = scratch(F, 12)
    cdef limb *top = multiples
    cdef limb *image
    for i in range(4):
        to_jacobian(
            F, top + 4 * i * w, frames + 2 * i * w, T + 2 * i * w, thirds + (i & 1) * w, s.one
        )
    s.count = 1
    while True:
        level = s.splits[0] if s.heights[s.count - 1] > 1 else 1
        copy(F, top + 16 * w, top, 16)
        top += 16 * w
        double_four(outer, inner, top, level)
        if s.heights[s.count - 1] == 1:
            break
        split_top(s)
    for i in range(4):
        sqr(F, pairs, top + (4 * i + 2) * w)
        from_jacobian(F, K + 2 * i * w, top + 4 * i * w, pairs, frames + 2 * i * w)
    s.failed[0] = kernel_faults(F, G, K, curves)
    basis_change(F, N, G, s.one)
    s.failed[1] = glued_surface(F, s.dual, over_J, K, N)
    for level in range(s.count):
        for j in range(2):
            for i in range(2):
                sum_and_difference(
                    F, pairs + 2 * i * w, pairs + (4 + 2 * i) * w, top + (8 * j + 4 * i) * w,
                    multiples + (16 * level + 8 * j + 4 * i) * w, frames + (4 * j + 2 * i) * w,
                )
            image = s.stack + (8 * level + 4 * j) * w
            to_theta(F, image, pairs, N)
            to_theta(F, pairs + 8 * w, pairs + 4 * w, N)
            theta_times(F, image, pairs + 8 * w)
            hadamard(F, image, True)
            theta_times(F, image, over_J + 4 * j * w)
            hadamard(F, image, True)
    for i in range(s.pushed):
        image = s.images + 4 * i * w
        glue_axis_point(F, image, image, N, s.dual, s.one)


cdef inline void split_top(theta_chain *s) noexcept nogil:
    s.heights[s.count] = s.heights[s.count - 1] - s.splits[0]
    s.heights[s.count - 1] = s.splits[0]
    s.splits += 1
    s.count += 1


cdef void walk_jacobians(theta_chain *s) noexcept nogil:
    """Take the steps after the gluing, until they end or every lane has failed."""
    cdef const field *F = s.F
    cdef size_t i, n = point_size(F), size = n * F.words
    cdef limb *constants = scratch(F, 2 * n)
    cdef limb *null = scratch(F, 2 * n)  # O and HS(O)
    cdef limb *top
    cdef unsigned every = 1 if is_packed(F) else (1 << F.lanes) - 1
    while s.count and (s.failed[0] | s.failed[1] | s.failed[2]) & every != every:
        if s.count > 1 or s.heights[0] > 1:
            copy(F, null, s.dual, n)
            hadamard(F, null, False)
            theta_square(F, null + size, null)
            hadamard(F, null + size, False)
            s.failed[2] |= has_zero(F, null) | has_zero(F, null + size)
        if s.heights[s.count - 1] > 1:
            theta_reciprocal(F, constants, null)
            theta_reciprocal(F, constants + size, null + size)
        while s.heights[s.count - 1] > 1:
            top = s.stack + 2 * s.count * size
            copy(F, top, top - 2 * size, 2 * n)
            for i in range(s.splits[0]):
                theta_double(F, top, constants)
                theta_double(F, top + size, constants)
            split_top(s)
        s.count -= 1
        s.failed[2] |= theta_step(F, s.dual, constants, s.stack + 2 * s.count * size, s.count == 0)
        for i in range(2 * s.count):
            theta_evaluate(F, s.stack + i * size, constants)
        for i in range(s.pushed):
            theta_evaluate(F, s.images + i * size, constants)


cdef int walk_packed(theta_chain *s, Field K, Field four, size_t depth) except -1:
    """`walk_jacobians` for one chain, whose points move from K into four lanes and back."""
    cdef Elements stack = four.new(2 * depth), results = four.new(1 + s.pushed)
    cdef theta_chain packed = s[0]
    cdef size_t i, size = 4 * K.F.words
    packed.F, packed.stack = four.F, stack.data
    packed.dual, packed.images = results.at(0), results.at(1)
    with nogil:
        for i in range(2 * s.count):
            to_lanes(four, stack.at(i), K, s.stack + i * size, 1, 1)
        for i in range(1 + s.pushed):
            to_lanes(four, results.at(i), K, s.dual + i * size, 1, 1)
        walk_jacobians(&packed)
        for i in range(1 + s.pushed):
            from_lanes(K, s.dual + i * size, four, results.at(i), 1, 1, 4)
    s.failed[2] = packed.failed[2]
    return 0
