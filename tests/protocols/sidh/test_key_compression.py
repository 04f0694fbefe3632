import json
from contextlib import suppress
from hashlib import sha256
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.backends.batching import Batch
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import InputError, InvalidKeyError, RefusedError
from isokat.base.randomness import Stream
from isokat.curves.basis_points import entangled_difference
from isokat.curves.elligator_two import candidates
from isokat.curves.pohlig_hellman import logarithm
from isokat.families.sidh.oracle import lift_basis
from isokat.families.sike_compressed.rsp import OTHER_SIGN, OUR_SIGN
from isokat.fields import prime_field, quadratic_field, to_value
from isokat.fields.finite import from_value
from isokat.kat.generation import generate
from isokat.kat.verification import verify
from isokat.parameters import from_definition
from isokat.parameters.families.sidh import other_side
from isokat.protocols.drbg import NIST_SEED, NistGenerator
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.compression import KeyCompression, normalise
from isokat.protocols.sidh.keys import decode_public
from isokat.protocols.sike import SIKE
from support.paths import shared_data

SIZES = (434, 503, 610, 751)
TOY_TORSION = [(2, 4), (3, 3)]


def curve(K, A):
    return _sage.EllipticCurve(K, [0, from_value(K, A), 0, 1, 0])


@pytest.fixture(scope="module")
def toy_curves():
    """Every Montgomery coefficient of a supersingular curve over F_431^2."""
    K = quadratic_field(431)
    a = K["a"].gen()
    js = _sage.load("sage.schemes.elliptic_curves.ell_finite_field").supersingular_j_polynomial(431)
    equations = (256 * (a**2 - 3) ** 3 - j * (a**2 - 4) for j, _ in js.change_ring(K).roots())
    return [to_value(A) for equation in equations for A, _ in equation.roots()]


@pytest.mark.parametrize(("p", "g", "ell", "e"), [(163, 4, 3, 4), (257, 3, 2, 8), (7, 2, 3, 1)])
def test_every_logarithm_in_a_small_group(p, g, ell, e):
    g = prime_field(p)(g)
    assert [logarithm(g**n, g, ell, e) for n in range(ell**e)] == list(range(ell**e))


@pytest.mark.parametrize(("ell", "e"), TOY_TORSION)
def test_every_supersingular_toy_curve_has_its_basis(toy_curves, ell, e):
    native, reference = (
        TorsionGroup(431, ell, e, backend).bases(toy_curves, Batch(431, backend))
        for backend in ("native", "reference")
    )
    assert len(native) > 200 and native == reference
    for basis, _, _ in native:
        R1, R2 = lift_basis(curve(quadratic_field(431), basis.A), basis[1:])
        assert R1.weil_pairing(R2, ell**e).multiplicative_order() == ell**e


@pytest.mark.parametrize(("ell", "e"), TOY_TORSION)
@pytest.mark.parametrize("A", [(0, 0), (6, 0)])
def test_every_toy_point_has_sages_coordinates(backend, ell, e, A):
    torsion, batch, n = TorsionGroup(431, ell, e, backend), Batch(431, backend), ell**e
    basis = torsion.bases([A], batch)[0].basis
    R1, R2 = lift_basis(curve(quadratic_field(431), A), basis[1:])
    pairs = [pair for pair in product(range(n), repeat=2) if torsion.has_chosen_sign(pair)]
    xs, bases = [to_value((a * R1 + b * R2)[0]) for a, b in pairs], [basis] * len(pairs)
    assert 2 * len(pairs) == n**2 - (n // ell) ** 2
    assert torsion.points(bases, pairs, batch) == xs
    assert torsion.coordinates(bases, [[x] for x in xs], batch) == [[pair] for pair in pairs]


@pytest.mark.parametrize(("ell", "e"), TOY_TORSION)
def test_toy_keys_are_found_from_seeds_outside_the_torsion(backend, ell, e):
    """Few seeds are drawn, but the group is so small that they meet the ladder's exceptions."""
    torsion, batch, n = TorsionGroup(431, ell, e, backend), Batch(431, backend), ell**e
    E, stream = curve(quadratic_field(431), (6, 0)), Stream("seeds", ell)
    basis = torsion.bases([(6, 0)], batch)[0].basis
    R1, R2 = lift_basis(E, basis[1:])
    other = TorsionGroup(431, *({*TOY_TORSION} - {(ell, e)}).pop(), backend)
    U1, U2 = lift_basis(E, other.bases([(6, 0)], batch)[0].basis[1:])
    matrices, keys, seeds = [], [], []
    while len(keys) < 60:
        a, b, c, d = numbers = [stream.below(n) for _ in range(4)]
        if (a * d - b * c) % ell and torsion.has_chosen_sign(numbers):
            S1, S2 = R1 + stream.below(3) * U1, R2 + stream.below(3) * U2
            P, Q = (432 // n * (r * S1 + s * S2) for r, s in ((a, b), (c, d)))
            matrices.append([(a, b), (c, d)])
            keys.append(TorsionBasis((6, 0), *(to_value(T[0]) for T in (P, Q, P - Q))))
            seeds.append([to_value(T[0]) for T in (S1, S2, S1 - S2)])
    assert torsion.reverse_coordinates(keys, seeds, batch) == matrices
    ratios = torsion.reverse_ratios(keys, seeds, batch)
    assert [normalise(m, torsion) for m in ratios] == [normalise(m, torsion) for m in matrices]
    cleared = TorsionBasis((6, 0), *torsion.clear_cofactor([((6, 0), x) for x in basis[1:]], batch))
    assert torsion.triples([cleared] * len(keys), matrices, batch) == keys


def test_the_entangled_difference_is_a_difference(toy_curves):
    K, tried = quadratic_field(431), 0
    for A, r in product(filter(any, toy_curves[::10]), (1, 2, 3)):
        E = curve(K, A)
        x1, x2 = candidates(E.a2(), 2 * K.gen(), r)
        if E.is_x_coord(x1):
            xs = x1, x2, entangled_difference(E.a2(), x1, K.gen(), r)
            assert lift_basis(E, list(map(to_value, xs)))
            tried += 1
    assert tried > 20


@pytest.mark.parametrize("side", "ab")
def test_every_toy_key_keeps_every_shared_secret(backend, side):
    sidh, compression = SIDH("sidh-toy"), KeyCompression("sidh-toy", backend=backend)
    other = other_side(side)
    publics = sidh.public_keys(side, range(sidh.parameters.side(side).order))
    short = compression.compress_all(side, publics)
    restored = compression.decompress_all(side, short)
    assert short == KeyCompression("sidh-toy").compress_all(side, restored)
    secrets = range(sidh.parameters.side(other).order)
    before, after = (sidh.shared_secrets(other, product(secrets, k)) for k in (publics, restored))
    assert before == after


@pytest.mark.parametrize(
    ("name", "side", "length"),
    [("sidh-p751", "a", 330), ("sidh-p751", "b", 328), ("sidh-p610", "b", 267)],
)
def test_full_keys_agree_between_the_backends(name, side, length):
    sidh, other = SIDH(name), other_side(side)
    public, secret = (
        sidh.public_key(side, sidh.random_secret(side, 1)),
        sidh.random_secret(other, 2),
    )
    short = KeyCompression(name).compress(side, public)
    assert len(short) == length
    assert KeyCompression(name, backend="reference").compress(side, public) == short
    restored = KeyCompression(name, batched=False).decompress(side, short)
    assert sidh.shared_secret(other, secret, restored) == sidh.shared_secret(other, secret, public)


@pytest.mark.parametrize("side", "ab")
def test_whatever_decompresses_is_canonical(toy_curves, side):
    compression, accepted = KeyCompression("sidh-toy"), []

    @given(st.sampled_from(toy_curves) | st.tuples(*[st.integers(0, 511)] * 2), st.randoms())
    def check(A, random):
        length = compression.length(side)
        for _ in range(10):
            number = (
                A[0]
                + (A[1] << 9)
                + (random.getrandbits(8 * length - 18) >> 6 * (side == "a") << 18)
            )
            key = number.to_bytes(length, "little")
            with suppress(RefusedError):
                public = compression.decompress(side, key)
                accepted.append(key)
            if key in accepted[-1:]:
                assert compression.compress(side, public) == key

    check()
    assert accepted


@pytest.mark.parametrize("name", ["esidh-toy", "csidh-toy"])
def test_other_families_are_refused(name):
    with pytest.raises(InputError):
        KeyCompression(name)


@pytest.mark.parametrize("bits", SIZES)
def test_the_compressed_sets_have_the_published_values(bits):
    published = json.loads(shared_data("sidh-parameters.json").read_text())["parameter_sets"]
    entry, sike = published[f"SIKEp{bits}_compressed"], SIKE(f"SIKEp{bits}_compressed")
    ours, mask = (
        sike.parameters,
        (entry["key_3_mask_second_last_byte"], entry["key_3_mask_last_byte"]),
    )
    for basis, key in (ours.basis_a, "basis_2"), (ours.basis_b, "basis_3"):
        assert basis == tuple(tuple(map(int, x)) for x in entry[key].values())
    assert sike.compression.pk_format.U.coordinates() == tuple(map(int, entry["elligator_u_3"]))
    length = published[f"SIKEp{bits}"]["key_3_bytes"]
    assert (2**ours.ephemeral_bits - 1).to_bytes(length, "little")[-2:] == bytes(mask)
    assert entry["kat_file"] == f"PQCkemKAT_{ours.lengths['sk']}.rsp"


def test_nists_file_is_confirmed_with_both_signs():
    result = verify(shared_data("sike/PQCkemKAT_350.rsp"))
    assert result.passed and result.confirmed == {OUR_SIGN: 48, OTHER_SIGN: 52}


def test_nists_first_record_on_both_backends(backend):
    seed = bytes.fromhex(
        "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7"
        "056A8C266F9EF97ED08541DBD2E1FFA1"
    )
    sike = SIKE("sike-p434-compressed", backend=backend)
    (pk, sk), m = sike.keygen(seed), sike.draw(seed)[2]
    ours = sike.encapsulate(pk, m)
    both = ours, sike.other_sign(ours.ct, m)
    assert "6D08BC88077C6B374336D0905A5857F7" in [ss.hex().upper() for _, ss in both]
    assert sike.decapsulations((sk, ct) for ct, _ in both) == [ss for _, ss in both]


@pytest.mark.parametrize("field", ["seed", "pk", "sk", "ct", "ss"])
def test_a_wrong_field_is_named_under_either_sign(tmp_path, field):
    lines = shared_data("sike/PQCkemKAT_350.rsp").read_text().splitlines()[:44]
    for k, line in enumerate(lines):
        if line.startswith(f"{field} = "):
            lines[k] = line[:-9] + ("1" if line[-9] == "0" else "0") + line[-8:]
    (path := tmp_path / "spoilt.rsp").write_text("\n".join(lines))
    named = [[d.field for d in finding.differences] for finding in verify(path).wrong]
    assert len(named) == 6
    assert all(fields[0] == field and (len(fields) == 1 or field == "seed") for fields in named)


def test_a_sign_changed_without_its_secret_is_wrong(tmp_path):
    lines = shared_data("sike/PQCkemKAT_350.rsp").read_text().splitlines()[:8]
    twin = SIKE("sike-p434-compressed").compression.c0_format.negate(bytes.fromhex(lines[6][5:]))
    (path := tmp_path / "spoilt.rsp").write_text(
        "\n".join([*lines[:6], f"ct = {twin.hex()}", lines[7]])
    )
    assert not verify(path).passed


@pytest.mark.parametrize("bits", SIZES)
def test_our_files_verify_with_and_without_seeds(tmp_path, bits):
    path = generate(f"sike-p{bits}-compressed", tmp_path, count=2, format="rsp")
    text = path.read_bytes().decode()
    assert text.startswith(f"# SIKEp{bits}_compressed\n\ncount = 0\n")
    assert verify(path).confirmed == {OUR_SIGN: 2}
    path.write_text("".join(x for x in text.splitlines(True) if not x.startswith("seed")))
    assert verify(path).passed


def test_damaged_ciphertexts_are_rejected_without_spoiling_a_batch():
    sike = SIKE("sike-p434-compressed")
    pk, sk = sike.keygen(bytes(48))
    ct, ss = sike.encapsulate(pk, bytes(16))
    damaged = [ct[:k] + bytes([ct[k] ^ 1 << k % 8]) + ct[k + 1 :] for k in range(0, len(ct), 3)]
    *rejected, honest = sike.decapsulations((sk, each) for each in [*damaged, ct])
    assert honest == ss and rejected == [sike.rejection_secret(sk, each) for each in damaged]
    for at in 16, 17, -1:
        with pytest.raises(InvalidKeyError, match="secret"):
            sike.decapsulate(sk[:at] + bytes([sk[at] ^ 1]) + sk[at:][1:], ct)


def test_the_check_without_pairings_accepts_just_the_two_forms():
    sike = SIKE("sike-p434-compressed")
    form, size = sike.compression.c0_format, sike.parameters.key_bytes
    key = decode_public(sike.sidh.public_key("b", 3), sike.parameters)
    [c0] = form.compress([key])
    twin = form.negate(c0)
    one_negated = twin[: 2 * size] + c0[2 * size :]
    other_hints = [c0[:-1] + bytes([c0[-1] ^ 1]), c0[:-2] + bytes([c0[-2] ^ 1, c0[-1]])]
    received = form.read([c0, twin, one_negated, *other_hints])
    assert form.are_compressions(received, [key] * 5) == [True, True, False, False, False]


def test_a_users_compressed_set():
    table = {"family": "sike_compressed", "name": "mine", "e2": 33, "e3": 22, "cofactor": 19}
    sike = SIKE(from_definition(table))
    pk, sk = sike.keygen(bytes(48))
    ct, ss = sike.encapsulate(pk, bytes(16))
    assert sike.decapsulate(sk, ct) == ss != sike.rejection_secret(sk, ct)
    with pytest.raises(InputError, match="at least 2"):
        from_definition(table | {"e2": 4, "e3": 3, "cofactor": 1})


# SHA-256 of pk, sk, ct and ss in the first records that Microsoft's code writes, in liboqs 0.7.1.
FIRST_RECORDS = {
    "sike-p434-compressed": ["4b0060373137340b", "0b1163d5b39da097", "446ff643ac4cc135"],
    "sike-p503-compressed": ["6e5115cd390f4693", "438fd965ebb29a83", "71ae33225110f52d"],
    "sike-p610-compressed": ["72df28da44019fca", "a0cc3efde746b72f", "22377e8763d7f16c"],
    "sike-p751-compressed": ["7163116eb18cdac4", "76a8db935f0321be", "da903ff97489e193"],
}


@pytest.mark.parametrize("name", FIRST_RECORDS)
def test_microsofts_first_records_are_ours_up_to_the_sign(name):
    sike, generator = SIKE(name), NistGenerator(NIST_SEED)
    for expected in FIRST_RECORDS[name]:
        seed = generator.take(48)
        (pk, sk), m = sike.keygen(seed), sike.draw(seed)[2]
        ours = sike.encapsulate(pk, m)
        twins = ours, sike.other_sign(ours.ct, m)
        assert expected in [sha256(pk + sk + ct + ss).hexdigest()[:16] for ct, ss in twins]
