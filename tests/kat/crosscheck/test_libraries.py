"""`crosscheck --library`, on small C libraries that the tests compile."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from isokat.base.errors import InputError
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import Library, crosscheck
from isokat.kat.crosscheck.library.host import CallError, Returned
from isokat.kat.crosscheck.library.symbols import choose
from isokat.kat.crosscheck.rules import rules_class
from isokat.kat.table import scheme_for
from isokat.parameters import lookup
from support.library import build
from support.running import run_main

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs ELF and a C compiler"
)
slow = pytest.mark.slow

KEM = "sike-p434"
FIRST = {group["op"]: str(test["tcId"]) for group, test in reversed(list(stored_vectors(KEM)))}
TRIPS = [f"{op}-trip-{n}" for op in ("keygen", "encapsulate", "decapsulate") for n in (1, 2)]


def check_kem(folder, *macros, **options):
    return crosscheck(KEM, Library(build(folder, "kem.c", KEM, *macros)), **options)


def details(report):
    return " ".join(failure["detail"] for failure in report.to_json()["failures"])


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
        ("NONE", [], ""),
        ("WRONG_BIT", TRIPS[:4], "the keys of the scalar in its sk"),
        ("NO_CURVE", TRIPS[2:4], "does not decrypt"),
        ("FIXED_RANDOMNESS", ["keygen-trip-2", "encapsulate-trip-2"], "the same m before"),
    ],
)
def test_round_trips_judge_a_kem_with_its_own_randomness(tmp_path, fault, failing, detail):
    report = check_kem(tmp_path, "OWN_RANDOMNESS", f"FAULT={fault}", cases=TRIPS)
    assert sorted(failure.trial.name for failure in report.failures) == sorted(failing)
    assert report.passed == (not failing) and detail in details(report)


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
        ("CRASH", "crashed", "signal 11"),
        pytest.param("UNWRITTEN", "failed", "in crypto_kem_dec", marks=slow),
        ("UNDERRUN", "crashed", "before the start of ss"),
        pytest.param("WRITES_INPUT", "crashed", "changed its input ct", marks=slow),
        pytest.param("EXIT", "crashed", "exited with status 0", marks=slow),
        ("REFUSES", "failed", "in crypto_kem_dec"),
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


def test_a_sound_wrapper_does_not_hide_a_crash_beside_it(tmp_path):
    macros = "ONLY_DEC", "NAME(f)=OQS_KEM_sike_p434_##f##aps", "ALSO=crypto_kem_dec"
    report = check_kem(tmp_path, *macros, "ALSO_RETURNS=(abort(), 0)", cases=FIRST["decapsulate"])
    assert (report.result, report.counts["crashed"]) == ("FAIL", 1)


def test_a_kem_that_says_it_validates_must_refuse(tmp_path):
    macros = "OWN_RANDOMNESS", "FAULT=ACCEPTS_ALL"
    report = check_kem(tmp_path, *macros, ops="encapsulate", declare={"validates": True}, repeats=1)
    assert report.failures and not any(failure.trial.valid for failure in report.failures)


def test_a_case_whose_bytes_were_not_drawn_is_not_shown(tmp_path):
    report = check_kem(tmp_path, "FAULT=FIXED_RANDOMNESS", cases=FIRST["encapsulate"])
    assert (report.result, report.counts["inexpressible"]) == ("INCOMPLETE", 1)


def check_signature(folder, *macros, name="csi-fish-toy", **options):
    scheme = scheme_for(lookup(name), "native")
    secret, public = scheme.keygen("lengths")
    lengths = f"PK={len(public)}", f"SK={len(secret)}", f"SIG={len(scheme.sign(secret, b''))}"
    return crosscheck(
        name, Library(build(folder, "signature.c", name, *lengths, *macros)), **options
    )


@pytest.mark.parametrize(
    "macros",
    [
        ["DETACHED=NONE", "NAME(f)=PQCLEAN_CSIFISH_CLEAN_crypto_sign##f"],
        pytest.param(["OQS", "OWN_RANDOMNESS", "NAME(f)=OQS_SIG_csifish##f"], marks=slow),
    ],
)
def test_a_sound_signature_passes(tmp_path, macros):
    report = check_signature(tmp_path, *macros, repeats=1)
    assert report.passed
    assert report.confirmed.keys() == {"keygen", "sign", "verify"}


def test_a_length_beyond_the_buffer_fails(tmp_path):
    report = check_signature(tmp_path, "FAULT=LONG_LENGTH", ops="sign")
    assert report.result == "FAIL" and "is the most" in str(report)


def test_a_signer_without_keys_is_not_checked(tmp_path):
    report = check_signature(tmp_path, "NO_KEYPAIR", ops="sign")
    assert report.result == "INCOMPLETE" and "no keypair function" in str(report)


@slow
def test_signatures_whose_length_varies(tmp_path):
    macros = "OQS", "NAME(f)=OQS_SIG_yoo##f"
    report = check_signature(tmp_path, *macros, name="yoo-toy", ops=["keygen", "sign"])
    assert report.passed and report.confirmed == {"keygen": 4, "sign": 4}


@pytest.mark.parametrize(
    ("macro", "op", "detail"),
    [
        ("FAULT=ACCEPTS_ALL", "verify", "in crypto_sign_open"),
        ("FAULT=REJECTS_ALL", "verify", "in crypto_sign_open"),
        ("FAULT=WRONG_BIT", "sign", "not valid"),
        pytest.param("DETACHED=ACCEPTS_ALL", "verify", "in crypto_sign_verify", marks=slow),
        pytest.param("FAULT=WRONG_MESSAGE", "verify", "a wrong m or mlen", marks=slow),
        pytest.param("FAULT=MESSAGE_FIRST", "sign", "does not end with the message", marks=slow),
        ("FAULT=OTHER_SECRET", "keygen", "signs wrongly with this key"),
        pytest.param("FAULT=FIXED_RANDOMNESS", "keygen", "the same key", marks=slow),
    ],
)
def test_a_faulty_signature_fails(tmp_path, macro, op, detail):
    report = check_signature(tmp_path, macro, ops=op, repeats=1)
    assert (report.status, report.lowest_failing_layer) == (1, op)
    assert detail in str(report)


@pytest.mark.parametrize(
    ("layout", "key", "fault", "diagnoses"),
    [
        ("reference", 2, "NONE", None),
        pytest.param("highctidh", 3, "NONE", None, marks=slow),
        pytest.param("reference", 2, "WRONG_BIT", "nibble-order", marks=slow),
        pytest.param("reference", 2, "ACCEPTS_ALL", "accepts-singular", marks=slow),
    ],
)
def test_csidh_is_checked_in_the_layout_that_it_has(tmp_path, layout, key, fault, diagnoses):
    macros = f'LAYOUT="{layout}"', "CURVE=8", f"KEY={key}", f"FAULT={fault}"
    library = Library(build(tmp_path, "csidh.c", "csidh-toy", *macros))
    report = crosscheck("csidh-toy", library, repeats=1)
    assert (report.encoding, report.passed) == (layout, diagnoses is None)
    assert report.counts["inexpressible"] and (report.passed or diagnoses in report.diagnoses)


def test_a_validator_alone_may_refuse_the_start_curve(tmp_path):
    macros = 'LAYOUT="reference"', "CURVE=8", "KEY=2", "FAULT=REFUSES"
    library = Library(build(tmp_path, "csidh.c", "csidh-toy", *macros), "validate")
    assert crosscheck("csidh-toy", library, repeats=1).policies


def bare_binding(name, **members):
    binding = object.__new__(rules_class(lookup(name)).library)
    vars(binding).update(members, scheme=scheme_for(lookup(name), "native"))
    return binding


def test_highctidhs_names_give_the_key_space():
    host = SimpleNamespace(functions=["csidh"], imports=["highctidh_511_csidh", "highctidh_1024_x"])
    binding = bare_binding("csidh-512", host=host, suites=[{"action": "csidh"}])
    assert binding.hello({"encoding": "highctidh"}) == {"key_space": "ctidh-511"}


def test_a_signed_message_that_is_valid_when_split_elsewhere_is_no_case():
    opened = Returned(0, {"m": b"ab", "mlen": (2).to_bytes(8, sys.byteorder)}, [])
    binding = bare_binding("csi-fish-toy", role="open", call=lambda *_: opened)
    secret, public = binding.scheme.keygen("split")
    signature = binding.scheme.sign(secret, b"ab", "once")
    with pytest.raises(CallError) as raised:
        binding._verify(public, b"b", signature + b"a")
    assert binding.judge(None, raised.value.reply)[0] == "inexpressible"


def test_a_keypair_alone_is_not_asked_to_sign():
    binding = bare_binding("sqisign-toy", role="keypair", declared=SimpleNamespace(ops=None))
    assert binding.offers("keygen") and not binding.offers("sign")


def chosen(name, symbols):
    binding = bare_binding(name)
    suites = choose(binding.find(symbols.split()), binding.is_for_set)
    return " ".join(symbol for suite in suites for symbol in sorted(suite.values()))


@pytest.mark.parametrize(
    ("name", "wanted", "others"),
    [
        (
            "sike-p434",
            "OQS_KEM_sike_p434_decaps OQS_KEM_sike_p434_keypair",
            "OQS_KEM_decaps OQS_KEM_sike_p434_compressed_decaps OQS_KEM_sike_p503_decaps "
            "OQS_KEM_kyber_512_decaps OQS_KEM_sike_p434_keypair_derand OQS_KEM_sike_p434_new",
        ),
        (
            "sike-p434-compressed",
            "crypto_kem_enc_SIKEp434_compressed",
            "crypto_kem_enc_SIKEp434 fp2_encode aes_enc",
        ),
        ("sike-p434", "crypto_kem_dec_p503", ""),
        ("csidh-512", "csidh validate", "csidh_1024 validate_1024"),
        ("sike-p503", "crypto_kem_sikep503_ref_dec", "crypto_kem_sikep751_ref_dec"),
        ("sike-p434", "enc_my_seed_crypto_kem_dec_v2", "crypto_kem_enc_derand"),
        ("sqisign-1", "open_crypto_sign open_crypto_sign_keypair", "crypto_kem_keypair"),
        ("sike-p434", "crypto_kem_dec", "_cgoexp_51a3_crypto_kem_dec"),
        ("sike-p434", "_Z14crypto_kem_decPhPKhS1_", "_ZN3kem3decEv"),
        (
            "sqisign-3",
            "sqisign_lvl3_ref_crypto_sign sqisign_lvl3_ref_crypto_sign_open",
            "sqisign_lvl1_ref_crypto_sign_open sqisign_lvl3_ref_protocols_verify "
            "sqisign_lvl3_ref_sqisign_open sqisign_lvl3_ref_crypto_sign_bytes",
        ),
        (
            "sqisign-1",
            "sqisign_lvl1_open sqisign_lvl1_sign sqisign_lvl1_verify",
            "sqisign_lvl5_open sqisign_lvl1_protocols_sign",
        ),
        ("sqisign-5", "crypto_sign_open_SQIsign_p664_17", "crypto_sign_open_SQIsign_p324_3"),
        (
            "csidh-1024",
            "highctidh_1024_csidh highctidh_1024_validate",
            "highctidh_512_csidh highctidh_1024_csidh_private highctidh_1024_validate_cutofforder",
        ),
    ],
)
def test_functions_are_found_by_their_names(name, wanted, others):
    assert chosen(name, f"{others} {wanted}") == wanted


def test_names_that_say_nothing_are_not_guessed_at():
    with pytest.raises(InputError, match="--symbols"):
        chosen("sike-p434", "v1_crypto_kem_dec v2_crypto_kem_dec")


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        (KEM, "int other(void) { return 0; }", "exports no function like crypto_kem_keypair"),
        (KEM, "int shake(void); int crypto_kem_dec(void) { return shake(); }", "symbol: shake"),
        ("chs-127", "int crypto_kem_dec(void) { return 0; }", "has no C interface"),
        ("csi-fish-toy", "int crypto_sign_keypair(void) { return 0; }", "no valid input was"),
    ],
)
def test_nothing_checked_is_never_a_pass(tmp_path, capsys, name, source, message):
    path = tmp_path / "a library.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-o", path, "-"], input=source, text=True)
    outcome = run_main(capsys, "crosscheck", name, "--library", path)
    assert outcome.status == 2 and message in outcome.err + outcome.out


def test_a_file_that_is_no_library_is_refused(tmp_path, capsys):
    whole = build(tmp_path, "kem.c", KEM).read_bytes()
    for content in b"", b"!<arch>\n", whole[:40], whole[:600], whole[: len(whole) // 2]:
        (path := tmp_path / "broken.so").write_bytes(content)
        outcome = run_main(capsys, "crosscheck", KEM, "--library", path)
        assert outcome.status == 2 and "ELF" in outcome.err
    assert "not a file" in run_main(capsys, "crosscheck", KEM, "--library", tmp_path).err
    subprocess.run(["cc", "-c", "-xc", "-o", path, "-"], input="int x;", text=True, check=True)
    assert "not a shared library" in run_main(capsys, "crosscheck", KEM, "--library", path).err
    for options in [], ["--library", path, "--", "true"]:
        assert "and not both" in run_main(capsys, "crosscheck", KEM, *options).err
