"""Versions 1.0 and 2.0 are named by their sizes, wherever they turn up."""

import pytest

from isokat.base.errors import InputError, RefusedError
from isokat.kat import identify, verify
from isokat.kat.crosscheck import crosscheck
from isokat.protocols import SQIsign
from support.faulty import program

# From src/nistapi/lvl*/api.h of SQISign/the-sqisign, at the tags nist-v1 and nist-v2.
OLDER = pytest.mark.parametrize(
    ("name", "words", "public", "signature", "secret"),
    [
        ("sqisign-1", "SQIsign 1.0 at level I,", 64, 177, 782),
        ("sqisign-3", "SQIsign 1.0 at level III,", 96, 263, 1138),
        ("sqisign-5", "SQIsign 1.0 at level V,", 128, 335, 1509),
        ("sqisign-1", "SQIsign 2.0 at level I,", 65, 148, 353),
        ("sqisign-3", "SQIsign 2.0 at level III,", 97, 224, 529),
        ("sqisign-5", "SQIsign 2.0 at level V,", 129, 292, 701),
        ("sqisign-3", "SQIsign 2.0 at level V,", 129, 292, 701),
    ],
)


@OLDER
def test_a_file_is_named(name, words, public, signature, secret, tmp_path):
    fields = {"msg": 33, "pk": public, "sk": secret, "sm": signature + 33}
    text = "count = 0\nmlen = 33\n" + "".join(f"{k} = {'AB' * n}\n" for k, n in fields.items())
    (path := tmp_path / "old.rsp").write_text(text)
    with pytest.raises(InputError, match=words.replace(",", ";")):
        verify(path)
    path.write_text(text.replace("pk = ", "pk = ABAB"))
    with pytest.raises(InputError) as raised:
        verify(path)
    assert "at level" not in str(raised.value)


@OLDER
def test_a_key_a_signature_and_a_secret_are_named(name, words, public, signature, secret):
    sqisign = SQIsign(name)
    for key in public, sqisign.parameters.public_bytes:
        with pytest.raises(RefusedError, match=f"^R1: .*{words}"):
            sqisign.require_valid(bytes(key), b"", bytes(signature))
    with pytest.raises(RefusedError, match=words):
        sqisign.sign(bytes(secret), b"")
    with pytest.raises(InputError, match=words):
        identify(name, bytes(secret), bytes(public))


def test_another_level_of_3_is_not_taken_for_version_2():
    with pytest.raises(RefusedError, match=r"129 bytes, not 83$"):
        SQIsign("sqisign-1").require_valid(bytes(129), b"", bytes(306))


@OLDER
def test_a_program_is_named(name, words, public, signature, secret):
    old = program(
        keygen=lambda seed: (bytes(secret), seed[:8] + bytes(public - 8)),
        sign=lambda secret, message, seed: bytes(signature),
        verify=lambda public, message, signature: False,
    )
    report = crosscheck(name, old, ops=["keygen", "sign"])
    assert (report.status, report.diagnoses) == (1, ["older-version"])
    assert words in str(report)
