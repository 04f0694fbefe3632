"""Every function is checked in the convention that it has, or else the run is incomplete."""

import pytest

from isokat.kat import stored_vectors
from isokat.kat.crosscheck import Library, crosscheck
from support.library import compile_to, details, needs_a_compiler, source

pytestmark = needs_a_compiler
slow = pytest.mark.slow


def some_cases(name, op):
    """Return a valid case with no option that moves, and an invalid one."""
    tests = [test for group, test in stored_vectors(name) if group["op"] == op]
    plain = [t for t in tests if "algorithm" not in t["input"] and not t["flags"]]
    invalid = [t for t in tests if {"Ordinary", "OtherMessage"} & {*t["flags"]}]
    valid = [
        t for t in plain if t["result"] == "valid" and t["output"] != {"A": t["input"].get("A")}
    ]
    return [valid[0]["tcId"], invalid[0]["tcId"]]


VERIFY = some_cases("csi-fish-toy", "verify")
ACTION, VALIDATE = (some_cases("csidh-toy", op) for op in ("action", "validate"))


def check_fish(folder, text, cases=VERIFY):
    path = compile_to(folder / "fish.so", source("fish.h", f"NIST {text}"))
    return crosscheck("csi-fish-toy", Library(path), cases=cases, repeats=1)


@pytest.mark.parametrize(
    ("name", "arguments", "value", "found"),
    [
        (
            "fish_verify",
            "SIGNATURE, MESSAGE, u8 *pk",
            "!VALID",
            "(sig, siglen, m, mlen, pk) returns 0",
        ),
        (
            "crypto_sign_verify",
            "MESSAGE, SIGNATURE, u8 *pk",
            "VALID",
            "(m, mlen, sig, siglen, pk) returns 1",
        ),
        (
            "csifish_verify",
            "u8 *pk, MESSAGE, SIGNATURE",
            "VALID ? 1 : -1",
            "(pk, m, mlen, sig, siglen) returns 1",
        ),
        pytest.param(
            "verify",
            "SIGNATURE, u8 *pk, MESSAGE",
            "-!VALID",
            "(sig, siglen, pk, m, mlen) returns 0",
            marks=slow,
        ),
        pytest.param(
            "crypto_sign_verify_ctx",
            "SIGNATURE, MESSAGE, u8 *ctx, length n, u8 *pk",
            "n || !VALID",
            "(sig, siglen, m, mlen, ctx, ctxlen, pk)",
            marks=slow,
        ),
        pytest.param(
            "fish_verify",
            "u8 *sig, MESSAGE, u8 *pk",
            "is_valid(sig, SIG, m, mlen, pk)",
            "(sig, m, mlen, pk) returns 1",
            marks=slow,
        ),
    ],
)
def test_the_order_and_the_sign_of_a_verifier_are_probed(tmp_path, name, arguments, value, found):
    report = check_fish(tmp_path, f"int {name}({arguments}) {{ return {value}; }}")
    assert report.passed and name + found in str(report)


@pytest.mark.parametrize(
    ("name", "arguments", "value", "found"),
    [
        (
            "fish_sign_signature",
            "u8 *sig, length *n, MESSAGE, u8 *sk",
            "0",
            "(sig, siglen, m, mlen, sk) returns 0",
        ),
        (
            "csifish_sign",
            "u8 *sk, MESSAGE, u8 *sig, length *n",
            "rand()",
            "(sk, m, mlen, sig, siglen) returns no",
        ),
        pytest.param(
            "fish_sign",
            "MESSAGE, u8 *sk, u8 *sig, length *n",
            "1",
            "(m, mlen, sk, sig, siglen) returns 1",
            marks=slow,
        ),
    ],
)
def test_those_of_a_signer_are_too(tmp_path, name, arguments, value, found):
    text = f"int {name}({arguments}) {{ *n = sign(sig, m, mlen, sk); return {value}; }}"
    report = check_fish(tmp_path, text, "sign-1")
    assert report.passed and report.counts["passed"] == 2 and name + found in str(report)


@pytest.mark.parametrize(
    ("name", "value", "result"),
    [
        ("fish_verify", "0", "FAIL"),
        pytest.param("csifish_verify", "1", "FAIL", marks=slow),
        ("fish_avx2_verify", "-VALID", "FAIL"),
        ("turbo_verify", "0", "INCOMPLETE"),
        pytest.param("fish_verify", "(VALID, 0)", "FAIL", marks=slow),
        pytest.param("crypto_sign_verify", "(VALID, -1)", "FAIL", marks=slow),
        pytest.param("fish_verify", "is_valid(sig, siglen, m, 0, pk)", "FAIL", marks=slow),
        pytest.param("fish_turbo_verify", "(VALID, -1)", "FAIL", marks=slow),
        pytest.param("fish_verify", "(abort(), 0)", "INCOMPLETE", marks=slow),
    ],
)
def test_a_broken_verifier_never_passes_beside_a_sound_one(tmp_path, name, value, result):
    report = check_fish(tmp_path, f"int {name}(SIGNATURE, MESSAGE, u8 *pk) {{ return {value}; }}")
    assert report.result == result
    assert name in (details(report) if result == "FAIL" else report.unshown[0])


@slow
@pytest.mark.parametrize(
    "text",
    [
        "int fish_sign_signature(u8 *sig, length *n, MESSAGE, u8 *sk) "
        "{ *n = sign(sig, m, mlen, sk); return sig[0] ^= 1, 0; }",
        "int crypto_sign_keygen(u8 *pk, u8 *sk) { keygen(pk, sk); return sk[0] ^= 1, 0; }",
    ],
)
def test_nor_does_a_broken_signer_or_keypair(tmp_path, text):
    report = check_fish(tmp_path, text, "sign-1")
    assert report.result == "FAIL" and text[4:].partition("(")[0] in str(report.failures[0].reply)


def test_a_last_length_that_is_ignored_may_be_absent(tmp_path):
    text = "int fish_verify(u8 *pk, MESSAGE, u8 *sig) { return is_valid(sig, SIG, m, mlen, pk); }"
    assert "unless it takes none" in check_fish(tmp_path, text).unshown[0]


@slow
def test_a_function_that_only_shares_a_word_is_tried_and_left(tmp_path):
    text = "int verify_path(int depth, u8 *path) { return depth < 0 ? -1 : -2; }"
    report = check_fish(tmp_path, text)
    assert report.passed and "Tried, and not checked: verify_path" in str(report)


def check_csidh(folder, text="", cases=ACTION, **macros):
    path = compile_to(folder / "csidh.so", source("csidh.c", text, **macros))
    return crosscheck("csidh-toy", Library(path), cases=cases, repeats=1)


USUAL = "uint64_t *out, const uint64_t *in, const signed char *priv"
SEVEN = f"{USUAL}, u8 batches, const signed char *bounds, unsigned steps, u8 my"


@pytest.mark.parametrize(
    ("macros", "result"),
    [
        ({"RETURN": "ok - 1", "NO_VALIDATE": ""}, "PASS"),
        ({"ARGUMENTS": SEVEN, "AFTER": "TOUCH(*bounds)", "INT8": ""}, "INCOMPLETE"),
        pytest.param(
            {"ARGUMENTS": SEVEN, "AFTER": "A = steps == 763 ? A : steps"}, "INCOMPLETE", marks=slow
        ),
        ({"AFTER": "A = mod(-A)"}, "FAIL"),
        pytest.param({"AFTER": "A = rand()", "INT8": ""}, "FAIL", marks=slow),
        ({"BEFORE": "return 1"}, "FAIL"),
        pytest.param({"RETURN": "0"}, "FAIL", marks=slow),
        pytest.param({"BEFORE": "__builtin_trap()"}, "INCOMPLETE", marks=slow),
    ],
)
def test_a_wrong_action_is_told_from_an_unknown_convention(tmp_path, macros, result):
    assert check_csidh(tmp_path, **macros).result == result


def test_an_inverted_validator_fails_beside_an_action_that_returns_true(tmp_path):
    report = check_csidh(tmp_path, cases=VALIDATE, VALIDATE="return !is_valid")
    assert report.counts["failed"] == 2


@slow
def test_an_inner_action_gets_valid_curves_only(tmp_path):
    text = f"void action({USUAL}) {{ if (!csidh(out, in, priv)) abort(); *out ^= FLIP; }}"
    assert check_csidh(tmp_path, text, FLIP="0").passed
    assert check_csidh(tmp_path, text, FLIP="1").result == "INCOMPLETE"


@slow
def test_an_initializer_is_called_if_it_is_needed(tmp_path):
    report = check_csidh(
        tmp_path,
        "int ready; void csidh_init(void) { ready = 1; }",
        AFTER="extern int ready; A *= ready",
    )
    assert report.passed and "csidh_init() is called first" in str(report)
