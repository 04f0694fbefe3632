"""The generator behind NIST's known-answer files: AES-256 CTR-DRBG, with no derivation function."""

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
        self._key, self._counter = bytes(32), 0
        self._update(read_bytes(seed, "the seed", SEED_BYTES))

    def take(self, length: int) -> bytes:
        """Return the next `length` bytes."""
        data = self._blocks(length)
        self._update(bytes(SEED_BYTES))
        return data

    def _blocks(self, length: int) -> bytes:
        """Increment the counter and encrypt it, until there are enough bytes."""
        from cryptography.hazmat.primitives import ciphers  # slow to import

        first = ((self._counter + 1) % 2**128).to_bytes(_BLOCK_BYTES, "big")
        self._counter += -(-length // _BLOCK_BYTES)
        cipher = ciphers.Cipher(ciphers.algorithms.AES(self._key), ciphers.modes.CTR(first))
        return cipher.encryptor().update(bytes(length))

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._blocks(SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")
