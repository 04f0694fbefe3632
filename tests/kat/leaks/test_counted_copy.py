"""The copy must do what the original does, and count exactly."""

from isokat.kat.leaks import find_leaks
from support.leaky import line_of, needs_counting, wrapped
from support.library import compile_to

pytestmark = needs_counting

# `odd` returns 0 only if the flags, the red zone and the registers survive every kind of jump.
ASSEMBLY = r"""
#include <pthread.h>
#include <stdlib.h>
u64 odd(void);
__asm__(".text\n .hidden odd\n odd:"
  "movq $7, -8(%rsp); movq $9, -128(%rsp); mov $5, %ecx; xor %eax, %eax; stc;"
  "1: lea 1(%rax), %rax; loop 1b; jrcxz 2f; ud2;"
  "data: .byte 0x74, 0xe9, 0x0f, 0xe8;"
  "2: jnc 9f; lea 3f(%rip), %rdx; mov %rdx, -16(%rsp); mov $3, %ecx; jmp *-16(%rsp);"
  "3: adc %rcx, %rax; add -8(%rsp), %rax; add -128(%rsp), %rax;"
  "cmpl $0xe80fe974, data(%rip); jne 9f;"
  "lea 4f(%rip), %rdx; push %rdx; call *(%rsp); pop %rdx; sub $26, %rax; ret;"
  "4: inc %rax; ret;"
  "9: ud2");
static __thread int own = 3;
static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }
static void *spin(void *n) { for (volatile int k = 0; k < 20000; k++) {} return n; }
"""
HARMLESS = """
int list[] = {3, 1, 2};
pthread_t threads[2];
qsort(list, 3, sizeof *list, order);
for (int k = 0; k < 2; k++) pthread_create(threads + k, 0, spin, 0);
for (int k = 0; k < 2; k++) pthread_join(threads[k], 0);
if (odd() || list[0] != 1 || own++ < 3) return 0;
"""

HELPERS = """
#include <pthread.h>
#include <stdlib.h>
static void f(void) { sink = 1; }
static void g(void) { sink = 2; }
static void (*volatile table[])(void) = {f, g};
static int order(const void *a, const void *b) {
    for (int k = 0; k < *(int *)a + *(int *)b; k++) sink = k; /* callback */
    return 0;
}
static void *work(void *n) {
    for (u64 k = 0; k < 50000 * (u64)n; k++) sink = k; /* threads */
    return 0;
}
"""
# n is 0 for one of the two main keys, and 2 for the other.
LEAKS = """
u64 n = hidden(-key[1]), c = 4, a[4] = {0}, b[4] = {0}, *s = a, *d = b;
switch (n) { /* table */
    case 0: sink = 3; break; case 1: sink += 5; break; case 2: sink ^= 7; break;
    case 3: sink *= 9; break; case 4: sink -= 2; break; case 5: sink |= 8; break; }
table[n >> 1 & 1](); /* pointer */
b[n & 3] = 1;
sink = memcmp(a, b, hidden(sizeof a)); /* memcmp */
sink = strncmp((char *)b, "", hidden(8)); /* string */
asm volatile("repe cmpsq" : "+c"(c), "+S"(s), "+D"(d) :: "memory", "cc"); /* cmps */
memmove(a, b, hidden(8 * (n & 3))); /* copy */
int list[2] = {n & 3};
qsort(list, 2, sizeof *list, order);
pthread_t threads[2];
for (int k = 0; k < 2; k++) pthread_create(threads + k, 0, work, (void *)(n & 3));
for (int k = 0; k < 2; k++) pthread_join(threads[k], 0);
"""


def run(folder, text):
    library = compile_to(folder / "copy.so", text, "-O0", "-g", "-pthread")
    return find_leaks("ctidh-toy", library, calls=4, seed="test")


def test_odd_code_is_copied_faithfully(tmp_path):
    report = run(tmp_path, wrapped(HARMLESS, ASSEMBLY))
    assert report, report


def test_every_kind_of_branch_is_counted_exactly(tmp_path):
    text = wrapped(LEAKS, HELPERS)
    counts = {leak.line: [*map(set, leak.counts)] for leak in run(tmp_path, text).leaks}
    due = {"memcmp": (0, 2), "cmps": (1, 3), "copy": (0, 16), "callback": (0, 2)}
    for mark, pair in (due | {"threads": (0, 200_000), "string": (1, 0)}).items():
        assert counts[line_of(text, f"/* {mark} */")] == [{n} for n in pair], mark
    for mark in "table", "pointer":
        assert sorted(counts[line_of(text, f"/* {mark} */")], key=min) == [{0}, {1}], mark
