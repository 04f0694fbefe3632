"""The table of operations for the signature of Yoo et al."""

from isokat.families.yoo.table import every_bit, forgeries, layers, signatures, zeros
from isokat.families.yoo.table.flags import FLAGS
from isokat.families.yoo.table.operations import OPERATIONS
from isokat.kat.table import Group, OperationTable, RandomGroup
from isokat.protocols.yoo import Yoo


def _groups(yoo: Yoo) -> list[Group | RandomGroup]:
    return [
        g for part in (layers, signatures, forgeries, every_bit, zeros) for g in part.groups(yoo)
    ]


TABLE = OperationTable(
    lambda parameters, backend: Yoo(parameters, backend=backend), OPERATIONS, _groups, FLAGS
)
