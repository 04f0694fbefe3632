"""SIDH's groups of test cases."""

from isokat.families.sidh.cases import exchanges, extremes, layers, validation
from isokat.families.sidh.cases.samples import TOY_LIMIT
from isokat.kat.table import Group, RandomGroup, pinned_to
from isokat.protocols.sidh import SIDH


def groups(sidh: SIDH) -> list[Group | RandomGroup]:
    """Return the groups."""
    found = [
        *layers.groups(sidh),
        *exchanges.groups(sidh),
        *validation.groups(sidh),
        *extremes.groups(sidh),
    ]
    is_toy = sidh.parameters.p < TOY_LIMIT
    return pinned_to("Sage's isogenies", ["public_key", "shared_secret"] if is_toy else [], found)
