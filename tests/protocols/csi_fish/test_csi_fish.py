"""CSI-FiSh against the authors' runs, and exhaustively on the toy sets."""

import json
import pickle
from contextlib import suppress
from hashlib import sha256
from itertools import combinations

import pytest

from isokat.base.errors import InputError, InvalidKeyError, RefusedError
from isokat.base.randomness import Stream
from isokat.checks import ClassGroup, check
from isokat.class_groups.csi_fish import figures
from isokat.class_groups.lattice import length
from isokat.class_groups.short_vectors import short_vectors
from isokat.kat.answers import trace_of
from isokat.kat.building import unstored_vectors
from isokat.kat.table import table_of
from isokat.parameters import built_in_sets, from_definition, lookup
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import CsiFishFormat, Tree
from support.paths import ROOT, shared_data
from support.running import run_main, run_python

TOYS = ["csi-fish-toy", "csi-fish-merkle-toy"]
FULL = [s.name for s in built_in_sets() if s.family == "csi_fish" and s.name not in TOYS]
toys = pytest.mark.parametrize("name", TOYS)


def recorded(name):
    return json.loads(shared_data("group-actions/csi-fish-runs.json").read_text())[name]


def signed(name):
    fish = CSIFiSh(name)
    secret, public = fish.keygen("test")
    return fish, secret, public, fish.sign(secret, b"abc", "test")


def flips(data):
    n = int.from_bytes(data, "little")
    return [(n ^ 1 << bit).to_bytes(len(data), "little") for bit in range(8 * len(data))]


def require_run(fish, secret, public, run):
    seen, message = {}, bytes.fromhex(run["message"])
    signature = fish.sign(secret, message, bytes.fromhex(run["coins"]), note=seen.__setitem__)
    assert signature.hex() == run["signature"]
    assert [list(c) for c in seen["challenges"]] == run["challenges"]
    for field in "commitments", "responses":
        assert seen[field] == list(map(int, run[field]))
    assert fish.verify(public, message, signature)


def test_a_recorded_signature():
    run = recorded("csi-fish-simple-64")
    keys = map(bytes.fromhex, (run["seed"], run["pk"]))
    require_run(CSIFiSh("csi-fish-simple-64"), *keys, run["signatures"][0])


@pytest.mark.slow
@pytest.mark.parametrize("name", FULL)
def test_every_recorded_run(name):
    fish, run = CSIFiSh(name), recorded(name)
    assert all(getattr(fish.parameters, key) == run[key] for key in ("variant", "d", "t", "k"))
    secret, public = fish.keygen(bytes.fromhex(run["seed"] + run.get("merkle_key", "")))
    assert public.hex() == run["pk"]
    if fish.parameters.is_merkle:
        assert sha256(secret).hexdigest() == run["sk_sha256"]
    for signature in run["signatures"]:
        require_run(fish, secret, public, signature)
    for altered in run["altered"]:
        given = altered.get("pk", run["pk"]), altered["message"], altered["signature"]
        assert fish.verify(*map(bytes.fromhex, given)) is altered["valid"], altered["comment"]


def test_a_pinned_signature():
    signature = CSIFiSh("csi-fish-simple-256").sign(bytes(range(16)), b"abc", bytes(range(208)))
    assert sha256(signature).hexdigest().startswith("7f90789dc5fac3547b333297719abfbf")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["csi-fish-simple-16", "csi-fish-merkle-16"])
def test_the_unstored_forgeries_are_invalid(name):
    tests = [test for _, test in unstored_vectors(lookup(name), "native", "verify".__eq__)]
    bugs = {flag: meaning.finds for flag, meaning in table_of(lookup(name)).flags.items()}
    forged = [t for t in tests if {bugs[flag] for flag in t["flags"]} & {"forgery", "validation"}]
    assert {test["result"] for test in forged} == {"invalid"}


def test_short_vectors_are_short_and_in_their_class():
    short, published, stream = short_vectors("csidh-512"), figures(), Stream("short")
    h, logarithms = published.class_number, list(published.logarithms.values())
    powers = [
        0,
        1,
        -1,
        h,
        h - 1,
        2**257,
        2**256 - 1,
        -(7**300),
        *(stream.below(h) for _ in range(99)),
    ]
    vectors = list(map(short.of_power, powers))
    for n, vector in zip(powers, vectors, strict=True):
        assert (sum(map(int.__mul__, vector, logarithms)) - n) % h == 0
    assert sum(map(length, vectors[8:])) < 99 * 252 and max(map(length, vectors)) < 330


def test_every_toy_class_on_every_curve():
    fish, group = CSIFiSh("csi-fish-toy"), ClassGroup("csidh-toy")
    cycle = [group.act(0, n) for n in range(27)]
    assert len(set(cycle)) == fish.class_number == group.class_number
    for m, A in enumerate(cycle):
        assert fish.actions((A, n) for n in range(-27, 27)) == (cycle[m:] + cycle[:m]) * 2


@toys
def test_no_flipped_bit_or_other_length_of_a_signature_passes(name):
    fish, _, public, signature = signed(name)
    cuts = [signature[:end] for end in range(len(signature))]
    others = [*flips(signature), *cuts, signature + b"\0", signature * 2]
    verdicts = fish.verify_many((public, b"abc", given) for given in (signature, *others))
    assert verdicts == [True] + [False] * len(others)


def test_a_simple_key_may_change_only_in_a_valid_unchallenged_curve():
    fish, _, public, signature = signed("csi-fish-toy")
    seen, valid = {}, set(fish.actions((0, n) for n in range(27)))
    fish.require_valid(public, b"abc", signature, note=seen.__setitem__)
    challenged = {i for i, _ in seen["challenges"]}
    assert len(challenged) < 8
    for i in range(8):
        keys = [public[: 2 * i] + A.to_bytes(2, "little") + public[2 * i + 2 :] for A in range(840)]
        verdicts = fish.verify_many((key, b"abc", signature) for key in keys)
        own = int.from_bytes(public[2 * i : 2 * i + 2], "little")
        assert {A for A in range(840) if verdicts[A]} == ({own} if i in challenged else valid)


def test_no_bit_of_a_merkle_key_may_change():
    fish, secret, public, signature = signed("csi-fish-merkle-toy")
    assert not any(fish.verify_many((key, b"abc", signature) for key in flips(public)))
    for damaged in flips(secret)[::61]:
        with pytest.raises(InvalidKeyError, match="damaged"):
            fish.sign(damaged, b"abc")


def test_each_class_has_one_response():
    form, read = CsiFishFormat(lookup("csi-fish-toy"), 27), []
    for byte in range(256):
        with suppress(RefusedError):
            read.append((byte, *form.read_responses(bytes([byte]))))
    assert read == [(r + 27, r) for r in range(27)]


def test_a_signature_that_opens_every_leaf_has_no_nodes():
    table = lookup("csi-fish-merkle-toy").definition() | {"name": "mine", "d": 1, "t": 16}
    scheme = CSIFiSh(from_definition(table))
    secret, public = scheme.keygen("two leaves")
    signature = scheme.sign(secret, b"", "once")
    assert len(signature) == 16 * 3 and scheme.verify(public, b"", signature)


def test_every_opening_of_a_small_tree_gives_the_root():
    tree, leaves = Tree(3, b"key"), [bytes([i]) * 16 for i in range(8)]
    nodes = tree.nodes(leaves)
    for indices in (c for size in range(1, 9) for c in combinations(range(8), size)):
        opened = [nodes[n] for n in tree.opening(indices)]
        assert tree.root({i: leaves[i] for i in indices}, opened) == nodes[0]
    assert tree.node(2**16 + 5, b"") == tree.node(5, b"")


@toys
def test_the_backends_agree_and_pickle(name):
    _, secret, public, signature = signed(name)
    reference = pickle.loads(pickle.dumps(CSIFiSh(name, backend="reference")))
    assert reference.backend == "reference" and reference.keygen("test") == (secret, public)
    assert reference.sign(secret, "abc", "test") == signature
    assert reference.verify(public, "abc", signature)


def test_a_text_seed_gives_each_message_its_own_commitments():
    fish, secret, _, signature = signed("csi-fish-merkle-toy")
    assert fish.sign(secret, b"abd", "test")[:24] != signature[:24]
    assert fish.keygen() != fish.keygen()


@toys
def test_bad_input_is_named(name):
    fish, secret, public, signature = signed(name)
    assert not any(fish.verify(key, b"abc", signature) for key in (b"", public[1:], public * 2))
    for call in (
        lambda: fish.keygen(bytes(17)),
        lambda: fish.sign(secret[1:], b""),
        lambda: fish.sign(secret, b"", bytes(16)),
        lambda: fish.require_valid(public, b"abc", signature[1:9]),
    ):
        with pytest.raises(RefusedError, match="wrong length"):
            call()
    for call in lambda: fish.verify(public, b"", None), lambda: fish.verify_many([(public, b"")]):
        with pytest.raises(InputError):
            call()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"variant": "merkel"}, "did you mean merkle"),
        ({"group": "csidh-1024"}, "unknown group"),
        ({"d": 19}, "between 1 and 18"),
        ({"t": 7}, "forgeries pass"),
    ],
)
def test_bad_sets_are_named(change, words):
    with pytest.raises(InputError, match=words):
        from_definition(lookup("csi-fish-toy").definition() | {"name": "mine"} | change)


@pytest.mark.parametrize(
    "name", [*TOYS, pytest.param("csi-fish-merkle-16", marks=pytest.mark.slow)]
)
def test_check(name):
    report = check(name)
    assert report, report


def test_a_trace_ends_where_the_verifier_stops():
    fish, _, public, signature = signed("csi-fish-toy")
    operation = table_of(fish.parameters).operation("verify")
    given = {"public": public.hex(), "message": b"abc".hex(), "signature": signature.hex()}
    trace = trace_of(fish, operation, given)
    assert list(trace) == ["responses", "challenges", "commitments", "digest"]
    assert trace["digest"] == signature[:32].hex()
    assert list(trace_of(fish, operation, given | {"public": "ff" * 16})) == ["responses"]


@toys
def test_the_command(name, capsys, tmp_path):
    keys = json.loads(run_main(capsys, "signature", "keygen", name, "--seed", "a", "--json").out)
    message, out = tmp_path / "message", str(tmp_path / "signature")
    message.write_text("hello")
    common = name, "--message", str(message)
    run_main(capsys, "signature", "sign", *common, "--secret", keys["secret"], "--out", out)
    verify = "signature", "verify", *common, "--public", keys["public"], "--signature", out
    assert run_main(capsys, *verify).status == 0
    message.write_text("bye")
    assert run_main(capsys, *verify).status == 1


def test_the_command_reads_the_largest_key(capsys, tmp_path):
    (key := tmp_path / "key").write_text("ff" * 2**24)
    (large := tmp_path / "large.toml").write_text(
        'family = "csi_fish"\nvariant = "simple"\nd = 18\nt = 7\nk = 0'
    )
    options = "--public", key, "--message", large, "--signature", "00"
    outcome = run_main(capsys, "signature", "verify", large, *options)
    assert outcome.status == 1 and "signature has 1 bytes" in outcome.out


def test_no_sage_is_needed():
    outcome = run_python(f"""
import sys
sys.modules["sage"] = None
from isokat.kat import verify
from isokat.protocols.csi_fish import CSIFiSh
CSIFiSh("csi-fish-simple-2").keygen()
sys.exit(not verify({str(ROOT / "vectors/csi-fish-merkle-toy.json")!r}))
""")
    assert outcome.status == 0, outcome.err
