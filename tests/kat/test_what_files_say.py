"""A file's schemas, policies and sources are true."""

import json

import fastjsonschema
import pytest

from isokat.families.csidh.oracle import textbook_action
from isokat.families.sidh import oracle
from isokat.kat import generate, stored_vectors
from isokat.kat.crosscheck import crosscheck
from isokat.kat.field.selected import FIRST_NUMBER
from isokat.kat.flags import Bug
from isokat.kat.table import scheme_for, table_of
from isokat.kat.wire import write_fields
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.families.sidh import other_side
from isokat.protocols.sidh.keys import decode_public
from support.paths import ROOT

NAMES = [parameters.name for parameters in built_in_sets()]


def document(name):
    return json.loads((ROOT / "vectors" / f"{name}.json").read_text())


def require_schemas(schemas, op, tests):
    validators = {part: fastjsonschema.compile(schema) for part, schema in schemas[op].items()}
    for test in tests:
        assert all(validators[part](test[part]) for part in validators.keys() & test.keys())


@pytest.mark.parametrize("name", NAMES)
def test_each_case_fits_its_operations_schemas(name):
    file = document(name)
    assert file["flags"].keys() == file["notes"].keys()
    for group in file["testGroups"]:
        require_schemas(file["schemas"], group["op"], group["tests"][:8])


def test_an_encoded_file_has_the_schemas_of_its_bytes(tmp_path):
    file = json.loads(generate("csidh-toy", tmp_path, encoding="circl").read_text())
    require_schemas(file["schemas"], "action", [t for t in file["tests"] if t["op"] == "action"])
    with pytest.raises(fastjsonschema.JsonSchemaException):
        require_schemas(file["schemas"], "validate", [{"input": {"A": "0x9e"}}])


def test_the_manual_explains_each_kind_of_bug():
    page = (ROOT / "docs" / "vectors.md").read_text()
    assert all(f"| `{kind}` |" in page for kind in Bug)


class Refusing:
    """Our own answers, but for the inputs that it is told to refuse."""

    def __init__(self, name, refused):
        self._table, self._scheme = table_of(lookup(name)), scheme_for(lookup(name), "native")
        self._refused = refused

    def hello(self):
        return {}

    def __getattr__(self, op):
        if op.startswith("_"):
            raise AttributeError(op)
        operation = self._table.operation(op)

        def method(*values, **options):
            given = dict(zip(operation.inputs, values, strict=True)) | options
            written = write_fields(given, {**operation.inputs, **operation.optional})
            if key(op, written) in self._refused:
                raise ValueError("a policy")
            return operation.function(self._scheme, **given)

        return method


def key(op, given):
    return json.dumps([op, given], sort_keys=True)


@pytest.mark.parametrize("name", ["csidh-toy", "sidh-toy", "chs-toy"])
def test_a_program_may_refuse_the_marked_cases_and_no_others(name):
    valid = [(g["op"], t) for g, t in stored_vectors(name) if t["result"] == "valid"]
    needed = {key(op, test["input"]): test for op, test in valid if "mayRefuse" not in test}
    marked = {key(op, test["input"]) for op, test in valid} - needed.keys()
    report = crosscheck(name, Refusing(name, marked))
    assert report and report.counts["policy"] + report.counts["unsupported"] >= len(marked) > 10
    assert report.counts["policy"] > 10
    report = crosscheck(name, Refusing(name, needed.keys()))
    # The further cases of a field stop coming once an operation has only been refused.
    own = [test for test in needed.values() if test["tcId"] < FIRST_NUMBER]
    assert report.counts["failed"] + report.counts["unsupported"] >= len(own)


def sourced(name):
    cases = [(g["op"], t) for g, t in stored_vectors(name) if g["source"] != "isokat"]
    return [(op, test["input"], test["output"], test) for op, test in cases if "output" in test]


def test_only_sets_with_a_test_of_it_name_a_source(tmp_path):
    named = {n for n in NAMES if any(g["source"] != "isokat" for g in document(n)["testGroups"])}
    sike = {name for name in NAMES if name.startswith("sike")}
    assert named == {"csidh-toy", "heo-toy", "sidh-toy", "chs-127", *sike}
    fresh = json.loads(generate("sidh-toy", tmp_path, seed="mine").read_text())
    assert {group["source"] for group in fresh["testGroups"]} == {"isokat"}


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_the_toy_actions_are_sages(name):
    parameters, steps = lookup(name), {}
    for _, given, output, _ in sourced(name):
        A = int(given["A"], 16)
        for index, e in enumerate(given["exponents"]):
            unit = tuple((e > 0) * 2 - 1 if k == index else 0 for k in range(3))
            for _ in range(abs(e)):
                if (A, unit) not in steps:
                    steps[A, unit] = textbook_action(parameters, A, unit)
                A = steps[A, unit]
        assert hex(A) == output["A"]
    assert len(steps) > 100


def test_the_toy_exchanges_are_sages():
    toy = lookup("sidh-toy")
    for op, given, output, _ in sourced("sidh-toy"):
        side, secret = given["side"], [int(n, 16) for n in given["secret"]]
        if op == "public_key":
            key = decode_public(bytes.fromhex(output["public"]), toy)
            assert oracle.is_same_key(oracle.textbook_key(toy, side, secret), key)
        else:
            points = scheme_for(toy, "native").points(
                other_side(side), bytes.fromhex(given["public"])
            )
            assert (
                oracle.textbook_shared_secret(toy, side, secret, points).hex() == output["shared"]
            )


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("sike")])
def test_the_nist_records_are_those_of_the_files(name, tmp_path):
    """Other tests pin the files that we write to Microsoft's."""
    text = generate(name, tmp_path, format="rsp", count=2).read_text().lower()
    records = [(i | o, t["flags"]) for _, i, o, t in sourced(name) if "NistRecord" in t["flags"]]
    assert len(records) >= 5
    for values, flags in records:
        assert "OtherSign" in flags or all(x in text for k, x in values.items() if k != "m")
