"""Public keys that SIDH must refuse, each beside a valid one."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from isokat.base.randomness import Stream
from isokat.families.sidh.cases.samples import combination, masked_secret, random_element, some_key
from isokat.fields.encoding import Pair
from isokat.kat.layers import line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import PAIR
from isokat.parameters.families.sidh import SIDES, other_side
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import encode_elements

Spoilt = tuple[str, bytes, str]
"""A comment, the bytes, and the flag."""

# By p and the order: a true basis on an ordinary curve. They were found by trying each curve in
# turn, which is possible at toy size alone.
ORDINARY_BASES: Mapping[tuple[int, int], tuple[Pair, ...]] = {
    (431, 16): ((267, 286), (107, 362), (13, 212)),
    (10799, 16): ((7697, 3377), (3288, 851), (4079, 780)),
}


def groups(sidh: SIDH) -> list[Group | RandomGroup]:
    """Return the groups."""
    return [
        Group(op, f"damaged keys of side {side}", partial(_cases, sidh, op, side))
        for op in ("validate", "shared_secret")
        for side in SIDES
    ]


def spoilt_keys(sidh: SIDH, side: str, stream: Stream) -> tuple[bytes, list[Spoilt]]:
    """Return a valid public key of that side, and invalid ones that are made from it."""
    A, basis = some_key(sidh, side, stream)
    valid = encode_elements(basis, sidh.parameters)
    found = [
        ("no bytes", b"", "WrongLength"),
        ("one byte short", valid[:-1], "WrongLength"),
        ("a zero byte more", valid + b"\0", "WrongLength"),
    ]
    for comment, xs, flag in (*_coordinates(sidh, basis), *_non_bases(sidh, side, A, basis)):
        if None not in xs:
            found.append((comment, encode_elements(xs, sidh.parameters), flag))
    # At toy size, these may be valid by chance.
    for comment, xs, flag in _other_curves(sidh, A, basis, stream):
        is_usable = None not in xs and (0, 0) not in xs
        if is_usable and not sidh.validate(side, key := encode_elements(xs, sidh.parameters)):
            found.append((comment, key, flag))
    order = sidh.parameters.side(other_side(side)).order
    if ordinary := ORDINARY_BASES.get((sidh.parameters.p, order)):
        key = encode_elements(ordinary, sidh.parameters)
        found.append(("a true basis on an ordinary curve", key, "Ordinary"))
    other = sidh.parameters.side(side).basis
    found.append(("the other side's order", encode_elements(other, sidh.parameters), "WrongOrder"))
    return valid, found


def _coordinates(sidh: SIDH, basis: tuple[Pair, ...]) -> Iterator[tuple[str, list[Any], str]]:
    p, limit = sidh.parameters.p, 256**sidh.parameters.field_bytes
    for index, name in enumerate(("x(P)", "x(Q)", "x(P - Q)")):
        yield f"{name} = 0", [*basis[:index], (0, 0), *basis[index + 1 :]], "ZeroPoint"
    (first, second), Q, (fifth, sixth) = basis
    first, sixth = (c + p if c + p < limit else p for c in (first, sixth))
    yield "the first coordinate unreduced", [(first, second), *basis[1:]], "Unreduced"
    yield "the last coordinate unreduced", [basis[0], Q, (fifth, sixth)], "Unreduced"


def _non_bases(
    sidh: SIDH, side: str, A: Pair, basis: tuple[Pair, ...]
) -> Iterator[tuple[str, list[Any], str]]:
    """Yield triples on the key's own curve."""
    for ell, _ in sidh.parameters.side(other_side(side)).powers:
        P, multiples = basis[0], [line_of(sidh, PAIR).ladder(A, ell, x) for x in basis]
        ell_Q, P_plus_ell_Q = multiples[1], combination(sidh, basis, ell)
        yield f"Q replaced by P + [{ell}]Q", [P, P_plus_ell_Q, ell_Q], "Dependent"
        yield f"Q replaced by [-{ell}]Q", [P, ell_Q, P_plus_ell_Q], "WrongOrder"
        yield f"all points times {ell}", multiples, "WrongOrder"


def _other_curves(
    sidh: SIDH, own: Pair, basis: tuple[Pair, ...], stream: Stream
) -> Iterator[tuple[str, list[Any], str]]:
    yield "halves swapped", [x[::-1] for x in basis], "SwappedHalves"
    p, line = sidh.parameters.p, line_of(sidh, PAIR)
    for comment, A in ("A = 2", (2, 0)), ("A = -2", (p - 2, 0)):
        x = random_element(sidh, stream)
        yield comment, [line.ladder(A, m, x) for m in (3, 1, 2)], "Singular"
    while True:
        A, x = random_element(sidh, stream), random_element(sidh, stream)
        if line.ladder(A, p + 1, x) and line.ladder(A, p - 1, x):  # which proves it ordinary
            yield "a random curve", [line.ladder(A, m, x) for m in (3, 1, 2)], "Ordinary"
            break
    while line.ladder(own, p + 1, x) is None:
        x = random_element(sidh, stream)
    yield "the key's curve, twisted", [line.ladder(own, m, x) for m in (3, 1, 2)], "WrongTwist"


def _cases(sidh: SIDH, op: str, side: str, stream: Stream) -> Iterator[Case]:
    given: dict[str, Any] = {"side": side}
    if op == "shared_secret":
        receiver = other_side(side)
        given = {"side": receiver, "secret": masked_secret(sidh, receiver, stream)}
    valid, spoilt = spoilt_keys(sidh, side, stream)
    yield Case("the valid key", given | {"public": valid})
    for comment, public, flag in spoilt:
        yield Case(comment, given | {"public": public}, [flag], valid=False)
