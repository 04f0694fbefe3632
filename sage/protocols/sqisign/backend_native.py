"""SQIsign's verification in the native lanes. A lane keeps its first refusal."""

from collections.abc import Callable, Sequence
from typing import Any

from isokat.backends.sidh import best_strategy
from isokat.backends.theta import NativeChains
from isokat.base.errors import RefusedError, outcome, unrefused
from isokat.curves.hinted_basis import DEGENERATE, searched_index
from isokat.curves.sqisign import EVEN_COLUMN, WRONG_CHALLENGE_KERNEL
from isokat.curves.theta.canonical_model import canonical_coefficient
from isokat.fields.encoding import Pair
from isokat.native import core
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign.backend import ChallengeWalk, ResponseChain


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

    def _results(self, finish: Callable[[Any], Any], ends: Sequence[Any]) -> list[Any]:
        """Return each lane's refusal, or else the value that `finish` makes of its end."""
        return [
            fault or outcome(lambda end: self.chains.field.value(finish(end)), end)
            for fault, end in zip(self.faults, ends, strict=False)
        ]

    def _seeds(self, lane: int, A: Pair, hint: int) -> tuple[Pair, Pair, Pair]:
        """Return the numerators of the seed and its partner, and their denominator."""
        (a, b), (h, g) = A, divmod(hint, 2)
        if A == (0, 0):
            return self.parameters.torsion.P0, self.parameters.torsion.Q0, (1, 0)
        try:
            h = h or searched_index(self.chains.field.element(A), g)
        except RefusedError as error:
            self.refuse(1 << lane, str(error))  # and the lane goes on with h = 0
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

    def challenge_curves(self, walks: Sequence[ChallengeWalk]) -> list[Pair | RefusedError]:
        As, hints, cs = zip(*walks, strict=True)
        loops, lam, field = self.loops, self.parameters.challenge_bits, self.chains.field
        curve = loops.curves(As)
        [K] = loops.combine([(loops.basis(curve, *self.basis(As, lam + 2, hints)), cs, 1, 0)])
        splits = best_strategy(loops, 4, lam // 2, 1).splits
        generator = loops.multiply(curve, K, 2, 2)
        _, [K], refused = loops.chain(curve, generator, 4, splits, [K], avoids_origin=True)
        self.refuse(refused, WRONG_CHALLENGE_KERNEL)
        nulls = [[*map(field.element, point)] for point in loops.projective(K)]
        return self._results(canonical_coefficient, nulls)

    def combinations(
        self, curve: Any, basis: Sequence[Any], matrices: Sequence[Sequence[int]]
    ) -> list[Any]:
        """Return [r]P + [s]Q for both columns (r, s) of each matrix."""
        P, Q, D = basis
        columns = [[(M[k], M[k + 2]) for M in matrices] for k in (0, 1)]
        for column in columns:
            self.refuse(_mask([r % 2 == s % 2 == 0 for r, s in column]), EVEN_COLUMN)
        return self.loops.span(curve, P, Q, D, columns)

    def commitment_curves(self, chains: Sequence[ResponseChain]) -> list[Pair | RefusedError]:
        A_chl, hint_chl, A_aux, hint_aux, M = zip(*chains, strict=True)
        e = self.parameters.response_bits
        basis = self.basis(A_chl, e + 2, hint_chl)
        P_aux, Q_aux, _ = self.basis(A_aux, e + 2, hint_aux)
        curve = self.loops.curves(A_chl)
        T1, T2 = self.combinations(curve, basis, M)
        products = self.chains.in_lanes(self.loops, (A_chl, A_aux), (T1, P_aux, T2, Q_aux), e)
        return self._results(lambda product: unrefused(product).first, products)


class NativeVerifier:
    """`Verifier` on the native loops."""

    def __init__(self, parameters: SqisignParameters) -> None:
        self.parameters, self._chains = parameters, NativeChains(parameters.p)
        self._loops = self._chains.single

    def _in_lanes(
        self, step: Callable[[_Lanes, Any], list[Any]], items: Sequence[Any]
    ) -> list[Any]:
        results = []
        for loops, batch in self._chains.batches(items):
            results += step(_Lanes(self.parameters, self._chains, loops, len(batch)), batch)
        return results

    def _affine(self, points: Sequence[Any]) -> list[Any]:
        return [x for [x] in self._loops.affine(points)]

    def root(self, square: Pair) -> Pair:
        return self._loops.root(square)

    def difference(self, A: Pair, x1: Pair, x2: Pair) -> Pair:
        loops = self._loops
        x: Pair = self._affine([loops.difference([A], loops.points([x1]), loops.points([x2]))])[0]
        return x

    def basis(self, A: Pair, n: int, hint: int) -> Sequence[Pair]:
        lane = _Lanes(self.parameters, self._chains, self._loops, 1)
        points = lane.basis([A], n, [hint])
        return unrefused(lane.faults[0] or self._affine(points))

    def challenge_curves(self, walks: Sequence[ChallengeWalk]) -> list[Pair | RefusedError]:
        return self._in_lanes(_Lanes.challenge_curves, walks)

    def commitment_curves(self, chains: Sequence[ResponseChain]) -> list[Pair | RefusedError]:
        return self._in_lanes(_Lanes.commitment_curves, chains)
