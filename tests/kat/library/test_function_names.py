"""Which functions are taken for a set's, by their names."""

from pathlib import Path

import pytest

from isokat.base.errors import InputError
from isokat.base.plugins import family_part
from isokat.kat.library.names import Certainty, candidates
from isokat.kat.library.parts import Part
from isokat.kat.table import scheme_for
from isokat.parameters import lookup
from support.running import run_python


def standings(name, symbols):
    parameters = lookup(name)
    interface = family_part(parameters.family, "library").interface(
        scheme_for(parameters, "native")
    )
    part = Part(Path(), Path(), "lib.so", functions=symbols.split())
    return {x.symbol: x.certainty for x in candidates(interface, [part], None)[0]}


@pytest.mark.parametrize(
    ("name", "wanted", "others"),
    [
        (
            "sike-p434",
            "OQS_KEM_sike_p434_decaps OQS_KEM_sike_p434_dec OQS_KEM_sike_p434_keypair_derand",
            "OQS_KEM_decaps OQS_KEM_sike_p434_compressed_decaps OQS_KEM_sike_p503_decaps "
            "OQS_KEM_kyber_512_decaps OQS_KEM_sike_p434_new",
        ),
        (
            "sike-p434-compressed",
            "crypto_kem_enc_SIKEp434_compressed",
            "crypto_kem_enc_SIKEp434 fp2_encode aes_enc crypto_kem_enc_SIKEp434_compat",
        ),
        ("sike-p434", "crypto_kem_dec_p503", ""),
        ("sike-p434", "sike_ref_crypto_kem_dec sike_avx2_crypto_kem_dec sikeDecaps_x86_64", ""),
        ("sike-p434", "v1_crypto_kem_dec v2_crypto_kem_dec", ""),
        ("csidh-512", "csidh validate csidh_derive", "csidh_1024 validate_1024 csidh_generate"),
        ("csidh-1024", "csidh_avx512 csidh_ref", ""),
        ("sike-p503", "crypto_kem_sikep503_ref_dec", "crypto_kem_sikep751_ref_dec"),
        ("sike-p434", "enc_my_seed_crypto_kem_dec_v2", "indcpa_dec"),
        ("sqisign-1", "open_crypto_sign open_crypto_sign_keypair", "crypto_kem_keypair"),
        ("sike-p434", "crypto_kem_dec", "_cgoexp_51a3_crypto_kem_dec"),
        ("sike-p434", "_Z14crypto_kem_decPhPKhS1_", "_ZN3kem3dec17h0123456789abcdefE"),
        (
            "sqisign-3",
            "sqisign_lvl3_ref_crypto_sign sqisign_lvl3_ref_crypto_sign_open "
            "sqisign_lvl3_ref_sqisign_verify sqisign_lvl3_ref_sqisign_sign_signature",
            "sqisign_lvl1_ref_crypto_sign_open sqisign_lvl3_ref_protocols_verify "
            "sqisign_lvl3_ref_crypto_sign_bytes sqisign_lvl3_ref_ec_curve_verify_A "
            "sqisign_lvl3_ref_signature_to_bytes sqisign_gen_quat_lll_verify",
        ),
        ("sqisign-5", "crypto_sign_open_SQIsign_p664_17", "crypto_sign_open_SQIsign_p324_3"),
        (
            "csidh-1024",
            "highctidh_1024_csidh highctidh_1024_validate",
            "highctidh_512_csidh highctidh_1024_csidh_private highctidh_1024_validate_cutofforder",
        ),
        ("ctidh-511", "highctidh_511_csidh", "highctidh_512_csidh"),
        (
            "dctidh-2048-205",
            "secsidh_CTIDH2047m4l205_keygen secsidh_CTIDH2047m4l205_derive",
            "secsidh_CTIDH2047m1l226_derive secsidh_ctidh_internal_2047m4l205_derive",
        ),
        ("csi-fish-merkle-16", "fish_merkle16_sign", "fish_merkle256_sign fish_simple16_sign"),
        ("csi-fish-toy", "csifish_keygen csifish_sign csifish_verify", "build_tree"),
    ],
)
def test_functions_are_found_by_their_names(name, wanted, others):
    found = standings(name, f"{others} {wanted}")
    assert [*found] == wanted.split() and min(found.values()) >= Certainty.PLAIN


@pytest.mark.parametrize(
    ("symbol", "certainty"),
    [
        ("other512_crypto_sign_open", Certainty.LIKELY),
        ("crypto_sign_open_new", Certainty.LIKELY),
        ("sqisign_turbo_verify", Certainty.LIKELY),
        ("_ZN4mine16crypto_sign_openEPh", Certainty.LIKELY),
        ("turbo_verify", Certainty.STRAY),
        ("verify_path", Certainty.STRAY),
    ],
)
def test_a_doubtful_name_is_kept_with_its_doubt(symbol, certainty):
    found = standings("sqisign-1", f"crypto_sign_open {symbol}")
    assert found == {"crypto_sign_open": Certainty.FIXED, symbol: certainty}


def test_several_other_sets_are_not_chosen_among():
    with pytest.raises(InputError, match="--symbols"):
        standings("sike-p434", "crypto_kem_dec_p503 crypto_kem_dec_p751")


def test_loading_a_library_needs_no_cross_checker():
    modules = "isokat.kat.library.loading, isokat.kat.library.habits, isokat.kat.library.signatures"
    outcome = run_python(f"import sys, {modules}; print(*sys.modules)")
    assert "isokat.kat.library.host" in outcome.out and "crosscheck" not in outcome.out
