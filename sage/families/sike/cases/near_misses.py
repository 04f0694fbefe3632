"""Ciphertexts that are as near to an honest one as they can be, for plain and compressed sets."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import shake_256

from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.kat import forgeries
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.drbg import SEED_BYTES
from isokat.protocols.sike import SIKE
from isokat.protocols.sike.steps import CompressedSteps

LEAST_E2 = 64
"""With a shorter scalar, a changed ciphertext may be a sound one by chance."""

NearMisses = Callable[[SIKE, int, bytes, bytes], Iterable[tuple[str, bytes, str]]]
"""Takes the static scalar, an honest c0 and its m. Each ciphertext that it gives decrypts to m."""


def rejected(sike: SIKE, sk: bytes, ct: bytes, comment: str, *flags: str) -> Case:
    """Return the case of a ciphertext whose answer is H(s || ct)."""
    size = sike.parameters.message_bytes
    rejection = {"ss": shake_256(sk[:size] + ct).digest(size)}
    return Case(
        comment, {"sk": sk, "ct": ct}, ["Rejection", *filter(None, flags)], pinned=rejection
    )


def _twins(sike: SIKE, case: Case) -> Iterator[Case]:
    """Change the masked message of an honest ciphertext, so that only re-encryption refuses it."""
    if case.valid and "Rejection" not in case.flags:
        sk, ct = case.inputs["sk"], case.inputs["ct"]
        other = flipped(ct, 8 * len(ct) - 4 * sike.parameters.message_bytes)
        yield rejected(sike, sk, other, "a bit of the masked message is flipped", forgeries.TWIN)


def _near(sike: SIKE, near_misses: NearMisses, stream: Stream) -> Iterator[Case]:
    """Start from a c0 with an early zero byte, at which `strncmp` stops."""
    seed, size = stream.take(SEED_BYTES), sike.parameters.message_bytes
    (pk, sk), (_, scalar, _) = sike.keygen(seed), sike.draw(seed)
    while True:
        m = stream.take(size)
        [c0] = sike.steps.ephemeral_keys([sike.steps.ephemeral_scalar(m + pk)])
        if 0 in c0[: 3 * sike.parameters.key_bytes]:
            break
    for comment, ct, flag in near_misses(sike, scalar, c0, m):
        yield rejected(sike, sk, ct, comment, flag, forgeries.NEAR_MISS)


def _state(sike: SIKE, stream: Stream) -> Iterator[Case]:
    size, width = sike.parameters.message_bytes, sike.parameters.field_bytes
    (pk, sk), (_, other) = sike.keygens(stream.take(SEED_BYTES) for _ in range(2))
    ct, ss = sike.encapsulate(pk, stream.take(size))
    valid = Case("an honest ciphertext", {"sk": sk, "ct": ct}, pinned={"ss": ss})
    hints = 2 if isinstance(sike.steps, CompressedSteps) else 0
    case, end = partial(rejected, sike), len(ct) - size - hints
    last, ones = flipped(ct, 8 * len(ct) - 1), ct[: end - width] + b"\xff" * width + ct[end:]
    yield from forgeries.after_valid(
        valid,
        [
            case(sk[:size] + other[size:], ct, "another key with the same s"),
            case(sk, flipped(ct, 2), "a bit of the first byte"),
            case(sk, ones, "the last coordinate of c0 is unreduced", "Unreduced"),
            case(sk, last, "the last bit"),
        ],
    )
    comment = "the same again, under a key that differs only in s"
    yield case(flipped(sk, 8 * size - 1), last, comment, forgeries.AFTER_VALID)


def with_near_misses(
    sike: SIKE, groups: list[Group | RandomGroup], near_misses: NearMisses
) -> list[Group | RandomGroup]:
    """Return a set's groups with the near misses, and with a twin for each honest ciphertext."""
    if sike.parameters.e2 < LEAST_E2:
        return groups
    more = [
        Group("decapsulate", "near misses after a zero byte", partial(_near, sike, near_misses)),
        Group("decapsulate", "rejections directly after their ciphertext", partial(_state, sike)),
    ]
    return forgeries.with_twins([*groups, *more], "decapsulate", partial(_twins, sike))
