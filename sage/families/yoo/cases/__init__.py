"""The signature's groups of test cases."""

from functools import partial

from isokat.families.yoo.cases import every_bit, forgeries, layers, near_misses, signatures, zeros
from isokat.kat.forgeries import with_twins
from isokat.kat.table import Group, RandomGroup
from isokat.protocols.yoo import Yoo


def groups(yoo: Yoo) -> list[Group | RandomGroup]:
    """Return the groups."""
    parts = layers, signatures, forgeries, every_bit, zeros, near_misses
    found, twins = [g for part in parts for g in part.groups(yoo)], partial(near_misses.twins, yoo)
    found = with_twins(found, "check_round", twins)
    return with_twins(found, "verify", twins) if forgeries.leaves_nothing_to_chance(yoo) else found
