"""dCTIDH's operations, from the lowest layer up."""

from isokat.base.errors import RefusedError
from isokat.families.dctidh import trace
from isokat.fields.encoding import require_reduced
from isokat.kat import layers
from isokat.kat.operations import by_method, verdict
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BYTES, INTEGER, SMALL_INTEGER, TEXT, list_of
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.backend import seeded_action

_SECRET, _PUBLIC, _SIGNS = {"secret": BYTES}, {"public": BYTES}, {"signs": TEXT}


def _seed_points(dctidh: DCTIDH, A: int, u: int) -> Values:
    p = dctidh.parameters.p
    layers.require_curve(dctidh, A)
    require_reduced(u, p, "u")
    if u in (0, 1, p - 1):
        raise RefusedError("bad seed: Elligator needs u other than 0, 1 and -1")
    plus, minus = seeded_action(dctidh.parameters, dctidh.backend).points(A, u)
    return {"plus": plus, "minus": minus}


OPERATIONS = (
    *layers.field_operations(INTEGER),
    layers.ladder_operation(INTEGER),
    layers.isogeny_operation(INTEGER),
    Operation(
        "seed_points",
        {"A": INTEGER, "u": INTEGER},
        {"plus": INTEGER, "minus": INTEGER},
        _seed_points,
    ),
    by_method("least_seed", {"A": INTEGER}, {"u": INTEGER}),
    by_method("exponents", _SECRET, {"exponents": list_of(SMALL_INTEGER)}, optional=_SIGNS),
    verdict("validate", _PUBLIC),
    by_method("public_key", _SECRET, _PUBLIC, optional=_SIGNS, trace=trace.action_trace),
    by_method(
        "shared_secret",
        _SECRET | _PUBLIC,
        {"shared": BYTES},
        optional=_SIGNS,
        trace=trace.action_trace,
    ),
)
