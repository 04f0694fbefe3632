"""The variable-time class-group action of CSIDH: Heo et al. (2020), Algorithm 1.

Exponent +1 at l is the ideal (l, pi - 1), whose kernel is rational; -1 takes it from the twist.
The papers' variants differ only in their `ImageRule`: how they reach the image curve.

See Castryck et al., "CSIDH: An Efficient Post-Quantum Commutative Group Action" (IACR ePrint
2018/383). Heo et al., "Optimized CSIDH Implementation Using a 2-Torsion Point" (IACR ePrint
2020/391).
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from isokat.base.errors import InvalidCurveError
from isokat.base.integers import as_scalar
from isokat.base.notes import Note, unnoted
from isokat.curves.action_inputs import require_action
from isokat.curves.costello_hisil import evaluate, kernel_points
from isokat.curves.formula import BUILT_IN, Formula, own_image, own_point
from isokat.curves.image_curve import by_castryck, by_meyer_reith
from isokat.curves.two_torsion import constants_from_two_torsion
from isokat.curves.xline import (
    Curve,
    Points,
    XPoint,
    multiply,
    to_coefficient,
    to_doubling_constants,
    x_double,
    y_squared,
)
from isokat.fields.counting import unwrap
from isokat.fields.ring import Element

__all__ = ["Position", "act", "castryck_step", "meyer_reith_step", "two_torsion_step"]


class Position(NamedTuple):
    """Where a walk stands: a curve and, for Heo's methods, its two-torsion point T."""

    curve: Curve
    T: XPoint[Element] | None = None


ImageRule = Callable[[Position, Points], Position]


def castryck_step(position: Position, kernel: Points) -> Position:
    """Reach the image curve by equation (6)."""
    return Position(to_doubling_constants(by_castryck(to_coefficient(position.curve), kernel)))


def meyer_reith_step(position: Position, kernel: Points) -> Position:
    """Reach the image curve through its twisted Edwards form."""
    return Position(by_meyer_reith(position.curve, kernel))


def two_torsion_step(position: Position, kernel: Points) -> Position:
    """Reach the image curve from the image of T."""
    if position.T is None:
        raise ValueError("the two-torsion method needs a position with a two-torsion point")
    T = evaluate(position.T, kernel)
    return Position(constants_from_two_torsion(T), T)


def _isogeny(
    position: Position,
    Q: XPoint[Element],
    kernel: Points,
    step: ImageRule,
    formula: Formula,
) -> tuple[Position, XPoint[Element]]:
    """Return the next position and the image of Q, by a user's formulas where there are any."""
    curve, T = position
    image = own_point(formula, Q, curve, kernel) if formula.evaluate else evaluate(Q, kernel)
    if formula.image_curve:
        return Position(own_image(formula, curve, kernel)), image
    if formula.evaluate and T and step is two_torsion_step:
        T = own_point(formula, T, curve, kernel)
        return Position(constants_from_two_torsion(T), T), image
    return step(position, kernel), image


def act(
    position: Position,
    exponents: Sequence[int],
    *,
    p: int,
    primes: Sequence[int],
    step: ImageRule,
    sample: Callable[[Curve], XPoint[Element]],
    note: Note = unnoted,
    formula: Formula = BUILT_IN,
) -> Position:
    """Apply the product of the ideals l_i^e_i to a supersingular curve.

    `sample` returns a random point (x : 1) for the current curve; the result does not depend on it.
    Comments give the algorithm's line numbers. Large primes go first, which shortens the later
    multiplications. `note` is told the size of each step once it is done.
    """
    require_action(position.curve, p, primes)
    curve, T = unwrap(position)
    if T is not None and not (T.X and T.Z and x_double(T, curve).is_infinity()):
        raise InvalidCurveError("T must have order 2, and must not be (0, 0)")
    e = {ell: as_scalar(n, "each exponent") for ell, n in zip(primes, exponents, strict=True)}
    while any(e.values()):  # 2
        P = sample(position.curve)  # 3
        s = 1 if y_squared(P.X, position.curve.affine()).is_square() else -1  # 4, 5
        note("sign", s)
        S = [ell for ell in reversed(primes) if e[ell] * s > 0]  # 6
        if not S:  # 7, 8
            continue
        k = prod(S)  # 10
        Q = multiply((p + 1) // k, P, position.curve)  # 11
        note("outer", (p + 1) // k)
        for ell in S:  # 12
            k //= ell
            R = multiply(k, Q, position.curve)  # 13
            note("inner", k)
            if R.is_infinity():  # 14
                note("failed", ell)
                continue
            kernel = kernel_points(R, ell, position.curve)  # 15
            position, Q = _isogeny(position, Q, kernel, step, formula)  # 16
            note("isogeny", ell)
            e[ell] -= s
    return position
