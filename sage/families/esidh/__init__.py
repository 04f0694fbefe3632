"""Extended SIDH, which is broken."""

from isokat.families import Family, sidh
from isokat.families.esidh import encodings, search, table

FAMILY = Family(
    table=table.TABLE,
    rules=sidh.FAMILY.rules,
    library=None,
    checks=sidh.FAMILY.checks,
    encodings=encodings.encodings,
    identify=sidh.FAMILY.identify,
    search=search.SEARCH,
    rsp=None,
    signer=None,
    readers=None,
    contests=None,
)
