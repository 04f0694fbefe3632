"""Proofs of primality: from the factors of n + 1 where it is smooth, and else by PARI."""

from collections.abc import Iterator
from math import gcd, prod
from typing import Any

from isokat import _sage
from isokat.base.integers import Factors, as_integer, small_factors
from isokat.base.randomness import Stream
from isokat.checks.results import Check, proved

_ATTEMPTS = 200


def check_prime(n: int, name: str = "p is prime") -> Check:
    """Prove n prime or composite. It is quick at any size if n + 1 has only small factors.

    >>> check_prime(2**127 - 1).method
    'N + 1 test'
    >>> bool(check_prime(2**128 + 1))
    False
    """
    n = as_integer(n, "the number to prove prime")
    if not _sage.ZZ(n).is_pseudoprime():
        return proved(name, False, "Baillie-PSW", "the number is not prime")
    size = f"{n.bit_length()} bits"
    if lucas_witness(n) is not None:
        evidence = f"{size}; modulo any prime factor, a unit has an order above sqrt(n) + 1"
        return proved(name, True, "N + 1 test", evidence)
    return proved(name, _sage.pari(n).isprime(), "PARI's isprime", size)


def lucas_witness(n: int) -> int | None:
    """Return a t that proves n prime by Morrison's N + 1 test, or None if none is found.

    Let r be a prime factor of n, and u a root of y^2 - t y + 1 modulo r: its order divides r - 1
    or r + 1. If u^(n + 1) = 1 and u^((n + 1) / q) != 1, that order is a multiple of the power of q
    in n + 1. If those powers multiply to more than sqrt(n) + 1, then r > sqrt(n), so r = n.
    """
    factors = small_factors(n + 1)
    smooth = prod(q**e for q, e in factors)
    if (smooth - 1) ** 2 <= n:
        return None
    ring, stream = _sage.Zmod(n), Stream("lucas witness")
    for _ in range(_ATTEMPTS):
        t = stream.below(min(n, 2**32))
        trace = _trace_of_power(ring(t), (n + 1) // smooth)
        if (
            _trace_of_power(trace, smooth) == 2
            and (prod(_full_powers(trace, factors)) - 1) ** 2 > n
        ):
            return t
    return None


def _trace_of_power(t: Any, k: int) -> Any:
    """Return u^k + u^-k from t = u + 1 / u. It is 2 exactly if u^k = 1."""
    low, high = t.parent()(2), t
    for bit in bin(k)[2:]:
        middle = low * high - t
        low, high = (middle, high * high - 2) if bit == "1" else (low * low - 2, middle)
    return low


def _full_powers(t: Any, factors: Factors) -> Iterator[int]:
    """Yield each q^e that divides the order of u modulo every prime factor, by a product tree."""
    if len(factors) == 1:
        [(q, e)] = factors
        if gcd(int(_trace_of_power(t, q ** (e - 1)) - 2), int(t.modulus())) == 1:
            yield q**e
        return
    low, high = factors[: len(factors) // 2], factors[len(factors) // 2 :]
    for kept, cleared in (low, high), (high, low):
        yield from _full_powers(_trace_of_power(t, prod(q**e for q, e in cleared)), kept)
