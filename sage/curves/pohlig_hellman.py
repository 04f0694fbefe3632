"""Coordinates in a torsion basis: pairings, then logarithms in a group of order ell^e.

See Costello et al., "Efficient compression of SIDH public keys" (IACR ePrint 2016/963).
"""

from collections.abc import Sequence
from math import isqrt

from isokat import _sage
from isokat.base.errors import RefusedError
from isokat.fields.ring import Element

AffinePoint = tuple[Element, Element]

__all__ = ["logarithm", "weil_pairings"]


def multiple(a: Element, m: int, P: AffinePoint) -> AffinePoint:
    """Return [m]P on y^2 = x^3 + a x^2 + x, by PARI. It must be finite."""
    F, pari = a.parent(), _sage.pari
    R = pari.ellmul(pari.ellinit([0, a, 0, 1, 0], F.gen()), list(P), m)
    if len(R) == 1:
        raise RefusedError("the multiple of the point is infinity")
    return F(R[0]), F(R[1])


def weil_pairings(
    a: Element, order: int, R1: AffinePoint, R2: AffinePoint, points: Sequence[AffinePoint]
) -> list[Element]:
    """Return g = e(R1, R2), then e(P, R2) and e(R1, P) for each point, by PARI's Weil pairing.

    For P = [s]R1 + [t]R2 on y^2 = x^3 + a x^2 + x, these two are g^s and g^t.
    """
    F, pari = a.parent(), _sage.pari
    E = pari.ellinit([0, a, 0, 1, 0], F.gen())
    for P in map(list, (R1, R2, *points)):
        if not pari.ellisoncurve(E, P) or len(pari.ellmul(E, P, order)) != 1:
            raise RefusedError("each point must lie on the curve, and the order must kill it")
    pairs = [(R1, R2), *(pair for P in points for pair in ((P, R2), (R1, P)))]
    return [F(pari.ellweilpairing(E, list(P), list(Q), order)) for P, Q in pairs]


def logarithm(h: Element, g: Element, ell: int, e: int) -> int:
    """Return the n in [0, ell^e) with g^n = h, for g of order ell^e and h a power of it.

    Pohlig and Hellman's method, by halves: the low digits of n are a logarithm in a subgroup, and
    once they are divided out the high digits are too. That takes O(e log e) products.

    >>> from isokat.fields import prime_field
    >>> g = prime_field(163)(4)  # of order 3^4
    >>> logarithm(g**70, g, 3, 4)
    70
    """
    if e == 1 and ell > 64 and g.__hash__ is not None:  # Shanks's baby and giant steps
        m = isqrt(ell) + 1
        babies, giant = {g**j: j for j in range(m)}, g**-m
        for i in range(m):
            if h in babies:
                return (i * m + babies[h]) % ell
            h *= giant
        raise RefusedError("h is no power of g, or g does not have the order ell^e")
    if e <= 1:
        powers = [g**digit for digit in range(ell if e == 1 else 1)]
        if h not in powers:
            raise RefusedError("h is no power of g, or g does not have the order ell^e")
        return powers.index(h)
    low_order, high_order = ell ** (e // 2), ell ** (e - e // 2)
    low = logarithm(h**high_order, g**high_order, ell, e // 2)
    high = logarithm(h / g**low, g**low_order, ell, e - e // 2)
    return int(low + low_order * high)
