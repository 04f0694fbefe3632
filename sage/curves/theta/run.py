"""A run: the steps from a product through Jacobians, up to the last one before the next product.

The kernel's generators P and Q have order 2^e, and are themselves the points above the kernel of
the first e - 2 steps. The next surface is a product exactly when O = H(Delta) has a zero.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import isokat.curves.theta.gluing as gluing
import isokat.curves.theta.step as step
from isokat.curves.strategy import optimal_strategy
from isokat.curves.theta.chain import glue, next_dual_null
from isokat.curves.theta.errors import does_not_split
from isokat.curves.theta.gluing import PointPair, RingMatrix
from isokat.curves.theta.structure import HS, H, Theta, double, reciprocal, surface
from isokat.curves.xline import XPoint, montgomery_curve
from isokat.fields.ring import Element


class RunKernel(NamedTuple):
    """The coefficients of two Montgomery x-lines, and on them the x of each pair's components."""

    coefficients: Sequence[Element]
    P: Sequence[Element]
    Q: Sequence[Element]
    P_quarter: Sequence[Element]
    """Of [2^(e - 2)]P, which has order 4."""
    Q_quarter: Sequence[Element]


class FirstSteps(NamedTuple):
    """At most e - 2 steps, with the null point O that they reach."""

    N: RingMatrix[Element]
    over_Deltas: Sequence[Theta[Element]]
    null: Theta[Element]

    @property
    def length(self) -> int:
        return len(self.over_Deltas)

    def image(self, pair: PointPair[Element]) -> Theta[Element]:
        """Map a pair of which one component is infinity. No such pair meets an exception."""
        R = gluing.theta(pair, self.N)
        for over_Delta in self.over_Deltas:
            R = step.image(R, over_Delta)
        return R


def axis_reciprocal(Delta: Theta[Element]) -> Theta[Element]:
    """Return 1 / Delta. In a gluing Delta_3 is 0, as is that coordinate of an axis point's HS."""
    if Delta[3]:
        return reciprocal(Delta)
    return Delta[1] * Delta[2], Delta[0] * Delta[2], Delta[0] * Delta[1], Delta[3]


def jacobian_steps(
    Delta: Theta[Element], kernel: Sequence[Theta[Element]], count: int
) -> Iterator[tuple[Theta[Element], Theta[Element]]]:
    """Yield Delta and 1 / Delta for each of so many steps after the gluing."""
    stack = [kernel]
    for plan in optimal_strategy(count, multiply=2, evaluate=1):
        for doublings in plan.splits:
            (P1, P2), on = stack[-1], surface(H(Delta))
            for _ in range(doublings):
                P1, P2 = double(P1, on), double(P2, on)
            stack.append([P1, P2])
        Delta = next_dual_null(*stack.pop(), is_last=False)
        over_Delta = reciprocal(Delta)
        yield Delta, over_Delta
        stack = [[step.image(P, over_Delta) for P in pair] for pair in stack]


def first_steps(kernel: RunKernel, e: int) -> FirstSteps:
    """Take steps 1 to e - 2, but stop at the first O with a zero."""
    F = kernel.coefficients[0].parent()
    P, Q, P_quarter, Q_quarter = ([XPoint(x, F(1)) for x in pair] for pair in kernel[1:])
    N = gluing.basis_change(P_quarter, Q_quarter)
    if e == 2:
        return FirstSteps(N, [], [row[0] for row in N])
    curves = [montgomery_curve(F, A) for A in kernel.coefficients]
    Delta, images, _ = glue(curves, P, Q, e - 2, ())
    over_Deltas, later = [axis_reciprocal(Delta)], jacobian_steps(Delta, images, e - 3)
    while len(over_Deltas) < e - 2 and all(H(Delta)):
        Delta, over_Delta = next(later)
        over_Deltas.append(over_Delta)
    return FirstSteps(N, over_Deltas, H(Delta))


def penultimate_dual_null(null: Theta[Element]) -> Theta[Element]:
    """Return the Delta of step e - 1, from an O with no zero, if a product can follow it.

    It solves Delta_k^2 = D_0 D_k together with Delta_0 + Delta_1 + Delta_2 + Delta_3 = 0.
    """
    D = HS(null)
    Delta = [D[0]]
    for k, i, j in (1, 2, 3), (2, 1, 3), (3, 1, 2):
        h = (D[0] + D[k] - D[i] - D[j]) / 2
        Delta.append((D[i] * D[j] - D[0] * D[k] - h**2) / (2 * h))
    if Delta[1] ** 2 != D[0] * D[1]:
        raise does_not_split()
    return Delta
