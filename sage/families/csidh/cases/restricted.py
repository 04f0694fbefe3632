"""Cases for dummy-free CSIDH and CTIDH, which refuse a key outside their space.

Each valid case is pinned to the plain action. A program that ignores the field `algorithm` may
answer a refused key, but only with the right curve.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from isokat.base.randomness import Stream
from isokat.families.csidh.cases.samples import (
    by_algorithm,
    is_toy,
    random_key,
    single,
    some_curve,
    spoilt_curves,
)
from isokat.kat.table import Case, Group
from isokat.parameters.key_spaces import CTIDH_BATCHES, KeySet, read_key_space
from isokat.protocols.csidh import CSIDH

_DUMMY_FREE_SETS = ("csidh-512", "csidh-toy")
_MOST_LISTED_KEYS = 1000
# Larger sets get only the cases that say most, since each takes a whole constant-time action.
_ALL_CASES_BITS = 1024


def groups(plain: CSIDH) -> list[Group]:
    """Return the groups of the algorithms that a built-in set is meant for."""
    name, found = plain.parameters.name, []
    if name in _DUMMY_FREE_SETS:
        found.append(Group("action", "constant time: dummy-free", partial(_dummy_free, plain)))
    if name in CTIDH_BATCHES:
        space = read_key_space(name, len(plain.parameters.primes))
        found += [
            Group("action", "keys within CTIDH's batches", partial(_in_batches, plain, space)),
            Group("action", "constant time: ctidh", partial(_ctidh, plain, space)),
        ]
        if space.size() <= _MOST_LISTED_KEYS:
            every_key = partial(_every_key, plain, "ctidh", space)
            found.append(Group("action", "every key of ctidh", every_key, stored=False))
    return found


def _refused(algorithm: str, comment: str, A: int, key: Sequence[int], flag: str) -> Case:
    inputs = {"A": A, "exponents": list(key), "algorithm": algorithm}
    return Case(comment, inputs, ["Algorithm", flag], valid=False)


def _invalid_curves(plain: CSIDH, algorithm: str, A: int, key: Sequence[int]) -> Iterator[Case]:
    for comment, curve, flags in spoilt_curves(plain, A):
        yield from (_refused(algorithm, comment, curve, key, flag) for flag in flags)


def _every_key(plain: CSIDH, algorithm: str, space: KeySet, stream: Stream) -> Iterator[Case]:
    keys = (key for key in product(*space.ranges) if key in space)
    return (
        by_algorithm(plain, algorithm, "every key", plain.parameters.start, key) for key in keys
    )


def _dummy_free(plain: CSIDH, stream: Stream) -> Iterator[Case]:
    csidh = CSIDH(plain.parameters, backend=plain.backend, algorithm="dummy-free")
    valid, refused = partial(by_algorithm, plain, "dummy-free"), partial(_refused, "dummy-free")
    start, A = plain.parameters.start, some_curve(plain, stream)
    space = KeySet(csidh.key_space, ())
    least = space.smallest()
    mixed = [e * (2 * stream.below(2) - 1) for e in least]
    yield valid("the least sizes", start, least, "SpareSteps", "ThroughZero")
    yield valid("the least sizes, on another curve", A, mixed, "SpareSteps")
    yield valid("a mixed key", start, random_key(csidh, stream), "SpareSteps")
    yield valid("a mixed key on another curve", A, random_key(csidh, stream), "SpareSteps")
    ends = [allowed[-stream.below(2)] for allowed in space.ranges]
    for key in ends, [-e for e in ends]:
        yield valid("every exponent at an end of its range", start, key, "Extreme")
    if is_toy(plain):
        yield from _every_key(plain, "dummy-free", space, stream)
    primes, bounds = plain.parameters.primes, [allowed[-1] for allowed in space.ranges]
    for i in sorted({0, len(primes) - 1, *[i for i, m in enumerate(bounds) if m % 2 == 0][:1]}):
        m = bounds[i]
        for e in (m + 1) % 2, 1 - m, m + 2, -m - 2:
            reason = "beyond the bound" if abs(e) > m else "the wrong parity"
            key = [*least[:i], e, *least[i + 1 :]]
            yield refused(f"{e:+} at {primes[i]}: {reason}", start, key, "OutOfRange")
    yield from _invalid_curves(plain, "dummy-free", A, least)


def _whole_bounds(space: KeySet) -> Iterator[tuple[str, list[int]]]:
    """Yield the keys that spend each batch's bound on one of its ends, with alternating signs."""
    for end, name in (0, "smallest"), (-1, "largest"):
        key = [0] * len(space.ranges)
        for number, (batch, bound) in enumerate(space.batches):
            key[batch[end]] = -bound if (number + end) % 2 else bound
        yield f"each batch's whole bound on its {name} prime", key


def _spread(space: KeySet, number: int, steps: int) -> list[int]:
    """Return the key that deals so many steps out among one batch's primes, from the largest."""
    key, (batch, _) = [0] * len(space.ranges), space.batches[number]
    for step in range(steps):
        index = batch[-1 - step % len(batch)]
        key[index] += -1 if index % 2 else 1
    return key


def _full(space: KeySet) -> list[int]:
    parts = (_spread(space, number, bound) for number, (_, bound) in enumerate(space.batches))
    return [sum(column) for column in zip(*parts, strict=True)]


def _in_batches(plain: CSIDH, space: KeySet, stream: Stream) -> Iterator[Case]:
    """These name no algorithm, for a program that has only CTIDH and takes no such field."""
    start, A = plain.parameters.start, some_curve(plain, stream)
    for comment, key in _whole_bounds(space):
        yield Case(comment, {"A": start, "exponents": key}, ["BatchEnd"])
    yield Case("every batch full", {"A": A, "exponents": _full(space)}, ["Extreme"])
    yield Case("a uniform key", {"A": A, "exponents": space.uniform(stream)})


def _ctidh(plain: CSIDH, space: KeySet, stream: Stream) -> Iterator[Case]:
    csidh = CSIDH(plain.parameters, backend=plain.backend, algorithm="ctidh")
    valid, refused = partial(by_algorithm, plain, "ctidh"), partial(_refused, "ctidh")
    start, A, zero = plain.parameters.start, some_curve(plain, stream), single(plain, 0, 0)
    is_small = plain.parameters.p.bit_length() <= _ALL_CASES_BITS
    yield valid("the zero key", A, zero, "Dummy", "EmptyWalk")
    for comment, key in _whole_bounds(space):
        yield valid(comment, start, key, "BatchEnd")
    for curve in (start, A) if is_small else (start,):
        seed = stream.take(16)
        key = list(csidh.random_secret(seed))
        yield valid(f"the sampler's key for the seed {seed.hex()}", curve, key, "Dummy")
    if is_small:
        yield valid("every batch full", A, _full(space), "Extreme")
        yield valid("the zero key on the start curve", start, zero, "Dummy", "ThroughZero")
        before = plain.action(start, single(plain, 0, -1))
        yield valid("through the start curve", before, single(plain, 0, 2), "Dummy", "ThroughZero")
    last = len(space.batches) - 1
    for number in sorted({0, last // 2, last}):
        batch, bound = space.batches[number]
        beyond = single(plain, batch[0], -bound - 1)
        comment = f"one step too many in batch {number}"
        yield refused(f"{comment}, all at one prime", start, beyond, "OutOfRange")
        if len(batch) > 1:
            key = _spread(space, number, bound + 1)
            yield refused(f"{comment}, spread over its primes", start, key, "OutOfRange")
    yield from _invalid_curves(plain, "ctidh", A, zero)
