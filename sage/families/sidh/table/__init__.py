"""SIDH's table of operations."""

from isokat.families.sidh.table import exchanges, extremes, layers, validation
from isokat.families.sidh.table.flags import FLAGS
from isokat.families.sidh.table.operations import OPERATIONS
from isokat.families.sidh.table.samples import TOY_LIMIT
from isokat.kat.table import Group, OperationTable, RandomGroup, pinned_to
from isokat.protocols.sidh import SIDH


def _groups(sidh: SIDH) -> list[Group | RandomGroup]:
    groups = [
        *layers.groups(sidh),
        *exchanges.groups(sidh),
        *validation.groups(sidh),
        *extremes.groups(sidh),
    ]
    is_toy = sidh.parameters.p < TOY_LIMIT
    return pinned_to("Sage's isogenies", ["public_key", "shared_secret"] if is_toy else [], groups)


TABLE = OperationTable(
    lambda parameters, backend: SIDH(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
)
