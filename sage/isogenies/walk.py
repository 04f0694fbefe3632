"""From a kernel's generator to the links of its isogeny, along a strategy for mixed degrees."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, groupby
from math import log2
from typing import Any, NamedTuple

from isokat.backends.maps import Maps
from isokat.base.integers import Factors
from isokat.fields.ring import Element
from isokat.isogenies.links import Link, OriginQuotient, Quotient, load_curve, load_point


class Route(NamedTuple):
    """A curve A, the x of a point on it or its twist, and the degrees that make up its order."""

    A: Element
    x: Element
    degrees: tuple[int, ...]


def times(maps: Maps, factors: Sequence[int], P: Any, curve: Any) -> Any:
    """Return P multiplied by every factor."""
    for m, run in groupby(factors):
        P = maps.multiply(m, len(list(run)), P, curve)
    return P


def links_of(maps: Maps, A: Element, x: Element, order: Factors) -> tuple[list[Link], Route]:
    """Return the quotient by a point of this order, small primes first, and the route taken.

    The 2-isogeny formula fails on (0, 0), which only the first kernel of a cyclic chain can be. So
    a chain over (0, 0) starts with a 4-isogeny, or if its order is twice an odd number, ends with
    Velu's 2-isogeny: the odd steps keep (0, 0) in place.
    """
    degrees = [ell for ell, e in order for _ in range(e)]
    curve, K = load_curve(maps, A), load_point(maps, x)
    if degrees[0] == 2 and not maps.store(times(maps, degrees[1:], K, curve))[0]:
        if order[0][1] > 1:
            degrees[:2] = [4]
        else:
            X, Z = maps.store(maps.multiply(2, 1, K, curve))
            route = Route(A, X / Z if Z else x, tuple(degrees[1:]))
            odd = walk(maps, route)
            return [*odd, OriginQuotient(maps, *(odd[-1].target if odd else (A, A**0)))], route
    route = Route(A, x, tuple(degrees))
    return walk(maps, route), route


def walk(maps: Maps, route: Route) -> list[Link]:
    """Return a quotient for each degree."""
    one = maps.field.one()
    return walk_from(maps, load_curve(maps, route.A), maps.load(route.x, one), route.degrees)


def walk_from(maps: Maps, curve: Any, K: Any, degrees: Sequence[int]) -> list[Link]:
    """Walk as De Feo, Jao and Plut do: keep a point, and take its multiple's steps first.

    A span of steps is cut where multiplying by its later degrees costs as much as pushing the kept
    point through its earlier ones. The prices are in field products.
    """
    multiplying = [0, *accumulate(6 if ell == 2 else 8 * log2(ell) for ell in degrees)]
    pushing = [0, *accumulate(2 * ell for ell in degrees)]
    both = [m + e for m, e in zip(multiplying, pushing, strict=True)]
    links: list[Link] = []
    kept = [(K, 0, len(degrees))] if degrees else []  # each point, and the steps that it spans
    while kept:
        P, reached, end = kept.pop()
        start = len(links)
        P = maps.push([link.map for link in links[reached:]], P)
        while end - start > 1:
            cut = bisect_left(both, multiplying[end] + pushing[start], start + 1, end - 1)
            kept.append((P, start, end))
            P, end = times(maps, degrees[cut:end], P, curve), cut
        links.append(step := Quotient(maps, curve, P, degrees[start]))
        curve = step.image
    return links
