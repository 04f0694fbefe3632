"""A public function gives the right result, or refuses."""

from collections import Counter

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidKeyError, IsokatError, RefusedError
from isokat.base.randomness import Stream
from isokat.checks import locate
from isokat.curves import chains, class_action, differential_chains, square_root_velu, velu
from isokat.curves.constant_time import meyer_campos_reith, onuki
from isokat.curves.elligator import elligator
from isokat.curves.pohlig_hellman import logarithm, weil_pairings
from isokat.curves.point_order import require_order
from isokat.curves.simba import Batching
from isokat.curves.smith import SmithCurve
from isokat.curves.strategy import evaluation_strategy
from isokat.curves.two_torsion import two_torsion_x
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.curves.x_isogenies import multiply_repeatedly
from isokat.curves.xline import DoublingConstants, montgomery_curve, x_point
from isokat.fields import count, encode, prime_field, quadratic_field, semi_reduced
from isokat.protocols import CSIDH
from isokat.protocols.csidh.keys import CurveWithTwoTorsion, TwoTorsionKey, read_two_torsion

F = prime_field(419)


def quotients(field, A, degree, steps):
    """Yield each point's order, Sage's quotient by it, and ours with the image of a point."""
    E = _sage.EllipticCurve(field, [0, A, 0, 1, 0])
    points = {P[0]: P for P in E.points() if P}
    curve, others = montgomery_curve(field, A), [x_point(field, x) for x in list(points)[-4:]]
    for x, K in points.items():
        try:
            result = chains.chain(
                curve, x_point(field, x), degree, evaluation_strategy(steps), others
            )
        except RefusedError:
            result = None
        yield K, result


@pytest.mark.parametrize("p", [23, 29])
@pytest.mark.parametrize(
    ("degree", "steps"), [(2, 1), (2, 2), (3, 1), (4, 1), (4, 2), (6, 1), (9, 1)]
)
def test_every_kernel_on_every_curve(p, degree, steps):
    field, seen = prime_field(p), Counter()
    for A in set(range(p)) - {2, p - 2}:
        for K, result in quotients(field, A, degree, steps):
            is_fit = K.order() == degree**steps and degree != 6
            is_fit = is_fit and not (degree == 2 and (2 ** (steps - 1) * K)[0] == 0)
            if result is None:
                assert not is_fit or (p % 4 == 1 and degree % 2 == 0)
                continue
            image = _sage.EllipticCurve(field, [0, result[0].affine(), 0, 1, 0])
            truth = K.curve().isogeny(K).codomain()
            assert is_fit and image.j_invariant() == truth.j_invariant()
            assert image.is_isomorphic(truth)
            assert all(P.is_infinity() or image.is_x_coord(P.affine()) for P in result[1])
            seen[A] += 1
    assert seen or degree in (6, 9) or p % 4 == 1


def test_the_reported_kernels():
    for x, degree in (266, 6), (178, 9), (178, 5), (178, 1):
        with pytest.raises(RefusedError):
            chains.isogeny(montgomery_curve(F, 0), x_point(F, x), degree)
    E = _sage.EllipticCurve(F, [0, 3, 0, 1, 0])
    image, _ = chains.isogeny(montgomery_curve(F, 3), x_point(F, 19), 2)
    assert _sage.EllipticCurve(F, [0, image.affine(), 0, 1, 0]).order() == E.order()


def walk(algorithm, exponents, A=0, **changes):
    stream = Stream("walk")
    options = {"p": 419, "bounds": {3: 1, 5: 1, 7: 1}, "batching": Batching(1, 0)} | changes
    return algorithm(
        montgomery_curve(F, A),
        exponents,
        sample=lambda curve: elligator(curve, F(stream.between(2, 417))),
        **options,
    ).affine()


@pytest.mark.parametrize("algorithm", [meyer_campos_reith, onuki])
def test_the_constant_time_walks(algorithm):
    assert walk(algorithm, {3: 1, 5: 0, 7: 0}) == walk(algorithm, {3: 1}) == 158
    for exponents in {3: 2}, {3: -2}, {3: 1, 11: 1}:
        with pytest.raises(InvalidKeyError, match="out of bounds"):
            walk(algorithm, exponents)
    for changes in (
        {"A": 1},
        {"A": 2},
        {"p": 839},
        {"bounds": {3: 1, 11: 1}},
        {"bounds": {3: 1, 15: 1}},
        {"bounds": {3: 1, 5: -1}},
        {"batching": Batching(0, 1)},
        {"batching": Batching(1, 0, (3, 5))},
    ):
        with pytest.raises(IsokatError):
            walk(algorithm, {3: 1}, **changes)


def act(A, exponents, T=None):
    position = class_action.Position(montgomery_curve(F, A), T)
    options = {"p": 419, "primes": [3], "step": class_action.castryck_step, "sample": None}
    return class_action.act(position, exponents, **options)


LINE = differential_chains.TotalLine(montgomery_curve(F, 0))
P = x_point(F, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: walk(meyer_campos_reith, {3: -1}),
        lambda: act(1, [1]),
        lambda: act(0, [1.5]),
        lambda: act(0, [1], P),
        lambda: square_root_velu.kernel_polynomial(F(0), F(178), 9),
        lambda: velu.cyclic_kernel(WeierstrassCurve(F(0), F(1), F(0)), (F(178), F(53))),
        lambda: two_torsion_x(F(2)),
        lambda: differential_chains.ak(LINE, 0, 1, P, P, P),
        lambda: differential_chains.djb(LINE, -3, 1, P, P, P),
        lambda: multiply_repeatedly(2, -1, P, LINE.curve),
        lambda: logarithm(F(2), F(-1), 2, 1),
        lambda: weil_pairings(F(0), 5, (F(178), F(52)), (F(178), F(52)), []),
        lambda: SmithCurve(quadratic_field(31)(5), 8 * quadratic_field(31).gen(), 31),
        lambda: semi_reduced.semi_add(32, 0, n=5),
        lambda: locate(F(1)),
        lambda: encode(_sage.GF((419, 2), "z", modulus=[2, 418, 1]).gen(), 2),
    ],
)
def test_what_would_be_wrong_or_endless_is_refused(call):
    with pytest.raises(IsokatError):
        call()


def test_the_total_ladder_takes_a_negative_scalar():
    assert differential_chains.total_ladder(LINE, -5, P) == differential_chains.total_ladder(
        LINE, 5, P
    )


@pytest.mark.parametrize(
    "function",
    [
        lambda xs: _sage.prod(_sage.polygen(F) - x for x in xs),
        lambda xs: xs[0] * _sage.polygen(F),
        lambda xs: xs[0] * _sage.vector(F, [1, 2, 3]),
        lambda xs: xs[0] + _sage.matrix(F, 2, 2, 1),
        lambda xs: xs[0] * quadratic_field(419).gen(),
    ],
)
def test_operations_that_hide_others_are_not_counted_as_one(function):
    with pytest.raises(InputError, match="cannot count"):
        count(function, [F(k) for k in range(20)])


@pytest.mark.parametrize(("A24", "C24"), [(0, 4), (4, 4), (4, 0)])
def test_no_point_has_an_order_on_a_singular_curve(A24, C24):
    F = prime_field(419)
    with pytest.raises(RefusedError, match="singular"):
        require_order(x_point(F, 5), 3, DoublingConstants(F(A24), F(C24)))


def test_a_two_torsion_point_must_be_reduced():
    csidh = CSIDH("heo-toy")
    A, p = csidh.parameters.start, csidh.parameters.p
    x = next(x for x in range(p) if (x * x + A * x + 1) % p == 0)
    assert csidh.validate(CurveWithTwoTorsion(A, x, 1)) and csidh.validate(TwoTorsionKey(x, p))
    for X, Z in (x + p, 1), (x - p, 1), (x, 1 + p), (x, 1 - p), (0, 0), (p, p):
        assert not csidh.validate(CurveWithTwoTorsion(A, X, Z))
    assert not any(csidh.validate(TwoTorsionKey(alpha, p)) for alpha in (0, p, x + p))
    assert read_two_torsion(CurveWithTwoTorsion(A, x, 1), p) == (x, 1)


def test_a_curve_in_another_form_must_lie_over_the_sets_field():
    ours, other = (_sage.EllipticCurve(prime_field(p), [4, 0]) for p in (419, 839))
    assert CSIDH("csidh-toy").validate(ours) and not CSIDH("csidh-toy").validate(other)
