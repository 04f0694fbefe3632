"""Find an eSIDH prime of a given size, with its bases on the curve A = 6.

p + 1 is 2^e2 * 3^e3 * 5^e5, with the two sides and the two odd parts as balanced as the primes of
that size allow. Only if none has that form does a small cofactor join them.
"""

from math import gcd

from isokat.base.errors import InputError, RefusedError
from isokat.base.integers import as_integer
from isokat.base.progress import Progress
from isokat.checks.searching import Option, Search
from isokat.families.esidh.search.balanced_primes import balanced_shapes
from isokat.parameters.definition import MAX_PRIME_BITS, ParameterSet
from isokat.parameters.registry import from_definition

MAX_COFACTOR = 1000

OPTIONS = (Option("cofactor", int, "use this cofactor (default: the least that gives a prime)"),)


def search(bits: int, name: str, progress: Progress, cofactor: int | None = None) -> ParameterSet:
    """Return the best balanced set whose p is a probable prime; `check` proves it."""
    cofactors = [f for f in range(MAX_COFACTOR) if gcd(f, 30) == 1]
    if cofactor is not None:
        cofactors = [as_integer(cofactor, "cofactor")]
        if not 1 <= cofactors[0] <= MAX_COFACTOR:
            raise InputError(f"cofactor must lie between 1 and {MAX_COFACTOR}")
    for done, f in enumerate(cofactors, start=1):
        shapes = balanced_shapes(bits, extended=True, cofactor=f)
        for shape in sorted(shapes, key=lambda shape: shape.side_gap + shape.part_gap):
            if shape.is_prime():
                return from_definition({"family": "esidh", "name": name, **shape._asdict()})
        progress(done, done + 1)  # the next cofactor usually serves
    raise RefusedError(f"no balanced eSIDH prime has {bits} bits; change the size or the cofactor")


SEARCH = Search(search, OPTIONS, __doc__ or "", range(6, MAX_PRIME_BITS + 1), "eSIDH prime is 59")
