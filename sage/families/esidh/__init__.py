"""Extended SIDH, which is broken."""

from isokat.families import Family, sidh
from isokat.families.esidh import cases, encodings, flags, operations, search
from isokat.kat.table import OperationTable
from isokat.protocols.sidh.esidh import ESIDH

FAMILY = Family(
    table=OperationTable(ESIDH, operations.OPERATIONS, cases.groups, flags.FLAGS),
    rules=sidh.FAMILY.rules,
    checks=sidh.FAMILY.checks,
    encodings=encodings.encodings,
    identify=sidh.FAMILY.identify,
    search=search.SEARCH,
    rsp=None,
    signer=None,
    readers=None,
    contests=None,
)
