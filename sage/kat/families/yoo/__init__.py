"""The rows of the table for the signature of Yoo et al."""

from isokat.kat.families.yoo import forgeries, layers, signatures
from isokat.kat.families.yoo.flags import FLAGS
from isokat.kat.families.yoo.operations import OPERATIONS
from isokat.kat.table import Family, Group, RandomGroup
from isokat.protocols.yoo import Yoo


def _groups(yoo: Yoo) -> list[Group | RandomGroup]:
    return [*layers.groups(yoo), *signatures.groups(yoo), *forgeries.groups(yoo)]


FAMILY = Family(
    lambda parameters, backend: Yoo(parameters, backend=backend), OPERATIONS, _groups, FLAGS
)
