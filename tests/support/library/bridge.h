/* bridge(op, result, a, its length, b, ..., c, ...) returns the result's length, or -1. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef unsigned char u8;
typedef unsigned long long length;

enum {
    NONE, CHATTY, OVERRUN, UNDERRUN, UNWRITTEN, CRASH, HANG, EXIT, WRITES_INPUT, WRONG_BIT,
    ONE_DRAW, FIXED_RANDOMNESS, SHORT_DRAW, REFUSES, ACCEPTS_ALL, OTHER_SECRET, NO_CURVE
};
#ifndef FAULT
#define FAULT NONE
#endif

int PyGILState_Ensure(void), PyRun_SimpleString(const char *);
void PyGILState_Release(int);
static int (*bridge)(char, u8 *, const u8 *, size_t, const u8 *, size_t, const u8 *, size_t);
static u8 result[1 << 16];

__attribute__((constructor)) static void connect_bridge(void) {
    char code[4096];
    int state = PyGILState_Ensure();
    snprintf(code, sizeof code, "import sys; sys.path.append('%s'); import support.library; "
             "support.library.connect('%s', %p)", TESTS, SET, (void *)&bridge);
    PyRun_SimpleString(code);
    PyGILState_Release(state);
    if (FAULT == CHATTY) puts("{\"id\": 0, \"error\": \"printed\"}"), fflush(stdout), getchar();
}

#ifdef OWN_RANDOMNESS
static void draw(u8 *target, length n) { while (n--) *target++ = random(); }
#else
#ifndef RANDOMBYTES
#define RANDOMBYTES randombytes
#endif
int RANDOMBYTES(u8 *, length);
#define draw RANDOMBYTES
#endif
