"""Points and scalars that the x-line's case builders share."""

from isokat.base.randomness import Stream
from isokat.curves.glv import Decomposition
from isokat.fields.encoding import Pair
from isokat.protocols.xline import XLineDH
from isokat.protocols.xline.backend import X

# Sets with a smaller p are covered for every x.
TOY_LIMIT = 32


Named = tuple[str, X, list[str]]
"""A point with its comment and its flags."""


def random_x(dh: XLineDH, stream: Stream) -> Pair:
    """Return a uniform element of F_p(i)."""
    return stream.below(dh.parameters.p), stream.below(dh.parameters.p)


def random_scalar(dh: XLineDH, stream: Stream) -> int:
    """Return a uniform scalar as long as a secret key."""
    return stream.below(256**dh.key_length)


def x_of_order(dh: XLineDH, stream: Stream, cofactor: int, *, twist: bool = False) -> Pair:
    """Return the x of a point of order cofactor * N, or cofactor * N' on the twist."""
    prime = dh.parameters.N_twist if twist else dh.parameters.N
    while True:
        x = random_x(dh, stream)
        if dh.on_twist(x) == twist and x not in dh.low_order_xs:
            killing = [k for k in (1, 2, 4) if dh.ladder(k * prime, x) is None]
            if killing[0] == cofactor:
                return x


def ordinary_points(dh: XLineDH, stream: Stream) -> list[Named]:
    """Return a point of each large order. That of order N comes first, then that of order N'."""
    mixed = ["MixedOrder"]
    points: list[Named] = [
        ("order N", x_of_order(dh, stream, 1), []),
        ("order N'", x_of_order(dh, stream, 1, twist=True), ["Twist"]),
        ("order 2N'", x_of_order(dh, stream, 2, twist=True), ["Twist", *mixed]),
        ("order 4N'", x_of_order(dh, stream, 4, twist=True), ["Twist", *mixed]),
    ]
    for name, torsion in zip(("0", "alpha", "1 / alpha"), dh.low_order_xs, strict=False):
        while dh.ladder(dh.parameters.N, x := x_of_order(dh, stream, 2)) != torsion:
            pass
        points.append((f"order 2N, above x = {name}", x, mixed))
    return points


def exceptional_points(dh: XLineDH) -> list[Named]:
    """Return infinity and the points of order 2 and 4."""
    names = ("infinity", "x = 0", "x = alpha", "x = 1 / alpha", "x = 1", "x = -1")
    points = zip(names, (None, *dh.low_order_xs), strict=True)
    return [(name, x, ["Exceptional"]) for name, x in points]


def small_scalars(N: int, name: str = "N") -> dict[str, int]:
    """Return the scalars that are 0, 1 or -1 modulo N, by name."""
    return {"0": 0, "1": 1, f"{name} - 1": N - 1, name: N, f"{name} + 1": N + 1}


def edge_scalars(lattice: Decomposition) -> list[tuple[str, int, list[str]]]:
    """Return the scalars at the corners of the range, and those that almost tie in a rounding."""
    N = lattice.N
    corners = [("a corner of the range", m, ["SubscalarBound"]) for m in lattice.extreme_scalars()]
    ties = [
        (f"{name} next to a tie", (N + sign) // 2 * pow(y, -1, N) % N, ["RoundingEdge"])
        for name, y in (("alpha", lattice.e2[1]), ("beta", lattice.e1[1]))
        for sign in (-1, 1)
    ]
    return corners + ties
