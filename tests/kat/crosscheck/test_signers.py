"""The tests of any signer: by adapter, as a library, and by a file of requests."""

import json
from functools import reduce
from math import sqrt
from operator import xor

import pytest

from isokat.base.randomness import Stream
from isokat.families.sqisign.crosscheck import skew_of_degrees
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import Library, crosscheck, grade, write_requests
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.table import scheme_for, table_of
from isokat.parameters import lookup
from isokat.protocols import SQIsign
from support.faulty import program
from support.library import build, compile_to, needs_a_compiler, source
from support.signers import Signer

TOY, slow = SQIsign("sqisign-toy"), pytest.mark.slow
TOYS = ["sqisign-toy", "csi-fish-toy", "csi-fish-merkle-toy", pytest.param("yoo-toy", marks=slow)]


def ours(name):
    return scheme_for(lookup(name), "native")


def by_file(name, implementation, folder, **options):
    write_requests(name, folder / "requests", **options)
    peer, table = InProcess(implementation), table_of(lookup(name))
    with (folder / "replies").open("w") as replies:
        for line in map(json.loads, (folder / "requests").read_text().splitlines()):
            reply = peer.ask(name, table.operation(line["op"]), line["input"])
            print(json.dumps({"id": line["id"], **reply}), file=replies)
    return grade(folder / "requests", folder / "replies")


@pytest.fixture(params=["adapter", pytest.param("file", marks=slow)])
def check(request, tmp_path):
    if request.param == "adapter":
        return crosscheck
    return lambda name, implementation, **options: by_file(
        name, implementation, tmp_path, **options
    )


@pytest.mark.parametrize("name", TOYS)
def test_a_commitment_must_change_with_the_seed_or_the_message(name, check):
    scheme, size = ours(name), {"sqisign": 48, "yoo": 32}.get(lookup(name).family)
    size = size or 16 * scheme.parameters.t

    def signer(nonce):
        def sign(secret, message, seed):
            coins = Stream(secret, nonce(message)).take(size)
            if not name.startswith("yoo"):
                return scheme.sign(secret, message, coins)
            scalars, orders = zip(*scheme.transform.coins(secret, b"", coins), strict=True)
            runs = scheme.identification.commit_all(
                secret, scalars, scheme._batch(1, True, lambda *_: 0)
            )
            rounds = scheme.transform.prove(scheme.public_key(secret), message, runs, orders)
            return scheme.transform.format.encode(rounds, False)

        return program(keygen=scheme.keygen, sign=sign)

    assert check(name, signer(lambda message: message), cases="signatures").passed
    for nonce in lambda m: b"", lambda m: m[:64], lambda m: m[-64:]:
        report = check(name, signer(nonce), cases="signatures")
        assert (report.result, report.diagnoses) == ("FAIL", ["reused-commitment"])


def folded(seed, size):
    parts = (int.from_bytes(seed[k : k + size], "little") for k in range(0, len(seed), size))
    return str(reduce(xor, parts))


@pytest.mark.parametrize(
    ("name", "used", "is_sound"),
    [
        ("sqisign-toy", lambda seed: seed[:3], True),
        ("sqisign-toy", lambda seed: folded(seed, 3), True),
        ("sqisign-toy", lambda seed: bytes(x & 1 for x in seed).hex(), True),
        ("sqisign-toy", lambda seed: seed[:2], False),
        ("sqisign-toy", lambda seed: folded(seed, 2), False),
        ("sqisign-toy", lambda seed: bytes(x & 127 for x in seed[:3]), False),
        ("csi-fish-toy", lambda seed: seed, True),
        ("csi-fish-toy", lambda seed: seed[:4].hex(), False),
        pytest.param("yoo-p434", lambda seed: seed[:16], True, marks=slow),
        pytest.param("yoo-p434", lambda seed: seed[:15], False, marks=slow),
        pytest.param("sqisign-1", lambda seed: seed[:16], True, marks=slow),
        pytest.param("sqisign-1", lambda seed: seed[:15], False, marks=slow),
    ],
)
def test_enough_bits_of_a_keys_seed_must_matter(name, used, is_sound, check):
    report = check(
        name, program(keygen=lambda seed: ours(name).keygen(used(seed))), cases="seed-bits"
    )
    assert (report.passed, report.diagnoses) == (is_sound, [] if is_sound else ["weak-seed"])


@slow
def test_a_count_finds_one_bit_that_does_not_matter():
    weak = program(keygen=lambda seed: TOY.keygen(seed[:2] + bytes([seed[2] | 1])))
    options = {"cases": "seed-bits", "ops": "keygen", "seed": "x"}
    assert crosscheck("sqisign-toy", weak, count=0, **options).passed
    assert "at most 23 bits" in str(crosscheck("sqisign-toy", weak, count=100, **options))


@pytest.mark.parametrize(
    ("name", "fault", "count", "words"),
    [
        ("sqisign-toy", "17", None, "2^(e-1) or more"),
        ("sqisign-toy", "18", None, "from their law"),
        pytest.param("sqisign-1", "17", None, "2^(e-1) or more", marks=slow),
        pytest.param("sqisign-1", "18", None, "too small", marks=slow),
        pytest.param("sqisign-toy", "19", 160, "from their law", marks=slow),
    ],
)
def test_skewed_degrees_fail(name, fault, count, words, check):
    options = {"cases": "signatures", "ops": "sign", "count": count, "seed": count and "x"}
    report = check(name, Signer(name, fault), **options)
    assert report.diagnoses == ["skewed-responses"] and words in str(report)


def test_the_law_is_met_by_its_own_samples_and_by_no_other():
    stream = Stream("law")
    for n in [1, 2, 24, 64, 1000] * 20:
        assert not skew_of_degrees([sqrt(stream.between(1, 2**50) / 2**50) for _ in range(n)])
    assert skew_of_degrees([stream.between(1, 2**50) / 2**50 for _ in range(1000)])


def test_a_file_cannot_check_a_signer_with_its_own_secrets(tmp_path):
    own = program(keygen=lambda seed: (seed, TOY.keygen(seed)[1]), sign=lambda *given: int("no"))
    report = by_file("sqisign-toy", own, tmp_path, ops=["keygen", "sign"])
    assert report.result == "INCOMPLETE" and "its own secrets" in str(report)
    assert by_file("sqisign-toy", own, tmp_path, ops="keygen").passed


@slow
def test_a_file_of_official_answers_passes(tmp_path):
    report = by_file("sqisign-toy", Signer("sqisign-toy"), tmp_path, ops=["keygen", "sign"])
    assert report.passed and report.counts["passed"] == sum(report.counts.values())


OWN_GETRANDOM = """NIST
ssize_t getrandom(void *target, size_t n, unsigned flags) {{
    return randombytes(target, n), memset(target + {kept}, 0, n - {kept}), n;
}}"""


@needs_a_compiler
@pytest.mark.parametrize(
    ("kept", "diagnoses"), [(16, []), (4, ["weak-seed"]), (0, ["weak-seed", "reused-commitment"])]
)
def test_a_library_is_tested_through_our_randombytes(kept, diagnoses, tmp_path):
    text = source("fish.h", OWN_GETRANDOM.format(kept=kept))
    library = Library(compile_to(tmp_path / "fish.so", text, "-Wl,-Bsymbolic"))
    report = crosscheck("csi-fish-toy", library, cases=["seed-bits", "signatures"])
    assert (report.passed, report.diagnoses) == (not diagnoses, diagnoses)


@slow
@needs_a_compiler
@pytest.mark.parametrize(
    ("macros", "result", "words"),
    [
        ((), "PASS", ""),
        (("OWN_RANDOMNESS",), "PASS", "its own randomness"),
        (("FAULT=WRONG_BIT",), "INCOMPLETE", "--waive OfficialBytes"),
        (("FAULT=FIXED_RANDOMNESS",), "FAIL", "reused-commitment"),
    ],
)
def test_a_library_gets_its_roots_from_us(macros, result, words, tmp_path):
    library = Library(build(tmp_path, "sqisign.c", "sqisign-1", *macros))
    report = crosscheck("sqisign-1", library, ops=["keygen", "sign"])
    assert report.result == result and words in str(report)
    assert macros or report.confirmed["sign"] > 15 < report.confirmed["keygen"]


def test_a_signer_that_passes_over_the_tests_is_incomplete(check):
    def sign(secret, message, seed):
        if len(message) > 200:
            raise NotImplementedError
        return TOY.sign(secret, message, seed)

    short = next(t["tcId"] for g, t in stored_vectors("sqisign-toy") if g["op"] == "sign")
    report = check("sqisign-toy", program(sign=sign), cases=[short, "signatures"])
    assert report.result == "INCOMPLETE" and "sign gave unsupported" in str(report)
