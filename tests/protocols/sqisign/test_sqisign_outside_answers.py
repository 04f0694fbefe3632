"""The official records, and the cases and traces in ../shared."""

import json

import pytest

from isokat.backends import BACKENDS
from isokat.fields import decode, encode
from isokat.kat import verify
from isokat.kat.serving import respond
from isokat.parameters import lookup
from isokat.protocols import InvalidSignatureError, SQIsign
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


def test_an_official_file_verifies_and_says_what_is_not_checked():
    for path in shared_data("sqisign").glob("*.rsp"):
        result = verify(path)
        assert result and result.checked == 10 and "Not checked" in str(result)
    assert lookup("SQIsign_p324_3").name == "sqisign-1"


@pytest.mark.parametrize("field", ["msg", "pk", "sk", "sm", "mlen", "smlen"])
def test_each_field_of_a_record_is_checked(field, tmp_path):
    head, mark, tail = shared_data(LEVEL_I).read_text().partition(f"\n{field} = ")
    (path := tmp_path / "bad.rsp").write_text(head + mark + "71"[tail[0] == "7"] + tail[1:])
    assert not verify(path)
