"""SQIsign 3.0's square root, difference of two points, and basis from a one-byte hint."""

from typing import NamedTuple

from isokat.base.errors import RefusedError
from isokat.curves.xline import Points, montgomery_curve, multiply, x_point, y_squared
from isokat.fields.encoding import Pair, coordinates
from isokat.fields.finite import from_value
from isokat.fields.ring import Element

FIRST_SEARCHED = 128
SEARCHED = (256, 1024)
"""How many indices the search for index 0 tries, for each flag."""

DEGENERATE = "R5: the hint gives a point that is zero or (0, 0), or the same point twice"


class Torsion(NamedTuple):
    """p = k 2^f - 1, and the x of the fixed basis of E_0[2^f]."""

    k: int
    f: int
    P0: Pair
    Q0: Pair


def root(square: Element) -> Element:
    """Return the root of a square of F_p(i) that SQIsign takes. It is not the even one.

    >>> from isokat.fields import quadratic_field
    >>> root(quadratic_field(431)(4)), root(quadratic_field(431)(-4))
    (2, 429*i)
    """
    F, (a, b) = square.parent(), coordinates(square)
    p = int(F.characteristic())
    d = pow(a * a + b * b, (p + 1) // 4, p) if b else a
    t = 2 * (a + d) % p
    u = pow(t, (p - 3) // 4, p)
    r, s = (a + d) * u, b * u
    return from_value(F, (r, s) if 4 * r * r % p == t else (s, -r))


def difference(A: Element, x1: Element, x2: Element) -> Element:
    """Return one of x(P1 - P2) and x(P1 + P2), for different points of one curve or twist."""
    D = (x1 - x2) ** 2
    D_bar = D.conjugate()
    B = (x1 * x2 + 1) * (x1 + x2) + 2 * A * x1 * x2
    return (B * D_bar - root(4 * y_squared(x1, A) * y_squared(x2, A) * D_bar**2)) / (D * D_bar)


def seed(A: Element, h: int, g: int) -> Element:
    """Return the x for the index h and the flag g."""
    return -A / (1 + h * A.parent().gen()) if g else h * A


def passes(A: Element, h: int, g: int) -> bool:
    """The test of the search. 1 + h i is a square just if 1 + h^2 is one modulo p."""
    is_fit_index = not (g and (1 + h * A.parent().gen()).is_square())
    return is_fit_index and bool(y_squared(seed(A, h, g), A).is_square())


def searched_index(A: Element, g: int) -> int:
    """Return the index that 0 stands for."""
    for h in range(FIRST_SEARCHED, FIRST_SEARCHED + SEARCHED[g]):
        if passes(A, h, g):
            return h
    raise RefusedError("R4: the search for index 0 gives up")


def signers_hint(A: Element) -> int:
    """Return the hint that a signer writes. A verifier must not compare with it."""
    g = int(A.is_square())
    return 2 * next((h for h in range(1, FIRST_SEARCHED) if passes(A, h, g)), 0) + g if A else 0


def basis(A: Element, n: int, hint: int, torsion: Torsion) -> Points:
    """Return P, Q and P - Q: for a usable hint, a basis of E_A[2^n] with Q over (0, 0)."""
    F, (h, g) = A.parent(), divmod(hint, 2)
    E, cofactor = montgomery_curve(F, A), 2 ** (torsion.f - n)
    if A:
        x, cofactor = seed(A, h or searched_index(A, g), g), torsion.k * cofactor
        seeds = x, -A - x
    else:
        seeds = from_value(F, torsion.P0), from_value(F, torsion.Q0)
    r, s = (multiply(cofactor, x_point(F, x), E).affine() for x in seeds)
    if not r or not s or r == s or not (third := difference(A, r, s)):
        raise RefusedError(DEGENERATE)
    return [x_point(F, x) for x in ((r, third, s) if A else (r, s, third))]
