"""The native chain for [a]P + [b]Q, and small multiples, against Sage's group law."""

from itertools import product

import pytest

from isokat import _sage
from isokat.families.sidh.oracle import lift_basis
from isokat.fields import quadratic_field, to_value
from isokat.native import core
from isokat.protocols import SIDH


def x_of(T):
    return to_value(T[0]) if T else None


@pytest.fixture(scope="module")
def points():
    """A basis of all the points of a toy curve."""
    toy, E = SIDH("sidh-toy").parameters, _sage.EllipticCurve(quadratic_field(431), [0, 6, 0, 1, 0])
    (P2, Q2), (P3, Q3) = lift_basis(E, toy.basis_a), lift_basis(E, toy.basis_b)
    return P2 + P3, Q2 + Q3


def test_every_small_combination_with_its_own_scalars_in_each_lane(kernel, points):
    loops, (P, Q) = core.SidhLoops(431, batch=True), points
    given = [loops.points([x_of(T)]) for T in (P, Q, P - Q)]
    pairs = list(product((*range(13), 215, 216, 432), repeat=2))
    rows = [pairs[k : k + loops.lanes] for k in range(0, len(pairs), loops.lanes)]
    found = loops.affine(loops.span(loops.curves([(6, 0)]), *given, rows))
    assert [x for row in found for x in row] == [x_of(a * P + b * Q) for a, b in pairs]


@pytest.mark.parametrize("m", [2, 3])
def test_small_multiples_on_an_affine_curve(kernel, points, m):
    loops, (P, Q) = core.SidhLoops(431, batch=True), points
    for T in (a * P + b * Q for a, b in product((0, 1, 48, 144, 216), repeat=2)):
        multiple = loops.multiply(loops.curves([(6, 0)]), loops.points([x_of(T)]), m, 2)
        assert loops.affine([multiple])[0][0] == x_of(m * m * T)
