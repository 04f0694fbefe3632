"""Valid keys as c0, whose differences from the re-encrypted c0 cancel in a faulty comparison.

A program that validates c0 refuses one with flipped bits before it compares anything.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from operator import xor

from isokat.base.randomness import Stream
from isokat.families.sike.cases.near_misses import LEAST_E2, rejected
from isokat.kat.forgeries import NEAR_MISS
from isokat.kat.table import Case, Group
from isokat.protocols.drbg import SEED_BYTES
from isokat.protocols.sike.scheme import SIKE, masked

_FOLDS: Mapping[str, Callable[[bytes, bytes], int]] = {
    "the xor of all bytes": lambda a, b: reduce(xor, a + b),
    "the sum of the bytes' xors": lambda a, b: sum(map(xor, a, b)) % 256,
    "the sum of the bytes' differences": lambda a, b: (sum(a) - sum(b)) % 256,
}


def groups(sike: SIKE) -> list[Group]:
    """Return the group of a plain set."""
    group = Group("decapsulate", "differences that cancel", partial(_cases, sike))
    return [group] if sike.parameters.e2 >= LEAST_E2 else []


def _cases(sike: SIKE, stream: Stream) -> Iterator[Case]:
    """Send one message under the c0 of another. About 20 messages give a pair for a fold."""
    seed = stream.take(SEED_BYTES)
    (pk, sk), (_, scalar, _) = sike.keygen(seed), sike.draw(seed)
    folds, earlier = dict(_FOLDS), list[bytes]()
    while folds:
        m = stream.take(sike.parameters.message_bytes)
        [c0] = sike.steps.ephemeral_keys([sike.steps.ephemeral_scalar(m + pk)])
        for name, fold in [*folds.items()]:
            if other := next((x for x in earlier if fold(c0, x) == 0), None):
                del folds[name]
                ct = other + masked(m, sike.sidh.shared_secret("b", scalar, other))
                yield rejected(sike, sk, ct, f"{name} is zero", NEAR_MISS)
        earlier.append(c0)
