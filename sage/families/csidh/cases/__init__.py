"""CSIDH's groups of test cases."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from isokat.families.csidh.cases import actions, layers, restricted, validation, zeros
from isokat.families.csidh.cases.samples import is_toy
from isokat.families.csidh.flags import FLAGS
from isokat.kat.table import Group, RandomGroup, Values, pinned_to
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import KeySet, read_key_space
from isokat.protocols.csidh import CSIDH

# A declared space is cut off at this exponent, so that no random key takes long.
_REACH = 32

# These sets have the primes of csidh-512 and csidh-1024, whose files hold the long groups.
_REPEATED_PRIMES = ("ctidh-511", "ctidh-512", "ctidh-1024")
_LONG_GROUPS = (
    "each degree, from the curve and the twist",
    "one step at each prime, each way",
    "constant time: mcr",
    "constant time: onuki",
)


def groups(csidh: CSIDH, space: KeySet | None = None) -> list[Group | RandomGroup]:
    """Return the groups."""
    found = [
        *layers.groups(csidh),
        *validation.groups(csidh),
        *actions.groups(csidh, space),
        *zeros.groups(csidh),
        *actions.flagging_large(csidh, restricted.groups(csidh)),
    ]
    if csidh.parameters.name in _REPEATED_PRIMES:
        found = [
            replace(g, stored=False) if isinstance(g, Group) and g.comment in _LONG_GROUPS else g
            for g in found
        ]
    return pinned_to("Sage's isogenies", ["action"] if is_toy(csidh) else [], found)


def groups_in(csidh: CSIDH, declared_key_space: Any) -> list[Group | RandomGroup]:
    """Return the table's groups, with the random actions' keys uniform in a declared key space.

    Exponents beyond 32 are not drawn, unless the space has no smaller ones. None changes nothing.
    """
    if declared_key_space is None:
        return groups(csidh)
    space = read_key_space(declared_key_space, len(csidh.parameters.primes))
    return groups(csidh, space.within(_REACH))


def key_space_of(encoding_name: str) -> str | None:
    """Return the key space of a program that takes only some of the keys its bytes can state."""
    return encoding_name if encoding_name in ("mcr", "onuki", "dummy-free") else None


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
