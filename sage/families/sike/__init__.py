"""SIKE, which is broken."""

from isokat.families import Family, sidh
from isokat.families.sike import cases, crosscheck, flags, identify, leaks, library, operations, rsp
from isokat.kat.table import OperationTable
from isokat.protocols.sike import SIKE

FAMILY = Family(
    table=OperationTable(SIKE, operations.OPERATIONS, cases.groups, flags.FLAGS),
    rules=crosscheck.SikeRules,
    library=library.KemBinding,
    leaks=leaks.SikeSecrets,
    checks=sidh.FAMILY.checks,
    encodings=sidh.FAMILY.encodings,
    identify=identify.search,
    search=None,
    rsp=rsp.FORMAT,
    signer=None,
    readers=None,
    contests=None,
)
