"""Find a CSIDH prime of a given size, with its start curve.

By default p + 1 is the cofactor times the smallest odd primes times one larger prime, as in
CSIDH-512. With --primes or --count the primes are fixed, and the cofactor grows to fill the size.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, repeat
from math import ceil, isqrt, log, log2, prod
from typing import NamedTuple

from isokat.base.errors import InputError, RefusedError
from isokat.base.integers import as_integer, is_probable_prime, odd_primes
from isokat.base.progress import Progress
from isokat.checks.searching import Option, Search
from isokat.parameters.definition import MAX_PRIME_BITS, Definition, ParameterSet, as_list
from isokat.parameters.families.csidh import MAX_BOUND, MAX_DEGREE, read_primes
from isokat.parameters.registry import from_definition

MAX_CANDIDATES = 50_000

OPTIONS = (
    Option("surface", bool, "start on the surface, for Heo's methods; p is then 7 mod 8"),
    Option("cofactor", int, "a multiple of 4 (default: 4), or of 8 on the surface (default: 8)"),
    Option("primes", list, "use exactly these odd primes"),
    Option("count", int, "use exactly the N smallest odd primes"),
    Option("powers", list, "the powers of the first primes; the rest have power 1"),
    Option("bound", int, "on each exponent (default: the least that gives sqrt(p) keys)"),
)


class _Factorisation(NamedTuple):
    cofactor: int
    primes: tuple[int, ...]
    leading_powers: tuple[int, ...]

    @property
    def powers(self) -> list[int]:
        return list(islice(chain(self.leading_powers, repeat(1)), len(self.primes)))

    @property
    def order(self) -> int:
        return self.cofactor * prod(map(pow, self.primes, self.powers))


def search(
    bits: int,
    name: str,
    progress: Progress,
    surface: bool = False,
    cofactor: int | None = None,
    primes: Sequence[int] | None = None,
    count: int | None = None,
    powers: Sequence[int] = (),
    bound: int | None = None,
) -> ParameterSet:
    """Return the first set of the wanted shape whose p is a probable prime; `check` proves it."""
    if bound is not None and not 0 <= as_integer(bound, "bound") <= MAX_BOUND:
        raise InputError(f"bound must lie between 0 and {MAX_BOUND}")
    wanted = _read_shape(bits, surface, cofactor, _fixed_primes(primes, count), powers)
    shapes = _grow_cofactor(wanted, bits) if wanted.primes else _vary_last_prime(wanted, bits)
    tried = 0
    for tried, shape in enumerate(islice(shapes, MAX_CANDIDATES), start=1):
        p = shape.order - 1
        if is_probable_prime(p):
            return from_definition(
                {
                    "family": "csidh",
                    "name": name,
                    "primes": shape.primes,
                    "powers": shape.powers,
                    "cofactor": shape.cofactor,
                    "start": surface_start(p) if surface else 0,
                    "bounds": _least_bound(p, len(shape.primes)) if bound is None else bound,
                }
            )
        progress(tried, tried + _expected_tries(bits, shape))
    raise RefusedError(
        f"no prime of {bits} bits among the {tried} numbers of that shape; "
        "change the size, the cofactor or the primes"
    )


def _expected_tries(bits: int, shape: _Factorisation) -> int:
    """Return the mean wait for a prime. It stays the same however many candidates have failed."""
    return ceil(bits * log(2) * prod(1 - 1 / q for q in (2, *shape.primes)))


def surface_start(p: int) -> int:
    """Return the coefficient in orbit 1 of the curve with j = 1728 on the surface, for p = 7 mod 8.

    It is one of the roots of A^2 = 9/2, as in Heo et al. (2020), equation (9).

    >>> surface_start(839)
    463
    """
    A = -3 * pow(2, (p + 1) // 4, p) * pow(2, -1, p) % p
    return p - A if pow(A + 2, (p - 1) // 2, p) == 1 else A


def _least_bound(p: int, n: int) -> int:
    """Onuki et al. (2019), section 5.4, ask for sqrt(p) keys. Few primes may fall short."""
    return next((m for m in range(1, MAX_BOUND) if (2 * m + 1) ** n > isqrt(p)), MAX_BOUND)


@cache
def _odd_primes() -> tuple[int, ...]:
    return odd_primes(MAX_DEGREE)


def _fixed_primes(primes: Sequence[int] | None, count: int | None) -> tuple[int, ...]:
    allowed = _odd_primes()
    if count is not None:
        if primes is not None:
            raise InputError("give primes or count, not both")
        if not 1 <= as_integer(count, "count") <= len(allowed):
            raise InputError(f"count must lie between 1 and {len(allowed)}")
        return allowed[:count]
    return () if primes is None else read_primes(Definition({"primes": as_list(primes)}))


def _read_shape(
    bits: int, surface: bool, cofactor: int | None, primes: tuple[int, ...], powers: Sequence[int]
) -> _Factorisation:
    unit = 8 if surface else 4
    cofactor = unit if cofactor is None else as_integer(cofactor, "cofactor")
    if cofactor < unit or cofactor % unit:
        level = " on the surface" if surface else ""
        raise InputError(f"cofactor must be a positive multiple of {unit}{level}")
    leading = Definition({"powers": as_list(powers)}).integers("powers")
    if not all(1 <= power <= bits for power in leading):
        raise InputError(f"powers must lie between 1 and {bits}")
    bases = primes or _odd_primes()[: len(leading)]
    if len(leading) > len(bases):
        raise InputError(f"powers has {len(leading)} entries for {len(bases)} primes")
    least = _Factorisation(cofactor, bases, leading)
    size = log2(cofactor) + sum(e * log2(q) for q, e in zip(bases, least.powers, strict=True))
    if size > bits + 1 or least.order > 2**bits:
        raise InputError(f"that cofactor, primes and powers already need more than {bits} bits")
    return _Factorisation(cofactor, primes, leading)


def _grow_cofactor(wanted: _Factorisation, bits: int) -> Iterator[_Factorisation]:
    """Multiply the cofactor by 1, 3, 5, ... and by the power of 2 that then gives the size."""
    order, odd = wanted.order, 1
    while (spare := bits - (order * odd - 1).bit_length()) >= 0:
        yield wanted._replace(cofactor=wanted.cofactor * odd << spare)
        odd += 2


def _vary_last_prime(wanted: _Factorisation, bits: int) -> Iterator[_Factorisation]:
    """Take as many small primes as leave room for a larger one, and try each that fits.

    Then do so without one of the small primes, the largest first; then with fewer of them.
    """
    allowed, kept = _odd_primes(), len(wanted.leading_powers)
    most = kept
    while wanted._replace(primes=allowed[: most + 2]).order <= 2**bits:
        most += 1
    for n in range(most, kept - 1, -1):
        for omitted in range(n, kept - 1, -1):
            small = allowed[:omitted] + allowed[omitted + 1 : n + 1]
            order = wanted._replace(primes=small).order
            low, high = max(2 ** (bits - 1) // order, *small[-1:], 0), 2**bits // order
            for last in allowed:
                if low < last <= high:
                    yield wanted._replace(primes=(*small, last))


SEARCH = Search(search, OPTIONS, __doc__ or "", range(4, MAX_PRIME_BITS + 1), "CSIDH prime is 11")
