"""CSURF and radical isogenies."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.csurf import checks, crosscheck, table

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.CsurfRules,
    library=None,
    checks=Checks(checks.checks, of_curve=checks.curve_checks),
    encodings=None,
    identify=None,
    search=None,
    rsp=None,
    signer=None,
    readers=None,
    contests=None,
)
