"""The twisted Edwards model a x^2 + y^2 = 1 + d x^2 y^2 of a Montgomery curve, by y alone."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from isokat.curves.xline import DoublingConstants, XPoint
from isokat.fields.ring import R, product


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


def moody_shumow(curve: EdwardsCurve[R], kernel: Sequence[YPoint[R]]) -> EdwardsCurve[R]:
    """Return the image curve (a^l B_z^8 : d^l B_y^8), given the d = (l - 1) / 2 kernel points.

    Moody and Shumow, "Analogues of Velu's formulas for isogenies on alternate models of elliptic
    curves". With l of t bits, w of them set, Cost: (2d + 2w - 2)M + (2t + 4)S.
    """
    ell = 2 * len(kernel) + 1
    B_y = product(K.Y for K in kernel)
    B_z = product(K.Z for K in kernel)
    return EdwardsCurve(curve.a**ell * B_z**8, curve.d**ell * B_y**8)
