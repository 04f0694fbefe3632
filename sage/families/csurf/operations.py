"""CSURF's operations, from the lowest layer up."""

from isokat.backends.elements import element_field
from isokat.base.errors import InvalidCurveError, RefusedError
from isokat.curves import radical
from isokat.families.csurf import trace
from isokat.fields.encoding import coordinates, require_reduced
from isokat.fields.ring import Element
from isokat.kat import layers
from isokat.kat.operations import by_method, verdict, with_algorithm
from isokat.kat.table import Operation, Values
from isokat.kat.wire import INTEGER, SMALL_INTEGER, TEXT, list_of
from isokat.protocols.csidh.csurf import CSURF


def radical_degrees(csurf: CSURF) -> list[int]:
    """Return the degrees of the set's radical isogenies."""
    return [N for N in radical.DEGREES if N in (4, *csurf.parameters.primes)]


def _element(csurf: CSURF, degree: int, value: int, name: str) -> Element:
    if degree not in (degrees := radical_degrees(csurf)):
        raise RefusedError(f"the degree must be one of {', '.join(map(str, degrees))}")
    require_reduced(value, csurf.parameters.p, name)
    return element_field(csurf.parameters.p, 1, csurf.backend).field(value)


def _root(csurf: CSURF, degree: int, a: int) -> Values:
    return {"c": coordinates(radical.root(_element(csurf, degree, a, "a"), degree))[0]}


def _is_singular(N: int, state: Element) -> bool:
    if N in (2, 4):
        return bool((state if N == 2 else state / 4 - 2) ** 2 == 4)
    if not state:
        return True
    E = radical.curve_of(N, state)
    return not 4 * E.derivative(-E.a2 / 3) ** 3 + 27 * E.y_squared(-E.a2 / 3) ** 2


def _radical_step(csurf: CSURF, degree: int, state: int) -> Values:
    given = _element(csurf, degree, state, "the state")
    if _is_singular(degree, given):
        raise InvalidCurveError("singular curve: the state stands for no elliptic curve")
    return {"state": coordinates(radical.step(degree, given))[0]}


def _action(csurf: CSURF, A: int, exponents: list[int], algorithm: str | None = None) -> Values:
    return {"A": with_algorithm(csurf, algorithm).action(A, exponents)}


_CURVE = {"A": INTEGER}

OPERATIONS = (
    # `root` stands in for `field_sqrt`, whose root is the wrong one here half of the time.
    *(op for op in layers.field_operations(INTEGER) if op.name != "field_sqrt"),
    Operation("root", {"degree": SMALL_INTEGER, "a": INTEGER}, {"c": INTEGER}, _root),
    Operation(
        "radical_step",
        {"degree": SMALL_INTEGER, "state": INTEGER},
        {"state": INTEGER},
        _radical_step,
    ),
    by_method("to_floor", _CURVE, _CURVE, "floor_coefficient"),
    by_method("to_surface", _CURVE, _CURVE, "surface_coefficient"),
    verdict("validate", _CURVE),
    Operation(
        "action",
        _CURVE | {"exponents": list_of(SMALL_INTEGER)},
        _CURVE,
        _action,
        optional={"algorithm": TEXT},
        trace=trace.action_trace,
    ),
)
