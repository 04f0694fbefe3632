import bz2
import gzip
import json
from dataclasses import replace

import pytest

from isokat.base.errors import IsokatError
from isokat.families import csidh
from isokat.kat import generate, verify
from isokat.kat.table import Case, Group
from isokat.parameters.families.csidh import csidh_parameters
from support.paths import ROOT, shared_data


@pytest.fixture
def toy():
    """The toy file, cut to the first and last case of each group."""
    document = json.loads((ROOT / "vectors" / "csidh-toy.json").read_text())
    del document["numberOfTests"]
    for group in document["testGroups"]:
        group["tests"] = [group["tests"][0], group["tests"][-1]]
    return document


def saved(tmp_path, document):
    path = tmp_path / "any name"
    path.write_text(json.dumps(document))
    return path


def case(document, op, answer):
    groups = (group for group in document["testGroups"] if group["op"] == op)
    return next(test for group in groups for test in group["tests"] if answer in test)


def test_a_wrong_output_is_named_with_both_values(toy, tmp_path, backend):
    test = case(toy, "action", "output")
    right, test["output"]["A"] = test["output"]["A"], "0x1"
    result = verify(saved(tmp_path, toy), backend=backend)
    [finding] = result.wrong
    assert finding.case.startswith(f"tcId {test['tcId']} (action")
    assert finding.differences == [("A", right, "0x1")]
    assert not result and f"expected {right}" in str(result)


def accept_invalid(test):
    del test["refused"]
    test["output"] = {"A": "0x0"}


def refuse_valid(test):
    del test["output"]
    test["refused"] = "no"


@pytest.mark.parametrize(
    ("answer", "change"),
    [
        ("refused", accept_invalid),
        ("output", refuse_valid),
        ("output", lambda test: test["output"].clear()),
        ("output", lambda test: test["output"].update(B="0x0")),
        ("output", lambda test: test["output"].update(A=None)),
        ("output", lambda test: test.update(result="invalid")),
    ],
)
def test_no_other_change_passes(toy, tmp_path, answer, change):
    change(case(toy, "action", answer))
    assert len(verify(saved(tmp_path, toy)).wrong) == 1


def test_spelling_order_and_packing_do_not_matter(toy, tmp_path):
    test = case(toy, "action", "output")
    test["output"]["A"] = int(test["output"]["A"], 16)
    case(toy, "action", "refused")["refused"] = "other words"
    del toy["parameters"]
    path = tmp_path / "file.txt"
    path.write_bytes(gzip.compress(json.dumps(toy, sort_keys=True, indent=3).encode("utf-16")))
    result = verify(path)
    assert result and result.checked == 2 * len(toy["testGroups"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(version=2), "version 2"),
        (lambda d: d.update(numberOfTests=1), "numberOfTests is 1"),
        (lambda d: d.update(testGroups=[]), "nothing was checked"),
        (lambda d: d.update(testGroups={}), "schema"),
        (lambda d: d.update(set="csidh-512"), "neither built in"),
        (lambda d: d["parameters"].update(start="0x6"), "built-in set with other values"),
        (lambda d: d["testGroups"][0].update(op="acton"), "did you mean action"),
        (lambda d: d["testGroups"][0]["tests"][0].pop("output"), "exactly one of"),
        (lambda d: d["testGroups"][0]["tests"][0]["input"].update(a="x"), "tcId 1: a must be"),
    ],
)
def test_a_file_that_cannot_be_understood_names_the_cause(toy, tmp_path, change, cause):
    change(toy)
    with pytest.raises(IsokatError, match=cause):
        verify(saved(tmp_path, toy))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:5], "truncated"),
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + b"{}", "not valid JSON"),
        (lambda data: gzip.compress(data)[:-9], "truncated or damaged gzip"),
        (lambda data: bz2.compress(data)[:-9], "truncated or damaged bzip2"),
        (lambda data: data[:-1] + b', "seed": "again"}', "twice"),
        (lambda data: data[:-1] + b', "x": ' + b"[" * 10**5, "nested"),
        (lambda data: data[:-1] + b', "x": ' + b"9" * 10**4 + b"}", "more than 4000 digits"),
    ],
)
def test_a_damaged_file_names_the_cause(toy, tmp_path, damage, cause):
    path = saved(tmp_path, toy)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(IsokatError, match=cause):
        verify(path)


def test_a_users_set_travels_inside_its_file(tmp_path):
    path = generate(csidh_parameters("mine", [3, 5, 7, 11, 13, 17]), tmp_path, seed="s", count=1)
    assert verify(path).set == "mine"
    with pytest.raises(IsokatError, match="for the set mine, not csidh-toy"):
        verify(path, "csidh-toy")


@pytest.mark.parametrize("claim", [{"pinned": {"A": 261}}, {"valid": False}])
def test_no_file_is_written_against_a_pinned_answer(tmp_path, monkeypatch, claim):
    wrong = Case("wrong", {"A": 0, "exponents": [1, 0, 0]}, **claim)
    groups = [Group("action", "planted", lambda _: [wrong])]
    table = replace(csidh.FAMILY.table, groups=lambda _: groups)
    monkeypatch.setattr(csidh, "FAMILY", replace(csidh.FAMILY, table=table))
    with pytest.raises(RuntimeError, match="contradicts itself"):
        generate("csidh-toy", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def circl():
    path = shared_data("circl/csidh_testvectors.json.gz")
    return json.loads(gzip.decompress(path.read_bytes()))["Vectors"]


def test_all_of_circls_records_are_confirmed():
    result = verify(shared_data("circl/csidh_testvectors.json.gz"))
    assert result
    assert {kind.partition(":")[0]: n for kind, n in result.confirmed.items()} == {
        "valid": 100,
        "invalid_shared_secret": 64,
        "invalid_public_key1": 100,
        "invalid_public_key2": 64,
    }


@pytest.mark.parametrize(
    ("index", "field"),
    [(0, "Pr1"), (0, "Pk1"), (0, "Pk2"), (0, "Ss"), (100, "Pk2"), (164, "Pk1"), (264, "Pk1")],
)
def test_one_changed_digit_in_circls_file_fails(circl, tmp_path, index, field):
    digits = circl[index][field]
    record = circl[index] | {field: "01"[digits[0] == "0"] + digits[1:]}
    [finding] = verify(saved(tmp_path, {"Vectors": [circl[1], record]})).wrong
    assert finding.case.startswith(f"Id {index} ")


@pytest.mark.parametrize(
    "status", ["invalid_shared_secret", "invalid_public_key1", "invalid_public_key2"]
)
def test_a_sound_record_does_not_pass_as_a_negative_one(circl, tmp_path, status):
    assert not verify(saved(tmp_path, {"Vectors": [circl[0] | {"status": status}]}))


@pytest.mark.parametrize(("index", "field"), [(100, "Ss"), (264, "Pk2")])
def test_a_negative_record_without_its_wrong_field_does_not_pass(circl, tmp_path, index, field):
    with pytest.raises(IsokatError, match=f"lacks {field}"):
        verify(saved(tmp_path, {"Vectors": [circl[index] | {field: ""}]}))
