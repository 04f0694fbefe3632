"""No allowed difference hides a fault."""

from contextlib import suppress

import pytest

from isokat.kat import stored_vectors
from isokat.kat.crosscheck import crosscheck, running
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.tally import Ledger
from isokat.kat.encoding import encoding_for
from isokat.kat.table import table_of
from isokat.parameters import built_in_sets, lookup
from isokat.protocols import CSIDH
from support.faulty import Ours, program
from support.planted import CLASSES, ROWS, encoding_of


def by_flag(name, flag):
    """Refuse the valid cases with a flag, or answer its invalid ones with a valid one's output."""
    tests = [(group["op"], test) for group, test in stored_vectors(name) if flag in test["flags"]]
    meaning = table_of(lookup(name)).flags[flag]
    refused = [(op, test["input"]) for op, test in tests if test.get("mayRefuse")]
    accepted = [(op, test["input"]) for op, test in tests if test.get("mayAccept")]
    outputs = {g["op"]: t["output"] for g, t in stored_vectors(name) if t["result"] == "valid"}

    def reply(operation, written, given):
        if meaning.may_refuse and (operation.name, written) in refused:
            return {"refused": flag}
        if meaning.may_accept and (operation.name, written) in accepted:
            return {"output": outputs[operation.name]}
        return None

    return reply


def refusing(is_refused):
    return lambda operation, _, given: {"refused": "no"} if is_refused(operation, given) else None


def allowed_differences(name):
    """Return each difference as a function that gives its reply, or None where it has no say."""
    parameters = lookup(name)
    table = table_of(parameters)
    used = {flag for _, test in stored_vectors(name) for flag in test["flags"]}
    found = {
        flag: by_flag(name, flag)
        for flag in sorted(used)
        if table.flags[flag].may_refuse or table.flags[flag].may_accept
    }
    if any(operation.optional for operation in table.operations):
        found["options"] = refusing(lambda operation, given: given.keys() & operation.optional)
    if any(operation.precondition for operation in table.operations):
        found["preconditions"] = refusing(lambda operation, given: operation.is_open(given, True))
    if parameters.family == "csidh":

        def is_on_zero(operation, given):
            return operation.name in ("validate", "action") and given.get("A") == 0

        def is_large(_, given):
            pairs = zip(given.get("exponents", ()), parameters.bounds, strict=False)
            return any(abs(e) > bound for e, bound in pairs)

        def is_zero_key(_, given):
            return "exponents" in given and not any(given["exponents"])

        found["A=0"], found["LargeExponent"] = refusing(is_on_zero), refusing(is_large)
        found["Parity"] = refusing(is_zero_key)
        if parameters.keys.batches:
            found["BatchBound"] = refusing(
                lambda _, x: "exponents" in x and x["exponents"] not in parameters.keys
            )
    return found


@pytest.fixture
def check(monkeypatch):
    def run(name, implementation, differences, encoding=None, **options):
        class Peer(InProcess):
            def ask(self, set_name, operation, written, **members):
                given = operation.read_input(written)
                if encoding and operation.name in encoding.ops:
                    try:
                        given = encoding.decode_input(given)
                    except ValueError:
                        given = {}
                replies = (difference(operation, written, given) for difference in differences)
                allowed = next(filter(None, replies), None)
                return allowed or super().ask(set_name, operation, written, **members)

        monkeypatch.setattr(running, "InProcess", Peer)
        return crosscheck(name, implementation, **options)

    return run


# Each of these faults lies wholly within what a difference refuses, so the two are a sound program.
CANCELLED = {
    **dict.fromkeys(["A9a", "A9b", "A11", "S4"], {"LargeExponent"}),
    **dict.fromkeys(["A7", "A13"], {"Parity"}),
    "A12": {"options"},
    "X4": {"Exceptional"},
}


class Caught(Exception):
    pass


@pytest.fixture
def passes(check, monkeypatch):
    def add(self, observation, add=Ledger.add):
        if observation.failed:
            raise Caught
        add(self, observation)

    def run(fault, name, op, differences):
        encoding = encoding_of(fault, name) and encoding_for(name, encoding_of(fault, name))
        with suppress(Caught):
            return check(name, CLASSES[fault](name), differences, encoding, ops=[op]).passed
        return False

    monkeypatch.setattr(Ledger, "add", add)
    return run


@pytest.mark.slow
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_no_planted_fault_passes_beside_an_allowed_difference_or_all(passes, row):
    fault, _, name, op, *_ = row
    differences = allowed_differences(name)
    hiding = {label for label, one in differences.items() if passes(fault, name, op, [one])}
    assert hiding == CANCELLED.get(fault, set())
    others = [one for label, one in differences.items() if label not in hiding]
    assert not passes(fault, name, op, others)


@pytest.mark.parametrize("name", [parameters.name for parameters in built_in_sets()])
def test_one_request_has_one_policy(name):
    policies = {}
    for group, test in stored_vectors(name):
        marks = test.get("mayRefuse"), test.get("mayAccept")
        assert policies.setdefault((group["op"], str(test["input"])), marks) == marks, test["tcId"]


@pytest.mark.parametrize("name", ["csidh-toy", "ctidh-toy", "csurf-toy", "dctidh-toy", "sidh-toy"])
def test_a_sound_program_passes_with_all_of_them(check, name):
    report = check(name, Ours(name), allowed_differences(name).values(), repeats=1)
    assert report.passed and report.policies


@pytest.mark.parametrize("fault", ["A7", "A9a", "A9b", "S4", "S5"])
def test_refusing_the_start_curve_hides_nothing(passes, fault):
    assert not passes(fault, "csidh-toy", "action", [allowed_differences("csidh-toy")["A=0"]])


def test_a_key_that_comes_only_with_an_algorithm_is_sent_without_it():
    csidh, plain, named = CSIDH("ctidh-toy"), set(), set()
    for _, test in stored_vectors("ctidh-toy"):
        if "output" in test and "algorithm" in test["input"]:
            named.add(tuple(test["input"]["exponents"]))

    def action(A, exponents):
        plain.add(tuple(exponents))
        return csidh.action(A, exponents)

    assert crosscheck("ctidh-toy", program(action=action), repeats=1).passed
    assert named and named <= plain
