"""The n-torsion of a user's curve: a basis, the Weil pairing, and a point's coordinates.

The method is that of key compression, for any smooth n: clear a cofactor on the x-line, pair, and
take logarithms among the roots of unity. See Costello et al., "Efficient compression of SIDH public
keys" (IACR ePrint 2016/963).
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from isokat import _sage
from isokat.backends.maps import maps_for
from isokat.base.errors import InputError, LimitError, RefusedError, brief
from isokat.base.integers import Factors, as_scalar
from isokat.base.randomness import Seed, Stream
from isokat.curves.montgomery_models import completed_square, montgomery_model
from isokat.curves.pohlig_hellman import logarithm
from isokat.fields.finite import square_root
from isokat.fields.ring import Element
from isokat.isogenies.links import affine, load_curve, load_point
from isokat.isogenies.models import read_curve, read_point
from isokat.isogenies.orders import MAX_COUNTED_BITS, smooth_part

_TRIES = 256


def _read_order(n: Any) -> int:
    if (order := as_scalar(n, "n")) < 1:
        raise InputError(f"n must be positive, not {brief(order)}")
    return order


def _factors(n: int) -> Factors:
    factors, rest = smooth_part(n)
    if rest > 1:
        raise LimitError("n is not smooth: it has a prime factor above 2^24")
    return factors


def _read_torsion(n: int, **points: Any) -> list[Any]:
    """Return the points, which lie on the curve of the first and are killed by n."""
    name, first = next(iter(points.items()))
    if not hasattr(first, "curve"):
        raise InputError(f"{name} must be a point of a Sage curve, not {brief(first)}")
    read_curve(first.curve())
    found = [read_point(first.curve(), P, name) for name, P in points.items()]
    for name, P in zip(points, found, strict=True):
        if n * P:
            raise RefusedError(f"{name} is not a point of order dividing {brief(n)}")
    return found


def _pair(P: Any, Q: Any, n: int) -> Element:
    E = P.curve()
    if not (P and Q):
        return E.base_ring().one()
    curve = _sage.pari.ellinit(list(E.a_invariants()), E.base_ring().gen())
    return E.base_ring()(_sage.pari.ellweilpairing(curve, list(P.xy()), list(Q.xy()), n))


@_sage.own_settings()
def weil_pairing(P: Any, Q: Any, n: Any) -> Element:
    """Return e_n(P, Q) for two points that n kills. It is PARI's, and equals Sage's."""
    n = _read_order(n)
    P, Q = _read_torsion(n, P=P, Q=Q)
    return _pair(P, Q, n)


@_sage.own_settings()
def coordinates(R: Any, P: Any, Q: Any, n: Any) -> tuple[int, int]:
    """Return the a and b in [0, n) with R = [a]P + [b]Q, for a basis P, Q of E[n] and a smooth n.

    >>> from isokat.fields import quadratic_field
    >>> P, Q = torsion_basis(_sage.EllipticCurve(quadratic_field(431), [1, 0]), 432)
    >>> coordinates(100 * P + 7 * Q, P, Q, 432)
    (100, 7)
    """
    n = _read_order(n)
    P, Q, R = _read_torsion(n, P=P, Q=Q, R=R)
    g, factors = _pair(P, Q, n), _factors(n)
    if any(g ** (n // ell) == 1 for ell, _ in factors):
        raise RefusedError(f"P and Q are not a basis of the points of order {brief(n)}")

    def log(h: Element) -> int:
        parts = [logarithm(h ** (n // q**e), g ** (n // q**e), q, e) for q, e in factors]
        return int(_sage.crt([0, *parts], [1, *(q**e for q, e in factors)]))

    return log(_pair(R, Q, n)), log(_pair(P, R, n))


@_sage.own_settings()
def torsion_basis(E: Any, n: Any, *, seed: Seed = "") -> tuple[Any, Any]:
    """Return a basis of E[n], for a smooth n, or refuse a curve on which it is not all rational.

    The same seed gives the same basis. That it is one is proved by its Weil pairing.
    """
    F, n = read_curve(E), _read_order(n)
    p, q, factors = int(F.characteristic()), int(F.order()), _factors(n)
    if n == 1:
        return E(0), E(0)
    absent = RefusedError(f"the curve does not have all of E[{brief(n)}] over its field")
    if (q - 1) % n:
        raise absent
    for exponent in p + 1, p - 1:  # those of supersingular curves
        if exponent % n == 0:
            points = _multiples(E, exponent // n, n, Stream("torsion basis", seed))
            if basis := _basis_among(E, points, n, factors):
                return basis
    if not hasattr(E, "_order") and q.bit_length() > 2 * MAX_COUNTED_BITS:
        raise LimitError("the curve's order is unknown and too large to count; call E.set_order")
    if E.order() % n**2:
        raise absent
    stream = Stream("torsion basis", seed)
    parts = [_prime_power_basis(E, ell, e, stream) for ell, e in factors]
    if not all(parts):
        raise absent
    return sum(part[0] for part in parts), sum(part[1] for part in parts)


def _lift(E: Any, x: Element) -> Any:
    y = square_root(completed_square(E).y_squared(x)) - (E.a1() * x + E.a3()) / 2
    return E.point([x, y, x**0], check=False)


def _random_xs(E: Any, stream: Stream) -> Iterator[Element]:
    F, curve = E.base_ring(), completed_square(E)
    while True:
        x = sum(F(stream.below(int(F.characteristic()))) * F.gen() ** k for k in range(F.degree()))
        if curve.y_squared(x).is_square():
            yield x


def _multiples(E: Any, cofactor: int, n: int, stream: Stream) -> Iterator[Any]:
    """Yield random points times the cofactor, until one is not killed by n."""
    if (model := montgomery_model(completed_square(E))) is None:
        return
    maps, (A, s, r) = maps_for(E.base_ring(), None), model
    curve = load_curve(maps, A)
    for x in islice(_random_xs(E, stream), _TRIES):
        T = maps.multiply(cofactor, 1, load_point(maps, (x - r) / s), curve)
        if not maps.is_infinity(maps.multiply(n, 1, T, curve)):
            return
        if (image := affine(maps, T)) is not None:
            yield _lift(E, s * image + r)


def _basis_among(E: Any, points: Iterator[Any], n: int, factors: Factors) -> tuple[Any, Any] | None:
    """Take from each pair the primes at which it is the first to be a basis."""
    P, Q, missing = E(0), E(0), factors
    for S, T in zip(points, points, strict=False):
        g = _pair(S, T, n)
        served = [(ell, e) for ell, e in missing if g ** (n // ell) != 1]
        others = n // _sage.prod(ell**e for ell, e in served)
        P, Q = P + others * S, Q + others * T
        if not (missing := tuple(power for power in missing if power not in served)):
            return P, Q
    return None


def _prime_power_basis(E: Any, ell: int, e: int, stream: Stream) -> tuple[Any, ...]:
    """Return a basis of E[l^e] from one of the l-part of the group, or () if that is too narrow.

    P is the point of largest order so far. Another point Q loses its share in P, one digit at a
    time, until the two are independent. They span the l-part once their orders make up its size.
    """
    size = int(E.order().valuation(ell))

    def descent(R: Any) -> list[Any]:
        """Return R, [l]R, ... before infinity."""
        chain = []
        while R:
            chain.append(R)
            R = ell * R
        return chain

    P: list[Any] = []
    for x in islice(_random_xs(E, stream), _TRIES):
        Q = descent(E.order() // ell**size * _lift(E, x))
        if len(Q) > len(P):
            P, Q = Q, P
        while Q and _pair(P[-1], Q[-1], ell) == 1:
            digit = _sage.discrete_log(Q[-1], P[-1], ord=ell, operation="+")
            Q = descent(Q[0] - digit * P[-len(Q)])
        if len(P) + len(Q) == size:
            return (P[-e], Q[-e]) if len(Q) >= e else ()
    raise RefusedError("no points span a group of the curve's order; was E.set_order wrong?")
