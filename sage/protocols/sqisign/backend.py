"""The curves of SQIsign's verification on either backend."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from isokat.backends.elements import element_field
from isokat.backends.theta import outcome
from isokat.base.errors import RefusedError
from isokat.base.notes import Note, unnoted
from isokat.curves import hinted_basis, sqisign
from isokat.fields.encoding import Pair
from isokat.parameters.families.sqisign import SqisignParameters


class Claim(NamedTuple):
    """A key and a signature, decoded."""

    A_pk: Pair
    hint_pk: int
    A_aux: Pair
    M: Sequence[int]
    c: int
    hint_aux: int
    hint_chl: int


class Verifier(Protocol):
    """The functions of `curves.hinted_basis` and `curves.sqisign`, on non-singular curves."""

    def root(self, square: Pair) -> Pair: ...
    def difference(self, A: Pair, x1: Pair, x2: Pair) -> Pair: ...
    def basis(self, A: Pair, n: int, hint: int) -> Sequence[Pair]: ...
    def challenge_curve(self, A: Pair, hint: int, c: int) -> Pair: ...

    def commitments(self, claims: Sequence[Claim]) -> list[Pair | RefusedError]:
        """Return each A_com, or the refusal that names a rule from R4 to R12."""


class ReadableVerifier:
    """`Verifier` by the readable code, on Sage's elements or on the native backend's plain ones."""

    def __init__(self, parameters: SqisignParameters, elements: str = "reference") -> None:
        self.parameters, self.torsion = parameters, parameters.torsion
        field = element_field(parameters.p, 2, elements)
        self._element, self._value = field.element, field.value

    def root(self, square: Pair) -> Pair:
        return self._pair(hinted_basis.root(self._element(square)))

    def difference(self, A: Pair, x1: Pair, x2: Pair) -> Pair:
        return self._pair(hinted_basis.difference(*map(self._element, (A, x1, x2))))

    def basis(self, A: Pair, n: int, hint: int) -> Sequence[Pair]:
        points = hinted_basis.basis(self._element(A), n, hint, self.torsion)
        return [self._pair(P.affine()) for P in points]

    def challenge_curve(self, A: Pair, hint: int, c: int, note: Note = unnoted) -> Pair:
        lam = self.parameters.challenge_bits
        return self._pair(
            sqisign.challenge_curve(self._element(A), hint, c, lam, self.torsion, note)
        )

    def commitment(self, claim: Claim, note: Note = unnoted) -> Pair:
        """Return A_com, and tell `note` each value on the way."""
        A_chl = self._element(self.challenge_curve(claim.A_pk, claim.hint_pk, claim.c, note))
        note("A_chl", A_chl)
        A_aux, e = self._element(claim.A_aux), self.parameters.response_bits
        A_com = sqisign.commitment_curve(
            A_chl, claim.hint_chl, A_aux, claim.hint_aux, claim.M, e, self.torsion, note
        )
        note("A_com", A_com)
        return self._pair(A_com)

    def commitments(self, claims: Sequence[Claim]) -> list[Pair | RefusedError]:
        return [outcome(self.commitment, claim) for claim in claims]

    def _pair(self, element: Any) -> Pair:
        pair: Pair = self._value(element)
        return pair
