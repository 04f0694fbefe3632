"""The dual of a leg. Sage's own `dual` needs a large characteristic; small ones are done here."""

from collections.abc import Sequence
from itertools import count
from math import isqrt, prod
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.isogenies.duals import MAX_IRRATIONAL_DEGREE, dual_links
from isokat.isogenies.extensions import curve_over
from isokat.isogenies.legs import (
    Leg,
    LineLeg,
    SageLeg,
    flattened,
    image_under,
    is_isomorphism,
    is_multiplication,
    push_x,
)

MAX_SMALL_CHARACTERISTIC_DEGREE = 2**9


def dual_legs(leg: Leg) -> list[Leg]:
    """Return the legs that follow this one to give multiplication by its degree."""
    E, n = leg.domain, leg.degree
    p = int(E.base_ring().characteristic())
    if n == p and leg.inseparable_degree == 1:
        return _completed(leg, SageLeg(leg.codomain.frobenius_isogeny()))
    if isinstance(leg, LineLeg):
        if n % p == 0:
            return [back for step in list(leg.factors())[::-1] for back in dual_legs(step)]
        links = [back for link in reversed(leg.links) for back in dual_links(link)]
        return [LineLeg(leg.codomain, E, leg.maps, links, n / leg.scaling)]
    if is_isomorphism(leg.hom):
        return [SageLeg(~leg.hom)]
    if is_multiplication(leg.hom):
        return [leg]
    if n == 1:
        return _completed(leg)
    if leg.inseparable_degree > 1:
        return _dual_of_frobenius(leg, p)
    most = MAX_IRRATIONAL_DEGREE if p > 4 * n + 4 else MAX_SMALL_CHARACTERISTIC_DEGREE
    if n > most:
        raise LimitError(f"on this field, a step of Sage's has its dual only up to degree {most}")
    if p > 4 * n + 4:
        return [SageLeg(part) for part in flattened(leg.hom.dual())]
    return _completed(leg, SageLeg(leg.codomain.isogeny(_dual_kernel(leg), check=False)))


def _dual_kernel(leg: Leg) -> Any:
    """Return the kernel polynomial h, of degree d, of the dual of a step N / D of prime degree l.

    The step takes the points of order l outside its kernel to the roots of h. So their polynomial
    is D^d h(N / D), whose terms have different degrees and come off from the top.
    """
    x, d = leg.domain.base_ring()["x"].gen(), leg.degree // 2
    N, D = push_x([leg], x)
    torsion = leg.domain.division_polynomial(leg.degree, x)
    rest, power, coefficients = torsion // torsion.gcd(D), N**d, []
    for _ in range(d + 1):
        coefficients.append(rest[power.degree()] / power.leading_coefficient())
        rest, power = (rest - coefficients[-1] * power) // D, power // N
    return x.parent()(coefficients[::-1]).monic()


def _dual_of_frobenius(leg: Leg, p: int) -> list[Leg]:
    """Each p is undone by Frobenius again or, on an ordinary curve, by a separable step."""
    back: list[Leg] = []
    curve, is_ordinary = leg.codomain, not _sage.pari.ellissupersingular(leg.domain)
    if is_ordinary and p > isqrt(2 * MAX_IRRATIONAL_DEGREE):
        raise LimitError("the dual of Frobenius on an ordinary curve is limited to p below 182")
    for _ in range(_sage.ZZ(leg.degree).valuation(p)):
        if is_ordinary:
            hom = curve.isogeny(curve.division_polynomial(p).radical().monic(), check=False)
        else:
            hom = curve.frobenius_isogeny()
        back.append(SageLeg(hom))
        curve = hom.codomain()
    return _completed(leg, *back)


def _completed(leg: Leg, *back: Leg) -> list[Leg]:
    """Append the isomorphism that the dual still lacks. Points rule out all others."""
    both: Sequence[Leg] = [leg, *back]
    E, scaling = leg.domain, prod(part.scaling for part in both)
    candidates = [w for w in both[-1].codomain.isomorphisms(E) if w.u * scaling == leg.degree]
    points = (curve_over(E, k).random_point() for k in count(1) for _ in range(4))
    while len(candidates) > 1:
        S = image_under(both, R := next(points))
        candidates = [w for w in candidates if w._eval(S) == leg.degree * R]
    return [*back, SageLeg(candidates[0])]
