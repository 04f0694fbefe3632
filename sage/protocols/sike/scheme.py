"""SIKE, the key encapsulation of Jao et al., as in the third round of NIST's competition.

`_keygen`, `_encapsulate` and `_decapsulate` are the scheme, each for one input. `run` computes one
step of the key exchange, so that `together` can batch the steps of many inputs.
"""

from collections.abc import Iterable
from hashlib import shake_256
from operator import xor
from secrets import token_bytes
from typing import Any, NamedTuple

from isokat.backends.together import Runner, alone, together
from isokat.base.errors import InputError, InvalidKeyError
from isokat.parameters.families.sike import SikeParameters
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.drbg import SEED_BYTES, NistGenerator
from isokat.protocols.inputs import read_bytes, read_list, read_pairs
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.sidh import SIDH
from isokat.protocols.sike.steps import CompressedSteps, PlainSteps


class KeyPair(NamedTuple):
    """A public key, and the secret key s || scalar || pk, to which compression adds an x."""

    pk: bytes
    sk: bytes


class Encapsulation(NamedTuple):
    """A ciphertext and its shared secret."""

    ct: bytes
    ss: bytes


def masked(m: bytes, j: bytes) -> bytes:
    """Return m xor F(j), which hides a message under the shared secret j, or recovers it."""
    return bytes(map(xor, m, shake_256(j).digest(len(m))))


class SIKE(SchemeBase):
    """SIKE on one parameter set, with implicit rejection.

    SIKE is broken: in 2022 Castryck and Decru, Maino and Martindale, and Robert recovered SIDH
    secrets from public keys. Nothing here protects real secrets.

    On a compressed set, a ciphertext's four coordinates have a common sign that nothing determines:
    `encapsulate` fixes it by a rule, and `decapsulate` accepts either.

    >>> sike = SIKE("sike-p434")
    >>> pk, sk = sike.keygen(bytes(48))
    >>> ct, ss = sike.encapsulate(pk)
    >>> sike.decapsulate(sk, ct) == ss
    True
    """

    def __init__(self, parameters: SetLike, *, backend: str = "native") -> None:
        self.parameters = lookup(parameters, SikeParameters)
        self.backend = backend
        self._lengths = self.parameters.lengths | {"m": self.parameters.message_bytes}
        self.sidh = SIDH(self.parameters, backend=backend)
        self.steps = PlainSteps(self.parameters, self.sidh)
        if isinstance(self.parameters, SikeCompressedParameters):
            self.steps = CompressedSteps(self.parameters, self.sidh)

    def draw(self, seed: bytes) -> tuple[bytes, int, bytes]:
        """Return the s, the static scalar and the message m that a NIST record's seed gives."""
        generator = NistGenerator(seed)
        return *self._draw_key(generator), generator.take(self.parameters.message_bytes)

    def _draw_key(self, generator: NistGenerator) -> tuple[bytes, int]:
        s = generator.take(self.parameters.message_bytes)
        n = int.from_bytes(generator.take(self.parameters.key_bytes), "little")
        return s, self.steps.static_scalar(n)

    def keygen(self, seed: bytes | None = None) -> KeyPair:
        """Return the keys for a 48-byte seed of NIST's generator, or for a random one."""
        generator = NistGenerator(token_bytes(SEED_BYTES) if seed is None else seed)
        return self._keygen(alone, *self._draw_key(generator))

    def encapsulate(self, pk: Any, m: Any = None) -> Encapsulation:
        """Validate a public key and encapsulate the message m, or a random one."""
        return self._encapsulate(
            alone, pk, token_bytes(self.parameters.message_bytes) if m is None else m
        )

    def decapsulate(self, sk: Any, ct: Any) -> bytes:
        """Return the shared secret, or H(s || ct) for any other ciphertext of the right length."""
        return self._decapsulate(alone, sk, ct)

    def _keygen(self, run: Runner, s: bytes, n: int) -> KeyPair:
        pk = run(self.steps.static_keys, n)
        scalar = n.to_bytes(self.parameters.key_bytes, "little")
        return KeyPair(pk, s + scalar + pk + run(self.steps.key_endings, n))

    def _encapsulate(self, run: Runner, pk: bytes, m: bytes) -> Encapsulation:
        pk, m = self._read(pk, "pk"), self._read(m, "m")
        r = self.steps.ephemeral_scalar(m + pk)  # G(m || pk)
        j = run(self.steps.sender_js, (r, pk))
        c0, c1 = run(self.steps.ephemeral_keys, r), masked(m, j)
        return Encapsulation(c0 + c1, self._hash(m + c0 + c1))

    def _decapsulate(self, run: Runner, sk: bytes, ct: bytes) -> bytes:
        (s, n, pk), ct = self._read_secret_key(run, sk), self._read(ct, "ct")
        c0, c1 = run(self.steps.receive, ct[: -len(s)]), ct[-len(s) :]
        if c0 and (j := run(self.steps.receiver_js, (n, c0))):
            m = masked(c1, j)
            r = self.steps.ephemeral_scalar(m + pk)
            if run(self.steps.reencrypts, (r, c0)):  # so c0 is valid
                return self._hash(m + ct)
        return self._hash(s + ct)

    def keygens(self, seeds: Iterable[bytes]) -> list[KeyPair]:
        """Return `keygen(seed)` for each; a batch can be faster than one at a time."""
        generators = map(NistGenerator, read_list(seeds, "seeds"))
        return together(self._keygen, [self._draw_key(generator) for generator in generators])

    def encapsulations(self, pairs: Iterable[tuple[Any, Any]]) -> list[Encapsulation]:
        """Return `encapsulate(pk, m)` for each pair."""
        return together(self._encapsulate, read_pairs(pairs))

    def decapsulations(self, pairs: Iterable[tuple[Any, Any]]) -> list[bytes]:
        """Return `decapsulate(sk, ct)` for each pair."""
        return together(self._decapsulate, read_pairs(pairs))

    def public_key(self, sk: Any) -> bytes:
        """Compute the public key from a secret key's scalar, ignoring the copy that sk holds."""
        return alone(self.steps.static_keys, self._read_secret_key(alone, sk)[1])

    def rejection_secret(self, sk: Any, ct: Any) -> bytes:
        """Return H(s || ct), which is what `decapsulate` gives if the ciphertext fails."""
        return self._hash(self._read_secret_key(alone, sk)[0] + self._read(ct, "ct"))

    def other_sign(self, ct: bytes, m: bytes) -> Encapsulation:
        """Return the twin of a compressed encapsulation of m, with its coordinates negated."""
        twin = self.compression.c0_format.negate(self._read(ct, "ct"))
        return Encapsulation(twin, self._hash(self._read(m, "m") + twin))

    @property
    def compression(self) -> CompressedSteps:
        """The steps of a compressed set.

        :meta private:
        """
        if not isinstance(self.steps, CompressedSteps):
            raise InputError(f"{self.parameters.name} is not a compressed set")
        return self.steps

    def _read(self, given: Any, name: str) -> bytes:
        return read_bytes(given, name, self._lengths[name])

    def _read_secret_key(self, run: Runner, given: Any) -> tuple[bytes, int, bytes]:
        """Return s, the scalar and pk, refusing a key that contradicts itself."""
        sk, sike = self._read(given, "sk"), self.parameters
        start, end = sike.message_bytes, sike.message_bytes + sike.key_bytes
        n, pk = int.from_bytes(sk[start:end], "little"), sk[end:][: self._lengths["pk"]]
        if n >> sike.key_bits:
            raise InvalidKeyError(f"secret out of range: its scalar has over {sike.key_bits} bits")
        if n != self.steps.static_scalar(n):
            raise InvalidKeyError("secret out of range: its scalar must be even")
        if not sk.endswith(run(self.steps.key_endings, n)):
            raise InvalidKeyError("inconsistent secret key: its last part is not the kernel's x")
        return sk[:start], n, pk

    def _hash(self, data: bytes) -> bytes:
        return shake_256(data).digest(self.parameters.message_bytes)
