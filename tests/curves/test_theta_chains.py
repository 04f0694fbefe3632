"""Chains of (2,2)-isogenies against Kani's lemma on Sage's own isogenies."""

from functools import cache

import pytest

from isokat import _sage
from isokat.backends import BACKENDS
from isokat.backends.theta import Product, chains_for
from isokat.base.errors import InputError
from isokat.base.randomness import Stream
from isokat.curves import sqisign
from isokat.curves.theta import gluing, split_chain, splitting, step, structure
from isokat.curves.theta.canonical_model import canonical_coefficient, coefficients
from isokat.curves.theta.errors import KernelError, StepError
from isokat.curves.xline import XPoint
from isokat.fields import count, prime_field, quadratic_field
from isokat.fields.encoding import to_value
from support.costs import documented_cost

P = next(p for k in range(1, 99, 2) if _sage.ZZ(p := k * 2**9 * 45045 - 1).is_prime())


def point_of_order(E, n, stream):
    while True:
        x = E.base_field()([stream.below(P), stream.below(P)])
        for R in sorted(E.lift_x(x, all=True), key=lambda R: to_value(R[1]))[:1]:
            if (K := (P + 1) // n * R).order() == n:
                return K


def quotient(K):
    return K.curve().isogeny(K, algorithm="factored", model="montgomery")


@cache
def diamond(d1, d2, seed):
    """Return E, E / (K1, K2), the two isogenies, and a basis of order 4 (d1 + d2)."""
    stream, E = Stream("kani", seed), _sage.EllipticCurve(quadratic_field(P), [0, 6, 0, 1, 0])
    E.set_order((P + 1) ** 2)
    E = quotient(point_of_order(E, 1001, stream)).codomain()
    K1, K2, n = point_of_order(E, d1, stream), point_of_order(E, d2, stream), 4 * (d1 + d2)
    U = V = point_of_order(E, n, stream)
    while n // 2 * U == n // 2 * V:
        V = point_of_order(E, n, stream)
    return E, quotient(K1 + K2).codomain(), quotient(K1), quotient(K2), U, V


def product_of(phi, psi, U, V, points=(), factor=1):
    curves = (to_value(f.codomain().a2()) for f in (phi, psi))
    T1, T2 = ([to_value(phi(m * R)[0]), to_value(psi(R)[0])] for m, R in ((factor, U), (1, V)))
    return Product(*curves, T1, T2, [to_value(R[0]) for R in points])


def curve(A):
    F = quadratic_field(P)
    return _sage.EllipticCurve(F, [0, F(list(to_value(A))), 0, 1, 0])


DEGREES = [(3, 5), (13, 3), (5, 11), (9, 7), (21, 11), (55, 9), (65, 63)]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("d1", "d2"), DEGREES)
def test_a_diamond_splits_into_its_other_two_corners(d1, d2, backend):
    E, far, phi, psi, U, V = diamond(d1, d2, 0)
    R, e = point_of_order(E, 2**9, Stream("pushed")), (d1 + d2).bit_length() - 1
    [end] = chains_for(P, backend).chains([product_of(phi, psi, U, V, [phi(R)])], e)
    assert curve(end.first).j_invariant() == E.j_invariant()
    assert curve(end.second).j_invariant() == far.j_invariant()
    [image] = end.on_first(end.first)
    expected = [to_value(f(d1 * R)[0]) for f in E.isomorphisms(curve(end.first))]
    assert to_value(image.affine()) in expected


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("factor", "error"), [(2, KernelError), *((k, StepError) for k in (5, 17, 33))]
)
def test_a_kernel_that_is_not_isotropic_is_refused(factor, error, backend):
    [end] = chains_for(P, backend).chains([product_of(*diamond(65, 63, 0)[2:], factor=factor)], 7)
    assert isinstance(end, error) and str(end) == error.reason


def test_a_chain_needs_two_steps():
    with pytest.raises(InputError, match="two steps"):
        split_chain((), (), (), 1)


def test_the_six_models_are_those_of_one_curve():
    F = quadratic_field(P)
    null = F([5, 7]), F([11, 2])
    six = coefficients(null)
    assert len(set(six)) == 6 and len({curve(A).j_invariant() for A in six}) == 1
    assert to_value(canonical_coefficient(null))[::-1] == max(to_value(A)[::-1] for A in six)


# v is a theta vector, P a point, p two points, N a matrix, S a surface and x an element.
FORMULAS = [
    (structure.H, "v"),
    (structure.S, "v"),
    (structure.HS, "v"),
    (structure.times, "vv"),
    (structure.reciprocal, "v"),
    (structure.surface, "v"),
    (structure.double, "vS"),
    (gluing.theta, "pN"),
    (gluing.glued_dual_null, "vv"),
    (gluing.over_J1, "vv"),
    (gluing.over_J2, "vv"),
    (gluing.glued_point, "vvv"),
    (gluing.glued_axis_point, "vv"),
    (step.dual_null, "vv"),
    (step.is_isotropic, "vv"),
    (step.image, "vv"),
    (splitting.product_coordinates, "v"),
    (sqisign.four_isogeny_image, "Px"),
]


@pytest.mark.parametrize(("formula", "kinds"), FORMULAS, ids=lambda x: getattr(x, "__name__", ""))
def test_the_documented_cost_is_counted(formula, kinds):
    F = prime_field(P)
    v, point = tuple(map(F, (2, 3, 5, 8))), XPoint(F(7), F(9))
    values = {"v": v, "P": point, "p": (point, point), "N": (v,) * 4, "x": F(4)}
    values["S"] = structure.surface(v)
    assert count(formula, *(values[kind] for kind in kinds)) == documented_cost(formula)
