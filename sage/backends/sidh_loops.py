"""The loops of SIDH over F_p(i) on either backend, on one value in each of several lanes."""

from collections.abc import Sequence
from typing import Any

from isokat.backends.line import ReferenceLine
from isokat.base.errors import RefusedError
from isokat.curves.basis import j_invariant, three_point_ladder
from isokat.curves.differential_chains import TotalLine, djb
from isokat.curves.image_curve import coefficient_from_differential
from isokat.curves.point_order import require_order
from isokat.curves.strategy import Strategy
from isokat.curves.x_isogenies import multiply_repeatedly, walk
from isokat.curves.xline import (
    XPoint,
    montgomery_curve,
    to_coefficient,
    to_doubling_constants,
    y_squared,
)
from isokat.fields.encoding import Pair
from isokat.native import core

Curves = Any
Fractions = Any
"""A backend's own projective curve, or point or other fraction, in each lane. Immutable."""

Ladder = tuple[Any, Sequence[int], int, int]
"""(basis, a scalar n for each lane, m, times), which stands for [m^times](P + [n]Q)."""


class ReferenceSidhLoops:
    """The loops in one lane and on one thread, by the formulas of `isokat.curves`.

    A list of values holds from 1 to `lanes` of them; the last one fills the spare lanes. Loops are
    `packed` if a single value's independent products fill four lanes of the processor.
    """

    lanes, packed = 1, False

    def __init__(self, p: int) -> None:
        self._line: ReferenceLine[Pair] = ReferenceLine(p, 2)

    def points(self, xs: Sequence[Pair | None]) -> Fractions:
        """Load x-coordinates; None is infinity."""
        [x] = xs
        return self._line.point(x)

    def curves(self, coefficients: Sequence[Pair]) -> Curves:
        """Load Montgomery coefficients."""
        [A] = coefficients
        return montgomery_curve(self._line.field, self._line.element(A))

    def curve_through(self, P: Fractions, Q: Fractions, D: Fractions) -> Curves:
        """Return the curve on which D = P - Q. Its coefficient is infinite if an x is 0."""
        return to_doubling_constants(coefficient_from_differential(P, Q, D))

    def coefficient(self, curve: Curves) -> Fractions:
        """Return A."""
        return XPoint(*to_coefficient(curve))

    def j_invariant(self, curve: Curves) -> Fractions:
        """Return j, which is infinite for a singular curve."""
        return j_invariant(curve)

    def on_curve(self, curve: Curves, xs: Sequence[Pair]) -> list[bool]:
        """Tell whether each x has a y in F_p^2."""
        return [bool(y_squared(self._line.element(x), curve.affine()).is_square()) for x in xs]

    def equal_lanes(self, first: Fractions, second: Fractions) -> int:
        """Return the mask of the lanes in which two fractions are equal, with no inversion."""
        return int(first.X * second.Z == second.X * first.Z)

    def choose(self, first: Any, second: Any, mask: int) -> Any:
        """Return the second curve or fraction in the lanes of the mask, and the first elsewhere."""
        return second if mask else first

    def multiply(self, curve: Curves, P: Fractions, m: int, times: int = 1) -> Fractions:
        """Return [m^times]P, for m >= 1 and every P."""
        return multiply_repeatedly(m, times, P, curve)

    def multiply_each(
        self, curve: Curves, points: Sequence[Fractions], m: int, times: int
    ) -> list[Fractions]:
        """Return `multiply` of each point. Packed loops may work on them side by side."""
        return [self.multiply(curve, P, m, times) for P in points]

    def basis(self, curve: Curves, P: Fractions, Q: Fractions, D: Fractions, bits: int = 0) -> Any:
        """Prepare P, Q and D = P - Q for `combine`. Give the scalars' `bits` to use it often."""
        return curve, P, Q, D

    def combine(self, parts: Sequence[Ladder], jobs: int = 1) -> list[Fractions]:
        """Run up to eight three-point ladders, side by side on `jobs` native threads."""
        return [
            multiply_repeatedly(m, times, three_point_ladder(n, P, Q, D, curve), curve)
            for (curve, P, Q, D), [n], m, times in parts
        ]

    def span(
        self,
        curve: Curves,
        P: Fractions,
        Q: Fractions,
        D: Fractions,
        rows: Sequence[Sequence[tuple[int, int]]],
    ) -> list[Fractions]:
        """Return [a]P + [b]Q for each row, which has an (a, b) for each lane.

        The reference needs a, b >= 1, and the native loops a, b >= 0. None of P, Q, D = P - Q and
        P + Q may be infinity or (0, 0).
        """
        return [djb(TotalLine(curve), a, b, P, Q, D) for [(a, b)] in rows]

    def chain(
        self,
        curve: Curves,
        generator: Fractions,
        degree: int,
        splits: Sequence[int],
        points: Sequence[Fractions],
        jobs: int = 1,
    ) -> tuple[Curves, list[Fractions], int]:
        """Run `x_isogenies.walk`; return the curve, the images and a mask of refused lanes.

        A refused lane holds whatever the formulas give. `jobs` native threads share out the
        evaluations, unless the loops are packed.
        """
        image, images = walk(curve, generator, degree, Strategy(tuple(splits)), points)
        try:
            require_order(generator, degree ** (len(splits) + 1), curve)
        except RefusedError:
            return image, images, 1
        over_origin = degree == 2 and not multiply_repeatedly(2, len(splits), generator, curve).X
        return image, images, int(over_origin)

    def affine(self, fractions: Sequence[Fractions]) -> list[list[Pair | None]]:
        """Return each fraction's value in each lane, or None. Natively it takes one inversion."""
        return [[self._line.affine(fraction)] for fraction in fractions]

    def projective(self, fraction: Fractions) -> list[tuple[Pair, Pair]]:
        """Return (numerator, denominator) in each lane. Their scale depends on the backend."""
        return [(self._line.value(fraction.X), self._line.value(fraction.Z))]


SidhLoops = ReferenceSidhLoops | core.SidhLoops
