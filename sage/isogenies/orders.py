"""The order of a kernel's generator, with no point counting where that can be avoided.

A guessed multiple of the order is never trusted: the order is always proved on the point itself.
"""

from collections.abc import Iterator
from math import log
from typing import Any

from isokat import _sage
from isokat.backends.maps import Maps
from isokat.base.errors import InputError, LimitError, RefusedError, brief
from isokat.base.integers import Factors, as_scalar, multiply_out

MAX_PRIME = 2**24
MAX_COUNTED_BITS = 128
_SEARCHED_PRIMES, _SEARCHED_POWERS = 2**16, 2**8


class WholePoints:
    """Sage's group law in place of an x-line, for a curve that has no Montgomery model."""

    def __init__(self, field: Any) -> None:
        self.field = field

    def is_infinity(self, P: Any) -> bool:
        return not P

    def multiply(self, m: int, times: int, P: Any, curve: None) -> Any:
        return m**times * P


Multiplier = Maps | WholePoints


def _growing_smooth_parts(n: int) -> Iterator[Factors]:
    """Yield the prime powers of n > 0 up to 2^16, and then with each further one below 2^24.

    PARI's bounded `factor` serves only the first: under Sage it skips the primes from 500,000 to
    2^20.
    """
    primes, powers = _sage.pari(n).factor(limit=_SEARCHED_PRIMES)
    found = tuple((int(q), int(e)) for q, e in zip(primes, powers, strict=True) if q < MAX_PRIME)
    yield found
    rest, ell = _sage.ZZ(n // multiply_out(found)), _SEARCHED_PRIMES
    while rest > 1 and (ell := int(rest.trial_division(MAX_PRIME, ell))) < MAX_PRIME:
        e, rest = rest.val_unit(ell)
        yield (found := (*found, (ell, int(e))))


def smooth_part(n: int) -> tuple[Factors, int]:
    """Return the prime powers of n > 0 whose primes lie below `MAX_PRIME`, and what is left."""
    *_, factors = _growing_smooth_parts(n)
    return factors, n // multiply_out(factors)


def order_within(maps: Multiplier, curve: Any, P: Any, factors: Factors) -> Factors | None:
    """Return the order of P if it divides this number, by a product tree; else None."""
    if maps.is_infinity(P):
        return ()
    if len(factors) > 1:
        low, high = factors[: len(factors) // 2], factors[len(factors) // 2 :]
        first = order_within(maps, curve, maps.multiply(_product(high), 1, P, curve), low)
        if first is None:
            return None
        second = order_within(maps, curve, maps.multiply(_product(first), 1, P, curve), high)
        return None if second is None else first + second
    for ell, e in factors:
        for power in range(1, e + 1):
            if maps.is_infinity(P := maps.multiply(ell, 1, P, curve)):
                return ((ell, power),)
    return None


def _product(factors: Factors) -> int:
    return int(_sage.prod(q**e for q, e in factors))  # Sage's is balanced


def check_order(maps: Multiplier, curve: Any, K: Any, degree: Any) -> Factors:
    """Return the factors of `degree`, or refuse a point of another order."""
    n, q = as_scalar(degree, "the degree"), int(maps.field.cardinality())
    if n < 1:
        raise InputError(f"the degree must be positive, not {brief(n)}")
    wrong = f"the kernel's generator does not have the order {brief(n)}"
    if n > 2 * q + 1 or not maps.is_infinity(maps.multiply(n, 1, K, curve)):
        raise RefusedError(wrong)
    order = _order_dividing(maps, curve, K, n)
    if multiply_out(order) != n:
        raise RefusedError(f"{wrong}: its order is {brief(multiply_out(order))}")
    return order


def _order_dividing(maps: Multiplier, curve: Any, K: Any, multiple: int) -> Factors:
    """Most kernels need only the smallest primes of the multiple, which are found at once."""
    for factors in _growing_smooth_parts(multiple):
        if (order := order_within(maps, curve, K, factors)) is not None:
            return order
    raise LimitError("the kernel's order is not smooth: it has a prime factor above 2^24")


def _multiples(E: Any, hint: int | None) -> Iterator[int]:
    """Yield numbers that may kill a point of E or its twist, the cheapest first."""
    F = E.base_ring()
    p, q = int(F.characteristic()), int(F.order())
    if hint:
        yield hint
    yield from (p + 1, p - 1)  # supersingular curves
    if hasattr(E, "_order") or q.bit_length() <= MAX_COUNTED_BITS:
        points = int(E.order())
        yield from (points, 2 * q + 2 - points)


def find_order(maps: Multiplier, curve: Any, K: Any, E: Any, hint: int | None) -> Factors:
    """Return the order of K, a point of E or of one of its Montgomery x-lines."""
    for multiple in _multiples(E, hint):
        if maps.is_infinity(maps.multiply(multiple, 1, K, curve)):
            return _order_dividing(maps, curve, K, multiple)
    size = 2 * int(maps.field.cardinality())
    powers = tuple(
        (ell, int(log(size if ell < _SEARCHED_POWERS else _SEARCHED_PRIMES, ell)))
        for ell in map(int, _sage.prime_range(_SEARCHED_PRIMES))
    )
    for count in 54, len(powers):  # the primes below 2^8 first
        if (order := order_within(maps, curve, K, powers[:count])) is not None:
            return order
    raise RefusedError(
        "the kernel's order was not found among the small primes; if it is smooth, give it as "
        "degree=, or call E.set_order"
    )
