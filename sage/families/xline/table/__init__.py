"""The x-line's table of operations."""

from isokat.families.xline.table import exchange, forerunners, layers, multiples
from isokat.families.xline.table.flags import FLAGS
from isokat.families.xline.table.operations import OPERATIONS
from isokat.kat.table import Group, OperationTable, RandomGroup, pinned_to
from isokat.protocols.xline import XLineDH


def _groups(dh: XLineDH) -> list[Group | RandomGroup]:
    parts = layers, multiples, exchange, forerunners
    groups = [group for part in parts for group in part.groups(dh)]
    ops = ["ladder", "endo", "chain"] if dh.parameters.name == "chs-127" else []
    return pinned_to("Sage's points", ops, [*groups, *exchange.zero_byte_groups(dh)])


TABLE = OperationTable(
    lambda parameters, backend: XLineDH(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
)
