"""The key exchange inside SIKE, on plain or on compressed keys. Each step takes a batch."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import shake_256
from typing import Any

from isokat.backends.batching import Batch
from isokat.backends.torsion import Basis
from isokat.base.errors import RefusedError
from isokat.parameters.families.sike import SikeParameters
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh_keys import decode_public, encode_elements
from isokat.protocols.sike_formats import CiphertextFormat, PublicKeyFormat


def _low_bits(data: bytes, bits: int) -> int:
    return int.from_bytes(shake_256(data).digest((bits + 7) // 8), "little") % (1 << bits)


class PlainSteps:
    """The static key is on side b, and the ephemeral one on side a."""

    static_side = "b"

    def __init__(self, parameters: SikeParameters, sidh: SIDH) -> None:
        self.parameters, self.sidh = parameters, sidh

    def static_scalar(self, n: int) -> int:
        """Return the scalar for some random bytes, given as an integer."""
        return n % (1 << self.parameters.key_bits)

    def ephemeral_scalar(self, data: bytes) -> int:
        """Return the scalar that hashing gives."""
        return _low_bits(data, self.parameters.e2)

    def static_keys(self, scalars: Sequence[int]) -> list[bytes]:
        """Return each pk."""
        return self.sidh.public_keys("b", scalars)

    def key_endings(self, scalars: Sequence[int]) -> list[bytes]:
        """Return what follows pk in each secret key."""
        return [b"" for _ in scalars]

    def ephemeral_keys(self, scalars: Sequence[int]) -> list[bytes]:
        """Return each c0."""
        return self.sidh.public_keys("a", scalars)

    def sender_js(self, pairs: Sequence[tuple[int, bytes]]) -> list[bytes]:
        """Return the shared j of each ephemeral scalar and pk, refusing an invalid pk."""
        return self.sidh.shared_secrets("a", pairs)

    def receiver_js(self, pairs: Sequence[tuple[int, bytes]]) -> list[bytes | None]:
        """Return the j, if there is one, of each static scalar and c0, which is not validated."""
        keys = self._decode_each([c0 for _, c0 in pairs])
        js = self.sidh.agree(self.static_side, [(pairs[k][0],) for k in keys], [*keys.values()])
        found = dict(zip(keys, js, strict=True))
        return [found.get(k) for k in range(len(pairs))]

    def forms(self, c0: bytes) -> Sequence[bytes]:
        """Return the bytes that stand for the same honest c0, itself first."""
        return [c0]

    def _decode(self, c0s: Sequence[bytes]) -> Sequence[Any]:
        return [decode_public(c0, self.parameters) for c0 in c0s]

    def _decode_each(self, c0s: Sequence[bytes]) -> dict[int, Any]:
        """Return by index the bases of those that can be decoded."""
        with suppress(RefusedError):
            return dict(enumerate(self._decode(c0s)))
        keys = {}
        for index, c0 in enumerate(c0s):
            with suppress(RefusedError):
                [keys[index]] = self._decode([c0])
        return keys


class CompressedSteps(PlainSteps):
    """The sides are exchanged. A c0 has two forms, which differ in the sign of its coordinates."""

    static_side = "a"
    parameters: SikeCompressedParameters

    def __init__(self, parameters: SikeCompressedParameters, sidh: SIDH) -> None:
        super().__init__(parameters, sidh)
        self.pk_format = PublicKeyFormat(parameters, sidh.backend)
        self.c0_format = CiphertextFormat(parameters, sidh.backend)

    def static_scalar(self, n: int) -> int:
        return super().static_scalar(n - n % 2)

    def ephemeral_scalar(self, data: bytes) -> int:
        return 3 * _low_bits(data, self.parameters.ephemeral_bits)

    def static_keys(self, scalars: Sequence[int]) -> list[bytes]:
        return self.pk_format.compress(self._bases("a", scalars))

    def key_endings(self, scalars: Sequence[int]) -> list[bytes]:
        """Return x(P2 + [scalar]Q2)."""
        sike = self.parameters
        bases = [Basis(sike.start_curve, *sike.basis_a)] * len(scalars)
        batch = Batch(sike.p, self.sidh.backend)
        xs = self.c0_format.torsion.points(bases, [(1, scalar) for scalar in scalars], batch)
        return [encode_elements([x], sike) for x in xs]

    def ephemeral_keys(self, scalars: Sequence[int]) -> list[bytes]:
        return self.c0_format.compress(self._bases("b", scalars))

    def sender_js(self, pairs: Sequence[tuple[int, bytes]]) -> list[bytes]:
        keys = self.pk_format.decompress([pk for _, pk in pairs])
        return self.sidh.shared_secrets("b", zip((n for n, _ in pairs), keys, strict=True))

    def forms(self, c0: bytes) -> Sequence[bytes]:
        return [c0, self.c0_format.negate(c0)]

    def _decode(self, c0s: Sequence[bytes]) -> Sequence[Any]:
        return self.c0_format.decompress(c0s)

    def _bases(self, side: str, scalars: Sequence[int]) -> list[Any]:
        return [decode_public(key, self.parameters) for key in self.sidh.public_keys(side, scalars)]
