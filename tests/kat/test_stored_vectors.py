"""No vector stands on one implementation's word."""

import json
from itertools import groupby, islice

import pytest
from jsonschema import Draft202012Validator

from isokat.base.randomness import Stream
from isokat.families.csidh.cases.samples import random_key
from isokat.kat import generate, stored_vectors, verify
from isokat.kat.answers import answer
from isokat.kat.compare import differences
from isokat.kat.field.selected import FIRST_NUMBER, home_of
from isokat.kat.format import Vector, open_stored
from isokat.kat.numbering import FIRST_RELEASE, group_label, numbered, recorded_numbers
from isokat.kat.table import scheme_for, table_of
from isokat.parameters import built_in_sets, lookup
from support.paths import ROOT

NAMES = [parameters.name for parameters in built_in_sets()]
PARTS = 4


def slow_from(bits):
    def is_slow(name):
        signs_slowly = name.startswith(("csi-fish", "sqisign")) and not name.endswith("toy")
        return signs_slowly or lookup(name).p.bit_length() >= bits

    return [pytest.param(name, marks=[pytest.mark.slow] * is_slow(name)) for name in NAMES]


def stored_path(name):
    return ROOT / "vectors" / f"{name}.json"


def test_there_is_a_file_for_each_set_and_no_other():
    files = {path.stem for path in (ROOT / "vectors").glob("*.json")}
    assert files == {*NAMES, "vectors.schema"}


@pytest.mark.parametrize("name", slow_from(440))
def test_regenerating_gives_the_same_bytes(name, tmp_path):
    assert generate(name, tmp_path).read_bytes() == stored_path(name).read_bytes()
    for path in tmp_path.glob("*.bz2"):
        assert path.read_bytes() == (ROOT / "vectors" / path.name).read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_kernel_confirms_every_vector(name, kernel):
    assert verify(stored_path(name))


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_the_reference_generates_the_same_bytes(name, tmp_path):
    path = generate(name, tmp_path, backend="reference")
    assert path.read_bytes() == stored_path(name).read_bytes()


def test_another_validator_accepts_the_schema_and_a_file():
    schema = json.loads((ROOT / "vectors" / "vectors.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    Draft202012Validator(schema).validate(json.loads(stored_path("heo-511").read_text()))


@pytest.mark.parametrize("name", NAMES)
def test_the_file_fits_the_schema_and_explains_its_flags(name):
    document = json.loads(stored_path(name).read_text())
    with open_stored(name) as file:
        numbers = [test["tcId"] for _, test in file]
    assert len(numbers) == document["numberOfTests"]
    assert max(numbers) < FIRST_NUMBER or not home_of(lookup(name))
    tests = [test for group in document["testGroups"] for test in group["tests"]]
    assert {flag for test in tests for flag in test["flags"]} <= set(document["notes"])
    assert {test["result"] for test in tests} == {"valid", "invalid"}


@pytest.mark.parametrize("name", NAMES)
def test_the_groups_run_from_the_lowest_layer_up_with_their_recorded_numbers(name):
    """After adding cases, run `make vectors` and then scripts/case_numbers.py."""
    groups, recorded = (
        json.loads(stored_path(name).read_text())["testGroups"],
        recorded_numbers(lookup(name)),
    )
    layers = [operation.name for operation in table_of(lookup(name)).operations]
    assert groups == sorted(groups, key=lambda group: layers.index(group["op"]))
    for group in groups:
        assert [test["tcId"] for test in group["tests"]] == recorded[group_label(group)]
    taken = [n for label, numbers in recorded.items() if label != FIRST_RELEASE for n in numbers]
    assert len(taken) == len(set(taken))


def test_a_group_that_grows_takes_a_new_number():
    cases = [Vector({"op": "f", "comment": comment}, {}) for comment in "aabca"]
    given = numbered(cases, {"f: a": [4, 5], "f: b": [1], "f: deleted": [6]})
    assert [test["tcId"] for _, test in given] == [4, 5, 1, 7, 8]


@pytest.mark.parametrize("name", slow_from(520))
def test_the_reference_confirms_a_case_of_each_operation(name):
    parameters, stream = lookup(name), Stream("sample", name)
    scheme = scheme_for(parameters, "reference")
    vectors = sorted(stored_vectors(name), key=lambda vector: vector.group["op"])
    for op, members in groupby(vectors, key=lambda vector: vector.group["op"]):
        operation = table_of(parameters).operation(op)
        if tests := [test for _, test in members if "Slow" not in test["flags"]]:
            test = tests[stream.below(len(tests))]
            assert not differences(operation, test, answer(scheme, operation, test["input"]))


@pytest.mark.slow
@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("name", NAMES)
def test_the_reference_confirms_every_vector(name, part):
    """It comes in parts, so that none is too long for a share of CI."""
    scheme = scheme_for(lookup(name), "reference")
    for group, test in islice(stored_vectors(name), part, None, PARTS):
        operation = table_of(lookup(name)).operation(group["op"])
        found = answer(scheme, operation, test["input"])
        assert not differences(operation, test, found), test["tcId"]


def estimated_products(parameters, exponents):
    """Model a plain program: a full ladder a round, and for each step a ladder and an isogeny."""
    bits, products = parameters.p.bit_length(), 0
    for sign in 1, -1:
        steps = {ell: sign * e for ell, e in zip(parameters.primes, exponents, strict=True)}
        for done in range(max(steps.values())):
            degrees = [ell for ell, e in steps.items() if e > done]
            inner = sum(ell.bit_length() for ell in degrees) * (len(degrees) - 1) / 2
            products += 12 * (bits + inner) + 7 * sum(degrees)
    return products


@pytest.mark.parametrize("name", ["csidh-512", "csidh-1024", "ctidh-2048", "heo-511"])
def test_no_csidh_case_costs_much_more_than_twice_an_ordinary_key(name):
    parameters, csidh = lookup(name), scheme_for(lookup(name), "native")
    ordinary = [estimated_products(parameters, random_key(csidh, Stream(k))) for k in range(20)]
    for group, test in stored_vectors(name):
        if "output" in test and "exponents" in test["input"]:
            cost = estimated_products(parameters, test["input"]["exponents"])
            limit = 4 if "dummy-free" in group["comment"] else 2.5  # its bounds reach 30
            assert cost < limit * sum(ordinary) / 20, test["comment"]
