"""Smith's construction, its forerunners, and the formulas' costs."""

import pytest

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.base.randomness import Stream
from isokat.curves import smith, twisted_edwards
from isokat.curves.forerunners import GlsCurve, GlvCurve
from isokat.curves.hasegawa import (
    from_hasegawa,
    hasegawa_curve,
    montgomery_form,
    reduce_modulo,
    to_hasegawa,
)
from isokat.curves.smith import SmithCurve
from isokat.curves.xline import XPoint, y_squared
from isokat.families.xline.oracle import FullPoints
from isokat.fields import count, prime_field, quadratic_field, to_value
from isokat.fields.finite import from_value
from isokat.parameters import lookup
from isokat.protocols.xline import XLineDH
from isokat.protocols.xline.forerunners import Forerunner
from support.costs import documented_cost

FULL = lookup("chs-127")


def sage_curve(curve):
    return _sage.EllipticCurve([0, curve.a2, 0, curve.a4, curve.a6])


def affine(P):
    return tuple(P.xy()) if P else None


def test_the_slides_constants_follow_from_p_and_s():
    E = montgomery_form(reduce_modulo(hasegawa_curve(-1, FULL.s), FULL.p))
    assert to_value(E.A) == (45116554344555875085017627593321485421, 2415910908)
    assert to_value(E.rho) == (0, 2**64)
    assert to_value(E.K) == (
        96597267884348527997807073546970023129,
        95421813495950780049857534572563787080,
    )


@pytest.mark.parametrize(("delta", "s"), [(-1, 3), (5, "2/7")])
def test_the_q_curve_is_two_isogenous_to_its_conjugate(delta, s):
    W = hasegawa_curve(delta, s)
    quotient = sage_curve(W.curve).isogeny(sage_curve(W.curve)(4, 0))
    image, conjugate = quotient.codomain(), W.conjugate().curve
    assert (image.a4(), image.a6()) == (4 * conjugate.a4, -8 * conjugate.a6)
    x, y = quotient.rational_maps()
    point = W.t + 9, W.t - 1
    assert W.quotient_map(point) == (x(*point), y(*point))


@pytest.mark.parametrize(("p", "delta"), [(7, -1), (11, -1), (11, 2), (13, 2), (17, 3)])
def test_the_construction_at_every_step_for_any_p_and_s(p, delta):
    """The primes cover each class modulo 8, and curves on which psi(P) = P happens."""
    built = 0
    for s in range(1, 5):
        W = reduce_modulo(hasegawa_curve(delta, s), p)
        if not (1 + W.t).is_square():
            with pytest.raises(RefusedError, match="no Montgomery form"):
                montgomery_form(W)
            continue
        E, built = montgomery_form(W), built + 1
        for point in map(affine, sage_curve(W.curve)):
            P = from_hasegawa(point, E.A)
            assert to_hasegawa(P, E.A) == point
            assert to_hasegawa(E.psi(P, twist=True), E.A) == W.psi(point, E.rho)
        curve = _sage.EllipticCurve([0, E.A, 0, 1, 0])
        squares_to = {2, -2}
        for P in filter(None, curve):
            Q = curve(E.psi(affine(P)) or 0)
            squares_to &= {k for k in (2, -2) if affine(k * P) == E.psi(affine(Q))}
            images = E.images(P[0])
            assert all(map(any, images))
            assert [R.affine() for R in images] == [R[0] if R else None for R in (Q, Q - P, Q + P)]
        assert squares_to
    assert built


def test_unsuitable_fields_are_refused():
    with pytest.raises(InputError, match="is a square"):
        hasegawa_curve(9, 1)
    with pytest.raises(InputError, match="rational"):
        hasegawa_curve(-1, "s")
    with pytest.raises(RefusedError, match="inert"):
        reduce_modulo(hasegawa_curve(-1, 1), 13)
    with pytest.raises(RefusedError, match="denominator"):
        reduce_modulo(hasegawa_curve(-1, "1/7"), 7)


@pytest.mark.parametrize("twist", [False, True])
def test_psi_on_full_points_is_sages_isogeny(backend, twist):
    dh, points = XLineDH(FULL, backend=backend), FullPoints(FULL, twist=twist)

    def values(P):
        return to_value(P[0] / points.B), to_value(P[1] / points.B**2)

    lifts = [P for k in range(1, 12) if (P := points.lift((k, 1)))]
    assert len(lifts) > 2
    for P in lifts:
        assert dh.psi(*values(P), twist=twist) == values(points.psi(P))
    assert dh.psi(0, 0, twist=twist) is None
    with pytest.raises(RefusedError, match="does not lie"):
        dh.psi(*values(lifts[0]), twist=not twist)


def test_forerunners_square_to_minus_one_on_every_point():
    F, F_q = prime_field(29), quadratic_field(11)
    gls = GlsCurve(F_q(1), F_q(3), 1 + F_q.gen(), 11)
    for model in GlvCurve(F(2), F(12)), gls:
        E = sage_curve(model.curve)
        images = {P: E(model.endomorphism(affine(P)) or 0) for P in E}
        G = E.gens()[0]
        assert all(images[images[P]] == -P and images[P + G] == images[P] + images[G] for P in E)
    trace = _sage.EllipticCurve(prime_field(11), [1, 3]).trace_of_frobenius()
    assert sage_curve(gls.curve).order() == 10**2 + trace**2


@pytest.mark.parametrize("name", ["glv", "gls"])
def test_forerunners_multiply_as_sage_does(name, backend):
    forerunner, stream = Forerunner(name, backend=backend), Stream(name)
    p, degree, N, eigenvalue, generator = forerunner.example
    with _sage.without_primality_proofs():
        F = prime_field(p) if degree == 1 else quadratic_field(p)
        u = 2 + F.gen()
        E = _sage.EllipticCurve(F, [2, 0] if name == "glv" else [-3 * u**2, 44 * u**3])
        G = E([from_value(F, part) for part in generator])
        assert _sage.ZZ(N).is_pseudoprime() and not N * G
        for m in 0, 1, -1, eigenvalue, stream.below(N), -stream.below(N**2):
            expected = tuple(map(to_value, (m * G).xy())) if m else None
            assert forerunner.multiply(m, generator) == expected
            assert max(map(abs, forerunner.decomposition.decompose(m))) < 2**127
    assert forerunner.endomorphism(generator) == forerunner.multiply(eigenvalue, generator)
    assert forerunner.multiply(5, None) is None


def test_forerunners_refuse_bad_points():
    glv = Forerunner("glv")
    for point, message in ((1, 1), "not lie"), ((0, 0), "even order"), ((-1, 0), "not reduced"):
        with pytest.raises(RefusedError, match=message):
            glv.multiply(1, point)
    with pytest.raises(InputError, match="a point is"):
        glv.endomorphism(5)


def test_documented_costs():
    x = 3 + quadratic_field(31).gen()
    P, R = XPoint(x, x + 1), twisted_edwards.ExtendedPoint(x, x, x, x)
    for formula, arguments in (
        (smith.psi_x, (P, x, x)),
        (smith.psi_y, (x, x, x)),
        (smith.cross_term, (x, y_squared(x, x), x)),
        (smith.psi_neighbours, (x, P, x, x)),
        (twisted_edwards.extended_add, (R, R, x, x)),
        (twisted_edwards.to_x_line, (R,)),
    ):
        assert count(formula, *arguments) == documented_cost(formula), formula.__name__


def test_psi_is_the_slides_formula():
    p, i = 31, quadratic_field(31).gen()
    E = SmithCurve(7 + 29 * i, rho=8 * i, p=p)
    A, scale = E.A, E.A**p / E.A
    for x, y in (2 + i, 3 + 5 * i), (7 * i, 1 + i):
        n, d = scale * (x**2 + A * x + 1), -2 * x
        m = scale * (2 * x + A) * d + 2 * n
        y_image = -(E.B ** ((p - 1) // 2)) * y**p * m**p / (E.rho * d ** (2 * p))
        assert E.psi((x, y)) == (n**p / d**p, y_image)
