"""The one key and the one signature from which most of a set's cases are made."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

from isokat.base.byte_strings import cut
from isokat.base.randomness import Stream
from isokat.families.csi_fish.operations import format_of
from isokat.kat.messages import awkward_messages
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import (
    DIGEST_BYTES,
    NODE_BYTES,
    SEED_BYTES,
    Challenge,
    Tree,
    expand,
)

STORED_CURVES = 16

ORDINARY = 1
"""A = 1 is an ordinary curve at both primes."""

_RATE = 168  # of SHAKE128
_TRIES_FOR_A_REPEAT = 32


class KeyAndCoins(NamedTuple):
    """A key from `seed`, and the commitments from `coins`, of which the digest begins with 00."""

    seed: bytes
    secret: bytes
    public: bytes
    coins: bytes
    commitments: list[int]
    message: bytes
    challenges: list[Challenge]


def is_toy(fish: CSIFiSh) -> bool:
    """Tell whether an action costs next to nothing."""
    return fish.parameters.group == "csidh-toy"


def is_small(fish: CSIFiSh) -> bool:
    """Tell whether the set's file holds the cases that `crosscheck` computes for the others."""
    return is_toy(fish) or fish.parameters.curves == STORED_CURVES


def slow(fish: CSIFiSh) -> list[str]:
    """Return the flags of a case that takes an action for each round or curve."""
    return [] if is_toy(fish) else ["Slow"]


def seed_bytes(fish: CSIFiSh) -> int:
    """Return how many random bytes a key takes."""
    return SEED_BYTES * (1 + fish.parameters.is_merkle)


def special_messages(stream: Stream) -> dict[str, bytes]:
    """Return the messages that a hash may get wrong, by their comments."""
    return {"an empty message": b"", **awkward_messages(stream, _RATE)}


@lru_cache(maxsize=4)
def sample(fish: CSIFiSh) -> KeyAndCoins:
    """Return the set's sample, which does not depend on a file's seed.

    The message is chosen, if a few tries allow it, so that some curve is challenged twice.
    """
    form, t, stream = format_of(fish), fish.parameters.t, Stream("sample", fish.parameters.name)
    seed, coins = stream.take(seed_bytes(fish)), stream.take(SEED_BYTES * t)
    B = fish.actions((0, form.draw(piece)) for piece in cut(coins, SEED_BYTES))
    messages = (m for m in map(b"isokat %d".__mod__, count()) if not form.digest(m, B)[0])
    for _ in range(_TRIES_FOR_A_REPEAT):
        challenges = form.challenges(form.digest(message := next(messages), B))
        if len({c.curve for c in challenges}) < t:
            break
    return KeyAndCoins(seed, *fish.keygen(seed), coins, B, message, challenges)


def signed(fish: CSIFiSh, message: bytes, commitments: list[int]) -> bytes:
    """Answer the challenges with the sample's coins, whatever is written for the commitments."""
    form, known, size = format_of(fish), sample(fish), SEED_BYTES
    digest = form.digest(message, commitments)
    challenges = form.challenges(digest)
    seeds = cut(expand(known.seed[:size], size * fish.parameters.curves), size)
    responses = form.write_responses(
        (sign * form.draw(seeds[i]) - form.draw(coin)) % form.h
        for (i, sign), coin in zip(challenges, cut(known.coins, size), strict=True)
    )
    if not fish.parameters.is_merkle:
        return digest + responses
    nodes = cut(known.secret[2 * size :], NODE_BYTES)
    opening = Tree(fish.parameters.d, b"").opening(c.curve for c in challenges)
    return form.write_curves(commitments) + responses + b"".join(nodes[n] for n in opening)


def response_at(fish: CSIFiSh, number: int) -> slice:
    """Return the bytes of a signature that hold one response."""
    form, parameters = format_of(fish), fish.parameters
    start = parameters.t * form.curve_bytes if parameters.is_merkle else DIGEST_BYTES
    start += number * form.response_bytes
    return slice(start, start + form.response_bytes)


def with_response(fish: CSIFiSh, signature: bytes, number: int, value: int) -> bytes:
    """Return a signature with another value written for one response."""
    at = response_at(fish, number)
    return signature[: at.start] + value.to_bytes(at.stop - at.start, "big") + signature[at.stop :]


def shifted(
    fish: CSIFiSh, signature: bytes, number: int, change: int, *, wrap: bool = False
) -> bytes:
    """Return a signature with a number added to a response; `wrap` keeps it in range."""
    h = fish.class_number
    value = int.from_bytes(signature[response_at(fish, number)], "big") + change
    return with_response(fish, signature, number, h + value % h if wrap else value)
