"""CSURF and radical isogenies."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.csurf import cases, checks, crosscheck, flags, operations
from isokat.kat.table import OperationTable
from isokat.protocols.csidh.csurf import CSURF

FAMILY = Family(
    table=OperationTable(CSURF, operations.OPERATIONS, cases.groups, flags.FLAGS),
    rules=crosscheck.CsurfRules,
    checks=Checks(checks.checks, of_curve=checks.curve_checks),
    encodings=None,
    identify=None,
    search=None,
    rsp=None,
    signer=None,
    readers=None,
    contests=None,
)
