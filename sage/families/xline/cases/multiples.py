"""The x-line's scalar multiplications. On points of prime order the ladder pins the chains."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from isokat.base.randomness import Stream
from isokat.curves.differential_chains import CHAINS
from isokat.families.xline.cases.samples import (
    TOY_LIMIT,
    edge_scalars,
    exceptional_points,
    ordinary_points,
    random_scalar,
    random_x,
    small_scalars,
    x_of_order,
)
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.xline import XLineDH


def groups(dh: XLineDH) -> list[Group | RandomGroup]:
    """Return the groups, simplest first."""

    def common(op: str) -> list[Group | RandomGroup]:
        return [
            Group(op, "points of order N", partial(_subgroup, dh)),
            Group(op, "the twist and even orders", partial(_other_orders, dh)),
            Group(op, "exceptional points and scalars", partial(_exceptional, dh)),
            RandomGroup(op, "random scalars and x", partial(_random, dh), 32),
        ]

    found = [
        *common("ladder"),
        Group("chain", "subscalars at the edges", partial(_subscalars, dh)),
        *common("endo"),
        Group("endo", "each chain", partial(_algorithms, dh)),
    ]
    if dh.parameters.p < TOY_LIMIT:
        found.append(Group("endo", "every x", partial(_every_x, dh)))
    return found


def _subgroup(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    lattice, top = dh.parameters.decomposition, 256**dh.key_length
    centre = 3 * (dh.parameters.p + 1) // 2
    scalars: list[tuple[str, int, list[str]]] = [
        ("2", 2, []),
        ("3", 3, []),
        ("the eigenvalue", lattice.eigenvalue, ["Eigenvalue"]),
        ("the largest key", top - 1, []),
        ("the top bit alone", top // 2, []),
        ("a = b", lattice.recompose(centre, centre), ["EqualSubscalars"]),
        *edge_scalars(lattice),
        *(("random", random_scalar(dh, stream), []) for _ in range(4)),
        ("negative", -random_scalar(dh, stream), ["LongScalar"]),
        ("twice a key's length", top**2 - 1, ["LongScalar"]),
    ]
    points = {"the base point": dh.parameters.base, "order N": x_of_order(dh, stream, 1)}
    for (point, x), (name, m, flags) in product(points.items(), scalars):
        yield Case(f"{point}, m: {name}", {"m": m, "x": x}, flags, pinned={"x": dh.ladder(m, x)})


def _other_orders(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    eigenvalue = dh.parameters.twist_decomposition.eigenvalue
    for name, x, flags in ordinary_points(dh, stream)[1:]:
        for _ in range(4):
            yield Case(f"{name}, random m", {"m": random_scalar(dh, stream), "x": x}, flags)
        for kind, factor in ("negative", -1), ("long", 256**dh.key_length + 1):
            inputs = {"m": factor * random_scalar(dh, stream), "x": x}
            yield Case(f"{name}, a {kind} m", inputs, [*flags, "LongScalar"])
        if "Twist" in flags:
            inputs = {"m": eigenvalue, "x": x}
            yield Case(f"{name}, m: the twist's eigenvalue", inputs, [*flags, "Eigenvalue"])


def _exceptional(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    parameters = dh.parameters
    for point, x, flags in ordinary_points(dh, stream):
        order = (parameters.N_twist, "N'") if "Twist" in flags else (parameters.N, "N")
        for name, m in small_scalars(*order).items():
            yield Case(f"{point}, m = {name}", {"m": m, "x": x}, [*flags, "Exceptional"])
    for point, x, flags in exceptional_points(dh):
        for m in (0, 1, 2, 3, random_scalar(dh, stream), random_scalar(dh, stream)):
            yield Case(point, {"m": m, "x": x}, flags)


def _subscalars(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    top = 2 ** dh.parameters.p.bit_length()
    a, b, factor = top + stream.below(top), top + stream.below(top), 1 + stream.below(top // 4)
    pairs = [
        ("(1, 1)", 1, 1, "EqualSubscalars"),
        ("a secret drawn as (a, b)", a, b, "LongSubscalar"),
        ("the longest", 2 * top - 1, 2 * top - 2, "LongSubscalar"),
        ("the top bit and 1", top, 1, "LongSubscalar"),
        ("1 and the longest", 1, 2 * top - 1, "LongSubscalar"),
        ("a < 0", -a, b, "NegativeSubscalar"),
        ("b < 0", a, -b, "NegativeSubscalar"),
        ("both negative", -a, -b, "NegativeSubscalar"),
        ("a = 0", 0, b, "ZeroSubscalar"),
        ("b = 0", a, 0, "ZeroSubscalar"),
        ("both 0", 0, 0, "ZeroSubscalar"),
        ("a = b", a, a, "EqualSubscalars"),
        ("a large common factor", 3 * factor, 5 * factor, "EqualSubscalars"),
    ]
    lattices = dh.parameters.decomposition, dh.parameters.twist_decomposition
    for (point, x, flags), lattice in zip(ordinary_points(dh, stream), lattices, strict=False):
        for name, first, second, flag in pairs:
            inputs = {"a": first, "b": second, "x": x}
            pinned = {"x": dh.ladder(lattice.recompose(first, second), x)}
            yield Case(f"{point}, {name}", inputs, [flag, *flags], pinned=pinned)
            for chain in () if flags else CHAINS:
                named = inputs | {"algorithm": chain}
                yield Case(
                    f"{point}, {name}, by {chain}", named, [flag, "Algorithm"], pinned=pinned
                )


def _algorithms(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    for point, x, flags in ordinary_points(dh, stream) + exceptional_points(dh):
        for m, more in (random_scalar(dh, stream), []), (0, ["Exceptional"]):
            pinned, all_flags = {"x": dh.endo(m, x)}, sorted({*flags, *more, "Algorithm"})
            for chain in CHAINS:
                inputs = {"m": m, "x": x, "algorithm": chain}
                yield Case(f"{point}, by {chain}", inputs, all_flags, pinned=pinned)


def _case_for(dh: XLineDH, comment: str, m: int, x: tuple[int, int]) -> Case:
    flags = ["Twist"] if dh.on_twist(x) else []
    results = (x, dh.ladder(m, x), dh.endo(m, x))
    if any(t is None or t in dh.low_order_xs for t in results) or m % dh.parameters.N == 0:
        flags.append("Exceptional")
    return Case(comment, {"m": m, "x": x}, flags)


def _random(dh: XLineDH, streams: Sequence[Stream]) -> Iterator[Case]:
    return (_case_for(dh, "random", random_scalar(dh, s), random_x(dh, s)) for s in streams)


def _every_x(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    for real, imaginary in product(range(dh.parameters.p), repeat=2):
        yield _case_for(dh, "every x", random_scalar(dh, stream), (real, imaginary))
