"""Integers as users give them, and the little number theory that must work without Sage."""

import operator
import re
from collections.abc import Iterable
from functools import lru_cache
from math import prod
from typing import Any

import gmpy2

from isokat.base.errors import InputError, IsokatError, LimitError, brief

MAX_DIGITS = 4000
TRIAL_DIVISION_BOUND = 2**20

_SMALL_PRIMES = gmpy2.primorial(500)
_INTEGER = re.compile(r"[+-]?(0[xX][0-9a-fA-F]+|[0-9]+)")


def as_integer(value: Any, name: str) -> int:
    """Return a Python or Sage integer as an `int`. Truth values and floats are refused."""
    if not isinstance(value, bool):
        try:
            return int(operator.index(value))
        except TypeError:
            pass
    raise InputError(f"{name} must be an integer, not {brief(value)}")


def as_between(
    value: Any, name: str, low: int, high: int, error: type[IsokatError] = InputError
) -> int:
    """Return an integer of [low, high], or raise `error`."""
    if not low <= (n := as_integer(value, name)) <= high:
        raise error(f"{name} must lie between {low} and {high}, not {brief(n)}")
    return n


def characteristic(value: Any) -> int:
    """Return the characteristic of a Sage element's ring, and 0 for anything else."""
    ring = value.parent() if hasattr(value, "parent") else None
    return int(ring.characteristic()) if ring is not None and hasattr(ring, "characteristic") else 0


def as_scalar(value: Any, name: str, order: int | None = None) -> int:
    """Return an integer as it is, or the least lift of a residue modulo a multiple of `order`.

    Any other residue is refused: its lifts are different scalars.
    """
    modulus = characteristic(value)
    if not modulus:
        return as_integer(value, name)
    if order is None or modulus % order:
        allowed = "" if order is None else f" or a residue modulo {brief(order)}"
        raise InputError(
            f"{name} must be an integer{allowed}, and is a residue modulo {brief(modulus)}"
        )
    return as_integer(value, name) % order


def parse_integer(value: Any, name: str) -> int:
    """Read an integer from a `0x` string, a decimal string or an integer.

    >>> [parse_integer(value, "A") for value in ("0x9e", "158", 158)]
    [158, 158, 158]
    """
    if not isinstance(value, str):
        return as_integer(value, name)
    text = value.strip()
    if len(text) > MAX_DIGITS:
        raise LimitError(f"{name} has more than {MAX_DIGITS} digits")
    if not _INTEGER.fullmatch(text):
        raise InputError(f"{name} must be a decimal or 0x integer, not {brief(value)}")
    return int(text, 16 if "x" in text.lower() else 10)


def is_probable_prime(n: int) -> bool:
    """Test n by Baillie-PSW, which no known composite passes. `isokat check` proves.

    >>> is_probable_prime(419), is_probable_prime(2047)
    (True, False)
    """
    is_sieved = n < 2**64 or gmpy2.gcd(n, _SMALL_PRIMES) == 1
    return n > 1 and is_sieved and bool(gmpy2.is_strong_bpsw_prp(n))


@lru_cache(maxsize=16)
def next_prime(n: int) -> int:
    """Return the least probable prime above n."""
    return int(gmpy2.next_prime(n))


def odd_primes(limit: int) -> tuple[int, ...]:
    """Return the odd primes up to and including `limit`.

    >>> odd_primes(13)
    (3, 5, 7, 11, 13)
    """
    return tuple(filter(is_probable_prime, range(3, limit + 1, 2)))


Factors = tuple[tuple[int, int], ...]
"""A number as ascending pairs (prime, power)."""


def multiply_out(factors: Iterable[tuple[int, int]]) -> int:
    """Return the product of the prime powers."""
    return prod(q**e for q, e in factors)


@lru_cache(maxsize=256)
def small_factors(n: int) -> Factors:
    """Return the prime powers of a positive n whose primes are below 2^20.

    >>> small_factors(1584 * 1048583)
    ((2, 4), (3, 2), (11, 1))
    """
    powers: dict[int, int] = {}
    rest, q = n, 2
    while rest > 1:
        if q * q > rest:
            q = rest
        if q >= TRIAL_DIVISION_BOUND:
            break
        while rest % q == 0:
            powers[q] = powers.get(q, 0) + 1
            rest //= q
        q += 1 if q == 2 else 2
    return tuple(powers.items())


def is_smooth(n: int) -> bool:
    """Tell whether `small_factors` is all of n."""
    return multiply_out(small_factors(n)) == n


def partial_factors(n: int) -> Factors:
    """Return `small_factors`, and then whatever is left of n as one factor, prime or not."""
    rest = n // multiply_out(small_factors(n))
    return small_factors(n) + (((rest, 1),) if rest > 1 else ())
