"""Groups of points of smooth order: a basis, coordinates, and what a homomorphism does to them."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import LimitError, RefusedError
from isokat.isogenies.extensions import curve_over, order_over
from isokat.isogenies.orders import smooth_part

MAX_LISTED_POINTS = 2**20
_TRIES = 512


def order_dividing(g: Any, multiple: int, operation: str = "+") -> int:
    """Return the order of a point, or with "*" of a field element, from a smooth multiple."""
    factors, rest = smooth_part(multiple)
    if rest > 1:
        raise LimitError("this needs logarithms in a group with a prime factor above 2^24")
    if multiple == 1:
        return 1
    listed = [(_sage.ZZ(ell), e) for ell, e in factors]
    find = _sage.load("sage.groups.generic").order_from_multiple
    return int(find(g, multiple, factorization=listed, operation=operation, check=False))


def point_logarithm(R: Any, P: Any, n: int) -> int:
    """Return the k with R = [k]P, for a multiple R of a point P of order n."""
    return int(_sage.pari.elllog(P.curve(), R, P, n)) if R else 0


class Span(NamedTuple):
    """The group Z/n x Z/m, for a divisor m of n, with the basis P, Q."""

    P: Any
    Q: Any
    n: int
    m: int

    def coordinates(self, R: Any) -> tuple[int, int]:
        """Return the a and b with R = [a]P + [b]Q. The Weil pairing gives both modulo m."""
        P, Q, n, m = self
        a = b = 0
        if m > 1:
            g, log = P.weil_pairing(Q, n), _sage.load("sage.groups.generic").discrete_log
            a, b = (int(log(S.weil_pairing(T, n), g, _sage.ZZ(m))) for S, T in ((R, Q), (P, R)))
        return a + m * point_logarithm(R - a * P - b * Q, m * P, n // m), b


def span(size: int, sample: Callable[[], Any]) -> Span:
    """Return a basis of a group of this order, from its random points."""
    merge = _sage.load("sage.groups.generic").merge_points
    P, n = 0 * sample(), 1
    for _ in range(_TRIES):
        if n == size:
            return Span(P, 0 * P, n, 1)
        if n * (Q := sample()):
            orders = _sage.ZZ(n), _sage.ZZ(order_dividing(Q, size))
            P, merged = merge((P, orders[0]), (Q, orders[1]), operation="+", check=False)
            n = int(merged)
        elif n * (m := order_dividing(P.weil_pairing(Q, n), n, "*")) == size:
            return Span(P, Q - point_logarithm(m * Q, m * P, n // m) * P, n, m)
    raise RefusedError("no points span a group of the curve's order; was E.set_order wrong?")


class Coset(Iterator[Any]):
    """The points R + [a]P + [b]Q, one at a time. `list` refuses too many of them at once."""

    def __init__(self, R: Any, group: Span) -> None:
        self._size, self._points = group.n * group.m, self._walk(R, group)

    @staticmethod
    def _walk(R: Any, group: Span) -> Iterator[Any]:
        for _ in range(group.m):
            for _ in range(group.n):
                yield R
                R += group.P
            R += group.Q

    def __next__(self) -> Any:
        with _sage.without_primality_proofs():
            return next(self._points)

    def __length_hint__(self) -> int:
        if self._size > MAX_LISTED_POINTS:
            raise LimitError(
                f"there are over {MAX_LISTED_POINTS} points; take a few, or ask for kernel_gens()"
            )
        return self._size


class MapOnPoints:
    """An isogeny of degree d on the points over the extension of degree k.

    Where the orders are made of the primes of d, it is a matrix. On the rest of the group it is
    bijective, and its inverse is the dual divided by d.
    """

    def __init__(self, phi: Any, k: int = 1) -> None:
        self._phi, order = phi, _sage.ZZ(order_over(phi.domain(), k))
        self._rest = int(order.prime_to_m_part(phi.degree())) if phi.degree() else 1
        self._size = int(order) // self._rest
        self._source = self._span(curve_over(phi.domain(), k))
        self._target = self._span(curve_over(phi.codomain(), k))
        self._columns = [self._target.coordinates(phi._eval(R)) for R in self._source[:2]]

    def _span(self, E: Any) -> Span:
        return span(self._size, lambda: self._rest * E.random_point())

    def _solve(self, coordinates: tuple[int, int]) -> Any:
        """Return one solution and the columns that span all differences, or else 0."""
        pari, ((a, b), (c, d)) = _sage.pari, self._columns
        moduli = pari([self._target.n, self._target.m]).Col()
        return pari.matrix(2, 2, [a, c, b, d]).matsolvemod(moduli, pari(list(coordinates)).Col(), 1)

    def _point(self, coordinates: Any) -> Any:
        return int(coordinates[0]) * self._source.P + int(coordinates[1]) * self._source.Q

    @cached_property
    def kernel(self) -> Span:
        """The kernel's points over that field."""
        lattice = self._solve((0, 0))[1].mathnf()
        S, T = map(self._point, lattice)
        size, n = self._size // int(lattice.matdet()), self._source.n
        return span(size, lambda: _sage.ZZ.random_element(n) * S + _sage.ZZ.random_element(n) * T)

    def preimage(self, R: Any) -> Any:
        """Return a point that goes to R, or None."""
        smooth = self._rest * pow(self._rest, -1, self._size) * R
        solution = self._solve(self._target.coordinates(smooth))
        if solution.type() != "t_VEC":
            return None
        P = self._point(solution[0])
        if smooth != R:
            P += pow(int(self._phi.degree()), -1, self._rest) * self._phi.dual()(R - smooth)
        if self._phi(P) != R:
            raise RefusedError("the preimage came out wrong; was E.set_order wrong?")
        return P
