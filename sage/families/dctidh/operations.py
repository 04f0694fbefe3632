"""dCTIDH's operations, from the lowest layer up."""

from functools import partial

from isokat.backends.line import Line, prime_line
from isokat.base.errors import InvalidCurveError, RefusedError
from isokat.families.dctidh import trace
from isokat.fields.encoding import require_reduced
from isokat.kat import layers
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BOOLEAN, BYTES, INTEGER, SMALL_INTEGER, TEXT, list_of
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.backend import seeded_action

_SIGNS = {"signs": TEXT}


def _line(dctidh: DCTIDH) -> Line[int]:
    return prime_line(dctidh.parameters.p, dctidh.backend)


def _seed_points(dctidh: DCTIDH, A: int, u: int) -> Values:
    p = dctidh.parameters.p
    require_reduced(A, p, "A")
    require_reduced(u, p, "u")
    if A in (2, p - 2):
        raise InvalidCurveError("singular curve: A^2 = 4")
    if u in (0, 1, p - 1):
        raise RefusedError("bad seed: Elligator needs u other than 0, 1 and -1")
    plus, minus = seeded_action(dctidh.parameters, dctidh.backend).points(A, u)
    return {"plus": plus, "minus": minus}


OPERATIONS = (
    *layers.field_operations(INTEGER, _line),
    layers.ladder_operation(INTEGER, _line),
    layers.isogeny_operation(INTEGER, partial(layers.odd_isogeny, _line)),
    Operation(
        "seed_points",
        {"A": INTEGER, "u": INTEGER},
        {"plus": INTEGER, "minus": INTEGER},
        _seed_points,
    ),
    Operation(
        "least_seed",
        {"A": INTEGER},
        {"u": INTEGER},
        lambda dctidh, A: {"u": dctidh.least_seed(A)},
    ),
    Operation(
        "exponents",
        {"secret": BYTES},
        {"exponents": list_of(SMALL_INTEGER)},
        lambda dctidh, **given: {"exponents": list(dctidh.exponents(**given))},
        optional=_SIGNS,
    ),
    Operation(
        "validate",
        {"public": BYTES},
        {"valid": BOOLEAN},
        lambda dctidh, public: {"valid": dctidh.validate(public)},
        explain=DCTIDH.require_valid,
    ),
    Operation(
        "public_key",
        {"secret": BYTES},
        {"public": BYTES},
        lambda dctidh, **given: {"public": dctidh.public_key(**given)},
        optional=_SIGNS,
        trace=trace.action_trace,
    ),
    Operation(
        "shared_secret",
        {"secret": BYTES, "public": BYTES},
        {"shared": BYTES},
        lambda dctidh, **given: {"shared": dctidh.shared_secret(**given)},
        optional=_SIGNS,
        trace=trace.action_trace,
    ),
)
