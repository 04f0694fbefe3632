"""The trace t of an endomorphism of degree d, from its residues: |t| <= 2 sqrt(d).

The scaling factor gives t modulo p, and a point of smooth order gives t modulo that order.
"""

from collections.abc import Iterator, Sequence
from math import isqrt, lcm
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.fields.ring import Element
from isokat.isogenies.extensions import curve_over, extension_degrees, order_over
from isokat.isogenies.subgroups import order_dividing, point_logarithm

_LARGEST_PRIME = 2**24
_TRIAL_DIVISION = 2**20
_POINTS_PER_FIELD = 6


def backtracks_wholly(steps: Sequence[Any]) -> bool:
    """Tell whether the steps cancel in pairs, which proves them a multiple of an isomorphism.

    Two steps of degree l, with 4 l^2 < p, are [l] up to an isomorphism exactly if they change c4
    and c6 as it does: the difference is then inseparable, and too small to be anything but zero.
    In the same way, one step of degree n^2 may be [n].
    """
    p = steps[0].domain().base_ring().characteristic()
    open_steps: list[tuple[int, Any, Element]] = []  # degree, domain, and the scaling before it
    scaling = steps[0].domain().base_ring().one()
    for step in steps:
        before, scaling = scaling, scaling * step.scaling_factor()
        if not scaling or 4 * step.degree() ** 2 >= p:
            return False
        ell, image, n = step.degree(), step.codomain(), isqrt(step.degree())
        _, E, start = open_steps[-1] if open_steps and open_steps[-1][0] == ell else (0, None, 0)
        if n * n == ell and _is_scaled(step.domain(), image, scaling / (n * before)):
            scaling /= n
        elif E is not None and _is_scaled(E, image, scaling / (ell * start)):
            open_steps.pop()
            scaling /= ell
        else:
            open_steps.append((ell, step.domain(), before))
    return not open_steps


def _is_scaled(E: Any, image: Any, u: Element) -> bool:
    return bool((u**4 * image.c4(), u**6 * image.c6()) == E.c_invariants())


def _centred(t: Any, modulus: int) -> int:
    return int((t + modulus // 2) % modulus - modulus // 2)


def _residue(a: Element) -> int:
    return int(a.polynomial()[0])


def trace_of(phi: Any) -> int:
    """Return the trace of an endomorphism. It is proved."""
    E, d, u = phi.domain(), int(phi.degree()), phi.scaling_factor()
    p = int(E.base_ring().characteristic())
    t, modulus = (_residue(u + d / u), p) if u else (0, 1)
    if modulus**2 > 16 * d:
        return _centred(t, modulus)
    if (n := isqrt(d)) ** 2 == d and hasattr(phi, "factors") and backtracks_wholly(phi.factors()):
        return n * _centred(_residue(u / n + n / u), p)
    for R, order in _smooth_points(E, modulus, 16 * d):
        if modulus % order == 0:
            continue
        S = phi._eval(R)
        if d % p and order_dividing(S, order) < order:  # phi + dual = t
            residue = point_logarithm(S + phi.dual()._eval(R), R, order)
        else:  # phi^2 + d = t phi
            order = order_dividing(S, order)
            residue = point_logarithm(phi._eval(S) + d * R, S, order)
        t, modulus = _sage.crt([t, residue], [modulus, order]), lcm(modulus, order)
        if modulus**2 > 16 * d:
            return _centred(t, modulus)
    raise LimitError(
        f"the trace at a degree of {d.bit_length()} bits needs more points of smooth order than "
        "the curve has over small extensions"
    )


def _smooth_points(E: Any, modulus: int, square: int) -> Iterator[tuple[Any, int]]:
    """Yield points and their orders, or none if those cannot bring modulus^2 above the `square`."""
    q, waiting = int(E.base_ring().order()), []
    for k in extension_degrees(E.base_ring()):
        size = order_over(E, k)
        exponent = isqrt(size) if (q**k + 1 - size) ** 2 == 4 * q**k else size
        primes, powers = _sage.pari(exponent).factor(limit=_TRIAL_DIVISION)
        pairs = zip(map(int, primes), map(int, powers), strict=True)
        smooth = int(_sage.prod(ell**e for ell, e in pairs if ell < _LARGEST_PRIME))
        if modulus % smooth:
            waiting.append((k, exponent // smooth, smooth))
        if (modulus := lcm(modulus, smooth)) ** 2 > square:
            for degree, cofactor, multiple in waiting:
                curve = curve_over(E, degree)
                for _ in range(_POINTS_PER_FIELD):
                    R = cofactor * curve.random_point()
                    yield R, order_dividing(R, multiple)
            waiting = []
