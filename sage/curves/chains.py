"""Isogenies of degree s^n as chains of n steps along a strategy, where s is 2, 4 or odd.

The formulas are in `x_isogenies`. The tests here are not counted, and are left out outside
finite fields, as on indeterminates, where they are preconditions.

See De Feo, Jao and Plut, "Towards quantum-resistant cryptosystems from supersingular elliptic curve
isogenies" (IACR ePrint 2011/506).
"""

from collections.abc import Sequence

from isokat.base.errors import RefusedError, brief
from isokat.base.integers import as_scalar
from isokat.curves import x_isogenies
from isokat.curves.point_order import require_order
from isokat.curves.strategy import Strategy
from isokat.curves.x_isogenies import PointMap
from isokat.curves.xline import Curve, DoublingConstants, XPoint
from isokat.fields.counting import unwrap
from isokat.fields.finite import is_in_finite_field
from isokat.fields.ring import Element, R

__all__ = ["chain", "isogeny"]


def isogeny(
    curve: DoublingConstants[R], K: XPoint[R], degree: int
) -> tuple[DoublingConstants[R], PointMap[R]]:
    """Return the quotient by K and the map to it. K must have order `degree`: 2, 4 or odd.

    For degrees 2 and 4, SIKE's formulas can give the twist of the quotient. If -1 is a non-square,
    as in F_p for p = 3 mod 4, then x -> -x mends that. Otherwise the kernel is refused.

    >>> from isokat.curves.xline import montgomery_curve, x_point
    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> isogeny(montgomery_curve(F, 0), x_point(F, 178), 3)[0].affine()
    158
    """
    _require_kernel(curve, K, _read_degree(degree), 1)
    return _on_the_right_twist(curve, K, degree)


def chain(
    curve: DoublingConstants[R],
    K: XPoint[R],
    degree: int,
    strategy: Strategy,
    points: Sequence[XPoint[R]] = (),
) -> tuple[DoublingConstants[R], list[XPoint[R]]]:
    """Return the quotient by K, and the images of the points. Each step is that of `isogeny`.

    K is refused unless its order is degree^steps.

    >>> from isokat.curves.strategy import evaluation_strategy
    >>> from isokat.curves.xline import montgomery_curve, x_point
    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> chain(montgomery_curve(F, 0), x_point(F, 178), 3, evaluation_strategy(1))[0].affine()
    158
    """
    _require_kernel(curve, K, _read_degree(degree), strategy.steps)
    return x_isogenies.walk(curve, K, degree, strategy, points, quotient=_on_the_right_twist)


def _read_degree(given: int) -> int:
    degree = as_scalar(given, "the degree")
    if degree not in (2, 4) and (degree < 3 or degree % 2 == 0):
        raise RefusedError(
            f"the degree must be 2, 4 or odd, not {brief(degree)}; take its parts one after another"
        )
    return degree


def _require_kernel(curve: Curve, K: XPoint[Element], degree: int, steps: int) -> None:
    curve, K = unwrap((curve, K))
    if all(map(is_in_finite_field, (*K, *curve))):
        require_order(K, degree**steps, curve)
    if degree == 2 and not x_isogenies.multiply_repeatedly(2, steps - 1, K, curve).X:
        raise RefusedError("the kernel (0, 0) has no 2-isogeny of this form")


def _on_the_right_twist(
    curve: Curve, K: XPoint[Element], degree: int
) -> tuple[Curve, PointMap[Element]]:
    image, evaluate = x_isogenies.quotient(curve, K, degree)
    if degree % 2:
        return image, evaluate
    c = x_isogenies.leading_coefficient(unwrap(curve), unwrap(K), degree)
    if not is_in_finite_field(c) or c.is_square():
        return image, evaluate
    if not (-c).is_square():
        raise RefusedError("these formulas give only the twist of this quotient")

    def negated(P: XPoint[Element]) -> XPoint[Element]:
        X, Z = evaluate(P)
        return XPoint(-X, Z)

    return DoublingConstants(image.C24 - image.A24, image.C24), negated
