"""Find a twist-secure member of Smith's family: 4N points, and 8N' on the twist, N and N' prime.

p is the largest prime of that size with p = 7 mod 24 that has one, and s the least that serves.
For p = 23 mod 24, 3 divides N or N'.
"""

from collections.abc import Iterator
from math import isqrt

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.base.integers import as_integer, is_probable_prime
from isokat.base.progress import Progress
from isokat.checks.searching import Option, Search
from isokat.curves.hasegawa import HasegawaCurve, montgomery_form
from isokat.curves.smith import SmithCurve
from isokat.fields.finite import quadratic_field
from isokat.parameters.definition import ParameterSet
from isokat.parameters.registry import from_definition

MAX_BITS = 56
MAX_CANDIDATES = 200_000

OPTIONS = (Option("prime", int, "use this p, which has that many bits and is 7 modulo 24"),)


def _primes(bits: int, prime: int | None) -> Iterator[int]:
    if prime is None:
        top = 2**bits - 1
        return filter(is_probable_prime, range(top - (top - 7) % 24, top // 2, -24))
    p = as_integer(prime, "prime")
    if p.bit_length() != bits or p % 24 != 7 or not is_probable_prime(p):
        raise InputError(f"prime must be a prime of {bits} bits that is 7 modulo 24")
    return iter([p])


def _find_u(curve: SmithCurve) -> int | None:
    """Solve [u]psi(Q) = [-v]Q for |u| <= sqrt(p / 2), by baby and giant steps: slide 32.

    That takes p^(1/4) additions, far fewer than counting points. If the curve has 4N points for a
    prime N, then Q has order N and u is unique. Otherwise the result means nothing.
    """
    p, F, pari = curve.p, curve.A.parent(), _sage.pari
    E = pari.ellinit([0, curve.A, 0, 1, 0])
    multiples = (E.ellmul([x, y], 4) for x in map(F, range(2, p)) for y in E.ellordinate(x))
    if (Q := next((Q for Q in multiples if len(Q) == 2 and Q[0]), None)) is None:
        return None
    R, bound = pari(list(curve.psi((F(Q[0]), F(Q[1]))) or ())), isqrt(p // 2)
    m, baby, babies = isqrt(bound) + 1, pari([0]), {}
    for j in range(m + 1):
        babies[str(baby)], babies[str(E.ellneg(baby))] = j, -j
        baby = E.elladd(baby, R)
    giant, stride = E.ellsub(E.ellmul(R, bound), E.ellmul(Q, (p - 1) // 2)), E.ellmul(R, 2 * m)
    for start in range(-bound, bound + 2 * m, 2 * m):  # giant = [-v]Q - [start]R
        if str(giant) in babies:
            return start + babies[str(giant)]
        giant = E.ellsub(giant, stride)
    return None


def _member(name: str, p: int, s: int) -> ParameterSet | None:
    """Return the set for this s, if its curve is twist-secure. Building it proves the orders."""
    F = quadratic_field(p)
    if not (8 / (1 + s * F.gen())).is_square():
        return None
    curve = montgomery_form(HasegawaCurve(F(s), F.gen()))
    if curve.A.is_square() or (u := _find_u(curve)) is None:
        return None
    try:
        return from_definition({"family": "xline", "name": name, "p": p, "s": s, "u": u})
    except InputError:
        return None


@_sage.without_primality_proofs()
def search(bits: int, name: str, progress: Progress, prime: int | None = None) -> ParameterSet:
    """Return the set. Its primes are probable, and `check` proves them."""
    for p in _primes(bits, prime):
        for s in range(1, min(p, MAX_CANDIDATES)):
            if found := _member(name, p, s):
                return found
            progress(s, s + 1)
    raise RefusedError("no twist-secure member was found; change the size or the prime")


SEARCH = Search(search, OPTIONS, __doc__ or "", range(5, MAX_BITS + 1), "prime is 31")
