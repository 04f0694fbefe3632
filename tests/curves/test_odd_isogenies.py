"""Every way to the image curve against our Velu, and our Velu against Sage's isogenies."""

import pytest

from isokat import _sage
from isokat.backends.line import prime_line
from isokat.curves import costello_hisil, image_curve, square_root_velu, tweaked, two_torsion, velu
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.curves.xline import Coefficient, XPoint, montgomery_curve, x_point
from isokat.fields import prime_field
from isokat.parameters import lookup
from support.csidh import point_of_order, sage_curve, supersingular_coefficients, x_of


def plain(P):
    return (P[0], P[1]) if P else None


def velu_image(E, K):
    """Return our Velu's image, having checked that it is Sage's."""
    curve = WeierstrassCurve(E.a2(), E.a4(), E.a6())
    image = velu.image_curve(curve, velu.cyclic_kernel(curve, plain(K)))
    with _sage.without_primality_proofs():
        theirs = E.isogeny(K).codomain()
    assert image == (theirs.a2(), theirs.a4(), theirs.a6())
    return image


def all_methods(p, A, ell):
    """Return each method's coefficient, and Velu's."""
    F, E = prime_field(p), sage_curve(p, A)
    K, a = point_of_order(E, ell), F(A)
    curve, coefficient = montgomery_curve(F, A), Coefficient(5 * a, F(5))
    kernel = costello_hisil.kernel_points(XPoint(3 * K[0], F(3)), ell, curve)
    h = square_root_velu.kernel_polynomial(a, K[0], ell)
    found = {
        "affine": costello_hisil.theorem_1(a, F(1), [R.affine() for R in kernel])[0],
        "projective": image_curve.by_theorem_1(coefficient, kernel).affine(),
        "castryck": image_curve.by_castryck(coefficient, kernel).affine(),
        "meyer-reith": image_curve.by_meyer_reith(curve, kernel).affine(),
        "square root": square_root_velu.image_coefficient(a, h, ell),
        "native": F(prime_line(p, "native").odd_isogeny(A, ell, int(K[0]), [])[0]),
    }
    with _sage.without_primality_proofs():
        lifts = (E.lift_x(F(x)) for x in range(2, p) if E.is_x_coord(x))
        P = next(P for P in lifts if x_of(ell * P) and x_of(2 * ell * P))
    triple = (x_point(F, R[0]) for R in (2 * P, P, P))
    found["differential"] = image_curve.by_differential(*triple, kernel).affine()
    if (a**2 - 4).is_square():
        T = x_point(F, two_torsion.two_torsion_x(a))
        image, pushed = image_curve.by_two_torsion(T, kernel)
        found["two-torsion"] = image.affine()
        found["two-torsion constants"] = two_torsion.constants_from_two_torsion(pushed).affine()
    return found, velu_image(E, K).montgomery_coefficients()


@pytest.mark.parametrize("p", [419, 839])
def test_all_methods_agree_on_every_toy_curve(p):
    for A in supersingular_coefficients(p):
        for ell in 3, 5, 7, 15 if A % 4 else 35:
            found, by_velu = all_methods(p, A, ell)
            [image] = set(found.values())
            assert image in by_velu


@pytest.mark.parametrize(("name", "ell"), [("csidh-512", 587), ("heo-511", 27), ("heo-511", 373)])
def test_all_methods_agree_at_full_size(name, ell):
    parameters = lookup(name)
    found, by_velu = all_methods(parameters.p, parameters.start, ell)
    [image] = set(found.values())
    assert image in by_velu
    assert ("two-torsion" in found) == parameters.on_surface


@pytest.mark.parametrize("ell", [2, 3, 4, 7, 12])
def test_velus_map_is_sages_for_every_point(ell):
    E = sage_curve(419, 6)
    K = next(P for P in E.points() if P.order() == ell)
    curve, theirs = WeierstrassCurve(E.a2(), E.a4(), E.a6()), E.isogeny(K)
    kernel = velu.cyclic_kernel(curve, plain(K))
    velu_image(E, K)
    for P in E.points():
        assert velu.image_point(curve, kernel, plain(P)) == plain(theirs(P))


@pytest.mark.parametrize("ell", [3, 5, 7, 35])
def test_each_evaluation_is_sages_isogeny_for_every_point(ell, backend):
    F, E = prime_field(419), sage_curve(419, 6)
    K, points = point_of_order(E, ell), E.points()
    xs = [int(P[0]) if P else None for P in points]
    A, images = prime_line(419, backend).odd_isogeny(6, ell, int(K[0]), xs)
    theirs = E.isogeny(K, codomain=sage_curve(419, A))
    assert images == [x_of(theirs(P)) for P in points]

    kernel = [(i * K)[0] for i in range(1, ell // 2 + 1)]
    h = square_root_velu.kernel_polynomial(F(6), K[0], ell)
    a, b = costello_hisil.theorem_1(F(6), F(1), kernel)
    for P, image in zip(points[1:], images[1:], strict=True):
        assert square_root_velu.image_x(P[0], h, ell) == image
        if image is not None:
            x, y = costello_hisil.theorem_1_map(P[0], P[1], kernel)
            assert (x, b * y**2) == (image, x**3 + a * x**2 + x)


def test_an_index_system_reaches_each_odd_multiple_once():
    for ell in range(3, 700, 2):
        giant, baby, rest = square_root_velu.index_system(ell)
        sums = [i + sign * j for i in giant for j in baby for sign in (1, -1)]
        assert sorted([*sums, *rest]) == list(range(1, ell - 1, 2))


def test_the_two_torsion_method_on_every_tweaked_curve():
    p, F = 839, prime_field(839)
    surface = [a for a in range(p) if _sage.pari.ellinit([0, a, 0, -1, 0], p).ellcard() == p + 1]
    assert len(surface) == 33
    for a in surface:
        E = sage_curve(p, a, a4=-1)
        alpha = ((F(a) ** 2 + 4).sqrt() - a) / 2
        for ell in 3, 5, 7:
            K = point_of_order(E, ell)
            kernel = tweaked.kernel_points(x_point(F, K[0]), ell, Coefficient(F(2 * a), F(2)))
            assert [R.affine() for R in kernel] == [(i * K)[0] for i in range(1, ell // 2 + 1)]
            image, _ = tweaked.by_two_torsion(x_point(F, alpha), kernel)
            a2, a4, a6 = velu_image(E, K)
            by_velu = _sage.EllipticCurve(F, [0, a2, 0, a4, a6])
            assert sage_curve(p, image.affine(), a4=-1).is_isomorphic(by_velu)


def test_a_floor_curve_has_no_two_torsion_point():
    with pytest.raises(ValueError, match="no rational two-torsion"):
        two_torsion.two_torsion_x(prime_field(419)(0))
