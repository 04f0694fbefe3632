"""Our x-only points and isogenies as Sage's own objects, on the same Montgomery models."""

from collections.abc import Sequence
from typing import Any

from isokat import _sage
from isokat.base.errors import RefusedError
from isokat.curves import chains
from isokat.curves.costello_hisil import kernel_points
from isokat.curves.xline import XPoint, montgomery_curve, x_point, y_squared
from isokat.fields.finite import square_root
from isokat.fields.ring import Element, product


def elliptic_curve(a: Element) -> Any:
    """Return y^2 = x^3 + a x^2 + x over the field of a."""
    with _sage.without_primality_proofs():
        return _sage.EllipticCurve(a.parent(), [0, a, 0, 1, 0])


def point(E: Any, x: Element | None) -> Any:
    """Return the point above x whose y is our fixed square root, or infinity for None."""
    with _sage.without_primality_proofs():
        if x is None:
            return E(0)
        if not y_squared(x, E.a2()).is_square():
            raise RefusedError("x belongs to the quadratic twist, so the curve has no such point")
        return E(x, square_root(y_squared(x, E.a2())))


def isogeny(E: Any, x: Element, degree: int) -> Any:
    """Return the Sage isogeny whose image and x-map are those of `chains.isogeny`.

    x is that of a point of order `degree`, which for an odd degree may lie on the twist.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> isogeny(elliptic_curve(F(0)), F(178), 3).codomain()
    Elliptic Curve defined by y^2 = x^3 + 158*x^2 + x over Finite Field of size 419
    """
    F = E.base_field()
    curve, K = montgomery_curve(F, E.a2()), x_point(F, x)
    image, evaluate = chains.isogeny(curve, K, degree)
    with _sage.without_primality_proofs():
        X = _sage.PolynomialRing(F, "x").gen()
        if degree % 2:
            kernel = product(X - P.affine() for P in kernel_points(K, degree, curve))
        else:
            kernel = point(E, x)
            kernel.set_order(degree, check=False)
        velu = E.isogeny(kernel, check=False)
        # Velu's map is x + O(1), so our leading coefficient fixes the isomorphism up to its sign.
        numerator, denominator = evaluate(XPoint(X, X**0))
        u = square_root(denominator.leading_coefficient() / numerator.leading_coefficient())
        r = (u**2 * image.affine() - E.a2()) / 3
        isomorphism = _sage.load("sage.schemes.elliptic_curves.weierstrass_morphism")
        return isomorphism.WeierstrassIsomorphism(velu.codomain(), (u, r, 0, 0)) * velu


def composite(E: Any, steps: Sequence[Any]) -> Any:
    """Return the isogeny from E that takes these steps in order, and keeps them as `factors()`."""
    module = _sage.load("sage.schemes.elliptic_curves.hom_composite")
    with _sage.without_primality_proofs():
        return module.EllipticCurveHom_composite.from_factors(steps, E=E, strict=True)
