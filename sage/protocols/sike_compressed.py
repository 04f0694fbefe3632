"""SIKE with compressed public keys and ciphertexts, as in NIST's third round."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import shake_256
from typing import Any

from isokat.backends.batching import Batch
from isokat.backends.torsion import Basis
from isokat.base.errors import InvalidKeyError, RefusedError
from isokat.fields.encoding import encode
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.inputs import read_list, read_pairs
from isokat.protocols.sidh_keys import decode_public, encode_elements
from isokat.protocols.sike import SIKE, Encapsulation, KeyPair, masked
from isokat.protocols.sike_formats import CiphertextFormat, PublicKeyFormat


class CompressedSIKE(SIKE):
    """What `SIKE` returns for a compressed set. It is as broken, and not for real secrets.

    The static key is on side a. A ciphertext's four coordinates have a common sign that nothing
    determines: `encapsulate` fixes it by a rule, and `decapsulate` accepts either.

    >>> sike = SIKE("sike-p434-compressed")
    >>> pk, sk = sike.keygen(bytes(48))
    >>> ct, ss = sike.encapsulate(pk)
    >>> len(pk), len(ct), sike.decapsulate(sk, ct) == ss
    (197, 236, True)
    """

    parameters: SikeCompressedParameters

    def __init__(self, parameters: SetLike, *, backend: str = "native") -> None:
        super().__init__(lookup(parameters, SikeCompressedParameters), backend=backend)
        self.pk_format = PublicKeyFormat(self.parameters, backend)
        self.c0_format = CiphertextFormat(self.parameters, backend)

    def draw(self, seed: bytes) -> tuple[bytes, int, bytes]:
        """Return the s, the even static scalar and the message m that a NIST seed gives."""
        s, scalar, m = super().draw(seed)
        return s, scalar - scalar % 2, m

    def keygens(self, seeds: Iterable[bytes]) -> list[KeyPair]:
        """Return the keys of each seed. sk is s || scalar || pk || x(P2 + [scalar]Q2)."""
        drawn = [self.draw(seed) for seed in read_list(seeds, "seeds")]
        size = self.parameters.key_bytes
        scalars = [scalar for _, scalar, _ in drawn]
        publics = self.pk_format.compress(self._bases("a", scalars))
        return [
            KeyPair(pk, s + encode(scalar, size) + pk + x)
            for (s, scalar, _), pk, x in zip(drawn, publics, self._kernels(scalars), strict=True)
        ]

    def public_key(self, sk: Any) -> bytes:
        """Compute the public key from a secret key's scalar, ignoring the copy that sk holds."""
        [(_, scalar, _)] = self._split_secret_keys([self._read(sk, "sk")])
        return self.pk_format.compress(self._bases("a", [scalar]))[0]

    def encapsulations(self, pairs: Iterable[tuple[Any, Any]]) -> list[Encapsulation]:
        """Return `encapsulate(pk, m)` for each pair."""
        read = [(self._read(pk, "pk"), self._read(m, "m")) for pk, m in read_pairs(pairs)]
        scalars = [self._ephemeral(m, pk) for pk, m in read]
        keys = self.pk_format.decompress([pk for pk, _ in read])
        publics = [encode_elements(key, self.parameters) for key in keys]
        js = self.sidh.shared_secrets("b", zip(scalars, publics, strict=True))
        c0s = self.c0_format.compress(self._bases("b", scalars))
        cts = [c0 + masked(m, j) for (_, m), c0, j in zip(read, c0s, js, strict=True)]
        return [Encapsulation(ct, self._hash(m + ct)) for (_, m), ct in zip(read, cts, strict=True)]

    def decapsulations(self, pairs: Iterable[tuple[Any, Any]]) -> list[bytes]:
        """Return `decapsulate(sk, ct)` for each pair."""
        read = [(self._read(sk, "sk"), self._read(ct, "ct")) for sk, ct in read_pairs(pairs)]
        keys, cts = self._split_secret_keys([sk for sk, _ in read]), [ct for _, ct in read]
        split = self.parameters.lengths["ct"] - self.parameters.message_bytes
        received = self._decompress_each([ct[:split] for ct in cts])
        js = self.sidh.agree("a", [(keys[k][1],) for k in received], [*received.values()])
        messages = {k: masked(cts[k][split:], j) for k, j in zip(received, js, strict=True) if j}
        scalars = [self._ephemeral(m, keys[k][2]) for k, m in messages.items()]
        c0s = self.c0_format.compress(self._bases("b", scalars))
        prefixes = [s for s, _, _ in keys]
        for (k, m), c0 in zip(messages.items(), c0s, strict=True):
            if cts[k].startswith((c0, self.c0_format.negate(c0))):
                prefixes[k] = m
        return [self._hash(prefix + ct) for prefix, ct in zip(prefixes, cts, strict=True)]

    def rejection_secret(self, sk: Any, ct: Any) -> bytes:
        """Return H(s || ct), which is what `decapsulate` gives if the ciphertext fails."""
        [(s, _, _)] = self._split_secret_keys([self._read(sk, "sk")])
        return self._hash(s + self._read(ct, "ct"))

    def other_sign(self, ct: bytes, m: bytes) -> Encapsulation:
        """Return the twin of an encapsulation of m: the negated coordinates, and their secret."""
        twin = self.c0_format.negate(self._read(ct, "ct"))
        return Encapsulation(twin, self._hash(self._read(m, "m") + twin))

    def _ephemeral(self, m: bytes, pk: bytes) -> int:
        bits = self.parameters.ephemeral_bits
        return 3 * (
            int.from_bytes(shake_256(m + pk).digest((bits + 7) // 8), "little") % (1 << bits)
        )

    def _bases(self, side: str, scalars: Sequence[int]) -> list[Any]:
        return [decode_public(key, self.parameters) for key in self.sidh.public_keys(side, scalars)]

    def _kernels(self, scalars: Sequence[int]) -> list[bytes]:
        sike = self.parameters
        bases = [Basis(sike.start_curve, *sike.basis_a)] * len(scalars)
        batch = Batch(sike.p, self.backend)
        xs = self.c0_format.torsion.points(bases, [(1, scalar) for scalar in scalars], batch)
        return [encode_elements([x], sike) for x in xs]

    def _split_secret_keys(self, secrets: Sequence[bytes]) -> list[tuple[bytes, int, bytes]]:
        """Return the s, the scalar and the pk of each, refusing one that contradicts itself."""
        sike = self.parameters
        start, end = sike.message_bytes, sike.message_bytes + sike.key_bytes
        scalars = [int.from_bytes(sk[start:end], "little") for sk in secrets]
        if any(scalar % 2 or scalar >> sike.key_bits for scalar in scalars):
            raise InvalidKeyError("secret out of range: its scalar must be even and below 2^e2")
        if not all(map(bytes.endswith, secrets, self._kernels(scalars))):
            raise InvalidKeyError("inconsistent secret key: its last part is not the kernel's x")
        return [
            (sk[:start], scalar, sk[end : end + sike.lengths["pk"]])
            for sk, scalar in zip(secrets, scalars, strict=True)
        ]

    def _decompress_each(self, c0s: Sequence[bytes]) -> dict[int, Any]:
        """Return by index the bases of those that can be decompressed."""
        with suppress(RefusedError):
            return dict(enumerate(self.c0_format.decompress(c0s)))
        keys = {}
        for index, c0 in enumerate(c0s):
            with suppress(RefusedError):
                [keys[index]] = self.c0_format.decompress([c0])
        return keys
