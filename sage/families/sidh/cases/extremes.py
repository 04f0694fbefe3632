"""SIDH's secrets that are too large, and its keys with a zero byte at either end."""

from collections.abc import Iterator
from functools import lru_cache, partial

from isokat.base.randomness import Stream
from isokat.families.sidh.cases.samples import masked_secret
from isokat.kat.table import Case, Group, Values
from isokat.kat.zero_bytes import FLAG, with_zero_bytes, zero_byte_groups
from isokat.parameters.families.sidh import SIDES, other_side
from isokat.protocols.sidh import SIDH


def groups(sidh: SIDH) -> list[Group]:
    """Return the groups."""
    ops, comment = ("public_key", "shared_secret"), "keys and secrets with zero bytes"
    found = [Group(op, "secrets out of range", partial(_out_of_range, sidh, op)) for op in ops]
    return found + zero_byte_groups(sidh, "public_key validate shared_secret", comment, _zeros)


def _out_of_range(sidh: SIDH, op: str, stream: Stream) -> Iterator[Case]:
    for side in SIDES:
        own, secret = sidh.parameters.side(side), masked_secret(sidh, side, stream)
        given: Values = {"side": side}
        if op == "shared_secret":
            peer = masked_secret(sidh, other_side(side), stream)
            given = {**given, "public": sidh.public_key(other_side(side), peer)}
        yield Case(f"side {side}, in range", {**given, "secret": secret})
        for index, (ell, e) in enumerate(own.powers):
            beyond = secret[index] + 256 ** ((ell**e).bit_length() // 8 + 1)
            for name, n in (f"{ell}^{e}", ell**e), ("a byte too long", beyond):
                changed = {**given, "secret": [*secret[:index], n, *secret[index + 1 :]]}
                yield Case(f"n{ell} is {name}", changed, ["OutOfRange"], valid=False)


@lru_cache(maxsize=4)
def _zero_cases(sidh: SIDH) -> list[tuple[str, Case]]:
    size = sidh.parameters.field_bytes
    fixed = {side: masked_secret(sidh, side, Stream("zero bytes", side)) for side in SIDES}
    peer = sidh.public_key("a", fixed["a"])

    def public(side: str, stream: Stream) -> tuple[dict[str, bytes], list[int]]:
        key = sidh.public_key(side, secret := masked_secret(sidh, side, stream))
        return {"the key": key, "its first integer": key[:size]}, secret

    def shared(stream: Stream) -> tuple[dict[str, bytes], list[int]]:
        j = sidh.shared_secret("b", secret := masked_secret(sidh, "b", stream), peer)
        return {"j": j, "its real part": j[:size]}, secret

    found: list[tuple[str, str, Values]] = []
    for side, other in SIDES, SIDES[::-1]:
        for comment, secret in with_zero_bytes(sidh.parameters, side, partial(public, side)):
            key = {"public": sidh.public_key(side, secret)}
            found += [
                ("public_key", comment, {"side": side, "secret": secret}),
                ("validate", comment, {"side": side, **key}),
                ("shared_secret", comment, {"side": other, "secret": fixed[other], **key}),
            ]
    for comment, secret in with_zero_bytes(sidh.parameters, "shared", shared):
        sides = ("a", fixed["a"], sidh.public_key("b", secret)), ("b", secret, peer)
        for inputs in sides:
            given = dict(zip(("side", "secret", "public"), inputs, strict=True))
            found.append(("shared_secret", comment, given))
    return [(op, Case(comment, given, [FLAG])) for op, comment, given in found]


def _zeros(sidh: SIDH, op: str, stream: Stream) -> Iterator[Case]:
    return (case for its_op, case in _zero_cases(sidh) if its_op == op)
