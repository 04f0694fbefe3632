"""Tripling, quintupling, and the isogenies of degree 2, 3 and 4 in the models that SIKE uses.

Public keys depend on the model of each image curve, so each docstring gives its affine map, with t
for the x of the kernel's generator. Y and W stand for X - Z and X + Z, as in `to_edwards_point`.

These formulas cannot test the order of K. Those of degree 2 and 4 give the quotient only up to a
twist, which over F_p is often the wrong one. `chains.isogeny` sees to both.

See Costello, Longa and Naehrig, "Efficient algorithms for supersingular isogeny Diffie-Hellman"
(IACR ePrint 2016/413).
"""

from typing import Generic, NamedTuple

from isokat.curves.edwards import EdwardsCurve, YPoint, to_edwards_point
from isokat.curves.xline import DoublingConstants, XPoint, x_add, x_double
from isokat.fields.ring import R

__all__ = [
    "evaluate_degree_2",
    "evaluate_degree_4",
    "image_of_degree_2",
    "image_of_degree_3",
    "image_of_degree_4",
    "x_quintuple",
    "x_triple",
]


class FourKernel(NamedTuple, Generic[R]):
    """What a 4-isogeny needs of its kernel's generator (X : Z): X - Z, X + Z and 4 Z^2."""

    Y: R
    W: R
    ZZ4: R


def x_triple(P: XPoint[R], curve: EdwardsCurve[R]) -> XPoint[R]:
    """Return x([3]P), for every P, given the curve as (a : d) = (A + 2C : A - 2C).

    Cost: 7M + 5S + 9a.
    """
    X, Z = P
    YY, WW = (X - Z) ** 2, (X + Z) ** 2
    dYY, aWW = curve.d * YY, curve.a * WW
    u = dYY * YY - aWW * WW
    v = (aWW - dYY) * ((X + X) ** 2 - YY - WW)  # the second factor is 2 Y W
    return XPoint(X * (u + v) ** 2, Z * (u - v) ** 2)


def x_quintuple(P: XPoint[R], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return x([5]P) as [3]P + [2]P, if x(P) is not 0 or infinity. Cost: 12M + 6S + 16a."""
    P2 = x_double(P, curve)
    return x_add(x_add(P2, P, P), P2, P)


def image_of_degree_2(K: XPoint[R]) -> DoublingConstants[R]:
    """Return the curve a' = 2 - 4 t^2, for K of order 2 other than (0, 0).

    It is the quotient if t is a square, and else its twist. Cost: 2S + 1a.
    """
    XX, ZZ = K.X**2, K.Z**2
    return DoublingConstants(ZZ - XX, ZZ)


def evaluate_degree_2(P: XPoint[R], K: YPoint[R]) -> XPoint[R]:
    """Return x' = x (t x - 1) / (x - t). Cost: 4M + 4a."""
    u, v = (P.X - P.Z) * K.Z, (P.X + P.Z) * K.Y
    return XPoint(P.X * (u + v), P.Z * (u - v))


def image_of_degree_3(K: XPoint[R]) -> EdwardsCurve[R]:
    """Return the curve a' = (a t + 6 - 6 t^2) t, as (Y (Y + 2W)^3 : W (W + 2Y)^3).

    K, of order 3, determines a. Points go by the formula for any odd degree. Cost: 2M + 3S + 11a.
    """
    Y, W = to_edwards_point(K)
    YY, WW, XX4 = Y**2, W**2, (K.X + K.X) ** 2
    for_a, for_d = XX4 + WW, XX4 + YY
    return EdwardsCurve((XX4 - WW) * (for_a + for_a - YY), (XX4 - YY) * (for_d + for_d - WW))


def image_of_degree_4(K: XPoint[R]) -> tuple[DoublingConstants[R], FourKernel[R]]:
    """Return the curve a' = 4 t^4 - 2, for K of order 4 with t other than 1 and -1.

    It is the quotient if -x([2]K) is a square, and else its twist. Cost: 4S + 4a.
    """
    XX, ZZ = K.X**2, K.Z**2
    ZZ2 = ZZ + ZZ
    return DoublingConstants(XX**2, ZZ**2), FourKernel(*to_edwards_point(K), ZZ2 + ZZ2)


def evaluate_degree_4(P: XPoint[R], kernel: FourKernel[R]) -> XPoint[R]:
    """Return x' = x (t x - 1)^2 ((t^2 + 1) x - 2t) / ((x - t)^2 (t^2 + 1 - 2 t x)).

    Cost: 6M + 2S + 6a.
    """
    Y, W = to_edwards_point(P)
    u, v, shift = Y * kernel.W, W * kernel.Y, Y * W * kernel.ZZ4
    plus, minus = (u + v) ** 2, (u - v) ** 2
    return XPoint((plus + shift) * plus, (minus - shift) * minus)


def image_over_origin(curve: EdwardsCurve[R]) -> DoublingConstants[R]:
    """Return the curve a' = 2 (a + 6) / (a - 2) of the 4-isogeny with t = 1.

    Its kernel contains (0, 0), where the other formulas give (0 : 0). It is the quotient if 2 - a
    is a square, and else its twist. It costs nothing.
    """
    return DoublingConstants(curve.a, curve.d)


def evaluate_over_origin(P: XPoint[R], curve: EdwardsCurve[R]) -> XPoint[R]:
    """Return x' = (x + 1)^2 (x^2 + a x + 1) / ((2 - a) x (x - 1)^2). Cost: 4M + 2S + 4a."""
    YY, WW = (P.X - P.Z) ** 2, (P.X + P.Z) ** 2
    dYY = curve.d * YY
    return XPoint(WW * (curve.a * WW - dYY), dYY * (YY - WW))
