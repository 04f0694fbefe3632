"""How an endomorphism of a Sage curve acts on a subgroup of prime order."""

from collections.abc import Iterable, Iterator
from itertools import count
from math import gcd
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError, RefusedError, brief
from isokat.base.integers import as_scalar, is_probable_prime

MAX_COUNTED_BITS = 400
MAX_FACTORED_BITS = 200

_EMBEDDING_DEGREES = 64
_ONLY_RHO = 1 + 2 + 8  # PARI's flags against the sieve and elliptic curves, which may not end


@_sage.own_settings()
def count_points(E: Any) -> int:
    """Return the order of E. It is quick at any size for j = 0 and 1728, or if Sage knows it."""
    is_quick = hasattr(E, "_order") or E.j_invariant() in (0, 1728)
    if not is_quick and E.base_ring().order().nbits() > MAX_COUNTED_BITS:
        raise LimitError(
            f"points are counted over fields of up to {MAX_COUNTED_BITS} bits; call set_order"
        )
    return int(E.order())


def _largest_prime(n: int, q: int) -> int:
    """Return the largest prime factor of the order n of a curve over F_q.

    A gcd with q^k - 1 parts the primes of embedding degree k from the others. That splits the order
    of a pairing-friendly curve, whose cofactor is often too large for trial division.
    """
    parts = set(map(int, _sage.pari(n).factor(limit=2**24)[0]))
    for k in range(1, _EMBEDDING_DEGREES + 1):
        divisors = [(part, gcd(part, pow(q, k, part) - 1)) for part in parts]
        parts = {piece for part, d in divisors for piece in (d, part // d)}
    largest = max(filter(is_probable_prime, parts), default=1)
    for part in sorted(parts):
        if part > largest:
            largest = max(largest, *_prime_factors(part))
    return largest


def _prime_factors(n: int) -> Iterator[int]:
    for part in map(int, _sage.pari(n).factorint(_ONLY_RHO)[0]):
        if part.bit_length() > MAX_FACTORED_BITS and not is_probable_prime(part):
            raise LimitError(
                f"the order has a composite factor above {MAX_FACTORED_BITS} bits; give N"
            )
        yield from map(int, _sage.ZZ(part).prime_factors())


@_sage.own_settings()
def prime_subgroup(E: Any, order: int, N: Any) -> tuple[int, Any]:
    """Return N, by default the largest prime factor of E's order, and a point of that order."""
    N = _largest_prime(order, int(E.base_ring().order())) if N is None else as_scalar(N, "N")
    if N < 3 or not is_probable_prime(N) or order % N or order % N**2 == 0:
        raise RefusedError(
            f"N must be an odd prime that divides the order {brief(order)} just once, "
            f"and {brief(N)} is not"
        )
    multiples = (order // N * E.random_point() for _ in count())
    return N, next(P for P in multiples if P)


def eigenvalue_on(P: Any, image: Any, N: int, polynomials: Iterable[list[int]]) -> int:
    """Return the root modulo N, of one of the polynomials, that takes P of order N to `image`."""
    for coefficients in polynomials:
        for root in _sage.pari.polrootsmod(_sage.pari.Polrev(coefficients), N):
            if int(root.lift()) * P == image:
                return int(root.lift())
    raise RefusedError("the endomorphism has no eigenvalue there; is the curve's order right?")
