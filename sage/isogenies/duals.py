"""The dual of each link: the map that follows it to give multiplication by its degree."""

from itertools import zip_longest
from math import isqrt
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.base.randomness import Stream
from isokat.curves.costello_hisil import kernel_points
from isokat.curves.division_polynomial import division_polynomial
from isokat.curves.xline import montgomery_curve, x_point
from isokat.fields.ring import Element
from isokat.isogenies.links import (
    IrrationalDual,
    Link,
    Move,
    OriginQuotient,
    Quotient,
    affine,
    leading_coefficient,
    load_curve,
    load_point,
    move,
    move_back,
)

MAX_IRRATIONAL_DEGREE = 2**14
_TRIES = 128


def dual_links(link: Link) -> list[Link]:
    """Return the dual of a link whose degree is not the characteristic."""
    maps = link.maps
    if isinstance(link, Move):
        return move_back(maps, link.s, link.r)
    if isinstance(link, IrrationalDual):
        return [link.step]
    if link.degree % 2 == 0:
        return _even_dual(link)
    # Odd steps fix x = 0, 1 and -1, as multiplication by l does. So no change of coordinate is due.
    x = _dual_of_three(link) if link.degree == 3 else _search_dual_kernel(link)
    return [_by_series(link) if x is None else Quotient.of(maps, link.target[0], x, link.degree)]


def _even_dual(link: Link) -> list[Link]:
    """The dual's kernel is (0, 0) or has x = 1. The (0, 0) of its image is our 2-torsion point."""
    maps, t = link.maps, link.kernel_x
    if link.degree == 2:
        back: Link = OriginQuotient(maps, *link.target)
        two_torsion = t
    else:
        back = Quotient.of(maps, link.target[0], maps.field.one(), 4)
        curve = load_curve(maps, link.source[0])
        two_torsion = affine(maps, maps.multiply(2, 1, load_point(maps, t), curve))
    # Multiplication by n is x / n^2 + O(1).
    s = 1 / (link.degree**2 * leading_coefficient(maps, [link, back]))
    return [back, *move(maps, s, two_torsion)]


def _dual_of_three(link: Link) -> Element:
    """In short Weierstrass form and Velu's normalisation, the dual's kernel has x = -3 x(K)."""
    t: Any = link.kernel_x
    return -(t**2) * (3 * t + link.source[0]) - link.target[0] / 3


def _search_dual_kernel(link: Link) -> Element | None:
    """Push a point of order l outside the kernel, as supersingular curves and their twists have."""
    maps, ell, F = link.maps, link.degree, link.maps.field
    p = int(F.characteristic())
    exponent = next((n for n in (p + 1, p - 1) if n % ell == 0), None)
    curve, stream = load_curve(maps, link.source[0]), Stream("dual kernel")
    for _ in range(_TRIES if exponent else 0):
        x = sum(F(stream.below(p)) * F.gen() ** k for k in range(F.degree()))
        T = maps.multiply((exponent or 0) // ell, 1, load_point(maps, x), curve)
        if not maps.is_infinity(maps.multiply(ell, 1, T, curve)):
            continue
        if (image := affine(maps, maps.push([link.map], T))) is not None:
            return image
    return None


def _in_powers(rest: Any, f_over_x: Any, count: int) -> list[Element]:
    """Return the first coefficients of a power series in powers of f, sqrt(count) at a time."""
    block, units = isqrt(count), [f_over_x**0]
    for _ in range(block):
        units.append(units[-1] * f_over_x)
    inverse, coefficients = 1 / units[block], list[Element]()
    while len(coefficients) < count:
        for i in range(min(block, count - len(coefficients))):
            coefficients.append(rest[i] / units[i][0])
            rest -= units[i].add_bigoh(rest.prec() - i).shift(i) * coefficients[-1]
        if len(coefficients) < count:
            rest = rest.shift(-block) * inverse
    return coefficients


def _by_series(link: Link) -> Link:
    """Find the dual's kernel polynomial h, of degree d. Its map is x (x^d h(1 / x) / h(x))^2.

    The link's map f, with kernel polynomial k, takes the other points of order l to the roots of
    h. So h(f(x)) is psi_l(x) / k(x)^l, up to a constant. As f(0) = 0, that power series fixes h.
    """
    ell, F, A, d = link.degree, link.maps.field, link.source[0], link.degree // 2
    if ell > MAX_IRRATIONAL_DEGREE:
        raise LimitError(
            f"no point of the field was found in the dual's kernel of degree {ell}, and such a "
            f"dual is limited to primes below {MAX_IRRATIONAL_DEGREE}"
        )
    series = _sage.PowerSeriesRing(F, "x")
    x = _sage.PolynomialRing(F, "x").gen()
    kernel = kernel_points(x_point(F, link.kernel_x), ell, montgomery_curve(F, A))
    k = _sage.prod([x - P.affine() for P in kernel])
    f_over_x = (series(k.reverse(), d + 1) / series(k, d + 1)) ** 2
    h_of_f = division_polynomial(ell, A, series(x, d + 1)) / series(k, d + 1) ** ell
    h = x.parent()(_in_powers(h_of_f, f_over_x, d + 1))
    pairs = zip_longest((x * h.reverse() ** 2).list(), (h**2).list(), fillvalue=F(0))
    return IrrationalDual(link.maps, link.recipe(), list(pairs)[::-1])
