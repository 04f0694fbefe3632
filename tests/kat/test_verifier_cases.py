"""Every verifier's file has near misses, twins, a long message, and forgeries after their case."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce
from itertools import pairwise
from operator import xor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat.base.errors import RefusedError
from isokat.fields.encoding import encode
from isokat.kat import stored_vectors
from isokat.kat.building import build_vectors
from isokat.kat.crosscheck import crosscheck
from isokat.kat.forgeries import near_misses, other_message
from isokat.kat.table import RandomGroup, scheme_for, table_of
from isokat.parameters import built_in_sets, lookup
from isokat.protocols import SQIsign
from isokat.protocols.sqisign import format
from isokat.protocols.sqisign.exposed import commitment_of
from support.faulty import program
from support.faulty.verifiers import until_zero

LAST_CHECKS = {
    "sqisign": "^R13:",
    "csi_fish": "^the (digest|root) does not match",
    "yoo": "digest picks|does not lead .* to E2",
    "sike": "re-encryption",
    "sike_compressed": "re-encryption",
}
VERIFIERS = ("verify", "check_round", "decapsulate")
NAMES = [s.name for s in built_in_sets() if s.family in LAST_CHECKS]
SIGNING = [name for name in NAMES if not name.startswith("sike")]


def quick(names, also=()):
    return [
        pytest.param(n, marks=[pytest.mark.slow] * ("toy" not in n and n not in also))
        for n in names
    ]


@cache
def cases(name, *ops):
    return [(g, test) for g, test in stored_vectors(name) if g["op"] in (ops or VERIFIERS)]


def accepted(test):
    return test["result"] == "valid" and "Rejection" not in test["flags"]


def inputs(name, group, test):
    return table_of(lookup(name)).operation(group["op"]).read_input(test["input"])


def differing(a, b):
    return [key for key in a["input"] if a["input"][key] != b["input"].get(key)]


def weak_comparisons(size):
    for k in range(size):
        yield f"the first {k}", lambda a, b, k=k: a[:k] == b[:k]
        yield f"the last {k}", lambda a, b, k=k: a[size - k :] == b[size - k :]
    for k in range(0, size, 4):
        yield f"not word {k}", lambda a, b, k=k: a[:k] + a[k + 4 :] == b[:k] + b[k + 4 :]
    yield "strncmp", until_zero
    yield "xor", lambda a, b: reduce(xor, a) == reduce(xor, b)
    yield "sum", lambda a, b: (sum(a) - sum(b)) % 256 == 0
    yield "at most", bytes.__le__
    yield "at least", bytes.__ge__


def survivors(pairs):
    weak = weak_comparisons(len(pairs[0][0]))
    return [name for name, agree in weak if not any(a != b and agree(a, b) for a, b in pairs)]


@given(st.binary(min_size=2, max_size=70).filter(any))
def test_no_weak_comparison_survives_the_near_misses(rest):
    right = b"\0" + rest
    assert not survivors([(near, right) for _, near in near_misses(right)])


@given(st.binary(min_size=1).filter(any))
def test_another_message_keeps_the_length_and_the_zeros(message):
    other = other_message(message)
    assert other != message and [*map(bool, other)] == [*map(bool, message)]


def compared(name, public, message, signature):
    scheme = scheme_for(parameters := lookup(name), "native")
    if parameters.family == "sqisign":
        claim = format.decode(parameters, public, signature)
        A_com = commitment_of(scheme.verifier, claim)
        pair = claim.c, format.challenge(parameters, public, A_com, message)
        return [encode(c, parameters.challenge_bits // 8) for c in pair]
    if parameters.family == "yoo":
        rounds, _ = scheme.transform.format.decode(scheme.decompress(signature))
        J = scheme.transform.digest(public, message, scheme.transform.opened_entries(rounds))
        return encode(sum((r.order ^ r.challenge) << i for i, r in enumerate(rounds)), len(J)), J
    seen = {}
    with suppress(RefusedError):
        scheme.require_valid(public, message, signature, note=seen.__setitem__)
    return (public[:16], seen["root"]) if parameters.is_merkle else (signature[:32], seen["digest"])


@pytest.mark.parametrize("name", quick(n for n in SIGNING if not n.startswith("yoo-p")))
def test_a_hash_must_be_compared_whole(name):
    near = [inputs(name, *case) for case in cases(name, "verify") if "NearMiss" in case[1]["flags"]]
    assert not survivors([compared(name, **given) for given in near])


@pytest.mark.parametrize(("value", "challenge"), [("A1", 0), ("j2", 0), ("j2", 1)])
@pytest.mark.parametrize("name", ["yoo-toy", "yoo-p434"])
def test_a_commitment_must_be_compared_whole(name, value, challenge):
    yoo, size = scheme_for(lookup(name), "native"), lookup(name).field_bytes
    near = [inputs(name, g, t) for g, t in cases(name, "check_round") if "NearMiss" in t["flags"]]
    right = {"A1": near[-1]["A1"], "j2": near[0]["j2"]}  # the first changes A1, and the last j2
    near = [given for given in near if given["challenge"] == challenge]
    response = yoo.transform.format.decode_response(challenge, near[0]["response"])
    assert yoo.identification.check(near[0]["public"], [*right.values()], challenge, response)
    assert not survivors([(encode(x[value], size), encode(right[value], size)) for x in near])


def twins(name):
    """Yield each chosen case that a verifier accepts, with its twins."""
    parameters = lookup(name)
    groups = table_of(parameters).groups(scheme_for(parameters, "native"))
    random = {(g.op, g.comment) for g in groups if isinstance(g, RandomGroup)}
    marked = [(g, test) for g, test in cases(name) if "Twin" in test["flags"]]
    for group, test in cases(name):
        if accepted(test) and (group["op"], group["comment"]) not in random:
            yield test, [(g, t) for g, t in marked if g == group and len(differing(t, test)) == 1]


@pytest.mark.parametrize("name", NAMES)
def test_every_chosen_valid_case_has_a_twin_that_no_policy_excuses(name):
    found = list(twins(name))
    assert len(found) > 3
    for test, its_twins in found:
        assert its_twins, test["comment"]
        assert not any(accepted(t) or t.keys() & {"mayAccept", "mayRefuse"} for _, t in its_twins)


@pytest.mark.parametrize("name", quick(NAMES, ["sike-p434", "sike-p434-compressed", "yoo-p434"]))
def test_only_the_last_check_refuses_a_twin(name):
    parameters = lookup(name)
    for group, test in cases(name):
        if "Twin" in test["flags"]:
            explain = table_of(parameters).operation(group["op"]).explain
            with pytest.raises(RefusedError, match=LAST_CHECKS[parameters.family]):
                explain(scheme_for(parameters, "native"), **inputs(name, group, test))


@pytest.mark.parametrize("name", [name for name in NAMES if not name.startswith("yoo-p")])
def test_each_input_is_changed_directly_after_a_valid_case(name):
    tests = [test for _, test in cases(name, "verify", "decapsulate")]
    pairs = [(a, b) for a, b in pairwise(tests) if accepted(a) and "AfterValid" in b["flags"]]
    assert not any(accepted(b) for _, b in pairs)
    assert {(key,) for key in tests[0]["input"]} <= {tuple(differing(a, b)) for a, b in pairs}


@pytest.mark.parametrize(
    ("name", "op"),
    [
        *(pytest.param(*case.values, "sign", marks=case.marks) for case in quick(SIGNING)),
        *(
            pytest.param(name, "verify", marks=pytest.mark.slow)
            for name in ("yoo-p434", "yoo-p751")
        ),
    ],
)
def test_a_message_of_over_16_bits_reaches_the_program(name, op):
    lengths = []

    def record(key, message, *_, **options):
        lengths.append(len(message))
        raise ValueError("no")

    recorder = program(keygen=scheme_for(lookup(name), "native").keygen, **{op: record})
    crosscheck(name, recorder, ops=[op])
    assert max(lengths) > 2**16


@pytest.mark.parametrize("name", [name for name in SIGNING if not name.startswith("yoo-p")])
def test_a_file_has_a_long_message_that_is_valid(name):
    tests = [test for _, test in cases(name, "verify") if len(test["input"]["message"]) > 2**17]
    assert {test["result"] for test in tests} == {"valid", "invalid"}


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("sqisign")])
def test_a_signature_for_the_key_0_is_sent_with_unreduced_keys(name):
    parameters, tests = lookup(name), [test for _, test in cases(name, "verify")]
    p, ones = parameters.p, 256**parameters.field_bytes - 1
    for A, hint in ((p, 0), 0), ((0, p), 0), ((ones, ones), 255):
        zero, unreduced = (format.pack_key(parameters, x, hint).hex() for x in ((0, 0), A))
        [valid] = [t["input"] for t in tests if accepted(t) and t["input"]["public"] == zero]
        [test] = [t for t in tests if t["input"] == valid | {"public": unreduced}]
        assert test["result"] == "invalid" and "mayAccept" not in test
        assert not SQIsign(name).verify(**{k: bytes.fromhex(x) for k, x in test["input"].items()})


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("yoo-toy", {"rounds": 1}),
        pytest.param("yoo-toy", {"rounds": 36}, marks=pytest.mark.slow),
        ("csi-fish-merkle-toy", {"d": 1, "t": 16}),
        ("csi-fish-merkle-toy", {"d": 10, "t": 3}),
    ],
)
def test_a_users_set_gets_its_cases(name, changes):
    own = replace(lookup(name), name="mine", **changes)
    assert "NearMiss" in {flag for _, t in build_vectors(own, seed="a") for flag in t["flags"]}
