"""Reads outside an input, needs of alignment, and calls that overlap."""

import subprocess

import pytest

from isokat.kat import stored_vectors
from isokat.kat.crosscheck import Library, crosscheck
from support.library import compile_to, details, needs_a_compiler, source

pytestmark = needs_a_compiler

VALID = next(t["tcId"] for g, t in stored_vectors("csi-fish-toy") if g["op"] == "verify")
OPEN = "OPEN(crypto_sign_open)"


def check_fish(folder, macros, *flags, text=OPEN, **options):
    path = compile_to(folder / "fish.so", source("fish.h", text, **macros), *flags)
    return crosscheck("csi-fish-toy", Library(path), repeats=1, **options)


@pytest.mark.parametrize(
    ("byte", "detail"),
    [
        ("pk[PK]", "past the end of pk, which has 16 bytes"),
        ("sm[smlen]", "past the end of sm"),
        ("pk[-1]", "before the start of pk"),
        ("*(u8 *)8", "crypto_sign_open: was killed by signal 11"),
    ],
)
def test_a_read_outside_an_input_fails_and_is_named(tmp_path, byte, detail):
    report = check_fish(tmp_path, {"BEFORE": f"TOUCH({byte})"}, cases=VALID)
    assert report.counts["crashed"] == 1 and detail in details(report)


def test_a_short_signature_must_not_be_read_whole(tmp_path):
    report = check_fish(
        tmp_path, {"BEFORE": "TOUCH(sm[SIG + 1]); if (!smlen) return -1"}, ops="verify"
    )
    assert report.confirmed and "past the end of sm" in details(report)


@pytest.mark.parametrize(("more", "result"), [("", "PASS"), ("TOUCH(pk[PK])", "FAIL")])
def test_a_need_of_alignment_is_met_and_named(tmp_path, more, result):
    report = check_fish(tmp_path, {"BEFORE": f"if ((size_t)sm % 16) abort(); {more}"}, cases=VALID)
    assert report.result == result and "aligned to 16 bytes" in str(report)


@pytest.mark.slow
def test_a_sanitizers_frames_are_quoted(tmp_path):
    macros = {"BEFORE": "u8 small[4]; memcpy(small, sm, smlen)"}
    try:
        report = check_fish(tmp_path, macros, "-g", "-fsanitize=address", cases=VALID)
    except subprocess.CalledProcessError:
        pytest.skip("the compiler has no AddressSanitizer")
    assert "stack-buffer-overflow; WRITE of size" in details(report)
    assert "called by crypto_sign_open" in details(report) and "ffi" not in details(report)


def test_static_scratch_memory_passes_and_is_named(tmp_path):
    macros = {"STATIC_SCRATCH": "", "AFTER": "usleep(1000)"}
    report = check_fish(tmp_path, macros, ops="verify")
    assert report.passed and "from two threads at once, crypto_sign_open gives a wrong" in str(
        report
    )


def test_a_crash_in_place_passes_and_is_named(tmp_path):
    report = check_fish(tmp_path, {"BEFORE": "if (m == sm) abort()"}, ops="verify")
    assert report.passed and "with m = sm, crypto_sign_open was killed" in str(report)


@pytest.mark.slow
def test_an_action_that_clears_its_output_first_is_named(tmp_path):
    path = compile_to(tmp_path / "a.so", source("csidh.c", BEFORE="*out = 0"), "-O1")
    report = crosscheck("csidh-toy", Library(path), ops="action", repeats=1)
    assert report.passed and "in place, with out = in, csidh gives a wrong answer" in str(report)
