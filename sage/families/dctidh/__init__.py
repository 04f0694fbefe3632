"""dCTIDH and hardened CTIDH."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.dctidh import bench, checks, crosscheck, encodings, library, table

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.DctidhRules,
    library=library.DctidhBinding,
    checks=Checks(checks.checks, checks.notes),
    encodings=encodings.encodings,
    identify=None,
    search=None,
    rsp=None,
    signer=None,
    readers=None,
    contests=bench.contests,
)
