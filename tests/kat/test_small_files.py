"""`generate --smoke`, `--op` and `--key-space`, and what a header says of its cases."""

import json
import shutil
import subprocess

import pytest

from isokat.kat import encoding_for, generate, stored_vectors, verify
from isokat.kat.crosscheck import crosscheck
from isokat.kat.selection import smoke_test
from isokat.parameters import lookup
from isokat.parameters.key_spaces import read_key_space
from isokat.protocols import SIKE
from support.faulty import program
from support.planted import ROWS, encoding_of, failing, whole_file
from support.running import run_main
from support.toy_csidh import ToyCsidh


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        pytest.param(f, s, marks=() if s == "csidh-toy" else pytest.mark.slow)
        for f, _, s, *_ in ROWS
    ],
)
def test_a_smoke_test_catches_each_planted_fault(fault, name):
    """If this fails, run scripts/smoke.py."""
    whole = whole_file(name, encoding_of(fault, name))
    few = smoke_test(lookup(name), whole)
    assert len(few) < len(whole) and any(failing(fault, name, few))


def test_a_narrow_file_keeps_its_numbers_and_verifies(tmp_path):
    path = generate("sidh-toy", tmp_path, smoke=True, ops=["validate", "shared_secret"])
    groups = json.loads(path.read_text())["testGroups"]
    stored = {test["tcId"]: test for _, test in stored_vectors("sidh-toy")}
    assert {group["op"] for group in groups} == {"validate", "shared_secret"}
    assert all(stored[test["tcId"]] == test for group in groups for test in group["tests"])
    assert verify(path).passed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("csidh-toy --op acton", "did you mean action"),
        ("sidh-toy --op ladder --encoding nist", "no case"),
        ("csidh-toy --smoke --count 3", "no count"),
        ("csidh-toy --key-space [1,2]", "2 entries for 3 primes"),
        ("sidh-toy --key-space 5", "no key spaces"),
        ("sike-p434 --format rsp --smoke", "whole records"),
        ("--op action", "need a SET"),
    ],
)
def test_options_that_do_not_fit_write_nothing(tmp_path, capsys, arguments, message):
    outcome = run_main(capsys, "generate", *arguments.split(), "--out", tmp_path, "--jobs=1")
    assert outcome.status == 2 and message in outcome.err
    assert not list(tmp_path.iterdir())


def test_random_keys_come_from_the_declared_space(tmp_path):
    space, sent = {"min": 6, "max": 9}, []

    def action(A, exponents):
        sent.append(exponents)
        return ToyCsidh("csidh-toy").action(A, exponents)

    options = {"declare": {"key_space": space}, "ops": "action", "seed": "x", "repeats": 1}
    few, many = (
        crosscheck("csidh-toy", program(action=action), count=n, **options) for n in (0, 9)
    )
    assert many.passed and many.confirmed["action"] >= few.confirmed["action"] + 9

    path = generate("csidh-toy", tmp_path, key_space=space, ops="action", count=9)
    groups = json.loads(path.read_text())["testGroups"]
    keys = [test["input"]["exponents"] for group in groups for test in group["tests"]]
    assert len(keys) > 18 and {e for key in [*keys, *sent] for e in key} == {6, 7, 8, 9}
    assert verify(path).passed


@pytest.mark.slow
def test_an_encoding_brings_its_programs_key_space(tmp_path):
    tests = json.loads(generate("csidh-512", tmp_path, encoding="mcr").read_text())["tests"]
    decode = encoding_for("csidh-512", "mcr").secret.decode
    keys = [decode(bytes.fromhex(t["input"]["exponents"])) for t in tests if t["op"] == "action"]
    assert all(key in read_key_space("mcr", 74) for key in keys)
    assert sum(sum(key) > 200 for key in keys) > 10


def printed_by(header, body):
    source = f'#include <stdio.h>\n#include "{header}"\nint main(void) {{ {body} return 0; }}'
    strict = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-Wno-unused-const-variable"]
    binary = header.with_name("main")
    subprocess.run(["cc", *strict, "-xc", "-o", binary, "-"], input=source, text=True, check=True)
    return subprocess.check_output([binary], text=True).splitlines()


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_header_marks_what_to_repeat(tmp_path):
    header = generate("csidh-toy", tmp_path, format="c", smoke=True, ops="validate")
    assert "CC0-1.0" in header.read_text()
    rows = printed_by(
        header,
        """for (size_t i = 0; i < ISOKAT_CSIDH_TOY_VALIDATE_COUNT; i++) {
            const isokat_csidh_toy_validate_case *c = &isokat_csidh_toy_validate[i];
            printf("%d %d %s\\n", c->repeats, (int)c->out_valid.number, c->flags); }""",
    )
    for repeats, valid, *flags in map(str.split, rows):
        assert int(repeats) == (20 if "Singular" in flags else 1 if valid == "1" else 3)
    assert {row.split()[0] for row in rows} == {"1", "3", "20"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_header_holds_both_signs(tmp_path):
    name = "sike-p434-compressed"
    m, ct, *other = map(
        bytes.fromhex,
        printed_by(
            generate(name, tmp_path, format="c", smoke=True, ops="encapsulate"),
            """const isokat_sike_p434_compressed_encapsulate_case *c =
                isokat_sike_p434_compressed_encapsulate;
            isokat_value v[] = {c->in_m, c->out_ct, c->alt_ct, c->alt_ss};
            for (int k = 0; k < 4; k++, puts("")) {
                for (size_t i = 0; i < v[k].length; i++) printf("%02x", v[k].bytes[i]);
            }""",
        ),
    )
    assert other == list(SIKE(name).other_sign(ct, m)) and other[0] != ct
