"""Compressed SIKE, which is broken."""

from isokat.families import Family, sidh
from isokat.families.sike.library import KemBinding
from isokat.families.sike_compressed import crosscheck, identify, rsp, table

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.CompressedSikeRules,
    library=KemBinding,
    checks=sidh.FAMILY.checks,
    encodings=None,
    identify=identify.search,
    search=None,
    rsp=rsp.FORMAT,
    signer=None,
    readers=None,
    contests=None,
)
