import pytest

from isokat import _sage
from isokat.backends.field_loop import field_loop
from isokat.curves.costello_hisil import kernel_points
from isokat.curves.dummy_isogeny import isogeny_or_dummy, multiple_by_degree
from isokat.curves.elligator import candidates, elligator
from isokat.curves.image_curve import by_castryck_affine
from isokat.curves.simba import Batching
from isokat.curves.xline import DoublingConstants, montgomery_curve, x_point
from isokat.fields import count, prime_field
from isokat.parameters import lookup
from isokat.protocols import CSIDH
from isokat.reproduce.papers._csidh import isogeny_from_start
from support.costs import documented_cost


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_elligator_gives_a_point_on_each_side_for_every_input(name):
    csidh = CSIDH(name)
    p = csidh.parameters.p
    F = prime_field(p)
    for A in filter(csidh.validate, range(p)):
        curve = DoublingConstants(5 * F(A + 2), 5 * F(4))
        xs = [[P.affine() for P in elligator(curve, F(u))] for u in range(2, p - 1)]
        symbols = {tuple(pow(int(x**3 + A * x**2 + x), p // 2, p) for x in pair) for pair in xs}
        assert symbols == {(1, p - 1)}
        assert len({x for x, _ in xs}) == len({x for _, x in xs}) >= (p - 3) // 4


def test_elligator_costs_the_same_at_zero():
    F = prime_field(419)
    curves = [montgomery_curve(F, A) for A in (0, 6)]
    assert {count(candidates, curve, F(2)) for curve in curves} == {documented_cost(candidates)}
    assert len({count(elligator, curve, F(u)) for curve in curves for u in range(2, 20)}) == 1


@pytest.mark.parametrize("ell", [3, 5, 7])
def test_real_and_dummy_steps_against_sage(ell):
    F = prime_field(419)
    E, curve = _sage.EllipticCurve(F, [1, 0]), montgomery_curve(F, 0)
    other = x_point(F, 5)
    for P in (P for P in E.points() if P.order() % ell == 0 and P.order() % 2):
        K = P.order() // ell * P
        arguments = curve, x_point(F, K[0]), ell, [x_point(F, P[0]), other]
        same, [multiple, kept] = isogeny_or_dummy(*arguments, real=False)
        assert (same, kept) == (curve, other)
        assert multiple.affine() == ((ell * P)[0] if ell * P else None)
        image, [pushed, _] = isogeny_or_dummy(*arguments, real=True)
        assert image.affine() == {3: 158, 5: 199, 7: 75}[ell]
        E2 = _sage.EllipticCurve(F, [0, image.affine(), 0, 1, 0])
        order = 1 if pushed.is_infinity() else E2.lift_x(pushed.affine()).order()
        assert order == P.order() // ell


@pytest.mark.parametrize("ell", [3, 5, 7, 31, 587])
def test_documented_costs_and_the_affine_image_curve(ell):
    csidh = CSIDH("csidh-512")
    curve, P, kernel = isogeny_from_start(csidh.parameters, ell)
    sizes = {"d": ell // 2, "t": ell.bit_length(), "w": ell.bit_count()}
    assert count(by_castryck_affine, curve.affine(), kernel) == documented_cost(
        by_castryck_affine, **sizes
    )
    for n in 1, 2:
        arguments = curve, kernel[0], ell, [P] * n
        costs = {count(isogeny_or_dummy, *arguments, real=real) for real in (True, False)}
        assert costs == {documented_cost(isogeny_or_dummy, n=n, **sizes)}
    if ell > 3:
        assert count(multiple_by_degree, kernel, curve) == documented_cost(multiple_by_degree)


def test_the_affine_image_curve_on_every_toy_curve():
    csidh, F = CSIDH("csidh-toy"), prime_field(419)
    for A in filter(csidh.validate, range(419)):
        E = _sage.EllipticCurve(F, [0, A, 0, 1, 0])
        for ell in 3, 5, 7:
            K = next(K for x in F if E.is_x_coord(x) and (K := 420 // ell * E.lift_x(x)))
            kernel = kernel_points(x_point(F, K[0]), ell, montgomery_curve(F, A))
            key = [int(ell == prime) for prime in (3, 5, 7)]
            assert by_castryck_affine(F(A), kernel).affine() == csidh.action(A, key)


def test_batches_take_turns_skip_finished_primes_and_merge():
    left, rounds = {3: 3, 5: 1, 7: 3, 11: 3, 13: 0}, []
    for S in Batching(3, 2, (11, 7, 5, 3, 13)).rounds(left):
        rounds.append(S)
        for ell in S:
            left[ell] -= 1
    assert rounds == [[11, 3], [7], [5], [11, 3], [7], [11, 7, 3]]


def test_the_timed_field_loops_compute_what_they_say():
    p, x = lookup("heo-511").p, 3**300
    run = field_loop(p)
    assert run("add", x, 5) == 6 * x % p
    assert run("subtract", x, 5) == -4 * x % p
    assert run("multiply", x, 5) == pow(x, 6, p)
    assert run("square", x, 5) == pow(x, 32, p)
    assert run("root", x, 1) == pow(x, (p + 1) // 4, p)
