"""SIKE's groups of test cases: those of SIDH's layers, the generator and the encapsulation."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.byte_strings import cut, flipped
from isokat.base.randomness import Stream
from isokat.families.sidh.cases import exchanges, layers, validation
from isokat.families.sidh.cases import extremes as sidh_extremes
from isokat.families.sidh.cases.samples import combination
from isokat.families.sidh.cases.validation import Spoilt, spoilt_keys
from isokat.families.sike.cases import cancelling, extremes, near_misses
from isokat.families.sike.oracle import unchecked_j
from isokat.fields.encoding import Pair
from isokat.kat import forgeries
from isokat.kat.table import Case, Group, RandomGroup
from isokat.parameters.families.sike import SETS
from isokat.protocols.drbg import NIST_SEED, SEED_BYTES, NistGenerator
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.sike.scheme import SIKE, masked

SOURCE = "Microsoft's PQCrypto-SIDH, for the cases flagged NistRecord"


def nist_seeds() -> list[bytes]:
    """Return the seeds of the first two records of NIST's files."""
    return list(map(NistGenerator(NIST_SEED).take, [SEED_BYTES] * 2))


def _generator_cases(stream: Stream) -> Iterator[Case]:
    yield Case("the seeds of two records", {"seed": NIST_SEED, "lengths": [48, 48]}, ["NistRecord"])
    for lengths in [16, 16], [32], [1, 0, 17]:
        yield Case(f"calls of {lengths} bytes", {"seed": bytes(SEED_BYTES), "lengths": lengths})


def _keygen_cases(stream: Stream) -> Iterator[Case]:
    for number, seed in enumerate(nist_seeds()):
        yield Case(f"record {number}", {"seed": seed}, ["NistRecord"])
    zero = bytes(SEED_BYTES)
    yield Case("the zero seed", {"seed": zero}, ["Randomness"])
    for bit in 0, 8 * SEED_BYTES - 1:
        yield Case(f"bit {bit} of the seed", {"seed": flipped(zero, bit)}, ["Randomness"])


def _encapsulation_cases(sike: SIKE, stream: Stream) -> Iterator[Case]:
    for number, seed in enumerate(nist_seeds()):
        given = {"pk": sike.keygen(seed).pk, "m": sike.draw(seed)[2]}
        yield Case(f"record {number}", given, ["NistRecord"])
    pk, spoilt = spoilt_keys(sike.sidh, "b", stream)
    m = bytes(sike.parameters.message_bytes)
    yield Case("the zero message", {"pk": pk, "m": m}, ["Randomness"])
    yield Case("its last bit set", {"pk": pk, "m": flipped(m, 8 * len(m) - 1)}, ["Randomness"])
    for comment, public, flag in spoilt:
        yield Case(comment, {"pk": public, "m": m}, [flag], valid=False)


def _neighbours(sidh: SIDH, c0: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield valid keys that share a part with c0. Given two of its x, a third has two values."""
    xs, p = decode_public(c0, sidh.parameters), sidh.parameters.p
    keys: dict[str, Sequence[Pair]] = {
        f"only {name} differs": (
            *xs[:k],
            combination(sidh, (*xs[:k], *xs[k + 1 :], xs[k]), 1),
            *xs[k + 1 :],
        )
        for k, name in enumerate(("x(P)", "x(Q)", "x(P - Q)"))
    }
    keys["only the real parts differ"] = [(-a % p, b) for a, b in xs]
    keys["only the imaginary parts differ"] = [(a, -b % p) for a, b in xs]
    yield from ((name, encode_elements(key, sidh.parameters)) for name, key in keys.items())


def _same_message(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> Iterator[Spoilt]:
    for comment, key in _neighbours(sike.sidh, c0):
        yield comment, key + masked(m, sike.sidh.shared_secret("b", scalar, key)), "SameMessage"


def _near_misses(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> Iterator[Spoilt]:
    """Yield a valid key that differs only at its end, and bytes whose differences cancel."""
    yield from (case for case in _same_message(sike, scalar, c0, m) if "x(P - Q)" in case[0])
    if sike.parameters in SETS:
        *_, (where, changed) = forgeries.near_misses(c0)
        ct = changed + masked(m, unchecked_j(sike, scalar, changed))
        yield f"one bit of {where}", ct, ""


def _decapsulation_cases(sike: SIKE, stream: Stream) -> Iterator[Case]:
    seed, size = nist_seeds()[0], sike.parameters.field_bytes
    (pk, sk), (_, scalar, m) = sike.keygen(seed), sike.draw(seed)
    ct, ss = sike.encapsulate(pk, m)
    yield Case("record 0", {"sk": sk, "ct": ct}, ["NistRecord"], pinned={"ss": ss})
    c0, c1 = ct[: 6 * size], ct[6 * size :]
    parts = cut(c0, size)
    failing = [(f"a bit of coordinate {k}", flipped(ct, 8 * size * k), "") for k in range(6)]
    failing += [
        ("the first bit of the masked message", flipped(ct, 8 * len(c0)), ""),
        ("the last bit of the masked message", flipped(ct, 8 * len(ct) - 1), ""),
        ("all zero", bytes(len(ct)), "ZeroPoint"),
        ("all ones", b"\xff" * len(ct), "Unreduced"),
        ("its halves swapped", b"".join(parts[k ^ 1] for k in range(6)) + c1, "SwappedHalves"),
    ]
    for k, part in enumerate(parts):  # these decrypt to m wherever coordinates are reduced first
        unreduced = int.from_bytes(part, "little") + sike.parameters.p
        if unreduced < 256**size:
            changed = ct[: k * size] + unreduced.to_bytes(size, "little") + ct[(k + 1) * size :]
            failing.append((f"p added to coordinate {k}", changed, "Unreduced"))
    failing += _same_message(sike, scalar, c0, m)
    valid, spoilt = spoilt_keys(sike.sidh, "a", stream)
    failing.append(("another valid public key", valid + c1, ""))
    failing += [(name, key + c1, flag) for name, key, flag in spoilt if len(key) == len(c0)]
    for comment, other, flag in failing:
        case = near_misses.rejected(sike, sk, other, comment, flag)
        is_sure = sike.parameters.e2 >= near_misses.LEAST_E2
        if is_sure or sike.decapsulate(sk, other) == case.pinned["ss"]:
            yield case
    for comment, unfit in ("short", ct[:-1]), ("long", ct + b"\0"):
        yield Case(f"one byte too {comment}", {"sk": sk, "ct": unfit}, ["WrongLength"], valid=False)
    yield Case("a short secret key", {"sk": sk[:-1], "ct": ct}, ["WrongLength"], valid=False)


def _random_seeds(streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random seed", {"seed": stream.take(SEED_BYTES)}) for stream in streams)


def _random_exchanges(
    sike: SIKE, op: str, flags: Sequence[str], streams: Sequence[Stream]
) -> Iterator[Case]:
    keys = sike.keygens(stream.take(SEED_BYTES) for stream in streams)
    messages = [stream.take(sike.parameters.message_bytes) for stream in streams]
    pairs = [(pk, m) for (pk, _), m in zip(keys, messages, strict=True)]
    if op == "encapsulate":
        yield from (Case("a random key and message", {"pk": pk, "m": m}, flags) for pk, m in pairs)
        return
    for (_, sk), (ct, ss) in zip(keys, sike.encapsulations(pairs), strict=True):
        yield Case("a random exchange", {"sk": sk, "ct": ct}, ["Exchange"], pinned={"ss": ss})


def kem_groups(sike: SIKE, flags: Sequence[str] = ()) -> list[Group | RandomGroup]:
    """Return the groups of the generator and the KEM. Random encapsulations get the flags."""
    return [
        Group("random_bytes", "NIST's AES generator", _generator_cases),
        Group("keygen", "chosen seeds", _keygen_cases, SOURCE),
        RandomGroup("keygen", "random seeds", _random_seeds, 4),
        Group(
            "encapsulate", "chosen and damaged keys", partial(_encapsulation_cases, sike), SOURCE
        ),
        Group("decapsulate", "implicit rejection", partial(_decapsulation_cases, sike), SOURCE),
        *(
            RandomGroup(op, "at random", partial(_random_exchanges, sike, op, flags), 4)
            for op in ("encapsulate", "decapsulate")
        ),
    ]


def groups(sike: SIKE) -> list[Group | RandomGroup]:
    """Return the groups."""
    found = [
        *layers.groups(sike.sidh),
        *exchanges.groups(sike.sidh),
        *kem_groups(sike),
        *(group for group in validation.groups(sike.sidh) if group.op == "validate"),
        *sidh_extremes.groups(sike.sidh),
        *extremes.zero_byte_groups(sike),
        *extremes.one_byte_groups(sike),
    ]
    return [*near_misses.with_near_misses(sike, found, _near_misses), *cancelling.groups(sike)]
