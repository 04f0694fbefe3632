/* A team of threads for tasks of a few microseconds, too short to sleep between.
 *
 * `team_run` gives each member one share of a task. The caller takes share 0, and then any share
 * that its member has not begun, so a thread that the system keeps waiting delays nobody.
 */
#ifndef ISOKAT_SIDH_TEAM_H
#define ISOKAT_SIDH_TEAM_H

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#define TEAM_MAX_SIZE 64
#define TEAM_SPINS_BEFORE_YIELD 4096
#define TEAM_STACK_BYTES (4 << 20)

enum { TEAM_IDLE, TEAM_POSTED, TEAM_TAKEN, TEAM_DISMISSED };

typedef void (*team_task)(void *context, unsigned share, unsigned shares);

typedef struct {
    _Alignas(128) atomic_int state;
    team_task task;
    void *context;
    unsigned share, shares;
} team_member;

typedef struct {
    unsigned size;
    team_member *members[TEAM_MAX_SIZE]; /* from index 1; each is freed by its own thread */
} team;

static inline void team_wait(unsigned *spins)
{
    if (++*spins % TEAM_SPINS_BEFORE_YIELD == 0)
        sched_yield();
}

/* Do the member's share, unless another thread has taken it. */
static inline void team_try(team_member *member)
{
    int posted = TEAM_POSTED;
    if (atomic_compare_exchange_strong(&member->state, &posted, TEAM_TAKEN)) {
        member->task(member->context, member->share, member->shares);
        atomic_store_explicit(&member->state, TEAM_IDLE, memory_order_release);
    }
}

static void *team_serve(void *argument)
{
    team_member *member = argument;
    unsigned spins = 0;
    for (int state; (state = atomic_load(&member->state)) != TEAM_DISMISSED;) {
        if (state == TEAM_POSTED)
            team_try(member);
        else
            team_wait(&spins);
    }
    free(member);
    return NULL;
}

/* The team is smaller than asked if the system has no more threads to give. */
static inline void team_start(team *T, unsigned size)
{
    pthread_attr_t attributes;
    T->size = 1;
    if (size < 2 || pthread_attr_init(&attributes))
        return;
    pthread_attr_setstacksize(&attributes, TEAM_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (; T->size < size && T->size < TEAM_MAX_SIZE; T->size++) {
        pthread_t thread;
        team_member *member = aligned_alloc(_Alignof(team_member), sizeof(team_member));
        if (!member)
            break;
        atomic_init(&member->state, TEAM_IDLE);
        if (pthread_create(&thread, &attributes, team_serve, member)) {
            free(member);
            break;
        }
        T->members[T->size] = member;
    }
    pthread_attr_destroy(&attributes);
}

/* Run a task in at most `limit` shares, and return when all are done. */
static inline void team_run(team *T, team_task task, void *context, size_t limit)
{
    unsigned shares = limit < T->size ? (unsigned)limit : T->size, spins = 0;
    for (unsigned k = 1; k < shares; k++) {
        team_member *member = T->members[k];
        member->task = task;
        member->context = context;
        member->share = k;
        member->shares = shares;
        atomic_store_explicit(&member->state, TEAM_POSTED, memory_order_release);
    }
    if (shares)
        task(context, 0, shares);
    for (unsigned k = 1; k < shares; k++)
        team_try(T->members[k]);
    for (unsigned k = 1; k < shares; k++)
        while (atomic_load(&T->members[k]->state) != TEAM_IDLE)
            team_wait(&spins);
}

/* The threads touch nothing of the caller's any more, so it does not wait for them to end. */
static inline void team_stop(team *T)
{
    for (unsigned k = 1; k < T->size; k++)
        atomic_store(&T->members[k]->state, TEAM_DISMISSED);
}

#endif
