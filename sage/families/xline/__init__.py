"""Diffie-Hellman on the x-line, with Smith's endomorphism."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.xline import (
    bench,
    cases,
    checks,
    crosscheck,
    flags,
    identify,
    operations,
    search,
)
from isokat.kat.table import OperationTable
from isokat.protocols.xline import XLineDH

FAMILY = Family(
    table=OperationTable(XLineDH, operations.OPERATIONS, cases.groups, flags.FLAGS),
    rules=crosscheck.XLineRules,
    checks=Checks(checks.checks),
    encodings=None,
    identify=identify.search,
    search=search.SEARCH,
    rsp=None,
    signer=None,
    readers=None,
    contests=bench.contests,
)
