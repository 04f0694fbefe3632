"""CSIDH sets, on the floor and on the surface."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2, prod
from typing import Any, ClassVar

import isokat.parameters.registry as registry
from isokat.base.errors import InputError, LimitError, brief
from isokat.base.integers import characteristic, is_probable_prime, odd_primes, small_factors
from isokat.curves.supersingular import is_supersingular
from isokat.parameters.definition import (
    MAX_PRIME_BITS,
    Definition,
    ParameterSet,
    as_list,
    require_prime,
)
from isokat.parameters.key_spaces import CTIDH_BATCHES, KeySet, per_prime, read_key_space

MAX_DEGREE = 2**16
MAX_BOUND = 127
MAX_WALK_LENGTH = 2**16


@dataclass(frozen=True, repr=False)
class CsidhParameters(ParameterSet):
    """p = cofactor * prod(l^power) - 1, a start curve, and a bound on each exponent of a key.

    The constructor trusts its arguments; `csidh_parameters` validates a user's.
    """

    family: ClassVar[str] = "csidh"
    primes: tuple[int, ...]
    powers: tuple[int, ...]
    cofactor: int
    start: int
    bounds: tuple[int, ...]

    @cached_property
    def p(self) -> int:
        return self.cofactor * prod(map(pow, self.primes, self.powers)) - 1

    @cached_property
    def order_factors(self) -> tuple[tuple[int, int], ...]:
        """The prime factors of p + 1 below 2^20, as ascending pairs (prime, power)."""
        powers = Counter(dict(small_factors(self.cofactor)))
        powers.update(dict(zip(self.primes, self.powers, strict=True)))
        return tuple(sorted(powers.items()))

    @cached_property
    def on_surface(self) -> bool:
        """Whether the curves have three rational points of order 2."""
        return self.p % 8 == 7 and _is_square(self.start**2 - 4, self.p)

    @cached_property
    def keys(self) -> KeySet:
        """The set's own keys: CTIDH's batches on a ctidh set, and else all within the bounds.

        :meta private:
        """
        batches = CTIDH_BATCHES.get(self.name)
        return read_key_space({"batches": batches} if batches else self.bounds, len(self.primes))

    def summary(self) -> str:
        level = "surface" if self.on_surface else "floor"
        key_bits = log2(self.keys.size())
        return f"CSIDH on the {level}, {len(self.primes)} primes, 2^{key_bits:.1f} keys"

    def entries(self) -> dict[str, Any]:
        return {
            "p": hex(self.p),
            "primes": list(self.primes),
            "powers": list(self.powers),
            "cofactor": hex(self.cofactor),
            "start": hex(self.start),
            "bounds": list(self.bounds),
        }


def _is_square(a: int, p: int) -> bool:
    return pow(a, (p - 1) // 2, p) == 1


def _floor_set(name: str, primes: tuple[int, ...], bound: int) -> CsidhParameters:
    return CsidhParameters(name, primes, (1,) * len(primes), 4, 0, (bound,) * len(primes))


# Heo et al. (2020), equations (8) and (9). They give no bound; 5 is that of CSIDH-512.
_HEO_511 = CsidhParameters(
    name="heo-511",
    primes=odd_primes(373),
    powers=tuple({3: 3, 11: 2}.get(ell, 1) for ell in odd_primes(373)),
    cofactor=16,
    start=int(
        "2c36e679f542d63441367bc57efa26639fa0ee9ea65967f55f9d9baae672f82b"
        "fb429bd324d738568ef225aaa1e9f32f8056b55b9833d048ee2d99131d655918",
        16,
    ),
    bounds=(5,) * 73,
)

SETS = (
    _floor_set("csidh-512", (*odd_primes(373), 587), bound=5),
    _floor_set("csidh-1024", (*odd_primes(733), 983), bound=2),
    _floor_set("ctidh-2048", (3, *odd_primes(1459)[2:], 3413), bound=1),
    _floor_set("csidh-toy", (3, 5, 7), bound=2),
    _HEO_511,
    # The start curve follows the rule of heo-511: a = -3 * 2^((p + 1) / 4) / 2, with j = 1728.
    CsidhParameters("heo-toy", (3, 5, 7), (1, 1, 1), 8, start=463, bounds=(2, 2, 2)),
    # CTIDH's sets, as ctidh-2048 is. Their keys are those of the batches in `key_spaces`; the
    # bounds serve the vectors and the other constant-time algorithms.
    _floor_set("ctidh-511", (*odd_primes(373), 587), bound=5),
    _floor_set("ctidh-512", (*odd_primes(373), 587), bound=5),
    _floor_set("ctidh-1024", (*odd_primes(733), 983), bound=2),
    _floor_set("ctidh-toy", odd_primes(19), bound=2),
)


def csidh_parameters(
    name: str,
    primes: Sequence[int],
    *,
    powers: Sequence[int] | int = 1,
    cofactor: int = 4,
    start: int = 0,
    bounds: Sequence[int] | int = 5,
) -> CsidhParameters:
    """Validate and build a user's set. The arguments are the keys of its TOML file.

    >>> csidh_parameters("tiny", [3, 5]).p
    59
    """
    lists = {"primes": primes, "powers": powers, "bounds": bounds}
    table = {"family": "csidh", "name": name, "cofactor": cofactor, "start": start}
    table |= {key: as_list(value) for key, value in lists.items()}
    parameters = registry.lookup(registry.from_definition(table), CsidhParameters)
    if characteristic(start) not in (0, parameters.p):
        raise InputError("start lies in another field than the set's F_p")
    return parameters


def from_definition(definition: Definition) -> CsidhParameters:
    """Validate and build the set that a table describes."""
    definition.allow(("p", "primes", "powers", "cofactor", "start", "bounds"))
    primes = read_primes(definition)
    powers = _within(definition, "powers", len(primes), 1, range(1, MAX_PRIME_BITS))
    bounds = _within(definition, "bounds", len(primes), 5, range(MAX_BOUND + 1))
    cofactor = definition.integer("cofactor", 4)
    if cofactor < 4 or cofactor % 4:
        raise InputError(f"cofactor must be a positive multiple of 4, not {brief(cofactor)}")
    if sum(e * log2(ell) for ell, e in zip(primes, powers, strict=True)) > MAX_PRIME_BITS:
        raise LimitError(f"p has more than the limit of {MAX_PRIME_BITS} bits")
    start = definition.integer("start", 0)
    parameters = CsidhParameters(definition.name(), primes, powers, cofactor, start, bounds)
    if definition.integer("p", parameters.p) != parameters.p:
        raise InputError("p is not cofactor * prod(prime^power) - 1")
    require_prime(parameters.p)
    _require_start_curve(parameters)
    return parameters


def read_primes(definition: Definition) -> tuple[int, ...]:
    """Return the entry `primes`: distinct odd primes in ascending order."""
    primes = definition.integers("primes")
    if not primes:
        raise InputError("primes is empty")
    for ell, times in Counter(primes).items():
        if times > 1:
            raise InputError(f"the prime {brief(ell)} is repeated; give its power in powers")
        if ell >= MAX_DEGREE:
            raise LimitError(f"the prime {brief(ell)} is above the limit of {MAX_DEGREE}")
        if ell < 3 or not is_probable_prime(ell):
            raise InputError(f"{brief(ell)} in primes is not an odd prime")
    if list(primes) != sorted(primes):
        raise InputError("primes must be in ascending order, as the exponents of a key are")
    return primes


def _within(
    definition: Definition, key: str, length: int, default: int, allowed: range
) -> tuple[int, ...]:
    values = tuple(per_prime(definition.table.get(key, default), key, length))
    if not all(value in allowed for value in values):
        raise InputError(f"{key} must lie between {allowed[0]} and {allowed[-1]}")
    return values


def _require_start_curve(parameters: CsidhParameters) -> None:
    p, A = parameters.p, parameters.start
    if not 0 <= A < p:
        raise InputError("the start curve is not reduced: start must lie in [0, p)")
    if A in (2, p - 2):
        raise InputError("the start curve is singular")
    if not is_supersingular(p, (A, 0)):
        raise InputError("the start curve is ordinary, not supersingular")
    if parameters.on_surface and _is_square(A + 2, p):
        raise InputError(
            "the start curve is in orbit 2 of the surface; A + 2 must be a non-square, "
            f"as for its twist start = {hex(p - A)}"
        )
