"""Integers as users give them, and the little number theory that must work without Sage."""

import operator
import re
from typing import Any

from isokat.base.errors import InputError, LimitError, brief

MAX_DIGITS = 4000
TRIAL_DIVISION_BOUND = 2**20

_INTEGER = re.compile(r"[+-]?(0[xX][0-9a-fA-F]+|[0-9]+)")


def as_integer(value: Any, name: str) -> int:
    """Return a Python or Sage integer as an `int`. Truth values and floats are refused."""
    if not isinstance(value, bool):
        try:
            return int(operator.index(value))
        except TypeError:
            pass
    raise InputError(f"{name} must be an integer, not {brief(value)}")


def characteristic(value: Any) -> int:
    """Return the characteristic of a Sage element's ring, and 0 for anything else."""
    ring = value.parent() if hasattr(value, "parent") else None
    return int(ring.characteristic()) if ring is not None and hasattr(ring, "characteristic") else 0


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


def odd_primes(limit: int) -> tuple[int, ...]:
    """Return the odd primes up to and including `limit`.

    >>> odd_primes(13)
    (3, 5, 7, 11, 13)
    """
    return tuple(n for n in range(3, limit + 1, 2) if factor_smooth(n) == {n: 1})


def factor_smooth(n: int) -> dict[int, int]:
    """Return {prime: power} for a positive n whose prime factors are all below 2^20.

    >>> factor_smooth(1584)
    {2: 4, 3: 2, 11: 1}
    """
    powers: dict[int, int] = {}
    rest, q = n, 2
    while rest > 1:
        if q * q > rest:
            q = rest
        if q >= TRIAL_DIVISION_BOUND:
            raise LimitError(f"{brief(n)} has a prime factor above the limit of 2^20")
        while rest % q == 0:
            powers[q] = powers.get(q, 0) + 1
            rest //= q
        q += 1 if q == 2 else 2
    return powers
