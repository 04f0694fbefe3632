/* Calls a field function on many cases, and survives its crash. */

#include <setjmp.h>
#include <signal.h>
#include <string.h>

#define MULTIPLES 9

typedef void function(void *, void *, void *);

static sigjmp_buf escape;

static void on_signal(int number) { siglongjmp(escape, number); }

void catch_crashes(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NODEFER};
    int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT};
    for (int k = 0; k < 6; k++) sigaction(numbers[k], &action, NULL);
}

/* Tell whether x - y, of `size` bytes and a sign, is one of the MULTIPLES of p. */
static int are_congruent(const unsigned char *x, const unsigned char *y, long size,
                         const char *multiples) {
    unsigned char difference[size + 1];
    int borrow = 0;
    for (long k = 0; k < size; k++) {
        int digit = x[k] - y[k] - borrow;
        difference[k] = digit, borrow = digit < 0;
    }
    difference[size] = -borrow;
    for (int k = 0; k < MULTIPLES; k++)
        if (!memcmp(difference, multiples + k * (size + 1), size + 1)) return 1;
    return 0;
}

/* Return the first case from `start` whose result, left in `c`, may not be congruent to the one in
 * `results`; or `count` if there is none; or -1 after a crash. `c` is argument number `place`. */
long first_difference(function *f, int place, unsigned char *c, char *operands, long size,
                      long step, const unsigned char *results, long result_size, long part_size,
                      const char *multiples, long start, long count) {
    if (sigsetjmp(escape, 0)) return -1;
    for (long k = start; k < count; k++) {
        char *a = operands + k * step, *b = a + size;
        const unsigned char *sound = results + k * result_size;
        if (place == 0) f(c, a, b);
        else f(a, place == 1 ? (void *)c : b, c);
        if (!memcmp(c, sound, result_size)) continue;
        for (long at = 0; at < result_size; at += part_size)
            if (!are_congruent(c + at, sound + at, part_size, multiples)) return k;
    }
    return count;
}
