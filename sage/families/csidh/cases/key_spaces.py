"""The keys that a program takes: those that it declares, or else those that it may not refuse."""

from collections.abc import Sequence
from typing import Any

from isokat.base.randomness import Stream
from isokat.families.csidh.cases import groups, zeros
from isokat.families.csidh.cases.samples import neighbour, single, spoilt_curves
from isokat.families.csidh.flags import FLAGS
from isokat.kat.table import Group, OwnCases, RandomGroup, Values
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import read_key_space
from isokat.protocols.csidh import CSIDH

# Random and chosen keys stop at these exponents where the space allows, so that none takes long.
_RANDOM_REACH, _CHOSEN_REACH = 32, 24


class CsidhKeys:
    """A declared key space, as `isokat.kat.key_spaces.DeclaredKeys`."""

    def __init__(self, csidh: CSIDH, declared: Any) -> None:
        self._csidh, self.space = csidh, read_key_space(declared, len(csidh.parameters.primes))

    def holds(self, given: Values, encoding: Any) -> bool:
        if isinstance(key := given.get("exponents"), bytes):
            return len(key) == encoding.secret.length and encoding.secret.decode(key) in self.space
        return key is None or key in self.space

    def groups(self) -> list[Group | RandomGroup]:
        return groups(self._csidh, self.space.within(_RANDOM_REACH))

    def cases(self) -> OwnCases:
        csidh, space, stream = self._csidh, self.space, Stream("key space")
        other, least = neighbour(csidh), space.smallest()
        keys = [("its shortest key", least)]
        keys += [("a key at its bounds", space.draw(stream, _CHOSEN_REACH, extreme=True))]
        keys += [("a random key", space.draw(stream, _CHOSEN_REACH)) for _ in range(3)]
        if len(set(space.ranges)) > 1 and not space.batches:
            # This one is right even if the bounds are declared in the wrong order.
            keys.append(("a short step at every prime", [r[-1] for r in space.within(1).ranges]))
        for comment, key in keys:
            for A in csidh.parameters.start, other:
                yield "action", comment, {"A": A, "exponents": key}, ()
        for comment, A, flags in spoilt_curves(csidh, other):
            yield "action", f"its shortest key on {comment}", {"A": A, "exponents": least}, flags
        for case in () if single(csidh, 0, 1) in space else zeros.walks(csidh, least):
            yield "action", case.comment, case.inputs, case.flags


def key_policy(parameters: CsidhParameters, key: Sequence[int]) -> str | None:
    """Return why a program that declares no key space may refuse a key, if it may."""
    if any(abs(e) > bound for e, bound in zip(key, parameters.bounds, strict=True)):
        return FLAGS["LargeExponent"].may_refuse
    if key not in parameters.keys:
        return FLAGS["BatchBound"].may_refuse
    return None if any(key) else FLAGS["Parity"].may_refuse


def may_refuse(parameters: CsidhParameters, op: str, given: Values) -> bool:
    """Tell whether a correct program may refuse a valid input."""
    if op in ("validate", "action") and given["A"] == 0:
        return True
    return "exponents" in given and key_policy(parameters, given["exponents"]) is not None
