"""The twisted Edwards model a x^2 + y^2 = 1 + d x^2 y^2 of a Montgomery curve, by y alone.

See Cervantes-Vazquez, Ochoa-Jimenez and Rodriguez-Henriquez, "eSIDH: the revenge of the SIDH" (IACR
ePrint 2020/021). Meyer and Reith, "A faster way to the CSIDH" (IACR ePrint 2018/782).
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from isokat.base.errors import InputError
from isokat.curves.xline import DoublingConstants, XPoint
from isokat.fields.ring import R, product

__all__ = [
    "EdwardsCurve",
    "YPoint",
    "moody_shumow",
    "to_edwards_curve",
    "to_edwards_point",
    "to_montgomery_curve",
    "to_montgomery_point",
    "y_add",
    "y_double",
    "y_evaluate",
    "y_kernel_points",
]


class YPoint(NamedTuple, Generic[R]):
    """The pair of points with y = Y / Z."""

    Y: R
    Z: R


class EdwardsCurve(NamedTuple, Generic[R]):
    """The curve (a : d)."""

    a: R
    d: R


def to_edwards_point(P: XPoint[R]) -> YPoint[R]:
    """Return (X - Z : X + Z). Cost: 2a."""
    return YPoint(P.X - P.Z, P.X + P.Z)


def to_montgomery_point(P: YPoint[R]) -> XPoint[R]:
    """Return (Z + Y : Z - Y). Cost: 2a."""
    return XPoint(P.Z + P.Y, P.Z - P.Y)


def to_edwards_curve(curve: DoublingConstants[R]) -> EdwardsCurve[R]:
    """Return (a : d) = (A + 2C : A - 2C). Cost: 1a."""
    return EdwardsCurve(curve.A24, curve.A24 - curve.C24)


def to_montgomery_curve(curve: EdwardsCurve[R]) -> DoublingConstants[R]:
    """Return (A + 2C : 4C) = (a : a - d). Cost: 1a."""
    return DoublingConstants(curve.a, curve.a - curve.d)


def y_double(P: YPoint[R], curve: EdwardsCurve[R]) -> YPoint[R]:
    """Return y([2]P), for every P: the yDBL of the eSIDH slides. Cost: 4M + 2S + 5a."""
    a, d = curve
    YY, ZZ = P.Y**2, P.Z**2
    difference, scaled = ZZ - YY, (a - d) * YY
    X, Z = scaled * ZZ, difference * (scaled + a * difference)
    return YPoint(X - Z, X + Z)


def y_add(P: YPoint[R], Q: YPoint[R], difference: YPoint[R]) -> YPoint[R]:
    """Return y(P + Q), given y(P - Q), which must not be 1 or -1: yADD. Cost: 4M + 2S + 6a."""
    U, V = P.Y * Q.Z, P.Z * Q.Y
    X = (difference.Z - difference.Y) * (U + V) ** 2
    Z = (difference.Z + difference.Y) * (U - V) ** 2
    return YPoint(X - Z, X + Z)


def y_kernel_points(K: YPoint[R], ell: int, curve: EdwardsCurve[R]) -> list[YPoint[R]]:
    """Return y(K), ..., y([d]K) for K of odd order l = 2d + 1, never leaving the Edwards model.

    Nothing is computed for l = 3. Otherwise, Cost: (4d - 4)M + (2d - 2)S + (6d - 7)a.
    """
    if ell < 3 or ell % 2 == 0:
        raise InputError(f"the degree must be odd and at least 3, not {ell}")
    kernel = [K] if ell == 3 else [K, y_double(K, curve)]
    while len(kernel) < ell // 2:
        kernel.append(y_add(kernel[-1], K, kernel[-2]))
    return kernel


def y_evaluate(P: YPoint[R], kernel: Sequence[YPoint[R]]) -> YPoint[R]:
    """Return the image of any P under the isogeny of `moody_shumow`, in YZ coordinates alone.

    It is the slides' evaluation with X = Z + Y and Z - Y for its leading factors.
    Cost: (4d)M + 2S + (2d + 4)a.
    """
    terms = [(P.Y * K.Z, P.Z * K.Y) for K in kernel]
    X = (P.Z + P.Y) * product(u + v for u, v in terms) ** 2
    Z = (P.Z - P.Y) * product(u - v for u, v in terms) ** 2
    return YPoint(X - Z, X + Z)


def moody_shumow(curve: EdwardsCurve[R], kernel: Sequence[YPoint[R]]) -> EdwardsCurve[R]:
    """Return the image curve (a^l B_z^8 : d^l B_y^8), given the d = (l - 1) / 2 kernel points.

    Moody and Shumow, "Analogues of Velu's formulas for isogenies on alternate models of elliptic
    curves". With l of t bits, w of them set, Cost: (2d + 2w - 2)M + (2t + 4)S.
    """
    ell = 2 * len(kernel) + 1
    B_y = product(K.Y for K in kernel)
    B_z = product(K.Z for K in kernel)
    return EdwardsCurve(curve.a**ell * B_z**8, curve.d**ell * B_y**8)
