# The three-point ladder, in every lane at once, and several of them on threads.


cdef enum:
    COMBINE_MAX_PARTS = 8


cdef class LadderBasis:
    """A curve, the points P, Q and P - Q, and `bits` of the `doublings` of Q, packed or not."""

    cdef Elements curve, P, Q, D, doublings
    cdef size_t bits


ctypedef struct ladder_task:
    const field *F
    const limb *curve
    const limb *masks  # for each bit, the lanes in which it is set
    size_t bits
    const limb *doublings  # or NULL, to double Q on the way
    limb *points  # P, P - Q and Q
    scalar multiplier
    size_t times
    bint packed  # one ladder in four lanes


cdef void doublings(
    const field *F, limb *r, const limb *Q, size_t bits, const limb *curve
) noexcept nogil:
    """Write the `point_sums` of [2^i]Q for i below `bits`."""
    cdef size_t i, w = F.words
    cdef limb *R = scratch(F, 2)
    copy(F, R, Q, 2)
    for i in range(bits):
        point_sums(F, r + 2 * i * w, R)
        x_double_from_sums(F, R, r + (2 * i + 1) * w, r + 2 * i * w, curve)


cdef void three_point_ladder(const ladder_task *task) noexcept nogil:
    cdef const field *F = task.F
    cdef size_t i, size = 2 * F.words
    cdef limb *sums = scratch(F, 4)
    cdef const limb *Q_sums = sums + size
    cdef limb *kept = task.points
    cdef limb *moved = task.points + size
    cdef limb *Q = task.points + 2 * size
    cdef unsigned change, previous = 0, every = (1 << F.lanes) - 1
    if task.packed:
        if task.doublings:
            packed_fixed_ladder(F, task.points, task.masks, task.bits, task.doublings)
        else:
            packed_three_point_ladder(F, task.points, task.masks, task.bits, task.curve)
        packed_multiply_repeatedly(F, task.points, task.multiplier, task.times, task.curve)
        return
    for i in range(task.bits):
        change, previous = task.masks[i] ^ previous, task.masks[i]
        if change == every:
            kept, moved = moved, kept
        else:
            swap(F, kept, moved, 2, change)
        if task.doublings:
            Q_sums = task.doublings + i * size
        else:
            point_sums(F, sums + size, Q)
            x_double_from_sums(F, Q, Q_sums + F.words, Q_sums, task.curve)
        point_sums(F, sums, moved)
        x_add_from_sums(F, moved, sums, Q_sums, kept)
    swap(F, kept, moved, 2, previous)
    copy(F, task.points, kept, 2)
    x_multiply_repeatedly(F, task.points, task.multiplier, task.times, task.curve)


ctypedef struct ladder_tasks:
    ladder_task parts[COMBINE_MAX_PARTS]
    unsigned count


cdef void ladder_share(void *context, unsigned share, unsigned shares) noexcept nogil:
    cdef const ladder_tasks *tasks = <ladder_tasks *>context
    while share < tasks.count:
        three_point_ladder(&tasks.parts[share])
        share += shares


cdef Elements lane_masks(scalars, size_t bits, int lanes):
    """Return a word for each bit of the scalars. The last scalar fills the spare lanes."""
    cdef Elements masks = Elements.__new__(Elements, 1, bits)
    cdef Scalar n
    cdef size_t i
    cdef int lane
    for lane in range(lanes):
        n = Scalar(scalars[min(lane, len(scalars) - 1)])
        for i in range(bits):
            masks.data[i] |= scalar_bit(n.value, i) << lane
    return masks
