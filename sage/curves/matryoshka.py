"""Matryoshka isogenies: a secret degree l between lo and hi, at the cost of degree hi.

The kernel of degree hi is computed, and so is every product over it. A factor is kept only if it
belongs to degree l. For lo > 89 the authors' programs and our native loop take most factors from
square-root Velu; this module uses Velu's formulas at every degree, so its counts are higher there.

See Banegas et al., "CTIDH: faster constant-time CSIDH" (IACR ePrint 2021/633).
"""

from collections.abc import Sequence

from isokat.base.errors import InputError
from isokat.curves.costello_hisil import half_degree, kernel_points
from isokat.curves.formula import BUILT_IN, Formula, own_image, own_point
from isokat.curves.xline import Curve, DoublingConstants, Points, XPoint
from isokat.fields.ring import Element, R

__all__ = ["matryoshka"]

LARGEST_VELU_LO = 89
"""Up to this lo, the authors' programs use Velu's formulas, and cost `matryoshka_cost`."""


def matryoshka(
    curve: Curve,
    K: XPoint[Element],
    ell: int,
    points: Points,
    *,
    lo: int,
    hi: int,
    formula: Formula = BUILT_IN,
) -> tuple[Curve, list[XPoint[Element]]]:
    """Return the quotient by K, of order l, and the images of the points.

    For a dummy step, call it all the same and drop the results. It costs `matryoshka_cost`.
    A user's `formula` is likewise counted on the kernel of degree hi.

    >>> from isokat.curves.xline import montgomery_curve, x_point
    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> matryoshka(montgomery_curve(F, 0), x_point(F, 178), 3, [], lo=3, hi=7)[0].affine()
    158
    """
    require_between(ell, lo, hi)
    d, kept = half_degree(hi), half_degree(ell)
    multiples = kernel_points(K, max(hi, 5), curve)[:d]
    is_shared = not formula.image_curve or (points and not formula.evaluate)
    sums = [(X + Z, X - Z) for X, Z in multiples] if is_shared else []
    images = []
    for X, Z in points:
        if formula.evaluate:
            images.append(own_point(formula, XPoint(X, Z), curve, multiples, kept))
            continue
        plus, minus = X + Z, X - Z
        terms = [(plus_i * minus, minus_i * plus) for plus_i, minus_i in sums]
        above, below = _products([(v + w, v - w) for v, w in terms], kept)
        images.append(XPoint(X * above**2, Z * below**2))
    if formula.image_curve:
        return own_image(formula, curve, multiples, kept), images
    return image_curve(curve, _products(sums, kept), ell, hi), images


def matryoshka_cost(hi: int, points: int) -> tuple[int, int]:
    """Return the products and squarings of `matryoshka` with that many points.

    >>> matryoshka_cost(29, 6)
    (422, 48)
    """
    d, w = half_degree(hi), _windows(hi)
    k = max(d - 1, 1)
    return 4 * k + 2 * d + 4 * d * points + 2 * w + 2, 2 * k + 2 * points + 4 * w + 2


def require_between(ell: int, lo: int, hi: int) -> None:
    """Refuse a degree that the Matryoshka does not hold."""
    if not lo <= ell <= hi:
        raise InputError(f"the degree {ell} must lie between {lo} and {hi}")


def image_curve(curve: Curve, products: tuple[Element, Element], ell: int, hi: int) -> Curve:
    """Return the image from (pi_+, pi_-), the products of X_i + Z_i and of X_i - Z_i.

    With alpha = (A + 2)^l pi_+^8 and delta = (A - 2)^l pi_-^8, it is (alpha : alpha - delta).
    """
    A24, C24 = curve
    pi_plus, pi_minus = products
    alpha = _power_times_eighth(A24, ell, pi_plus, _windows(hi))
    delta = _power_times_eighth(A24 - C24, ell, pi_minus, _windows(hi))
    return DoublingConstants(alpha, alpha - delta)


def _products(factors: Sequence[tuple[R, R]], kept: int) -> tuple[R, R]:
    """Multiply out the first `kept` pairs, with two products for every later pair, kept or not."""
    left, right = factors[0]
    for i, (left_i, right_i) in enumerate(factors[1:], start=2):
        longer = left * left_i, right * right_i
        if i <= kept:
            left, right = longer
    return left, right


def _windows(hi: int) -> int:
    """Return w: an exponent up to hi is read as w + 1 digits in base 4."""
    return (max(5, hi.bit_length()) - 1) // 2


def _power_times_eighth(a: Element, ell: int, pi: Element, w: int) -> Element:
    """Return a^l pi^8 in (w + 2)M + (2w + 1)S. pi joins when three squarings are left."""
    a_squared = a**2
    powers = 0 * a + 1, a, a_squared, a_squared * a
    result = powers[ell >> 2 * w]
    for position in reversed(range(w)):
        result = result**2
        if position == 1:
            result *= pi
        result = result**2 * powers[ell >> 2 * position & 3]
    return result
