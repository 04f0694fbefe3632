"""SIKE, the key encapsulation of Jao et al., as in the third round of NIST's competition."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import shake_256
from secrets import token_bytes
from typing import Any, NamedTuple

from isokat.base.errors import InvalidKeyError
from isokat.base.pickling import rebuilt
from isokat.parameters.families.sidh import Basis
from isokat.parameters.families.sike import SikeParameters
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.drbg import SEED_BYTES, NistGenerator
from isokat.protocols.inputs import read_bytes, read_list, read_pairs
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh_keys import Secret, decode_public


class KeyPair(NamedTuple):
    """A public key, and the secret key s || scalar || pk."""

    pk: bytes
    sk: bytes


class Encapsulation(NamedTuple):
    """A ciphertext and its shared secret."""

    ct: bytes
    ss: bytes


class _SecretKey(NamedTuple):
    s: bytes
    scalar: Secret
    pk: bytes


def masked(m: bytes, j: bytes) -> bytes:
    """Return m xor F(j), which hides a message under the shared secret j, or recovers it."""
    return bytes(a ^ b for a, b in zip(m, shake_256(j).digest(len(m)), strict=True))


class SIKE:
    """SIKE on one parameter set, with implicit rejection.

    SIKE is broken: in 2022 Castryck and Decru, Maino and Martindale, and Robert recovered SIDH
    secrets from public keys. Nothing here protects real secrets.

    >>> sike = SIKE("sike-p434")
    >>> pk, sk = sike.keygen(bytes(48))
    >>> ct, ss = sike.encapsulate(pk)
    >>> sike.decapsulate(sk, ct) == ss
    True
    """

    def __new__(cls, parameters: SetLike, *, backend: str = "native") -> "SIKE":
        """Make a `CompressedSIKE` for a compressed set."""
        from isokat.protocols.sike_compressed import CompressedSIKE  # which imports this module

        compressed = isinstance(lookup(parameters), SikeCompressedParameters)
        return super().__new__(CompressedSIKE if cls is SIKE and compressed else cls)

    def __init__(self, parameters: SetLike, *, backend: str = "native") -> None:
        self.parameters = lookup(parameters, SikeParameters)
        self.backend = backend
        self.sidh = SIDH(self.parameters, backend=backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuilt(self)

    def __repr__(self) -> str:
        return f"SIKE({self.parameters.name!r}, backend={self.backend!r})"

    def draw(self, seed: bytes) -> tuple[bytes, int, bytes]:
        """Return the s, the static scalar and the message m that a NIST record's seed gives."""
        generator, sike = NistGenerator(seed), self.parameters
        s = generator.take(sike.message_bytes)
        scalar = int.from_bytes(generator.take(sike.key_bytes), "little") % 2**sike.key_bits
        return s, scalar, generator.take(sike.message_bytes)

    def keygen(self, seed: bytes | None = None) -> KeyPair:
        """Return the keys for a 48-byte seed of NIST's generator, or for a random one."""
        return self.keygens([token_bytes(SEED_BYTES) if seed is None else seed])[0]

    def keygens(self, seeds: Iterable[bytes]) -> list[KeyPair]:
        """Return `keygen(seed)` for each; a batch can be faster than one at a time."""
        drawn = [self.draw(seed) for seed in read_list(seeds, "seeds")]
        publics = self.sidh.public_keys("b", [scalar for _, scalar, _ in drawn])
        return [
            KeyPair(pk, s + scalar.to_bytes(self.parameters.key_bytes, "little") + pk)
            for (s, scalar, _), pk in zip(drawn, publics, strict=True)
        ]

    def public_key(self, sk: Any) -> bytes:
        """Compute the public key from a secret key's scalar, ignoring the copy that sk holds."""
        return self.sidh.public_key("b", self._read_secret_key(sk).scalar)

    def encapsulate(self, pk: Any, m: Any = None) -> Encapsulation:
        """Validate a public key and encapsulate the message m, or a random one."""
        message = token_bytes(self.parameters.message_bytes) if m is None else m
        return self.encapsulations([(pk, message)])[0]

    def encapsulations(self, pairs: Iterable[tuple[Any, Any]]) -> list[Encapsulation]:
        """Return `encapsulate(pk, m)` for each pair."""
        read = [(self._read(pk, "pk"), self._read(m, "m")) for pk, m in read_pairs(pairs)]
        scalars = [self._ephemeral(m, pk) for pk, m in read]
        js = self.sidh.shared_secrets("a", zip(scalars, (pk for pk, _ in read), strict=True))
        results = []
        for (_, m), c0, j in zip(read, self.sidh.public_keys("a", scalars), js, strict=True):
            ct = c0 + masked(m, j)
            results.append(Encapsulation(ct, self._hash(m + ct)))
        return results

    def decapsulate(self, sk: Any, ct: Any) -> bytes:
        """Return the shared secret, or H(s || ct) for any other ciphertext of the right length."""
        return self.decapsulations([(sk, ct)])[0]

    def decapsulations(self, pairs: Iterable[tuple[Any, Any]]) -> list[bytes]:
        """Return `decapsulate(sk, ct)` for each pair."""
        read = [(self._read_secret_key(sk), self._read(ct, "ct")) for sk, ct in read_pairs(pairs)]
        messages = self._decrypt(read)
        scalars = [self._ephemeral(m, read[index][0].pk) for index, m in messages.items()]
        prefixes = [key.s for key, _ in read]
        for (index, m), c0 in zip(
            messages.items(), self.sidh.public_keys("a", scalars), strict=True
        ):
            if read[index][1].startswith(c0):  # re-encryption also proves that c0 is valid
                prefixes[index] = m
        return [self._hash(prefix + ct) for prefix, (_, ct) in zip(prefixes, read, strict=True)]

    def rejection_secret(self, sk: Any, ct: Any) -> bytes:
        """Return H(s || ct), which is what `decapsulate` gives if the ciphertext fails."""
        return self._hash(self._read_secret_key(sk).s + self._read(ct, "ct"))

    def _decrypt(self, pairs: Sequence[tuple[_SecretKey, bytes]]) -> dict[int, bytes]:
        """Return the message of each ciphertext that has one, by its index."""
        split = self.parameters.lengths["pk"]
        keys: dict[int, Basis] = {}
        for index, (_, ct) in enumerate(pairs):
            with suppress(InvalidKeyError):
                keys[index] = decode_public(ct[:split], self.parameters)
        js = self.sidh.agree("b", [pairs[index][0].scalar for index in keys], list(keys.values()))
        found = zip(keys, js, strict=True)
        return {index: masked(pairs[index][1][split:], j) for index, j in found if j}

    def _read(self, given: Any, name: str) -> bytes:
        return read_bytes(given, name, self.parameters.lengths["ss" if name == "m" else name])

    def _read_secret_key(self, given: Any) -> _SecretKey:
        sk, sike = self._read(given, "sk"), self.parameters
        start, end = sike.message_bytes, sike.message_bytes + sike.key_bytes
        scalar = int.from_bytes(sk[start:end], "little")
        if scalar >> sike.key_bits:
            raise InvalidKeyError(f"secret out of range: its scalar has over {sike.key_bits} bits")
        return _SecretKey(sk[:start], (scalar,), sk[end:])

    def _hash(self, data: bytes) -> bytes:
        return shake_256(data).digest(self.parameters.message_bytes)

    def _ephemeral(self, m: bytes, pk: bytes) -> int:
        e2 = self.parameters.e2
        return int.from_bytes(shake_256(m + pk).digest((e2 + 7) // 8), "little") % (1 << e2)
