"""A torsion basis on the x-line: x(P), x(Q) and x(P - Q); and the j-invariant of its curve.

`image_curve.coefficient_from_differential` reads the curve off the three.

See De Feo, Jao and Plut, "Towards quantum-resistant cryptosystems from supersingular elliptic curve
isogenies" (IACR ePrint 2011/506).
"""

from collections.abc import Sequence
from math import prod

from isokat.base.errors import InputError
from isokat.curves.weierstrass import Point, WeierstrassCurve
from isokat.curves.xline import DoublingConstants, XPoint, x_add, x_double
from isokat.fields.finite import Field, square_root
from isokat.fields.ring import Element, R

__all__ = ["j_invariant", "three_point_ladder", "torsion_basis"]

MAX_OFFSET = 500


def three_point_ladder(
    n: int, P: XPoint[R], Q: XPoint[R], D: XPoint[R], curve: DoublingConstants[R]
) -> XPoint[R]:
    """Return x(P + [n]Q) for n >= 0, given D = P - Q, reading n from its lowest bit.

    After i bits, P has become P + [n mod 2^i]Q, Q has become [2^i]Q, and D is still their
    difference. If P or D is ever (0, 0) or infinity, which a basis of order above 2 rules out, the
    result may be (0 : 0). For n of t bits, Cost: (8t)M + (4t)S + (10t)a.
    """
    if n < 0:
        raise InputError("the three-point ladder needs n >= 0")
    for i in range(int(n).bit_length()):
        if n >> i & 1:
            P = x_add(P, Q, D)
        else:
            D = x_add(D, Q, P)  # D - Q, since D + Q = P
        Q = x_double(Q, curve)
    return P


def j_invariant(curve: DoublingConstants[R]) -> XPoint[R]:
    """Return j = 256 (a^2 - 3)^3 / (a^2 - 4) as a fraction. Cost: 3M + 3S + 2a + 2c.

    >>> from isokat.curves.xline import montgomery_curve
    >>> from isokat.fields import prime_field
    >>> j_invariant(montgomery_curve(prime_field(10799), 0)).affine()
    1728
    """
    A24, C24 = curve
    ad, CC = A24 * (A24 - C24), C24**2
    return XPoint(16 * (CC + 16 * ad) ** 3, ad * CC**2)


def torsion_basis(F: Field, a: Element, powers: Sequence[tuple[int, int]]) -> tuple[Element, ...]:
    """Return x(P), x(Q) and x(P - Q) for the torsion of order prod(l^e), by SIKE's rule.

    F is F_p(i), and the curve has (p + 1)^2 points. For several primes, P and Q are the sums of
    each prime's generators.

    >>> from isokat.fields import quadratic_field
    >>> torsion_basis(quadratic_field(431), 6, [(3, 3)])
    (81, 286, 3*i + 152)
    """
    E = WeierstrassCurve(F(a), F(1), F(0))
    P: Point = None
    Q: Point = None
    for ell, e in powers:
        first = _generator(E, ell, e, None)
        P, Q = E.add(P, first), E.add(Q, _generator(E, ell, e, first))
    return tuple(T[0] for T in (P, Q, E.add(P, E.multiply(-1, Q))) if T)


def _generator(E: WeierstrassCurve, ell: int, e: int, first: Point) -> Point:
    """Return P, or Q given P: a multiple of order l^e of the first point that has one.

    Points have our square root as y. For l = 2 those tried have x = c + i, and Q alone lies over
    (0, 0). Otherwise the multiplier is halved, x = c, and y lies in F_p for P and outside it for Q.
    A curve outside F_p, which SIKE's rule does not cover, has x = c + i and any independent Q.
    """
    F = E.a2.parent()
    p = int(F.characteristic())
    multiplier = (p + 1) // (2**e if ell == 2 else 2 * ell**e)
    by_y = ell != 2 and E.a2.conjugate() == E.a2
    lowest = E.multiply(ell ** (e - 1), first)
    for c in range(min(p, MAX_OFFSET)):
        x = F(c) if by_y else c + F.gen()
        if not E.y_squared(x).is_square():
            continue
        y = square_root(E.y_squared(x))
        if by_y and (y.conjugate() != y) != bool(first):
            continue
        G = E.multiply(multiplier, (x, y))
        T = E.multiply(ell ** (e - 1), G)
        if not T or E.multiply(ell, T) or (ell == 2 and (T[0] == 0) != bool(first)):
            continue
        if all(E.multiply(k, lowest) != T for k in range(1, ell)):
            return G
    raise InputError(f"the rule finds no basis of order {ell}^{e} on this curve; give the bases")


def is_basis(
    F: Field, a: Element, xs: Sequence[Element], powers: Sequence[tuple[int, int]]
) -> bool:
    """Tell whether xs are x(P), x(Q) and x(P - Q) for a basis of order prod(l^e)."""
    E, N = WeierstrassCurve(F(a), F(1), F(0)), prod(ell**e for ell, e in powers)
    if not all(E.y_squared(x).is_square() for x in xs):
        return False
    P, Q = ((x, square_root(E.y_squared(x))) for x in xs[:2])
    if xs[2] not in [T[0] for sign in (1, -1) if (T := E.add(P, E.multiply(sign, Q)))]:
        return False
    for ell, _ in powers:
        U, V = E.multiply(N // ell, P), E.multiply(N // ell, Q)
        if not U or not V or E.multiply(ell, U) or E.multiply(ell, V):
            return False
        if any(E.multiply(k, U) == V for k in range(1, ell)):
            return False
    return True
