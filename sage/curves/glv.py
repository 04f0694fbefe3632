"""Short (a, b) with a + b lambda = m mod N: the method of Gallant, Lambert and Vanstone.

Costello, Hisil and Smith (2014), slides 29 to 32. All arithmetic is exact, on integers.

See Gallant, Lambert and Vanstone, "Faster Point Multiplication on Elliptic Curves with Efficient
Endomorphisms" (DOI 10.1007/3-540-44647-8_11).
"""

from fractions import Fraction
from itertools import product
from math import floor
from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_scalar
from isokat.curves.eigenvalues import count_points, eigenvalue_on, prime_subgroup
from isokat.fields.encoding import Pair

__all__ = [
    "Decomposition",
    "curve_decomposition",
    "glv_curve",
    "glv_decomposition",
    "twist_decomposition",
]

Interval = tuple[Fraction, Fraction]


def nearest(numerator: int, denominator: int) -> int:
    """Round a quotient to the nearest integer; a tie goes up."""
    return (2 * numerator + denominator) // (2 * denominator)


class Decomposition(NamedTuple):
    """Babai rounding in the lattice of all (a, b) with a + b eigenvalue = 0 mod N.

    The basis e1, e2 has determinant +N. `offset` says how many of each are added to the result.
    """

    N: int
    eigenvalue: int
    e1: Pair
    e2: Pair
    offset: Pair = (0, 0)

    def decompose(self, m: int) -> Pair:
        """Return (m, 0) - round(alpha) e1 - round(beta) e2 + offset: slides 30 and 32.

        alpha e1 + beta e2 = (m, 0), and the result depends on m mod N alone.
        """
        m = as_scalar(m, "m", self.N)
        (x1, y1), (x2, y2) = self.e1, self.e2
        c1 = self.offset[0] - nearest(m * y2, self.N)
        c2 = self.offset[1] - nearest(-m * y1, self.N)
        return m + c1 * x1 + c2 * x2, c1 * y1 + c2 * y2

    def recompose(self, a: int, b: int) -> int:
        """Return a + b eigenvalue mod N."""
        return (a + b * self.eigenvalue) % self.N

    def _corners(self) -> list[tuple[Fraction, Fraction]]:
        (x1, y1), (x2, y2) = self.e1, self.e2
        sides = ((k - Fraction(1, 2), k + Fraction(1, 2)) for k in self.offset)
        return [(s * x1 + t * x2, s * y1 + t * y2) for s, t in product(*sides)]

    def bounds(self) -> tuple[Interval, Interval]:
        """Return closed intervals that hold a and b for every m.

        Proof. The result is (offset_1 + alpha - round(alpha)) e1 + (offset_2 + beta - round(beta))
        e2, and rounding moves a number by at most 1/2. So it lies in a parallelogram, where each
        coordinate is extreme at a corner. For odd N no tie occurs, and the ends are not reached.
        """
        a, b = zip(*self._corners(), strict=True)
        return (min(a), max(a)), (min(b), max(b))

    def extreme_scalars(self) -> list[int]:
        """Return, for each corner of that parallelogram, an m whose (a, b) lies next to it.

        Every integer point inside is the decomposition of its own a + b eigenvalue.
        """
        scalars = []
        for x, y in self._corners():
            window = product(*(range(floor(t) - 3, floor(t) + 5) for t in (x, y)))
            inside = [
                (abs(a - x) + abs(b - y), self.recompose(a, b))
                for a, b in window
                if self.decompose(self.recompose(a, b)) == (a, b)
            ]
            scalars += [min(inside)[1]] if inside else []
        return scalars


def _dot(e: Pair, f: Pair) -> int:
    return e[0] * f[0] + e[1] * f[1]


def lagrange_reduced(e1: Pair, e2: Pair) -> tuple[Pair, Pair]:
    """Return the two shortest vectors of a plane lattice, by Lagrange's algorithm."""
    while True:
        k = nearest(_dot(e1, e2), _dot(e1, e1))
        e2 = e2[0] - k * e1[0], e2[1] - k * e1[1]
        if _dot(e2, e2) >= _dot(e1, e1):
            return e1, e2
        e1, e2 = e2, e1


def glv_decomposition(N: int, eigenvalue: int) -> Decomposition:
    """Reduce the basis (N, 0), (-eigenvalue, 1): slide 30.

    e1 is a shortest vector, with its first nonzero coordinate positive.

    >>> glv = glv_decomposition(1009, 469)  # 469^2 = -1
    >>> glv.e1, glv.e2, glv.decompose(500)
    ((28, 15), (-15, 28), (3, -14))
    """
    N = as_scalar(N, "N")
    if N < 1:
        raise RefusedError("the order N must be positive")
    eigenvalue = as_scalar(eigenvalue, "the eigenvalue", N)
    e1, e2 = lagrange_reduced((N, 0), (-(eigenvalue % N), 1))
    if e1 < (0, 0):
        e1 = -e1[0], -e1[1]
    if e1[0] * e2[1] - e1[1] * e2[0] < 0:
        e2 = -e2[0], -e2[1]
    return Decomposition(N, eigenvalue % N, e1, e2)


class GlvSetup(NamedTuple):
    """A Sage automorphism, and the lattice of its eigenvalue on the points of order N."""

    endomorphism: Any
    decomposition: Decomposition


@_sage.own_settings()
def glv_curve(E: Any, N: int | None = None) -> GlvSetup:
    """Set the method up on a Sage curve with j = 0 or 1728, in any form over a finite field.

    N is an odd prime that divides the order once, by default the largest. Of the two automorphisms
    of order 3, or of order 4, the one with the smaller eigenvalue is taken.

    >>> phi, lattice = glv_curve(_sage.EllipticCurve(_sage.GF(43), [0, 7]))  # of order 31
    >>> P, (a, b) = phi.domain().random_point(), lattice.decompose(500)
    >>> a * P + b * phi(P) == 500 * P
    True
    """
    if not hasattr(E, "j_invariant") or not E.base_ring().is_finite():
        raise InputError(f"E must be a Sage elliptic curve over a finite field, not {brief(E)}")
    if E.j_invariant() not in (0, 1728) or E.base_ring().characteristic() <= 3:
        raise RefusedError("the curve must have j = 0 or 1728, in a characteristic above 3")
    k, polynomial = (3, [1, 1, 1]) if E.j_invariant() == 0 else (4, [1, 0, 1])
    automorphisms = [w for w in E.automorphisms() if w.u**k == 1 != w.u**2]
    if not automorphisms:
        raise RefusedError(f"the automorphism of order {k} is not defined over the curve's field")
    N, P = prime_subgroup(E, count_points(E), N)
    eigenvalues = [eigenvalue_on(P, w(P), N, [polynomial]) for w in automorphisms]
    least = min(eigenvalues)
    return GlvSetup(automorphisms[eigenvalues.index(least)], glv_decomposition(N, least))


def curve_decomposition(u: int, v: int) -> Decomposition:
    """Return the theorem of slide 32, for N = v^2 + 2u^2 and the eigenvalue -v / u."""
    u, v = as_scalar(u, "u"), as_scalar(v, "v")
    N = v**2 + 2 * u**2
    return Decomposition(N, -v * pow(u, -1, N) % N, (v, u), (-2 * u, v), offset=(3, 3))


def twist_decomposition(u: int, w: int) -> Decomposition:
    """Return its like for N' = 2w^2 - u^2 and the eigenvalue -2w / u. The offset is our choice."""
    u, w = as_scalar(u, "u"), as_scalar(w, "w")
    N = 2 * w**2 - u**2
    return Decomposition(N, -2 * w * pow(u, -1, N) % N, (2 * w, u), (u, w), offset=(3, 6))
