"""PASS needs every claim shown."""

import json
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isokat.base.errors import InputError
from isokat.families import csidh
from isokat.kat import stored_vectors
from isokat.kat.answers import answer
from isokat.kat.crosscheck import crosscheck, running
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.tally import Patience
from isokat.kat.crosscheck.trials import Outcome
from isokat.kat.table import scheme_for, table_of
from isokat.parameters import built_in_sets, lookup
from isokat.protocols import CSIDH, SIDH
from support.faulty import program
from support.running import run_main
from support.toy_csidh import ToyCsidh

TOY = ToyCsidh()
OF_EACH_FAMILY = [
    min((s for s in built_in_sets() if s.family == family), key=lambda s: s.p).name
    for family in sorted({s.family for s in built_in_sets()})
]


@cache
def sound_reply(name, op, given):
    parameters = lookup(name)
    operation = table_of(parameters).operation(op)
    return answer(scheme_for(parameters, "native"), operation, json.loads(given))


@pytest.fixture
def check(monkeypatch):
    """Cross-check a sound program whose replies pass through `spoil(op, input, reply)`."""

    def run(name, spoil=lambda op, given, reply: reply, hello=(), **options):
        class Peer(InProcess):
            def hello(self):
                return {"output": dict(hello)}

            def ask(self, set_name, operation, given, **members):
                reply = sound_reply(name, operation.name, json.dumps(given))
                return spoil(operation.name, given, reply)

        monkeypatch.setattr(running, "InProcess", Peer)
        return crosscheck(name, object(), repeats=1, **options)

    return run


def altered(value, draw):
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return value[:-1] + ("1" if value[-1:] == "0" else "0")
    if isinstance(value, dict | list) and value:
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        changed = value.copy()
        changed[key] = altered(value[key], draw)
        return changed
    return value + 1 if isinstance(value, int) else [1]


@cache
def decisive_cases(name):
    """The stored cases with no optional input, for which no other answer is a policy."""
    family, found = table_of(lookup(name)), {}
    open_flags = {"Exceptional", "OverOrigin", "BeyondMask", "LongScalar", "LowOrder", "Parity"}
    open_flags |= {"LargeExponent", "BatchBound", "Unreduced", "OversizedIndex"}
    for group, test in stored_vectors(name):
        is_plain = test["input"].keys() == family.operation(group["op"]).inputs.keys()
        if is_plain and not open_flags & set(test["flags"]) and test["input"].get("A") != "0x0":
            found.setdefault(group["op"], []).append(test)
    return found


@pytest.mark.parametrize("name", OF_EACH_FAMILY)
@settings(max_examples=25)
@given(data=st.data())
def test_a_sound_program_with_spoilt_replies_never_passes(check, name, data):
    op = data.draw(st.sampled_from(sorted(decisive_cases(name))))
    tests = data.draw(st.lists(st.sampled_from(decisive_cases(name)[op]), min_size=1, max_size=3))
    spoilt = {}
    for test in tests:
        replies = [{"unsupported": True}, {"crashed": "no reply"}, {"output": {}}]
        if test["result"] == "valid":
            replies += [{"error": "no"}, {"refused": "no"}]
        if "output" in test:
            replies.append({"output": altered(test["output"], data.draw)})
        spoilt[json.dumps(test["input"])] = data.draw(st.sampled_from(replies))
    claim = data.draw(st.sampled_from([{"hello": {"ops": [op]}}, {"ops": [op]}]))
    waived = {"waive": ["FlippedBit"]} if name == "yoo-toy" else {}
    if any("FlippedBit" in test["flags"] for test in tests):
        waived = {"cases": [test["tcId"] for test in tests]}
    assert check(name, **claim, **waived).counts["failed"] == 0
    report = check(name, lambda _, x, reply: spoilt.get(json.dumps(x), reply), **claim, **waived)
    assert report.result in ("FAIL", "INCOMPLETE")


def only(wanted, other):
    return lambda op, given, reply: other if op == wanted else reply


UNSUPPORTED, ERROR = {"unsupported": True}, {"error": "no"}


@pytest.mark.parametrize(("name", "op"), [("chs-toy", "shared_secret"), ("sidh-toy", "validate")])
def test_an_operation_that_is_claimed_and_absent(check, name, op):
    hello = {"ops": ["ladder", op]}
    assert check(name, hello=hello).result == "PASS"
    assert check(name, only(op, ERROR), hello).result == "FAIL"
    assert check(name, only(op, UNSUPPORTED), hello).result == "INCOMPLETE"
    for absent in ERROR, UNSUPPORTED:
        assert check(name, only(op, absent)).result == "PASS"
        assert not check(name, only(op, absent), require=[op])


@pytest.mark.parametrize(
    "is_dropped",
    [
        lambda given, reply: "output" in reply and given["exponents"] != [1, 0, 0],
        lambda given, reply: "output" in reply,
        lambda given, reply: "refused" in reply,
        lambda given, reply: min(given["exponents"], default=0) < 0,
    ],
)
@pytest.mark.parametrize("hello", [{}, {"ops": ["validate", "action"], "key_space": 2}])
def test_a_claim_cannot_be_narrowed_case_by_case(check, is_dropped, hello):
    def spoil(op, given, reply):
        return UNSUPPORTED if op == "action" and is_dropped(given, reply) else reply

    report = check("csidh-toy", spoil, hello)
    assert (report.status, report.result) == (2, "INCOMPLETE")
    assert "The run is incomplete: action gave unsupported" in str(report)


def test_unsupported_on_a_repeat_is_incomplete():
    seen = set()

    def validate(A):
        if A in seen:
            raise NotImplementedError
        seen.add(A)
        return TOY.validate(A)

    report = crosscheck("csidh-toy", program(validate=validate))
    assert (report.result, report.counts["failed"]) == ("INCOMPLETE", 0)


def test_an_allowed_difference_on_a_repeat_stays_allowed_and_hides_no_later_fault():
    def verdict(*answers):
        replies = iter(answers)

        def action(A, exponents):
            image = TOY.action(A, exponents)
            if exponents[2] == 127 and (image := next(replies, image)) is None:
                raise ValueError("too large")
            return image

        case = [t["tcId"] for _, t in stored_vectors("csidh-toy") if t["comment"] == "+127 at 7"]
        table = replace(csidh.FAMILY.table, repeated=["LargeExponent"])
        with patch.object(csidh, "FAMILY", replace(csidh.FAMILY, table=table)):
            return crosscheck("csidh-toy", program(action=action), cases=case).counts

    right = TOY.action(0, [0, 0, 127])
    assert verdict(right, None)["failed"] == 0
    assert verdict(None, right + 1)["failed"] == 1


@pytest.mark.parametrize(
    ("op", "change", "words"),
    [
        ("validate", lambda x: {"valid": int(x["valid"])}, "valid must be true or false, not "),
        ("validate", lambda x: {"valid": str(x["valid"])}, "valid must be true or false, not '"),
        ("validate", lambda x: {"ok": x["valid"]}, "it should have valid, and has ['ok']"),
        ("action", lambda x: {"A": "ff" + x["A"][2:]}, "A must be"),
    ],
)
def test_an_output_that_cannot_be_read_is_named(check, op, change, words):
    def spoil(_, given, reply):
        return {"output": change(reply["output"])} if "output" in reply else reply

    report = check("csidh-toy", spoil, ops=[op])
    assert (report.result, report.diagnoses) == ("FAIL", ["malformed-output"])
    assert words in str(report) and not report.unexplained


def test_a_time_out_names_the_flag_that_waives_it(check):
    def hangs(op, given, reply):
        return {"timed_out": "no reply"} if given["A"] in ("0x2", "0x1a1") else reply

    assert "give --waive Singular." in str(check("csidh-toy", hangs, ops=["validate"]))
    assert check("csidh-toy", hangs, ops=["validate"], waive=["Singular"]).passed


def test_fresh_cases_count(check):
    stored = {json.dumps(test["input"]) for _, test in stored_vectors("sidh-toy")}

    def by_heart(op, given, reply):
        return reply if json.dumps(given) in stored else UNSUPPORTED

    assert check("sidh-toy", by_heart).result == "PASS"
    assert check("sidh-toy", by_heart, count=3, seed="x").result == "INCOMPLETE"


def test_an_object_that_lacks_some_keys():
    def action(A, exponents):
        if exponents[:1] == [-1]:
            raise NotImplementedError
        return TOY.action(A, exponents)

    assert crosscheck("csidh-toy", program(action=action)).result == "INCOMPLETE"


def test_an_optional_input_may_be_unsupported_but_not_refused_only_at_first(check):
    refused = []

    def at_first(op, given, reply):
        if given.get("algorithm") == "castryck" and len(refused) < 2:  # the first has the zero key
            refused.append(given)
            return {"refused": "no"}
        return reply

    assert check("csidh-toy", lambda _, x, reply: UNSUPPORTED if "algorithm" in x else reply)
    report = check("csidh-toy", at_first)
    assert (report.result, report.counts["failed"], report.counts["policy"]) == ("FAIL", 1, 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hello": {"ops": ["validate", "acton"]}}, "did you mean action"),
        ({"hello": {"ops": ["validate", "endo"], "sets": ["csidh-toy"]}}, "unknown op 'endo'"),
        ({"hello": {"ops": ["validate"]}, "ops": ["validate", "action"]}, "hello leaves it out"),
        ({"hello": {"ops": ["validate"]}, "require": ["action"]}, "hello leaves it out"),
        ({"ops": ["validate", "two_torsion"]}, "two_torsion was not sent"),
        ({"cases": [1, 99999]}, "99999 was not sent"),
    ],
)
def test_a_name_that_nothing_answers_to(check, options, words):
    report = check("csidh-toy", **options)
    assert report.result == "INCOMPLETE"
    assert words in str(report) and words in "".join(report.to_json()["unshown"])


@pytest.mark.parametrize("member", [{"encoding": "circl"}, {"key_space": 5}])
def test_a_declaration_that_the_family_lacks(check, member):
    for options in {"declare": member}, {"hello": member}:
        with pytest.raises(InputError, match="chs-toy has no"):
            check("chs-toy", **options)
    assert check("chs-toy", hello=member | {"sets": ["chs-toy", "csidh-512"], "ops": ["psi"]})


@pytest.mark.parametrize(
    ("name", "op"),
    [
        ("csidh-toy", "validate"),
        ("sidh-toy", "validate"),
        ("sike-p434", "validate"),
        ("yoo-toy", "check_round"),
        ("yoo-toy", "verify"),
        ("dctidh-toy", "validate"),
        ("csurf-toy", "validate"),
    ],
)
def test_not_validating_never_narrows_a_test_of_validity(check, name, op):
    hello = {"ops": [op], "validates": False}
    report = check(name, only(op, {"output": {"valid": True}}), hello, waive=["WrongLength"])
    assert report.result == "FAIL"


def test_not_validating_leaves_out_invalid_public_keys_alone(check):
    def trusting(op, given, reply):
        return {"output": {"A": 0}} if "refused" in reply else reply

    assert check("csidh-toy", trusting, {"ops": ["action"]}).result == "FAIL"
    hello = {"ops": ["action"], "validates": False}
    assert check("csidh-toy", trusting, hello).diagnoses == ["accepts-out-of-range"]
    report = check("csidh-toy", trusting, hello, waive=["OutOfRange"])
    assert (report.result, report.counts["policy"]) == ("PASS", 3)
    assert "does not validate" in str(report)


@pytest.mark.parametrize(
    ("name", "op", "bad_secrets"), [("csurf-toy", "action", 2), ("dctidh-toy", "shared_secret", 3)]
)
def test_not_validating_still_sends_bad_secrets_and_lower_layers(check, name, op, bad_secrets):
    def trusting(op, given, reply):
        return {"output": {"A": 0, "shared": ""}} if "refused" in reply else reply

    report = check(name, trusting, {"ops": [op], "validates": False})
    assert (report.result, report.counts["policy"]) == ("PASS", bad_secrets)
    root = "root" if name == "csurf-toy" else "field_sqrt"
    assert check(name, hello={"ops": [root], "validates": False}).counts["outside_key_space"] == 0


def test_a_run_stops_at_the_third_time_out_in_a_row():
    patience = Patience()
    for _ in range(3):
        assert patience.exhausted is None
        patience.note(Outcome.TIMED_OUT)
    assert patience.exhausted == "3 time-outs in a row"


def test_a_secret_out_of_range_may_be_reduced_only_without_validation_and_never_cut():
    sidh = SIDH("sidh-toy")

    def verdict(modulus, validates):
        def public_key(side, secret):
            order = sidh.parameters.side(side).order
            return sidh.public_key(side, secret[0] % modulus(order) % order)

        declare = {"validates": validates}
        return crosscheck("sidh-toy", program(public_key=public_key), declare=declare)

    assert verdict(int, True).diagnoses == ["accepts-out-of-range"]
    assert verdict(int, False).result == "PASS"
    assert verdict(lambda order: 256, False).result == "FAIL"


def test_waiving_a_flag(capsys):
    lenient = program(validate=lambda A: TOY.validate(A % 419))
    assert crosscheck("csidh-toy", lenient).result == "FAIL"
    report = crosscheck("csidh-toy", lenient, waive=["Unreduced"], ops=["validate"])
    assert (report.result, report.counts["waived"]) == ("PASS", 2)
    assert "Waived: the cases flagged Unreduced" in str(report)
    assert not crosscheck("csidh-toy", lenient, waive=["Singular"])
    result = run_main(capsys, "crosscheck", "csidh-toy", "--waive", "Unreducd", "--", "true")
    assert result.status == 2 and "did you mean Unreduced" in result.err


@pytest.mark.parametrize("name", ["csidh-toy", "csidh-512"])
def test_a_right_answer_that_a_model_cannot_explain_counts_against_it(name):
    csidh = CSIDH(name)

    def action(A, exponents):
        return csidh.action(A, [abs(e) for e in exponents] if A == 0 else exponents)

    report = crosscheck(name, program(action=action), repeats=1)
    assert (report.result, report.diagnoses) == ("FAIL", [])


@pytest.mark.slow
@pytest.mark.every_bit
def test_crosscheck_flips_every_bit_of_the_toy_signature(check):
    flips = {}

    def note(op, given, reply):
        flips.setdefault((given["public"], len(given["signature"])), set()).add(given["signature"])
        return reply

    assert check("yoo-toy", note, ops=["verify"])
    (_, digits), signatures = max(flips.items(), key=lambda item: len(item[1]))
    assert len(signatures) > 4 * digits
