"""What `crosscheck --library` asks of each family's functions, on small C libraries."""

import json

import pytest

from isokat.families.csi_fish.library import CsiFishInterface
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import Library, crosscheck
from isokat.kat.library.loading import load
from isokat.kat.library.signatures import Signed
from isokat.kat.table import scheme_for
from isokat.parameters import lookup
from isokat.protocols import CSIFiSh
from support.library import build, compile_to, details, needs_a_compiler, source
from support.running import run_main

pytestmark = needs_a_compiler
slow = pytest.mark.slow

KEM = "sike-p434"
FIRST = {group["op"]: str(test["tcId"]) for group, test in reversed(list(stored_vectors(KEM)))}
TRIPS = [f"{op}-trip-{n}" for op in ("keygen", "encapsulate", "decapsulate") for n in (1, 2)]


def check_kem(folder, *macros, **options):
    return crosscheck(KEM, Library(build(folder, "kem.c", KEM, *macros)), **options)


def test_a_sound_kem_gives_nists_bytes_and_may_print(tmp_path, capsys):
    path = build(tmp_path, "kem.c", KEM, "FAULT=CHATTY", "NAME(f)=crypto_kem_##f##_SIKEp434")
    cases = [f"--case={FIRST[op]}" for op in ("keygen", "encapsulate", "decapsulate")]
    outcome = run_main(capsys, "crosscheck", KEM, "--library", path, *cases, "--json")
    report = json.loads(outcome.out)
    assert (outcome.status, report["counts"]["passed"]) == (0, 3)
    assert not any("draws" in note for note in report["notes"])


@slow
@pytest.mark.parametrize(
    ("randomness", "apart"), [("OWN_RANDOMNESS", 30), ("RANDOMBYTES=x_randombytes", 3)]
)
def test_a_sound_kem_passes_every_case_that_it_can_be_asked(tmp_path, randomness, apart):
    report = check_kem(tmp_path, randomness)
    assert (report.result, report.counts["inexpressible"]) == ("PASS", apart)


@pytest.mark.parametrize(
    ("fault", "failing", "detail"),
    [
        pytest.param("NONE", [], "", marks=slow),
        ("WRONG_BIT", TRIPS[:4], "the keys of the scalar in its sk"),
        pytest.param("NO_CURVE", TRIPS[2:4], "does not decrypt", marks=slow),
        ("FIXED_RANDOMNESS", ["keygen-trip-2", "encapsulate-trip-2"], "the same m before"),
    ],
)
def test_round_trips_judge_a_kem_with_its_own_randomness(tmp_path, fault, failing, detail):
    report = check_kem(tmp_path, "OWN_RANDOMNESS", f"FAULT={fault}", cases=TRIPS)
    assert sorted(failure.trial.name for failure in report.failures) == sorted(failing)
    assert report.passed == (not failing) and detail in details(report)


@slow
def test_a_scalar_of_too_few_random_bytes_fails(tmp_path):
    report = check_kem(tmp_path, "OWN_RANDOMNESS", "FAULT=SHORT_DRAW", ops="keygen")
    assert report.status == 1 and "byte 8 of scalar is the same in 12 draws" in details(report)


@slow
def test_other_draws_get_the_same_bytes_and_a_note(tmp_path):
    report = check_kem(tmp_path, "FAULT=ONE_DRAW", cases=FIRST["keygen"])
    assert report.passed and "draws [44] bytes" in str(report)


@pytest.mark.parametrize(
    ("fault", "outcome", "detail"),
    [
        ("OVERRUN", "crashed", "past the end of ss, which has 16 bytes, up to 3 beyond"),
        pytest.param("CRASH", "crashed", "signal 11", marks=slow),
        pytest.param("UNWRITTEN", "failed", "in crypto_kem_dec", marks=slow),
        pytest.param("UNDERRUN", "crashed", "before the start of ss", marks=slow),
        pytest.param("WRITES_INPUT", "crashed", "changed its input ct", marks=slow),
        pytest.param("EXIT", "crashed", "exited with status 0", marks=slow),
        pytest.param("REFUSES", "failed", "in crypto_kem_dec", marks=slow),
        pytest.param("HANG", "timed_out", "did not return within 2 s", marks=slow),
    ],
)
def test_a_faulty_call_is_a_finding(tmp_path, fault, outcome, detail):
    timeout = 2 if fault == "HANG" else 60
    macros = "ONLY_DEC", f"FAULT={fault}"
    report = check_kem(tmp_path, *macros, cases=FIRST["decapsulate"], timeout=timeout)
    assert (report.status, report.counts[outcome]) == (1, 1)
    assert detail in details(report)
    assert report.smallest.replay.endswith(f"--library={tmp_path}/library0.so")


@slow
def test_a_wrapper_is_checked_beside_what_it_wraps(tmp_path):
    macros = "ONLY_DEC", "NAME(f)=OQS_KEM_sike_p434_##f##aps", "ALSO=crypto_kem_dec"
    path, case = build(tmp_path, "kem.c", KEM, *macros, "ALSO_RETURNS=0"), FIRST["decapsulate"]
    assert details(crosscheck(KEM, Library(path), cases=case)) == "in crypto_kem_dec"
    report = crosscheck(KEM, Library(path, "OQS"), cases=case, require="keygen")
    assert (report.result, report.counts["passed"]) == ("INCOMPLETE", 1)


@slow
def test_a_sound_wrapper_does_not_hide_a_crash_beside_it(tmp_path):
    macros = "ONLY_DEC", "NAME(f)=OQS_KEM_sike_p434_##f##aps", "ALSO=crypto_kem_dec"
    report = check_kem(tmp_path, *macros, "ALSO_RETURNS=(abort(), 0)", cases=FIRST["decapsulate"])
    assert (report.result, report.counts["crashed"]) == ("FAIL", 1)


@slow
def test_a_kem_that_says_it_validates_must_refuse(tmp_path):
    macros = "OWN_RANDOMNESS", "FAULT=ACCEPTS_ALL"
    report = check_kem(tmp_path, *macros, ops="encapsulate", declare={"validates": True}, repeats=1)
    assert report.failures and not any(failure.trial.valid for failure in report.failures)


@slow
def test_a_case_whose_bytes_were_not_drawn_is_not_shown(tmp_path):
    report = check_kem(tmp_path, "FAULT=FIXED_RANDOMNESS", cases=FIRST["encapsulate"])
    assert (report.result, report.counts["inexpressible"]) == ("INCOMPLETE", 1)


@slow
def test_a_librarys_own_randombytes_gives_way_to_stored_cases_and_is_tried_too(tmp_path):
    own = "int randombytes(u8 *x, length n) { memset(x, 7, n); return 0; }"
    path = build(tmp_path, "kem.c", KEM, f"MORE={own}")
    report = crosscheck(KEM, Library(path), cases=[FIRST["keygen"], *TRIPS[:2]])
    assert [failure.trial.name for failure in report.failures] == ["keygen-trip-2"]
    assert report.counts["passed"] == 2 and "the same s before" in details(report)


@slow
@pytest.mark.parametrize(("flip", "result"), [(0, "PASS"), (1, "FAIL")])
def test_a_function_that_takes_its_random_bytes_is_checked(tmp_path, flip, result):
    derand = (
        "int crypto_kem_enc_derand(u8 *ct, u8 *ss, const u8 *pk, const u8 *m) {"
        " if (bridge('e', result, pk, PK, m, SS, 0, 0) < 0) return -1;"
        " memcpy(ct, result, CT), memcpy(ss, result + CT, SS);"
        f" return *ss ^= {flip} * (*m & 1), 0; }}"
    )
    report = check_kem(tmp_path, f"MORE={derand}", ops="encapsulate")
    assert report.result == result and "(ct, ss, pk, coins)" in str(report)


def test_a_keypair_that_crashes_fails(tmp_path):
    assert check_fish(tmp_path, KEYPAIR.format("abort()"), cases="keygen-1").result == "FAIL"


def check_fish(folder, text, macros=None, **options):
    path = compile_to(folder / "fish.so", source("fish.h", text, **macros or {}))
    return crosscheck("csi-fish-toy", Library(path), repeats=1, **options)


def test_a_sound_signature_passes(tmp_path):
    report = check_fish(tmp_path, "NIST")
    assert report.passed and report.confirmed.keys() == {"keygen", "sign", "verify"}
    assert "difference, not" not in str(report)


SIGNER = "int crypto_sign(u8 *sm, length *smlen, MESSAGE, const u8 *sk) {{ {}; return 0; }}"
SIGNED = "memcpy(sm + SIG, m, mlen); *smlen = sign(sm, m, mlen, sk) + mlen"
KEYS = "KEYPAIR(crypto_sign_keypair) "
KEYPAIR = (
    "SIGN(crypto_sign) int crypto_sign_keypair(u8 *pk, u8 *sk) {{ keygen(pk, sk); {}; return 0; }}"
)
# Two random toy keys may share most of their bytes, and the report then has another wording.
FIXED_KEYS = (
    "memset(sk, 7, SK); "
    "for (int i = 0; i < CURVES; i++) memcpy(pk + 2 * i, &(uint16_t){act(0, secret(sk, i))}, 2)"
)
OPENER = "OPEN(sound) int crypto_sign_open(u8 *m, length *n, u8 *sm, length size, u8 *pk) {{ {}; }}"


@pytest.mark.parametrize(
    ("text", "case", "detail"),
    [
        (KEYS + SIGNER.format(f"{SIGNED}; *smlen = -1"), "sign-1", "is the most"),
        (KEYS + SIGNER.format(f"{SIGNED}; sm[0] ^= mlen > 100"), "sign-4", "not valid"),
        (KEYS + SIGNER.format(f"{SIGNED}; sm[*smlen] = 0"), "sign-1", "past the end of sm"),
        (KEYS + SIGNER.format(f"{SIGNED}; TOUCH(sk[SK])"), "sign-1", "past the end of sk"),
        (KEYS + SIGNER.format("*smlen = sign(sm, m, mlen, sk) + mlen"), "sign-1", "does not end"),
        (KEYPAIR.format("pk[PK - 2] ^= 1"), "keygen-1", "not what follows from their seed"),
        (KEYPAIR.format(f"{FIXED_KEYS}; sk[0] ^= 1"), "keygen-1", "signs wrongly with a key of"),
        (OPENER.format("int x = sound(m, n, sm, size, pk); return --*n, x"), "verify", "wrong m"),
        (OPENER.format("return !sound(m, n, sm, size, pk)"), "verify", "in crypto_sign_open"),
    ],
)
def test_a_faulty_signature_fails(tmp_path, text, case, detail):
    report = check_fish(tmp_path, text, **{"cases" if "-" in case else "ops": case})
    assert report.status == 1 and detail in str(report)


def test_writes_within_the_larger_buffers_are_named(tmp_path):
    opener = OPENER.format("return sound(m, n, sm, size, pk) ? -1 : (m[*n] = 0)")
    report = check_fish(tmp_path, KEYPAIR.format("sk[SK] = 0") + opener)
    assert report.passed and "more of sk than the usual 16 bytes" in str(report)
    assert "writes m beyond the length that it gives" in str(report)


@pytest.mark.parametrize(
    ("text", "why"),
    [("SIGN(crypto_sign)", "no keypair function"), (KEYS, "no function signs")],
)
def test_a_function_that_lacks_its_partner_is_not_shown(tmp_path, text, why):
    report = check_fish(tmp_path, f"{text} OPEN(crypto_sign_open)")
    assert report.result == "INCOMPLETE" and why in str(report)


def test_a_message_of_any_length_reaches_the_library(tmp_path):
    fish, message = CSIFiSh("csi-fish-toy"), bytes(range(256)) * 1200
    secret, public = fish.keygen("long")
    signed = Signed(public, message, fish.sign(secret, message))
    interface = CsiFishInterface(fish)
    with load(
        Library(compile_to(tmp_path / "a.so", source("fish.h", "NIST"))), interface, 60
    ) as bound:
        [opener] = bound.with_role("open")
        assert opener.guarded(interface.verify_call("open", signed)).outputs == {"m": message}


@slow
@pytest.mark.parametrize(
    ("name", "more", "result", "words"),
    [
        ("yoo-toy", "0", "PASS", ""),
        ("csi-fish-merkle-toy", "0", "PASS", ""),
        ("csi-fish-merkle-toy", "signature[*size] = 0", "PASS", "beyond the length that it gives"),
        ("csi-fish-merkle-toy", "signature[2000] = 0", "FAIL", "past the end of sig"),
    ],
)
def test_signatures_whose_length_varies(tmp_path, name, more, result, words):
    secret, public = scheme_for(lookup(name), "native").keygen("lengths")
    path = build(
        tmp_path, "signature.c", name, f"PK={len(public)}", f"SK={len(secret)}", f"MORE={more}"
    )
    report = crosscheck(name, Library(path), ops=["keygen", "sign"])
    assert report.result == result and words in str(report)


OLDER = """
typedef unsigned char u8; typedef unsigned long long length;
#ifdef SK
int crypto_sign_keypair(u8 *pk, u8 *sk) { return memset(pk, 0, PK), memset(sk, 0, SK), 0; }
#endif
int crypto_sign_open(u8 *m, length *n, const u8 *sm, length size, volatile u8 *pk) {
    return pk[PK - 1], -1;
}
"""


@pytest.mark.parametrize(
    ("name", "sizes", "version"),
    [
        ("sqisign-1", ["-DPK=65", "-DSK=353"], "2.0 at level I;"),
        pytest.param("sqisign-1", ["-DPK=64"], "1.0 at level I;", marks=slow),
        pytest.param("sqisign-3", ["-DPK=129", "-DSK=701"], "2.0 at level V;", marks=slow),
    ],
)
def test_an_earlier_sqisign_is_named(tmp_path, name, sizes, version):
    path = compile_to(tmp_path / "old.so", OLDER, *sizes)
    report = crosscheck(name, Library(path), cases="keygen-1")
    assert not report.passed and f"SQIsign {version}" in str(report)


def check_csidh(folder, macros, **options):
    library = Library(compile_to(folder / "csidh.so", source("csidh.c", **macros), "-O1"))
    return crosscheck("csidh-toy", library, repeats=1, **options)


@pytest.mark.parametrize(
    ("macros", "layout", "diagnosis"),
    [
        ({}, "reference", None),
        pytest.param({"INT8": ""}, "highctidh", None, marks=slow),
        pytest.param({"AFTER": "A = mod(-A)"}, "reference", "twisted-result", marks=slow),
        pytest.param({"VALIDATE": "return 1"}, "reference", "accepts-singular", marks=slow),
    ],
)
def test_csidh_is_checked_in_the_layout_that_it_has(tmp_path, macros, layout, diagnosis):
    report = check_csidh(tmp_path, macros)
    assert (report.encoding, report.passed) == (layout, diagnosis is None)
    assert report.counts["inexpressible"] and (report.passed or diagnosis in report.diagnoses)


@slow
def test_a_validator_may_refuse_the_start_curve(tmp_path):
    report = check_csidh(tmp_path, {"VALIDATE": "is_valid &= *in != 0"}, ops="validate")
    assert report.passed and report.policies


def test_highctidhs_names_give_the_key_space(tmp_path):
    text = "int highctidh_511_validate(char *x) { return x[63], 0; } int highctidh_1024_x;"
    report = crosscheck("csidh-512", Library(compile_to(tmp_path / "a.so", text)), cases="none")
    assert "outside its key space" in str(report)


@pytest.mark.parametrize(
    ("signs", "fault", "encoding", "words"),
    [
        ("stated", "NONE", None, "PASS"),
        pytest.param("authors", "NONE", "authors", "PASS", marks=slow),
        pytest.param("authors", "NONE", None, "authors-signs", marks=slow),
        pytest.param("stated", "WRONG_BIT", None, "fails is public_key", marks=slow),
        pytest.param("stated", "OTHER_SECRET", None, "its secret: bad direction", marks=slow),
        pytest.param("stated", "ACCEPTS_ALL", None, "accepts-bad-seed", marks=slow),
    ],
)
def test_dctidh_has_the_authors_functions(tmp_path, signs, fault, encoding, words):
    path = build(tmp_path, "dctidh.c", "dctidh-toy", f'SIGNS="{signs}"', f"FAULT={fault}")
    declare = {"encoding": encoding} if encoding else {}
    report = crosscheck("dctidh-toy", Library(path), declare=declare, repeats=1)
    assert words in str(report) and report.passed == (words == "PASS")
    assert not report.passed or report.confirmed.keys() == {"public_key", "shared_secret"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (KEM, "int other(void) { return 0; }", "exports no function like crypto_kem_keypair"),
        (KEM, "int shake(void); int crypto_kem_dec(void) { return shake(); }", "symbol: shake"),
        ("chs-127", "int crypto_kem_dec(void) { return 0; }", "has no C interface"),
        ("csi-fish-toy", source("fish.h", KEYS), "no function signs"),
    ],
)
def test_nothing_checked_is_never_a_pass(tmp_path, capsys, name, text, message):
    path = compile_to(tmp_path / "a library.so", text)
    outcome = run_main(capsys, "crosscheck", name, "--library", path)
    assert outcome.status == 2 and message in outcome.err + outcome.out
