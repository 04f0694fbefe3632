import json
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.base.errors import InputError, InvalidKeyError, IsokatError, RefusedError
from isokat.base.randomness import Stream
from isokat.families.sidh import oracle as sidh_oracle
from isokat.families.sidh.cases.validation import ORDINARY_BASES, spoilt_keys
from isokat.families.sidh.checks import exchange_check
from isokat.fields import quadratic_field, to_value
from isokat.parameters import from_definition, lookup
from isokat.parameters.families import esidh, sidh
from isokat.parameters.families.sidh import other_side
from isokat.protocols.sidh.esidh import ESIDH
from isokat.protocols.sidh.keys import decode_public
from isokat.protocols.sidh.scheme import ALGORITHMS, SIDH
from isokat.protocols.sike import SIKE
from support.paths import shared_data

ALL_SETS = [*sidh.SETS, *esidh.SETS]


@pytest.mark.parametrize("parameters", ALL_SETS, ids=lambda parameters: parameters.name)
def test_both_sides_agree(parameters):
    scheme = SIDH(parameters)
    alice, bob = (scheme.random_secret(side, seed=1) for side in "ab")
    A, B = scheme.public_key("a", alice), scheme.public_key("b", bob)
    assert scheme.shared_secret("a", alice, B) == scheme.shared_secret("b", bob, A)
    assert not scheme.validate("b", A)
    assert not scheme.validate("a", B)


@pytest.mark.parametrize(
    "name", ["sidh-p434", pytest.param("sike-p610", marks=pytest.mark.slow), "esidh-p443"]
)
def test_an_exchange_matches_sages_isogenies(name):
    assert all(exchange_check(lookup(name), "native"))


@pytest.mark.parametrize(
    ("name", "side", "stride"),
    [
        ("sidh-toy", "a", 1),
        ("sidh-toy", "b", 1),
        ("esidh-toy", "a", 1),
        ("esidh-toy", "b", 13),
        pytest.param("esidh-toy", "b", 1, marks=pytest.mark.slow),
    ],
)
@_sage.without_primality_proofs()
def test_every_toy_key_matches_sages_isogenies(name, side, stride):
    scheme, other = SIDH(name), other_side(side)
    toy, peer = scheme.parameters, scheme.random_secret(other, seed=0)
    secrets = list(product(*map(range, toy.side(side).orders)))[::stride]
    received, points = scheme.public_key(other, peer), sidh_oracle.textbook_key(toy, other, peer)
    publics = scheme.public_keys(side, secrets)
    shared = scheme.shared_secrets(side, [(secret, received) for secret in secrets])
    assert shared == scheme.shared_secrets(other, [(peer, public) for public in publics])
    for secret, public, j in zip(secrets, publics, shared, strict=True):
        key = sidh_oracle.textbook_key(toy, side, secret)
        assert sidh_oracle.is_same_key(key, decode_public(public, toy))
        assert j == sidh_oracle.textbook_shared_secret(toy, side, secret, points)


def test_the_oracle_tells_keys_apart():
    toy = lookup("sidh-toy")
    public = decode_public(SIDH(toy).public_key("b", 4), toy)
    assert not sidh_oracle.is_same_key(sidh_oracle.textbook_key(toy, "b", [5]), public)


def authors_scalars(case, stated):
    """Read the odd key as the authors' ladder does: each half is a two's-complement number."""
    data, offset = bytes.fromhex(case["sk_b"]), stated["key_5_offset"]
    for ell, half in (3, data[:offset]), (5, data[offset:]):
        bits = stated[f"key_{ell}_signed_bits"]
        n = int.from_bytes(half, "little") % 2**bits
        yield (n - (n >> bits - 1 << bits)) % ell ** stated[f"e{ell}"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["eSIDHp443", "eSIDHp765"])
def test_the_authors_exchanges(backend, name, algorithm):
    stated = json.loads(shared_data("sidh-parameters.json").read_text())["parameter_sets"][name]
    cases = json.loads(shared_data("esidh-cases.json").read_text())["cases"][name]
    scheme = ESIDH(name, backend=backend, algorithm=algorithm)
    for case in cases if backend == "native" else cases[:1]:
        alice = int.from_bytes(bytes.fromhex(case["sk_a"]), "little")
        bob = tuple(authors_scalars(case, stated))
        assert (alice, *bob) == tuple(int(case[key]) for key in ("n2", "n3", "n5"))
        A, B = scheme.public_key("a", alice), scheme.public_key("b", bob)
        assert (A.hex(), B.hex()) == (case["pk_a"], case["pk_b"])
        assert scheme.shared_secret("a", alice, B).hex() == case["shared"]
        assert scheme.shared_secret("b", bob, A).hex() == case["shared"]


@pytest.mark.parametrize("name", ["SIKEp434", "SIKEp503", "SIKEp610", "SIKEp751"])
def test_the_bases_are_the_published_ones(name):
    stated = json.loads(shared_data("sidh-parameters.json").read_text())["parameter_sets"][name]
    ours = lookup(name)
    for basis, key in (ours.basis_a, "basis_2"), (ours.basis_b, "basis_3"):
        assert basis == tuple(tuple(map(int, stated[key][x])) for x in ("xP", "xQ", "xR"))
    assert (ours.key_bits, ours.key_bytes) == (stated["key_3_bits"], stated["key_3_bytes"])
    assert f"PQCkemKAT_{ours.lengths['sk']}.rsp" == stated["kat_file"]


@pytest.mark.parametrize(("name", "side"), list(product(["sidh-p610", "esidh-p443"], "ab")))
def test_lanes_do_not_affect_each_other(kernel, name, side):
    scheme, other = SIDH(name), other_side(side)
    orders = scheme.parameters.side(side).orders
    secrets = [scheme.random_secret(side, seed) for seed in range(8)]
    secrets[2:2] = [0] * len(orders), [order - 1 for order in orders]
    publics = [scheme.public_key(side, secret) for secret in secrets]
    assert scheme.public_keys(side, secrets) == publics
    pairs = [(scheme.random_secret(other, seed), key) for seed, key in enumerate(publics[1:4])]
    assert scheme.shared_secrets(other, pairs) == [scheme.shared_secret(other, *x) for x in pairs]


def test_the_crt_recipe():
    scheme = ESIDH("esidh-p443")
    side, A = scheme.parameters.side("b"), scheme.public_key("a", 12345)
    keys = [scheme.random_crt_key(seed) for seed in range(900)]
    assert all(key.n35 == side.crt_lift(key.secret) for key in keys)
    assert sum(key.n3 % 3 == 0 for key in keys) / 900 == pytest.approx(5 / 9, abs=0.05)
    uniform = Counter(scheme.random_secret("b", seed)[0] % 3 for seed in range(900))
    assert uniform[0] / 900 == pytest.approx(1 / 3, abs=0.05)
    B = scheme.public_key("b", keys[0].secret)
    assert scheme.shared_secret("b", keys[0].secret, A) == scheme.shared_secret("a", 12345, B)
    with pytest.raises(InvalidKeyError, match="prime to 5"):
        scheme.crt_key(10, 1)


CAUSES = {
    "WrongLength": "wrong length",
    "Unreduced": "unreduced",
    "ZeroPoint": "x = 0",
    "Singular": "singular curve",
    "Ordinary": "ordinary curve",
    "SwappedHalves": "ordinary curve",
    "WrongTwist": "wrong twist",
    "Dependent": "dependent points",
    "WrongOrder": "wrong order",
}


@pytest.mark.parametrize(
    ("name", "backend"),
    [("sidh-p434", "reference"), ("sidh-p610", "native"), ("esidh-p443", "native")],
)
@pytest.mark.parametrize("side", ["a", "b"])
def test_each_refusal_names_its_cause(name, backend, side):
    scheme, other = SIDH(name, backend=backend), other_side(side)
    valid, spoilt = spoilt_keys(SIDH(name), side, Stream("causes"))
    assert {flag for _, _, flag in spoilt} == set(CAUSES)
    secret = scheme.random_secret(other, seed=0)
    for _, public, flag in spoilt:
        with pytest.raises(RefusedError, match=CAUSES[flag]):
            scheme.shared_secrets(other, [(secret, public), (secret, valid)])


@_sage.without_primality_proofs()
def test_validation_matches_sage_on_every_kind_of_curve(backend):
    """Ordinary curves with a whole basis, and their twists, are common at p = 71."""
    scheme = SIDH(
        from_definition({"family": "sidh", "name": "p71", "e2": 3, "e3": 2}), backend=backend
    )
    F, seen = quadratic_field(71), Counter()
    for A in (F([a, b]) for a in range(71) for b in range(36)):
        if A**2 == 4:
            continue
        order = int(_sage.pari.ellinit([0 * A, A, 0 * A, A**0, 0 * A]).ellcard())
        if order % 64:
            continue
        E = _sage.EllipticCurve([0, A, 0, 1, 0])
        generators = [G.element() for G in E.abelian_group().gens()]
        if len(generators) == 2 and all(G.order() % 8 == 0 for G in generators):
            P, Q = (G.order() // 8 * G for G in generators)
            key = [T[0] for T in (P, Q, P - Q)]
            assert scheme.validate("b", key) == (order == 72**2)
            seen[order == 72**2] += 1
    assert min(seen[True], seen[False]) > 5


@pytest.mark.parametrize(("p", "order"), ORDINARY_BASES)
def test_the_ordinary_bases_are_bases_on_ordinary_curves(p, order):
    field = quadratic_field(p)
    xP, xQ, xD = (field(list(x)) for x in ORDINARY_BASES[p, order])
    A = (1 - xP * xQ - xP * xD - xQ * xD) ** 2 / (4 * xP * xQ * xD) - xP - xQ - xD
    curve = _sage.EllipticCurve(field, [0, A, 0, 1, 0])
    P, Q = curve.lift_x(xP), curve.lift_x(xQ)
    assert curve.is_ordinary()
    assert xD in ((P - Q)[0], (P + Q)[0])
    assert P.weil_pairing(Q, order).multiplicative_order() == order


@pytest.mark.parametrize("batch", [5, [5], [(1, 2, 3)], b"ab"])
def test_a_batch_must_hold_pairs(batch):
    with pytest.raises(InputError, match="pair"):
        SIDH("sidh-toy").shared_secrets("a", batch)
    with pytest.raises(InputError, match="pair"):
        SIKE("sike-p434").decapsulations(batch)


def test_sage_values_are_accepted():
    scheme, F = ESIDH("esidh-toy"), quadratic_field(10799)
    public = scheme.public_key("b", _sage.vector(_sage.ZZ, [3, 4]))
    assert public == scheme.public_key("b", (3, 4))
    triple = [F(list(x)) for x in scheme.require_valid("b", public)]
    assert scheme.shared_secret("a", _sage.ZZ(5), triple) == scheme.shared_secret("a", [5], public)
    E = scheme.curve("b", public)
    assert E.cardinality() == 10800**2
    assert len(sidh_oracle.lift_basis(E, list(map(to_value, triple)))) == 2
    with pytest.raises(InputError, match="another field"):
        scheme.validate("b", [quadratic_field(431).gen()] * 3)


@pytest.mark.parametrize(
    ("side", "secret", "cause"),
    [
        ("c", 1, "unknown side"),
        ("a", -1, "out of range"),
        ("a", 16, "out of range"),
        ("b", (27, 0), r"n3 must lie in \[0, 3\^3\)"),
        ("b", 1, r"\[n3, n5\]"),
        ("a", 1.0, "integer"),
        ("a", b"\x01", "integer"),
    ],
)
def test_bad_secrets(side, secret, cause):
    with pytest.raises(IsokatError, match=cause):
        ESIDH("esidh-toy").public_key(side, secret)


def test_bad_options():
    for options in {"jobs": 0}, {"jobs": 10**9}, {"algorithm": "x"}, {"strategy": "x"}:
        with pytest.raises(IsokatError):
            SIDH("sidh-toy", **options)
    with pytest.raises(InputError, match="not esidh"):
        ESIDH("sidh-toy")


@given(st.lists(st.integers(0, 432), min_size=6, max_size=6), st.sampled_from("ab"))
def test_the_backends_give_arbitrary_keys_the_same_verdict(parts, side):
    public, verdicts = b"".join(part.to_bytes(2, "little") for part in parts), []
    for backend in "native", "reference":
        try:
            verdicts.append(SIDH("sidh-toy", backend=backend).shared_secret(side, 3, public))
        except RefusedError as error:
            verdicts.append(str(error))
    assert verdicts[0] == verdicts[1]


@pytest.mark.parametrize("scheme", [SIDH, SIKE, ESIDH])
def test_each_class_says_who_broke_it(scheme):
    assert all(word in scheme.__doc__ for word in ("broken", "Castryck", "Maino", "Robert"))
