"""The signature CSI-FiSh, simple and Merkle."""

from isokat.checks.steps import Checks
from isokat.families import Family
from isokat.families.csi_fish import cases, checks, crosscheck, flags, library, operations
from isokat.kat.table import OperationTable
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.signatures import Signer

FAMILY = Family(
    table=OperationTable(
        CSIFiSh, operations.OPERATIONS, cases.groups, flags.FLAGS, sent_once=flags.SENT_ONCE
    ),
    rules=crosscheck.CsiFishRules,
    library=library.CsiFishBinding,
    checks=Checks(checks.checks, checks.notes),
    encodings=None,
    identify=None,
    search=None,
    rsp=None,
    signer=Signer(CSIFiSh),
    readers=None,
    contests=None,
)
