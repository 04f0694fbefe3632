"""Other projects' formats, against their own keys."""

import gzip
import json
import shutil
import subprocess

import pytest

from isokat.base.errors import InputError, RefusedError
from isokat.kat import generate, verify
from isokat.kat.encoding import encoding_for, encodings_of
from isokat.kat.identification import identify
from isokat.kat.identification.typed import parse_hex
from isokat.protocols.csidh import CSIDH
from isokat.protocols.sidh import SIDH
from isokat.protocols.sike import SIKE
from isokat.protocols.xline import XLineDH
from isokat.protocols.yoo import Yoo
from support.paths import shared_data
from support.running import run_main

CSIDH_512 = CSIDH("csidh-512")


def test_ioerrors_key_files():
    folder, encoding = shared_data("csidh-reference"), encoding_for("csidh-512", "ioerror")
    secret, public = (folder / f"1.montgomery.le.{kind}" for kind in ("sk", "pk"))
    assert "ioerror" in identify("csidh-512", secret, public).encodings
    peer = encoding.curve.decode(parse_hex((folder / "2.montgomery.le.pk").read_text()))
    shared = CSIDH_512.action(peer, encoding.secret.decode(parse_hex(secret.read_text())))
    assert encoding.shared_secret(shared) == parse_hex((folder / "1-2.ss").read_text())


def test_highctidhs_keys():
    names = {511: "csidh-512", 512: "csidh-512", 1024: "csidh-1024", 2048: "ctidh-2048"}
    for keys in json.loads(shared_data("highctidh-keys.json").read_text())["keys"]:
        name = names[keys["size"]]
        assert identify(name, keys["sk"], keys["pk"]).encodings == ["highctidh"]
        encoding = encoding_for(name, "highctidh")
        given = {"A": bytes.fromhex(keys["peer_pk"]), "exponents": bytes.fromhex(keys["sk"])}
        outputs = encoding.encode_output(
            {"A": CSIDH(name).action(*encoding.decode_input(given).values())}
        )
        assert (outputs["A"].hex(), outputs["shared"].hex()) == (keys["shared_raw"], keys["shared"])


def test_the_esidh_authors_keys():
    for label, cases in json.loads(shared_data("esidh-cases.json").read_text())["cases"].items():
        encoding = encoding_for(label, "esidh-authors")
        for case in cases[:3]:
            for side, scalars in ("a", ["n2"]), ("b", ["n3", "n5"]):
                data = bytes.fromhex(case[f"sk_{side}"])
                given = encoding.decode_input({"side": side, "secret": data})
                assert given["secret"] == [int(case[name]) for name in scalars]
                assert encoding.decode_input(encoding.encode_input(given)) == given
                assert identify(label, data, case[f"pk_{side}"]).encodings == ["esidh-authors"]


def test_the_stored_orders_and_signs():
    def position(name, ell):
        key = [int(q == ell) for q in CSIDH_512.parameters.primes]
        data = encoding_for("csidh-512", name).secret.encode(key)
        return data.index(max(data)), max(data)

    assert [position("onuki", q) for q in (359, 3, 587, 367)] == [(k, 255) for k in (0, 70, 71, 73)]
    assert [position("mcr", q) for q in (349, 3, 587, 353)] == [(k, 1) for k in (0, 68, 69, 73)]
    assert [position("circl", q) for q in (3, 5)] == [(0, 16), (0, 1)]
    assert encoding_for("csidh-512", "reference-demo").curve.encode(6) == bytes(63) + b"\6"
    assert encoding_for("csidh-512", "sibc").curve.encode(6) == b"\6" + bytes(63)
    for name, e in ("mcr", -1), ("circl", 8), ("onuki", -128):
        with pytest.raises(RefusedError, match="holds exponents"):
            encoding_for("csidh-512", name).secret.encode([e] * 74)


@pytest.mark.parametrize("encoding", encodings_of("csidh-512"), ids=lambda e: e.name)
def test_each_encoding_is_identified(encoding):
    key = [abs(e) for e in CSIDH_512.random_secret(seed=encoding.name)]
    secret, public = encoding.secret.encode(key), encoding.curve.encode(CSIDH_512.public_key(key))
    assert encoding.name in identify("csidh-512", secret, public).encodings


def test_an_unnamed_mixture_is_described():
    key = CSIDH_512.random_secret(seed=1)
    secret = bytes(-e % 256 for e in reversed(key))
    [match] = identify("csidh-512", secret, hex(CSIDH_512.public_key(key))).matches
    assert match == ([], "int8, descending primes, sign inverted", "plain, big-endian")


def test_the_other_families_are_identified():
    pk, sk = SIKE("sike-p434").keygen(bytes(48))
    assert identify("sike-p434", sk, pk).encodings == ["nist"]
    swapped = b"".join(pk[55 * (k ^ 1) :][:55] for k in range(6))
    assert "imaginary part first" in identify("sike-p434", sk, swapped).matches[0].public
    other = SIKE("sike-p434").keygen(b"\1" * 48).pk
    assert not identify("sike-p434", sk[:-330] + other, other)
    public = SIDH("sidh-p434").public_key("a", 12345)
    [match] = identify("sidh-p434", (12345).to_bytes(27, "big"), public).matches
    assert match.secret == "side a, big-endian, unsigned"
    pk, sk = SIKE("sike-p434-compressed").keygen(bytes(48))
    assert identify("sike-p434-compressed", sk, pk)
    assert not identify("sike-p434-compressed", sk, pk[::-1])
    assert identify("yoo-p434", *Yoo("yoo-p434").keygen(seed=1))
    dh = XLineDH("chs-127")
    secret = dh.random_secret(seed=1)
    assert (
        identify("chs-127", secret[::-1], dh.public_key(secret)).matches[0].secret == "big-endian"
    )
    assert not identify("chs-127", secret, dh.public_key(2))


KEY = CSIDH_512.random_secret(seed="typed")
SECRET = bytes(e % 256 for e in KEY)
PUBLIC = CSIDH_512.public_key(KEY).to_bytes(64, "little")


@pytest.mark.parametrize(
    "save",
    [
        lambda key: key,
        lambda key: gzip.compress(key.hex().encode()),
        lambda key: f"0X{key.hex().upper()}\r\n".encode("utf-16"),
        lambda key: key.hex(":").encode("utf-16-le"),
        lambda key: f"# a clé\nkey = {key.hex(chr(10), 16)}\n".encode("utf-8-sig"),
        lambda key: f"uint8_t key[] = {{{', '.join(map(hex, key))}}};".encode(),
    ],
)
def test_keys_as_people_save_them(capsys, tmp_path, save):
    (tmp_path / "s").write_bytes(save(SECRET))
    (tmp_path / "p").write_bytes(save(PUBLIC))
    options = "--secret", tmp_path / "s", "--public", tmp_path / "p", "--json"
    result = run_main(capsys, "identify", "csidh-512", *options)
    assert (result.status, json.loads(result.out)["encodings"]) == (0, ["sibc"])


@pytest.mark.parametrize(
    ("secret", "status", "words"),
    [
        (SECRET.hex(" "), 0, "sibc"),
        ("00" + SECRET.hex()[:-2], 1, "valid curve when read as plain, little-endian"),
        (SECRET.hex()[:-2], 2, "has 73 bytes, and should have 37 or 74"),
        (SECRET.hex()[:-1], 2, "147 hex digits"),
        ("missing.key", 2, "neither a file nor hex"),
        ("1 2 03 04", 2, "one hex digit"),
        ("", 2, "no hex digits"),
        ("/", 2, "cannot be read"),
    ],
)
def test_the_exit_status_of_identify(capsys, secret, status, words):
    result = run_main(capsys, "identify", "csidh-512", "--secret", secret, "--public", PUBLIC.hex())
    assert result.status == status
    assert words in result.out + result.err


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("csidh-toy", "highctidh"), ("csidh-toy", "sibc"), ("esidh-toy", "esidh-authors")],
)
def test_an_encoded_file_verifies_until_it_is_changed(tmp_path, name, encoding):
    path = generate(name, tmp_path, encoding=encoding)
    assert path.name == f"{name}.{encoding}.json"
    document = json.loads(path.read_text())
    result = verify(path)
    assert (result.passed, result.checked) == (True, len(document["tests"]))
    test = next(
        t
        for t in reversed(document["tests"])
        if "shared" in t.get("output", ()) or "A" in t.get("output", ())
    )
    field = list(test["output"])[-1]
    test["output"][field] = bytes(b ^ 1 for b in bytes.fromhex(test["output"][field])).hex()
    path.write_text(json.dumps(document, sort_keys=True))
    assert [finding.differences[0].field for finding in verify(path).wrong] == [field]


def test_an_encoded_case_is_pinned(tmp_path):
    tests = json.loads(generate("csidh-toy", tmp_path, encoding="circl").read_text())["tests"]
    step = next(t for t in tests if t["input"] == {"A": "00" * 8, "exponents": "1000"})
    assert step["output"] == {"A": ((158 << 64) % 419).to_bytes(8, "little").hex()}


def test_an_unfit_encoding_writes_nothing(tmp_path):
    for name, cause in ("csidh-toy", "unknown csidh-toy encoding"), ("chs-127", "no named"):
        for form in "json", "c":
            with pytest.raises(InputError, match=cause):
                generate(name, tmp_path, encoding="onuki", format=form)
    assert not list(tmp_path.iterdir())


READER = """
#include <stdio.h>
#include "csidh-toy.h"
#include "csidh-toy.sibc.h"
#include "esidh-toy.h"
int main(void) {
    puts(ISOKAT_CSIDH_TOY_SEED);
    for (size_t i = 0; i < ISOKAT_CSIDH_TOY_ACTION_COUNT; i++) {
        const isokat_csidh_toy_action_case *c = &isokat_csidh_toy_action[i];
        printf("%ld %d", c->id, c->refused ? -1 : c->out_A.bytes[0] + 256 * c->out_A.bytes[1]);
        for (size_t k = 0; k < c->in_exponents.length; k++)
            printf(" %d", (int)c->in_exponents.numbers[k]);
        puts("");
    }
    printf("%s %d\\n", (const char *)isokat_esidh_toy_public_key[0].in_side.bytes,
           (int)isokat_csidh_toy_sibc_action[0].in_exponents.length);
}
"""


@pytest.mark.parametrize(
    "compiler", [("cc", "-std=c99"), pytest.param(("c++", "-xc++"), marks=pytest.mark.slow)]
)
def test_the_c_header_holds_the_json_files_cases(tmp_path, compiler):
    if not shutil.which(compiler[0]):
        pytest.skip(f"needs {compiler[0]}")
    seed = '*/ "é\\ ??/ %s'
    generate("csidh-toy", tmp_path, format="c", seed=seed)
    generate("csidh-toy", tmp_path, format="c", encoding="sibc")
    generate("esidh-toy", tmp_path, format="c")
    (tmp_path / "main.c").write_text(READER)
    flags = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run([*compiler, *flags, "main.c", "-o", "main"], cwd=tmp_path, check=True)
    lines = subprocess.check_output([tmp_path / "main"], encoding="utf-8").splitlines()
    groups = json.loads(generate("csidh-toy", tmp_path, seed=seed).read_text())["testGroups"]
    expected = [
        [t["tcId"], int(t["output"]["A"], 16) if "output" in t else -1, *t["input"]["exponents"]]
        for group in groups
        if group["op"] == "action"
        for t in group["tests"]
    ]
    assert (lines[0], lines[-1]) == (seed, "a 3")
    assert [list(map(int, line.split())) for line in lines[1:-1]] == expected
