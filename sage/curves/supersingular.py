"""Two proofs that a curve is supersingular or ordinary.

See Sutherland, "Identifying supersingular elliptic curves" (arXiv 1107.1140).
"""

from functools import lru_cache
from typing import NamedTuple

from isokat.base.integers import Factors, is_smooth, multiply_out, small_factors
from isokat.curves.point_order import order_parts
from isokat.curves.xline import montgomery_curve, x_point
from isokat.fields.encoding import Pair
from isokat.fields.finite import Field, square_root
from isokat.fields.plain import PlainField
from isokat.fields.ring import Element


@lru_cache(maxsize=64)
def is_supersingular(p: int, A: Pair) -> bool:
    """Decide it for a non-singular curve over F_p(i), by the quickest proof, and without Sage.

    >>> [is_supersingular(419, (A, 0)) for A in (158, 407)]
    [True, False]
    """
    if A in ((0, 0), (6, 0), (p - 6, 0)):  # complex multiplication by an order of Q(i)
        return True
    if not A[1] and is_smooth(p + 1):
        return has_p_plus_one_points(PlainField(p), A[0], small_factors(p + 1))
    return isogeny_walk(p, A).is_endless


def has_p_plus_one_points(F: Field, a: Element, factors: Factors) -> bool:
    """Decide whether a non-singular curve over F_p has p + 1 points, given p + 1 factored.

    Both answers are proved, if p is prime. A point that p + 1 does not kill shows an ordinary
    curve. A point whose order divides p + 1 and exceeds 2 sqrt(p) leaves p + 1 as the only multiple
    of its order in the Hasse interval. Every supersingular curve has such a point or its twist
    does, and x runs through a fixed sequence, so the answer is the same each time.
    """
    p, curve = multiply_out(factors) - 1, montgomery_curve(F, a)
    for x in range(2, p):
        order = 1
        for part in order_parts(x_point(F, x), factors, curve):
            if part is None:
                return False
            order *= part
            if order**2 > 4 * p:
                return True
    return False


class IsogenyWalk(NamedTuple):
    """Whether the walk met no dead end, and after how many steps it stopped."""

    is_endless: bool
    steps: int


def isogeny_walk(p: int, A: Pair) -> IsogenyWalk:
    """Return `walk_from` for y^2 = x^3 + A x^2 + x over F_p(i), without Sage."""
    a = PlainField(p, 2)(A)
    first = 16 * (a**2 + 12) ** 3 / (a**2 - 4) ** 2  # the quotient by (0, 0)
    return walk_from(p, 256 * (a**2 - 3) ** 3 / (a**2 - 4), first)


def modular_polynomial(j: Element) -> list[Element]:
    """Return the coefficients of Phi_2(j, Y), from the constant up."""
    c0 = j**3 - 162000 * j**2 + 8748000000 * j - 157464000000000
    return [c0, 1488 * j**2 + 40773375 * j + 8748000000, -(j**2) + 1488 * j - 162000, j**0]


def walk_from(p: int, j: Element, first: Element) -> IsogenyWalk:
    """Walk the 2-isogeny graph over F_p^2 from j, given one neighbour, for p > 3.

    Over F_p^2 a supersingular j has three neighbours. An ordinary one lies in a volcano of depth at
    most log2(p) + 1, and one of three paths that never turn back descends to a dead end. If j is in
    F_p, with trace t, a path that leaves F_p is descending, and ends within v_2(t) more steps.
    """
    others = _onwards(first, j)
    paths = [(j, neighbour) for neighbour in (first, *others)]
    steps, limit, alive = 0, p.bit_length() + 1, bool(others)
    while alive and steps < limit:
        if len(paths) > 1 and j.conjugate() == j:
            descending = [path for path in paths if path[1].conjugate() != path[1]]
            if descending:
                paths, limit = descending[:1], steps + p.bit_length() // 2 + 1
        choices = [(current, _onwards(previous, current)) for previous, current in paths]
        paths = [(current, onwards[0]) for current, onwards in choices if onwards]
        steps, alive = steps + 1, len(paths) == len(choices)
    return IsogenyWalk(alive, steps)


def _onwards(previous: Element, j: Element) -> tuple[Element, ...]:
    """Return the two roots in F_p^2 of Phi_2(j, Y) / (Y - previous), or none."""
    _, c1, c2, _ = modular_polynomial(j)
    b = c2 + previous
    discriminant = b**2 - 4 * (c1 + b * previous)
    if not discriminant.is_square():
        return ()
    root = square_root(discriminant)
    return (root - b) / 2, (-root - b) / 2
