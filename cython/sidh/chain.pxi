# A chain of isogenies along a strategy, as in sage/curves/chains.py, in every lane at once.
# A packed chain is a single one in four lanes, which push four of its points at once.

# Points times squared words that are worked through between two looks for a signal.
cdef size_t CHAIN_SLICE = 1 << 25

ctypedef struct chain_state:
    const field *F
    limb degree
    limb *curve
    limb *points  # those to push, and above them the stack of multiples of the generator
    size_t count
    bint packed
    limb *top  # room for one point
    limb *heights  # the number of steps that each point of the stack still spans
    const limb *splits
    limb *kernel
    limb *isogeny  # in `degree` elements: the `point_sums` of the kernel, and for degree 4, 4 Z^2
    limb *domain  # degree 4: (a, d) of the first curve
    unsigned over_origin, negative  # degree 4: the lanes whose kernel has x = 1 or -1, and -1
    bint avoids_origin  # whether such a kernel is refused


cdef inline size_t pairs_in_use(const chain_state *s) noexcept nogil:
    return (s.count + 3) // 4 if s.packed else s.count


cdef void read_point(const chain_state *s, limb *P, size_t index) noexcept nogil:
    cdef const char **spread = ["0000", "1111", "2222", "3333"]
    cdef const limb *four = s.points + index // 4 * 2 * s.F.words
    if s.packed:
        shuffle(s.F, P, four, four, spread[index % 4])
        shuffle(s.F, P + s.F.words, four + s.F.words, four, spread[index % 4])
    else:
        copy(s.F, P, s.points + index * 2 * s.F.words, 2)


cdef void write_point(chain_state *s, size_t index, const limb *P) noexcept nogil:
    cdef size_t w = s.F.words
    cdef limb *four = s.points + index // 4 * 2 * w
    if s.packed:
        select(s.F, four, four, P, 1 << index % 4)
        select(s.F, four + w, four + w, P + w, 1 << index % 4)
    else:
        copy(s.F, s.points + index * 2 * w, P, 2)


cdef void evaluate_step(const field *F, limb degree, limb *P, const limb *isogeny) noexcept nogil:
    if degree == 2:
        evaluate_degree_2(F, P, isogeny)
    elif degree == 4:
        evaluate_degree_4(F, P, isogeny, isogeny + 2 * F.words)
    else:
        evaluate_odd(F, P, isogeny, degree // 2)


cdef void push_points(const chain_state *s, size_t first) noexcept nogil:
    """Evaluate the latest step at the points from that index on."""
    cdef const field *F = s.F
    cdef size_t i
    cdef limb *other = scratch(F, 2)
    cdef limb *P
    for i in range(first, pairs_in_use(s)):
        P = s.points + 2 * i * F.words
        if s.over_origin:
            copy(F, other, P, 2)
            evaluate_over_origin(F, other, s.domain, s.negative)
        evaluate_step(F, s.degree, P, s.isogeny)
        swap(F, P, other, 2, s.over_origin)


cdef void take_step(chain_state *s, const limb *K) noexcept nogil:
    """Replace the curve by its quotient, and write the isogeny."""
    cdef const field *F = s.F
    cdef size_t w = F.words
    if s.degree > 4:
        kernel_points(F, s.kernel, s.isogeny, K, s.degree // 2, s.curve)
        image_by_meyer_reith(F, s.curve, s.isogeny, s.degree // 2)
        return
    point_sums(F, s.isogeny, K)
    if s.degree == 2:
        image_of_degree_2(F, s.curve, K)
    elif s.degree == 3 and s.packed:
        packed_image_of_degree_3(F, s.curve, K)
    elif s.degree == 3:
        image_of_degree_3(F, s.curve, K, s.isogeny)
    elif s.packed:
        packed_image_of_degree_4(F, s.curve, s.isogeny + 2 * w, K)
    else:
        image_of_degree_4(F, s.curve, s.isogeny + 2 * w, K)
    if s.over_origin:
        select(F, s.curve, s.curve, s.domain, s.over_origin)
        select(F, s.curve + w, s.curve + w, s.domain + w, s.over_origin)


cdef unsigned inspect_first_kernel(chain_state *s, const limb *K) noexcept nogil:
    """Return the lanes to refuse, and note those that need the 4-isogeny over (0, 0).

    No later kernel of a cyclic chain contains (0, 0), which lies in the dual's kernel.
    """
    cdef const field *F = s.F
    cdef size_t w = F.words
    cdef limb prime = 2 if s.degree == 4 else s.degree
    cdef limb *T = scratch(F, 2)
    cdef unsigned refused = zero_lanes(F, s.curve) | zero_lanes(F, s.curve + w)
    copy(F, s.domain, s.curve, 1)
    sub(F, s.domain + w, s.curve, s.curve + w)
    refused |= zero_lanes(F, s.domain + w)
    add(F, T, K, K + w)
    s.negative = zero_lanes(F, T)
    copy(F, T, K, 2)
    if s.degree == 4:
        x_double(F, T, T, s.curve)
        s.over_origin = zero_lanes(F, T)
        refused |= s.over_origin if s.avoids_origin else 0
        swap(F, s.domain, s.domain + w, 1, s.negative)
    else:
        refused |= zero_lanes(F, T)
    refused |= zero_lanes(F, T + w)
    x_multiply_repeatedly(F, T, small_scalar(&prime), 1, s.curve)
    return refused | ~zero_lanes(F, T + w)


cdef size_t descend(chain_state *s) noexcept nogil:
    """Stack multiples of the top point, and move a kernel's generator to `top`; return the work."""
    cdef size_t work = s.heights[s.count - 1]
    read_point(s, s.top, s.count - 1)
    while s.heights[s.count - 1] > 1:
        if s.packed:
            packed_multiply_repeatedly(s.F, s.top, small_scalar(&s.degree), s.splits[0], s.curve)
        else:
            x_multiply_repeatedly(s.F, s.top, small_scalar(&s.degree), s.splits[0], s.curve)
        s.heights[s.count] = s.heights[s.count - 1] - s.splits[0]
        s.heights[s.count - 1] = s.splits[0]
        s.splits += 1
        s.count += 1
        if s.heights[s.count - 1] > 1:
            write_point(s, s.count - 1, s.top)
    s.count -= 1
    return work


cdef long walk_chain(chain_state *s, size_t steps, Relay relay) except -1:
    """Take all the steps, alone if the relay is None, and return the mask of the refused lanes."""
    cdef size_t work, step = 0, w = s.F.words
    cdef unsigned refused = 0
    cdef relay_state *shared = NULL if relay is None else &relay.state
    while step < steps:
        work = 0
        with nogil:
            while step < steps and work * w * w * s.degree < CHAIN_SLICE:
                if shared:
                    take_back(shared, s, s.count - 1, step)
                work += descend(s) + s.count
                if step == 0:
                    refused = inspect_first_kernel(s, s.top)
                take_step(s, s.top)
                push_points(s, hand_over(shared, s, step) if shared else 0)
                s.over_origin = 0
                step += 1
            if shared and step == steps:
                take_back(shared, s, 0, steps)
        PyErr_CheckSignals()
    return refused & (1 if s.packed else (1 << s.F.lanes) - 1)


cdef tuple checked_strategy(splits):
    """Return the splits as words, and the stack's depth; refuse a list that is no strategy."""
    cdef Elements words = Elements.__new__(Elements, 1, len(splits))
    cdef Elements heights = Elements.__new__(Elements, 1, len(splits) + 1)
    cdef size_t split, i = 0, top = 0, depth = 1
    heights.data[0] = len(splits) + 1
    for split in splits:
        while heights.data[top] == 1:
            top -= 1
        if not 0 < split < heights.data[top]:
            raise ValueError("the splits are not those of a strategy")
        heights.data[top + 1] = heights.data[top] - split
        heights.data[top] = words.data[i] = split
        i, top = i + 1, top + 1
        depth = max(depth, top + 1)
    return words, depth
