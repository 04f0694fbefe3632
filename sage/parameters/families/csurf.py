"""CSURF sets: a prime p = 7 mod 8, and a bound on each exponent, the first for the prime 2."""

from dataclasses import dataclass
from functools import cached_property
from math import log2, prod
from typing import Any, ClassVar

from isokat.base.errors import InputError, brief
from isokat.base.integers import odd_primes
from isokat.parameters.definition import Definition, ParameterSet, require_prime
from isokat.parameters.families.csidh import CsidhParameters, read_primes

MAX_BOUND = 1024


@dataclass(frozen=True, repr=False)
class CsurfParameters(ParameterSet):
    """p = cofactor * prod(primes) - 1, where `primes` begins with 2 and 3."""

    family: ClassVar[str] = "csurf"
    primes: tuple[int, ...]
    cofactor: int
    bounds: tuple[int, ...]

    @cached_property
    def p(self) -> int:
        return self.cofactor * prod(self.primes) - 1

    @cached_property
    def floor(self) -> CsidhParameters:
        """The CSIDH set of the curves below the surface, on which the odd primes act."""
        odd, name = self.primes[1:], f"{self.name}-floor"
        return CsidhParameters(name, odd, (1,) * len(odd), 2 * self.cofactor, 0, self.bounds[1:])

    def summary(self) -> str:
        key_bits = sum(log2(2 * bound + 1) for bound in self.bounds)
        return f"CSURF, {len(self.primes)} primes, 2^{key_bits:.1f} keys"

    def entries(self) -> dict[str, Any]:
        return {
            "p": hex(self.p),
            "primes": list(self.primes),
            "cofactor": hex(self.cofactor),
            "bounds": list(self.bounds),
        }


_PRIMES = (2, *(ell for ell in odd_primes(389) if ell not in (347, 359)))
_CRAD_RUNS = ((6, 20), (5, 14), (4, 10), (3, 10), (2, 8), (1, 7))

# The bounds are those of TDecru/CSURF c056c31 and KULeuven-COSIC/Radical-Isogenies 428b062.
SETS = (
    CsurfParameters("csurf-512", _PRIMES, 12, (137, *[4] * 3, *[5] * 46, *[4] * 25)),
    CsurfParameters(
        "crad-512",
        _PRIMES,
        12,
        (202, 170, 95, 91, 33, 29, *(bound for bound, n in _CRAD_RUNS for _ in range(n))),
    ),
    CsurfParameters("csurf-toy", (2, 3, 5, 7), 4, (5, 3, 2, 2)),
)


def from_definition(definition: Definition) -> CsurfParameters:
    """Validate and build the set that a table describes."""
    definition.allow(("p", "primes", "cofactor", "bounds"))
    given = definition.integers("primes")
    if given[:2] != (2, 3):
        raise InputError("primes must begin with 2 and 3")
    primes = (2, *read_primes(Definition({"primes": given[1:]})))
    cofactor, bounds = definition.integer("cofactor", 4), definition.integers("bounds")
    if cofactor < 4 or cofactor % 4:
        raise InputError(f"cofactor must be a positive multiple of 4, not {brief(cofactor)}")
    if len(bounds) != len(primes):
        raise InputError(f"bounds has {len(bounds)} entries for {len(primes)} primes")
    if not all(0 <= bound <= MAX_BOUND for bound in bounds):
        raise InputError(f"bounds must lie between 0 and {MAX_BOUND}")
    parameters = CsurfParameters(definition.name(), primes, cofactor, bounds)
    if definition.integer("p", parameters.p) != parameters.p:
        raise InputError("p is not cofactor * prod(primes) - 1")
    require_prime(parameters.p)
    return parameters
