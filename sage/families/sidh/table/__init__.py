"""SIDH's rows of the table, which serve eSIDH as they are."""

from isokat.families.sidh.table import exchanges, extremes, layers, validation
from isokat.families.sidh.table.flags import CAUSES, FLAGS
from isokat.families.sidh.table.operations import OPERATIONS
from isokat.kat.table import Family, Group, RandomGroup
from isokat.protocols.sidh import SIDH


def _groups(sidh: SIDH) -> list[Group | RandomGroup]:
    return [
        *layers.groups(sidh),
        *exchanges.groups(sidh),
        *validation.groups(sidh),
        *extremes.groups(sidh),
    ]


FAMILY = Family(
    lambda parameters, backend: SIDH(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
    CAUSES,
)
