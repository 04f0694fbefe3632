"""The layers of verification, from the lowest up."""

from collections.abc import Sequence
from typing import Any

from isokat.backends.elements import element_field
from isokat.backends.theta import Product, chains_for
from isokat.backends.together import alone
from isokat.base.errors import InputError, LimitError, RefusedError, unrefused
from isokat.curves.theta.canonical_model import canonical_coefficient
from isokat.curves.theta.structure import normalised
from isokat.curves.xline import y_squared
from isokat.fields.encoding import Pair, require_reduced
from isokat.kat.layers import MAX_POINTS, field_operations
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BYTES, INTEGER, PAIR, SMALL_INTEGER, list_of, nullable
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.rules import numbered_rules


def _require_elements(sqisign: SQIsign, count: int, **named: Sequence[Pair]) -> None:
    for name, values in named.items():
        if len(values) != count:
            raise InputError(f"{name} must have {count} elements, not {len(values)}")
        for value in values:
            require_reduced(value, sqisign.parameters.p, name)


def require_in(name: str, value: int, low: int, high: int) -> None:
    """Refuse an input outside a range."""
    if not low <= value <= high:
        raise RefusedError(f"{name} must lie between {low} and {high}")


def _square_root(sqisign: SQIsign, a: Pair) -> Values:
    _require_elements(sqisign, 1, a=[a])
    if not sqisign.line.is_square(a):
        raise RefusedError("a is not a square")
    return {"root": sqisign.verifier.root(a)}


def _difference(sqisign: SQIsign, A: Pair, x1: Pair, x2: Pair) -> Values:
    format.require_curve(sqisign.parameters, A, "A")
    _require_elements(sqisign, 1, x1=[x1], x2=[x2])
    a, u, v = map(element_field(sqisign.parameters.p, 2, sqisign.backend).element, (A, x1, x2))
    if u == v or not (y_squared(u, a) * y_squared(v, a)).is_square():
        raise RefusedError("the points must differ, and both lie on the curve or on its twist")
    return {"x": sqisign.verifier.difference(A, x1, x2)}


def _basis(sqisign: SQIsign, A: Pair, n: int, hint: int) -> Values:
    format.require_curve(sqisign.parameters, A, "A")
    require_in("n", n, 2, sqisign.parameters.f)
    require_in("hint", hint, 0, 255)
    return {"basis": list(sqisign.verifier.basis(A, n, hint))}


@numbered_rules()
def _canonical_model(sqisign: SQIsign, null: Sequence[Pair]) -> Values:
    _require_elements(sqisign, 2, null=null)
    field = element_field(sqisign.parameters.p, 2, sqisign.backend)
    return {"A": field.value(canonical_coefficient([*map(field.element, null)]))}


@numbered_rules()
def _challenge_curve(sqisign: SQIsign, A: Pair, hint: int, c: int) -> Values:
    format.require_curve(sqisign.parameters, A, "A")
    require_in("hint", hint, 0, 255)
    require_in("c", c, 0, 2**sqisign.parameters.challenge_bits - 1)
    return {"A": alone(sqisign.verifier.challenge_curves, (A, hint, c))}


@numbered_rules()
def _theta_step(
    sqisign: SQIsign, K1: Sequence[Pair], K2: Sequence[Pair], points: Sequence[Sequence[Pair]]
) -> Values:
    if len(points) > MAX_POINTS:
        raise LimitError(f"the limit is {MAX_POINTS} points")
    _require_elements(sqisign, 4, K1=K1, K2=K2, **{f"point {k}": P for k, P in enumerate(points)})
    chains = chains_for(sqisign.parameters.p, sqisign.backend)
    vectors = (normalised([*map(chains.field.element, v)]) for v in chains.step(K1, K2, points))
    Delta, *images = ([*map(chains.field.value, v)] for v in vectors)
    return {"dual_null": Delta, "points": images}


@numbered_rules()
def _chain_images(
    sqisign: SQIsign,
    A1: Pair,
    A2: Pair,
    T1: Sequence[Pair],
    T2: Sequence[Pair],
    e: int,
    points: Sequence[Pair],
) -> Values:
    format.require_curve(sqisign.parameters, A1, "A1")
    format.require_curve(sqisign.parameters, A2, "A2")
    if len(points) > MAX_POINTS:
        raise LimitError(f"the limit is {MAX_POINTS} points")
    _require_elements(sqisign, 2, T1=T1, T2=T2)
    _require_elements(sqisign, len(points), points=points)
    require_in("e", e, 2, sqisign.parameters.f - 2)
    chains = chains_for(sqisign.parameters.p, sqisign.backend)
    end, value = (
        unrefused(chains.chains([Product(A1, A2, T1, T2, points)], e)[0]),
        chains.field.value,
    )
    first, second = end.first, end.second
    images = end.on_first(first), end.on_second(second)
    on_1, on_2 = ([value(P.affine()) if P.Z else None for P in each] for each in images)
    return {"A1": value(first), "A2": value(second), "points1": on_1, "points2": on_2}


def _chain(sqisign: SQIsign, **given: Any) -> Values:
    outputs = _chain_images(sqisign, **given, points=())
    return {name: outputs[name] for name in ("A1", "A2")}


def _challenge_hash(sqisign: SQIsign, public: bytes, A: Pair, message: bytes) -> Values:
    _require_elements(sqisign, 1, A=[A])
    return {"c": format.challenge(sqisign.parameters, public, A, message)}


_PAIRS = list_of(PAIR)
LAYERS = (
    *(op for op in field_operations(PAIR) if op.name != "field_sqrt"),
    Operation("square_root", {"a": PAIR}, {"root": PAIR}, _square_root),
    Operation("difference", {"A": PAIR, "x1": PAIR, "x2": PAIR}, {"x": PAIR}, _difference),
    Operation(
        "basis", {"A": PAIR, "n": SMALL_INTEGER, "hint": SMALL_INTEGER}, {"basis": _PAIRS}, _basis
    ),
    Operation("canonical_model", {"null": _PAIRS}, {"A": PAIR}, _canonical_model),
    Operation(
        "challenge_curve",
        {"A": PAIR, "hint": SMALL_INTEGER, "c": INTEGER},
        {"A": PAIR},
        _challenge_curve,
    ),
    Operation(
        "theta_step",
        {"K1": _PAIRS, "K2": _PAIRS, "points": list_of(_PAIRS)},
        {"dual_null": _PAIRS, "points": list_of(_PAIRS)},
        _theta_step,
    ),
    Operation(
        "chain",
        {"A1": PAIR, "A2": PAIR, "T1": _PAIRS, "T2": _PAIRS, "e": SMALL_INTEGER},
        {"A1": PAIR, "A2": PAIR},
        _chain,
    ),
    Operation(
        "chain_images",
        {"A1": PAIR, "A2": PAIR, "T1": _PAIRS, "T2": _PAIRS, "e": SMALL_INTEGER, "points": _PAIRS},
        {"A1": PAIR, "A2": PAIR} | dict.fromkeys(("points1", "points2"), list_of(nullable(PAIR))),
        _chain_images,
    ),
    Operation(
        "challenge_hash",
        {"public": BYTES, "A": PAIR, "message": BYTES},
        {"c": INTEGER},
        _challenge_hash,
    ),
)
