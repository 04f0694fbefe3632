"""The time of SIDH and eSIDH on k cores, from the formulas' counted operations.

Additions and the cost of sharing out work are left out.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from isokat.curves.basis import three_point_ladder
from isokat.curves.strategy import optimal_strategy
from isokat.curves.x_isogenies import multiply_repeatedly, quotient
from isokat.curves.xline import montgomery_curve, x_point
from isokat.families.esidh.search.balanced_primes import Shape
from isokat.fields.counting import Cost, Tally, count
from isokat.fields.finite import prime_field


class StepCosts(NamedTuple):
    """The operations of one multiplication by the degree, one image curve and one evaluation."""

    multiply: Cost
    image: Cost
    evaluate: Cost


@cache
def step_costs(degree: int) -> StepCosts:
    """Count the formulas, whose cost does not depend on their arguments."""
    F, tally = prime_field(2**61 - 1), Tally()
    curve, P = tally.wrap((montgomery_curve(F, 5), x_point(F, 7)))
    with tally.part("multiply"):
        multiply_repeatedly(degree, 1, P, curve)
    with tally.part("image"):
        _, evaluate = quotient(curve, P, degree)
    with tally.part("evaluate"):
        evaluate(P)
    return StepCosts(**tally.parts)


@cache
def _ladder_step() -> Cost:
    F = prime_field(2**61 - 1)
    return count(three_point_ladder, 1, *[x_point(F, 7)] * 3, montgomery_curve(F, 5))


class CycleModel(NamedTuple):
    """The prices of a product, a squaring and an inversion in F_p^2, and the number of cores."""

    M: float
    S: float
    I: float
    cores: int

    def price(self, cost: Cost) -> float:
        """Return the time of some operations on one core."""
        return cost.M * self.M + cost.S * self.S

    def chain(self, ell: int, e: int, pushed: int) -> float:
        """Return the time of an isogeny of degree l^e under the best strategy."""
        first = 0.0
        if ell == 2 and e % 2:
            doubling, image, evaluation = map(self.price, step_costs(2))
            first = (e - 1) * doubling + image + -(-(pushed + 1) // self.cores) * evaluation
        degree, steps = (4, e // 2) if ell == 2 else (ell, e)
        multiply, image, evaluate = map(self.price, step_costs(degree))
        strategy = optimal_strategy(steps, multiply, evaluate, self.cores, pushed)
        return first + steps * image + strategy.cost(multiply, evaluate, self.cores, pushed)

    def party(self, powers: Sequence[tuple[int, int]], *, agreement: bool) -> float:
        """Return the time of one key generation, or of one plain agreement without validation."""
        kernels = [(ell**e).bit_length() * self.price(_ladder_step()) for ell, e in powers]
        if agreement and len(powers) == 2:  # each part clears the other's torsion
            clearing = [e * self.price(step_costs(ell).multiply) for ell, e in reversed(powers)]
            kernels = [a + b for a, b in zip(kernels, clearing, strict=True)]
        basis = 0 if agreement else 3
        chains = (
            self.chain(ell, e, basis + len(powers) - 1 - index)
            for index, (ell, e) in enumerate(powers)
        )
        return (max(kernels) if self.cores > 1 else sum(kernels)) + sum(chains) + self.I

    def operations(self, shape: Shape) -> list[float]:
        """Return the times of Table 3's four operations. Alice has degree 2^e2."""
        odd = [(ell, e) for ell, e in ((3, shape.e3), (5, shape.e5)) if e]
        return [
            self.party(powers, agreement=agreement)
            for agreement in (False, True)
            for powers in ([(2, shape.e2)], odd)
        ]
