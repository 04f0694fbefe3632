"""SQIsign 3.0."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.sqisign import bench, checks, crosscheck, library, rsp, table
from isokat.protocols.signatures import Signer
from isokat.protocols.sqisign import SQIsign

FAMILY = Family(
    table=table.TABLE,
    rules=crosscheck.SqisignRules,
    library=library.SqisignBinding,
    checks=Checks(checks.checks),
    encodings=None,
    identify=None,
    search=None,
    rsp=rsp.FORMAT,
    signer=Signer(SQIsign),
    readers=None,
    contests=bench.contests,
)
