"""dCTIDH and hardened CTIDH."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.dctidh import (
    bench,
    cases,
    checks,
    crosscheck,
    encodings,
    flags,
    leaks,
    library,
    operations,
)
from isokat.kat.table import OperationTable
from isokat.protocols.dctidh import DCTIDH

FAMILY = Family(
    table=OperationTable(
        DCTIDH, operations.OPERATIONS, cases.groups, flags.FLAGS, sent_once=flags.SENT_ONCE
    ),
    rules=crosscheck.DctidhRules,
    library=library.DctidhBinding,
    leaks=leaks.DctidhSecrets,
    checks=Checks(checks.checks, checks.notes),
    encodings=encodings.encodings,
    identify=None,
    search=None,
    rsp=None,
    signer=None,
    readers=None,
    contests=bench.contests,
)
