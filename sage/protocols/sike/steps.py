"""The key exchange inside SIKE, on plain or on compressed keys. Each step takes a batch."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import shake_256
from typing import Any, cast

from isokat.backends.torsion_groups import finite
from isokat.backends.torsion_loops import FixedBasis, TorsionBasis
from isokat.base.errors import RefusedError
from isokat.parameters.families.sike import SikeParameters
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.sike.format import CiphertextFormat, PublicKeyFormat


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

    def receive(self, c0s: Sequence[bytes]) -> list[Any]:
        """Decode each c0 without validating it, or give None if that fails."""
        with suppress(RefusedError):
            return list(self._decode(c0s))
        return [None] if len(c0s) == 1 else [self.receive([c0])[0] for c0 in c0s]

    def receiver_js(self, pairs: Sequence[tuple[int, Any]]) -> list[bytes | None]:
        """Return the j, if there is one, of each static scalar and received c0."""
        scalars, keys = [(n,) for n, _ in pairs], [self._key(c0) for _, c0 in pairs]
        return self.sidh.agree(self.static_side, scalars, keys)

    def reencrypts(self, pairs: Sequence[tuple[int, Any]]) -> list[bool]:
        """Tell whether each ephemeral scalar gives that received c0."""
        keys = self._bases("a", [r for r, _ in pairs])
        return [key == c0 for key, (_, c0) in zip(keys, pairs, strict=True)]

    def _key(self, received: Any) -> Any:
        return received

    def _decode(self, c0s: Sequence[bytes]) -> Sequence[Any]:
        return [decode_public(c0, self.parameters) for c0 in c0s]

    def _bases(self, side: str, scalars: Sequence[int]) -> list[Any]:
        return [decode_public(key, self.parameters) for key in self.sidh.public_keys(side, scalars)]


class CompressedSteps(PlainSteps):
    """The sides are exchanged. A c0 has two forms, which differ in the sign of its coordinates."""

    static_side = "a"
    parameters: SikeCompressedParameters

    def __init__(self, parameters: SikeCompressedParameters, sidh: SIDH) -> None:
        super().__init__(parameters, sidh)
        self.pk_format = PublicKeyFormat(parameters, sidh.backend)
        self.c0_format = CiphertextFormat(parameters, sidh.backend)
        basis = TorsionBasis(parameters.start_curve, *parameters.basis_a)
        self._basis_a = FixedBasis(parameters.p, basis, parameters.e2, sidh.backend)

    def static_scalar(self, n: int) -> int:
        return super().static_scalar(n - n % 2)

    def ephemeral_scalar(self, data: bytes) -> int:
        return 3 * _low_bits(data, self.parameters.ephemeral_bits)

    def static_keys(self, scalars: Sequence[int]) -> list[bytes]:
        return self.pk_format.compress(self._bases("a", scalars))

    def key_endings(self, scalars: Sequence[int]) -> list[bytes]:
        """Return x(P2 + [scalar]Q2)."""
        [xs] = finite([[self._basis_a.x(scalar) for scalar in scalars]])
        return [encode_elements([x], self.parameters) for x in xs]

    def ephemeral_keys(self, scalars: Sequence[int]) -> list[bytes]:
        return self.c0_format.compress(self._bases("b", scalars))

    def sender_js(self, pairs: Sequence[tuple[int, bytes]]) -> list[bytes]:
        """The kernel P + [r]Q is a multiple of R1 + [t]R2, so P and Q are never computed."""
        torsion, keys = self.pk_format.torsion, self.pk_format.read([pk for _, pk in pairs])
        kernels = [
            torsion.combination(basis, (a0 + r * a1, b0 + r * b1))
            for (r, _), (basis, ((a0, b0), (a1, b1))) in zip(pairs, keys, strict=True)
        ]
        bases = [K.basis[1:] for K in kernels]
        # The search proved a basis of order N, so 4 N^2 divides the curve's order. Above 4p, that
        # proves it supersingular, as in `protocols.sidh.backend_validation`.
        if torsion.order**2 < self.parameters.p:
            for basis in bases:
                self.sidh.require_valid("a", basis)
        return cast(list[bytes], self.sidh.agree("b", [(K.t,) for K in kernels], bases))

    def reencrypts(self, pairs: Sequence[tuple[int, Any]]) -> list[bool]:
        keys = self._bases("b", [r for r, _ in pairs])
        return self.c0_format.are_compressions([c0 for _, c0 in pairs], keys)

    def _key(self, received: Any) -> Any:
        return received.key

    def _decode(self, c0s: Sequence[bytes]) -> Sequence[Any]:
        return self.c0_format.read(c0s)
