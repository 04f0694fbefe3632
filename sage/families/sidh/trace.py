"""The steps of a walk: each one's degree, the x of its kernel's generator, and its image curve."""

from collections.abc import Generator, Sequence
from typing import Any

from isokat.backends.elements import element_field
from isokat.curves import sidh as readable
from isokat.curves.basis import j_invariant
from isokat.curves.xline import Curve, XPoint, multiply, x_point
from isokat.fields.encoding import Pair
from isokat.fields.ring import Element
from isokat.kat.table import Trace
from isokat.kat.wire import PAIR
from isokat.parameters.families.sidh import Side, other_side
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import read_secret


def walk_trace(
    p: int, side: Side, basis: Sequence[Pair], secret: Sequence[int], prefix: str = ""
) -> Generator[tuple[str, Any]]:
    """Yield the curve of a basis, x(P + [n]Q), and the steps, by rising prime."""
    field = element_field(p, 2, "native")
    points = [x_point(field.field, field.element(x)) for x in basis]
    E, K = readable.curve_of(points), readable.kernel(points, side.crt_lift(secret))
    steps: list[tuple[int, XPoint[Element], Curve]] = []

    def note(name: str, step: Any) -> None:
        steps.append(step)

    def written(fraction: Any) -> Any:
        return None if (x := fraction.affine()) is None else PAIR.write(field.value(x))

    yield f"{prefix}start.A", written(E)
    yield f"{prefix}start.kernel", written(K)
    order = side.order
    for ell, e in side.powers:
        order //= ell**e
        E, [K] = readable.quotient(E, multiply(order, K, E), ell, e, [K], note=note)
    for number, (degree, T, image) in enumerate(steps, start=1):
        yield f"{prefix}step{number}.degree", degree
        yield f"{prefix}step{number}.kernel", written(T)
        yield f"{prefix}step{number}.A", written(image)
    yield f"{prefix}end.j", written(j_invariant(E))


def public_key_trace(sidh: SIDH, side: str, secret: Any) -> Trace:
    """Yield the walk from the start curve."""
    own = sidh.parameters.side(side)
    return walk_trace(sidh.parameters.p, own, own.basis, read_secret(secret, own))


def shared_secret_trace(
    sidh: SIDH, side: str, secret: Any, public: bytes, algorithm: str | None = None
) -> Trace:
    """Yield the walk from the other side's curve. Both algorithms pass through the same curves."""
    own = sidh.parameters.side(side)
    basis = sidh.require_valid(other_side(side), public)
    return walk_trace(sidh.parameters.p, own, basis, read_secret(secret, own))
