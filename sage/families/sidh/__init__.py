"""SIDH, which is broken."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.sidh import (
    bench,
    cases,
    checks,
    crosscheck,
    encodings,
    flags,
    identify,
    operations,
)
from isokat.kat.table import OperationTable
from isokat.protocols.sidh import SIDH

FAMILY = Family(
    table=OperationTable(SIDH, operations.OPERATIONS, cases.groups, flags.FLAGS),
    rules=crosscheck.SidhRules,
    checks=Checks(checks.checks, checks.notes, checks.curve_checks, checks.certificate),
    encodings=encodings.encodings,
    identify=identify.search,
    search=None,
    rsp=None,
    signer=None,
    readers=None,
    contests=bench.contests,
)
