"""The x-line's lower layers: the fields, psi and the decomposition."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from isokat.base.randomness import Stream
from isokat.families.xline.cases.samples import (
    edge_scalars,
    exceptional_points,
    ordinary_points,
    random_scalar,
    random_x,
    small_scalars,
    x_of_order,
)
from isokat.families.xline.operations import MERSENNE_127, SEMI_REDUCED
from isokat.fields import semi_reduced
from isokat.kat.layers import field_groups, line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import PAIR
from isokat.protocols.xline import XLineDH


def groups(dh: XLineDH) -> list[Group | RandomGroup]:
    """Return the groups, simplest first."""
    names = SEMI_REDUCED if dh.parameters.p == MERSENNE_127 else ()
    random_scalars, random_xs = partial(_random_scalars, dh), partial(_random_xs, dh)
    return [
        *(Group(name, "operands in [0, p]", partial(_semi_reduced, name)) for name in names),
        *field_groups(dh, PAIR),
        Group("psi", "each kind of point", partial(_psi, dh, {"x": 0})),
        RandomGroup("psi", "random x", random_xs, 8),
        Group("psi_point", "full points", partial(_full_points, dh)),
        Group("psi_difference", "each kind of point", partial(_psi, dh, {"minus": -1, "plus": 1})),
        RandomGroup("psi_difference", "random x", random_xs, 8),
        Group("decompose", "scalars at the edges", partial(_decompositions, dh, False)),
        RandomGroup("decompose", "random scalars", random_scalars, 16),
        Group("decompose_twist", "scalars at the edges", partial(_decompositions, dh, True)),
        RandomGroup("decompose_twist", "random scalars", random_scalars, 4),
    ]


def _semi_reduced(name: str, stream: Stream) -> Iterator[Case]:
    p, model = MERSENNE_127, getattr(semi_reduced, name)
    edges = {"0": 0, "p": p, "1": 1, "p - 1": p - 1, "2^64 - 1": 2**64 - 1, "2^64": 2**64}
    edges["2^126"] = 2**126
    for (first, a), (second, b) in product(edges.items(), repeat=2):
        c = model(a, b)
        flags = ["TwoZeros"] if p in (a, b, c) else ["Carry"]
        yield Case(f"{first} and {second}", {"a": a, "b": b}, flags, pinned={"c": c})
    for _ in range(4):
        yield Case("random", {"a": stream.below(p), "b": stream.below(p)})
    yield Case("2^127 and p", {"a": p + 1, "b": p}, ["Unreduced"], valid=False)


def _psi(dh: XLineDH, shifts: dict[str, int], stream: Stream) -> Iterator[Case]:
    """On a point of prime order, each output is the multiple by the eigenvalue plus its shift."""
    points = ordinary_points(dh, stream)
    lattices = dh.parameters.decomposition, dh.parameters.twist_decomposition
    for (name, x, flags), lattice in zip(points, lattices, strict=False):
        pinned = {key: dh.ladder(lattice.eigenvalue + shift, x) for key, shift in shifts.items()}
        yield Case(name, {"x": x}, ["Eigenvalue", *flags], pinned=pinned)
    for name, x, flags in points[2:] + exceptional_points(dh):
        yield Case(name, {"x": x}, flags)


def _full_points(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    line = line_of(dh, PAIR)
    for twist, flags in (False, []), (True, ["Twist"]):
        for _ in range(3):
            x, y = dh.elligator(random_x(dh, stream), twist=twist)
            yield Case("a random point", {"x": x, "y": y, "twist": twist}, flags)
        for name, torsion in zip(("0", "alpha"), dh.low_order_xs, strict=False):
            inputs = {"x": torsion, "y": (0, 0), "twist": twist}
            yield Case(f"x = {name}", inputs, ["Exceptional"])
        inputs = {"x": x_of_order(dh, stream, 1, twist=not twist), "y": line.square(y)}
        yield Case("an x of the other curve", inputs | {"twist": twist}, ["OffCurve"], valid=False)


def _decompositions(dh: XLineDH, twist: bool, _: Stream) -> Iterator[Case]:
    lattice = dh.parameters.twist_decomposition if twist else dh.parameters.decomposition
    top = 256**dh.key_length
    scalars: list[tuple[str, int, list[str]]] = [
        *((name, m, []) for name, m in small_scalars(lattice.N).items()),
        ("the eigenvalue", lattice.eigenvalue, ["Eigenvalue"]),
        ("the largest key", top - 1, []),
        *edge_scalars(lattice),
        ("-1", -1, ["LongScalar"]),
        ("twice a key's length", top**2 - 1, ["LongScalar"]),
    ]
    for name, m, flags in scalars:
        a, b = lattice.decompose(m)
        yield Case(name, {"m": m}, flags, pinned={"a": a, "b": b})


def _random_scalars(dh: XLineDH, streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random scalar", {"m": random_scalar(dh, stream)}) for stream in streams)


def _random_xs(dh: XLineDH, streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random x", {"x": random_x(dh, stream)}) for stream in streams)
