"""SIDH, which is broken."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.sidh import bench, checks, crosscheck, encodings, identify, table

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.SidhRules,
    library=None,
    checks=Checks(checks.checks, checks.notes, checks.curve_checks, checks.certificate),
    encodings=encodings.encodings,
    identify=identify.search,
    search=None,
    rsp=None,
    signer=None,
    readers=None,
    contests=bench.contests,
)
