"""The cases of the layers below the chain, and of the hash."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.randomness import Stream
from isokat.families.sqisign.cases.samples import MESSAGE, sample_of
from isokat.fields.encoding import Pair
from isokat.kat.layers import field_groups
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import PAIR
from isokat.protocols.sqisign import SQIsign

SHAKE_RATE = 136


def _element(sqisign: SQIsign, stream: Stream) -> Pair:
    return stream.below(sqisign.parameters.p), stream.below(sqisign.parameters.p)


def _roots(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    p = sqisign.parameters.p
    for a in 0, 1, 2, 3, 4, -1, -2, -3, -4:
        yield Case(str(a), {"a": (a % p, 0)}, ["RealOrImaginary"])
    for b in 1, 2, -1, -2:
        yield Case(f"{b} i", {"a": (0, b % p)}, ["RealOrImaginary"])


def _random_roots(sqisign: SQIsign, streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a square", {"a": sqisign.line.square(_element(sqisign, s))}) for s in streams)


def _random_differences(sqisign: SQIsign, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        A, x = _element(sqisign, stream), _element(sqisign, stream)
        other = sqisign.line.ladder(A, 2 + stream.below(2**32), x)
        yield Case("two points of a curve or its twist", {"A": A, "x1": x, "x2": other})


def _bases(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    sample, parameters = sample_of(sqisign), sqisign.parameters
    orders = parameters.challenge_bits + 2, parameters.response_bits + 2, parameters.f
    for model in sample.models(sample.image)[:3]:
        A, hint = model.A, sample.signer.hint(model.A)
        for n in orders:
            yield Case(f"the signer's hint {hint}, order 2^{n}", {"A": A, "n": n, "hint": hint})
        given = {"A": A, "n": orders[1]}
        yield Case("a large index", given | {"hint": sample.other_hint(A)}, ["OtherHint"])
        yield Case("the index 0", given | {"hint": hint % 2}, ["HintZero"])
        if hint % 2 == 0:
            flagged = next(other for other in sample.hints(A) if other % 2)
            yield Case("the flag 1 on a non-square", given | {"hint": flagged}, ["HintFlag"])
    for n, hint in zip(orders, (0, 255, 2), strict=True):
        yield Case(f"A = 0, order 2^{n}", {"A": (0, 0), "n": n, "hint": hint}, ["BaseCurve"])


def _random_null_points(sqisign: SQIsign, streams: Sequence[Stream]) -> Iterator[Case]:
    return (
        Case("a null point", {"null": [_element(sqisign, s), _element(sqisign, s)]})
        for s in streams
    )


def _null_points(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    for a in 2, 3, 5:
        yield Case(f"({a} : 1), with ties", {"null": [(a, 0), (1, 0)]}, ["RealOrImaginary"])


def _challenges(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    sample, top = sample_of(sqisign), 2 ** (sqisign.parameters.challenge_bits - 1)
    A, hint = sample.claim[:2]
    for comment, c in ("0", 0), ("1", 1), ("the top bit", top), ("all ones", 2 * top - 1):
        yield Case(f"c is {comment}", {"A": A, "hint": hint, "c": c}, ["Extreme"])
    given = {"A": A, "hint": hint, "c": sample.claim.c}
    yield Case("A = 0", given | {"A": (0, 0)}, ["BaseCurve"])
    yield Case("a large index", given | {"hint": sample.other_hint(A)}, ["OtherHint"])
    for comment, kind in ("on the twist", (False, False)), ("a square", (True, True)):
        unusable = given | {"hint": next(sample.hints(A, *kind))}
        yield Case(f"the hint's seed is {comment}", unusable, ["Hint"], valid=False)


def _random_challenges(sqisign: SQIsign, streams: Sequence[Stream]) -> Iterator[Case]:
    (A, hint), bound = sample_of(sqisign).claim[:2], 2**sqisign.parameters.challenge_bits
    return (Case("a challenge", {"A": A, "hint": hint, "c": s.below(bound)}) for s in streams)


def filling_length(sqisign: SQIsign) -> int:
    """Return the length of a message with which the hash's input ends a block."""
    parameters = sqisign.parameters
    return -(3 + parameters.public_bytes + 2 * parameters.field_bytes) % SHAKE_RATE


def _hashes(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    public, filling = sample_of(sqisign).key.public, filling_length(sqisign)
    for length in 0, filling - 1, filling, filling + 1:
        given = {"public": public, "A": _element(sqisign, stream), "message": stream.take(length)}
        yield Case(f"a message of {length} bytes", given, ["MessageLength"])
    yield Case("A = 0", {"public": public, "A": (0, 0), "message": MESSAGE})


def groups(sqisign: SQIsign) -> list[Group | RandomGroup]:
    """An inner function's unchecked precondition has no case; `verify` has those."""
    fields = field_groups(sqisign, PAIR)
    return [
        *(group for group in fields if group.op != "field_sqrt"),
        Group("square_root", "small squares", partial(_roots, sqisign)),
        RandomGroup("square_root", "at random", partial(_random_roots, sqisign), 12),
        RandomGroup("difference", "at random", partial(_random_differences, sqisign), 12),
        Group("basis", "from a hint", partial(_bases, sqisign)),
        Group("canonical_model", "curves over F_p", partial(_null_points, sqisign)),
        RandomGroup("canonical_model", "at random", partial(_random_null_points, sqisign), 12),
        Group("challenge_curve", "chosen challenges", partial(_challenges, sqisign)),
        RandomGroup("challenge_curve", "at random", partial(_random_challenges, sqisign), 4),
        Group("challenge_hash", "chosen lengths", partial(_hashes, sqisign)),
    ]
