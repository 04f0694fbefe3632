"""Extended SIDH's operations: those of SIDH, and the slides' recipe for CRT keys."""

from isokat.families.sidh import operations as sidh
from isokat.kat.table import Operation, Values
from isokat.kat.wire import INTEGER, list_of
from isokat.protocols.sidh.esidh import ESIDH


def _crt_key(esidh: ESIDH, n3: int, n5: int) -> Values:
    key = esidh.crt_key(n3, n5)
    return {"secret": key.secret, "n35": key.n35}


OPERATIONS = (
    *sidh.OPERATIONS,
    Operation(
        "crt_key",
        {"n3": INTEGER, "n5": INTEGER},
        {"secret": list_of(INTEGER), "n35": INTEGER},
        _crt_key,
    ),
)
