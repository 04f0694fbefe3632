"""The x-line and our Weierstrass group law against Sage's points."""

from itertools import product

import pytest

from isokat.backends.line import prime_line
from isokat.curves import xline
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.curves.xline import Coefficient, XPoint, montgomery_curve, x_point
from isokat.fields import prime_field
from support.csidh import sage_curve, x_of


def scaled(F, P, factor):
    return XPoint(*(factor * c for c in x_point(F, x_of(P))))


@pytest.mark.parametrize("A", [0, 5, 6])
def test_doubling_and_addition_for_every_pair_of_points(A):
    F, points = prime_field(43), sage_curve(43, A).points()
    curve, coefficient = montgomery_curve(F, A), Coefficient(F(3 * A), F(3))
    assert xline.to_coefficient(xline.to_doubling_constants(coefficient)).affine() == A
    for P, Q in product(points, repeat=2):
        p, q, difference = scaled(F, P, 2), scaled(F, Q, 5), scaled(F, P - Q, 7)
        assert xline.x_double(p, curve).affine() == x_of(2 * P)
        assert xline.x_double_with_coefficient(p, coefficient).affine() == x_of(2 * P)
        if x_of(P - Q):
            assert xline.x_add(p, q, difference).affine() == x_of(P + Q)
            both = xline.x_double_add_with_coefficient(p, q, difference, coefficient)
            assert [R.affine() for R in both] == [x_of(2 * P), x_of(P + Q)]


@pytest.mark.parametrize("A", [0, 5, 6])
def test_the_ladder_for_every_point_of_curve_and_twist(A, backend):
    line = prime_line(43, backend)
    for sign in 1, -1:
        for P, m in product(sage_curve(43, sign * A).points(), range(-3, 58)):
            x, expected = (int(sign * R[0]) if R else None for R in (P, m * P))
            assert line.ladder(A, m, x) == expected


def test_the_weierstrass_group_law():
    F, E = prime_field(43), sage_curve(43, 5, a4=7)
    curve = WeierstrassCurve(F(5), F(7), F(0))

    def plain(P):
        return (P[0], P[1]) if P else None

    for P, Q in product(E.points(), repeat=2):
        assert curve.add(plain(P), plain(Q)) == plain(P + Q)
    for P, m in product(E.points(), (-7, -1, 0, 1, 2, 45)):
        assert curve.multiply(m, plain(P)) == plain(m * P)
