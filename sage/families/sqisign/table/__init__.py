"""The table of operations for SQIsign."""

from isokat.families.sqisign.table import chains, forgeries, layers, signatures
from isokat.families.sqisign.table.flags import FLAGS
from isokat.families.sqisign.table.operations import OPERATIONS
from isokat.kat.table import Group, OperationTable, RandomGroup
from isokat.protocols.sqisign import SQIsign


def _groups(sqisign: SQIsign) -> list[Group | RandomGroup]:
    groups = [g for part in (layers, chains, signatures, forgeries) for g in part.groups(sqisign)]
    return [*groups, signatures.message_group(sqisign)]


TABLE = OperationTable(
    lambda parameters, backend: SQIsign(parameters, backend=backend),
    OPERATIONS,
    _groups,
    FLAGS,
    needs_sage=True,
)
