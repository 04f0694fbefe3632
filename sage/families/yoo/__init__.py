"""The signature of Yoo et al., which is broken."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.sidh.checks import notes
from isokat.families.yoo import (
    bench,
    cases,
    checks,
    crosscheck,
    flags,
    identify,
    library,
    operations,
)
from isokat.kat import forgeries
from isokat.kat.table import OperationTable
from isokat.protocols.signatures import Signer
from isokat.protocols.yoo import Yoo

FAMILY = Family(
    table=OperationTable(
        Yoo, operations.OPERATIONS, cases.groups, flags.FLAGS, sent_once=forgeries.SENT_ONCE
    ),
    rules=crosscheck.YooRules,
    library=library.YooBinding,
    checks=Checks(checks.checks, notes),
    encodings=None,
    identify=identify.search,
    search=None,
    rsp=None,
    signer=Signer(
        Yoo, ("rounds", "jobs", "batched", "compressed", "progress"), ("compress", "decompress")
    ),
    readers=None,
    contests=bench.contests,
)
