"""Our Sage objects lie in the user's field, however and whenever it is made."""

from itertools import product

import pytest

from isokat import _sage
from isokat.base.integers import next_prime
from isokat.fields import prime_field, quadratic_field
from support.running import run_python

MODULUS = [1, 0, 1]


def proofs(flag):
    return _sage.WithProof("arithmetic", flag)


def primes_from(n):
    while True:
        if (n := next_prime(n)) % 4 == 3:
            yield n


UNUSED_PRIMES = primes_from(2**70)


def by_extension(p):
    return _sage.GF(p).extension(_sage.PolynomialRing(_sage.GF(p), "t")(MODULUS), "i")


SPELLINGS = [
    (prime_field, lambda p: _sage.GF(p)),
    (prime_field, lambda p: _sage.FiniteField((p, 1), "a")),
    (prime_field, lambda p: _sage.GF(p, proof=False)),
    (prime_field, lambda p: _sage.GF(p, check_prime=False)),
    (quadratic_field, lambda p: _sage.GF(p**2, "i", modulus=MODULUS)),
    (quadratic_field, lambda p: _sage.GF((p, 2), names=("i",), modulus=MODULUS, proof=False)),
    (quadratic_field, lambda p: _sage.GF(p**2, "i", MODULUS, proof=True)),
    (quadratic_field, lambda p: _sage.GF(p**2, "i", MODULUS, check_irreducible=False)),
    (quadratic_field, by_extension),
]


@pytest.mark.parametrize(("ours", "theirs"), SPELLINGS)
def test_each_spelling_before_and_after_under_each_flag(ours, theirs):
    for user_first, first_flag, second_flag in product((True, False), repeat=3):
        p, calls = next(UNUSED_PRIMES), [_sage.without_primality_proofs()(ours), theirs]
        with proofs(first_flag):
            first = calls[user_first](p)
        with proofs(second_flag):
            assert calls[not user_first](p) is first


@pytest.mark.parametrize(("ours", "theirs"), [SPELLINGS[0], SPELLINGS[4]])
def test_the_copies_that_sage_makes_after_a_change_of_flag_are_passed_over(ours, theirs):
    p = next(UNUSED_PRIMES)
    E = _sage.EllipticCurve(theirs(p), [1, 0])
    with proofs(False):
        E.lift_x(E.base_field()(0)), E.base_field().extension(2, "w")
        assert ours(p) is E.base_field()


def test_a_copy_is_passed_over_where_the_user_has_no_curve():
    p = next(UNUSED_PRIMES)
    F = _sage.GF(p**2, "i", MODULUS)
    with proofs(False):
        _sage.EllipticCurve(F, [1, 0]).random_point()
        _sage.EllipticCurve._cache.clear()
        assert quadratic_field(p) is F


def test_of_two_fields_of_the_users_the_flag_picks_one():
    p, fields = next(UNUSED_PRIMES), {}
    for flag in True, False:
        with proofs(flag):
            fields[flag] = _sage.GF(p**2, "i", MODULUS)
    for flag in True, False:
        with proofs(flag):
            assert _sage.without_primality_proofs()(quadratic_field)(p) is fields[flag]


@pytest.mark.parametrize(
    "flags", [(True, True), pytest.param((True, False), marks=pytest.mark.slow)]
)
def test_every_schemes_objects_lie_in_a_field_that_was_made_first(flags):
    code = f"""
from isokat import _sage
from isokat.parameters import lookup
from isokat.protocols import *

def sidh(s):
    key = s.public_key("a", 3)
    return [s.basis("b")[0].curve(), s.curve("a", key), s.isogeny("a", 3).codomain()]

for kind, name, degree, curves in (
    (SIDH, "sidh-toy", 2, sidh),
    (SIDH, "sidh-p434", 2, lambda s: [s.basis("a")[0].curve()]),
    (ESIDH, "esidh-toy", 2, sidh),
    (XLineDH, "chs-toy", 2, lambda s: [s.endomorphism().domain(), s.curve()]),
    (XLineDH, "chs-127", 2, lambda s: [s.point(s.parameters.base).curve()]),
    (CSIDH, "csidh-toy", 1, lambda s: [s.isogeny(0, [1, 0, 0]).codomain()]),
    (CSIDH, "csidh-512", 1, lambda s: [s.curve(0)]),
):
    p = lookup(name).p
    with _sage.WithProof("arithmetic", {flags[0]}):
        F = _sage.GF(p**2, "i", modulus=[1, 0, 1]) if degree == 2 else _sage.GF(p)
    with _sage.WithProof("arithmetic", {flags[1]}):
        print(all(E == _sage.EllipticCurve(F, E.a_invariants()) for E in curves(kind(name))))
"""
    outcome = run_python(code)
    assert outcome.out.split() == ["True"] * 7, outcome.err
