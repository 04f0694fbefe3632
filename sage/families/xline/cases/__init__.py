"""The x-line's groups of test cases."""

from isokat.families.xline.cases import exchange, forerunners, layers, multiples
from isokat.kat.table import Group, RandomGroup, pinned_to
from isokat.protocols.xline import XLineDH


def groups(dh: XLineDH) -> list[Group | RandomGroup]:
    """Return the groups."""
    parts = layers, multiples, exchange, forerunners
    found = [group for part in parts for group in part.groups(dh)]
    ops = ["ladder", "endo", "chain"] if dh.parameters.name == "chs-127" else []
    return pinned_to("Sage's points", ops, found)
