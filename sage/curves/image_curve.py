"""The ways to the image curve of an isogeny of degree l = 2d + 1: Heo et al. (2020), section 3.

All give the same coefficient. A kernel is the list from `costello_hisil.kernel_points`.

See Heo et al., "Optimized CSIDH Implementation Using a 2-Torsion Point" (IACR ePrint 2020/391).
Meyer and Reith, "A faster way to the CSIDH" (IACR ePrint 2018/782).
"""

from collections.abc import Sequence

from isokat.curves.costello_hisil import evaluate
from isokat.curves.edwards import (
    moody_shumow,
    to_edwards_curve,
    to_edwards_point,
    to_montgomery_curve,
)
from isokat.curves.two_torsion import coefficient_from_two_torsion
from isokat.curves.xline import Coefficient, DoublingConstants, XPoint
from isokat.fields.ring import R

__all__ = [
    "by_castryck",
    "by_differential",
    "by_meyer_reith",
    "by_theorem_1",
    "by_two_torsion",
    "coefficient_from_differential",
]


def by_theorem_1(curve: Coefficient[R], kernel: Sequence[XPoint[R]]) -> Coefficient[R]:
    """Return a' = (6 (sigma~ - sigma) + a) pi^2, equation (1), with denominators cleared.

    sigma~ - sigma is N / (pi_X pi_Z), and pi is pi_X / pi_Z. Cost: (7d)M + 1S + (3d)a + 1c.
    """
    A, C = curve
    (pi_X, pi_Z), *others = kernel
    N = (pi_Z - pi_X) * (pi_Z + pi_X)
    for X, Z in others:
        N = N * (X * Z) + (Z - X) * (Z + X) * (pi_X * pi_Z)
        pi_X, pi_Z = pi_X * X, pi_Z * Z
    return Coefficient((6 * (N * C) + A * pi_X * pi_Z) * pi_X, C * pi_Z**2 * pi_Z)


def _outer_coefficients(kernel: Sequence[XPoint[R]]) -> tuple[R, R, R, R]:
    """Return the two lowest and the two highest coefficients of prod (Z_i w + X_i)."""
    (h_0, h_1), *others = kernel
    h_penultimate, h_top = h_0, h_1
    for X, Z in others:
        h_0, h_1 = h_0 * X, h_1 * X + h_0 * Z
        h_penultimate, h_top = h_penultimate * Z + h_top * X, h_top * Z
    return h_0, h_1, h_penultimate, h_top


def by_castryck(curve: Coefficient[R], kernel: Sequence[XPoint[R]]) -> Coefficient[R]:
    """Return the polynomial form of Castryck et al., equation (6), for a projective curve.

    The c_i are the coefficients of prod (Z_i w + X_i) over all l - 1 kernel points. That is the
    square of the product over half of them, whose two lowest coefficients are h_0 and h_1 and
    whose two highest are h_penultimate and h_top. Cost: (6d + 2)M + 3S + (2d + 2)a + 1c.
    """
    A, C = curve
    h_0, h_1, h_penultimate, h_top = _outer_coefficients(kernel)
    c_0, c_1 = h_0**2, (h_0 + h_0) * h_1
    c_penultimate, c_top = (h_top + h_top) * h_penultimate, h_top**2
    return Coefficient(
        A * c_0 * c_top - 3 * (C * (c_0 * c_penultimate - c_1 * c_top)),
        C * c_top**2,
    )


def by_castryck_affine(a: R, kernel: Sequence[XPoint[R]]) -> Coefficient[R]:
    """Return equation (6) for an affine a, as it is stated, without its common factor h_top.

    Cost: (6d)M + 1S + (2d)a + 1c.
    """
    h_0, h_1, h_penultimate, h_top = _outer_coefficients(kernel)
    return Coefficient(
        h_0 * (a * h_0 * h_top - 6 * (h_0 * h_penultimate - h_1 * h_top)), h_top**2 * h_top
    )


def by_meyer_reith(
    curve: DoublingConstants[R], kernel: Sequence[XPoint[R]]
) -> DoublingConstants[R]:
    """Go to twisted Edwards form, apply Moody-Shumow, and come back: section 3.2.3.

    With l of t bits, w of them set, Cost: (2d + 2w - 2)M + (2t + 4)S + (2d + 2)a.
    """
    edwards_kernel = [to_edwards_point(K) for K in kernel]
    return to_montgomery_curve(moody_shumow(to_edwards_curve(curve), edwards_kernel))


def by_two_torsion(T: XPoint[R], kernel: Sequence[XPoint[R]]) -> tuple[Coefficient[R], XPoint[R]]:
    """Push T = (alpha, 0), alpha != 0, through the isogeny; return the curve and T's image.

    Section 3.2.1. Cost: (4d)M + 4S + (4d + 7)a.
    """
    image = evaluate(T, kernel)
    return coefficient_from_two_torsion(image), image


def coefficient_from_differential(P: XPoint[R], Q: XPoint[R], D: XPoint[R]) -> Coefficient[R]:
    """Return the curve on which D = P - Q. None of the three may have x = 0 or be infinity.

    For affine u, v, w this is a = (1 - uv - uw - vw)^2 / (4uvw) - u - v - w.
    Cost: 11M + 1S + 8a + 1c.
    """
    XX, ZZ = P.X * Q.X, P.Z * Q.Z
    cross = (P.X + P.Z) * (Q.X + Q.Z) - XX - ZZ  # X_P Z_Q + X_Q Z_P
    root = (ZZ - XX) * D.Z - cross * D.X  # 1 - uv - uw - vw
    total = cross * D.Z + ZZ * D.X  # u + v + w
    uvw4 = 4 * (XX * D.X)
    return Coefficient(root**2 - uvw4 * total, uvw4 * (ZZ * D.Z))


def by_differential(
    P: XPoint[R], Q: XPoint[R], D: XPoint[R], kernel: Sequence[XPoint[R]]
) -> Coefficient[R]:
    """Push P, Q and D = P - Q through the isogeny, and read the curve off them: Remark 1.

    Cost: (12d + 11)M + 7S + (12d + 14)a + 1c.
    """
    return coefficient_from_differential(*(evaluate(point, kernel) for point in (P, Q, D)))
