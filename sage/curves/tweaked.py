"""The two-torsion method on y^2 = x^3 + a x^2 - x: Heo et al. (2020), Remark 2.

This is the model of Castryck and Decru, "CSIDH on the surface", in which each curve on the surface
has one coefficient. Its formulas differ from those of `xline` by signs.

See Heo et al., "Optimized CSIDH Implementation Using a 2-Torsion Point" (IACR ePrint 2020/391).
Castryck and Decru, "CSIDH on the surface" (IACR ePrint 2019/1404).
"""

from collections.abc import Sequence

from isokat.curves.costello_hisil import half_degree
from isokat.curves.xline import Coefficient, XPoint
from isokat.fields.ring import R, product

__all__ = ["by_two_torsion", "evaluate", "kernel_points", "x_add", "x_double"]


def x_double(P: XPoint[R], curve: Coefficient[R]) -> XPoint[R]:
    """Return x([2]P) = (x^2 + 1)^2 / (4x (x^2 + a x - 1)). Cost: 5M + 3S + 3a + 1c."""
    A, C = curve
    XX, ZZ, XZ = P.X**2, P.Z**2, P.X * P.Z
    return XPoint(C * (XX + ZZ) ** 2, 4 * (XZ * (C * (XX - ZZ) + A * XZ)))


def x_add(P: XPoint[R], Q: XPoint[R], difference: XPoint[R]) -> XPoint[R]:
    """Return x(P + Q) from x(P + Q) x(P - Q) = (x_P x_Q + 1)^2 / (x_P - x_Q)^2.

    Cost: 6M + 2S + 2a.
    """
    return XPoint(
        difference.Z * (P.X * Q.X + P.Z * Q.Z) ** 2,
        difference.X * (P.X * Q.Z - P.Z * Q.X) ** 2,
    )


def kernel_points(K: XPoint[R], ell: int, curve: Coefficient[R]) -> list[XPoint[R]]:
    """Return x(K), ..., x([d]K) for K of odd order l = 2d + 1."""
    d = half_degree(ell)
    kernel = [K] if d == 1 else [K, x_double(K, curve)]
    while len(kernel) < d:
        kernel.append(x_add(kernel[-1], K, kernel[-2]))
    return kernel


def evaluate(P: XPoint[R], kernel: Sequence[XPoint[R]]) -> XPoint[R]:
    """Return the image x prod ((x x_i + 1) / (x - x_i))^2. Cost: (6d)M + 2S + (2d)a."""
    X, Z = P
    return XPoint(
        X * product(X * X_i + Z * Z_i for X_i, Z_i in kernel) ** 2,
        Z * product(X * Z_i - Z * X_i for X_i, Z_i in kernel) ** 2,
    )


def coefficient_from_two_torsion(T: XPoint[R]) -> Coefficient[R]:
    """Return a = (1 - alpha^2) / alpha as ((Z - X)(Z + X) : XZ). Cost: 2M + 2a."""
    X, Z = T
    return Coefficient((Z - X) * (Z + X), X * Z)


def by_two_torsion(T: XPoint[R], kernel: Sequence[XPoint[R]]) -> tuple[Coefficient[R], XPoint[R]]:
    """Return the image curve and the image of T. Cost: (6d + 2)M + 2S + (2d + 2)a."""
    image = evaluate(T, kernel)
    return coefficient_from_two_torsion(image), image
