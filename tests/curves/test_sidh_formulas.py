from itertools import product

import pytest

from isokat import _sage
from isokat.backends.sidh import Combination, Isogenies, Walk
from isokat.curves import basis, edwards, small_degree
from isokat.curves.x_isogenies import multiply_repeatedly
from isokat.curves.xline import XPoint, montgomery_curve, multiply, x_point
from isokat.families.sidh import oracle as sidh_oracle
from isokat.families.sidh.checks.formulas import formula_proofs
from isokat.fields import count, quadratic_field, to_value
from isokat.parameters import from_definition, lookup
from isokat.protocols.sidh import SIDH
from support.costs import documented_cost


def test_documented_costs():
    F = quadratic_field(431)
    P, curve = x_point(F, 5), montgomery_curve(F, 6)
    K, model = edwards.to_edwards_point(P), edwards.to_edwards_curve(curve)
    four = small_degree.image_of_degree_4(P)[1]
    calls = [
        (small_degree.x_triple, (P, model), {}),
        (small_degree.x_quintuple, (P, curve), {}),
        (small_degree.image_of_degree_2, (P,), {}),
        (small_degree.evaluate_degree_2, (P, K), {}),
        (small_degree.image_of_degree_3, (P,), {}),
        (small_degree.image_of_degree_4, (P,), {}),
        (small_degree.evaluate_degree_4, (P, four), {}),
        (small_degree.evaluate_over_origin, (P, model), {}),
        (edwards.y_double, (K, model), {}),
        (edwards.y_add, (K, K, K), {}),
        (basis.j_invariant, (curve,), {}),
        (basis.three_point_ladder, (0b10110, P, P, P, curve), {"t": 5}),
        *((edwards.y_kernel_points, (K, 2 * d + 1, model), {"d": d}) for d in (2, 3, 6)),
        *((edwards.y_evaluate, (K, [K] * d), {"d": d}) for d in (1, 2, 6)),
    ]
    counted = [(f.__name__, count(f, *arguments)) for f, arguments, _ in calls]
    assert counted == [(f.__name__, documented_cost(f, **sizes)) for f, _, sizes in calls]


def test_every_proof_holds():
    assert [check.name for check in formula_proofs() if not check] == []


def spoil(result):
    if isinstance(result[0], tuple):
        return type(result)([spoil(result[0]), *result[1:]])
    return type(result)(2 * result[0], result[1])


@pytest.mark.parametrize(
    ("module", "formula"),
    [
        *product([small_degree], ["x_triple", "image_of_degree_2", "image_of_degree_3"]),
        *product(
            [small_degree], ["image_of_degree_4", "evaluate_degree_4", "evaluate_over_origin"]
        ),
        *product([edwards], ["y_add", "y_evaluate"]),
        (basis, "j_invariant"),
    ],
)
def test_a_planted_error_fails_a_proof(monkeypatch, module, formula):
    right = getattr(module, formula)
    monkeypatch.setattr(module, formula, lambda *given, **named: spoil(right(*given, **named)))
    assert not all(formula_proofs())


def test_small_multiples_are_right_for_every_point(backend):
    F = quadratic_field(19)
    loops, curve = Isogenies(19, backend).single, montgomery_curve(F, 5 + F.gen())
    for x, m in product([None, *F], [2, 3, 4, 5, 7]):
        expected = multiply(m * m, x_point(F, x), curve).affine()
        assert multiply_repeatedly(m, 2, x_point(F, x), curve) != XPoint(0, 0)
        P = loops.multiply(
            loops.curves([(5, 1)]), loops.points([None if x is None else to_value(x)]), m, 2
        )
        assert loops.affine([P]) == [[None if expected is None else to_value(expected)]]


@pytest.mark.parametrize(("ell", "e"), [(3, 2), (5, 2), (7, 2), (11, 1), (13, 1)])
@_sage.without_primality_proofs()
def test_chains_of_any_odd_prime_match_sage(backend, ell, e):
    cofactor = next(f for f in range(1, 99) if is_prime(36 * f * ell**e - 1))
    p = 36 * cofactor * ell**e - 1
    E = sidh_oracle.start_curve(
        from_definition(
            {"family": "sidh", "name": "odd", "e2": 2, "e3": 2, "cofactor": cofactor * ell**e}
        )
    )
    multiples = (
        (p + 1) // ell**e * P
        for x in range(p)
        for P in E.lift_x(x + E.base_field().gen(), all=True)
    )
    K = next(P for P in multiples if ell ** (e - 1) * P)
    [image] = Isogenies(p, backend).walks([Walk((6, 0), to_value(K[0]))], ell, e)
    assert image.j == to_value(E.isogeny(K).codomain().j_invariant())


def is_prime(n):
    return all(n % q for q in range(2, int(n**0.5) + 1))


@pytest.mark.parametrize("e", [1, 2, 3, 4, 5])
@_sage.without_primality_proofs()
def test_every_two_power_kernel_in_mixed_lanes(e):
    """A third of the kernels contain (0, 0), and two are of the wrong order."""
    parameters = from_definition({"family": "sidh", "name": "odd-e2", "e2": 5, "e3": 3})
    E = sidh_oracle.start_curve(parameters)
    P, Q = (2 ** (5 - e) * T for T in sidh_oracle.lift_basis(E, parameters.basis_a))
    kernels = [K for n in range(2**e) for K in (P + n * Q, Q + 2 * n * P)]
    R, S = sidh_oracle.lift_basis(E, parameters.basis_b)
    walks = [Walk((6, 0), to_value(K[0]), parameters.basis_b) for K in [R, *kernels, R + P]]
    images = Isogenies(parameters.p, "native").walks(walks, 2, e)
    assert images == Isogenies(parameters.p, "reference").walks(walks, 2, e)
    assert images[0] is images[-1] is None
    for K, image in zip(kernels, images[1:-1], strict=True):
        if K[0] == 0:
            assert image is None
            continue
        isogeny = E.isogeny(K)
        assert image.j == to_value(isogeny.codomain().j_invariant())
        assert sidh_oracle.is_same_key([isogeny(R), isogeny(S)], image.points)


def test_unfit_walks_are_refused_and_spare_their_neighbours(backend):
    toy = lookup("sidh-toy")
    isogenies, (P, Q, D) = Isogenies(toy.p, backend), toy.basis_b
    sound = Walk((6, 0), Combination((P, Q, D), 5))
    unfit = [
        Walk((6, 0), Combination(((0, 0), Q, D), 5)),
        Walk((6, 0), Combination(toy.basis_a, 5)),
        Walk((2, 0), Combination((P, Q, D), 5)),
    ]
    [image] = isogenies.walks([sound], 3, 3)
    assert isogenies.walks([w for walk in unfit for w in (walk, sound)], 3, 3) == [None, image] * 3
    assert isogenies.walks([sound], 3, 2) == isogenies.walks([sound], 3, 4) == [None]


def test_projective_results_are_the_affine_ones(backend):
    sidh = SIDH("sidh-toy", backend=backend)
    F, walk = quadratic_field(431), Walk((6, 0), (81, 0), sidh.parameters.basis_a)
    [affine], [image] = (sidh.isogenies.walks([walk], 3, 3, projective=p) for p in (False, True))
    quotients = [to_value(F(list(X)) / F(list(Z))) for X, Z in (image.A, image.j, *image.points)]
    assert quotients == [affine.A, affine.j, *affine.points]
