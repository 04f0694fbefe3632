import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, LimitError
from isokat.base.standing import Standing
from isokat.checks import supersingularity
from isokat.checks.primality import check_prime, lucas_witness
from isokat.checks.supersingularity import division_polynomial, supersingularity_checks
from isokat.fields import prime_field, quadratic_field
from isokat.parameters import lookup


@pytest.mark.parametrize(
    ("field", "p", "tests"),
    [(prime_field, p, 5) for p in (11, 23, 47, 59, 127, 191)]
    + [(quadratic_field, 19, 4), (quadratic_field, 11, 4)],
)
def test_every_test_agrees_with_sage_on_every_curve(field, p, tests):
    F = field(p)
    for A in (A for A in F if A**2 != 4):
        truth = _sage.EllipticCurve(F, [0, A, 0, 1, 0]).trace_of_frobenius() % p == 0
        assert [c.passed for c in supersingularity_checks(A)] == [truth] * tests, A


@pytest.mark.parametrize(("p", "expected"), [(419, 27), (839, 99)])
@pytest.mark.parametrize("test", ["by_point_order", "by_isogeny_walk", "by_pari"])
def test_the_toy_fields_have_the_known_number_of_curves(p, expected, test):
    run = getattr(supersingularity, test)
    assert sum(run(A).passed for A in prime_field(p) if A**2 != 4) == expected


@pytest.mark.parametrize(
    ("p", "k"), [(2, 4), (3, 3), (5, 3), pytest.param(13, 4, marks=pytest.mark.slow)]
)
def test_larger_fields(p, k):
    """Over F_13^4, every j of F_13^2 is met, and some of the others."""
    F = _sage.GF((p, k), "t")
    for j in [j for j in F if j ** (p * p) == j] + [F.gen() + n for n in range(p)]:
        E = _sage.EllipticCurve(j=j).change_weierstrass_model(F.gen(), 1, 1, F.gen())
        tests = [supersingularity.by_isogeny_walk, supersingularity.by_division_polynomial]
        checks = supersingularity_checks(E) if k * p < 20 else [test(E) for test in tests]
        assert {c.passed for c in checks} == {E.trace_of_frobenius() % p == 0}, j


def test_a_supersingular_j_outside_the_prime_field_in_a_field_of_degree_four():
    F = _sage.GF((37, 4), "t")
    for j in F["Y"]([31, 31, 1]).roots(multiplicities=False):
        assert [c.passed for c in supersingularity_checks(_sage.EllipticCurve(j=j))] == [True] * 3


def test_one_point_killed_by_p_plus_1_is_no_proof():
    A = prime_field(419)(407)
    assert supersingularity.order_witness(A) == (3, None)
    assert "448 points" in supersingularity.by_counting(A).evidence


def test_full_size_over_both_fields():
    F = prime_field(lookup("csidh-512").p)
    assert all(supersingularity_checks(F(6)))
    assert not any(supersingularity_checks(F(3)))
    K = quadratic_field(2**216 * 3**137 - 1)
    root = K(32).sqrt()
    neighbour = 2 - 4 * ((root - 6) / 2) ** 2  # 2-isogenous to A = 6
    assert all(supersingularity_checks(neighbour))
    assert not any(supersingularity_checks(K.gen() + 6))


def test_only_a_pass_of_the_division_polynomial_is_probable():
    F = prime_field(419)
    assert supersingularity.by_division_polynomial(F(158)).standing is Standing.PROBABLE
    assert supersingularity.by_division_polynomial(F(1)).standing is Standing.PROVED


def test_division_polynomials_are_sages():
    F = prime_field(839)
    E = _sage.EllipticCurve(F, [0, 17, 0, 1, 0])
    for n in range(1, 40):
        expected = E.division_polynomial(n, x=F(5), two_torsion_multiplicity=0)
        assert division_polynomial(n, F(17), F(5)) == expected


def test_what_the_tests_do_not_cover_is_refused():
    with pytest.raises(InvalidCurveError, match="singular"):
        supersingularity_checks(prime_field(419)(2))
    for A in 6, _sage.ZZ(6), _sage.Zmod(49)(3):
        with pytest.raises(InputError, match="element of a finite field"):
            supersingularity_checks(A)
    with pytest.raises(InputError, match="Montgomery model"):
        supersingularity.by_point_order(_sage.EllipticCurve(prime_field(11), [1, 4]))
    with pytest.raises(InputError, match="p > 3"):
        supersingularity.by_isogeny_walk(prime_field(3)(0))
    with pytest.raises(InputError, match="over F_p"):
        supersingularity.by_point_order(quadratic_field(11)(0))
    with pytest.raises(LimitError):
        supersingularity.by_counting(prime_field(2**20 + 7)(0))


def test_the_lucas_test_proves_primes_and_no_composite():
    proved = [n for n in range(5, 400) if lucas_witness(n) is not None]
    assert proved == list(_sage.prime_range(5, 400))
    assert all(lucas_witness(n) is None for n in (561, 5777, 10877, 2**67 - 1))


def test_primality_by_each_route():
    assert check_prime(lookup("ctidh-2048").p).method == "N + 1 test"
    assert (check_prime(2**255 - 19).method, check_prime(2**255 - 19).passed) == (
        "PARI's isprime",
        True,
    )
    assert [n for n in range(-3, 12) if check_prime(n)] == [2, 3, 5, 7, 11]
