# A chain on several threads, which share its evaluations and do not meet after each step.
#
# The walker publishes each isogeny in a log. It hands over the points that it will not need for a
# while, and the other threads push them along the log. When it takes a point back, it evaluates
# the steps that are still missing, so it waits for one evaluation at most.

cdef enum:
    SHORTEST_LOAN = 3  # steps; for fewer, moving a point between cores costs more than it saves

cdef enum:
    WITH_WALKER, OFFERED, IN_USE


ctypedef struct loan:
    shared_word holder
    shared_word done  # the steps that the point has been through
    shared_word wanted  # and those that the other threads are to take it through


ctypedef struct relay_state:
    const field *F
    limb degree
    size_t steps, places
    limb *log
    limb *loans  # for each place of the stack a `loan` and its point, apart from the others
    size_t loan_words
    shared_word *published  # the steps in the log
    shared_word *finished
    size_t *lent  # the walker's count of the points that are handed over; they are the lowest


cdef inline loan *loan_at(const relay_state *r, size_t place) noexcept nogil:
    return <loan *>(r.loans + place * r.loan_words)


cdef inline limb *lent_point(loan *slot) noexcept nogil:
    return <limb *>slot + 8


cdef inline limb *logged(const relay_state *r, size_t step) noexcept nogil:
    return r.log + step * r.degree * r.F.words


cdef size_t hand_over(relay_state *r, const chain_state *s, size_t step) noexcept nogil:
    """Publish the step, hand over the points that can wait, and return how many are away."""
    cdef size_t place, due = r.steps
    cdef loan *slot
    copy(s.F, logged(r, step), s.isogeny, s.degree)
    for place in range(0 if s.over_origin else s.count):
        due -= s.heights[place]  # the step that starts from this point
        if place >= r.lent[0] and due >= step + SHORTEST_LOAN:
            slot = loan_at(r, place)
            copy(s.F, lent_point(slot), s.points + 2 * place * s.F.words, 2)
            shared_write(&slot.done, step)
            # The last step before a point is due comes too late to be worth waiting for.
            shared_write(&slot.wanted, due - 1 if s.heights[place] else due)
            shared_write(&slot.holder, OFFERED)
            r.lent[0] += 1
    shared_write(r.published, step + 1)
    return r.lent[0]


cdef void take_back(relay_state *r, chain_state *s, size_t lowest, size_t steps) noexcept nogil:
    """Fetch the points from that place up, and bring them through the first `steps` steps."""
    cdef size_t step
    cdef unsigned spins = 0
    cdef loan *slot
    cdef limb *P
    while r.lent[0] > lowest:
        r.lent[0] -= 1
        slot, P = loan_at(r, r.lent[0]), s.points + 2 * r.lent[0] * s.F.words
        while not shared_replace(&slot.holder, OFFERED, WITH_WALKER):
            shared_write(&slot.wanted, 0)
            team_wait(&spins)
        copy(s.F, P, lent_point(slot), 2)
        for step in range(shared_read(&slot.done), steps):
            evaluate_step(s.F, s.degree, P, logged(r, step))


cdef inline bint can_advance(loan *slot, size_t published) noexcept nogil:
    return shared_read(&slot.done) < min(published, shared_read(&slot.wanted))


cdef void push_loans(void *context, unsigned share, unsigned shares) noexcept nogil:
    """Until the walk is finished, take each of this share's points through one more step."""
    cdef const relay_state *r = <relay_state *>context
    cdef size_t place, published, step
    cdef unsigned spins = 0
    cdef loan *slot
    while not shared_read(r.finished):
        published, place = shared_read(r.published), share - 1
        while place < r.places:
            slot, place = loan_at(r, place), place + shares - 1
            if not can_advance(slot, published):
                continue
            if shared_replace(&slot.holder, OFFERED, IN_USE):
                if can_advance(slot, published):  # the place may hold another point by now
                    step, spins = shared_read(&slot.done), 0
                    evaluate_step(r.F, r.degree, lent_point(slot), logged(r, step))
                    shared_write(&slot.done, step + 1)
                shared_write(&slot.holder, OFFERED)
        team_wait(&spins)


cdef class Relay:
    """Owns the memory that the threads of one chain share."""

    cdef relay_state state
    cdef Elements log, loans, counters

    def __cinit__(self, Field K, limb degree, size_t steps, size_t places):
        cdef size_t loan_words = (2 * K.F.words + 7) // 8 * 8 + 8 + APART_WORDS
        self.log = K.new(steps * degree)
        self.loans = Elements.__new__(Elements, loan_words, places)
        self.counters = Elements.__new__(Elements, APART_WORDS, 4)
        self.state = relay_state(
            K.F, degree, steps, places, self.log.data, self.loans.data, loan_words,
            <shared_word *>self.counters.at(1), <shared_word *>self.counters.at(2),
            <size_t *>self.counters.at(3),
        )

    cdef long walk(self, chain_state *s, Team helpers, unsigned jobs) except -1:
        """`walk_chain`, on this thread and `jobs` - 1 of the team's."""
        team_post(&helpers.members, push_loans, &self.state, jobs)
        try:
            return walk_chain(s, self.state.steps, self)
        finally:
            shared_write(self.state.finished, 1)
            with nogil:
                team_join(&helpers.members, jobs)
