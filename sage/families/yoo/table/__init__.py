"""The table of operations for the signature of Yoo et al."""

from functools import partial

from isokat.families.yoo.table import every_bit, forgeries, layers, near_misses, signatures, zeros
from isokat.families.yoo.table.flags import FLAGS
from isokat.families.yoo.table.operations import OPERATIONS
from isokat.kat.forgeries import with_twins
from isokat.kat.table import Group, OperationTable, RandomGroup
from isokat.protocols.yoo import Yoo


def _groups(yoo: Yoo) -> list[Group | RandomGroup]:
    parts = layers, signatures, forgeries, every_bit, zeros, near_misses
    groups, twins = [g for part in parts for g in part.groups(yoo)], partial(near_misses.twins, yoo)
    groups = with_twins(groups, "check_round", twins)
    return (
        with_twins(groups, "verify", twins) if forgeries.leaves_nothing_to_chance(yoo) else groups
    )


TABLE = OperationTable(
    lambda parameters, backend: Yoo(parameters, backend=backend), OPERATIONS, _groups, FLAGS
)
