"""The schemes' secret isogenies, in their own steps and models. The arguments are trusted."""

from collections.abc import Sequence
from itertools import count
from math import prod
from typing import Any

from isokat import _sage
from isokat.backends.maps import Maps, maps_for
from isokat.curves.morphisms import elliptic_curve
from isokat.curves.xline import y_squared
from isokat.fields.finite import square_root
from isokat.fields.ring import Element
from isokat.isogenies.isogeny import Isogeny
from isokat.isogenies.legs import LineLeg
from isokat.isogenies.links import Link, Quotient, leading_coefficient, load_curve, load_point
from isokat.isogenies.walk import Route, times, walk


def _isogeny(E: Any, maps: Maps, links: list[Link], routes: list[Route] | None = None) -> Isogeny:
    """Give each step the sign of `square_root`. Its image is a curve with B = 1, not the twist."""
    roots = (square_root(1 / leading_coefficient(maps, [link])) for link in links)
    image = elliptic_curve(links[-1].target[0]) if links else E
    return Isogeny._from_legs(
        [LineLeg(E, image, maps, links, prod(roots, start=maps.field(1)), routes)]
    )


@_sage.own_settings()
def csidh_isogeny(E: Any, primes: Sequence[int], exponents: Sequence[int], backend: str) -> Isogeny:
    """Return the isogeny from a Montgomery curve along which the key acts, smallest prime first."""
    maps, A = maps_for(E.base_field(), backend), E.a2()
    links: list[Link] = []
    for ell, e in zip(primes, exponents, strict=True):
        for _ in range(abs(e)):
            curve, cofactor = load_curve(maps, A), (int(maps.field.order()) + 1) // ell
            xs = (x for x in map(maps.field, count(2)) if y_squared(x, A).is_square() == (e > 0))
            multiples = (maps.multiply(cofactor, 1, load_point(maps, x), curve) for x in xs)
            K = next(K for K in multiples if not maps.is_infinity(K))
            links.append(Quotient(maps, curve, K, ell))
            A = links[-1].target[0]
    return _isogeny(E, maps, links)


@_sage.own_settings()
def sidh_isogeny(E: Any, x: Element, powers: Sequence[tuple[int, int]], backend: str) -> Isogeny:
    """Return the quotient by a point of this order. A power of 2 goes in steps of degree 4."""
    maps, (ell, e) = maps_for(E.base_field(), backend), powers[0]
    degrees = [ell for ell, e in powers for _ in range(e)]
    if ell == 2:
        lowest = times(maps, degrees[1:], load_point(maps, x), load_curve(maps, E.a2()))
        degrees = [4] * (e // 2)
        if e % 2:
            degrees.insert(0 if maps.store(lowest)[0] else 1, 2)
    route = Route(E.a2(), x, tuple(degrees))
    return _isogeny(E, maps, walk(maps, route), [route])
