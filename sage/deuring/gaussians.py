"""The Gaussian integers Z[i], as pairs (real, imaginary), and sums of two squares."""

from itertools import count

import gmpy2

from isokat.base.integers import is_probable_prime

Gaussian = tuple[int, int]

UNITS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def rounded(a: int, n: int) -> int:
    """Return the integer nearest to a / n, for n > 0. Halves go toward zero.

    >>> [rounded(a, 2) for a in (-3, -1, 1, 3)]
    [-1, 0, 0, 1]
    """
    return (2 * a + n - (a > 0)) // (2 * n)


def product(z: Gaussian, w: Gaussian) -> Gaussian:
    """Return z w."""
    return z[0] * w[0] - z[1] * w[1], z[0] * w[1] + z[1] * w[0]


def conjugate(z: Gaussian) -> Gaussian:
    """Return the complex conjugate."""
    return z[0], -z[1]


def norm(z: Gaussian) -> int:
    """Return |z|^2."""
    return z[0] * z[0] + z[1] * z[1]


def quotient(z: Gaussian, w: Gaussian) -> Gaussian:
    """Return z / w, with each part `rounded`."""
    (a, b), n = product(z, conjugate(w)), norm(w)
    return rounded(a, n), rounded(b, n)


def gcd(s: Gaussian, t: Gaussian) -> Gaussian:
    """Return the last term of Euclid's algorithm that is not zero."""
    while any(t):
        a, b = product(quotient(s, t), t)
        s, t = t, (s[0] - a, s[1] - b)
    return s


def orienting_unit(z: Gaussian) -> Gaussian:
    """Return the power u of i for which u z has Re > 0 and Im >= 0. For z = 0 it is 1."""
    return next((u for u in UNITS if (w := product(u, z))[0] > 0 and w[1] >= 0), (1, 0))


def two_squares(n: int) -> Gaussian | None:
    """Return the 0 < x < y with x^2 + y^2 = n if n is a prime that is 1 modulo 4, by Cornacchia.

    >>> two_squares(13), two_squares(25)
    ((2, 3), None)
    """
    if n % 4 != 1 or not is_probable_prime(n):
        return None
    non_square = next(g for g in count(2) if gmpy2.jacobi(g, n) == -1)
    previous, y, bound = gmpy2.mpz(n), gmpy2.powmod(non_square, n // 4, n), gmpy2.isqrt(n)
    while y > bound:
        previous, y = y, previous % y
    return int(previous % y), int(y)
