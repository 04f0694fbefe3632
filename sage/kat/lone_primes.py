"""Keys with two steps at one prime and no others, for a walk that ends too early.

A walk takes rounds until no prime has steps left. If that test overlooks a prime, ordinary keys
still come out right, since the other primes keep the rounds going. One step needs no second round.
"""

from itertools import product

from isokat.kat.flags import Bug, Flag

FLAG = "LonePrime"
MEANING = Flag(Bug.EDGE_CASE, "One prime alone needs a second round, so the walk must wait for it.")

_EVERY_PRIME_BITS = 520


def exponents(p: int, primes: int) -> list[tuple[int, int]]:
    """Return pairs of index and exponent: the ends both ways, and for a small p the rest one way.

    >>> exponents(419, 3)
    [(0, 2), (0, -2), (2, 2), (2, -2), (1, -2)]
    """
    ends = product(sorted({0, primes - 1}), (2, -2))
    inner = range(1, primes - 1) if p.bit_length() <= _EVERY_PRIME_BITS else ()
    return [*ends, *((index, 2 * (-1) ** index) for index in inner)]
