"""The Montgomery x-lines that a curve in any Weierstrass form shares with its twist."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from isokat import _sage
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.finite import square_root
from isokat.fields.ring import Element


def completed_square(E: Any) -> WeierstrassCurve:
    """Return E with the same x, and with y + (a1 x + a3) / 2 for y."""
    a1, a2, a3, a4, a6 = E.a_invariants()
    if not (a1 or a3):
        return WeierstrassCurve(a2, a4, a6)
    return WeierstrassCurve(a2 + a1**2 / 4, a4 + a1 * a3 / 2, a6 + a3**2 / 4)


class Model(NamedTuple):
    """x = s X + r takes the curve to B Y^2 = X^3 + A X^2 + X, where B is s up to a square."""

    A: Element
    s: Element
    r: Element


def models(curve: WeierstrassCurve, c: int = 1) -> Iterator[Model]:
    """Yield every model: r is a root of the cubic, and s^2 the derivative there.

    With c = -1 they are those of the form X^3 + A X^2 - X.
    """
    F = curve.a2.parent()

    def roots() -> Iterator[Element]:
        if not curve.a6:
            yield curve.a6
        cubic = _sage.PolynomialRing(F, "x")([curve.a6, curve.a4, curve.a2, 1])
        yield from sorted(r for r in cubic.roots(multiplicities=False) if r)

    for r in roots():
        if (slope := c * curve.derivative(r)).is_square():
            s = slope if slope == 1 else square_root(slope)
            yield from (Model((3 * r + curve.a2) / t, t, r) for t in (s, -s))


def montgomery_model(curve: WeierstrassCurve) -> Model | None:
    """Return a model, with B = 1 if there is such a one."""
    twisted = None
    for model in models(curve):
        if model.s.is_square():
            return model
        twisted = twisted or model
    return twisted
