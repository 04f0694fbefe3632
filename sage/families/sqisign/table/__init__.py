"""The table of operations for SQIsign."""

from functools import partial

from isokat.families.sqisign.table import chains, forgeries, layers, near_misses, signatures
from isokat.families.sqisign.table.flags import FLAGS
from isokat.families.sqisign.table.operations import OPERATIONS
from isokat.kat.forgeries import with_twins
from isokat.kat.table import Group, OperationTable, RandomGroup
from isokat.protocols.sqisign import SQIsign


def _groups(sqisign: SQIsign) -> list[Group | RandomGroup]:
    groups = [g for part in (layers, chains, signatures, forgeries) for g in part.groups(sqisign)]
    groups += [signatures.message_group(sqisign), *near_misses.groups(sqisign)]
    return with_twins(groups, "verify", partial(near_misses.twins, sqisign))


TABLE = OperationTable(
    lambda parameters, backend: SQIsign(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
    needs_sage=True,
)
