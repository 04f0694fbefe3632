import json
from dataclasses import replace

import pytest

from isokat.checks import check
from isokat.families.dctidh.cases.samples import Samples
from isokat.kat import generate, stored_vectors, verify
from isokat.kat.crosscheck import crosscheck
from isokat.kat.serving import respond
from isokat.parameters import lookup
from isokat.parameters.families.dctidh import SETS
from isokat.protocols.dctidh import DCTIDH
from support.faulty import dctidh as faulty
from support.paths import ROOT
from support.running import run_python

TOYS = ["dctidh-toy", "hardened-toy"]
FULL = [s.name for s in SETS if s.name not in TOYS]


def declaring(kind, name, **hello):
    return type("Declaring", (kind,), {"hello": lambda self: hello})(name)


@pytest.mark.parametrize("name", TOYS)
def test_a_sound_program_passes(name):
    report = crosscheck(name, faulty.Sound(name), count=5, seed="sound")
    assert (report.status, report.diagnoses, report.counts["policy"]) == (0, [], 0)


def test_a_port_of_the_authors_code_passes_on_purpose():
    name = "dctidh-toy"
    report = crosscheck(name, declaring(faulty.D1, name, encoding="authors"), count=5, seed="port")
    assert report.status == 0 and report.operations["public_key"]["unsupported"] == 0
    report = crosscheck(name, declaring(faulty.Sound, name, encoding="authors"))
    assert (report.status, report.diagnoses) == (1, ["stated-signs"])


def test_a_program_that_does_not_validate_is_sent_no_invalid_public_key():
    hello = {"validates": False, "ops": ["public_key", "shared_secret"]}
    report = crosscheck("hardened-toy", declaring(faulty.D2, "hardened-toy", **hello))
    assert (report.status, report.counts["policy"]) == (0, 0)
    assert report.counts["outside_key_space"] > 10


@pytest.mark.slow
def test_the_authors_signs_are_named_at_full_size():
    name = "dctidh-2048-205"
    report = crosscheck(name, faulty.D1(name), ops=["shared_secret"], repeats=1)
    assert report.diagnoses == ["authors-signs"]


def test_an_encoded_file_verifies(tmp_path):
    assert verify(generate("dctidh-toy", tmp_path, encoding="authors"))


@pytest.mark.slow
@pytest.mark.parametrize("name", TOYS)
def test_the_reference_generates_the_toy_files(name, tmp_path):
    path = generate(name, tmp_path, backend="reference")
    assert path.read_bytes() == (ROOT / "vectors" / f"{name}.json").read_bytes()
    assert verify(path)


@pytest.mark.slow
@pytest.mark.parametrize("name", FULL)
def test_the_stored_searches_are_what_the_cases_say(name):
    samples = Samples(DCTIDH(name))
    assert samples.known.surface == samples.loops.least_seed(6)
    assert all(map(samples.has_only, samples.flaws()))
    for u, side, ell in samples.flaws():
        if (samples.p + 1) % ell**2 == 0:
            x = samples.loops.points(samples.curve, u)[side]
            assert samples.line.ladder(samples.curve, (samples.p + 1) // ell**2, x) is not None


@pytest.mark.parametrize("name", FULL)
def test_each_full_size_file_has_every_kind_of_invalid_key(name):
    flags = {f for g, t in stored_vectors(name) if g["op"] == "validate" for f in t["flags"]}
    assert flags >= {"WrongLength", "Unreduced", "Singular", "Ordinary", "Surface", "BadSeed"}


def test_a_trace_has_each_step_and_ends_in_the_answer():
    dctidh = DCTIDH("dctidh-toy")
    secret = bytes([0, 2, 3, 6, 2, 0, 1, 1])
    given = {"secret": secret.hex(), "public": dctidh.public_key(secret).hex()}
    for op, result, inputs in (
        ("shared_secret", "shared", given),
        ("public_key", "public", {"secret": secret.hex()}),
    ):
        request = {"id": 1, "set": "dctidh-toy", "op": op, "input": inputs, "trace": True}
        reply = respond(request)
        assert reply == respond(request, "reference") == json.loads(json.dumps(reply))
        trace = reply["trace"]
        assert list(trace.items())[-1] == (result, reply["output"][result])
        assert [trace[f"degree_{i}"] for i in range(4)] == [3, 7, 11, 19]
        assert trace["A_1"] == trace["A_0"]
        for i, before in (0, "A"), (2, "A_1"), (3, "A_2"):
            step = {"A": trace[before], "degree": trace[f"degree_{i}"], "points": []}
            step["kernel"] = trace[f"kernel_{i}"]
            image = respond({"id": 2, "set": "dctidh-toy", "op": "isogeny", "input": step})
            assert image["output"]["A"] == trace[f"A_{i}"]


def test_vectors_and_traces_need_no_sage():
    request = {"set": "hardened-toy", "op": "public_key", "input": {"secret": "000203010201"}}
    outcome = run_python(
        "import sys; sys.modules['sage'] = None\n"
        "from isokat.kat import verify\n"
        "from isokat.kat.serving import respond\n"
        f"print(bool(verify({str(ROOT / 'vectors' / 'hardened-toy.json')!r})))\n"
        f"print('kernel_2' in respond({request | {'trace': True}})['trace'])"
    )
    assert outcome.out.split() == ["True", "True"], outcome.err


@pytest.mark.parametrize(
    "name",
    ["hardened-toy", *(pytest.param(n, marks=pytest.mark.slow) for n in ["dctidh-toy", *FULL])],
)
def test_check_passes(name):
    assert check(name)


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        ({"base_seed": 5}, "the base seed is good"),
        ({"strategy": (3, 1)}, "batches, chains and strategy"),
        ({"cofactor": 36}, "p is prime"),
    ],
)
def test_check_can_fail(change, failing):
    report = check(replace(lookup("hardened-toy"), **change))
    assert not report and failing in [c.name for c in report.checks if not c]
