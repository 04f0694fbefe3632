"""Compressed SIKE, which is broken."""

from isokat.families import Family, sidh
from isokat.families.sike.library import KemBinding
from isokat.families.sike_compressed import (
    cases,
    crosscheck,
    flags,
    identify,
    leaks,
    operations,
    rsp,
)
from isokat.kat.table import OperationTable
from isokat.protocols.sike import SIKE

FAMILY = Family(
    table=OperationTable(SIKE, operations.OPERATIONS, cases.groups, flags.FLAGS),
    rules=crosscheck.CompressedSikeRules,
    library=KemBinding,
    leaks=leaks.CompressedSikeSecrets,
    checks=sidh.FAMILY.checks,
    encodings=None,
    identify=identify.search,
    search=None,
    rsp=rsp.FORMAT,
    signer=None,
    readers=None,
    contests=None,
)
