"""The bytes of dCTIDH's keys, as the authors' programs write them, and drawing a secret key."""

from collections.abc import Sequence
from typing import Any

from isokat.base.errors import InvalidCurveError, InvalidKeyError
from isokat.base.randomness import Stream
from isokat.curves.dctidh_layout import Choice, Layout
from isokat.parameters.families.dctidh import SEED_BYTES, DctidhParameters
from isokat.protocols.inputs import read_bytes

DIRECTIONS = (0, 1, -1)
"""The exponent that each direction byte states."""


def decode_secret(secret: Any, parameters: DctidhParameters) -> list[Choice]:
    """Read an index into `primes` for each slot, and then a direction for each."""
    slots, primes = parameters.layout.slots, parameters.primes
    data = read_bytes(secret, "the secret key", 2 * len(slots))
    indices, directions = data[: len(slots)], data[len(slots) :]
    for i, (slot, index, direction) in enumerate(zip(slots, indices, directions, strict=True)):
        if index >= len(primes) or primes[index] not in slot.batch.primes:
            raise InvalidKeyError(f"bad index: {index}, in slot {i}, lies outside the slot's batch")
        if i and index <= indices[i - 1]:
            raise InvalidKeyError(f"bad index: {index}, in slot {i}, is not above the one before")
        if direction >= len(DIRECTIONS) or (parameters.hardened and not direction):
            known = "1 or 2, as no slot is a dummy" if parameters.hardened else "0, 1 or 2"
            raise InvalidKeyError(f"bad direction: {direction}, in slot {i}, must be {known}")
    return [Choice(primes[k], DIRECTIONS[d]) for k, d in zip(indices, directions, strict=True)]


def encode_secret(key: Sequence[Choice], parameters: DctidhParameters) -> bytes:
    """Invert `decode_secret`."""
    indices = bytes(parameters.primes.index(ell) for ell, _ in key)
    return indices + bytes(DIRECTIONS.index(sign) for _, sign in key)


def random_key(layout: Layout, stream: Stream) -> list[Choice]:
    """Draw a key whose vector of exponents is uniform in the key space."""
    key: list[Choice] = []
    for batch in layout.batches:
        counts = layout.batch_keys(batch)
        rank, real = stream.below(sum(counts.values())), min(counts)
        while rank >= counts[real]:
            rank, real = rank - counts[real], real + 1
        unused = list(batch.primes)
        primes = [unused.pop(stream.below(len(unused))) for _ in range(batch.slots)]
        signs = [1 - 2 * stream.below(2) if j < real else 0 for j in range(batch.slots)]
        key += sorted(map(Choice, primes, signs))
    return key


def encode_curve(A: int, parameters: DctidhParameters) -> bytes:
    """Return A times 256^length modulo p, little-endian: Montgomery's form."""
    length = parameters.curve_bytes
    return ((A << 8 * length) % parameters.p).to_bytes(length, "little")


def encode_public(A: int, u: int, parameters: DctidhParameters) -> bytes:
    """Return the curve and then the seed, little-endian."""
    return encode_curve(A, parameters) + u.to_bytes(SEED_BYTES, "little")


def decode_public(public: Any, parameters: DctidhParameters) -> tuple[int, int]:
    """Invert `encode_public`. It checks the length and the range, and not the curve or the seed."""
    length, p = parameters.curve_bytes, parameters.p
    data = read_bytes(public, "the public key", length + SEED_BYTES)
    scaled = int.from_bytes(data[:length], "little")
    if scaled >= p:
        raise InvalidCurveError("unreduced coefficient: the stored value is not reduced modulo p")
    return scaled * pow(256, -length, p) % p, int.from_bytes(data[length:], "little")
