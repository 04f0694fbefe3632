import pickle
from functools import partial
from hashlib import sha256
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isokat.backends.together import together
from isokat.base.byte_strings import flipped
from isokat.base.errors import InputError, InvalidKeyError, RefusedError, outcome
from isokat.base.randomness import Stream
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import crosscheck
from isokat.parameters import from_definition
from isokat.protocols import InvalidSignatureError, SQIsign
from isokat.protocols.sqisign.scheme import verify
from support.faulty import program
from support.faulty import sqisign as faulty
from support.running import run_python

TOY = SQIsign("sqisign-toy")
SECRET, PUBLIC = TOY.keygen("alice")
SIGNATURE = TOY.sign(SECRET, b"hello", "once")


def rule(sqisign, *triple):
    try:
        sqisign.require_valid(*triple)
    except InvalidSignatureError as error:
        return str(error).partition(":")[0]
    return None


def test_the_bytes_are_pinned_and_the_same_on_both_backends():
    reference = pickle.loads(pickle.dumps(SQIsign("sqisign-toy", backend="reference")))
    assert reference.keygen("alice") == (SECRET, PUBLIC)
    assert (
        reference.sign(SECRET, "hello", "once") == SIGNATURE != TOY.sign(SECRET, "hello", "twice")
    )
    assert sha256(SECRET + PUBLIC + SIGNATURE).hexdigest()[:16] == "095ff9d7e7bc3626"


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), max_size=3))
def test_the_backends_name_the_same_rule_for_any_damage(changes):
    data = bytearray(PUBLIC + SIGNATURE)
    for index, value in changes:
        data[index % len(data)] = value
    triple = bytes(data[: len(PUBLIC)]), b"hello", bytes(data[len(PUBLIC) :])
    assert rule(TOY, *triple) == rule(SQIsign("sqisign-toy", backend="reference"), *triple)


def test_a_batch_takes_each_step_once_and_gives_the_single_verdicts(kernel):
    sqisign = SQIsign("sqisign-toy")
    tests = [test for group, test in stored_vectors("sqisign-toy") if group["op"] == "verify"]
    triples = [[*map(bytes.fromhex, test["input"].values())] for test in tests]
    sqisign.verifier = steps = Mock(wraps=sqisign.verifier, parameters=sqisign.parameters)
    assert sqisign.verify_many(triples) == [test["output"]["valid"] for test in tests]
    assert steps.challenge_curves.call_count == steps.commitment_curves.call_count == 1
    refusals = together(partial(outcome, verify), [(steps, *triple) for triple in triples])
    rules = [refusal and str(refusal).partition(":")[0] for refusal in refusals]
    assert rules == [rule(TOY, *triple) for triple in triples]


def test_bad_arguments_are_named():
    for secret, cause in (
        (bytes(270), "270 bytes, not 58"),
        (SECRET[:-1], "wrong length"),
        (bytes(len(SECRET)), "no ideal"),
        (flipped(SECRET, 8 * 30), "no ideal"),
        (SECRET[:-12] + bytes(12), "even determinant"),
        (b"\xff" * 9 + SECRET[9:], "not reduced"),
        (flipped(SECRET, 8 * 46 + 3), "not its public key's"),
        (TOY.keygen("bob")[1] + SECRET[len(PUBLIC) :], "not its public key's"),
    ):
        with pytest.raises(InvalidKeyError, match=cause):
            TOY.sign(secret, b"")
    with pytest.raises(InputError, match="built-in sets only"):
        from_definition(TOY.parameters.definition() | {"response_bits": 42})
    assert from_definition(TOY.parameters.definition() | {"name": "mine"}) == TOY.parameters
    with pytest.raises(InputError, match="each triple"):
        TOY.verify_many([(PUBLIC, b"")])
    assert TOY.verify_many([]) == []


@pytest.mark.parametrize(
    "name", ["sqisign-1", *(pytest.param(f"sqisign-{n}", marks=pytest.mark.slow) for n in (3, 5))]
)
def test_the_stored_cases_reach_every_rule_but_the_twelfth(name):
    tests = [test for group, test in stored_vectors(name) if group["op"] == "verify"]
    rules = {rule(SQIsign(name), *map(bytes.fromhex, test["input"].values())) for test in tests}
    assert len(tests) >= 95
    assert rules == {None, *(f"R{n}" for n in range(1, 14) if n != 12)}
    flags = {flag for test in tests for flag in test["flags"]}
    assert {"HintFlag", "SplitPosition", "SwappedFactors", "NotSplit"} <= flags


@pytest.mark.parametrize("kind", [faulty.RefusesIndexZero, faulty.SearchesFromOne])
def test_the_search_for_index_0_is_a_policy(kind):
    report = crosscheck("sqisign-toy", kind("sqisign-toy"))
    assert report.passed and report.counts["policy"] >= 3
    assert ["index 0" in why for why in report.policies] == [True]


def test_a_programs_own_keys_are_checked_by_verifying():
    def keygen(seed):
        secret, public = TOY.keygen(seed)
        return secret[::-1], public

    def sign(secret, message, seed):
        return TOY.sign(secret[::-1], message, seed)

    def verdict(**methods):
        trips = [f"{op}-{number}" for op in methods for number in range(1, 6)]
        return crosscheck("sqisign-toy", program(**methods), cases=trips)

    assert verdict(keygen=keygen, sign=sign).confirmed == {"keygen": 5, "sign": 5}
    stripping = verdict(keygen=keygen, sign=lambda s, m, seed: sign(s, m.strip(b"\0"), seed))
    assert stripping.result == "FAIL" and "R13" in str(stripping)
    cutting = verdict(keygen=keygen, sign=lambda s, m, seed: sign(s, m[: len(m) % 2**16], seed))
    assert [failure.trial.name for failure in cutting.failures] == ["sign-5"]
    assert "the same key" in str(verdict(keygen=lambda seed: keygen(b"")))
    assert verdict(keygen=lambda seed: (b"", seed[:1] + PUBLIC[1:])).result == "FAIL"
    assert "bytes, not" in str(verdict(keygen=lambda seed: (b"", keygen(seed)[1] + b"\0")))
    assert verdict(keygen=lambda seed: int("refused")).result == "FAIL"
    assert crosscheck("sqisign-toy", program(sign=sign), ops=["sign"]).result == "INCOMPLETE"


@pytest.mark.parametrize(
    ("kind", "flag"),
    [(faulty.EndlessSearch, "EndlessSearch"), (faulty.RaisesOnSingular, "Singular")],
)
def test_a_hang_or_an_exception_is_a_failure(kind, flag):
    report = crosscheck("sqisign-toy", kind("sqisign-toy"))
    assert report.result == "FAIL" and {f.trial.flags[0] for f in report.failures} == {flag}


def test_fresh_cases_need_no_sage(tmp_path):
    arguments = ["generate", "sqisign-toy", "--count=1", "--jobs=1", "--out", str(tmp_path)]
    outcome = run_python(
        "import sys; sys.modules['sage'] = None\n"
        f"from isokat.__main__ import main; sys.exit(main({arguments}))"
    )
    assert outcome.status == 0, outcome.err


@pytest.mark.parametrize(
    ("name", "count", "digest"),
    [
        ("sqisign-toy", 100, "ec098a14aa74d781"),
        ("sqisign-1", 4, "a5728272e32ee11a"),
        ("sqisign-3", 2, "fd696066ca4273c9"),
        ("sqisign-5", 2, "9ffe202c6dbaea48"),
    ],
)
def test_old_secrets_keep_their_public_keys(name, count, digest):
    """The digests are of the public keys that the old signer gave for the seeds 0, 1, ..."""
    sqisign = SQIsign(name)
    secrets = [b"isokat\x01" + Stream("sqisign secret", seed).take(32) for seed in range(count)]
    publics = [*map(sqisign.public_key, secrets)]
    assert sha256(b"".join(publics)).hexdigest()[:16] == digest
    signature, official = sqisign.sign(secrets[0], "text", 1), sqisign.official_secret(secrets[0])
    assert sqisign.verify(publics[0], "text", signature) and official.startswith(publics[0])
    assert sqisign.sign(official, "text", 1) == signature


def test_a_root_may_fail_and_any_other_seed_draws_again():
    [failing] = [
        t["input"] for g, t in stored_vectors("sqisign-toy") if g["op"] == "sign" and "refused" in t
    ]
    with pytest.raises(RefusedError, match="fails with this root.*take another"):
        TOY.sign(*map(bytes.fromhex, failing.values()))
    commitments = []
    for seed in range(1000):
        signature = TOY.sign(
            SECRET, b"", seed, note=lambda k, x: k == "A_com" and commitments.append(x)
        )
        if len(commitments) > seed + 1:
            break
    assert seed < 999 and TOY.verify(PUBLIC, b"", signature)


@pytest.mark.parametrize(
    ("seed", "count"), [(b"0" * 48, 1), (bytearray(b"0" * 48), 1), (b"0" * 47, 2), ("0" * 48, 2)]
)
def test_only_48_bytes_are_a_root(seed, count):
    commitments = set()
    for message in b"one", b"two":
        TOY.sign(SECRET, message, seed, note=lambda k, x: k == "A_com" and commitments.add(x))
    assert len(commitments) == count
