"""What Sage asks of any isogeny, from its map on the x-line and its scaling factor."""

from collections.abc import Sequence
from typing import Any

from isokat import _sage

_ERROR_BITS = 128
_COMPARED_DEGREE = 2**12


def rational_maps(phi: Any) -> tuple[Any, Any]:
    """Return the images of x and y: 2y + a1 x + a3 is multiplied by f'(x) / u."""
    E, image, f = phi.domain(), phi.codomain(), phi.x_rational_map()
    x, y = _sage.PolynomialRing(E.base_ring(), "x, y").gens()
    image_x, derivative = (g.numerator()(x) / g.denominator()(x) for g in (f, f.derivative()))
    Y = (2 * y + E.a1() * x + E.a3()) * derivative / phi.scaling_factor()
    return image_x, (Y - image.a1() * image_x - image.a3()) / 2


@_sage.without_primality_proofs()
def compare(left: Any, right: Any, operator: int) -> Any:
    """Tell whether two isogenies with the same curves and degree d are equal.

    If their scaling factors agree, their difference is inseparable, and has degree at most 4d. So
    it is zero if 4d < p. Otherwise it kills at most 4d points, and random ones decide, with an
    error below 2^-128. If the curve has too few, the maps are written out, or Sage extends
    the field.
    """
    if operator != _sage.load("sage.structure.richcmp").op_EQ:
        return NotImplemented
    E, bound = left.domain(), 4 * left.degree()
    if left.scaling_factor() != right.scaling_factor():
        return False
    if left is right or bound < E.base_ring().characteristic():
        return True
    bits = int(E.base_ring().order() // (4 * bound)).bit_length() - 1
    if bits < 1 and left.degree() <= _COMPARED_DEGREE:
        f, g = left.x_rational_map(), right.x_rational_map()
        return bool(f.numerator() * g.denominator() == g.numerator() * f.denominator())
    if bits < 1:
        return _sage.load("sage.schemes.elliptic_curves.hom").compare_via_evaluation(left, right)
    points = (E.random_point() for _ in range(_ERROR_BITS // bits + 1))
    return all(left(P) == right(P) for P in points)


def inseparable_dual(factors: Sequence[Any]) -> Any:
    """Return the dual of a product of steps, of which some have the characteristic p as degree.

    Such a step's dual is Frobenius and then an isomorphism. On the formal group, multiplication by
    p starts with H t^p for the Hasse invariant H, which gives that isomorphism's scaling factor.
    """
    duals = []
    for step in reversed(factors):
        E, p = step.domain(), step.degree()
        if p == E.base_ring().characteristic():
            frobenius = step.codomain().frobenius_isogeny()
            u = _hasse(E) / step.scaling_factor() ** p
            duals += [frobenius, next(w for w in frobenius.codomain().isomorphisms(E) if w.u == u)]
        else:
            duals.append(step.dual())
    composite = _sage.load("sage.schemes.elliptic_curves.hom_composite").EllipticCurveHom_composite
    return composite.from_factors(duals)


def _hasse(E: Any) -> Any:
    p = int(E.base_ring().characteristic())
    return ((E.two_division_polynomial() / 4) ** (p // 2))[p - 1]
