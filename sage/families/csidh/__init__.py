"""CSIDH, on the floor and on the surface."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.csidh import (
    bench,
    checks,
    circl,
    crosscheck,
    encodings,
    identify,
    library,
    search,
    table,
)

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.CsidhRules,
    library=library.CsidhBinding,
    checks=Checks(checks.checks, checks.notes, checks.curve_checks, checks.certificate),
    encodings=encodings.encodings,
    identify=identify.search,
    search=search.SEARCH,
    rsp=None,
    signer=None,
    readers=[circl],
    contests=bench.contests,
)
