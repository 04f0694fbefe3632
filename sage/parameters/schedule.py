"""The bounds and batching of a constant-time CSIDH action: the authors', defaults, or a user's."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import log2, sqrt
from types import MappingProxyType
from typing import Any

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.integers import as_between, as_integer, odd_primes
from isokat.curves.action_inputs import require_batch_bound, require_within
from isokat.curves.ctidh import PrimeBatch
from isokat.curves.simba import Batching
from isokat.parameters.families.csidh import MAX_BOUND, MAX_WALK_LENGTH, CsidhParameters
from isokat.parameters.key_spaces import (
    CTIDH_BATCHES,
    MCR_BOUNDS,
    ONUKI_BOUNDS,
    KeySet,
    read_key_space,
)

POINTS_KEPT = MappingProxyType({"mcr": 1, "onuki": 2, "dummy-free": 2})
"""The algorithms that SIMBA batches. One point serves positive exponents; a second, negative."""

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
        """The exponents allowed at each prime: 0 to m for mcr, else -m to m, dummy-free by twos."""
        step = 2 if self.algorithm == "dummy-free" else 1
        return tuple(range((1 - self.points) * m, m + 1, step) for m in self.bounds)

    @property
    def keys(self) -> KeySet:
        """The keys that the algorithm takes."""
        return KeySet(self.key_space, ())

    def require_key(self, primes: Sequence[int], exponents: Sequence[int]) -> None:
        """Refuse a key that the algorithm does not take, with the reason."""
        for ell, e, allowed in zip(primes, exponents, self.key_space, strict=True):
            require_within(ell, e, allowed)

    def arguments(self, primes: Sequence[int]) -> dict[str, Any]:
        """Return the keywords that the algorithm's walk takes."""
        return {"bounds": dict(zip(primes, self.bounds, strict=True)), "batching": self.batching}

    @property
    def key_bits(self) -> float:
        """The base-2 logarithm of the number of keys."""
        return sum(log2(len(allowed)) for allowed in self.key_space)


@dataclass(frozen=True)
class BatchSchedule:
    """CTIDH's batches, smallest primes first: `batching` holds their sizes, `bounds` their bounds.

    The constructor trusts its arguments; `batch_schedule_for` validates a user's.
    """

    algorithm: str
    bounds: tuple[int, ...]
    batching: tuple[int, ...]

    def batches(self, primes: Sequence[int]) -> list[PrimeBatch]:
        """Return each batch's primes and bound."""
        ends = pairwise(accumulate(self.batching, initial=0))
        return [
            PrimeBatch(tuple(primes[a:b]), m) for (a, b), m in zip(ends, self.bounds, strict=True)
        ]

    @property
    def keys(self) -> KeySet:
        """The keys that the algorithm takes."""
        pairs = list(zip(self.batching, self.bounds, strict=True))
        return read_key_space({"batches": pairs}, sum(self.batching))

    def require_key(self, primes: Sequence[int], exponents: Sequence[int]) -> None:
        """Refuse a key that the algorithm does not take, with the reason."""
        e = dict(zip(primes, exponents, strict=True))
        for members, bound in self.batches(primes):
            require_batch_bound(members, [e[ell] for ell in members], bound)

    def arguments(self, primes: Sequence[int]) -> dict[str, Any]:
        """Return the keywords that the algorithm's walk takes."""
        return {"batches": self.batches(primes)}

    @property
    def key_bits(self) -> float:
        """The base-2 logarithm of the number of keys."""
        return log2(self.keys.size())


AnySchedule = Schedule | BatchSchedule


def _stored_order(first: int) -> tuple[int, ...]:
    """The authors' programs go from `first` down to 3, and then from 587 down through the rest."""
    descending = (587, *reversed(odd_primes(373)))
    split = descending.index(first)
    return descending[split:] + descending[:split]


# For csidh-512, from the programs that the bounds come from. JJChiDguez/csidh at 3726cff is the
# dummy-free one.
_AUTHORS = MappingProxyType(
    {
        "mcr": (MCR_BOUNDS, Batching(5, 11, _stored_order(349))),
        "onuki": (ONUKI_BOUNDS, Batching(3, 8, _stored_order(359))),
        "dummy-free": (MCR_BOUNDS, Batching(5, 11, _stored_order(349))),
    }
)


def schedule_for(
    parameters: CsidhParameters, algorithm: str, bounds: Any = None, batching: Any = None
) -> Schedule:
    """Validate a user's bounds and batching, and fill in what is None.

    csidh-512 gets the authors' values. Any other set keeps the size of its key space: onuki takes
    its bounds m, and mcr and dummy-free take 2m.

    >>> from isokat.parameters import lookup
    >>> schedule_for(lookup("csidh-toy"), "mcr").key_space
    (range(0, 5), range(0, 5), range(0, 5))
    """
    if not isinstance(algorithm, str) or algorithm not in POINTS_KEPT:
        raise unknown("constant-time algorithm", algorithm, POINTS_KEPT)
    primes, points = parameters.primes, POINTS_KEPT[algorithm]
    factor = 1 if algorithm == "onuki" else 2
    default_bounds, default_batching = tuple(factor * m for m in parameters.bounds), None
    if parameters.name == "csidh-512":
        default_bounds, default_batching = _AUTHORS[algorithm]
    bounds = _read_bounds(default_bounds if bounds is None else bounds, primes)
    if batching is None:
        # A turn costs nu * points full ladders outside and n / (2 nu) inside; this balances them.
        batches = max(1, round(sqrt(len(primes) / (2 * points))))
        batching = default_batching or (batches, max(bounds))
    return Schedule(algorithm, bounds, _read_batching(batching, primes))


def batch_schedule_for(
    parameters: CsidhParameters, algorithm: str, bounds: Any = None, batching: Any = None
) -> BatchSchedule:
    """Validate a user's bounds and sizes of batches. The ctidh sets fill in what is None.

    >>> from isokat.parameters import lookup
    >>> batch_schedule_for(lookup("ctidh-toy"), "ctidh")
    BatchSchedule(algorithm='ctidh', bounds=(2, 1, 1, 1), batching=(2, 2, 2, 1))
    """
    own, n = CTIDH_BATCHES.get(parameters.name), len(parameters.primes)
    if own is None and (bounds is None or batching is None):
        raise InputError(
            f"{parameters.name} has no batches for the algorithm ctidh: use one of "
            f"{', '.join(CTIDH_BATCHES)}, or give both batching and bounds"
        )
    batching = [size for size, _ in own or ()] if batching is None else batching
    sizes = (
        tuple(as_integer(N, "each size of a batch") for N in batching) if is_list(batching) else ()
    )
    if sum(sizes) != n or min(sizes) < 1:
        raise InputError(
            f"for ctidh, batching lists positive sizes that add up to {n}, not {brief(batching)}"
        )
    bounds = [bound for _, bound in own or ()] if bounds is None else bounds
    if is_list(bounds) and len(bounds) != len(sizes):
        raise InputError(f"bounds has {len(bounds)} entries for {len(sizes)} batches")
    firsts = tuple(parameters.primes[i] for i in accumulate(sizes[:-1], initial=0))
    return BatchSchedule(algorithm, _read_bounds(bounds, firsts), sizes)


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
        as_between(bound, f"the bound at the prime {ell}", 0, MAX_STEPS_PER_PRIME)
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
    batches = as_between(batches, "batches", 1, len(primes))
    merge_after = as_integer(merge_after, "merge_after")
    if merge_after < 0:
        raise InputError(f"merge_after must not be negative, as {brief(merge_after)} is")
    if not is_list(order):
        raise InputError(f"order is a list of the primes, not {brief(order)}")
    order = tuple(as_integer(ell, "each prime of order") for ell in order) or primes[::-1]
    if tuple(sorted(order)) != primes:
        raise InputError("order must list each of the set's primes once")
    return Batching(batches, merge_after, order)
