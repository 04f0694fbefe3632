"""The curves of SQIsign's verification on either backend."""

from collections.abc import Sequence
from typing import Any, Protocol

from isokat.backends.elements import element_field
from isokat.base.errors import RefusedError, outcome
from isokat.base.notes import Note, unnoted
from isokat.curves import hinted_basis, sqisign
from isokat.fields.encoding import Pair
from isokat.parameters.families.sqisign import SqisignParameters

ChallengeWalk = tuple[Pair, int, int]
"""A_pk, its hint, and c."""

ResponseChain = tuple[Pair, int, Pair, int, tuple[int, ...]]
"""A_chl and A_aux, each with its hint, and M."""


class Verifier(Protocol):
    """The functions of `curves.hinted_basis` and `curves.sqisign`, on non-singular curves."""

    parameters: SqisignParameters

    def root(self, square: Pair) -> Pair: ...
    def difference(self, A: Pair, x1: Pair, x2: Pair) -> Pair: ...
    def basis(self, A: Pair, n: int, hint: int) -> Sequence[Pair]: ...

    def challenge_curves(self, walks: Sequence[ChallengeWalk]) -> list[Pair | RefusedError]:
        """Return each A_chl, or its refusal."""

    def commitment_curves(self, chains: Sequence[ResponseChain]) -> list[Pair | RefusedError]:
        """Return each A_com, or its refusal."""


class ReadableVerifier:
    """`Verifier` by the readable code, on Sage's elements or on the native backend's plain ones."""

    def __init__(
        self, parameters: SqisignParameters, elements: str = "reference", *, note: Note = unnoted
    ) -> None:
        self.parameters, self.torsion, self._note = parameters, parameters.torsion, note
        field = element_field(parameters.p, 2, elements)
        self._element, self._value = field.element, field.value

    def root(self, square: Pair) -> Pair:
        return self._pair(hinted_basis.root(self._element(square)))

    def difference(self, A: Pair, x1: Pair, x2: Pair) -> Pair:
        return self._pair(hinted_basis.difference(*map(self._element, (A, x1, x2))))

    def basis(self, A: Pair, n: int, hint: int) -> Sequence[Pair]:
        points = hinted_basis.basis(self._element(A), n, hint, self.torsion)
        return [self._pair(P.affine()) for P in points]

    def challenge_curves(self, walks: Sequence[ChallengeWalk]) -> list[Pair | RefusedError]:
        return [outcome(self._challenge_curve, *walk) for walk in walks]

    def commitment_curves(self, chains: Sequence[ResponseChain]) -> list[Pair | RefusedError]:
        return [outcome(self._commitment_curve, *chain) for chain in chains]

    def _challenge_curve(self, A_pk: Pair, hint_pk: int, c: int) -> Pair:
        a_pk, lam = self._element(A_pk), self.parameters.challenge_bits
        return self._pair(
            sqisign.challenge_curve(a_pk, hint_pk, c, lam, self.torsion, note=self._note)
        )

    def _commitment_curve(
        self, A_chl: Pair, hint_chl: int, A_aux: Pair, hint_aux: int, M: Sequence[int]
    ) -> Pair:
        a_chl, a_aux, e = self._element(A_chl), self._element(A_aux), self.parameters.response_bits
        return self._pair(
            sqisign.commitment_curve(
                a_chl, hint_chl, a_aux, hint_aux, M, e, self.torsion, note=self._note
            )
        )

    def _pair(self, element: Any) -> Pair:
        pair: Pair = self._value(element)
        return pair
