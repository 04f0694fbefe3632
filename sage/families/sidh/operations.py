"""SIDH's operations, from the lowest layer up."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

from isokat.backends.elements import element_field
from isokat.backends.line import Line, quadratic_line
from isokat.backends.sidh import Walk, load_columns
from isokat.backends.sidh_loops import Curves, Fractions
from isokat.base.errors import InvalidCurveError, LimitError, RefusedError
from isokat.curves.x_isogenies import leading_coefficient
from isokat.curves.xline import montgomery_curve, x_point
from isokat.families.sidh import trace
from isokat.fields.encoding import Pair, require_reduced
from isokat.fields.finite import from_value
from isokat.kat import layers
from isokat.kat.table import Operation, Values, always
from isokat.kat.wire import BOOLEAN, BYTES, INTEGER, PAIR, TEXT, list_of, nullable
from isokat.protocols.sidh import SIDH

_SECRET = list_of(INTEGER)


def line_of(sidh: SIDH) -> Line[Pair]:
    """Return the lower layers on the scheme's backend."""
    return quadratic_line(sidh.parameters.p, sidh.backend)


def j_invariant(sidh: SIDH, A: Pair) -> Values:
    """Return the j of a non-singular curve."""
    require_reduced(A, sidh.parameters.p, "A")
    loops = sidh.isogenies.single
    [[j]] = loops.affine([loops.j_invariant(loops.curves([A]))])
    if j is None:
        raise InvalidCurveError("singular curve: A^2 = 4")
    return {"j": j}


def _curve_through(sidh: SIDH, basis: Sequence[Pair]) -> tuple[Curves, list[Fractions]]:
    if len(basis) != 3:
        raise RefusedError("wrong length: a basis is x(P), x(Q) and x(P - Q)")
    for x in basis:
        require_reduced(x, sidh.parameters.p, "a point")
    loops = sidh.isogenies.single
    points = load_columns(loops, [basis])
    curve = loops.curve_through(*points)
    if (0, 0) in basis or loops.affine([loops.j_invariant(curve)]) == [[None]]:
        raise InvalidCurveError("the points determine no curve, or a singular one")
    return curve, points


def curve_from_basis(sidh: SIDH, basis: Sequence[Pair]) -> Values:
    """Return the curve on which the third point is the difference of the others."""
    loops = sidh.isogenies.single
    return {"A": loops.affine([loops.coefficient(_curve_through(sidh, basis)[0])])[0][0]}


def three_point_ladder(sidh: SIDH, basis: Sequence[Pair], n: int) -> Values:
    """Return x(P + [n]Q)."""
    if n < 0:
        raise RefusedError("n must not be negative")
    loops, (curve, (P, Q, D)) = sidh.isogenies.single, _curve_through(sidh, basis)
    [K] = loops.combine([(loops.basis(curve, P, Q, D), [n], 1, 0)])
    if loops.projective(K) == [((0, 0), (0, 0))]:
        raise RefusedError("degenerate points: a difference in the ladder is (0, 0) or infinity")
    return {"x": loops.affine([K])[0][0]}


def _isogeny(sidh: SIDH, A: Pair, degree: int, kernel: Pair, points: list[Pair | None]) -> Values:
    if degree not in (2, 4):
        if degree % 2 == 0:
            raise RefusedError("the degree must be 2, 4 or odd")
        return layers.odd_isogeny(line_of, sidh, A, degree, kernel, points)  # type: ignore[arg-type]
    if len(points) > layers.MAX_POINTS:
        raise LimitError(f"the limit is {layers.MAX_POINTS} points")
    j_invariant(sidh, A)
    for x in filter(None, (kernel, *points)):
        require_reduced(x, sidh.parameters.p, "a point")
    [image] = sidh.isogenies.walks([Walk(A, kernel, points)], 2, degree // 2)
    if image is None:
        raise RefusedError(f"the kernel point is (0, 0), or does not have order {degree}")
    F = element_field(sidh.parameters.p, 2, sidh.backend).field
    c = leading_coefficient(
        montgomery_curve(F, from_value(F, A)), x_point(F, from_value(F, kernel)), degree
    )
    if not c.is_square():  # never on a curve with (p + 1)^2 points
        raise RefusedError("these formulas give only the twist of this quotient")
    return {"A": image.A, "points": image.points}


@lru_cache(maxsize=32)
def _with_algorithm(sidh: SIDH, algorithm: str | None) -> SIDH:
    if algorithm is None:
        return sidh
    return SIDH(sidh.parameters, backend=sidh.backend, algorithm=algorithm)


def _public_keys(sidh: SIDH, inputs: Sequence[Values]) -> list[Values]:
    return [
        {"public": public}
        for side, run in groupby(inputs, key=lambda given: given["side"])
        for public in sidh.public_keys(side, [given["secret"] for given in run])
    ]


def _shared_secrets(sidh: SIDH, inputs: Sequence[Values]) -> list[Values]:
    runs = groupby(inputs, key=lambda given: (given["side"], given.get("algorithm")))
    return [
        {"shared": shared}
        for (side, algorithm), run in runs
        for shared in _with_algorithm(sidh, algorithm).shared_secrets(
            side, [(given["secret"], given["public"]) for given in run]
        )
    ]


def singly(batch: Callable[..., Sequence[Values]]) -> Callable[..., Values]:
    """Return an operation's function, given its batch path."""
    return lambda scheme, **given: batch(scheme, [given])[0]


OPERATIONS = (
    *layers.field_operations(PAIR, line_of),
    layers.ladder_operation(PAIR, line_of),
    Operation("j_invariant", {"A": PAIR}, {"j": PAIR}, j_invariant, precondition=always),
    Operation(
        "curve_from_basis",
        {"basis": list_of(PAIR)},
        {"A": PAIR},
        curve_from_basis,
        precondition=always,
    ),
    Operation(
        "three_point_ladder",
        {"basis": list_of(PAIR), "n": INTEGER},
        {"x": nullable(PAIR)},
        three_point_ladder,
    ),
    layers.isogeny_operation(PAIR, _isogeny),
    Operation(
        "public_key",
        {"side": TEXT, "secret": _SECRET},
        {"public": BYTES},
        singly(_public_keys),
        batch=_public_keys,
        trace=trace.public_key_trace,
    ),
    Operation(
        "validate",
        {"side": TEXT, "public": BYTES},
        {"valid": BOOLEAN},
        lambda sidh, side, public: {"valid": sidh.validate(side, public)},
        explain=SIDH.require_valid,
    ),
    Operation(
        "shared_secret",
        {"side": TEXT, "secret": _SECRET, "public": BYTES},
        {"shared": BYTES},
        singly(_shared_secrets),
        optional={"algorithm": TEXT},
        batch=_shared_secrets,
        trace=trace.shared_secret_trace,
    ),
)
