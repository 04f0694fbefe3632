"""The key exchange, Elligator 2, and users' parameter sets."""

from collections import Counter
from itertools import product

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidKeyError, IsokatError, LimitError, RefusedError
from isokat.fields import encode, prime_field, quadratic_field, to_value
from isokat.parameters import from_definition, lookup
from isokat.protocols.xline.scheme import ALGORITHMS, KEY_METHODS, XLineDH

FULL, TOY = lookup("chs-127"), lookup("chs-toy")


@pytest.mark.parametrize("algorithm", [None, *ALGORITHMS])
def test_keys_are_sages_multiples(backend, algorithm):
    dh = XLineDH(FULL, backend=backend, algorithm=algorithm)
    G = dh.curve().lift_x(dh.curve().base_field()(2))
    alice, bob = dh.random_secret(seed=1), dh.random_secret(seed=2, form="pair")
    assert len(alice) == 32 and [part.bit_length() for part in bob] == [128, 128]
    m, n = int.from_bytes(alice, "little"), bob[0] + bob[1] * FULL.decomposition.eigenvalue
    A, B = dh.public_keys([alice, bob])
    assert (encode((m * G)[0], 16), encode((n * G)[0], 16)) == (A, B)
    assert dh.shared_secret(alice, B) == dh.shared_secret(bob, A) == encode((m * n * G)[0], 16)
    for method in KEY_METHODS:
        assert [dh.public_key(secret, method=method) for secret in (alice, bob)] == [A, B]


def xline_parameters(name, p, s, **optional):
    return from_definition({"family": "xline", "name": name, "p": p, "s": s, **optional})


def test_each_key_method_for_every_small_secret(backend):
    dh = XLineDH(TOY, backend=backend)
    for method in KEY_METHODS:
        for m in range(1, TOY.N):
            assert dh.public_key(m, method=method) == bytes(dh.ladder(m, TOY.base))
        with pytest.raises(InvalidKeyError, match="the secret is 0"):
            dh.public_key(TOY.N, method=method)


def test_the_parties_agree_from_any_x_though_the_ladder_differs():
    dh = XLineDH(TOY)
    xs = list(product(range(31), repeat=2))
    assert all(dh.endo(5, dh.endo(77, x)) == dh.endo(77, dh.endo(5, x)) for x in xs)
    assert sum(dh.endo(5, x) != dh.ladder(5, x) for x in xs) > len(xs) // 3


def test_random_secrets_are_seeded_and_usable():
    dh = XLineDH(TOY)
    assert dh.random_secret(seed="a") == dh.random_secret(seed="a") != dh.random_secret(seed="b")
    assert XLineDH(FULL).random_secret() != XLineDH(FULL).random_secret()
    for form in "scalar", "pair":
        assert len(set(dh.public_keys(dh.random_secret(k, form=form) for k in range(2000)))) == 113


def test_validation_accepts_all_keys_but_those_of_low_order():
    dh = XLineDH(TOY)
    for x in product(range(32), repeat=2):
        assert dh.validate(bytes(x)) == (31 not in x and dh.ladder(4, x) is not None)
    assert not dh.validate(bytes(3)) and dh.require_valid(bytes([2, 5])) == (2, 5)


def test_a_batch_of_exchanges():
    dh = XLineDH(TOY)
    assert dh.shared_secrets(zip((2, 3), dh.public_keys((5, 7)), strict=True)) == [
        bytes(dh.ladder(m, TOY.base)) for m in (10, 21)
    ]


def test_sage_values_are_accepted():
    dh = XLineDH(FULL)
    F = dh.curve().base_field()
    P, expected = dh.curve().lift_x(F(2)), dh.ladder(5, (2, 0))
    for x in 2, _sage.ZZ(2), prime_field(FULL.p)(2), F(2), [_sage.ZZ(2), 0], P:
        assert dh.ladder(_sage.ZZ(5), x) == dh.endo(_sage.ZZ(5), x) == expected
    assert dh.ladder(1, 3 + 4 * F.gen()) == (3, 4)
    assert dh.endo(5, 0 * P) is None
    assert dh.shared_secret(_sage.ZZ(5), P) == dh.public_key(5)
    assert dh.ladder(5 + FULL.N * 10**5000, P) == expected


BASE_KEY = encode((2, 0), 16)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda dh: dh.shared_secret(5, BASE_KEY[:-1]), InvalidKeyError, "wrong length"),
        (lambda dh: dh.shared_secret(bytes(33), BASE_KEY), InvalidKeyError, "wrong length"),
        (lambda dh: dh.shared_secret(5, encode((2, FULL.p), 16)), InvalidKeyError, "not reduced"),
        (lambda dh: dh.shared_secret(5, bytes(32)), InvalidKeyError, "low order"),
        (lambda dh: dh.shared_secret(5, None), InvalidKeyError, "low order"),
        (lambda dh: dh.shared_secret(0, BASE_KEY), InvalidKeyError, "the secret is 0"),
        (lambda dh: dh.shared_secret(5, BASE_KEY.hex()), InputError, "fromhex"),
        (lambda dh: dh.public_keys(BASE_KEY), InputError, "secrets must be a list"),
        (lambda dh: dh.public_key(1.5), InputError, "must be an integer"),
        (lambda dh: dh.public_key(1, method="edward"), InputError, "did you mean edwards"),
        (lambda dh: dh.random_secret(form="pairs"), InputError, "did you mean pair"),
        (lambda dh: dh.ladder(1, (FULL.p, 0)), RefusedError, "not reduced"),
        (lambda dh: dh.endo(1, -1), RefusedError, "not reduced"),
        (lambda dh: dh.endo(1, (1, 2, 3)), InputError, "real, imaginary"),
        (lambda dh: dh.endo(1, 2, algorithm="ladder"), InputError, "unknown algorithm"),
        (lambda dh: dh.endo(1, quadratic_field(31).gen()), InputError, "another field"),
        (lambda dh: dh.endo(1, prime_field(31)(2)), InputError, "another field"),
        (lambda dh: dh.endo(1, dh.curve().quadratic_twist()(0)), InputError, "another curve"),
        (lambda dh: dh.chain(2**128, 1, 2), LimitError, "128 bits"),
        (lambda dh: XLineDH("csidh-toy"), InputError, "family .*, not xline"),
        (lambda dh: XLineDH(FULL, algorithm="prak"), InputError, "did you mean prac"),
    ],
)
def test_bad_input_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call(XLineDH(FULL))


def test_low_orders_are_exactly_those_refused():
    dh = XLineDH(TOY)
    assert set(dh.low_order_xs) == {
        x for x in product(range(31), repeat=2) if dh.ladder(4, x) is None
    }


@pytest.mark.parametrize("twist", [False, True])
def test_elligator_for_every_r_and_point(backend, twist):
    dh, F = XLineDH(TOY, backend=backend), quadratic_field(31)
    A = F(7 + 29 * F.gen())
    B, n = 12 / A if twist else F(1), next(k + F.gen() for k in F if not (k + F.gen()).is_square())
    images = {to_value(r): dh.elligator(r, twist=twist) for r in F}
    assert Counter(Counter(images.values()).values()) == {2: 480, 1: 1}
    for x in F:
        for y in ((x**3 + A * x**2 + x) / B).sqrt(all=True, extend=False):
            point = to_value(x), to_value(y)
            if point in images.values():
                assert images[dh.elligator_inverse(x, y, twist=twist)] == point
                assert (-n * x * (x + A)).is_square()
                del images[dh.elligator_inverse(x, y, twist=twist)]
            else:
                with pytest.raises(RefusedError, match="no representative"):
                    dh.elligator_inverse(x, y, twist=twist)
    assert len(images) == 480  # each image was a point of the curve, and gave up one of r and -r


def test_a_public_key_can_be_hidden():
    dh = XLineDH(FULL)
    x, _ = dh.elligator((12345, 678))
    assert dh.elligator(dh.elligator_inverse(encode(x, 16)))[0] == x
    with pytest.raises(RefusedError, match="does not lie on the twist"):
        dh.elligator_inverse(x, twist=True)


def test_the_built_in_sets_are_derived_from_p_and_s():
    assert xline_parameters("a", 31, 2).entries() == TOY.entries()
    assert xline_parameters("b", FULL.p, FULL.s, u=FULL.u).entries() == FULL.entries()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"p": 43}, "7 modulo 8"),
        ({"p": 39}, "composite"),
        ({"p": 2**521 - 1}, "limit"),
        ({"s": 31}, "between 1 and"),
        ({"s": 4}, "no Montgomery form"),
        ({"s": 1}, "A a square"),
        ({"s": 3}, "for primes"),
        ({"A": [7, 2]}, "does not satisfy"),
        ({"A": [7]}, "real, imaginary"),
        ({"u": 1}, "wrong sign"),
        ({"u": 0}, "for primes"),
        ({"base": [2, 0]}, "no base point"),
        ({"p": FULL.p, "s": FULL.s}, "u must be given"),
        ({"t": 1}, "unknown key"),
    ],
)
def test_unsuitable_sets_are_refused(arguments, message):
    with pytest.raises(IsokatError, match=message):
        xline_parameters("mine", **({"p": 31, "s": 2} | arguments))
