"""SIKE's table of operations: the layers of SIDH, NIST's generator, and the encapsulation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any

from isokat.base.byte_strings import cut, flipped
from isokat.base.errors import LimitError, RefusedError
from isokat.base.randomness import Stream
from isokat.families.sidh.table import exchanges, extremes, flags, layers, validation
from isokat.families.sidh.table.operations import OPERATIONS, singly
from isokat.families.sidh.table.samples import combination
from isokat.families.sidh.table.validation import spoilt_keys
from isokat.families.sike import extremes as sike_extremes
from isokat.families.sike import near_misses, trace
from isokat.fields.encoding import Pair
from isokat.kat import forgeries
from isokat.kat.flags import Bug, Flag
from isokat.kat.table import Case, Group, Operation, OperationTable, RandomGroup, Values
from isokat.kat.wire import BYTES, SMALL_INTEGER, Codec, list_of
from isokat.parameters.families.sike import SETS
from isokat.protocols.drbg import NIST_SEED, SEED_BYTES, NistGenerator
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.sike.scheme import SIKE, masked

MAX_CALLS = 256
MAX_CALL_BYTES = 4096

SOURCE = "Microsoft's PQCrypto-SIDH, for the cases flagged NistRecord"

FLAGS = MappingProxyType(
    {
        **flags.FLAGS,
        **{
            name: flag
            for name, flag in forgeries.flags("^rejected").items()
            if name != forgeries.LONG_MESSAGE
        },
        "Unreduced": Flag(
            Bug.VALIDATION,
            "A coordinate has p added, or is p.",
            cause="unreduced|not (semi-)?reduced",
            may_refuse="refusing an unreduced ciphertext outright",
        ),
        "NistRecord": Flag(
            Bug.BASIC, "From one of the first records of the file that NIST's seed gives."
        ),
        "Randomness": Flag(
            Bug.STATE, "Differs from its neighbour in one bit of randomness, so its output differs."
        ),
        "Rejection": Flag(
            Bug.FORGERY,
            "The ciphertext fails, and the answer is exactly H(s || ct).",
            cause="^rejected",
        ),
        "SameMessage": Flag(
            Bug.FORGERY,
            "The ciphertext decrypts to m and its key is valid, and a part of that key is not "
            "the one that m gives. Re-encryption must compare all of it.",
            cause="re-encryption",
        ),
        "OneByte": Flag(
            Bug.FORGERY,
            "One byte of c0 is changed, and the rest is masked so that it still decrypts to m. "
            "Re-encryption must compare every byte.",
            cause="^rejected",
        ),
    }
)


def _on_sidh(operation: Operation) -> Operation:
    function, batch, explain = operation.function, operation.batch, operation.explain
    steps = operation.trace
    return replace(
        operation,
        function=lambda sike, **given: function(sike.sidh, **given),
        batch=batch and (lambda sike, inputs: batch(sike.sidh, inputs)),
        explain=explain and (lambda sike, **given: explain(sike.sidh, **given)),
        trace=steps and (lambda sike, **given: steps(sike.sidh, **given)),
    )


def _random_bytes(sike: SIKE, seed: bytes, lengths: list[int]) -> Values:
    if len(lengths) > MAX_CALLS or not all(0 <= length <= MAX_CALL_BYTES for length in lengths):
        raise LimitError(f"the limits are {MAX_CALLS} calls of 0 to {MAX_CALL_BYTES} bytes")
    return {"bytes": list(map(NistGenerator(seed).take, lengths))}


def _keygens(sike: SIKE, inputs: Sequence[Values]) -> list[Values]:
    return [keys._asdict() for keys in sike.keygens(given["seed"] for given in inputs)]


def _encapsulations(sike: SIKE, inputs: Sequence[Values]) -> list[Values]:
    return [sent._asdict() for sent in sike.encapsulations((x["pk"], x["m"]) for x in inputs)]


def _decapsulations(sike: SIKE, inputs: Sequence[Values]) -> list[Values]:
    return [{"ss": ss} for ss in sike.decapsulations((x["sk"], x["ct"]) for x in inputs)]


def why_rejected(
    require_valid: Callable[[Any, bytes], object], sike: SIKE, sk: bytes, ct: bytes
) -> None:
    """Raise the cause of an implicit rejection. `require_valid(sike, c0)` tests the first part."""
    if sike.decapsulate(sk, ct) == sike.rejection_secret(sk, ct):
        try:
            require_valid(sike, ct[: -sike.parameters.message_bytes])
        except RefusedError as error:
            raise RefusedError(f"rejected: {error}") from None
        raise RefusedError("rejected: re-encryption gives another ciphertext")


def _nist_seeds() -> list[bytes]:
    return list(map(NistGenerator(NIST_SEED).take, [SEED_BYTES] * 2))


def _generator_cases(stream: Stream) -> Iterator[Case]:
    yield Case("the seeds of two records", {"seed": NIST_SEED, "lengths": [48, 48]}, ["NistRecord"])
    for lengths in [16, 16], [32], [1, 0, 17]:
        yield Case(f"calls of {lengths} bytes", {"seed": bytes(SEED_BYTES), "lengths": lengths})


def _keygen_cases(stream: Stream) -> Iterator[Case]:
    for number, seed in enumerate(_nist_seeds()):
        yield Case(f"record {number}", {"seed": seed}, ["NistRecord"])
    zero = bytes(SEED_BYTES)
    yield Case("the zero seed", {"seed": zero}, ["Randomness"])
    for bit in 0, 8 * SEED_BYTES - 1:
        yield Case(f"bit {bit} of the seed", {"seed": flipped(zero, bit)}, ["Randomness"])


def _encapsulation_cases(sike: SIKE, stream: Stream) -> Iterator[Case]:
    for number, seed in enumerate(_nist_seeds()):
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


def _same_message(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> Iterator[tuple[str, bytes, str]]:
    for comment, key in _neighbours(sike.sidh, c0):
        yield comment, key + masked(m, sike.sidh.shared_secret("b", scalar, key)), "SameMessage"


def _near_misses(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> Iterator[tuple[str, bytes, str]]:
    """Yield a valid key that differs only at its end, and bytes whose differences cancel."""
    yield from (case for case in _same_message(sike, scalar, c0, m) if "x(P - Q)" in case[0])
    if sike.parameters in SETS:
        *_, (where, changed) = forgeries.near_misses(c0)
        ct = changed + masked(m, sike_extremes.unchecked_j(sike, scalar, changed))
        yield f"one bit of {where}", ct, ""


def _decapsulation_cases(sike: SIKE, stream: Stream) -> Iterator[Case]:
    seed, size = _nist_seeds()[0], sike.parameters.field_bytes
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
        if (
            sike.parameters.e2 >= near_misses.LEAST_E2
            or sike.decapsulate(sk, other) == case.pinned["ss"]
        ):
            yield case
    for comment, unfit in ("short", ct[:-1]), ("long", ct + b"\0"):
        yield Case(f"one byte too {comment}", {"sk": sk, "ct": unfit}, ["WrongLength"], valid=False)
    yield Case("a short secret key", {"sk": sk[:-1], "ct": ct}, ["WrongLength"], valid=False)


def _random_seeds(streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random seed", {"seed": stream.take(SEED_BYTES)}) for stream in streams)


def _random_exchanges(sike: SIKE, op: str, streams: Sequence[Stream]) -> Iterator[Case]:
    keys = sike.keygens(stream.take(SEED_BYTES) for stream in streams)
    messages = [stream.take(sike.parameters.message_bytes) for stream in streams]
    pairs = [(pk, m) for (pk, _), m in zip(keys, messages, strict=True)]
    if op == "encapsulate":
        yield from (Case("a random key and message", {"pk": pk, "m": m}) for pk, m in pairs)
        return
    for (_, sk), (ct, ss) in zip(keys, sike.encapsulations(pairs), strict=True):
        yield Case("a random exchange", {"sk": sk, "ct": ct}, ["Exchange"], pinned={"ss": ss})


def kem_groups(sike: SIKE) -> list[Group | RandomGroup]:
    """Return the groups of the generator and the encapsulation."""
    return [
        Group("random_bytes", "NIST's AES generator", _generator_cases),
        Group("keygen", "chosen seeds", _keygen_cases, SOURCE),
        RandomGroup("keygen", "random seeds", _random_seeds, 4),
        Group(
            "encapsulate", "chosen and damaged keys", partial(_encapsulation_cases, sike), SOURCE
        ),
        RandomGroup("encapsulate", "at random", partial(_random_exchanges, sike, "encapsulate"), 4),
        Group("decapsulate", "implicit rejection", partial(_decapsulation_cases, sike), SOURCE),
        RandomGroup("decapsulate", "at random", partial(_random_exchanges, sike, "decapsulate"), 4),
    ]


def _groups(sike: SIKE) -> list[Group | RandomGroup]:
    groups = [
        *layers.groups(sike.sidh),
        *exchanges.groups(sike.sidh),
        *kem_groups(sike),
        *(group for group in validation.groups(sike.sidh) if group.op == "validate"),
        *extremes.groups(sike.sidh),
        *sike_extremes.zero_byte_groups(sike),
        *sike_extremes.one_byte_groups(sike),
    ]
    return near_misses.with_near_misses(sike, groups, _near_misses)


def _bytes(names: str) -> dict[str, Codec]:
    return dict.fromkeys(names.split(), BYTES)


TABLE = OperationTable(
    lambda parameters, backend: SIKE(parameters, backend=backend),
    (
        *map(_on_sidh, OPERATIONS),
        Operation(
            "random_bytes",
            {"seed": BYTES, "lengths": list_of(SMALL_INTEGER)},
            {"bytes": list_of(BYTES)},
            _random_bytes,
        ),
        *(
            Operation(
                name, _bytes(inputs), _bytes(outputs), singly(batch), batch=batch, trace=steps
            )
            for name, inputs, outputs, batch, steps in (
                ("keygen", "seed", "pk sk", _keygens, trace.keygen_trace),
                ("encapsulate", "pk m", "ct ss", _encapsulations, trace.encapsulate_trace),
            )
        ),
        Operation(
            "decapsulate",
            _bytes("sk ct"),
            _bytes("ss"),
            singly(_decapsulations),
            batch=_decapsulations,
            trace=trace.decapsulate_trace,
            explain=partial(why_rejected, lambda sike, c0: sike.sidh.require_valid("a", c0)),
        ),
    ),
    _groups,
    FLAGS,
)
