"""A file passes only if its records are distinct, and wrong for the reasons that they state."""

import json
import re
import resource
import subprocess
from dataclasses import replace

import pytest

from isokat.base.errors import InputError, LimitError
from isokat.kat import generate, verify
from isokat.kat.table import table_of
from isokat.parameters import csidh_parameters, lookup
from support.paths import ROOT
from support.running import ISOKAT, run_main


def stored(name):
    document = json.loads((ROOT / "vectors" / f"{name}.json").read_text())
    del document["numberOfTests"]
    return document


@pytest.fixture
def check(tmp_path):
    def run(content, *arguments):
        (tmp_path / "file").write_text(content if isinstance(content, str) else json.dumps(content))
        return verify(tmp_path / "file", *arguments)

    return run


def with_tests(document, op, tests):
    return document | {"testGroups": [{"op": op, "tests": tests}]}


def fields(result):
    return {difference.field for finding in result.wrong for difference in finding.differences}


@pytest.mark.parametrize("name", ["csidh-toy", pytest.param("csidh-512", marks=pytest.mark.slow)])
def test_repeated_cases(check, name):
    document = stored(name)
    first, second, *_ = document["testGroups"][0]["tests"]
    assert fields(check(with_tests(document, "field_add", [first, second | {"tcId": 1}]))) == {
        "tcId"
    }
    assert not check(with_tests(document, "field_add", [first] * 100))
    renumbered = [first | {"tcId": n} for n in range(1, 101)]
    assert fields(check(with_tests(document, "field_add", renumbered))) == {"input"}
    result = check(with_tests(document, "field_add", [first, second | {"tcId": 5}]))
    assert result and "Gaps: 3 values of tcId" in str(result) and "A short file" in str(result)
    assert not any(note.startswith(("Gaps", "A short")) for note in check(document).notes)


@pytest.fixture(scope="module")
def rsp(tmp_path_factory):
    text = generate("sike-p434", tmp_path_factory.mktemp("rsp"), format="rsp", count=7).read_text()
    return text.split("\n\n")[1:-1]


def test_repeated_records(check, rsp):
    again = rsp[0].replace("count = 0", "count = 1")
    assert fields(check(f"{rsp[0]}\n{again}")) == {"seed"}
    assert fields(check(re.sub("seed = .*", "", f"{rsp[0]}\n{again}"))) == {"content"}
    assert fields(check(f"{again}\n{rsp[1]}")) == {"count"}
    result = check(f"{rsp[0]}\n{rsp[2]}")
    assert result and [note.split(":")[0] for note in result.notes] == ["Gaps", "A short file"]


def test_a_long_report_shows_a_few_records_and_the_first_wrong_byte(check, rsp):
    spoilt = [re.sub(r"(pk = \w{400})\w{8}", r"\1FFFFFFFF", record) for record in rsp]
    text = str(check("\n".join(spoilt)))
    assert text.count("WRONG") == text.count("^^ byte 200") == 5
    assert "and 2 more" in text and len(text) < 3000
    found, marker = text.splitlines()[5:7]
    assert found[marker.index("^") :].startswith("FFFFFFFF")


@pytest.mark.parametrize(
    ("title", "lengths", "words"),
    [
        ("# SIKEp503", (378, 434, 402, 16), "SIKEp503 of NIST's first round"),
        ("# SIKEp964", (726, 826, 766, 32), "first round"),
        ("", (564, 644, 596, 24), "first round"),
        ("# SIKEp434_compressed", (196, 239, 209, 16), "second round"),
        ("# SIKEp751_compressed", (334, 413, 363, 32), "second round"),
    ],
)
def test_an_older_version_is_named(check, title, lengths, words):
    lines = [
        f"{key} = {'AB' * n}" for key, n in zip(("pk", "sk", "ct", "ss"), lengths, strict=True)
    ]
    with pytest.raises(InputError, match=words):
        check("\n".join([title, "count = 0", *lines]))


@pytest.mark.parametrize(
    "name",
    ["heo-toy", "sidh-toy", "esidh-toy", "sike-p434", "sike-p434-compressed", "chs-toy", "yoo-toy"],
)
def test_a_negative_case_must_be_wrong_for_its_stated_reason(check, name):
    document, causes = stored(name), [k for k, f in table_of(lookup(name)).flags.items() if f.cause]
    negatives = {
        (group["op"], flag): test
        for group in document["testGroups"]
        for test in group["tests"]
        for flag in test["flags"]
        if flag in causes and flag not in ("FlippedBit", "Rejection", "InvalidKey")
    }
    assert len(negatives) > 6
    for (op, flag), test in negatives.items():
        other = "Unreduced" if "Unreduced" in causes else "OutOfRange"
        other = "WrongLength" if flag == other else other
        assert check(with_tests(document, op, [test]))
        result = check(with_tests(document, op, [test | {"flags": [other]}]))
        assert fields(result) == {"flags"}, (op, flag)


def test_an_ordinary_curve_is_not_singular_and_an_honest_ciphertext_no_rejection(check):
    test = {"tcId": 1, "result": "invalid", "input": {"A": 1}, "output": {"valid": False}}
    assert check(with_tests(stored("csidh-toy"), "validate", [test | {"flags": ["Ordinary"]}]))
    assert not check(with_tests(stored("csidh-toy"), "validate", [test | {"flags": ["Singular"]}]))
    document = stored("sike-p434")
    honest = next(g for g in document["testGroups"] if g["op"] == "decapsulate")["tests"][0]
    assert not check(with_tests(document, "decapsulate", [honest | {"flags": ["Rejection"]}]))


@pytest.mark.parametrize("encoding", [None, "circl"])
def test_another_set_of_the_same_name(tmp_path, encoding):
    mine = csidh_parameters("mine", [3, 5], bounds=1)
    path = generate(mine, tmp_path, encoding=encoding)
    assert verify(path, mine)
    with pytest.raises(InputError, match="another set of that name"):
        verify(path, csidh_parameters("mine", [3, 7], bounds=1))


@pytest.mark.parametrize("padding", [0, 2**16 - 2000])
def test_a_number_too_long_for_python(check, padding):
    with pytest.raises(LimitError, match="4000 digits"):
        check(f'{{"testGroups": [], {" " * padding}"version": {"9" * 4301}}}')
    given = {"public": "", "message": "00" * 3000, "signature": ""}
    test = {"tcId": 1, "result": "invalid", "input": given, "output": {"valid": False}}
    assert check(with_tests(stored("yoo-toy"), "verify", [test]))


def test_a_journal_that_cannot_grow():
    run = subprocess.run(
        [*ISOKAT, "verify", "--jobs", "1", ROOT / "vectors" / "csidh-toy.json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, "")


def test_no_output_replaces_an_input_or_another_output(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, name in ("my.toml", "sike-p434"), ("mine.json", "csidh-toy"), ("y.toml", "yoo-toy"):
        (tmp_path / path).write_text(replace(lookup(name), name="mine").to_toml())
    (tmp_path / "link").symlink_to("mine.json")
    (tmp_path / "program").write_text("#!/bin/sh")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for line in (
        "generate sike-p434 my.toml --format rsp",
        "generate my.toml y.toml",
        "generate link",
        "crosscheck mine.json --junit link -- true",
        "crosscheck csidh-toy --junit program -- sh ./program",
        "check mine.json --certificate link",
        "signature sign y.toml --secret 01 --message program --out y.toml",
        "signature compress yoo-toy --signature program --out program",
    ):
        result = run_main(capsys, *line.split())
        assert result.status == 2 and "would overwrite" in result.err, line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_seed_of_the_rsp_format_may_start_with_0x(tmp_path, rsp):
    path = generate(
        "sike-p434", tmp_path, format="rsp", count=1, seed="0x" + bytes(range(48)).hex()
    )
    assert rsp[0] in path.read_text()
