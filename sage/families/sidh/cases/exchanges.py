"""SIDH's public keys and shared secrets, for valid inputs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from isokat.base.randomness import Stream
from isokat.families.sidh.cases.samples import TOY_LIMIT, masked_secret
from isokat.kat.table import Case, Group, RandomGroup
from isokat.parameters.families.sidh import SIDES, Side, other_side
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.sidh.scheme import ALGORITHMS, SIDH


def groups(sidh: SIDH) -> list[Group | RandomGroup]:
    """Return the groups, simplest first."""
    found: list[Group | RandomGroup] = []
    for side in SIDES:
        found += [
            Group("public_key", f"side {side} at the edges", partial(_edge_keys, sidh, side)),
            RandomGroup("public_key", f"side {side} at random", partial(_keys, sidh, side), 4),
        ]
    for side in SIDES:
        found += [
            Group("shared_secret", f"side {side} at the edges", partial(_edges, sidh, side)),
            RandomGroup("shared_secret", f"side {side} at random", partial(_shared, sidh, side), 4),
        ]
    return [*found, Group("shared_secret", "kernels over (0, 0)", partial(_over_origin, sidh))]


def _edge_secrets(side: Side) -> Iterator[tuple[str, list[int], list[str]]]:
    """Yield a name, a secret and its flags. For a toy, every secret follows."""
    masks = [1 << order.bit_length() - 1 for order in side.orders]
    yield "0", [0 for _ in masks], ["Generators"]
    yield "1", [1 for _ in masks], ["Generators"]
    for index, (ell, _) in enumerate(side.powers):
        top = [mask // 2 * (k == index) for k, mask in enumerate(masks)]
        yield f"the top bit of n{ell} alone", top, ["LadderEdge"]
    yield "every bit of the mask", [mask - 1 for mask in masks], ["LadderEdge"]
    if side.order % 2:
        yield "the bit above the mask", masks, ["LadderEdge", "BeyondMask"]
        yield "the maximum", [order - 1 for order in side.orders], ["LadderEdge", "BeyondMask"]
    for secret in product(*map(range, side.orders)) if side.order < TOY_LIMIT else ():
        beyond = any(n >= mask for n, mask in zip(secret, masks, strict=True))
        yield "every key", list(secret), ["BeyondMask"] * beyond


def _edge_keys(sidh: SIDH, side: str, stream: Stream) -> Iterator[Case]:
    for name, secret, flags in _edge_secrets(sidh.parameters.side(side)):
        yield Case(name, {"side": side, "secret": secret}, flags)


def _keys(sidh: SIDH, side: str, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        yield Case("a random key", {"side": side, "secret": masked_secret(sidh, side, stream)})


def _exchanges(
    sidh: SIDH, side: str, secrets: Sequence[list[int]], others: Sequence[list[int]]
) -> Iterator[tuple[dict[str, object], dict[str, bytes]]]:
    """Yield one side's inputs, and the shared secret as the other side computes it."""
    other = other_side(side)
    publics = sidh.public_keys(other, others)
    shared = sidh.shared_secrets(other, zip(others, sidh.public_keys(side, secrets), strict=True))
    for secret, public, j in zip(secrets, publics, shared, strict=True):
        yield {"side": side, "secret": secret, "public": public}, {"shared": j}


def _edges(sidh: SIDH, side: str, stream: Stream) -> Iterator[Case]:
    own = sidh.parameters.side(side)
    edges = list(_edge_secrets(own))
    others = [masked_secret(sidh, other_side(side), stream)] * len(edges)
    exchanges = _exchanges(sidh, side, [secret for _, secret, _ in edges], others)
    for (name, _, flags), (given, shared) in zip(edges, exchanges, strict=True):
        yield Case(name, given, flags, pinned=shared)
    if len(own.powers) > 1:
        yield from _by_each_algorithm(sidh, side, others[0], stream)


def _by_each_algorithm(sidh: SIDH, side: str, other: list[int], stream: Stream) -> Iterator[Case]:
    """The slides' recipe takes the last key, and gives another one, which is not meant."""
    keys = [edge for edge in _edge_secrets(sidh.parameters.side(side)) if edge[0] != "every key"]
    keys += [("a random key", masked_secret(sidh, side, stream), []) for _ in range(3)]
    keys.append(("n3 prime to 5, and n5 to 3", [2, 2], []))
    exchanges = _exchanges(sidh, side, [secret for _, secret, _ in keys], [other] * len(keys))
    for (name, _, flags), (given, shared) in zip(keys, exchanges, strict=True):
        for algorithm in ALGORITHMS:
            named = given | {"algorithm": algorithm}
            yield Case(f"{name}, {algorithm}", named, [*flags, "Algorithm"], pinned=shared)


def _shared(sidh: SIDH, side: str, streams: Sequence[Stream]) -> Iterator[Case]:
    secrets = [masked_secret(sidh, side, stream) for stream in streams]
    others = [masked_secret(sidh, other_side(side), stream) for stream in streams]
    for given, shared in _exchanges(sidh, side, secrets, others):
        yield Case("a random exchange", given, ["Exchange"], pinned=shared)


def _over_origin(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    """Exchange P and Q in a key, so that an even scalar gives a kernel over (0, 0)."""
    public = sidh.public_key("b", masked_secret(sidh, "b", stream))
    P, Q, D = decode_public(public, sidh.parameters)
    given = {"side": "a", "public": encode_elements((Q, P, D), sidh.parameters)}
    for n in 0, 2:
        yield Case(f"P and Q exchanged, n = {n}", given | {"secret": [n]}, ["OverOrigin"])
