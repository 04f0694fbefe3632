"""CSIDH, on the floor and on the surface."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.csidh import (
    bench,
    cases,
    checks,
    crosscheck,
    encodings,
    flags,
    identify,
    leaks,
    library,
    operations,
    readers,
    search,
)
from isokat.families.csidh.cases import key_spaces
from isokat.kat.table import OperationTable
from isokat.protocols.csidh import CSIDH

FAMILY = Family(
    table=OperationTable(
        CSIDH,
        operations.OPERATIONS,
        cases.groups,
        flags.FLAGS,
        may_refuse=key_spaces.may_refuse,
        key_spaces=key_spaces.CsidhKeys,
        repeated=("Singular", "MissingTorsion"),
    ),
    rules=crosscheck.CsidhRules,
    library=library.CsidhBinding,
    leaks=leaks.CsidhSecrets,
    checks=Checks(checks.checks, checks.notes, checks.curve_checks, checks.certificate),
    encodings=encodings.encodings,
    identify=identify.search,
    search=search.SEARCH,
    rsp=None,
    signer=None,
    readers=[readers],
    contests=bench.contests,
)
