"""The x-line's rows of the table."""

from isokat.families.xline.table import exchange, forerunners, layers, multiples
from isokat.families.xline.table.flags import CAUSES, FLAGS
from isokat.families.xline.table.operations import OPERATIONS
from isokat.kat.table import Family, Group, RandomGroup
from isokat.protocols.xline_dh import XLineDH


def _groups(dh: XLineDH) -> list[Group | RandomGroup]:
    parts = layers, multiples, exchange, forerunners
    return [*(group for part in parts for group in part.groups(dh)), *exchange.zero_byte_groups(dh)]


FAMILY = Family(
    lambda parameters, backend: XLineDH(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
    CAUSES,
)
