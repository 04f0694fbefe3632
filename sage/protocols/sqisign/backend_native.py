"""SQIsign's verification in the native lanes. A lane keeps the first rule that it breaks."""

from collections.abc import Sequence
from typing import Any

from isokat.backends.sidh import best_strategy
from isokat.backends.theta import NativeChains, outcome, unrefused
from isokat.base.errors import RefusedError
from isokat.curves.canonical_model import canonical_coefficient
from isokat.curves.hinted_basis import DEGENERATE, searched_index
from isokat.curves.sqisign import EVEN_COLUMN, WRONG_CHALLENGE_KERNEL
from isokat.fields.encoding import Pair
from isokat.native import core
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign.backend import Claim

# A lane that has failed goes on with this curve.
_PLACEHOLDER = (6, 0)


def _mask(bits: Sequence[object]) -> int:
    return sum(bool(bit) << lane for lane, bit in enumerate(bits))


class _Lanes:
    """One batch on its way through the rules."""

    def __init__(
        self, parameters: SqisignParameters, chains: NativeChains, loops: core.ThetaLoops, size: int
    ) -> None:
        self.parameters, self.chains, self.loops = parameters, chains, loops
        self.faults: list[RefusedError | None] = [None] * size

    def refuse(self, mask: int, rule: str) -> None:
        for lane, fault in enumerate(self.faults):
            if mask >> lane & 1 and not fault:
                self.faults[lane] = RefusedError(rule)

    def kept(self, lane: int, result: Any, placeholder: Any) -> Any:
        if not isinstance(result, RefusedError):
            return result
        self.refuse(1 << lane, str(result))
        return placeholder

    def _seeds(self, lane: int, A: Pair, hint: int) -> tuple[Pair, Pair, Pair]:
        """Return the numerators of the seed and its partner, and their denominator."""
        (a, b), (h, g) = A, divmod(hint, 2)
        if A == (0, 0):
            return self.parameters.torsion.P0, self.parameters.torsion.Q0, (1, 0)
        h = h or self.kept(lane, outcome(searched_index, self.chains.field.element(A), g), 1)
        if g:
            return (-a, -b), (h * b, -h * a), (1, h)
        return (h * a, h * b), (-a - h * a, -b - h * b), (1, 0)

    def basis(self, As: Sequence[Pair], n: int, hints: Sequence[int]) -> tuple[Any, Any, Any]:
        loops, is_base = self.loops, _mask([A == (0, 0) for A in As])
        *numerators, Zs = zip(*map(self._seeds, range(len(As)), As, hints), strict=True)
        curve, points = loops.curves(As), []
        for seed in (loops.fractions(Xs, Zs) for Xs in numerators):
            multiple = loops.choose(
                loops.multiply(curve, seed, self.parameters.cofactor), seed, is_base
            )
            points.append(loops.multiply(curve, multiple, 2, self.parameters.f - n))
        r, s = points
        third = loops.difference(As, r, s)
        for X_is_zero, Z_is_zero in map(loops.zero_masks, (r, s, third)):
            self.refuse(X_is_zero | Z_is_zero, DEGENERATE)
        return r, loops.choose(third, s, is_base), loops.choose(s, third, is_base)

    def challenge_curves(
        self, As: Sequence[Pair], hints: Sequence[int], cs: Sequence[int]
    ) -> list[Pair]:
        loops, lam, field = self.loops, self.parameters.challenge_bits, self.chains.field
        curve = loops.curves(As)
        [K] = loops.combine([(loops.basis(curve, *self.basis(As, lam + 2, hints)), cs, 1, 0)])
        splits = best_strategy(loops, 4, lam // 2, 1).splits
        generator = loops.multiply(curve, K, 2, 2)
        _, [K], refused = loops.chain(curve, generator, 4, splits, [K], avoids_origin=True)
        self.refuse(refused, WRONG_CHALLENGE_KERNEL)
        nulls = ([*map(field.element, point)] for point in loops.projective(K)[: len(As)])
        found = (outcome(canonical_coefficient, null) for null in nulls)
        return [
            field.value(self.kept(k, A, field.element(_PLACEHOLDER))) for k, A in enumerate(found)
        ]

    def combinations(
        self, curve: Any, basis: Sequence[Any], matrices: Sequence[Sequence[int]]
    ) -> list[Any]:
        """Return [r]P + [s]Q for both columns (r, s) of each matrix."""
        P, Q, D = basis
        columns = [[(M[k], M[k + 2]) for M in matrices] for k in (0, 1)]
        for column in columns:
            self.refuse(_mask([r % 2 == s % 2 == 0 for r, s in column]), EVEN_COLUMN)
        return self.loops.span(curve, P, Q, D, columns)

    def commitments(self, claims: Sequence[Claim]) -> list[Pair | RefusedError]:
        A_pk, hint_pk, A_aux, M, c, hint_aux, hint_chl = zip(*claims, strict=True)
        e, A_chl = self.parameters.response_bits, self.challenge_curves(A_pk, hint_pk, c)
        basis, (P_aux, Q_aux, _) = (
            self.basis(A_chl, e + 2, hint_chl),
            self.basis(A_aux, e + 2, hint_aux),
        )
        curve = self.loops.curves(A_chl)
        T1, T2 = self.combinations(curve, basis, M)
        products = self.chains.in_lanes(self.loops, (A_chl, A_aux), (T1, P_aux, T2, Q_aux), e)
        return [
            fault or outcome(lambda x: self.chains.field.value(unrefused(x).first), product)
            for fault, product in zip(self.faults, products, strict=True)
        ]


class NativeVerifier:
    """`Verifier` on the native loops."""

    def __init__(self, parameters: SqisignParameters) -> None:
        self.parameters, self._chains = parameters, NativeChains(parameters.p)
        self._loops = self._chains.single

    def _one_lane(self) -> _Lanes:
        return _Lanes(self.parameters, self._chains, self._loops, 1)

    def _affine(self, points: Sequence[Any]) -> list[Any]:
        return [x for [x] in self._loops.affine(points)]

    def root(self, square: Pair) -> Pair:
        return self._loops.root(square)

    def difference(self, A: Pair, x1: Pair, x2: Pair) -> Pair:
        loops = self._loops
        x: Pair = self._affine([loops.difference([A], loops.points([x1]), loops.points([x2]))])[0]
        return x

    def basis(self, A: Pair, n: int, hint: int) -> Sequence[Pair]:
        lane = self._one_lane()
        points = lane.basis([A], n, [hint])
        return unrefused(lane.faults[0] or self._affine(points))

    def challenge_curve(self, A: Pair, hint: int, c: int) -> Pair:
        lane = self._one_lane()
        [A_chl] = lane.challenge_curves([A], [hint], [c])
        return unrefused(lane.faults[0] or A_chl)

    def commitments(self, claims: Sequence[Claim]) -> list[Pair | RefusedError]:
        return [
            result
            for loops, batch in self._chains.batches(claims)
            for result in _Lanes(self.parameters, self._chains, loops, len(batch)).commitments(
                batch
            )
        ]
