"""Orders of points on the x-line, given a multiple of the order."""

from collections.abc import Iterator
from math import prod

from isokat.base.errors import RefusedError, brief
from isokat.base.integers import Factors, multiply_out, partial_factors
from isokat.curves.xline import Curve, XPoint, multiply
from isokat.fields.ring import Element


def require_order(K: XPoint[Element], order: int, curve: Curve) -> None:
    """Refuse a singular curve, and a point of another order. The order's primes are small."""
    if not (curve.A24 and curve.C24 and curve.A24 != curve.C24):
        raise RefusedError("singular curve: A^2 = 4")
    if prod(filter(None, order_parts(K, partial_factors(order), curve))) != order:
        raise RefusedError(f"the kernel's generator does not have the order {brief(order)}")


def order_parts(P: XPoint[Element], factors: Factors, curve: Curve) -> Iterator[int | None]:
    """Yield coprime divisors of the order of P by a product tree, from the last prime down.

    If [N]P is infinity, their product is the order. If not, the first value is None; so any other
    first value proves that the order divides N.
    """
    if P.is_infinity():
        return
    if len(factors) > 1:
        low, high = factors[: len(factors) // 2], factors[len(factors) // 2 :]
        yield from order_parts(multiply(multiply_out(low), P, curve), high, curve)
        yield from order_parts(multiply(multiply_out(high), P, curve), low, curve)
        return
    [(q, e)] = factors
    for power in range(1, e + 1):
        P = multiply(q, P, curve)
        if P.is_infinity():
            yield q**power
            return
    yield None
