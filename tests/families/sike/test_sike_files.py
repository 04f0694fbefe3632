import gzip
import re
from hashlib import sha256, shake_256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat.base.errors import InputError, InvalidKeyError, IsokatError
from isokat.kat import generate, verify
from isokat.protocols.drbg import _key_stream
from isokat.protocols.sike import SIKE
from support.paths import shared_data

# Of the files in microsoft/PQCrypto-SIDH, commit be19cd9.
PUBLISHED = {
    "sike-p434": (
        "PQCkemKAT_374.rsp",
        "03b85f6bef36ce6d394db4338e39fd06a2fd1896c6dbab33525ddddd75fa98d6",
    ),
    "sike-p751": (
        "PQCkemKAT_644.rsp",
        "62f3f5b74ccfbaf22b0d7faef6e84a950781357c1da4407988aed732569480d2",
    ),
}
# Of the files that the same C code writes as liboqs 0.7.1 carries it. CIRCL 1.6.5 has the first.
RECOMPUTED = {
    "sike-p503": (
        "PQCkemKAT_434.rsp",
        "d04083a6ecaa5375c3d61246109b3996cbfb8cd4a55c54dc2cbb65a62cb418d9",
    ),
    "sike-p610": (
        "PQCkemKAT_524.rsp",
        "05a94386b751f4bb89660bc70544aafe273bd595ebd60043c4a08a66b40a4d31",
    ),
}


@pytest.mark.parametrize("name", PUBLISHED | RECOMPUTED)
def test_the_generated_file_is_the_published_one(tmp_path, name):
    path = generate(name, tmp_path, format="rsp")
    assert (path.name, sha256(path.read_bytes()).hexdigest()) == (PUBLISHED | RECOMPUTED)[name]


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_file_verifies(name):
    path = shared_data(f"sike/{PUBLISHED[name][0]}")
    assert sha256(path.read_bytes()).hexdigest() == PUBLISHED[name][1]
    result = verify(path)
    assert (result.passed, result.checked, result.set) == (True, 100, name)


@pytest.mark.parametrize("name", ["sike-p503", "sike-p610"])
def test_the_reference_writes_the_same_record(tmp_path, backend, name):
    path = generate(name, tmp_path, format="rsp", count=1, backend=backend)
    assert verify(path).passed


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    return generate("sike-p434", tmp_path_factory.mktemp("rsp"), format="rsp", count=3).read_text()


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "any name"

    def verify_content(content, *arguments):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return verify(path, *arguments)

    return verify_content


SAVED = {
    "lower case": str.lower,
    "upper case": str.upper,
    "no spaces": lambda text: text.replace(" = ", "="),
    "tabs": lambda text: text.replace(" = ", "\t=\t").replace("\n", " \n  "),
    "no blank lines": lambda text: text.replace("\n\n", "\n").rstrip(),
    "no title": lambda text: text.partition("\n")[2],
    "another title": lambda text: text.replace("SIKEp434", "my own build"),
    "comments": lambda text: "# x = 1\n" + text.replace("\n\n", " # end\n// pk = 00\n"),
    "no counts": lambda text: re.sub(r"count.*\n", "", text),
    "no seeds": lambda text: re.sub(r"seed.*\n", "", text),
    "wrapped": lambda text: re.sub(r"([0-9A-F]{64})", r"\1\n", text),
    "0x": lambda text: text.replace("ss = ", "ss = 0x"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "marked": lambda text: text.encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(text, check, save):
    result = check(save(text))
    assert (result.passed, result.checked, result.set) == (True, 3, "sike-p434")
    assert len(check(save(spoil(text, "ss"))).wrong) == 1


def spoil(text, field):
    at = (
        text.index(f"\n{field} = ", text.index("count = 1"))
        + len(field)
        + 44
        - 30 * (field == "ss")
    )
    return text[:at] + ("1" if text[at] == "0" else "0") + text[at + 1 :]


@pytest.mark.parametrize("field", ["seed", "pk", "sk", "ct", "ss"])
@pytest.mark.parametrize("seeded", [True, False])
def test_the_wrong_record_and_field_are_named(text, check, field, seeded):
    spoilt = spoil(text, field)
    result = check(spoilt if seeded or field == "seed" else SAVED["no seeds"](spoilt))
    [finding] = result.wrong
    assert finding.case.startswith("count = 1 ")
    assert finding.differences[0].field == field
    assert len(finding.differences) == 1 or field in ("seed", "ct")


def test_a_short_field_is_wrong(text, check):
    [finding] = check(text.rstrip()[:-2]).wrong
    assert [difference.field for difference in finding.differences] == ["ss"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: text.rindex("ct =")], "count = 2 .* has no ct or ss"),
        (lambda text: text.rstrip()[:-1], "odd number of digits"),
        (lambda text: text.replace("ss = ", "ss = g"), "not hexadecimal"),
        (lambda text: text.replace("ss = ", "sss = "), "unknown field"),
        (lambda text: text.replace("seed = ", "seed = 00"), "49 bytes"),
        (lambda text: text.replace("count = 1", "count = one"), "decimal"),
        (lambda text: text.replace("p434", "p503"), "title line says sike-p503"),
        (lambda text: text.replace("pk = ", "pk = 00").replace("#", "# not"), "--set"),
        (lambda text: re.sub(r"(pk|sk|ct|ss) = .*", r"\1 =", text), "request"),
        (lambda text: text + "rubbish!", "line 24: expected"),
    ],
)
def test_unreadable_files_name_their_cause(text, check, damage, cause):
    with pytest.raises(InputError, match=cause):
        check(damage(text))


def test_the_set_must_fit(tmp_path, text, check):
    with pytest.raises(InputError, match="the set given is sike-p503"):
        check(text, "sike-p503")
    with pytest.raises(InputError, match="has no .rsp files"):
        check(text, "sidh-p434")
    with pytest.raises(InputError, match="mixes"):
        check(text + generate("sike-p503", tmp_path, format="rsp", count=1).read_text())


@given(st.integers(0, 2500), st.integers(0, 40), st.text(max_size=8))
def test_any_edit_gives_a_verdict_or_a_refusal(text, check, at, cut, inserted):
    try:
        result = check(text[:at] + inserted + text[at + cut :])
    except IsokatError:
        return
    assert 1 <= result.checked <= 4


def test_seeds_and_a_users_set(tmp_path, check):
    toml = tmp_path / "tiny.toml"
    toml.write_text('family = "sike"\ne2 = 5\ne3 = 3\nmessage_bytes = 4\n')
    files = [
        generate(toml, tmp_path, format="rsp", count=20, seed=seed, force=True).read_bytes()
        for seed in (None, bytes(range(48)).hex(), "other")
    ]
    assert files[0] == files[1] != files[2]
    assert check(files[2], toml).passed


def test_a_file_of_no_records_is_refused(tmp_path):
    with pytest.raises(InputError, match="at least 1"):
        generate("sike-p434", tmp_path, format="rsp", count=0)
    assert not list(tmp_path.iterdir())


def test_the_counter_wraps():
    key = bytes(range(32))
    wrapped = _key_stream(key + (2**128 - 2).to_bytes(16, "big"), 48)
    assert wrapped[32:] == _key_stream(key + bytes(16), 16)


@pytest.mark.parametrize(("name", "step"), [("sike-p434", 37), ("sike-p610", 401)])
def test_a_changed_ciphertext_gives_exactly_the_rejection_value(name, step):
    sike = SIKE(name)
    pk, sk = sike.keygen(bytes(48))
    ct, ss = sike.encapsulate(pk, bytes(sike.parameters.message_bytes))
    number = int.from_bytes(ct, "little")
    changed = [(number ^ 1 << k).to_bytes(len(ct), "little") for k in range(0, 8 * len(ct), step)]
    expected = [shake_256(sk[: len(ss)] + other).digest(len(ss)) for other in changed]
    assert sike.decapsulations((sk, c) for c in [ct, *changed, ct]) == [ss, *expected, ss]


def test_unfit_arguments_are_refused():
    sike = SIKE("sike-p434")
    pk, sk = sike.keygen()
    ct, _ = sike.encapsulate(pk)
    assert sike.keygen().pk != pk
    assert sike.encapsulate(pk).ct != ct
    for call, arguments in [
        (sike.keygen, [bytes(47)]),
        (sike.encapsulate, [pk, bytes(15)]),
        (sike.encapsulate, [bytes(len(pk))]),
        (sike.decapsulate, [sk, ct + b"\0"]),
        (sike.decapsulate, [sk[:43] + b"\x02" + sk[44:], ct]),
    ]:
        with pytest.raises(InvalidKeyError):
            call(*arguments)
