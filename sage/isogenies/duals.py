"""The dual of each link: the map that follows it to give multiplication by its degree."""

from itertools import zip_longest
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.base.randomness import Stream
from isokat.curves.costello_hisil import kernel_points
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
from isokat.isogenies.sage_protocol import require_sages_duals

MAX_IRRATIONAL_DEGREE = 2**10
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
    return [_by_sage(link) if x is None else Quotient.of(maps, link.target[0], x, link.degree)]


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


def _by_sage(link: Link) -> Link:
    """Take the dual's kernel polynomial h from Sage. The map is x (x^d h(1 / x) / h(x))^2."""
    ell, F, A = link.degree, link.maps.field, link.source[0]
    require_sages_duals(F)
    if ell > MAX_IRRATIONAL_DEGREE:
        raise LimitError(
            f"no point of the field was found in the dual's kernel of degree {ell}, and such a "
            f"dual is limited to primes below {MAX_IRRATIONAL_DEGREE}"
        )
    x = _sage.PolynomialRing(F, "x").gen()
    kernel = kernel_points(x_point(F, link.kernel_x), ell, montgomery_curve(F, A))
    E = _sage.EllipticCurve(F, [0, A, 0, 1, 0])
    velu = E.isogeny(_sage.prod(x - P.affine() for P in kernel), check=False)
    to_velu = x / leading_coefficient(link.maps, [link]) + velu.x_rational_map()(F(0))
    h = velu.dual().kernel_polynomial()(to_velu)
    pairs = zip_longest((x * h.reverse() ** 2).list(), (h**2).list(), fillvalue=F(0))
    return IrrationalDual(link.maps, link.recipe(), list(pairs)[::-1])
