"""Keys in PEM, and as other commands print them."""

import base64
import json
import textwrap
from pathlib import Path

import pytest

from isokat.base.errors import InputError
from isokat.kat import encoding_for, identify
from isokat.kat.identification.typed import read_key
from isokat.parameters import lookup
from isokat.protocols import CSIDH
from support.running import run_main

KEY = b"\xff" * 70  # whose base64 has // and =


def pem(label, data=KEY):
    body = textwrap.fill(base64.b64encode(data).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_ctidh_pair_in_one_pem_file():
    ctidh, encoding = CSIDH("ctidh-512"), encoding_for("ctidh-512", "highctidh")
    secret = ctidh.random_secret(seed="armour")
    public = pem("CTIDH-512 PUBLIC KEY", encoding.curve.encode(ctidh.public_key(secret)))
    Path("keys").write_text(public + pem("CTIDH-512 PRIVATE KEY", encoding.secret.encode(secret)))
    assert "highctidh" in identify("ctidh-512", "keys", "keys").encodings


@pytest.mark.parametrize(
    "text",
    [
        pem("PUBLIC KEY"),
        pem("KEY"),
        pem("PUBLIC KEY").replace("\n", "\r\n"),
        pem("PUBLIC KEY").replace("\n", " "),
        f"Clé d'Alice:\n{textwrap.indent(pem('PUBLIC KEY'), '  ')}Regards",
        f"secret: 00\npublic: {KEY.hex(':')}  # ours\n",
        f"count = 0\npk = {textwrap.fill(KEY.hex(), 64)}\nsk = 00\nss = 11",
        json.dumps({"id": 1, "output": {"public": KEY.hex()}}),
    ],
)
def test_a_key_as_text_or_in_a_file(text):
    Path("utf-8").write_text(text)
    Path("utf-16").write_text(text, encoding="utf-16")
    for given in text, "utf-8", "utf-16", *[text.encode()] * ("BEGIN" in text):
        assert read_key(given, "public key") == KEY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (pem("PRIVATE KEY"), "holds a secret key, and no public key"),
        ("shared secret: 00", "holds a shared secret"),
        (pem("PUBLIC KEY") * 2, "2 of its entries"),
        ("public: 00\npublic: 01", "2 of its entries"),
        (pem("PUBLIC KEY")[:-10], "END line"),
        (pem("PUBLIC KEY").replace("//", "/!", 1), "not base64"),
        (pem("ENCRYPTED KEY"), "encrypted"),
    ],
)
def test_what_is_ambiguous_or_damaged_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_key(text, "public key")


@pytest.mark.parametrize("raw", [b"A\0", b"\0A", b"5\0\0\0", b"\1\0\0\0\0\0\0\0"])
def test_a_small_numbers_bytes_are_not_wide_text(raw):
    Path("key").write_bytes(raw)
    assert read_key("key", "public key") == raw


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize("name", ["yoo-toy", "csi-fish-toy"])
def test_signature_reads_what_keygen_prints(name, options, capsys):
    Path("keys").write_text(run_main(capsys, "signature", "keygen", name, "--seed=1", *options).out)
    for line in "sign --secret keys --out sig", "verify --public keys --signature sig":
        action, *words = line.split()
        assert not run_main(capsys, "signature", action, name, "--message=keys", *words).status
    assert name != "yoo-toy" or identify(name, "keys", "keys")


@pytest.mark.parametrize("name", ["sidh-p434", "esidh-p443"])
def test_identify_reads_what_exchange_prints(name, capsys):
    lines = run_main(capsys, "exchange", name, "--seed=1").out.splitlines()
    for side in "ab":
        own = "\n".join(line for line in lines if f" {side} = " in line)
        assert identify(name, own, own).matches[0].secret.startswith(f"side {side}")


def test_a_set_may_be_what_search_prints(capsys):
    for name, options in ("json", ["--json"]), ("toml", []):
        Path(name).write_text(run_main(capsys, "search", "csidh", "--bits=20", *options).out)
    assert lookup("json") == lookup("toml")
