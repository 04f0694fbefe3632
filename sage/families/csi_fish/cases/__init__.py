"""CSI-FiSh's groups of test cases, and the honest cases among them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from isokat.base.randomness import Stream
from isokat.families.csi_fish.cases import forgeries, near_misses
from isokat.families.csi_fish.cases.samples import (
    is_small,
    is_toy,
    sample,
    seed_bytes,
    signed,
    slow,
    special_messages,
)
from isokat.families.csi_fish.operations import format_of
from isokat.kat import zero_bytes
from isokat.kat.forgeries import LONG_MESSAGE, with_twins
from isokat.kat.messages import long_message
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import DIGEST_BYTES, NODE_BYTES, SEED_BYTES, expand


def _draws(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    form = format_of(fish)
    size, h = form.response_bytes, form.h

    def is_rejected(seed: bytes) -> bool:
        return int.from_bytes(expand(seed + b"\0", size), "big") % (1 << h.bit_length()) >= h

    seeds = (stream.take(SEED_BYTES) for _ in count())
    for seed in bytes(SEED_BYTES), next(seeds), next(seeds), next(filter(is_rejected, seeds)):
        yield Case("a seed", {"seed": seed}, ["Rejection"] * is_rejected(seed))
    seed = next(seed for seed in seeds if form.draw(seed) % 256 == 0)
    yield Case("n ends with 00", {"seed": seed}, [zero_bytes.FLAG])
    yield Case("a short seed", {"seed": seed[1:]}, ["WrongLength"], valid=False)


def _digests(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    known = sample(fish)
    given = {"message": known.message, "commitments": known.commitments}
    yield Case("the digest begins with 00", given, [zero_bytes.FLAG])
    small = {"commitments": list(range(fish.parameters.t))}
    yield Case("an empty message, and short integers", small | {"message": b""})
    yield Case("a message longer than SHAKE's rate", small | {"message": stream.take(200)})


def _challenges(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    known = sample(fish)
    digest = format_of(fish).digest(known.message, known.commitments)
    yield Case("the digest begins with 00", {"digest": digest}, [zero_bytes.FLAG])
    digest = stream.take(DIGEST_BYTES - 1)
    yield Case("the digest ends with 00", {"digest": digest + b"\0"}, [zero_bytes.FLAG])
    yield Case("a short digest", {"digest": digest}, ["WrongLength"], valid=False)


def _nodes(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    first_leaf = fish.parameters.curves - 1
    for position in sorted({0, 1, first_leaf - 1, first_leaf, 2 * first_leaf}):
        size = 2 * NODE_BYTES if position < first_leaf else format_of(fish).curve_bytes
        given = {"position": position, "key": stream.take(SEED_BYTES), "content": stream.take(size)}
        yield Case(f"node {position}", given)


def _openings(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    last = fish.parameters.curves - 1
    yield Case("the first curve", {"indices": [0]})
    yield Case("two siblings", {"indices": [last, last - 1]})
    yield Case("a repeated index", {"indices": [1, last, 1]})
    yield Case("a signature's", {"indices": [c.curve for c in sample(fish).challenges]})


def _class_actions(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    h, p = fish.class_number, fish.parameters.p
    [A] = fish.actions([(0, 1)])
    yield Case("n = 1", {"A": 0, "n": 1}, ["SingleStep"])
    yield Case("n = h - 1 gives the twist", {"A": 0, "n": h - 1}, pinned={"A": p - A})
    yield Case("n = 0", {"A": A, "n": 0}, pinned={"A": A})
    for n in range(2, h - 1) if is_toy(fish) else ():
        yield Case(f"n = {n}", {"A": 0, "n": n})
    for flag, wrong in ("Unreduced", A + p), ("Singular", 2), ("Ordinary", 1):
        yield Case(f"the curve is {flag.lower()}", {"A": wrong, "n": 1}, [flag], valid=False)


def _random_actions(fish: CSIFiSh, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        [A] = fish.actions([(0, stream.below(fish.class_number))])
        yield Case("a random class", {"A": A, "n": stream.below(fish.class_number)})


def _keys(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    seed = sample(fish).seed
    yield Case("the key of the signatures", {"seed": seed}, slow(fish))
    yield Case("a short seed", {"seed": seed[:-1]}, ["WrongLength"], valid=False)


def _random_keys(fish: CSIFiSh, streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random seed", {"seed": s.take(seed_bytes(fish))}, slow(fish)) for s in streams)


def _signatures(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    known = sample(fish)
    yield (honest := _signing(fish, "the digest begins with 00", known.message, zero_bytes.FLAG))
    given = dict(honest.inputs)
    yield Case("a short secret", given | {"secret": known.secret[:15]}, ["WrongLength"], False)
    if is_toy(fish):
        yield Case("an empty message", given | {"message": b""})
        yield Case("a long message", given | {"message": stream.take(200)})
        yield Case("a short seed", given | {"seed": known.coins[:-1]}, ["WrongLength"], False)
        if fish.parameters.is_merkle:
            damaged = known.secret[:-1] + bytes([known.secret[-1] ^ 1])
            yield Case("a damaged leaf", given | {"secret": damaged}, ["DamagedKey"], False)


def _signing(fish: CSIFiSh, comment: str, message: bytes, flag: str) -> Case:
    known = sample(fish)
    given = {"secret": known.secret, "message": message, "seed": known.coins}
    pinned = {"signature": signed(fish, message, known.commitments)}
    return Case(comment, given, [flag, *slow(fish)], pinned=pinned)


def _messages(fish: CSIFiSh, op: str, stream: Stream) -> Iterator[Case]:
    for comment, message in special_messages(stream).items():
        case = _signing(fish, comment, message, "MessageLength")
        signed_message = {"public": sample(fish).public, "message": message, **case.pinned}
        yield case if op == "sign" else Case(comment, signed_message, case.flags)


def _long_message(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    message = long_message(stream)
    yield _signing(fish, f"a message of {len(message)} bytes", message, LONG_MESSAGE)


def _random_signatures(fish: CSIFiSh, op: str, streams: Sequence[Stream]) -> Iterator[Case]:
    """A full-size key takes long to make, so there the sample's serves them all."""
    for stream in streams:
        secret, public = (
            fish.keygen(stream.take(seed_bytes(fish))) if is_toy(fish) else sample(fish)[1:3]
        )
        message, seed = stream.take(stream.below(64)), stream.take(SEED_BYTES * fish.parameters.t)
        if op == "sign":
            given = {"secret": secret, "message": message, "seed": seed}
        else:
            given = {"public": public, "message": message}
            given["signature"] = fish.sign(secret, message, seed)
        yield Case("a random signature", given, slow(fish))


def groups(fish: CSIFiSh) -> list[Group | RandomGroup]:
    """At full size, random keys and signatures are made only when a count is asked for."""
    many, chunk = (6, 16) if is_toy(fish) else (0, 1)
    tree = [
        Group("node", "inner nodes and leaves", partial(_nodes, fish)),
        Group("opening", "the nodes that a signature holds", partial(_openings, fish)),
    ]
    found: list[Group | RandomGroup] = [
        Group("draw", "from a seed to a class", partial(_draws, fish)),
        Group("digest", "the hash of message and commitments", partial(_digests, fish)),
        Group("challenges", "from a digest to indices and signs", partial(_challenges, fish)),
        *(tree if fish.parameters.is_merkle else ()),
        Group("class_action", "chosen classes and curves", partial(_class_actions, fish)),
        RandomGroup("class_action", "random classes", partial(_random_actions, fish), 2),
        Group("keygen", "chosen keys", partial(_keys, fish)),
        RandomGroup("keygen", "random keys", partial(_random_keys, fish), many, chunk),
        Group("sign", "chosen signatures", partial(_signatures, fish)),
        *(
            RandomGroup(op, "random signatures", partial(_random_signatures, fish, op), many, chunk)
            for op in ("sign", "verify")
        ),
        *forgeries.groups(fish),
        *(
            Group(op, "awkward messages", partial(_messages, fish, op), stored=is_small(fish))
            for op in ("sign", "verify")
        ),
        Group("sign", "a long message", partial(_long_message, fish), stored=is_small(fish)),
        *near_misses.groups(fish),
    ]
    return with_twins(found, "verify", partial(near_misses.twins, fish))
