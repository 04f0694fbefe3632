import json
import subprocess
import sys
from hashlib import shake_256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.__main__ import main
from isokat.backends import batching
from isokat.backends.batching import Batch
from isokat.base.errors import InputError, InvalidKeyError, LimitError
from isokat.base.randomness import Stream
from isokat.families.yoo.cases.samples import wrong_runs
from isokat.families.yoo.checks import agrees_with_sage
from isokat.fields import quadratic_field
from isokat.fields.finite import from_value
from isokat.parameters import from_definition
from isokat.protocols import Identification, InvalidSignatureError, Yoo
from isokat.protocols.sidh import SIDH
from isokat.reproduce import Verdict
from isokat.reproduce.papers import gorrie

MESSAGE = b"message"


@pytest.fixture(scope="module")
def toy():
    yoo = Yoo("yoo-toy")
    secret, public = yoo.keygen(b"key")
    return yoo, secret, public, yoo.sign(secret, MESSAGE, b"seed")


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def sign_from_the_manual(identification, key_seed, message, seed):
    """The plain form of yoo-toy as docs/signatures.md gives it, with none of our hashing."""

    def H(purpose, *fields, length):
        parts = [b"isokat yoo 1", purpose, *fields]
        return shake_256(b"".join(le(len(x), 8) + x for x in parts) + bytes(8)).digest(length)

    def le(n, length):
        return n.to_bytes(length, "little")

    def element(a):
        return le(a[0], 2) + le(a[1], 2)

    secret = le(int.from_bytes(H(b"secret", key_seed, length=17), "little") % 27, 1)
    nonce = H(b"nonce", secret, message, seed, le(64, 2), length=32)
    rounds, transcript = [], b""
    for i in range(64):
        draw = H(b"round", nonce, le(i, 2), length=2)
        r, order = draw[0] % 16, draw[1] & 1
        (A1, j2), _, psi_S = identification.commit(secret, r)
        responses = le(r, 1), element(psi_S)
        h = [H(b"response", le(i, 2), le(c, 1), responses[c], length=8) for c in (0, 1)]
        rounds.append((element(A1) + element(j2), order, h, responses))
        transcript += element(A1) + element(j2) + le(order, 1) + h[order] + h[1 - order]
    J = H(b"challenge", identification.public_key(secret), message, transcript, length=8)
    signature = b"YOO\x01P" + le(64, 2)
    for i, (commitment, order, h, responses) in enumerate(rounds):
        c = order ^ (J[i // 8] >> i % 8 & 1)
        signature += le(c + 2 * order, 1) + commitment + h[1 - c] + responses[c]
    return signature


def test_the_manual_suffices_to_sign(toy):
    yoo, _, _, signature = toy
    assert sign_from_the_manual(yoo.identification, b"key", MESSAGE, b"seed") == signature


def test_both_backends_give_the_same_bytes_in_both_forms(toy, backend):
    native, secret, public, plain = toy
    yoo, compressed = Yoo("yoo-toy", backend=backend), native.compress(plain)
    assert yoo.sign(secret, MESSAGE, b"seed") == plain == yoo.decompress(compressed)
    assert yoo.sign(secret, MESSAGE, b"seed", compressed=True) == compressed != plain
    assert yoo.verify(public, MESSAGE, plain) and yoo.verify(public, MESSAGE, compressed)


def test_every_kernel_gives_the_same_bytes(kernel):
    program = (
        "from isokat.protocols.yoo import Yoo; import hashlib, sys"
        "; yoo = Yoo('yoo-p434', rounds=12)"
        "; print(hashlib.sha256(yoo.sign(7, b'', 1, compressed=True)).hexdigest())"
        "; print('sage' in sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert run.stdout.split() == [
        "9354399ba98a90a2e4919581a1ae00b1cdeb6e919b2c1158be121045a9fa2fff",
        "False",
    ]


@pytest.mark.parametrize("s", [0, 1, 14, 26])
def test_toy_rounds_agree_with_sage_for_every_r(toy, s):
    protocol = toy[0].identification
    public = protocol.public_key(s)
    for run in protocol.commit_all(s, range(16), Batch(431, "native")):
        assert agrees_with_sage(protocol.parameters, s, run)
        for c in (0, 1):
            assert protocol.check(public, run.commitment, c, protocol.respond(run, c))


def test_the_oracle_refuses_wrong_rounds(toy):
    yoo = toy[0]
    for wrong in wrong_runs(yoo, yoo.identification.commit(5, 3)):
        if wrong.flag != "OutOfRange" and wrong.run.commitment.A1 != (2, 0):
            assert not agrees_with_sage(yoo.parameters, 5, wrong.run), wrong.comment


@pytest.mark.parametrize("name", ["yoo-p434", "yoo-p751"])
@pytest.mark.slow
def test_rounds_of_a_full_signature_agree_with_sage(name):
    yoo = Yoo(name)
    secret = yoo.random_secret("sample")
    rounds, _ = yoo.transform.format.decode(yoo.sign(secret, MESSAGE, "sample"))
    coins = yoo.transform.coins(secret, MESSAGE, "sample")
    ones = [i for i, round in enumerate(rounds) if round.challenge == 1]
    for i in ones[0], ones[-1]:
        run = rounds[i].commitment, coins[i][0], rounds[i].response
        assert agrees_with_sage(yoo.parameters, int.from_bytes(secret, "little"), run)


@pytest.mark.slow
def test_a_full_signature_in_both_forms():
    yoo = Yoo("yoo-p751")
    secret, public = yoo.keygen("full")
    plain = yoo.sign(secret, MESSAGE, "full")
    compressed = yoo.compress(plain, jobs=2)
    assert public == SIDH("sidh-p751").public_key("b", int.from_bytes(secret, "little"))
    assert yoo.public_keys([1, secret]) == [SIDH("sidh-p751").public_key("b", 1), public]
    assert len(plain) <= yoo.transform.format.signature_bytes(248) <= 150_000
    assert len(compressed) <= yoo.transform.format.signature_bytes(206, True) <= 123_000
    assert yoo.verify(public, MESSAGE, plain) and yoo.verify(public, MESSAGE, compressed, jobs=2)


def test_no_flipped_bit_passes_in_the_plain_form(toy):
    yoo, _, public, signature = toy
    for bit in range(8 * len(signature)):
        assert not yoo.verify(public, MESSAGE, flipped(signature, bit))
    for bit in range(8 * len(public)):
        assert not yoo.verify(flipped(public, bit), MESSAGE, signature)
    for bit in range(8 * len(MESSAGE)):
        assert not yoo.verify(public, flipped(MESSAGE, bit), signature)


@pytest.mark.parametrize("step", [13, pytest.param(1, marks=pytest.mark.slow)])
def test_no_flipped_bit_passes_in_the_compressed_form(toy, step):
    yoo, _, public, plain = toy
    signature = yoo.compress(plain)
    for bit in range(0, 8 * len(signature), step):
        assert not yoo.verify(public, MESSAGE, flipped(signature, bit))


def test_no_byte_can_be_added_or_dropped(toy):
    yoo, _, public, plain = toy
    for signature in plain, yoo.compress(plain):
        for at in range(len(signature)):
            assert not yoo.verify(public, MESSAGE, signature[:at])
            assert not yoo.verify(public, MESSAGE, signature[:at] + signature[at + 1 :])
            assert not yoo.verify(
                public, MESSAGE, signature[: at + 1] + b"\0" + signature[at + 1 :]
            )


@given(st.booleans(), st.integers(0, 1100), st.binary(min_size=1, max_size=30))
def test_damage_is_invalid_and_never_a_crash(toy, compressed, at, patch):
    yoo, _, public, plain = toy
    signature = yoo.compress(plain) if compressed else plain
    damaged = signature[:at] + patch + signature[at + len(patch) :]
    if damaged != signature:
        with pytest.raises(InvalidSignatureError):
            yoo.require_valid(public, MESSAGE, damaged)
    try:
        assert yoo.decompress(yoo.compress(damaged)) == yoo.decompress(damaged)
    except InvalidSignatureError:
        assert damaged != signature


def test_the_round_and_the_reason_are_named(toy, backend):
    native, secret, public, signature = toy
    yoo, format = Yoo("yoo-toy", backend=backend), native.transform.format
    rounds, _ = format.decode(signature)
    run = yoo.identification.commit(secret, 3)
    reasons = []
    for _, _, challenge, wrong in wrong_runs(yoo, run):
        response = yoo.identification.respond(wrong, challenge)
        spoilt = rounds[40]._replace(
            commitment=wrong.commitment, challenge=challenge, response=response
        )
        with pytest.raises(InvalidSignatureError) as caught:
            yoo.require_valid(
                public, MESSAGE, format.encode([*rounds[:40], spoilt, *rounds[41:]], False)
            )
        assert caught.value.round == 40
        reasons.append(str(caught.value).removeprefix("round 40: "))
    assert reasons == [
        "phi(R) does not lead from E/<S> to E2",
        "psi(S) does not lead from E1 to E2",
        "R does not lead from E to E1",
        "E1 is singular",
        "the scalar r is not below 2^e2",
        "x(psi(S)) is not reduced modulo p",
        *["psi(S) does not have order 3^e3"] * 4,
    ]
    with pytest.raises(InvalidSignatureError, match="digest") as caught:
        yoo.require_valid(public, b"other", signature)
    assert caught.value.round is None
    with pytest.raises(InvalidKeyError, match="length"):
        yoo.require_valid(public[:-1], MESSAGE, signature)


def test_ordinary_curves_in_a_full_signature_end_the_search_at_once():
    yoo = Yoo("yoo-p434", rounds=16)
    secret, public = yoo.keygen(1)
    rounds, _ = yoo.transform.format.decode(yoo.sign(secret, b"", 1, compressed=True))
    rounds = [r._replace(commitment=r.commitment._replace(A1=(5, k))) for k, r in enumerate(rounds)]
    totals = []
    with pytest.raises(InvalidSignatureError, match="no basis"):
        signature = yoo.transform.format.encode(rounds, True)
        yoo.require_valid(public, b"", signature, progress=lambda done, _: totals.append(done))
    assert totals[-1] == sum(round.challenge for round in rounds)


@pytest.mark.parametrize(("jobs", "batched"), [(1, False), (2, True), (5, False)])
def test_jobs_and_batching_change_no_byte(jobs, batched):
    yoo = Yoo("yoo-p434", rounds=43)
    secret, public = yoo.keygen(2)
    plain, reports = yoo.sign(secret, MESSAGE, 3), []
    options = {"jobs": jobs, "batched": batched}
    assert yoo.sign(secret, MESSAGE, 3, progress=lambda *r: reports.append(r), **options) == plain
    assert reports == sorted(reports) and reports[-1] == (43, 43)
    compressed = yoo.compress(plain, **options)
    assert compressed == yoo.compress(plain) and yoo.decompress(compressed, **options) == plain
    assert yoo.verify(public, MESSAGE, compressed, **options)


@pytest.mark.parametrize("method", ["sign", "verify", "compress", "decompress"])
def test_inversions_are_shared_across_rounds(toy, monkeypatch, method):
    native, secret, public, plain = toy
    arguments = {
        "sign": (secret, MESSAGE, 1),
        "verify": (public, MESSAGE, plain),
        "compress": (plain,),
        "decompress": (native.compress(plain),),
    }[method]
    sizes, invert_all = [], batching.invert_all
    monkeypatch.setattr(batching, "invert_all", lambda xs: sizes.append(len(xs)) or invert_all(xs))
    work = getattr(Yoo("yoo-toy", backend="reference"), method)
    work(*arguments, batched=False)
    inversions = len(sizes)
    assert set(sizes) == {1} and inversions >= 64
    sizes.clear()
    work(*arguments)
    assert sum(sizes) == inversions
    assert len(sizes) == 1 if method in ("sign", "verify") else len(sizes) < 16


def test_seeds_messages_and_counts_all_change_the_scalars(toy):
    yoo, secret, _, _ = toy
    longer = Yoo("yoo-toy", rounds=65)
    coins = [
        yoo.transform.coins(secret, b"a", b"b"),
        yoo.transform.coins(secret, b"ab", b""),
        yoo.transform.coins(secret, b"a", b"c"),
        longer.transform.coins(secret, b"a", b"b")[:64],
    ]
    assert len(set(map(tuple, coins))) == 4
    assert yoo.sign(secret, MESSAGE) != yoo.sign(secret, MESSAGE)


def test_sage_values_and_text_are_accepted(toy):
    yoo, K = toy[0], quadratic_field(431)
    assert yoo.sign(_sage.ZZ(5), "é", _sage.ZZ(1)) == yoo.sign(b"\5", "é".encode(), "1")
    protocol = Identification("yoo-toy")
    (A1, j2), _, x = protocol.commit(5, _sage.ZZ(3))
    commitment = from_value(K, A1), from_value(K, j2)
    assert protocol.check(protocol.public_key(5), commitment, _sage.ZZ(1), from_value(K, x))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda yoo: yoo.sign(b"\x1b", b""), InvalidKeyError),
        (lambda yoo: yoo.sign(b"\0\0", b""), InvalidKeyError),
        (lambda yoo: yoo.sign(1, 5), InputError),
        (lambda yoo: yoo.sign(1, b"", 1.5), InputError),
        (lambda yoo: yoo.verify("00", b"", b""), InputError),
        (lambda yoo: yoo.verify(b"", b"", "00"), InputError),
        (lambda yoo: yoo.identification.check(b"", ("1", 2), 0, 1), InputError),
        (lambda yoo: yoo.identification.respond(None, 2), InputError),
        (lambda yoo: Yoo("yoo-toy", rounds=0), LimitError),
        (lambda yoo: Yoo("sidh-toy"), InputError),
    ],
)
def test_bad_input_is_named(toy, call, error):
    with pytest.raises(error):
        call(toy[0])


@pytest.mark.parametrize("shape", [{"e2": 5, "e3": 3}, {"e2": 4, "e3": 2, "cofactor": 5}])
def test_a_users_set_signs_and_compresses(backend, shape):
    parameters = from_definition({"family": "yoo", "name": "mine", "rounds": 40, **shape})
    yoo = Yoo(parameters, backend=backend)
    for s in map(Stream("users").below, [3**parameters.e3] * 2):
        assert yoo.verify(yoo.public_key(s), b"", yoo.sign(s, b"", 1, compressed=True))
        assert agrees_with_sage(parameters, s, yoo.identification.commit(s, 7))


def test_the_command_signs_converts_and_explains(tmp_path, capsys, toy):
    def run(action, *arguments):
        status = main(["signature", action, "yoo-toy", *map(str, arguments), "--json"])
        return status, json.loads(capsys.readouterr().out or "null")

    message, plain, short = tmp_path / "message", tmp_path / "plain", tmp_path / "short"
    message.write_bytes(MESSAGE)
    _, keys = run("keygen", "--seed", "key")
    signing = "--secret", keys["secret"], "--message", message, "--seed", "seed", "--out", plain
    assert run("sign", *signing, "--jobs", 3)[0] == 0
    assert bytes.fromhex(plain.read_text()) == toy[3]
    assert run("sign", *signing[:-1], message) == (2, None) and message.read_bytes() == MESSAGE
    assert run("compress", "--signature", plain, "--out", short)[0] == 0
    checking = "--public", keys["public"], "--message", message, "--signature", short
    assert run("verify", *checking) == (0, {"valid": True})
    short.write_text(short.read_text()[:-3])
    status, report = run("verify", *checking)
    assert (status, report["round"]) == (1, 63)
    assert run("decompress", "--signature", short, "--out", plain) == (2, None)
    assert bytes.fromhex(plain.read_text()) == toy[3]
    assert run("verify", *checking[:-1], tmp_path / "absent") == (2, None)


@pytest.mark.slow
def test_each_gain_of_batching_is_measured():
    figures = gorrie.reproduce(lambda done, total: None, pairs=1).figures
    gains = [figure for figure in figures if figure.section.startswith("Gain of batching, meas")]
    assert len(gains) == 5 and all(figure.verdict is Verdict.INFORMATION for figure in gains)


def test_the_slides_figures_are_reproduced(monkeypatch):
    monkeypatch.setattr(gorrie, "_measured_gains", lambda *_: [])
    result = gorrie.reproduce(lambda done, total: None)
    ours = {figure.quantity: figure.ours for figure in result.figures}
    assert result.passed
    assert ours["combined: F_p products in all, 7n - 3"] == "1733"
    assert (ours["mean signature"], ours["mean compressed signature"]) == ("130579", "119047")
    assert sum(figure.verdict is Verdict.KNOWN_DIFFERENCE for figure in result.figures) == 2
