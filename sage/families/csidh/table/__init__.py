"""CSIDH's table of operations."""

from isokat.families.csidh.table import actions, layers, validation, zeros
from isokat.families.csidh.table.flags import FLAGS
from isokat.families.csidh.table.operations import OPERATIONS
from isokat.families.csidh.table.samples import is_toy
from isokat.kat.table import Group, OperationTable, RandomGroup, pinned_to
from isokat.protocols.csidh import CSIDH


def _groups(csidh: CSIDH) -> list[Group | RandomGroup]:
    groups = [
        *layers.groups(csidh),
        *validation.groups(csidh),
        *actions.groups(csidh),
        *zeros.groups(csidh),
    ]
    return pinned_to("Sage's isogenies", ["action"] if is_toy(csidh) else [], groups)


TABLE = OperationTable(
    lambda parameters, backend: CSIDH(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
    may_refuse=lambda op, given: op in ("validate", "action") and given["A"] == 0,
)
