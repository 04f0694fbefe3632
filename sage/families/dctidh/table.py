"""dCTIDH's table of operations."""

from functools import partial

from isokat.backends.line import Line, prime_line
from isokat.base.errors import InvalidCurveError, RefusedError
from isokat.families.dctidh.cases import groups
from isokat.families.dctidh.flags import FLAGS
from isokat.fields.encoding import require_reduced
from isokat.kat import layers
from isokat.kat.table import Operation, OperationTable, Trace, Values
from isokat.kat.wire import BOOLEAN, BYTES, INTEGER, SMALL_INTEGER, TEXT, list_of
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.backend import seeded_action
from isokat.protocols.dctidh.keys import decode_public, encode_curve, encode_public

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


def _trace(
    dctidh: DCTIDH, secret: bytes, public: bytes | None = None, signs: str | None = None
) -> Trace:
    """Yield the exponents, the start with its seed's points, each slot, and the result."""
    parameters = dctidh.parameters
    yield "exponents", list(dctidh.exponents(secret, signs=signs))
    A, u = (0, parameters.base_seed) if public is None else decode_public(public, parameters)
    yield from (("A", hex(A)), ("u", hex(u)))
    steps = dctidh.steps(secret, public, signs=signs)
    for name, x in _seed_points(dctidh, A, u % parameters.p).items():
        yield name, hex(x)
    for i, (degree, sign, kernel, A) in enumerate(steps):
        yield from ((f"degree_{i}", degree), (f"sign_{i}", sign))
        yield from ((f"kernel_{i}", hex(kernel)), (f"A_{i}", hex(A)))
    if public is None:
        yield "least_seed", hex(u := dctidh.least_seed(A))
        yield "public", encode_public(A, u, parameters).hex()
    else:
        yield "shared", encode_curve(A, parameters).hex()


TABLE = OperationTable(
    scheme=lambda parameters, backend: DCTIDH(parameters, backend=backend),
    operations=[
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
            trace=_trace,
        ),
        Operation(
            "shared_secret",
            {"secret": BYTES, "public": BYTES},
            {"shared": BYTES},
            lambda dctidh, **given: {"shared": dctidh.shared_secret(**given)},
            optional=_SIGNS,
            trace=_trace,
        ),
    ],
    groups=groups,
    flags=FLAGS,
)
