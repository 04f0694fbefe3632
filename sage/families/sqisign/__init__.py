"""SQIsign 3.0."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.sqisign import (
    bench,
    cases,
    checks,
    crosscheck,
    flags,
    identify,
    library,
    operations,
    rsp,
)
from isokat.kat import forgeries
from isokat.kat.table import OperationTable
from isokat.protocols.signatures import Signer
from isokat.protocols.sqisign import SQIsign

FAMILY = Family(
    table=OperationTable(
        SQIsign,
        operations.OPERATIONS,
        cases.groups,
        flags.FLAGS,
        sent_once=forgeries.SENT_ONCE,
    ),
    rules=crosscheck.SqisignRules,
    library=library.SqisignBinding,
    checks=Checks(checks.checks),
    encodings=None,
    identify=identify.search,
    search=None,
    rsp=rsp.FORMAT,
    signer=Signer(SQIsign),
    readers=None,
    contests=bench.contests,
)
