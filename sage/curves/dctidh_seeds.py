"""A seed u names two points, one on a curve and one on its twist. A good seed's have full order.

See Campos et al., "dCTIDH: Fast & Deterministic CTIDH" (IACR ePrint 2025/107).
"""

from collections.abc import Sequence
from math import prod

from isokat.curves.xline import Curve, XPoint, montgomery_curve, multiply, x_point, y_squared
from isokat.fields.ring import Element


def seed_points(A: Element, u: Element) -> tuple[XPoint[Element], XPoint[Element]]:
    """Return Elligator's T_+ on the curve and T_- on the twist, for u other than 0, 1 and -1.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> [T.affine() for T in seed_points(F(6), F(2))]
    [2, 411]
    """
    x = A / (u**2 - 1) if A else u
    T, other = x_point(A.parent(), x), x_point(A.parent(), -x - A)
    return (T, other) if y_squared(x, A).is_square() else (other, T)


def is_good_seed(A: Element, u: Element, *, p: int, primes: Sequence[int]) -> bool:
    """Tell whether p + 1 kills both points, and each prime's whole power divides their orders.

    If the primes multiply to more than 2 sqrt(p), a good seed proves the curve supersingular: only
    one multiple of their product lies in the Hasse interval. A must not be 2 or -2.
    """
    if not u or u**2 == 1:
        return False
    curve = montgomery_curve(A.parent(), A)
    cofactor = (p + 1) // prod(primes)
    return all(_has_order(multiply(cofactor, T, curve), primes, curve) for T in seed_points(A, u))


def _has_order(P: XPoint[Element], primes: Sequence[int], curve: Curve) -> bool:
    """Tell whether P's order is the product of the primes. Small ones fail most, and go first."""
    if P.is_infinity():
        return False
    if len(primes) == 1:
        return multiply(primes[0], P, curve).is_infinity()
    low, high = primes[: len(primes) // 2], primes[len(primes) // 2 :]
    return all(
        _has_order(multiply(prod(cleared), P, curve), kept, curve)
        for kept, cleared in ((low, high), (high, low))
    )
