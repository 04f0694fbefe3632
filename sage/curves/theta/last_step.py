"""The last step of a run, from a Jacobian whose O_0 is 0 to the x-lines of two curves.

The points w = HS(R) lie on the quadric sum w_k^2 / D_k = 0, where D = HS(O). Its two rulings are
the two x-lines, and they belong to the two roots r of D_0 D_1 D_2 D_3.
"""

from typing import NamedTuple

from isokat.curves.theta.structure import HS, Theta
from isokat.curves.weierstrass import Point
from isokat.curves.xline import XPoint
from isokat.fields.ring import Element


def exchanged(R: Theta[Element], z: int) -> Theta[Element]:
    """Exchange the indices so that coordinate z comes first."""
    return [R[k ^ z] for k in range(4)]


class Ruling(NamedTuple):
    """The x-line of a factor, which is a twist of y^2 = x (x - alpha)(x - beta)."""

    D: Theta[Element]
    r: Element
    alpha: Element
    beta: Element

    def xi(self, R: Theta[Element]) -> XPoint[Element]:
        """Return the image of a point. The second form serves if that on the other factor is 0."""
        D, r, w = self.D, self.r, HS(R)
        scale = D[2] * D[3]  # a and b are taken times this
        a, b = (w[1] * D[0] - w[0] * D[1]) * scale, w[3] * D[2] - w[2] * D[3]
        if R[0] or a + r * b:
            return XPoint(a + r * b, 4 * R[0] ** 2 * scale)
        return XPoint(-4 * D[0] * D[1] * R[2] ** 2 * scale, a - r * b)


def ruling(null: Theta[Element], r: Element) -> Ruling:
    """Return the x-line that belongs to r."""
    D = HS(null)
    alpha, beta = -(D[0] * D[1] + r) / (2 * null[1] ** 2), -(D[0] * D[1] - r) / (2 * null[3] ** 2)
    return Ruling(D, r, alpha, beta)


class AnchoredFactor(NamedTuple):
    """The factor y^2 = x^3 + a2 x^2 + a4 x, on which x = B xi, and a point (x_C, y_C) of it."""

    line: Ruling
    B: Element
    a2: Element
    a4: Element
    x_C: Element
    y_C: Element

    def lift(self, R: Theta[Element], R_plus_C: Theta[Element]) -> Point:
        """Return the image of R with its y, which follows from the x of R + C."""
        line, B, a2, a4, x_C, y_C = self
        if (xi := line.xi(R).affine()) is None:
            return None
        if (xi_sum := line.xi(R_plus_C).affine()) is None:
            return x_C, -y_C
        x, x_sum = B * xi, B * xi_sum
        twice_y_y_C = (x * x_C + a4) * (x + x_C) + 2 * a2 * x * x_C - x_sum * (x - x_C) ** 2
        return x, twice_y_y_C / (2 * y_C)


def anchored_factor(line: Ruling, xi: Element) -> AnchoredFactor:
    """Return the twist that has a point with this xi, which is not that of a point of order 2."""
    B = xi * (xi - line.alpha) * (xi - line.beta)
    a2, a4 = -B * (line.alpha + line.beta), B**2 * line.alpha * line.beta
    return AnchoredFactor(line, B, a2, a4, B * xi, B**2)
