"""What Sage asks of any isogeny, from its map on the x-line and its scaling factor."""

from collections.abc import Sequence
from typing import Any

from isokat import _sage
from isokat.base.errors import RefusedError

_ERROR_BITS = 128


def rational_maps(phi: Any) -> tuple[Any, Any]:
    """Return the images of x and y: 2y + a1 x + a3 is multiplied by f'(x) / u."""
    E, image, f = phi.domain(), phi.codomain(), phi.x_rational_map()
    x, y = _sage.PolynomialRing(E.base_ring(), "x, y").gens()
    image_x, derivative = (g.numerator()(x) / g.denominator()(x) for g in (f, f.derivative()))
    Y = (2 * y + E.a1() * x + E.a3()) * derivative / phi.scaling_factor()
    return image_x, (Y - image.a1() * image_x - image.a3()) / 2


@_sage.given_prime()
def compare(left: Any, right: Any, operator: int) -> Any:
    """Tell whether two isogenies with the same curves and degree d are equal.

    If their scaling factors agree, their difference is inseparable, and has degree at most 4d. So
    it is zero if 4d < p. Otherwise it kills at most 4d points, and random ones decide, with an
    error below 2^-128. If the curve has too few, Sage extends the field.
    """
    if operator != _sage.load("sage.structure.richcmp").op_EQ:
        return NotImplemented
    E, bound = left.domain(), 4 * left.degree()
    if left.scaling_factor() != right.scaling_factor():
        return False
    if left is right or bound < E.base_ring().characteristic():
        return True
    bits = int(E.base_ring().order() // (4 * bound)).bit_length() - 1
    if bits < 1:
        return _sage.load("sage.schemes.elliptic_curves.hom").compare_via_evaluation(left, right)
    points = (E.random_point() for _ in range(_ERROR_BITS // bits + 1))
    return all(left(P) == right(P) for P in points)


def require_sages_duals(F: Any) -> None:
    """Refuse a field over which Sage has no duals."""
    if F.characteristic() == 3:
        raise RefusedError(
            "in characteristic 3, a dual must be separable and have a rational kernel"
        )


def inseparable_dual(factors: Sequence[Any]) -> Any:
    """Return the dual of a product of steps, of which some have the characteristic as degree."""
    duals = []
    for step in reversed(factors):
        E, u = step.domain(), step.scaling_factor()
        if step.degree() == E.base_ring().characteristic():
            require_sages_duals(E.base_ring())
            velu = E.isogeny(step.kernel_polynomial(), check=False)
            onto = next(w for w in velu.codomain().isomorphisms(step.codomain()) if w.u == u)
            duals += [~onto, velu.dual()]
        else:
            duals.append(step.dual())
    composite = _sage.load("sage.schemes.elliptic_curves.hom_composite").EllipticCurveHom_composite
    return composite.from_factors(duals)
