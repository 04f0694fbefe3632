"""The six Montgomery models of a curve over F_p(i), from a theta null point (a : b)."""

from collections.abc import Iterator, Sequence

from isokat.base.errors import RefusedError
from isokat.curves.theta.errors import SingularFactorError
from isokat.curves.xline import XPoint
from isokat.fields.encoding import coordinates
from isokat.fields.ring import Element

ThetaPair = Sequence[Element]


def _structures(P: ThetaPair) -> list[ThetaPair]:
    a, b = P
    i = a.parent().gen()
    return [(a, b), (a + b, a - b), (i * a + b, a + i * b)]


def _up_to_sign(null: ThetaPair) -> Iterator[Element]:
    for u, v in _structures(null):
        u4, v4 = (u**2) ** 2, (v**2) ** 2
        if u4 == v4:
            raise SingularFactorError
        yield -2 * (u4 + v4) / (u4 - v4)


def coefficients(null: ThetaPair) -> list[Element]:
    """Return the six coefficients."""
    return [signed for A in _up_to_sign(null) for signed in (A, -A)]


def canonical_coefficient(null: ThetaPair) -> Element:
    """Return the largest of the six coefficients: by imaginary part, and then by real part.

    >>> from isokat.fields import quadratic_field
    >>> F = quadratic_field(431)
    >>> canonical_coefficient((F(2), F(1))) == canonical_coefficient((F(3), F(1)))
    True
    """
    return max(coefficients(null), key=lambda A: coordinates(A)[::-1])


def on_model(A: Element, null: ThetaPair, P: ThetaPair) -> XPoint[Element]:
    """Return the point with theta coordinates P on the model with coefficient A."""
    for model, (u, v), (y, z) in zip(
        _up_to_sign(null), _structures(null), _structures(P), strict=True
    ):
        if A in (model, -model):
            return XPoint(u * z + v * y if model == A else -(u * z + v * y), u * z - v * y)
    raise RefusedError("the curve has no model with that coefficient")
