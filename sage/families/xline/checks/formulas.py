"""Symbolic proofs of the formulas of `isokat.curves.smith`, for every curve of the family.

8 / A^2 = 1 + s sqrt(Delta) says that (2 / A)^2 + (2 / A_bar)^2 = 1, a circle with a parameter t.
A conjugate such as x_bar is an indeterminate of its own.
"""

from collections.abc import Iterator

from isokat.checks.proofs import GROUP_LAW, GenericCurve, Identity, indeterminates, prove
from isokat.checks.results import Check
from isokat.curves import smith
from isokat.curves.xline import XPoint, y_squared
from isokat.fields.ring import Element


def proofs() -> list[Check]:
    """Prove the three."""
    return [
        prove("psi maps the curve to itself", "the curve's equation", _stays_on_the_curve),
        prove("psi_x twice is doubling after Frobenius", GROUP_LAW, _square_is_doubling),
        prove("the starting difference", GROUP_LAW, _starting_difference),
    ]


def _coefficients(t: Element) -> tuple[Element, Element]:
    """Return A and A_bar."""
    return 2 * (1 + t**2) / (1 - t**2), (1 + t**2) / t


def _stays_on_the_curve() -> Iterator[Identity]:
    """Show y(psi(P))^2 = f(x(psi(P))), after putting kappa^2 = c^3 and y_bar^2 = f_bar(x_bar)."""
    t, X, Z, y_bar, kappa = indeterminates("t X Z y_bar kappa")
    (A, A_bar), x_bar = _coefficients(t), X / Z
    c = -A / (2 * A_bar)
    x = smith.psi_x(XPoint(X, Z), A_bar, c).affine()
    factor = smith.psi_y(x_bar, y_bar, kappa) / (kappa * y_bar)
    yield factor**2 * c**3 * y_squared(x_bar, A_bar), y_squared(x, A)


def _square_is_doubling() -> Iterator[Identity]:
    """The conjugate of psi_x(x) is the conjugate formula at x^q."""
    t, x_to_q = indeterminates("t x_to_q")
    A, A_bar = _coefficients(t)
    once_bar = smith.psi_x(XPoint(x_to_q, t**0), A, -A_bar / (2 * A))
    curve, frobenius = GenericCurve.through(A, x_to_q)
    truth = curve.x(curve.weierstrass.add(frobenius, frobenius))
    yield smith.psi_x(once_bar, A_bar, -A / (2 * A_bar)), truth


def _starting_difference() -> Iterator[Identity]:
    """First for any P = (x, 1) and Q, given G = 2 b y_P y_Q Z^2; then G for Q = psi(P)."""
    x, x_Q, y_Q, Z = indeterminates("x x_Q y_Q Z")
    curve, P, Q = GenericCurve.through_two(x, x_Q, y_Q)
    found = smith.psi_neighbours(x, XPoint(x_Q * Z, Z), 2 * curve.b * y_Q * Z**2, curve.a)
    for image, other in zip(found, (curve.point(x, -1), P), strict=True):
        yield image, curve.x(curve.weierstrass.add(Q, other))
    x_bar, y, y_bar, kappa, A_bar, c = indeterminates("x_bar y y_bar kappa A_bar c")
    Z = smith.psi_x(XPoint(x_bar, y**0), A_bar, c).Z
    truth = 2 * y * smith.psi_y(x_bar, y_bar, kappa) * Z**2
    yield smith.cross_term(x_bar, y * y_bar, 2 * kappa), truth
