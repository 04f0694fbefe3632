"""One round of the identification protocol that the signature of Yoo et al. repeats.

Yoo, Azarderakhsh, Jalali, Jao and Soukharev, "A Post-Quantum Digital Signature Scheme Based on
Supersingular Isogenies" (IACR ePrint 2017/186). The scheme is broken.

::

              phi
        E  --------->  E/<S>          S = P3 + [s]Q3 is the secret, and the public key is
    psi |                |            E/<S> with phi(P2) and phi(Q2).
        v                v
    E1 = E/<R> ---> E2 = E/<R, S>     R = P2 + [r]Q2 is fresh in each round.

Bases and curves are as in `isokat.curves.sidh`.
"""

from isokat.curves.sidh import curve_of, kernel, quotient
from isokat.curves.xline import Curve, Points, XPoint
from isokat.fields.ring import Element

__all__ = ["commit", "open_bottom", "open_sides"]


def commit(
    B2: Points, B3: Points, s: int, r: int, e2: int, e3: int
) -> tuple[Curve, Curve, XPoint[Element]]:
    """Return the commitment E1 and E2, and psi(S), which is the response to challenge 1."""
    E, S, R = curve_of(B2), kernel(B3, s), kernel(B2, r)
    E1, [psi_S] = quotient(E, R, 2, e2, [S])
    E2, _ = quotient(E1, psi_S, 3, e3)
    return E1, E2, psi_S


def open_sides(B2: Points, phi_B2: Points, r: int, e2: int) -> tuple[Curve, Curve]:
    """Challenge 0: return the E1 and E2 to which R and phi(R) lead."""
    R, phi_R = kernel(B2, r), kernel(phi_B2, r)
    E1, _ = quotient(curve_of(B2), R, 2, e2)
    E2, _ = quotient(curve_of(phi_B2), phi_R, 2, e2)
    return E1, E2


def open_bottom(E1: Curve, psi_S: XPoint[Element], e3: int) -> Curve:
    """Challenge 1: return the E2 to which psi(S) leads, or refuse a point of another order."""
    E2, _ = quotient(E1, psi_S, 3, e3)
    return E2
