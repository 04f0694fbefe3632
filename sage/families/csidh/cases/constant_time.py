"""Cases for mcr and onuki, with their default bounds. Each is pinned to the plain action.

A program with one algorithm may ignore the field `algorithm`. So no case is one that only these
two refuse, and none costs a variable-time program more than about twice an ordinary key.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.randomness import Stream
from isokat.families.csidh.cases.samples import (
    by_algorithm,
    is_toy,
    random_key,
    single,
    some_curve,
    valid_curves,
)
from isokat.kat.table import Case
from isokat.protocols.csidh import CSIDH

# Larger sets get only the cases that say most, since each takes a whole constant-time action.
_ALL_CASES_BITS = 512


def cases(plain: CSIDH, algorithm: str, stream: Stream) -> Iterator[Case]:
    """Yield zero, sparse, extreme and mixed keys."""
    parameters = plain.parameters
    csidh = CSIDH(parameters, backend=plain.backend, algorithm=algorithm)
    start, A, space = parameters.start, some_curve(plain, stream), csidh.key_space
    case, zero = partial(by_algorithm, plain, algorithm), single(plain, 0, 0)
    yield case("the zero key", A, zero, "Dummy", "EmptyWalk")
    yield case("a mixed key", start, random_key(csidh, stream), "Dummy")
    if parameters.p.bit_length() > _ALL_CASES_BITS:
        return
    through_zero = [] if start else ["ThroughZero"]
    yield case("the zero key on the start curve", start, zero, "Dummy", "EmptyWalk", *through_zero)
    sparse = [1, *zero[1:-1], 1 if algorithm == "mcr" else -1][-len(zero) :]
    if all(e in allowed for e, allowed in zip(sparse, space, strict=True)):
        yield case("a sparse key", A, sparse, "Dummy")
    if 2 in space[0]:
        before = plain.action(start, single(plain, 0, -1))
        yield case("through the start curve", before, single(plain, 0, 2), "Dummy", *through_zero)
    yield case("a mixed key on another curve", A, random_key(csidh, stream), "Dummy")
    for key in _extreme_keys(space, algorithm, stream):
        yield case("every exponent at an end of its range", start, key, "Extreme")
    for curve in valid_curves(plain) if is_toy(plain) else ():
        yield case("a mixed key on every curve", curve, random_key(csidh, stream), "Dummy")


def _extreme_keys(space: Sequence[range], algorithm: str, stream: Stream) -> Iterator[list[int]]:
    """Yield keys that between them reach both ends of each range.

    mcr's bounds are twice as high, so each of its keys reaches only every third.
    """
    if algorithm == "mcr":
        for third in range(3):
            yield [allowed[-1] if i % 3 == third else 0 for i, allowed in enumerate(space)]
    else:
        key = [allowed[-stream.below(2)] for allowed in space]
        yield from (key, [-e for e in key])
