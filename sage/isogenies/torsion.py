"""The n-torsion of a user's curve: a basis, the pairings, and coordinates.

The method is that of key compression, for any smooth n: clear a cofactor, pair, and take logarithms
among the roots of unity. See Costello et al., "Efficient compression of SIDH public keys" (IACR
ePrint 2016/963).
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import prod
from typing import Any

from isokat import _sage
from isokat.backends.groups import Groups, PointsToPair, completed, from_completed, groups_for
from isokat.base.errors import InputError, LimitError, RefusedError, brief
from isokat.base.integers import Factors, as_scalar, multiply_out
from isokat.base.randomness import Seed, Stream
from isokat.curves.montgomery_models import completed_square
from isokat.fields.finite import chosen_root
from isokat.fields.ring import Element
from isokat.isogenies.models import read_curve, read_point, unwrapped
from isokat.isogenies.orders import MAX_COUNTED_BITS, smooth_part

_TRIES = 256
_AT_ONCE = 4  # the points that share the lanes


def _read_order(n: Any) -> int:
    if (order := as_scalar(n, "n")) < 1:
        raise InputError(f"n must be positive, not {brief(order)}")
    return order


@lru_cache(maxsize=64)
def _factors(n: int) -> Factors:
    factors, rest = smooth_part(n)
    if rest > 1:
        raise LimitError("n is not smooth: it has a prime factor above 2^24")
    return factors


def _read_points(points: dict[str, Any], backend: str | None) -> tuple[Groups, dict[str, Any]]:
    """Return the backend and the named points, which lie on the curve of the first."""
    name, first = next((name, unwrapped(P)) for name, P in points.items())
    if not hasattr(first, "curve"):
        raise InputError(f"{name} must be a point of a Sage curve, not {brief(first)}")
    groups = groups_for(read_curve(first.curve()), backend)
    return groups, {name: read_point(first.curve(), P, name) for name, P in points.items()}


def _not_torsion(groups: Groups, points: dict[str, Any], n: int) -> RefusedError:
    multiples = groups.multiples([(n, P) for P in points.values()])
    name = next(name for name, R in zip(points, multiples, strict=True) if R)
    return RefusedError(f"{name} is not a point of order dividing {brief(n)}")


def weil_pairings(groups: Groups, pairs: PointsToPair, n: int) -> list[Element]:
    """Return e_n for pairs of points that n is known to kill."""
    if (values := groups.weil_pairings(pairs, n)) is None:
        raise RefusedError(f"a point's order does not divide {brief(n)}")
    return values


@_sage.own_settings()
def weil_pairing(P: Any, Q: Any, n: Any, *, backend: str | None = None) -> Element:
    """Return e_n(P, Q) for two points that n kills. It equals Sage's and PARI's."""
    n = _read_order(n)
    groups, points = _read_points({"P": P, "Q": Q}, backend)
    if (values := groups.weil_pairings([(points["P"], points["Q"])], n)) is None:
        raise _not_torsion(groups, points, n)
    return values[0]


@_sage.own_settings()
def tate_pairing(P: Any, Q: Any, n: Any, *, backend: str | None = None) -> Element:
    """Return the reduced Tate pairing of a point P that n kills with any point Q of its curve.

    n must divide q - 1, where q is the size of the curve's field. The value is
    f_{n,P}(Q)^((q - 1) / n), which equals Sage's `P.tate_pairing(Q, n, 1, q)`.
    """
    n = _read_order(n)
    groups, points = _read_points({"P": P, "Q": Q}, backend)
    exponent, rest = divmod(int(groups.field.order()) - 1, n)
    if rest:
        raise RefusedError(
            f"the curve's field lacks the roots of unity of order {brief(n)}; extend it"
        )
    if (value := groups.tate_pairing(points["P"], points["Q"], n)) is None:
        raise _not_torsion(groups, points, n)
    return value**exponent


@_sage.own_settings()
def coordinates(R: Any, P: Any, Q: Any, n: Any, *, backend: str | None = None) -> Any:
    """Return the a and b in [0, n) with R = [a]P + [b]Q, for a basis P, Q of E[n] and a smooth n.

    For a list of points, it returns the Sage matrix over Z/n whose columns are their coordinates.

    >>> from isokat.fields import quadratic_field
    >>> P, Q = torsion_basis(_sage.EllipticCurve(quadratic_field(431), [1, 0]), 432)
    >>> coordinates(100 * P + 7 * Q, P, Q, 432)
    (100, 7)
    >>> coordinates([P + 2 * Q, 216 * Q], P, Q, 432).columns()
    [(1, 2), (0, 216)]
    """
    n = _read_order(n)
    is_list = isinstance(R, list | tuple) and (not R or any(map(_is_point, R)))
    named = {f"R[{k}]": S for k, S in enumerate(R)} if is_list else {"R": R}
    groups, points = _read_points({"P": P, "Q": Q} | named, backend)
    factors, (P, Q, *others) = _factors(n), points.values()
    pairs = [(P, Q), *((S, Q) for S in others), *((P, S) for S in others)]
    if (values := groups.weil_pairings(pairs, n)) is None:
        raise _not_torsion(groups, points, n)
    if (numbers := _logarithms(groups, values, factors)) is None:
        raise RefusedError(f"P and Q are not a basis of the points of order {brief(n)}")
    return _sage.matrix(_sage.Zmod(n), 2, len(others), numbers) if is_list else tuple(numbers)


def _is_point(item: Any) -> bool:
    return hasattr(unwrapped(item), "curve") or isinstance(item, list | tuple)


def _logarithms(groups: Groups, values: Sequence[Element], factors: Factors) -> list[int] | None:
    """Return the others' logarithms to the first value, or None if that lacks this order."""
    if len(factors) > 1:
        halves = factors[: len(factors) // 2], factors[len(factors) // 2 :]
        m, n = map(multiply_out, halves)
        low = _logarithms(groups, [h**n for h in values], halves[0])
        high = _logarithms(groups, [h**m for h in values], halves[1])
        if low is None or high is None:
            return None
        unit = pow(m, -1, n)
        return [a + (b - a) * unit % n * m for a, b in zip(low, high, strict=True)]
    g, *powers = values
    if not factors:
        return [0] * len(powers)
    [(ell, e)] = factors
    return None if g ** (ell ** (e - 1)) == 1 else groups.logarithms(powers, g, ell, e)


@_sage.own_settings()
def torsion_basis(
    E: Any, n: Any, *, seed: Seed = "", backend: str | None = None
) -> tuple[Any, Any]:
    """Return a basis of E[n], for a smooth n, or refuse a curve on which it is not all rational.

    The same seed gives the same basis. That it is one is proved by its Weil pairing.
    """
    F, n = read_curve(E), _read_order(n)
    p, q, factors = int(F.characteristic()), int(F.order()), _factors(n)
    groups = groups_for(F, backend)
    if n == 1:
        return E(0), E(0)
    absent = RefusedError(f"the curve does not have all of E[{brief(n)}] over its field")
    if (q - 1) % n:
        raise absent
    for exponent in p + 1, p - 1:  # those of supersingular curves
        if exponent % n == 0:
            points = islice(_random_points(groups, E, Stream("torsion basis", seed)), _TRIES)
            if basis := _basis_among(groups, points, exponent // n, factors):
                return basis
    if not hasattr(E, "_order") and q.bit_length() > 2 * MAX_COUNTED_BITS:
        raise LimitError("the curve's order is unknown and too large to count; call E.set_order")
    if E.order() % n**2:
        raise absent
    stream = Stream("torsion basis", seed)
    parts = [_prime_power_basis(groups, E, ell, e, stream) for ell, e in factors]
    if not all(parts):
        raise absent
    return sum(part[0] for part in parts), sum(part[1] for part in parts)


def _random_points(groups: Groups, E: Any, stream: Stream) -> Iterator[Any]:
    F, curve = E.base_ring(), completed_square(E)
    p, powers = int(F.characteristic()), [F.gen() ** k for k in range(1, F.degree())]
    while True:
        x = F(stream.below(p))
        for power in powers:
            x += F(stream.below(p)) * power
        if (square := curve.y_squared(x)).is_square():
            yield from_completed(E, x, groups.root(square))


def _with_chosen_y(P: Any) -> Any:
    x, Y = completed(P)
    return from_completed(P.curve(), x, chosen_root(Y))


def _with_multiples(groups: Groups, points: Iterator[Any], m: int) -> Iterator[tuple[Any, Any]]:
    while batch := list(islice(points, _AT_ONCE)):
        yield from zip(batch, groups.multiples([(m, R) for R in batch]), strict=True)


def _basis_among(
    groups: Groups, points: Iterator[Any], cofactor: int, factors: Factors
) -> tuple[Any, Any] | None:
    """Take from each pair, times the cofactor, the primes at which it is the first to be a basis.

    That is seen on multiples of squarefree order. It ends at a point that has no such multiple.
    """
    n, radical, missing = multiply_out(factors), prod(ell for ell, _ in factors), factors
    if n < 2**32:  # or else no point is ever in the cofactor's kernel
        points = (R for R, S in _with_multiples(groups, points, cofactor) if S)
    lowered, parts = _with_multiples(groups, points, cofactor * n // radical), []
    for (R1, low1), (R2, low2) in zip(lowered, lowered, strict=False):
        if (values := groups.weil_pairings([(low1, low2)], radical)) is None:
            return None
        if served := [(ell, e) for ell, e in missing if values[0] ** (radical // ell) != 1]:
            cleared = map(_with_chosen_y, groups.multiples([(cofactor, R1), (cofactor, R2)]))
            parts.append(groups.multiples([(n // multiply_out(served), S) for S in cleared]))
        if not (missing := tuple(power for power in missing if power not in served)):
            P, Q = (sum(column[1:], column[0]) for column in zip(*parts, strict=True))
            return P, Q
    return None


def _prime_power_basis(groups: Groups, E: Any, ell: int, e: int, stream: Stream) -> tuple[Any, ...]:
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
    for R in islice(_random_points(groups, E, stream), _TRIES):
        Q = descent(*groups.multiples([(int(E.order()) // ell**size, R)]))
        if len(Q) > len(P):
            P, Q = Q, P
        while Q and weil_pairings(groups, [(P[-1], Q[-1])], ell) == [1]:
            digit = _sage.discrete_log(Q[-1], P[-1], ord=ell, operation="+")
            Q = descent(Q[0] - digit * P[-len(Q)])
        if len(P) + len(Q) == size:
            return (P[-e], Q[-e]) if len(Q) >= e else ()
    raise RefusedError("no points span a group of the curve's order; was E.set_order wrong?")
