"""SIDH's operations, from the lowest layer up."""

from collections.abc import Sequence
from itertools import groupby

from isokat.backends.elements import element_field
from isokat.backends.sidh import Walk, load_columns
from isokat.backends.sidh_loops import Curves, Fractions
from isokat.base.errors import InvalidCurveError, LimitError, RefusedError
from isokat.curves.x_isogenies import leading_coefficient
from isokat.curves.xline import montgomery_curve, x_point
from isokat.families.sidh import trace
from isokat.fields.encoding import Pair, require_reduced
from isokat.fields.finite import from_value
from isokat.kat import layers
from isokat.kat.operations import by_batch, verdict, with_algorithm
from isokat.kat.table import Operation, Values, always
from isokat.kat.wire import BYTES, INTEGER, PAIR, TEXT, list_of, nullable
from isokat.protocols.sidh import SIDH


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
        return layers.odd_isogeny(PAIR, sidh, A, degree, kernel, points)  # type: ignore[arg-type]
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
        for shared in with_algorithm(sidh, algorithm).shared_secrets(
            side, [(given["secret"], given["public"]) for given in run]
        )
    ]


_SIDE, _SECRET, _PUBLIC = {"side": TEXT}, {"secret": list_of(INTEGER)}, {"public": BYTES}
_BASIS = {"basis": list_of(PAIR)}
OPERATIONS = (
    *layers.field_operations(PAIR),
    layers.ladder_operation(PAIR),
    Operation("j_invariant", {"A": PAIR}, {"j": PAIR}, j_invariant, precondition=always),
    Operation("curve_from_basis", _BASIS, {"A": PAIR}, curve_from_basis, precondition=always),
    Operation(
        "three_point_ladder", _BASIS | {"n": INTEGER}, {"x": nullable(PAIR)}, three_point_ladder
    ),
    layers.isogeny_operation(PAIR, _isogeny),
    by_batch("public_key", _SIDE | _SECRET, _PUBLIC, _public_keys, trace=trace.public_key_trace),
    verdict("validate", _SIDE | _PUBLIC),
    by_batch(
        "shared_secret",
        _SIDE | _SECRET | _PUBLIC,
        {"shared": BYTES},
        _shared_secrets,
        optional={"algorithm": TEXT},
        trace=trace.shared_secret_trace,
    ),
)
