"""Orders of points that divide a factored number, and the supersingularity test built on them."""

from collections.abc import Iterator, Sequence
from math import prod

from isokat.curves.xline import DoublingConstants, XPoint, montgomery_curve, multiply, x_point
from isokat.fields.finite import Field
from isokat.fields.ring import Element

Factors = Sequence[tuple[int, int]]
"""A number N as pairs (prime, power)."""


def _value(factors: Factors) -> int:
    return prod(q**e for q, e in factors)


def order_parts(
    P: XPoint[Element], factors: Factors, curve: DoublingConstants[Element]
) -> Iterator[int | None]:
    """Yield coprime divisors of the order of P by a product tree, from the last prime down.

    If [N]P is infinity, their product is the order. If not, the first value is None; so any other
    first value proves that the order divides N.
    """
    if P.is_infinity():
        return
    if len(factors) > 1:
        low, high = factors[: len(factors) // 2], factors[len(factors) // 2 :]
        yield from order_parts(multiply(_value(low), P, curve), high, curve)
        yield from order_parts(multiply(_value(high), P, curve), low, curve)
        return
    [(q, e)] = factors
    for power in range(1, e + 1):
        P = multiply(q, P, curve)
        if P.is_infinity():
            yield q**power
            return
    yield None


def is_supersingular(F: Field, a: Element, factors: Factors) -> bool:
    """Decide whether a non-singular curve over F_p has p + 1 points, given p + 1 factored.

    Both answers are proved, if p is prime. A point that p + 1 does not kill shows an ordinary
    curve. A point whose order divides p + 1 and exceeds 2 sqrt(p) leaves p + 1 as the only multiple
    of its order in the Hasse interval. Every supersingular curve has such a point or its twist
    does, and x runs through a fixed sequence, so the answer is the same each time.
    """
    p, curve = _value(factors) - 1, montgomery_curve(F, a)
    for x in range(2, p):
        order = 1
        for part in order_parts(x_point(F, x), factors, curve):
            if part is None:
                return False
            order *= part
            if order**2 > 4 * p:
                return True
    return False
