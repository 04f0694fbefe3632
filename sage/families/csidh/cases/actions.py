"""CSIDH's whole actions and exchanges. No case costs more than about twice an ordinary key."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from isokat.base.randomness import Stream
from isokat.families.csidh.cases import constant_time
from isokat.families.csidh.cases.samples import (
    bounded_keys,
    is_toy,
    random_key,
    single,
    some_curve,
    sparse_key,
    valid_curves,
)
from isokat.kat import lone_primes
from isokat.kat.table import Case, Group, RandomGroup, Values
from isokat.parameters.key_spaces import CTIDH_BATCHES, KeySet
from isokat.protocols.csidh import CSIDH

# For p = 4 prod(l) - 1 the product of all the ideals has order 3: pairs (exponent, A).
_CONSTANT_KEYS = ((1, 6), (2, -6), (3, 0))

# The sizes and bounds of highctidh's first batch of primes.
_FIRST_BATCH = {
    "csidh-512": CTIDH_BATCHES["ctidh-512"][0],
    "csidh-1024": CTIDH_BATCHES["ctidh-1024"][0],
    **{name: batches[0] for name, batches in CTIDH_BATCHES.items()},
}

_Draw = Callable[[Stream], list[int]]


def groups(csidh: CSIDH, space: KeySet | None = None) -> list[Group | RandomGroup]:
    """Return the groups, simplest first. The random ones draw their keys from `space`, if given."""
    draw = space.uniform if space else partial(random_key, csidh)
    count = 8 if csidh.parameters.p.bit_length() <= 512 else 2
    found: list[Group | RandomGroup] = [
        Group("action", "one step at each prime, each way", partial(_single_steps, csidh)),
        Group("action", "keys at the edges", partial(_edges, csidh)),
        Group("action", "neighbours in a batch", partial(_lanes, csidh)),
        Group("action", "large exponents", partial(_large_exponents, csidh)),
        Group("action", "each variable-time method", partial(_algorithms, csidh)),
        *(
            Group("action", f"constant time: {name}", partial(constant_time.cases, csidh, name))
            for name in ("mcr", "onuki")
        ),
        Group("action", "a key exchange", partial(_exchange, csidh)),
        RandomGroup("action", "random public keys", partial(_public_keys, csidh, draw), count),
        RandomGroup(
            "action", "random shared secrets", partial(_shared_secrets, csidh, draw), count
        ),
    ]
    if is_toy(csidh):
        found.append(Group("action", "every small key, and cycles", partial(_every_key, csidh)))
    else:
        found.append(Group("action", "two steps at one prime", partial(_lone_primes, csidh)))
    if csidh.parameters.on_surface:
        comment = "the two-torsion point as the key"
        found.append(Group("two_torsion_action", comment, partial(_two_torsion, csidh)))
    return flagging_large(csidh, found)


def flagging_large(csidh: CSIDH, found: Iterable[Group | RandomGroup]) -> list[Group | RandomGroup]:
    """Add the flag for an exponent beyond the set's bounds to the groups' valid cases."""
    return [replace(group, cases=partial(_flag_large, csidh, group.cases)) for group in found]


def _flag_large(
    csidh: CSIDH, cases: Callable[[Any], Iterable[Case]], source: Any
) -> Iterator[Case]:
    """Flag each case whose key lies outside the set's bounds."""
    keys = bounded_keys(csidh)
    for case in cases(source):
        is_large = case.valid and case.inputs["exponents"] not in keys
        yield replace(case, flags=[*case.flags, "LargeExponent"]) if is_large else case


def _walk(A: int, exponents: Sequence[int]) -> Values:
    return {"A": A, "exponents": list(exponents)}


def _negated(key: Sequence[int]) -> list[int]:
    return [-e for e in key]


def _extreme_key(csidh: CSIDH, stream: Stream) -> list[int]:
    return [bound * (2 * stream.below(2) - 1) for bound in csidh.parameters.bounds]


def _single_steps(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    start = csidh.parameters.start
    others = [A for A in valid_curves(csidh) if start != A] if is_toy(csidh) else []
    for A, (index, ell), sign in product(
        [start, *others], enumerate(csidh.parameters.primes), (1, -1)
    ):
        yield Case(f"{sign:+} at {ell}", _walk(A, single(csidh, index, sign)), ["SingleStep"])


def _lone_primes(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    parameters = csidh.parameters
    for index, e in lone_primes.exponents(parameters.p, len(parameters.primes)):
        inputs = _walk(parameters.start, single(csidh, index, e))
        yield Case(f"{e:+} at {parameters.primes[index]}", inputs, [lone_primes.FLAG])


def _edges(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    parameters = csidh.parameters
    p, start, zero = parameters.p, parameters.start, single(csidh, 0, 0)
    through_zero = [] if start else ["ThroughZero"]
    key = random_key(csidh, stream)
    A = csidh.action(start, key)
    for name, curve in ("the start curve", start), ("another curve", A):
        yield Case(
            f"the zero key on {name}", _walk(curve, zero), ["EmptyWalk"], pinned={"A": curve}
        )
    yield Case("every exponent even", _walk(A, zero), ["Parity"], pinned={"A": A})
    yield Case("two steps at one prime", _walk(start, single(csidh, 0, 2)), ["MissingTorsion"])
    yield Case("a key", _walk(start, key))
    twist = {} if start else {"A": -A % p}
    yield Case("its negative", _walk(start, _negated(key)), ["Negated"], pinned=twist)
    yield Case("back to the start", _walk(A, _negated(key)), through_zero, pinned={"A": start})
    before, after = (csidh.action(start, single(csidh, 0, e)) for e in (-1, 1))
    inputs = _walk(before, single(csidh, 0, 2))
    yield Case("through the start curve", inputs, through_zero, pinned={"A": after})
    yield Case("every exponent at a bound", _walk(start, _extreme_key(csidh, stream)), ["Extreme"])
    is_original_shape = parameters.cofactor == 4 and set(parameters.powers) == {1} and not start
    for e, image in _CONSTANT_KEYS if is_original_shape else ():
        if 3 * e * len(zero) <= 2 * sum(parameters.bounds) or is_toy(csidh):
            inputs = _walk(0, [e] * len(zero))
            yield Case(f"every exponent {e}", inputs, ["Relation"], pinned={"A": image % p})


def _lanes(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    """Eight different walks in a row, one of them empty, and then the same in another order."""
    start, A = csidh.parameters.start, some_curve(csidh, stream)
    walks = [_walk(A if lane % 2 else start, sparse_key(csidh, stream)) for lane in range(8)]
    walks[2] = _walk(A, single(csidh, 0, 0))
    images = [csidh.action(walk["A"], walk["exponents"]) for walk in walks]
    for lane in *range(8), 5, 0, 7, 4, 1, 6, 2, 3:
        yield Case(f"walk {lane}", walks[lane], ["Lane"], pinned={"A": images[lane]})


def _large_exponents(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    """Use a small prime whose torsion a point seldom lacks: that is the cheapest long walk."""
    parameters = csidh.parameters
    index = min(9, len(parameters.primes) - 1)
    bound, ell = parameters.bounds[index], parameters.primes[index]
    for e in dict.fromkeys((bound, -bound, bound + 1, -bound - 1, 7, 8, -8, -9, 127, -128)):
        yield Case(f"{e:+} at {ell}", _walk(parameters.start, single(csidh, index, e)))
    if parameters.name in _FIRST_BATCH:
        size, limit = _FIRST_BATCH[parameters.name]
        for total, flags in (limit, []), (limit + 1, ["BatchBound"]):
            key = single(csidh, 0, total // 2)
            key[size - 1] = total // 2 - total
            yield Case(f"{total} steps in the first batch", _walk(parameters.start, key), flags)


def _algorithms(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    A = some_curve(csidh, stream)
    heo = ("heo-exchange", "heo-compute") if csidh.parameters.on_surface else ()
    keys = {
        "zero": single(csidh, 0, 0),
        "sparse": sparse_key(csidh, stream),
        "full": random_key(csidh, stream),
    }
    for name, key in keys.items():
        pinned = {"A": csidh.action(A, key)}
        for algorithm in ("castryck", "meyer-reith", *heo):
            inputs = {**_walk(A, key), "algorithm": algorithm}
            yield Case(f"a {name} key by {algorithm}", inputs, ["Algorithm"], pinned=pinned)


def _exchange(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    start, alice, bob = csidh.parameters.start, random_key(csidh, stream), random_key(csidh, stream)
    A, B = csidh.actions([(start, alice), (start, bob)])
    shared = {"A": csidh.action(start, [a + b for a, b in zip(alice, bob, strict=True)])}
    yield Case("Alice's public key", _walk(start, alice), ["Exchange"])
    yield Case("Bob's public key", _walk(start, bob), ["Exchange"])
    yield Case("Alice's shared secret", _walk(B, alice), ["Exchange"], pinned=shared)
    yield Case("Bob's shared secret", _walk(A, bob), ["Exchange"], pinned=shared)


def _public_keys(csidh: CSIDH, draw: _Draw, streams: Sequence[Stream]) -> Iterator[Case]:
    start = csidh.parameters.start
    return (Case("a random key", _walk(start, draw(stream))) for stream in streams)


def _shared_secrets(csidh: CSIDH, draw: _Draw, streams: Sequence[Stream]) -> Iterator[Case]:
    peers = csidh.public_keys([random_key(csidh, stream) for stream in streams])
    for stream, peer in zip(streams, peers, strict=True):
        yield Case("a random key on a random curve", _walk(int(peer), draw(stream)))


def _every_key(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    parameters, start = csidh.parameters, csidh.parameters.start
    for key in product(*(range(-min(b, 2), min(b, 2) + 1) for b in parameters.bounds)):
        yield Case("every key", _walk(start, key))
    h, ell = len(valid_curves(csidh)), parameters.primes[0]
    flags = ["Relation"]
    yield Case(f"{h} at {ell}", _walk(start, single(csidh, 0, h)), flags, pinned={"A": start})
    step = {"A": csidh.action(start, single(csidh, 0, 1))}
    yield Case(f"{h + 1} at {ell}", _walk(start, single(csidh, 0, h + 1)), flags, pinned=step)


def _two_torsion(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    p, start = csidh.parameters.p, csidh.parameters.start
    alpha = csidh.two_torsion(start)
    for name, key in ("one step", single(csidh, 0, 1)), ("a full key", random_key(csidh, stream)):
        pinned = {"A": csidh.action(start, key)}
        for root, x in ("alpha", alpha), ("1 / alpha", pow(alpha, -1, p)):
            yield Case(f"{name} from {root}", {"alpha": x, "exponents": key}, pinned=pinned)
    invalid = (
        ("1", 1, "Singular"),
        ("-alpha", p - alpha, "OtherOrbit"),
        ("p + alpha", p + alpha, "Unreduced"),
    )
    for name, x, flag in invalid:
        yield Case(name, {"alpha": x, "exponents": single(csidh, 0, 1)}, [flag], valid=False)
