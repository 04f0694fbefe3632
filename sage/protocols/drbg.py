"""The generator behind NIST's known-answer files: AES-256 CTR-DRBG, with no derivation function."""

from functools import cache
from operator import xor

from isokat.protocols.inputs import read_bytes

SEED_BYTES = 48
NIST_SEED = bytes(range(SEED_BYTES))
"""Its generator gives the seed of each record of a published file."""

_BLOCK_BYTES = 16


class NistGenerator:
    """NIST SP 800-90A's generator as `randombytes` runs it. Two calls differ from one long call.

    >>> NistGenerator(NIST_SEED).take(8).hex()
    '061550234d158c5e'
    """

    def __init__(self, seed: bytes) -> None:
        self._state = bytes(map(xor, _first_state(), read_bytes(seed, "the seed", SEED_BYTES)))

    def take(self, length: int) -> bytes:
        """Return the next `length` bytes. The three blocks after them are the next state."""
        data = _key_stream(self._state, length + -length % _BLOCK_BYTES + SEED_BYTES)
        self._state = data[-SEED_BYTES:]
        return data[:length]


def _key_stream(state: bytes, length: int) -> bytes:
    """For a state key || counter, increment the counter and encrypt it, until there is enough."""
    from cryptography.hazmat.primitives import ciphers  # slow to import

    key, counter = state[:-_BLOCK_BYTES], int.from_bytes(state[-_BLOCK_BYTES:], "big")
    first = ((counter + 1) % 2**128).to_bytes(_BLOCK_BYTES, "big")
    cipher = ciphers.Cipher(ciphers.algorithms.AES(key), ciphers.modes.CTR(first))
    return cipher.encryptor().update(bytes(length))


@cache
def _first_state() -> bytes:
    """Return the state that follows the zero state, to which a seed is added."""
    return _key_stream(bytes(SEED_BYTES), SEED_BYTES)
