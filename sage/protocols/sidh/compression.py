"""SIDH public keys as a curve and three coordinates in a basis that the curve determines.

See Costello et al., "Efficient compression of SIDH public keys" (IACR ePrint 2016/963).
"""

from collections.abc import Iterable, Sequence
from typing import Any

from isokat.backends.batching import Batch, fraction_rows
from isokat.backends.sidh import Isogenies, load_columns
from isokat.backends.torsion_groups import NO_BASIS, Coordinates, Found, TorsionGroup, finite
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError
from isokat.base.progress import Progress, silent
from isokat.fields.encoding import Pair
from isokat.parameters.families.sidh import SidhParameters
from isokat.parameters.families.yoo import require_compressible
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.inputs import read_bytes, read_list
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.sidh.keys import encode_elements
from isokat.protocols.sidh.scheme import SIDH

KeyCoordinates = Sequence[Coordinates]
"""(a0, b0) and (a1, b1), the coordinates of P and of Q."""


def normalise(matrix: KeyCoordinates, torsion: TorsionGroup) -> tuple[int, list[int]]:
    """Scale P and Q together, which changes no kernel, so that one coordinate is 1.

    Return 0 and (b0, a1, b1) / a0, or if a0 is not a unit, 1 and (a0, a1, b1) / b0.
    """
    (a0, b0), (a1, b1) = matrix
    flag, unit, other = (0, a0, b0) if a0 % torsion.ell else (1, b0, a0)
    inverse = pow(unit, -1, torsion.order)
    return flag, [n * inverse % torsion.order for n in (other, a1, b1)]


def denormalise(flag: int, ratios: Sequence[int], torsion: TorsionGroup) -> KeyCoordinates:
    """Return the matrix that `normalise` takes to these values, or refuse them."""
    other, a1, b1 = ratios
    if flag and other % torsion.ell:
        raise InvalidKeyError("not canonical: the flag says that a0 is no unit, and it is one")
    return require_basis([(other, 1) if flag else (1, other), (a1, b1)], torsion)


def require_basis(matrix: KeyCoordinates, torsion: TorsionGroup) -> KeyCoordinates:
    """Refuse coordinates that are out of range, or not those of a basis."""
    (a0, b0), (a1, b1) = matrix
    if max(a0, b0, a1, b1) >= torsion.order:
        raise InvalidKeyError("unreduced coordinate: each must be below the order of the basis")
    if (a0 * b1 - a1 * b0) % torsion.ell == 0:
        raise InvalidKeyError(f"dependent points: they do not span the {torsion.ell}-torsion")
    return matrix


def curves_of(keys: Sequence[Sequence[Pair]], isogenies: Isogenies, batch: Batch) -> list[Pair]:
    """Return the coefficient A of each valid x(P), x(Q), x(P - Q)."""

    def coefficients(group: Sequence[Sequence[Pair]]) -> list[Any]:
        loops = isogenies.loops_for(len(group))
        curve = loops.curve_through(*load_columns(loops, group))
        return fraction_rows(loops, [loops.coefficient(curve)], len(group))

    return [A for (A,) in finite(batch.quotients(batch.map(coefficients, keys)))]


def require_found(found: Found | None) -> Found:
    """Refuse a curve on which the search for a basis failed."""
    if found is None:
        raise InvalidCurveError(NO_BASIS)
    return found


class KeyCompression(SchemeBase):
    """Compressed public keys of SIDH, which is broken: see `SIDH`.

    A key shrinks to A and three coordinates, packed by bits: 330 bytes for side a of p751.
    Decompression gives a multiple of the key's basis, and so the same shared secrets. `jobs` and
    `batched` are as in `Yoo`, and `i` as in `SIDH`.

    >>> sidh, compression = SIDH("sidh-p751"), KeyCompression("sidh-p751")
    >>> public = sidh.public_key("a", 1234)
    >>> short = compression.compress("a", public)
    >>> len(public), len(short)
    (564, 330)
    >>> restored = compression.decompress("a", short)
    >>> sidh.shared_secret("b", 5678, restored) == sidh.shared_secret("b", 5678, public)
    True
    """

    _options = ("jobs", "batched", "i")

    def __init__(
        self,
        parameters: SetLike,
        *,
        backend: str = "native",
        jobs: int = 1,
        batched: bool = True,
        i: Any = None,
    ) -> None:
        self.parameters = found = lookup(parameters, SidhParameters)
        if len(found.odd_powers) > 1:
            raise InputError(f"compression needs one prime a side, and {found.name} has more")
        require_compressible(found.cofactor)
        self.backend, self.jobs, self.batched, self.i = backend, jobs, batched, i
        self._sidh = SIDH(found, backend=backend, i=i)
        self._carried = {
            "a": TorsionGroup(found.p, 3, found.e3, backend),
            "b": TorsionGroup(found.p, 2, found.e2, backend),
        }

    def torsion(self, side: str) -> TorsionGroup:
        """Return the group whose basis a key of this side carries: the other side's.

        :meta private:
        """
        self.parameters.side(side)
        return self._carried[side]

    def length(self, side: str) -> int:
        """Return the bytes of a compressed key."""
        return (sum(self._widths(side)) + 7) // 8

    def compress(self, side: str, public: Any) -> bytes:
        """Validate a public key of that side, and compress it."""
        return self.compress_all(side, [public])[0]

    def decompress(self, side: str, compressed: Any) -> bytes:
        """Return a valid public key with the same shared secrets, or refuse with the cause."""
        return self.decompress_all(side, [compressed])[0]

    def compress_all(
        self, side: str, publics: Iterable[Any], *, progress: Progress = silent
    ) -> list[bytes]:
        """Compress many keys, which then share their inversions."""
        torsion, batch = self.torsion(side), self._batch(progress)
        keys = [self._sidh.require_valid(side, public) for public in read_list(publics, "the keys")]
        bases = self._bases(side, curves_of(keys, self._sidh.isogenies, batch), batch)
        packed = []
        for basis, matrix in zip(bases, torsion.coordinates(bases, keys, batch), strict=True):
            flag, ratios = normalise(matrix, torsion)
            packed.append(self._pack(side, [*basis.A, *ratios, flag]))
        return packed

    def decompress_all(
        self, side: str, compressed: Iterable[Any], *, progress: Progress = silent
    ) -> list[bytes]:
        """Decompress many keys, which then share their inversions."""
        torsion, batch = self.torsion(side), self._batch(progress)
        curves, matrices = [], []
        for real, imaginary, *ratios, flag in (
            self._unpack(side, k) for k in read_list(compressed, "the keys")
        ):
            if max(real, imaginary) >= torsion.p:
                raise InvalidKeyError("unreduced coefficient: each part of A must lie in [0, p)")
            curves.append((real, imaginary))
            matrices.append(denormalise(flag, ratios, torsion))
        keys = torsion.triples(self._bases(side, curves, batch), matrices, batch)
        publics = [encode_elements(key[1:], self.parameters) for key in keys]
        for public in publics:
            self._sidh.require_valid(side, public)
        return publics

    def _batch(self, progress: Progress) -> Batch:
        p = self.parameters.p
        return Batch(p, self.backend, jobs=self.jobs, batched=self.batched, progress=progress)

    def _bases(self, side: str, curves: Sequence[Pair], batch: Batch) -> list[TorsionBasis]:
        return [require_found(found).basis for found in self.torsion(side).bases(curves, batch)]

    def _widths(self, side: str) -> list[int]:
        """Return the bits of A's two parts, of the three coordinates, and of the flag."""
        ratio_bits = (self.torsion(side).order - 1).bit_length()
        return [self.parameters.p.bit_length()] * 2 + [ratio_bits] * 3 + [1]

    def _pack(self, side: str, fields: Sequence[int]) -> bytes:
        number = 0
        for field, width in reversed(list(zip(fields, self._widths(side), strict=True))):
            number = number << width | field
        return number.to_bytes(self.length(side), "little")

    def _unpack(self, side: str, compressed: Any) -> list[int]:
        data = read_bytes(compressed, "the compressed key", self.length(side))
        number, fields = int.from_bytes(data, "little"), []
        for width in self._widths(side):
            number, field = divmod(number, 1 << width)
            fields.append(field)
        if number:
            raise InvalidKeyError("not canonical: a padding bit is set")
        return fields
