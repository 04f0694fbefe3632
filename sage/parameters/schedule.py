"""The bounds and batching of a constant-time CSIDH action: the authors', defaults, or a user's."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from math import log2, sqrt
from types import MappingProxyType
from typing import Any

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.integers import as_integer, odd_primes
from isokat.curves.simba import Batching
from isokat.parameters.families.csidh import MAX_BOUND, MAX_WALK_LENGTH, CsidhParameters

POINTS_KEPT = MappingProxyType({"mcr": 1, "onuki": 2})
"""The constant-time algorithms. One point serves positive exponents; a second, negative ones."""

MAX_STEPS_PER_PRIME = 2 * MAX_BOUND


@dataclass(frozen=True)
class Schedule:
    """An algorithm with a bound for each prime, smallest prime first, and a batching.

    The constructor trusts its arguments; `schedule_for` validates a user's.
    """

    algorithm: str
    bounds: tuple[int, ...]
    batching: Batching

    @property
    def points(self) -> int:
        """How many torsion points the algorithm keeps."""
        return POINTS_KEPT[self.algorithm]

    @property
    def key_space(self) -> tuple[range, ...]:
        """The exponents allowed at each prime: 0 to m for mcr, and -m to m for onuki."""
        return tuple(range((1 - self.points) * m, m + 1) for m in self.bounds)

    def arguments(self, primes: Sequence[int]) -> dict[str, Any]:
        """Return the keywords that the algorithm's walk takes."""
        return {"bounds": dict(zip(primes, self.bounds, strict=True)), "batching": self.batching}

    @property
    def key_bits(self) -> float:
        """The base-2 logarithm of the number of keys."""
        return sum(log2(len(allowed)) for allowed in self.key_space)


def _runs(*runs: tuple[int, int]) -> tuple[int, ...]:
    return tuple(bound for bound, length in runs for _ in range(length))


def _stored_order(first: int) -> tuple[int, ...]:
    """The authors' programs go from `first` down to 3, and then from 587 down through the rest."""
    descending = (587, *reversed(odd_primes(373)))
    split = descending.index(first)
    return descending[split:] + descending[:split]


# For csidh-512, from thomwiggers/constant-csidh-c-implementation at 1f84e83, a mirror of the code
# of Meyer, Campos and Reith, and from hiroshi-onuki/constant-time-csidh at 7d79503.
_AUTHORS = MappingProxyType(
    {
        "mcr": (
            _runs((13, 28), (11, 18), (8, 7), (7, 20), (5, 1)),
            Batching(5, 11, _stored_order(349)),
        ),
        "onuki": (
            _runs((5, 1), (6, 1), (7, 5), (8, 3), (9, 1), (10, 4), (9, 3), (8, 1), (7, 12))
            + _runs((6, 5), (5, 7), (4, 15), (3, 10), (2, 5), (1, 1)),
            Batching(3, 8, _stored_order(359)),
        ),
    }
)


def schedule_for(
    parameters: CsidhParameters, algorithm: str, bounds: Any = None, batching: Any = None
) -> Schedule:
    """Validate a user's bounds and batching, and fill in what is None.

    csidh-512 gets the authors' values. Any other set keeps the size of its key space: onuki takes
    its bounds m, and mcr takes 2m.

    >>> from isokat.parameters import lookup
    >>> schedule_for(lookup("csidh-toy"), "mcr").key_space
    (range(0, 5), range(0, 5), range(0, 5))
    """
    if not isinstance(algorithm, str) or algorithm not in POINTS_KEPT:
        raise unknown("constant-time algorithm", algorithm, POINTS_KEPT)
    primes, points = parameters.primes, POINTS_KEPT[algorithm]
    default_bounds, default_batching = tuple(2 // points * m for m in parameters.bounds), None
    if parameters.name == "csidh-512":
        default_bounds, default_batching = _AUTHORS[algorithm]
    bounds = _read_bounds(default_bounds if bounds is None else bounds, primes)
    if batching is None:
        # A turn costs nu * points full ladders outside and n / (2 nu) inside; this balances them.
        batches = max(1, round(sqrt(len(primes) / (2 * points))))
        batching = default_batching or (batches, max(bounds))
    return Schedule(algorithm, bounds, _read_batching(batching, primes))


def is_list(value: Any) -> bool:
    """Tell a list, tuple or Sage vector from anything else."""
    unordered_or_text = isinstance(value, str | bytes | bytearray | Mapping | Set)
    return hasattr(value, "__len__") and not unordered_or_text


def _read_bounds(given: Any, primes: tuple[int, ...]) -> tuple[int, ...]:
    entries = given if is_list(given) else [given] * len(primes)
    if len(entries) != len(primes):
        raise InputError(f"bounds has {len(entries)} entries for {len(primes)} primes")
    bounds = tuple(as_integer(entry, "each bound") for entry in entries)
    for ell, bound in zip(primes, bounds, strict=True):
        if not 0 <= bound <= MAX_STEPS_PER_PRIME:
            raise InputError(
                f"the bound at the prime {ell} must lie between 0 and {MAX_STEPS_PER_PRIME}, "
                f"not {brief(bound)}"
            )
    if sum(bounds) > MAX_WALK_LENGTH:
        raise LimitError(f"the bounds add up to more than the limit of {MAX_WALK_LENGTH} isogenies")
    return bounds


def _read_batching(given: Any, primes: tuple[int, ...]) -> Batching:
    if not is_list(given) or len(given) not in (2, 3):
        raise InputError(
            "batching is (batches, merge_after) or (batches, merge_after, order), "
            f"not {brief(given)}"
        )
    batches, merge_after, order = Batching(*given)
    batches, merge_after = as_integer(batches, "batches"), as_integer(merge_after, "merge_after")
    if not 1 <= batches <= len(primes):
        raise InputError(f"batches must lie between 1 and {len(primes)}, not {brief(batches)}")
    if merge_after < 0:
        raise InputError(f"merge_after must not be negative, as {brief(merge_after)} is")
    if not is_list(order):
        raise InputError(f"order is a list of the primes, not {brief(order)}")
    order = tuple(as_integer(ell, "each prime of order") for ell in order) or primes[::-1]
    if tuple(sorted(order)) != primes:
        raise InputError("order must list each of the set's primes once")
    return Batching(batches, merge_after, order)
