"""Lattices of rank 4 by their Gram matrices, in exact integers."""

from collections.abc import Sequence
from itertools import product
from operator import mul

import gmpy2

IntegerRows = Sequence[Sequence[int]]

_SMALL_VECTORS = tuple(y for y in product((-1, 0, 1), repeat=4) if y > (0, 0, 0, 0))


def transposed(M: IntegerRows) -> IntegerRows:
    """Return the columns."""
    return list(zip(*M, strict=True))


def dot_products(U: IntegerRows, V: IntegerRows) -> IntegerRows:
    """Return U V^T."""
    return [[sum(map(mul, u, v)) for v in V] for u in U]


def restricted(G: IntegerRows, U: IntegerRows) -> IntegerRows:
    """Return U G U^T, the Gram matrix of the rows of U."""
    return dot_products(dot_products(U, G), U)


def _minor(M: IntegerRows, row: int, column: int) -> IntegerRows:
    return [[*x[:column], *x[column + 1 :]] for x in (*M[:row], *M[row + 1 :])]


def determinant(M: IntegerRows) -> int:
    """Expand a small determinant along its first row."""
    if len(M) <= 2:
        return M[0][0] * M[1][1] - M[0][1] * M[1][0] if len(M) == 2 else M[0][0]
    return sum((-x if k % 2 else x) * determinant(_minor(M, 0, k)) for k, x in enumerate(M[0]))


def cofactors(M: IntegerRows) -> IntegerRows:
    """Return det(M) times the transpose of the inverse."""
    indices = range(len(M))
    return [[(-1) ** (r + s) * determinant(_minor(M, r, s)) for s in indices] for r in indices]


def lll(G: IntegerRows) -> IntegerRows:
    """Return the rows U of a basis that is LLL-reduced with the parameter 0.99.

    This is de Weger's form without fractions: d[k] is the Gram determinant of the first k vectors,
    and lam[k][j] is d[j + 1] times their Gram-Schmidt coefficient.
    """
    n = len(G)
    U = [[gmpy2.mpz(r == s) for s in range(n)] for r in range(n)]
    d, lam = [gmpy2.mpz(1)], [[gmpy2.mpz(x) for x in row] for row in G]
    for k in range(n):
        for j in range(k + 1):
            for i in range(j):
                lam[k][j] = (d[i + 1] * lam[k][j] - lam[k][i] * lam[j][i]) // d[i]
        d.append(lam[k][k])

    def reduce(k: int, j: int) -> None:
        if q := (2 * lam[k][j] + d[j + 1]) // (2 * d[j + 1]):
            U[k] = [x - q * y for x, y in zip(U[k], U[j], strict=True)]
            lam[k][j] -= q * d[j + 1]
            for i in range(j):
                lam[k][i] -= q * lam[j][i]

    k = 1
    while k < n:
        reduce(k, k - 1)
        mu = lam[k][k - 1]
        swapped = (d[k - 1] * d[k + 1] + mu * mu) // d[k]
        if 100 * swapped >= 99 * d[k]:
            for j in reversed(range(k - 1)):
                reduce(k, j)
            k += 1
            continue
        U[k - 1], U[k], lam[k - 1], lam[k] = U[k], U[k - 1], lam[k], lam[k - 1]
        lam[k][k - 1] = mu
        for row in lam[k + 1 :]:
            t = row[k]
            row[k] = (d[k + 1] * row[k - 1] - mu * t) // d[k]
            row[k - 1] = (swapped * t + mu * row[k]) // d[k + 1]
        d[k], k = swapped, max(k - 1, 1)
    return [[*map(int, row)] for row in U]


def successive_minima(G: IntegerRows) -> IntegerRows:
    """Return a basis in which each vector is the shortest that is independent of those before it.

    LLL alone often misses them, so they are picked from the sums and differences of its vectors.
    """
    U = lll(G)
    reduced, found = restricted(G, U), list[Sequence[int]]()
    lengths = zip(dot_products(_SMALL_VECTORS, reduced), _SMALL_VECTORS, strict=True)
    for _, y in sorted((sum(map(mul, Gy, y)), y) for Gy, y in lengths):
        volume = determinant(dot_products([*found, y], [*found, y]))
        if volume == 1 or (volume and len(found) < 3):
            found.append(y)
        if len(found) == 4:
            break
    return dot_products(found, transposed(U))
