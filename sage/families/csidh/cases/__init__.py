"""CSIDH's groups of test cases."""

from dataclasses import replace

from isokat.families.csidh.cases import actions, layers, restricted, validation, zeros
from isokat.families.csidh.cases.samples import is_toy
from isokat.kat.table import Group, RandomGroup, pinned_to
from isokat.parameters.key_spaces import KeySet
from isokat.protocols.csidh import CSIDH

# These sets have the primes of csidh-512 and csidh-1024, whose files hold the long groups.
_REPEATED_PRIMES = ("ctidh-511", "ctidh-512", "ctidh-1024")
_LONG_GROUPS = (
    "each degree, from the curve and the twist",
    "one step at each prime, each way",
    "two steps at one prime",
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
