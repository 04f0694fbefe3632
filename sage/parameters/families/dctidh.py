"""dCTIDH and hardened CTIDH sets.

The full-size ones are those of PaZeZeVaAt/dCTIDH ec5df98 and AndHell/hardenedCTIDH cd7c509.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import log2, prod
from typing import Any, ClassVar

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.integers import Factors, is_probable_prime, is_smooth, odd_primes, small_factors
from isokat.curves.dctidh_layout import Layout, SlotBatch
from isokat.parameters.definition import Definition, ParameterSet, require_prime

SEED_BYTES = 8
MAX_PRIMES = 256
MAX_DEGREE = 2**13
MAX_CHAIN_LENGTH = 32

_LISTS = ("primes", "batch_sizes", "batch_slots", "chain_lengths", "strategy")


@dataclass(frozen=True, repr=False)
class DctidhParameters(ParameterSet):
    """p = cofactor * prod(primes) - 1, from A = 0. A secret key's indices refer to `primes`.

    The constructor trusts its arguments; `from_definition` validates a user's.
    """

    family: ClassVar[str] = "dctidh"
    primes: tuple[int, ...]
    cofactor: int
    batch_sizes: tuple[int, ...]
    batch_slots: tuple[int, ...]
    chain_lengths: tuple[int, ...]
    strategy: tuple[int, ...]
    base_seed: int
    hardened: bool

    @cached_property
    def p(self) -> int:
        return self.cofactor * prod(self.primes) - 1

    @cached_property
    def order_factors(self) -> Factors:
        """The prime factors of p + 1, as ascending pairs (prime, power)."""
        return small_factors(self.p + 1)

    @cached_property
    def odd_primes(self) -> tuple[int, ...]:
        """Every odd prime of p + 1, batched or not. A vector of exponents runs over these."""
        return tuple(q for q, _ in self.order_factors[1:])

    @cached_property
    def layout(self) -> Layout:
        """The batches, slots and schedule."""
        shapes = self.batch_sizes, self.batch_slots, self.chain_lengths
        batches = tuple(
            SlotBatch(self.primes[end - size : end], slots, length)
            for end, size, slots, length in zip(accumulate(self.batch_sizes), *shapes, strict=True)
        )
        return Layout(batches, self.strategy, small_factors(self.cofactor), self.hardened)

    @property
    def curve_bytes(self) -> int:
        """The length of a coefficient, in whole words of 64 bits."""
        return 8 * -(-self.p.bit_length() // 64)

    def summary(self) -> str:
        scheme = "hardened CTIDH" if self.hardened else "dCTIDH"
        slots, key_bits = sum(self.batch_slots), log2(self.layout.key_space())
        return f"{scheme}, {len(self.primes)} primes, {slots} slots, 2^{key_bits:.1f} keys"

    def entries(self) -> dict[str, Any]:
        lists = {key: list(getattr(self, key)) for key in _LISTS}
        scalars = {"base_seed": self.base_seed, "hardened": self.hardened}
        return {"p": hex(self.p), "cofactor": hex(self.cofactor), **lists, **scalars}


def _strategy(*parts: int) -> tuple[int, ...]:
    """Write a strategy out, with -n short for n, n - 1, ..., 1."""
    return tuple(k for part in parts for k in ([part] if part > 0 else range(-part, 0, -1)))


_PRIMES_226 = tuple(ell for ell in odd_primes(1439) if ell != 1361)

SETS = (
    DctidhParameters(
        name="dctidh-2048-226",
        primes=_PRIMES_226,
        cofactor=2**64,
        batch_sizes=(16, 16, 15, 16, 15, 15, 15, 15, 14, 15, 15, 15, 14, 15, 15),
        batch_slots=(8, 8, 7, 8, 7, 5, 3, 3, 3, 3, 3, 3, 3, 2, 1),
        chain_lengths=(7, 9, 10, 10, 11, 12, 12, 12, 13, 13, 13, 14, 14, 14, 14),
        strategy=_strategy(46, 12, -8, -11, 34, -11, 25, -8, -24),
        base_seed=2,
        hardened=False,
    ),
    DctidhParameters(
        name="dctidh-2048-205",
        primes=odd_primes(1277),
        cofactor=2**275 * 13 * 17,
        batch_sizes=(16, 16, 16, 16, 17, 17, 16, 15, 16, 15, 15, 15, 15),
        batch_slots=(8, 8, 8, 8, 7, 5, 5, 4, 4, 3, 3, 3, 2),
        chain_lengths=(7, 9, 10, 10, 12, 12, 12, 12, 13, 13, 13, 14, 14),
        strategy=_strategy(47, 12, -8, -11, 35, -11, 26, -8, -25),
        base_seed=15,
        hardened=False,
    ),
    DctidhParameters(
        name="dctidh-2048-194",
        primes=odd_primes(1187),
        cofactor=2**387 * 7 * 41,
        batch_sizes=(18, 16, 14, 17, 15, 16, 15, 16, 17, 17, 17, 16),
        batch_slots=(9, 8, 7, 8, 7, 5, 5, 4, 5, 4, 4, 3),
        chain_lengths=(7, 9, 10, 10, 11, 12, 12, 12, 13, 13, 13, 14),
        strategy=_strategy(48, 12, -8, -11, 36, -11, 27, -8, -26),
        base_seed=4,
        hardened=False,
    ),
    DctidhParameters(
        name="hardened-2048-205",
        primes=odd_primes(1277)[1:],
        cofactor=2**275 * 3 * 13 * 17,
        batch_sizes=(2, 4, 6, 14, 14, 14, 14, 15, 15, 14, 14, 14, 13, 12, 13, 13, 13),
        batch_slots=(1, 2, 3, 7, 7, 6, 6, 7, 6, 6, 4, 5, 4, 3, 2, 2, 2),
        chain_lengths=(2, 4, 6, 8, 9, 10, 11, 12, 12, 12, 12, 13, 13, 13, 13, 14, 14),
        strategy=_strategy(47, 13, 7, -5, -6, -12, 36, -10, 27, -8, -26),
        base_seed=15,
        hardened=True,
    ),
    DctidhParameters(
        name="hardened-2048-194",
        primes=odd_primes(1187)[1:],
        cofactor=2**387 * 3 * 7 * 41,
        batch_sizes=(2, 3, 7, 16, 18, 17, 17, 17, 16, 16, 16, 16, 16, 16),
        batch_slots=(1, 2, 3, 8, 9, 8, 8, 6, 7, 5, 4, 5, 4, 3),
        chain_lengths=(2, 4, 6, 9, 10, 10, 12, 12, 12, 13, 13, 13, 13, 14),
        strategy=_strategy(49, 13, 6, -4, -5, -12, 37, -11, 27, -9, -26),
        base_seed=4,
        hardened=True,
    ),
    DctidhParameters("dctidh-toy", odd_primes(19), 4, (3, 4), (2, 2), (2, 4), (2, 1, 1), 6, False),
    DctidhParameters(
        "hardened-toy", odd_primes(19)[1:], 12, (2, 4), (1, 2), (2, 4), (2, 1), 6, True
    ),
)


def from_definition(definition: Definition) -> DctidhParameters:
    """Validate and build the set that a table describes. `DCTIDH` tests its base seed."""
    definition.allow(("p", "cofactor", *_LISTS, "base_seed", "hardened"))
    primes, sizes, slots, lengths, strategy = map(definition.integers, _LISTS)
    cofactor, base_seed = definition.integer("cofactor", 4), definition.integer("base_seed")
    hardened = definition.value("hardened") if "hardened" in definition else False
    if not isinstance(hardened, bool):
        raise InputError(f"hardened must be true or false, not {brief(hardened)}")
    parameters = DctidhParameters(
        definition.name(), primes, cofactor, sizes, slots, lengths, strategy, base_seed, hardened
    )
    if definition.integer("p", parameters.p) != parameters.p:
        raise InputError("p is not cofactor * prod(primes) - 1")
    require_sound_shape(parameters)
    return parameters


def require_sound_shape(parameters: DctidhParameters) -> None:
    """Refuse a set whose prime, batches, chains or strategy do not do what the scheme needs."""
    _require_primes(parameters)
    sizes, slots, lengths = parameters.batch_sizes, parameters.batch_slots, parameters.chain_lengths
    if not len(sizes) == len(slots) == len(lengths) or sum(sizes) != len(parameters.primes):
        raise InputError(
            "batch_sizes must sum to the number of primes, "
            "and batch_slots and chain_lengths must have an entry for each batch"
        )
    if not all(1 <= M <= N for M, N in zip(slots, sizes, strict=True)):
        raise InputError("each batch must have at least one slot, and no more slots than primes")
    if max(lengths) > MAX_CHAIN_LENGTH:
        raise LimitError(f"a chain length is above the limit of {MAX_CHAIN_LENGTH}")
    if not 2 <= parameters.base_seed < 256**SEED_BYTES:
        raise InputError(f"base_seed must be at least 2, and fit {SEED_BYTES} bytes")
    layout = parameters.layout
    for (lo, hi, batch), _ in zip(layout.slots, layout.pushes, strict=True):
        if layout.hardened and hi // 2 >= lo:
            raise InputError(f"a hardened slot from {lo} to {hi} needs (hi - 1) / 2 < lo")
        if long := [ell for ell in batch.primes if layout.chains[ell].length > batch.chain_length]:
            raise InputError(f"no chain for {long[0]} has a length of {batch.chain_length} or less")


def _require_primes(parameters: DctidhParameters) -> None:
    primes, cofactor, p = parameters.primes, parameters.cofactor, parameters.p
    if len(primes) > MAX_PRIMES or max(primes, default=0) >= MAX_DEGREE:
        raise LimitError(f"the limits are {MAX_PRIMES} primes, each below {MAX_DEGREE}")
    if not primes or list(primes) != sorted(set(primes)):
        raise InputError("primes must be one or more distinct primes, in ascending order")
    for ell in primes:
        if ell < 3 or not is_probable_prime(ell):
            raise InputError(f"{brief(ell)} in primes is not an odd prime")
    if cofactor < 4 or cofactor % 4:
        raise InputError(f"cofactor must be a positive multiple of 4, not {brief(cofactor)}")
    require_prime(p)
    if not is_smooth(cofactor) or small_factors(cofactor)[-1][0] >= MAX_DEGREE:
        raise LimitError(f"the cofactor has a prime factor above the limit of {MAX_DEGREE}")
    if prod(primes) ** 2 <= 4 * p:
        raise InputError("primes must multiply to more than 2 sqrt(p), or a seed proves nothing")
