"""Diffie-Hellman on the x-line, with Smith's endomorphism."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.xline import bench, checks, crosscheck, identify, search, table

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.XLineRules,
    library=None,
    checks=Checks(checks.checks),
    encodings=None,
    identify=identify.search,
    search=search.SEARCH,
    rsp=None,
    signer=None,
    readers=None,
    contests=bench.contests,
)
