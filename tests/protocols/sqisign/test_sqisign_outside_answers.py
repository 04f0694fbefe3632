"""The official records, and the cases and traces in ../shared."""

import json
from hashlib import sha256

import pytest

from isokat.backends import BACKENDS
from isokat.fields import decode, encode
from isokat.kat import generate, verify
from isokat.kat.serving import respond
from isokat.parameters import lookup
from isokat.protocols import InvalidSignatureError, SQIsign
from isokat.protocols.drbg import NistGenerator
from support.paths import shared_data

LEVEL_I = "sqisign/PQCsignKAT_270_SQIsign_p324_3.rsp"


def load(name):
    return json.loads(shared_data(f"sqisign/{name}.json").read_text())


def rule(sqisign, case):
    try:
        sqisign.require_valid(*(bytes.fromhex(case[k]) for k in ("public", "message", "signature")))
    except InvalidSignatureError as error:
        return str(error).partition(":")[0]
    return None


@pytest.mark.parametrize("name", ["sqisign-1", "sqisign-3", "sqisign-5"])
def test_every_record_and_case_has_its_verdict_and_rule(name):
    sqisign, cases = SQIsign(name), [c for c in load("kat") + load("cases") if c["set"] == name]
    assert len(cases) > 40
    assert [rule(sqisign, case) for case in cases] == [case.get("rule") for case in cases]
    triples = [[bytes.fromhex(c[k]) for k in ("public", "message", "signature")] for c in cases]
    assert sqisign.verify_many(triples) == [case.get("valid", True) for case in cases]


def test_the_reference_agrees_on_each_rule():
    cases = {case["rule"]: case for case in load("cases") if case["set"] == "sqisign-1"}
    sqisign = SQIsign("sqisign-1", backend="reference")
    assert len(cases) == 13
    assert [rule(sqisign, case) for case in cases.values()] == list(cases)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_toy_signatures(backend):
    sqisign = SQIsign("sqisign-toy", backend=backend)
    assert [rule(sqisign, case) for case in load("toy")["valid"]] == [None] * 8


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_roots_and_the_fixed_bases(backend):
    for name, stated in load("parameters").items():
        sqisign, size = SQIsign(name, backend=backend), stated["fp_bytes"]
        p, (_, _, P0, Q0) = sqisign.parameters.p, sqisign.parameters.torsion
        assert [encode(x, size).hex() for x in (P0, Q0)] == [stated["x_P0"], stated["x_Q0"]]
        for square, root in stated["square_roots"]:
            found = sqisign.verifier.root(decode(bytes.fromhex(square), p, degree=2))
            assert encode(found, size).hex() == root


@pytest.mark.parametrize(
    ("number", "backend"), [(0, "reference"), *((k, "native") for k in range(1, 6))]
)
def test_a_trace_is_the_stated_one_in_its_order(number, backend):
    stated = load("trace")[number]
    name, count = stated.pop("set"), stated.pop("count")
    [record] = [r for r in load("kat") if (r["set"], r["count"]) == (name, count)]
    given = {key: record[key] for key in ("public", "message", "signature")}
    reply = respond({"set": name, "op": "verify", "input": given, "trace": True}, backend)
    assert list(reply["trace"].items()) == list(stated.items())


@pytest.mark.parametrize(
    "size", [270, *(pytest.param(size, marks=pytest.mark.slow) for size in (417, 549))]
)
def test_an_official_file_follows_from_its_seeds(size):
    [path] = shared_data("sqisign").glob(f"PQCsignKAT_{size}_*.rsp")
    result = verify(path)
    assert result and result.checked == 10 and "follow from the seed" in str(result)
    assert lookup("SQIsign_p324_3").name == "sqisign-1"


@pytest.mark.parametrize("field", ["seed", "msg", "pk", "sk", "sm", "mlen", "smlen"])
def test_each_field_of_a_record_is_checked(field, tmp_path):
    head, mark, tail = (
        shared_data(LEVEL_I).read_text().partition("\ncount = 1")[0].partition(f"\n{field} = ")
    )
    (path := tmp_path / "bad.rsp").write_text(head + mark + "71"[tail[0] == "7"] + tail[1:])
    assert not verify(path)


def reproduces(sqisign, record):
    generator, message = (
        NistGenerator(bytes.fromhex(record["seed"])),
        bytes.fromhex(record["message"]),
    )
    secret, public = sqisign.keygen(generator.take(48))
    found = secret, public, sqisign.sign(secret, message, generator.take(48))
    return [x.hex() for x in found] == [record[k] for k in ("secret", "public", "signature")]


def test_the_records_of_rare_branches_are_reproduced():
    records = load("extra-records") + [r for r in load("signing-trace")["toy"] if r["signature"]]
    schemes = {name: SQIsign(name) for name in {record["set"] for record in records}}
    assert len(records) == 15 and all(reproduces(schemes[r["set"]], r) for r in records)


@pytest.mark.parametrize(
    "name", ["sqisign-1", *(pytest.param(f"sqisign-{n}", marks=pytest.mark.slow) for n in (3, 5))]
)
def test_every_official_record_is_reproduced(name):
    sqisign = SQIsign(name)
    assert [reproduces(sqisign, r) for r in load("kat") if r["set"] == name] == [True] * 30


@pytest.mark.slow
@pytest.mark.parametrize("number", [5, 9, 11])
def test_the_reference_reproduces_a_record_of_each_level(number):
    record = load("extra-records")[number]
    assert reproduces(SQIsign(record["set"], backend="reference"), record)


@pytest.mark.parametrize("number", range(8))
def test_a_signers_trace_is_the_stated_one_with_its_fixed_values_first(number):
    data = load("signing-trace")
    stated, name = data["records"][number], data["records"][number]["set"]
    [record] = [
        r for r in load("kat") + data["toy"] if (r["set"], r["count"]) == (name, stated["count"])
    ]
    inputs = {
        "keygen": {"seed": stated["root_key"]},
        "sign": {
            "secret": record["secret"],
            "message": record["message"],
            "seed": stated["root_sign"],
        },
    }
    traces = [
        respond({"set": name, "op": op, "input": x, "trace": True})["trace"]
        for op, x in inputs.items()
    ]
    expected = stated["fixed"] | stated["free"]
    assert {key: (traces[0] | traces[1]).get(key) for key in expected} == expected
    for trace in traces:
        is_free = [key not in stated["fixed"] for key in trace]
        assert is_free == sorted(is_free)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("sqisign-1", "b632c926c72692f850a71b7f7bb338fb1aeee0d9f3362aa35a8ac6255ca3155b"),
        ("sqisign-3", "986a28c7752428ba0eff2784af4f07b996d259646b192b16407a647a584d7537"),
        ("sqisign-5", "d3755945811f8eecb8004d1a8c02092311a700f59a4836378d3c54b91f7ec61a"),
    ],
)
def test_the_official_files_are_written(name, digest, tmp_path):
    assert sha256(generate(name, tmp_path, format="rsp").read_bytes()).hexdigest() == digest


def test_a_short_file_is_the_start_of_the_official_one(tmp_path):
    path = generate("sqisign-1", tmp_path, format="rsp", count=2)
    assert path.name in LEVEL_I and shared_data(LEVEL_I).read_bytes().startswith(path.read_bytes())
