"""Rounds of the identification protocol on either backend, one a lane.

Each loop leaves its divisions to `Batch.quotients`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from isokat.backends.batching import Fraction, fraction_rows
from isokat.backends.line import ReferenceLine
from isokat.backends.sidh import Isogenies, load_columns
from isokat.backends.sidh_loops import Curves, Fractions
from isokat.base.errors import RefusedError
from isokat.curves import yoo_round
from isokat.curves.basis import j_invariant
from isokat.curves.xline import Points, montgomery_curve, to_coefficient
from isokat.fields.encoding import Pair
from isokat.fields.ring import Element
from isokat.native import core
from isokat.parameters.families.sidh import Basis, SidhParameters

Rows = list[Sequence[Fraction]]


class ReferenceRounds:
    """The three functions of `isokat.curves.yoo_round`, on Sage's field elements."""

    def __init__(self, parameters: SidhParameters) -> None:
        self.e2, self.e3 = parameters.e2, parameters.e3
        self.line: ReferenceLine[Pair] = ReferenceLine(parameters.p, 2)
        self.B2, self.B3 = self._points(parameters.basis_a), self._points(parameters.basis_b)

    def _points(self, basis: Basis) -> Points:
        return [self.line.point(x) for x in basis]

    def _row(self, *fractions: tuple[Element, Element]) -> Sequence[Fraction]:
        return [(self.line.value(X), self.line.value(Z)) for X, Z in fractions]

    def _commit(self, s: int, r: int) -> Sequence[Fraction]:
        E1, E2, psi_S = yoo_round.commit(self.B2, self.B3, s, r, self.e2, self.e3)
        return self._row(to_coefficient(E1), j_invariant(E2), psi_S)

    def _open_sides(self, public: Basis, r: int) -> Sequence[Fraction]:
        E1, E2 = yoo_round.open_sides(self.B2, self._points(public), r, self.e2)
        return self._row(to_coefficient(E1), j_invariant(E2))

    def _open_bottom(self, A1: Pair, x: Pair) -> Sequence[Fraction]:
        E1 = montgomery_curve(self.line.field, self.line.element(A1))
        try:
            return self._row(j_invariant(yoo_round.open_bottom(E1, self.line.point(x), self.e3)))
        except RefusedError:
            return ()

    def committer(self, s: int) -> Callable[[Sequence[int]], Rows]:
        """Return the loop from each r to A1, j2 and x(psi(S))."""
        return lambda rs: [self._commit(s, r) for r in rs]

    def side_opener(self, public: Basis) -> Callable[[Sequence[int]], Rows]:
        """Return the loop from each r to A1 and j2."""
        return lambda rs: [self._open_sides(public, r) for r in rs]

    def open_bottoms(self, responses: Sequence[tuple[Pair, Pair]]) -> Rows:
        """Return j2 for each A1 and x(psi(S)), or nothing if the point has another order."""
        return [self._open_bottom(A1, x) for A1, x in responses]


class _Corner(NamedTuple):
    """E or E/<S>, with its basis of the 2-power torsion made ready for many ladders."""

    curve: Curves
    basis: Any


class NativeRounds:
    """The same in the native lanes."""

    def __init__(self, parameters: SidhParameters) -> None:
        self.parameters, self._loops = parameters, core.SidhLoops(parameters.p, batch=True)
        self._quotient = partial(Isogenies(parameters.p, "native").quotient, self._loops)
        self._start = self._corner(parameters.basis_a)

    def committer(self, s: int) -> Callable[[Sequence[int]], Rows]:
        loops = self._loops
        basis = loops.basis(self._start.curve, *load_columns(loops, [self.parameters.basis_b]))
        [S] = loops.combine([(basis, [s], 1, 0)])
        return partial(self._square, S)

    def side_opener(self, public: Basis) -> Callable[[Sequence[int]], Rows]:
        return partial(self._verticals, self._corner(public))

    def open_bottoms(self, responses: Sequence[tuple[Pair, Pair]]) -> Rows:
        loops = self._loops
        E1 = loops.curves([A1 for A1, _ in responses])
        psi_S = loops.points([x for _, x in responses])
        E2, _, refused = self._quotient(E1, psi_S, 3, self.parameters.e3)
        rows = fraction_rows(loops, [loops.j_invariant(E2)], len(responses))
        return [() if refused >> lane & 1 else row for lane, row in enumerate(rows)]

    def _corner(self, xs: Sequence[Pair]) -> _Corner:
        P, Q, D = load_columns(self._loops, [xs])
        curve = self._loops.curve_through(P, Q, D)
        return _Corner(curve, self._loops.basis(curve, P, Q, D, self.parameters.e2))

    def _down(
        self, corner: _Corner, rs: Sequence[int], *points: Fractions
    ) -> tuple[Curves, list[Fractions]]:
        """Divide a corner by R or phi(R), one r a lane, and push the points."""
        [R] = self._loops.combine([(corner.basis, rs, 1, 0)])
        return self._quotient(corner.curve, R, 2, self.parameters.e2, points)[:2]

    def _square(self, S: Fractions, rs: Sequence[int]) -> Rows:
        """The prover's way: down from E, carrying S, and then along the bottom."""
        loops = self._loops
        E1, [psi_S] = self._down(self._start, rs, S)
        E2, _, _ = self._quotient(E1, psi_S, 3, self.parameters.e3)
        return fraction_rows(loops, [loops.coefficient(E1), loops.j_invariant(E2), psi_S], len(rs))

    def _verticals(self, image: _Corner, rs: Sequence[int]) -> Rows:
        """Challenge 0: return A1 and j2."""
        loops = self._loops
        (E1, _), (E2, _) = self._down(self._start, rs), self._down(image, rs)
        return fraction_rows(loops, [loops.coefficient(E1), loops.j_invariant(E2)], len(rs))
