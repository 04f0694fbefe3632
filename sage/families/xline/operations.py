"""The x-line's operations, from the lowest layer up."""

from functools import partial
from typing import Any

from isokat.base.errors import RefusedError
from isokat.curves.glv import glv_decomposition
from isokat.families.xline import trace
from isokat.kat import layers
from isokat.kat.operations import by_method, with_algorithm
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BOOLEAN, BYTES, INTEGER, PAIR, TEXT, Codec, nullable
from isokat.protocols.xline import XLineDH
from isokat.protocols.xline.backend import semi_reduced_operation
from isokat.protocols.xline.forerunners import Forerunner

MERSENNE_127 = 2**127 - 1
SEMI_REDUCED = ("semi_add", "semi_sub", "semi_mul")

_X = nullable(PAIR)
_SUBSCALARS = {"a": INTEGER, "b": INTEGER}
_SCALAR, _LINE = {"m": INTEGER}, {"x": _X}
_SECRET, _PUBLIC = {"secret": BYTES}, {"public": BYTES}
_POINT = {"x": PAIR, "y": PAIR}
_ALGORITHM = {"algorithm": TEXT}
_TWIST = {"twist": BOOLEAN}


def _named(names: str, values: tuple[Any, ...] | None) -> Values:
    """Name the parts of a pair; those of the point at infinity are both null."""
    return dict(zip(names.split(), values or (None, None), strict=True))


def _semi_reduced(name: str, dh: XLineDH, a: int, b: int) -> Values:
    if dh.parameters.p != MERSENNE_127:
        raise RefusedError("the semi-reduced operations are those of p = 2^127 - 1")
    if not (0 <= a <= MERSENNE_127 and 0 <= b <= MERSENNE_127):
        raise RefusedError("a and b are not semi-reduced: they must lie in [0, p]")
    return {"c": semi_reduced_operation(name, dh.backend)(a, b)}


def _babai(_: XLineDH, N: int, eigenvalue: int, m: int) -> Values:
    return _named("a b", glv_decomposition(N, eigenvalue).decompose(m))


def _forerunner_operations(name: str, element: Codec) -> list[Operation]:
    def image(dh: XLineDH, x: Any, y: Any) -> Values:
        return _named("x y", Forerunner(name, backend=dh.backend).endomorphism((x, y)))

    def multiply(dh: XLineDH, m: int, x: Any, y: Any) -> Values:
        forerunner = Forerunner(name, backend=dh.backend)
        subscalars = _named("a b", forerunner.decomposition.decompose(m))
        return {**subscalars, **_named("x y", forerunner.multiply(m, (x, y)))}

    point, result = dict.fromkeys("xy", element), dict.fromkeys("xy", nullable(element))
    return [
        Operation(f"{name}_map", point, point, image),
        Operation(f"{name}_multiply", _SCALAR | point, _SUBSCALARS | result, multiply),
    ]


def _shared_secret(
    dh: XLineDH, secret: bytes, public: bytes, algorithm: str | None = None
) -> Values:
    return {"shared": with_algorithm(dh, algorithm).shared_secret(secret, public)}


OPERATIONS = (
    *(
        Operation(name, _SUBSCALARS, {"c": INTEGER}, partial(_semi_reduced, name))
        for name in SEMI_REDUCED
    ),
    *layers.field_operations(PAIR),
    by_method("ladder", _SCALAR | _LINE, _LINE, precondition=layers.is_regular_ladder),
    Operation("psi", _LINE, _LINE, lambda dh, x: {"x": dh.psi_x(x)[0]}),
    by_method("psi_point", _POINT, {"x": _X, "y": _X}, "psi", optional=_TWIST),
    Operation(
        "psi_difference",
        _LINE,
        {"minus": _X, "plus": _X},
        lambda dh, x: _named("minus plus", dh.psi_x(x)[1:]),
    ),
    by_method("decompose", _SCALAR, _SUBSCALARS),
    Operation(
        "decompose_twist",
        _SCALAR,
        _SUBSCALARS,
        lambda dh, m: _named("a b", dh.decompose(m, twist=True)),
    ),
    by_method("chain", _SUBSCALARS | _LINE, _LINE, optional=_ALGORITHM),
    by_method("endo", _SCALAR | _LINE, _LINE, optional=_ALGORITHM, trace=trace.endo_trace),
    by_method(
        "public_key", _SECRET, _PUBLIC, optional={"method": TEXT}, trace=trace.exchange_trace
    ),
    Operation(
        "shared_secret",
        _SECRET | _PUBLIC,
        {"shared": BYTES},
        _shared_secret,
        trace=trace.exchange_trace,
        optional=_ALGORITHM,
    ),
    by_method("elligator", {"r": PAIR}, _POINT, optional=_TWIST),
    by_method("elligator_inverse", _POINT, {"r": PAIR}, optional=_TWIST),
    Operation("babai", {"N": INTEGER, "eigenvalue": INTEGER, "m": INTEGER}, _SUBSCALARS, _babai),
    *_forerunner_operations("glv", INTEGER),
    *_forerunner_operations("gls", PAIR),
)
