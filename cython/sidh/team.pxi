# Native threads that serve one call after another; see team.h.

cdef extern from "sidh/team.h" nogil:
    enum:
        APART_WORDS
    ctypedef struct shared_word:
        pass
    size_t shared_read(shared_word *word)
    void shared_write(shared_word *word, size_t value)
    bint shared_replace(shared_word *word, size_t old, size_t value)

    ctypedef void (*team_task)(void *context, unsigned share, unsigned shares) noexcept nogil
    ctypedef struct team:
        pass
    void team_wait(unsigned *spins)
    void team_post(team *T, team_task task, void *context, unsigned shares)
    void team_join(team *T, unsigned shares)
    void team_stop(team *T)


cdef class Team:
    """Owns a team, which one caller may use at a time."""

    cdef team members

    def __dealloc__(self):
        team_stop(&self.members)
