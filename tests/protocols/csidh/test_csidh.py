from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, LimitError
from isokat.families.csidh.oracle import textbook_action
from isokat.fields import prime_field, quadratic_field
from isokat.parameters import lookup
from isokat.parameters.families.csidh import csidh_parameters
from isokat.protocols import CSIDH
from isokat.protocols.csidh.keys import CurveWithTwoTorsion, TwoTorsionKey
from support.csidh import sage_curve, supersingular_coefficients, valid_coefficients

TOYS = ["csidh-toy", "heo-toy"]


def algorithms(name):
    heo = ["heo-exchange", "heo-compute"] if lookup(name).on_surface else []
    return [None, "castryck", "meyer-reith", *heo]


@pytest.mark.parametrize(
    ("key", "A"),
    [
        ((1, 0, 0), 158),
        ((-1, 0, 0), 261),
        ((0, 1, 0), 199),
        ((0, 0, 1), 75),
        ((2, 0, 0), 410),
        ((28, 0, 0), 158),
        ((0, 0, 0), 0),
        ((1, 1, 1), 6),
    ],
)
def test_known_answers_whatever_points_are_drawn(key, A, backend):
    for algorithm, seed in product(algorithms("csidh-toy"), range(5)):
        csidh = CSIDH("csidh-toy", backend=backend, algorithm=algorithm)
        assert csidh.action(0, key, seed=seed) == A


@pytest.mark.parametrize("name", TOYS)
def test_every_step_from_every_curve_is_sages(name):
    parameters = lookup(name)
    schemes = [
        CSIDH(name, backend=backend, algorithm=algorithm)
        for backend, algorithm in product(("native", "reference"), algorithms(name))
    ]
    for A, index, sign in product(valid_coefficients(parameters), range(3), (1, -1)):
        key = [sign * (i == index) for i in range(3)]
        expected = textbook_action(parameters, A, key)
        assert {csidh.action(A, key) for csidh in schemes} == {expected}


@pytest.mark.parametrize(("name", "valid"), [("csidh-toy", 27), ("heo-toy", 33)])
def test_every_coefficient_is_classified_as_paris_count_does(name, valid, backend):
    csidh = CSIDH(name, backend=backend)
    accepted = [A for A in range(csidh.parameters.p) if csidh.validate(A)]
    assert accepted == valid_coefficients(csidh.parameters)
    assert len(accepted) == valid


# Tiny primes, powers, odd and large cofactors, and the floor where there is also a surface.
SHAPES = [
    {"primes": [3]},
    {"primes": [3, 5]},
    {"primes": [3], "cofactor": 8},
    {"primes": [3], "cofactor": 128},
    {"primes": [3], "powers": 3},
    {"primes": [3, 5, 7], "cofactor": 8},
    {"primes": [3, 5], "cofactor": 16},
    {"primes": [5, 7], "cofactor": 12},
    {"primes": [3, 5], "powers": [2, 1]},
    {"primes": [3, 131]},
    {"primes": [3, 5, 7], "cofactor": 8, "start": 463},
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_other_shapes_on_every_kernel(shape, kernel):
    parameters = csidh_parameters("shape", **shape)
    csidh, reference = CSIDH(parameters), CSIDH(parameters, backend="reference")
    valid = valid_coefficients(parameters)
    assert [A for A in range(parameters.p) if csidh.validate(A)] == valid
    for A in valid:
        key = csidh.random_secret(seed=A)
        assert csidh.action(A, key) == reference.action(A, key)


@pytest.mark.parametrize("name", ["csidh-512", "heo-511"])
def test_every_method_and_kernel_at_full_size(name, kernel):
    key = CSIDH(name).random_secret(seed="full size")
    assert len({int(CSIDH(name, algorithm=a).public_key(key)) for a in algorithms(name)}) == 1


def test_a_full_size_key_is_sages():
    csidh = CSIDH("heo-511")
    key = [e if i % 6 == 0 else 0 for i, e in enumerate(csidh.random_secret(seed="sage"))]
    assert csidh.public_key(key) == textbook_action(csidh.parameters, csidh.parameters.start, key)


def test_a_4096_bit_prime_works(kernel):
    parameters = csidh_parameters("large", [3, 5, 7], cofactor=2**4077 * 81)
    assert parameters.p.bit_length() > 4032
    expected = CSIDH(parameters, backend="reference").public_key([1, 0, 1])
    assert CSIDH(parameters).public_key([1, 0, 1]) == expected


KEYS = st.lists(st.integers(-128, 127), min_size=3, max_size=3)


@given(st.sampled_from(TOYS), KEYS, KEYS)
def test_actions_compose(name, a, b):
    csidh = CSIDH(name)
    A, B, both = csidh.public_keys([a, b, [x + y for x, y in zip(a, b, strict=True)]])
    assert csidh.shared_secret(a, B) == csidh.shared_secret(b, A) == both
    assert csidh.shared_secrets([(a, B), (b, A)]) == [both, both]


def test_heos_three_key_forms_are_one_key(backend):
    csidh = CSIDH("heo-toy", backend=backend, algorithm="heo-exchange")
    alice, bob, p = (1, -2, 2), (2, 1, 0), 839
    A = CSIDH("heo-toy").public_key(alice)
    projective, affine = csidh.public_key(alice), csidh.public_key(alice, form="point")
    assert csidh.public_key(alice, form="curve") == int(projective) == int(affine) == A
    assert (affine.alpha**2 + A * affine.alpha + 1) % p == 0
    assert affine.alpha * projective.Z % p == projective.X
    for algorithm, key in product(algorithms("heo-toy"), (A, projective, affine)):
        peer = CSIDH("heo-toy", backend=backend, algorithm=algorithm)
        assert peer.shared_secret(bob, key) == CSIDH("heo-toy").public_key((3, -1, 2))


def test_both_backends_reach_the_same_projective_point():
    key = [1, -1] + [0] * 70 + [2]
    keys = [
        CSIDH("heo-511", backend=backend, algorithm="heo-exchange").public_key(key)
        for backend in ("native", "reference")
    ]
    assert vars(keys[0]) == vars(keys[1])


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (2, "singular"),
        (837, "singular"),
        (1, "ordinary"),
        (839 + 463, "unreduced"),
        (463 - 839, "unreduced"),
        (0, "on the floor"),
        (839 - 463, "orbit"),
        (CurveWithTwoTorsion(463, 2, 1), "root"),
        (CurveWithTwoTorsion(463, 0, 0), "root"),
        (TwoTorsionKey(0, 839), "not reduced"),
        (TwoTorsionKey(1, 839), "singular"),
        (TwoTorsionKey(5, 419), "another parameter set"),
    ],
)
def test_an_invalid_key_is_refused_with_its_cause(key, cause, backend):
    csidh = CSIDH("heo-toy", backend=backend)
    assert not csidh.validate(key)
    with pytest.raises(InvalidCurveError, match=cause):
        csidh.shared_secret([0, 0, 0], key)


def test_the_levels_of_the_surface_toy():
    assert len(supersingular_coefficients(839)) == 99


def test_sage_objects_go_in_and_come_out():
    csidh, F = CSIDH("csidh-toy"), prime_field(419)
    key = _sage.vector(_sage.ZZ, [1, 0, 0])
    curves = 158, _sage.ZZ(158), F(158), quadratic_field(419)(158), sage_curve(419, 158)
    assert [csidh.action(curve, key) for curve in curves] == [410] * 5
    assert csidh.curve(158) == sage_curve(419, 158)
    assert csidh.random_secret(seed=_sage.ZZ(1)) == csidh.random_secret(seed=1)
    for foreign in prime_field(839)(158), sage_curve(839, 158), sage_curve(419, 0, a4=2):
        assert not csidh.validate(foreign)


def test_secrets_fill_the_key_space():
    csidh = CSIDH("csidh-toy")
    keys = {csidh.random_secret(seed=seed) for seed in range(1500)}
    assert keys == set(product(range(-2, 3), repeat=3))
    assert CSIDH("csidh-512").random_secret() != CSIDH("csidh-512").random_secret()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: CSIDH("csidh-toy").public_key([1, 0]), InvalidKeyError, "2 exponents"),
        (lambda: CSIDH("csidh-toy").public_key([1, 0, 0.5]), InputError, "integer"),
        (lambda: CSIDH("csidh-toy").public_key("100"), InputError, "list of exponents"),
        (lambda: CSIDH("csidh-toy").public_key([2**200, 0, 0]), LimitError, "too long"),
        (lambda: CSIDH("csidh-toy").action("zero", [0, 0, 0]), InputError, "integer"),
        (lambda: CSIDH("csidh-toy", algorithm="heo-compute"), InputError, "two-torsion"),
        (lambda: CSIDH("csidh-toy").public_key([0] * 3, form="point"), InputError, "two-torsion"),
        (lambda: CSIDH("csidh-toy", algorithm="castrick"), InputError, "castryck"),
        (lambda: CSIDH("csidh-toy", backend="fast"), InputError, "native, reference"),
        (lambda: CSIDH("csidh-513"), InputError, "did you mean csidh-512"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
