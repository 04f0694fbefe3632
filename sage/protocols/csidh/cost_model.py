"""The cost model of Onuki et al. (2019), section 5.1: the expected cost of a constant-time action.

Steps are priced by their Table 1. A kernel point for l fails with probability 1 / l, independently
of the others, so the expectation is a finite sum and needs no simulation.
"""

from functools import lru_cache
from math import comb, log2
from typing import Any

from isokat.base.errors import unknown
from isokat.fields.counting import Cost
from isokat.parameters.definition import Definition
from isokat.parameters.families.csidh import CsidhParameters, read_primes
from isokat.parameters.registry import lookup
from isokat.parameters.schedule import Schedule, is_list, schedule_for
from isokat.protocols.csidh.counting import ActionCost

_NEGLIGIBLE = 1e-7
_MODELLED = ("mcr", "onuki")


def in_products(cost: Cost) -> float:
    """Return M + 0.8 S + 0.05 a, as in the last rows of Tables 2 and 3."""
    return cost.in_products(S=0.8, a=0.05)


def ladders_price(ladders: float, bits: float) -> Cost:
    """Table 1: the cost of so many ladders, whose scalars have so many bits together."""
    return Cost(*(round(x * bits - y * ladders) for x, y in ((8, 4), (4, 2), (8, 6))))


@lru_cache(maxsize=4096)
def isogeny_price(ell: int, points: int) -> Cost:
    """Table 1: the kernel, the image of each point, and the image curve."""
    d, t = ell // 2, ell.bit_length()
    kernel = Cost(4 * (d - 1), 2 * (d - 1), 2 * (3 * d - 4))
    return kernel + points * Cost(4 * d, 2, 2 * (d + 1)) + Cost(2 * d + t, 2 * t + 6, 6)


@lru_cache(maxsize=4096)
def _chances_unfinished(ell: int, bound: int) -> tuple[float, ...]:
    """Return, turn by turn until it is negligible, the chance that l still needs an isogeny."""
    chances, chance = [1.0] * bound, 1.0
    while bound:
        failures = len(chances) - bound  # if the last turn finished it
        chance -= comb(bound + failures - 1, failures) / ell**failures * (1 - 1 / ell) ** bound
        if chance < _NEGLIGIBLE:
            break
        chances.append(chance)
    return tuple(chances)


def model_cost(parameters: CsidhParameters, schedule: Schedule) -> ActionCost:
    """Return `expected_cost` for arguments that are already validated."""
    bounds = dict(zip(parameters.primes, schedule.bounds, strict=True))
    chances = {ell: _chances_unfinished(ell, bound) for ell, bound in bounds.items()}
    order_bits, points = log2(parameters.p + 1), schedule.points
    rounds = outer_bits = attempts = inner_bits = 0.0
    for turn in range(max(map(len, chances.values()))):
        for batch in schedule.batching.split(turn):
            # A scalar k has log2(k) + 1/2 bits on average, and k = 1 has one bit.
            log_k, chance_k_is_1 = 0.0, 1.0
            for ell in reversed(batch):
                if turn < len(chances[ell]):
                    chance = chances[ell][turn]
                    bits = log_k + (1 + chance_k_is_1) / 2 + (points - 1) * ell.bit_length()
                    attempts += chance
                    inner_bits += chance * bits
                    log_k += chance * log2(ell)
                    chance_k_is_1 *= 1 - chance
            rounds += 1 - chance_k_is_1
            outer_bits += (1 - chance_k_is_1) * (order_bits + 1 / 2) - log_k
    prices = [(bound, isogeny_price(ell, points)) for ell, bound in bounds.items()]
    return ActionCost(
        ladders_price(points * rounds, points * outer_bits),
        ladders_price(points * attempts, inner_bits),
        Cost(*(sum(n * getattr(price, unit) for n, price in prices) for unit in "MSa")),
    )


def read_model_set(primes: Any) -> CsidhParameters:
    """Return a named set, or one with p + 1 = 4 prod(primes) and bounds 5; p may be composite."""
    if not is_list(primes):
        return lookup(primes, CsidhParameters)
    listed = read_primes(Definition({"primes": list(primes)}))
    return CsidhParameters("model", listed, (1,) * len(listed), 4, 0, (5,) * len(listed))


def modelled_schedule(
    parameters: CsidhParameters, algorithm: str, bounds: Any, batching: Any
) -> Schedule:
    """Return `schedule_for`, if the model prices that algorithm."""
    if algorithm not in _MODELLED:
        raise unknown("constant-time algorithm of the cost model", algorithm, _MODELLED)
    return schedule_for(parameters, algorithm, bounds, batching)


def expected_cost(
    primes: Any, algorithm: str, *, bounds: Any = None, batching: Any = None
) -> ActionCost:
    """Return the expected operations of one action by "mcr" or "onuki", rounded to integers.

    `primes` is a parameter set, or a list of primes with p + 1 = 4 prod(primes). `bounds` and
    `batching` are those of `CSIDH`, with the same defaults.

    >>> expected_cost([3, 5, 7], "onuki", bounds=2, batching=(1, 0)).isogenies
    160M + 104S + 132a
    """
    parameters = read_model_set(primes)
    return model_cost(parameters, modelled_schedule(parameters, algorithm, bounds, batching))
