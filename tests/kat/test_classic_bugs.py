"""The stored vectors hold what catches zero bytes that are stripped, and comparisons cut short."""

import json
from functools import cache

import pytest

from isokat.families.sike.oracle import unchecked_j
from isokat.fields import decode, quadratic_field
from isokat.kat import encoding_for, generate, stored_vectors, zero_bytes
from isokat.kat.table import table_of
from isokat.kat.transcoding import transcode
from isokat.parameters import built_in_sets, lookup
from isokat.protocols.sike.scheme import masked
from support.faulty import Ours
from support.paths import ROOT


@pytest.mark.parametrize("strip", [bytes.lstrip, bytes.rstrip])
@pytest.mark.parametrize(
    ("name", "op", "encoding"),
    [
        *(("csidh-512", op, e) for op in ("validate", "action") for e in ("circl", "sibc")),
        *(("sidh-p751", op, None) for op in ("public_key", "validate", "shared_secret")),
        *(("chs-127", op, None) for op in ("public_key", "shared_secret")),
        *(("sike-p434", op, None) for op in ("keygen", "encapsulate", "decapsulate")),
        *(("sike-p434-compressed", op, None) for op in ("keygen", "encapsulate", "decapsulate")),
        *(("yoo-p434", op, None) for op in ("keygen", "compress_key", "check_round")),
    ],
)
def test_every_key_and_secret_has_a_zero_at_each_end(name, op, encoding, strip):
    tests = [test for group, test in stored_vectors(name) if group["op"] == op]
    tests = [test for test in tests if "ZeroByte" in test["flags"]]
    if encoding:
        encoding, plain = encoding_for(name, encoding), table_of(lookup(name)).operation(op)
        tests = [transcode(encoding, plain, test) for test in tests]
    keys = {"A", "public", "shared", "pk", "sk", "ct", "ss", "compressed"}
    fields = [(side, key) for side in ("input", "output") for key in keys & {*tests[0][side]}]
    assert fields
    for side, key in fields:
        values = [bytes.fromhex(test[side][key]) for test in tests]
        assert any(strip(value, b"\0") != value and any(value) for value in values), (side, key)


@pytest.mark.parametrize("name", ["sike-p434", "sike-p434-compressed"])
def test_re_encryption_must_compare_every_byte_that_a_case_can_reach(name):
    sike, reached = Ours(name).ours, set()
    parameters, size = sike.parameters, sike.parameters.message_bytes
    for _, test in stored_vectors(name):
        if "OneByte" in test["flags"]:
            sk, ct = (bytes.fromhex(test["input"][key]) for key in ("sk", "ct"))
            scalar = int.from_bytes(sk[size:][: parameters.key_bytes], "little")
            if name == "sike-p434":
                j = unchecked_j(sike, scalar, ct[:-size])
            else:
                [j] = sike.sidh.agree(
                    "a", [(scalar,)], sike.compression.c0_format.decompress([ct[:-size]])
                )
            m = masked(ct[-size:], j)
            honest = honest_ciphertext(sike, sk[size + parameters.key_bytes :], m)
            [at] = [k for k in range(len(ct) - size) if ct[k] != honest[k]]
            reached.add(at)
    assert reached == set(range(330 if name == "sike-p434" else 4 * 27))


@cache
def honest_ciphertext(sike, rest_of_sk, m):
    return sike.encapsulate(rest_of_sk[: sike.parameters.lengths["pk"]], m).ct


def test_the_stored_searches_only_save_time(tmp_path, monkeypatch):
    monkeypatch.setattr(zero_bytes, "stored_searches", dict)
    assert (
        generate("chs-127", tmp_path).read_bytes() == (ROOT / "vectors/chs-127.json").read_bytes()
    )


@pytest.mark.parametrize("name", [s.name for s in built_in_sets() if s.p > 2**32])
def test_each_full_size_set_has_zero_bytes(name):
    comments = {test["comment"] for _, test in stored_vectors(name) if "ZeroByte" in test["flags"]}
    assert all(any(end in comment for comment in comments) for end in ("begins with", "ends with"))


def test_an_encoding_keeps_the_numbers_of_its_own_cases(tmp_path):
    tests = json.loads(generate("csidh-512", tmp_path, encoding="circl").read_text())["tests"]
    numbers = [test["tcId"] for test in tests]
    assert len(numbers) == len(set(numbers))
    assert next(test["tcId"] for test in tests if test["comment"] == "no bytes") == 604


@pytest.mark.parametrize("bits", [434, 503, 610, 751])
def test_a_ciphertext_index_past_the_table_counts_every_r(bits):
    name = f"sike-p{bits}-compressed"
    parameters = lookup(name)
    [test] = [
        t for g, t in stored_vectors(name) if "PastTheTable" in t["flags"] and "ct" in t["input"]
    ]
    ct, size = bytes.fromhex(test["input"]["ct"]), parameters.field_bytes
    F = quadratic_field(parameters.p)
    A = F(list(decode(ct[4 * parameters.key_bytes :][: 2 * size], parameters.p, degree=2)))
    admissible = [r for r in range(1, 99) if (1 + 2 * F.gen() * r * r).is_square() != A.is_square()]
    xs = ((r, -A / (1 + 2 * F.gen() * r * r)) for r in admissible)
    r = next(r for r, x in xs if (x**3 + A * x**2 + x).is_square())
    assert 16 < admissible.index(r) < 16 + r - admissible[16] == ct[-parameters.message_bytes - 1]
