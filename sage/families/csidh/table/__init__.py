"""CSIDH's rows of the table."""

from isokat.families.csidh.table import actions, layers, validation, zeros
from isokat.families.csidh.table.flags import CAUSES, FLAGS
from isokat.families.csidh.table.operations import OPERATIONS
from isokat.kat.table import Family, Group, RandomGroup
from isokat.protocols.csidh import CSIDH


def _groups(csidh: CSIDH) -> list[Group | RandomGroup]:
    return [
        *layers.groups(csidh),
        *validation.groups(csidh),
        *actions.groups(csidh),
        *zeros.groups(csidh),
    ]


FAMILY = Family(
    lambda parameters, backend: CSIDH(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
    CAUSES,
)
