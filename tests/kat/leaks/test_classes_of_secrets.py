"""Each family's classes. SIKE's and dCTIDH's libraries get their answers from isokat."""

import pytest

from isokat.families.csidh.leaks import covering_keys, extreme_key, one_step
from isokat.kat.leaks import find_leaks
from isokat.parameters.key_spaces import NAMED, primes_of, read_key_space
from support.leaky import needs_counting
from support.library import HERE, compile_to


@pytest.mark.parametrize("name", ["mcr", "onuki", "dummy-free", "ctidh-512", "ctidh-2048"])
def test_extreme_keys_lie_in_the_space_and_use_all_of_it(name):
    space, order = read_key_space(name, primes_of(name)), range(primes_of(name))
    steps = sum(NAMED[name].get("max") or [bound for _, bound in space.batches])
    for sign in [1] if name == "mcr" else [1, -1]:
        key = extreme_key(space, sign, reversed(order))
        assert key in space and sum(key) == sign * steps
    assert one_step(space, order) in space and one_step(space, order) != space.smallest()
    keys = [*covering_keys(space)]
    assert all(key in space for key in keys)
    for i in order:
        ends = {extreme_key(space, sign, [i])[i] for sign in (-1, 1)}
        assert ends <= {key[i] for key in keys}


def run(folder, name, text, **options):
    macros = f'-DSET="{name}"', f'-DTESTS="{HERE.parent.parent}"', '-DSIGNS="authors"'
    library = compile_to(folder / "bridged.so", text, *macros, "-g")
    return find_leaks(name, library, calls=2, seed="test", **options)


def kem(decapsulation="", drawing=""):
    """In `decapsulation`, `other` is ss under another s, and so equals ss if ct is accepted."""
    return f"""#define NAME(role) static role
#define RANDOMBYTES drawn_here
#include "kem.c"
static volatile int sink;
int randombytes(u8 *, length);
int drawn_here(u8 *to, length n) {{ randombytes(to, n); {drawing}; }}
int crypto_kem_keypair(u8 *pk, u8 *sk) {{ return keypair(pk, sk); }}
int crypto_kem_enc(u8 *ct, u8 *ss, const u8 *pk) {{ return enc(ct, ss, pk); }}
int crypto_kem_dec(u8 *ss, const u8 *ct, const u8 *sk) {{
    u8 changed[SK], other[SS];
    memcpy(changed, sk, SK), changed[0] ^= 1;
    dec(ss, ct, sk), dec(other, ct, changed);
    {decapsulation};
    return 0;
}}"""


@needs_counting
def test_a_kem_may_branch_on_its_ciphertext(tmp_path):
    report = run(tmp_path, "sike-p434", kem("for (int k = 0; k < ct[0]; k++) sink = k"))
    assert report and [x.op for x in report.examined] == ["keygen", "encapsulate", "decapsulate"]


@needs_counting
@pytest.mark.slow
def test_a_kem_may_branch_on_its_masked_message_and_on_its_own_public_key(tmp_path):
    public = "ct[CT - 1]", "ct[CT - SS]", "sk[60]"
    text = kem(";".join(f"for (int k = 0; k < {byte}; k++) sink = k" for byte in public))
    assert run(tmp_path, "sike-p434", text, ops="decapsulate")


@needs_counting
def test_memcmp_in_the_check_of_a_ciphertext(tmp_path):
    text = kem("sink = memcmp(ss, other, SS + sink * 0)")
    [leak] = run(tmp_path, "sike-p434", text, ops="decapsulate").leaks
    assert (leak.function, leak.caller) == ("memcmp", "crypto_kem_dec")
    assert leak.inputs[0]["sk"] == leak.inputs[1]["sk"]


@needs_counting
@pytest.mark.slow
def test_a_branch_on_what_a_kem_draws_or_on_its_key(tmp_path):
    loop = "for (int k = 0; k < {}; k++) sink = k"
    text = kem(loop.format("sk[20]"), loop.format("to[3]"))
    report = run(tmp_path, "sike-p434", text)
    assert {leak.op for leak in report.leaks} == {"keygen", "encapsulate", "decapsulate"}


@needs_counting
@pytest.mark.slow
@pytest.mark.parametrize("more, status", [("", 0), ("for (int k = 0; k < *to; k++) sink = k", 2)])
def test_a_kem_with_its_own_randomness_must_have_one_count(more, status, tmp_path):
    text = kem(drawing=f"for (int k = 0; k < n; k++) to[k] = random(); {more}")
    assert run(tmp_path, "sike-p434", text, ops=["keygen", "encapsulate"]).status == status


@needs_counting
@pytest.mark.parametrize(
    "more, status",
    [pytest.param("", 0, marks=pytest.mark.slow), ("if (sk[SK - 1] == 2) result[0] = 0", 1)],
)
def test_dctidh(more, status, tmp_path):
    text = f"""#define toy_CTIDH_derive(...) static shared(__VA_ARGS__)
#include "dctidh.c"
#undef toy_CTIDH_derive
int toy_CTIDH_derive(u8 *ss, const u8 *pk, const u8 *sk) {{ {more}; return shared(ss, pk, sk); }}"""
    report = run(tmp_path, "dctidh-toy", text)
    assert report.status == status and "public_key is not covered" in str(report)
