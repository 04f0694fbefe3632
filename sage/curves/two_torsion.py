"""Between a Montgomery curve and its point (alpha, 0) of order 2, with alpha != 0.

Heo et al. (2020), sections 3.2.1 and 4.2. The roots of x^2 + a x + 1 are alpha and 1 / alpha.

See Heo et al., "Optimized CSIDH Implementation Using a 2-Torsion Point" (IACR ePrint 2020/391).
"""

from isokat.base.errors import InvalidCurveError
from isokat.curves.xline import Coefficient, DoublingConstants, XPoint
from isokat.fields.finite import square_root
from isokat.fields.ring import Element, R

__all__ = ["coefficient_from_two_torsion", "constants_from_two_torsion", "two_torsion_x"]


def coefficient_from_two_torsion(T: XPoint[R]) -> Coefficient[R]:
    """Return (A : C) of the curve on which T = (X : Z) has order 2.

    Equation (5): a = -(alpha^2 + 1) / alpha, here as (4X^2 + 4Z^2 : -4XZ). Cost: 2S + 5a.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(839)
    >>> coefficient_from_two_torsion(XPoint(F(2), F(1))).affine() == F(-5) / 2
    True
    """
    plus_squared, minus_squared = (T.X + T.Z) ** 2, (T.X - T.Z) ** 2
    half_A = plus_squared + minus_squared
    return Coefficient(half_A + half_A, minus_squared - plus_squared)


def constants_from_two_torsion(T: XPoint[R]) -> DoublingConstants[R]:
    """Return the same curve as (A + 2C : 4C) = ((X - Z)^2 : -4XZ): section 5.1.2. Cost: 2S + 3a."""
    plus_squared, minus_squared = (T.X + T.Z) ** 2, (T.X - T.Z) ** 2
    return DoublingConstants(minus_squared, minus_squared - plus_squared)


def two_torsion_x(a: Element) -> Element:
    """Return alpha = (-a + sqrt(a^2 - 4)) / 2, with our fixed root: section 4.2.3."""
    discriminant = a**2 - 4
    if not discriminant:
        raise InvalidCurveError("singular curve: A^2 = 4")
    if not discriminant.is_square():
        raise InvalidCurveError("the curve has no rational two-torsion point other than (0, 0)")
    return (square_root(discriminant) - a) / 2
