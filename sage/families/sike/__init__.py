"""SIKE, which is broken."""

from isokat.families import Family, sidh
from isokat.families.sike import crosscheck, identify, library, rsp, table

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.SikeRules,
    library=library.KemBinding,
    checks=sidh.FAMILY.checks,
    encodings=sidh.FAMILY.encodings,
    identify=identify.search,
    search=None,
    rsp=rsp.FORMAT,
    signer=None,
    readers=None,
    contests=None,
)
