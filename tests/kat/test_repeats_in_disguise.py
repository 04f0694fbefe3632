"""A copy of a record is no new record, whatever else changes in it."""

import json
import re

import pytest

from isokat.kat import encoding_for, generate, verify
from isokat.kat.nist import rsp_format_of
from isokat.parameters import lookup
from isokat.protocols import CSIDH, SQIsign


@pytest.fixture
def faults(tmp_path):
    def run(content, name=None):
        (tmp_path / "file").write_text(content if isinstance(content, str) else json.dumps(content))
        return [
            d.field for wrong in verify(tmp_path / "file", name).wrong for d in wrong.differences
        ]

    return run


def signed(is_empty):
    """Return the fields of a record of sqisign-1 that has no seed."""
    sqisign, msg = SQIsign("sqisign-1"), b"" if is_empty else b"message"
    sk, pk = sqisign.keygen("record")
    return {"msg": msg, "pk": pk, "sk": sk, "sm": sqisign.sign(sk, msg, "record") + msg}


def rsp(*records):
    lines = rsp_format_of(lookup("sqisign-1")).lines
    return "".join("\n".join([f"count = {n}", *lines(r), "\n"]) for n, r in enumerate(records))


def test_a_signature_under_other_seeds_or_another_end_of_sk(faults):
    record = signed(is_empty=False)
    assert (
        faults(rsp(*({"seed": bytes([n] * 48)} | record for n in range(3)))).count("content") == 2
    )
    assert faults(rsp(record, record | {"sk": record["pk"].ljust(270, b"x")})) == ["sk", "content"]
    assert not faults(rsp(signed(is_empty=True), record))


def test_the_empty_message_is_00(faults):
    text = rsp(signed(is_empty=True))
    assert "\nmlen = 0\nmsg = 00\n" in text and "\nsmlen = 200\nsm = " in text
    assert not faults(text) and not faults(text.replace("msg = 00", "msg ="))
    assert faults(text.replace("mlen = 0", "mlen = 1")) and faults(
        text.replace("msg = 00", "msg = 01")
    )


def test_a_sike_record_without_its_seed_and_with_another_s(faults, tmp_path):
    record = generate("sike-p434", tmp_path, format="rsp", count=1).read_text()
    copy = re.sub(r"seed = .*", "", record.replace("count = 0", "count = 1"))
    copy = re.sub(r"sk = \w{8}", "sk = 00000000", copy)
    assert not faults(copy) and faults(record + copy) == ["content"]


def test_seeds_may_give_the_same_record_on_a_toy_set(tmp_path):
    (toml := tmp_path / "tiny.toml").write_text(
        'family = "sike"\ne2 = 5\ne3 = 3\nmessage_bytes = 1'
    )
    result = verify(generate(toml, tmp_path, format="rsp", count=200), toml)
    assert result and "Repeats" in str(result)


@pytest.mark.parametrize(
    ("status", "own_key", "peer", "unchecked"),
    [
        ("invalid_public_key1", 0, 0, "Pk2"),
        ("invalid_public_key1", 0, 0, "Ss"),
        ("invalid_public_key2", 158, 1, "Ss"),
        ("valid_public_key2", 158, 0, "Ss"),
    ],
)
def test_a_circl_record_with_another_unchecked_field(faults, status, own_key, peer, unchecked):
    circl = encoding_for("csidh-toy", "circl")
    assert CSIDH("csidh-toy").public_key([1, 0, 0]) == 158
    keys = {"Pk1": circl.curve.encode(own_key).hex(), "Pk2": circl.curve.encode(peer).hex()}
    record = {"status": status, "Pr1": circl.secret.encode([1, 0, 0]).hex(), **keys}
    records = [record | {"Id": 0}, record | {"Id": 1, unchecked: "ab"}]
    assert faults({"Vectors": records}, "csidh-toy") == ["content"]


@pytest.mark.parametrize("encoding", [None, "sibc"])
def test_one_input_in_many_spellings(faults, tmp_path, encoding):
    file = json.loads(
        generate("csidh-toy", tmp_path, ops="validate", encoding=encoding).read_text()
    )
    del file["numberOfTests"]
    spellings = ["9e00", "9E00", "9e 00"] if encoding else ["0x9e", "0x09E", "158", 158]
    case = {"result": "valid", "output": {"valid": True}} | ({"op": "validate"} if encoding else {})
    tests = [case | {"tcId": n, "input": {"A": A}} for n, A in enumerate(spellings, start=1)]
    file |= {"tests": tests} if encoding else {"testGroups": [{"op": "validate", "tests": tests}]}
    assert faults(file) == ["input"]
