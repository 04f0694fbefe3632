"""Our x-only curves and points as Sage's own objects, on the same Montgomery models."""

from collections.abc import Sequence
from typing import Any

from isokat import _sage
from isokat.base.errors import RefusedError
from isokat.curves.xline import y_squared
from isokat.fields.finite import square_root
from isokat.fields.ring import Element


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


def composite(E: Any, steps: Sequence[Any]) -> Any:
    """Return the isogeny from E that takes these steps in order, and keeps them as `factors()`."""
    module = _sage.load("sage.schemes.elliptic_curves.hom_composite")
    with _sage.without_primality_proofs():
        return module.EllipticCurveHom_composite.from_factors(steps, E=E, strict=True)
