/* A team of threads for tasks of a few microseconds, too short to sleep between.
 *
 * `team_post` offers shares 1 and up of a task to the members, and share 0 is the caller's.
 * `team_join` does any share that its member has not begun, so a thread that the system keeps
 * waiting, or refuses, or loses in a fork, delays nobody.
 *
 * Starting a thread takes as long as a ladder does. So a member waits a moment for the next task
 * before its thread ends. A zeroed team has no members yet.
 */
#ifndef ISOKAT_SIDH_TEAM_H
#define ISOKAT_SIDH_TEAM_H

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#define TEAM_MAX_SIZE 64
#define TEAM_SPINS_BEFORE_YIELD 1024
#define TEAM_PATIENCE_SECONDS 200e-6
#define TEAM_STACK_BYTES (4 << 20)

/* Data this many words apart share no line of the cache, nor a pair that is fetched together. */
#define APART_WORDS 16

typedef atomic_size_t shared_word;

static inline size_t shared_read(shared_word *word)
{
    return atomic_load_explicit(word, memory_order_acquire);
}

static inline void shared_write(shared_word *word, size_t value)
{
    atomic_store_explicit(word, value, memory_order_release);
}

/* Write the value if the word is `old`, and tell whether it was. */
static inline int shared_replace(shared_word *word, size_t old, size_t value)
{
    return shared_read(word) == old && atomic_compare_exchange_strong(word, &old, value);
}

enum { TEAM_IDLE, TEAM_POSTED, TEAM_TAKEN, TEAM_ENDED, TEAM_DISMISSED };

typedef void (*team_task)(void *context, unsigned share, unsigned shares);

typedef struct {
    _Alignas(8 * APART_WORDS) shared_word state;
    team_task task;
    void *context;
    unsigned share, shares;
} team_member;

typedef struct {
    team_member *members[TEAM_MAX_SIZE]; /* from index 1; NULL where no thread has started */
    team_task task;
    void *context;
} team;

static inline void team_wait(unsigned *spins)
{
    if (++*spins % TEAM_SPINS_BEFORE_YIELD == 0)
        sched_yield();
}

static inline double team_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

/* Do the member's share, unless another thread has taken it. */
static inline int team_try(team_member *member)
{
    if (!shared_replace(&member->state, TEAM_POSTED, TEAM_TAKEN))
        return 0;
    member->task(member->context, member->share, member->shares);
    shared_write(&member->state, TEAM_IDLE);
    return 1;
}

/* A member that ends by itself is freed by the team, and one that is dismissed by its thread. */
static void *team_serve(void *argument)
{
    team_member *member = argument;
    double since = team_clock();
    for (unsigned spins = 0; shared_read(&member->state) != TEAM_DISMISSED; team_wait(&spins)) {
        if (team_try(member))
            since = team_clock();
        else if (team_clock() > since + TEAM_PATIENCE_SECONDS
                 && shared_replace(&member->state, TEAM_IDLE, TEAM_ENDED))
            return NULL;
    }
    free(member);
    return NULL;
}

/* Return a member that has the task posted, or NULL if the system has no more threads to give. */
static inline team_member *team_recruit(const team *T, unsigned share, unsigned shares)
{
    pthread_t thread;
    pthread_attr_t attributes;
    team_member *member = aligned_alloc(_Alignof(team_member), sizeof(team_member));
    if (!member || pthread_attr_init(&attributes)) {
        free(member);
        return NULL;
    }
    *member = (team_member){TEAM_POSTED, T->task, T->context, share, shares};
    pthread_attr_setstacksize(&attributes, TEAM_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&thread, &attributes, team_serve, member)) {
        free(member);
        member = NULL;
    }
    pthread_attr_destroy(&attributes);
    return member;
}

static inline void team_post(team *T, team_task task, void *context, unsigned shares)
{
    T->task = task, T->context = context;
    for (unsigned k = 1; k < shares && k < TEAM_MAX_SIZE; k++) {
        team_member *member = T->members[k];
        if (member) {
            member->task = task, member->context = context, member->shares = shares;
            if (shared_replace(&member->state, TEAM_IDLE, TEAM_POSTED))
                continue;
            free(member);
        }
        T->members[k] = team_recruit(T, k, shares);
    }
}

/* Return when the posted shares are done. */
static inline void team_join(team *T, unsigned shares)
{
    unsigned spins = 0;
    for (unsigned k = 1; k < shares; k++) {
        if (k < TEAM_MAX_SIZE && T->members[k])
            team_try(T->members[k]);
        else
            T->task(T->context, k, shares);
    }
    for (unsigned k = 1; k < shares && k < TEAM_MAX_SIZE; k++)
        while (T->members[k] && shared_read(&T->members[k]->state) == TEAM_TAKEN)
            team_wait(&spins);
}

/* The threads touch nothing of the caller's any more, so it does not wait for them to end. */
static inline void team_stop(team *T)
{
    for (unsigned k = 1; k < TEAM_MAX_SIZE; k++)
        if (T->members[k] && atomic_exchange(&T->members[k]->state, TEAM_DISMISSED) == TEAM_ENDED)
            free(T->members[k]);
}

#endif
