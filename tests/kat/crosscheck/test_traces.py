import sys

import pytest

from isokat import _sage
from isokat.fields import quadratic_field
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import crosscheck
from isokat.kat.serving import respond
from isokat.protocols import SIDH, SIKE
from support.faulty import Ours, program


def traced(name, op, given):
    return respond({"set": name, "op": op, "input": given, "trace": True})


def last_valid(name, op):
    tests = (t for g, t in stored_vectors(name) if g["op"] == op and t["result"] == "valid")
    return [*tests][-1]


@pytest.mark.parametrize("name", ["sidh-toy", "esidh-toy"])
@pytest.mark.parametrize("side", "ab")
def test_each_step_is_sages_isogeny_with_that_kernel(name, side):
    sidh = SIDH(name) if name == "sidh-toy" else Ours(name).ours
    F, secret = quadratic_field(sidh.parameters.p), sidh.random_secret(side, "trace")
    reply = traced(name, "public_key", {"side": side, "secret": list(secret)})
    trace = reply["trace"]

    def curve(key):
        return _sage.EllipticCurve(F, [0, F([int(x, 16) for x in trace[key]]), 0, 1, 0])

    E, degree = curve("start.A"), 1
    for step in (key.removesuffix(".A") for key in trace if key.endswith(".A") and "step" in key):
        K = E.lift_x(F([int(x, 16) for x in trace[f"{step}.kernel"]]))
        assert K.order() == trace[f"{step}.degree"]
        assert E.isogeny(K).codomain().j_invariant() == (E := curve(f"{step}.A")).j_invariant()
        degree *= K.order()
    assert degree == sidh.parameters.side(side).order
    assert sidh.curve(side, bytes.fromhex(reply["output"]["public"])) == E


@pytest.mark.parametrize("name", ["sike-p434", "sike-p434-compressed"])
def test_both_ends_of_sike_hold_the_same_values(name):
    (pk, sk), m = SIKE(name).keygen(bytes(48)), bytes(range(16)).hex()
    sent = traced(name, "encapsulate", {"pk": pk.hex(), "m": m})
    ct = sent["output"]["ct"]
    received = traced(name, "decapsulate", {"sk": sk.hex(), "ct": ct})["trace"]
    assert list(received)[-3:] == ["j", "m", "c0"]
    assert [*received.values()][-3:] == [sent["trace"]["j"], m, ct[:-32]]
    assert received["end.j"] == sent["trace"]["end.j"]
    assert "step1.A" in traced(name, "keygen", {"seed": "00" * 48})["trace"]


@pytest.mark.parametrize(
    ("name", "op", "key", "output"),
    [("chs-127", "endo", "result", "x"), ("yoo-toy", "commit", "psi_S", "psi_S")],
)
def test_a_trace_ends_at_the_stored_answer(name, op, key, output):
    test = last_valid(name, op)
    assert traced(name, op, test["input"])["trace"][key] == test["output"][output]


def test_the_digest_of_a_valid_signature_is_traced():
    trace = traced("yoo-toy", "verify", last_valid("yoo-toy", "verify")["input"])["trace"]
    assert len(trace["positions"]) == sum(key.endswith(".hash") for key in trace) > 0


PROGRAM = """
import json, sys
from isokat.kat.serving import respond
for line in sys.stdin:
    reply = respond(json.loads(line))
    if "public" in reply.get("output", {}):
        reply["output"]["public"] = "00"
    if "trace" in reply:
        reply["trace"]["start.A"] = [int(x, 16) for x in reply["trace"]["start.A"]]
        reply["trace"]["end.j"] = reply["trace"]["step2.A"] = ["0x0", "0x1"]
    print(json.dumps(reply), flush=True)
"""


def test_the_report_names_the_first_value_that_differs():
    report = crosscheck("sidh-toy", [sys.executable, "-c", PROGRAM], ops=["public_key"])
    smallest = report.to_json()["smallest"]
    assert smallest["first_difference"] == "step2.A" and "step1.kernel" in smallest["trace"]
    assert "its trace that differs is step2.A" in str(report)
    assert report.unexplained == report.counts["failed"] == report.to_json()["unexplained"]


def test_an_object_may_trace_too():
    mine = program(public_key=lambda side, secret: b"", trace=lambda op, **_: {"start.A": (6, 0)})
    assert "The 1 values that its trace shares" in str(crosscheck("sidh-toy", mine))


def test_an_inner_precondition_is_a_policy_and_takes_no_blame():
    ours = Ours("csidh-toy")
    plain = {
        "ladder": lambda A, m, x: ours.ladder(A, m, x)["x"] if m and x else 5,
        "isogeny": lambda *given: valid_or_garbage(ours.isogeny, given),
    }
    report = crosscheck("csidh-toy", program(**plain))
    assert report.passed and len(report.policies) == 2
    lax = crosscheck("csidh-toy", program(**plain, validate=lambda A: True))
    assert lax.lowest_failing_layer == "validate"


def valid_or_garbage(isogeny, given):
    try:
        return isogeny(*given)
    except ValueError:
        return {"A": 0, "points": []}
