"""Compressed SIKE's own bytes for a public key and for c0, the first part of a ciphertext."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from isokat.backends.batching import Batch
from isokat.backends.sidh import Isogenies
from isokat.backends.torsion_groups import MAX_CANDIDATES, Candidate, TorsionGroup
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.byte_strings import integers
from isokat.base.errors import InvalidCurveError, InvalidKeyError
from isokat.curves.basis_points import entangled_difference
from isokat.curves.elligator_two import candidates
from isokat.curves.xline import y_squared
from isokat.fields.encoding import Pair, encode
from isokat.fields.ring import Element
from isokat.parameters.families.sidh import Basis
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.protocols.sidh.compression import (
    KeyCoordinates,
    curves_of,
    denormalise,
    normalise,
    require_basis,
    require_found,
)


class Received(NamedTuple):
    """A decompressed c0, its curve, and whether its last two bytes are those that A gives."""

    key: Basis
    A: Pair
    has_right_hints: bool


LAST_IN_TABLE = 16
"""A ciphertext's index counts the admissible r up to this number, and every r from there on."""


class _Format:
    """What the two formats share: some coordinates, then A, then bytes about the basis."""

    def __init__(self, parameters: SikeCompressedParameters, torsion: TorsionGroup, backend: str):
        self.parameters, self.torsion = parameters, torsion
        self.batch = Batch(parameters.p, backend)
        self._isogenies = Isogenies(parameters.p, backend)

    def _as_bases(self, keys: Sequence[Basis]) -> list[TorsionBasis]:
        curves = curves_of(keys, self._isogenies, self.batch)
        return [TorsionBasis(A, *key) for A, key in zip(curves, keys, strict=True)]

    def _join(self, numbers: Sequence[int], size: int, A: Pair, hints: bytes) -> bytes:
        coordinates = b"".join(encode(n, size) for n in numbers)
        return coordinates + encode(A, self.parameters.field_bytes) + hints

    def _split(self, data: bytes, numbers: int, size: int) -> tuple[list[int], Pair, bytes]:
        start, width = numbers * size, self.parameters.field_bytes
        real, imaginary = integers(data[start : start + 2 * width], width)
        if max(real, imaginary) >= self.parameters.p:
            raise InvalidKeyError("unreduced coefficient: each part of A must lie in [0, p)")
        return integers(data[:start], size), (real, imaginary), data[start + 2 * width :]


class PublicKeyFormat(_Format):
    """A basis of E[3^e3]: three ratios, A, and three bytes that name two Elligator points."""

    def __init__(self, parameters: SikeCompressedParameters, backend: str) -> None:
        torsion = TorsionGroup(parameters.p, 3, parameters.e3, backend)
        super().__init__(parameters, torsion, backend)
        self.U = next(U for k in count(1) if not (U := torsion.field.element((k, 1))).is_square())

    def _candidates(self, A: Element) -> Iterator[Candidate]:
        for r in range(1, MAX_CANDIDATES // 2):
            x, other = candidates(A, self.U, r)
            flag = int(not y_squared(x, A).is_square())
            yield Candidate(self.torsion.field.value(other if flag else x), r, flag)

    @staticmethod
    def _hints(first: Candidate, second: Candidate, second_form: int) -> bytes:
        return bytes([first.r + 128 * second_form, second.r, first.flag + 2 * second.flag])

    def compress(self, keys: Sequence[Basis]) -> list[bytes]:
        """Return the bytes of valid keys of side a."""
        bases, results = self._as_bases(keys), []
        found = self.torsion.seeds([basis.A for basis in bases], self.batch, self._candidates)
        seeds = [(first.x, second.x, difference) for first, second, difference in found]
        matrices = self.torsion.reverse_ratios(bases, seeds, self.batch)
        for basis, (first, second, _), matrix in zip(bases, found, matrices, strict=True):
            flag, ratios = normalise(matrix, self.torsion)
            hints = self._hints(first, second, flag)
            results.append(self._join(ratios, self.parameters.ratio_bytes, basis.A, hints))
        return results

    def read(self, publics: Sequence[bytes]) -> list[tuple[TorsionBasis, KeyCoordinates]]:
        """Return each basis and matrix. The search is repeated, and must end as the key says."""
        parts = [self._split(pk, 3, self.parameters.ratio_bytes) for pk in publics]
        matrices = [denormalise(hints[0] >> 7, ratios, self.torsion) for ratios, _, hints in parts]
        curves = [A for _, A, _ in parts]
        found = [*map(require_found, self.torsion.bases(curves, self.batch, self._candidates))]
        for each, (_, _, hints) in zip(found, parts, strict=True):
            if hints != self._hints(each.first, each.second, hints[0] >> 7):
                raise InvalidKeyError(
                    "wrong basis: the last three bytes are not those that A gives"
                )
        return [(each.basis, matrix) for each, matrix in zip(found, matrices, strict=True)]


class CiphertextFormat(_Format):
    """A basis of E[2^e2]: four coordinates, A, and two bytes that name an entangled basis.

    The x-coordinates fix the coordinates up to one sign. Ours makes the first odd one 1 modulo 4.
    """

    def __init__(self, parameters: SikeCompressedParameters, backend: str) -> None:
        super().__init__(parameters, TorsionGroup(parameters.p, 2, parameters.e2, backend), backend)
        i = self._i = self.torsion.field.element((0, 1))
        squares = {r: (1 + 2 * i * r**2).is_square() for r in range(1, MAX_CANDIDATES)}
        self._admissible = {
            A_is_square: [r for r, square in squares.items() if square != A_is_square]
            for A_is_square in (False, True)
        }

    def search(self, A: Pair) -> tuple[bytes, Basis]:
        """Return the two bytes, and the points whose multiples by 3^e3 are the basis.

        An admissible r makes x a non-square, so neither point is twice another.
        """
        a = self.torsion.field.element(A)
        if not a or a**2 == 4:
            raise InvalidCurveError("the curve has no entangled basis: A is 0, 2 or -2")
        is_square = a.is_square()
        admissible = self._admissible[is_square]
        for number, r in enumerate(admissible):
            x, other = candidates(a, 2 * self._i, r)
            if y_squared(x, a).is_square():
                difference = entangled_difference(a, x, self._i, r)
                xs = tuple(map(self.torsion.field.value, (x, other, difference)))
                index = (
                    number
                    if number <= LAST_IN_TABLE
                    else LAST_IN_TABLE + r - admissible[LAST_IN_TABLE]
                )
                return bytes([is_square, index]), xs
        raise InvalidCurveError(f"the curve has no entangled basis with r < {MAX_CANDIDATES}")

    def _bases(self, curves: Sequence[Pair]) -> tuple[list[TorsionBasis], list[bytes]]:
        found = [self.search(A) for A in curves]
        points = [(A, x) for A, (_, xs) in zip(curves, found, strict=True) for x in xs]
        xs = self.torsion.clear_cofactor(points, self.batch)
        bases = [TorsionBasis(A, *xs[3 * k : 3 * k + 3]) for k, A in enumerate(curves)]
        return bases, [hints for hints, _ in found]

    def compress(self, keys: Sequence[Basis]) -> list[bytes]:
        """Return the bytes of valid keys of side b."""
        bases = self._as_bases(keys)
        found = [self.search(basis.A) for basis in bases]
        matrices = self.torsion.reverse_coordinates(bases, [xs for _, xs in found], self.batch)
        return [
            self._join([*P, *Q], self.parameters.key_bytes, basis.A, hints)
            for basis, (hints, _), (P, Q) in zip(bases, found, matrices, strict=True)
        ]

    def read(self, c0s: Sequence[bytes]) -> list[Received]:
        """Return what each stands for. Only re-encryption tells if c0 is honest."""
        parts = [self._split(c0, 4, self.parameters.key_bytes) for c0 in c0s]
        matrices = [require_basis([(a, b), (c, d)], self.torsion) for (a, b, c, d), _, _ in parts]
        bases, hints = self._bases([A for _, A, _ in parts])
        triples = self.torsion.triples(bases, matrices, self.batch)
        return [
            Received(triple[1:], A, given == found)
            for triple, (_, A, given), found in zip(triples, parts, hints, strict=True)
        ]

    def decompress(self, c0s: Sequence[bytes]) -> list[Basis]:
        """Return each basis, ignoring the two bytes."""
        return [received.key for received in self.read(c0s)]

    def are_compressions(self, received: Sequence[Received], keys: Sequence[Basis]) -> list[bool]:
        """Tell whether each c0 is what `compress` gives for its key, up to `negate`.

        That needs no pairing, since x(P), x(Q) and x(P - Q) fix the coordinates up to one sign.
        """
        return [
            each == Received(basis[1:], basis.A, has_right_hints=True)
            for each, basis in zip(received, self._as_bases(keys), strict=True)
        ]

    def negate(self, ct: bytes) -> bytes:
        """Return one of our ciphertexts with the other sign."""
        size = self.parameters.key_bytes
        numbers, A, rest = self._split(ct, 4, size)
        return self._join([-n % self.torsion.order for n in numbers], size, A, rest)
