/* Models of the additions in the usual ways to multiply modulo p. They compute no result.
 *
 * Each addition of two words has a place, the same for all operands, and three events: it carries,
 * it does not, or it passes a carry on. `events` lists those that some operands cause. */

#include <stdint.h>
#include <string.h>

#define MAX_WORDS 260

typedef uint64_t word;
typedef unsigned __int128 wide;

enum { SUM, DIFFERENCE, BY_ROWS, BY_COLUMNS, SQUARE };

typedef struct {
    int width, n, place, found;
    word ones, p[MAX_WORDS], P[MAX_WORDS], minus_inverse;
    const uint8_t *is_listed;
    int32_t *events;
} model;

static void note(model *m, int event) {
    if (m->is_listed[event]) m->events[m->found++] = event;
}

/* x + y + carry, or x - y - carry. */
static word step(model *m, word x, word y, word *carry, int subtracts) {
    wide sum = subtracts ? (wide)x - y - *carry : (wide)x + y + *carry;
    word low = (word)sum & m->ones, out = (word)(sum >> m->width) & 1;
    note(m, m->place + out);
    if (*carry && low == (subtracts ? m->ones : 0)) note(m, m->place + 2);
    m->place += 3;
    *carry = out;
    return low;
}

static void add_words(model *m, word *t, const word *x, int count) {
    word carry = 0;
    for (int j = 0; j < count; j++) t[j] = step(m, t[j], x[j], &carry, 0);
}

static word subtract_words(model *m, word *t, const word *x, int count) {
    word borrow = 0;
    for (int j = 0; j < count; j++) t[j] = step(m, t[j], x[j], &borrow, 1);
    return borrow;
}

/* x - y, with the modulus added back after a borrow. */
static void difference(model *m, const word *x, const word *y, const word *modulus) {
    static const word zero[MAX_WORDS];
    word t[MAX_WORDS];
    memcpy(t, x, (m->n + 1) * sizeof *t);
    add_words(m, t, subtract_words(m, t, y, m->n + 1) ? modulus : zero, m->n + 1);
}

/* t += x y, over n + 2 words: the low halves first, the high ones first, or their sum. */
static void add_row(model *m, word *t, const word *x, word y) {
    int count = m->n + 2;
    word low[MAX_WORDS], high[MAX_WORDS], other[MAX_WORDS];
    high[0] = high[count - 1] = low[count - 2] = low[count - 1] = 0;
    for (int j = 0; j < m->n; j++) {
        wide product = (wide)x[j] * y;
        low[j] = (word)product & m->ones, high[j + 1] = (word)(product >> m->width);
    }
    for (int first = 0; first < 2; first++) {
        memcpy(other, t, count * sizeof *t);
        add_words(m, other, first ? high : low, count);
        add_words(m, other, first ? low : high, count);
    }
    add_words(m, low, high, count);
    add_words(m, t, low, count);
}

/* Montgomery's product of a sum of terms, with a row of the reduction after or before each row. */
static void by_rows(model *m, int terms, word **a, word **b, int reduces_first) {
    word t[MAX_WORDS] = {0};
    for (int i = 0; i < m->n; i++) {
        word q = t[i];
        for (int k = 0; k < terms; k++) q += a[k][0] * b[k][i];
        q = q * m->minus_inverse & m->ones;
        if (reduces_first) add_row(m, t + i, m->P, q);
        for (int k = 0; k < terms; k++) add_row(m, t + i, a[k], b[k][i]);
        if (!reduces_first) add_row(m, t + i, m->P, q);
    }
    subtract_words(m, t + m->n, m->p, m->n + 1);
}

static void accumulate(model *m, word *column, word x, word y, int times) {
    wide product = (wide)x * y * times;
    word words[3] = {(word)product & m->ones, (word)(product >> m->width) & m->ones, 0};
    add_words(m, column, words, 3);
}

/* The whole product by columns, and then its reduction by columns. */
static void by_columns(model *m, const word *a, const word *b, int is_square) {
    int n = m->n;
    word t[MAX_WORDS] = {0}, r[MAX_WORDS] = {0}, q[MAX_WORDS];
    for (int k = 0; k < 2 * n; k++)
        for (int i = k < n ? 0 : k - n + 1; i <= k && i < n && (!is_square || 2 * i <= k); i++)
            accumulate(m, t + k, a[i], b[k - i], 1 + (is_square && 2 * i < k));
    for (int k = 0; k < 2 * n; k++) {
        for (int i = k < n ? 0 : k - n + 1; i < k && i < n; i++)
            accumulate(m, r + k, q[i], m->P[k - i], 1);
        accumulate(m, r + k, t[k], 1, 1);
        if (k < n) accumulate(m, r + k, q[k] = r[k] * m->minus_inverse & m->ones, m->P[0], 1);
    }
}

static void load(const model *m, word *x, const uint8_t *bytes) {
    memset(x, 0, (m->n + 2) * sizeof *x);
    for (int j = 0; j < m->n; j++) memcpy(x + j, bytes + j * m->width / 8, m->width / 8);
}

/* `numbers` holds p, P (p + 1 if its low word is 0, or else p), -1 / p and one or two pairs. */
int events(int kind, int width, int n, int terms, const uint8_t *numbers, const uint8_t *is_listed,
           int32_t *found) {
    model m;
    word operands[4][MAX_WORDS], t[MAX_WORDS];
    word *a[2] = {operands[0], operands[2]}, *b[2] = {operands[1], operands[3]};
    int size = n * width / 8;
    m.width = width, m.n = n, m.place = m.found = 0, m.ones = ~(word)0 >> (64 - width);
    m.is_listed = is_listed, m.events = found;
    load(&m, m.p, numbers), load(&m, m.P, numbers + size), load(&m, t, numbers + 2 * size);
    m.minus_inverse = t[0];
    for (int k = 0; k < 2 * terms; k++) load(&m, operands[k], numbers + (3 + k) * size);
    if (kind == SUM || kind == DIFFERENCE) { /* modulo p, and modulo 2p */
        memcpy(t, m.p, sizeof t);
        add_words(&m, t, m.p, n + 1);
        if (kind == SUM) add_words(&m, a[0], b[0], n + 1);
        difference(&m, a[0], kind == SUM ? m.p : b[0], m.p);
        difference(&m, a[0], kind == SUM ? t : b[0], t);
    } else if (kind == BY_ROWS) {
        for (int reduces_first = 0; reduces_first < 2; reduces_first++) {
            by_rows(&m, terms, a, b, reduces_first);
            by_rows(&m, terms, b, a, reduces_first);
        }
    } else {
        by_columns(&m, a[0], b[0], 0);
        by_columns(&m, b[0], a[0], kind == SQUARE);
    }
    return m.found;
}
