"""SIDH's cases below a key: field, ladders, the curve of a basis, j, and one isogeny."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.randomness import Stream
from isokat.families.sidh.cases.samples import combination, random_element, some_key
from isokat.kat.layers import field_groups, line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import PAIR
from isokat.parameters.families.sidh import SIDES, other_side
from isokat.protocols.sidh import SIDH


def groups(sidh: SIDH) -> list[Group | RandomGroup]:
    """Return the groups, lowest layer first."""
    return [
        *field_groups(sidh, PAIR),
        Group("ladder", "x([m]P) at the edges", partial(_ladder_edges, sidh)),
        RandomGroup("ladder", "x([m]P) at random", partial(_random_ladders, sidh), count=2),
        Group("j_invariant", "j = 256 (A^2 - 3)^3 / (A^2 - 4)", partial(_j_invariants, sidh)),
        Group("curve_from_basis", "A from x(P), x(Q), x(P - Q)", partial(_curves, sidh)),
        Group("three_point_ladder", "x(P + [n]Q)", partial(_combinations, sidh)),
        Group("isogeny", "one step of each degree", partial(_isogenies, sidh)),
        Group("isogeny", "kernels that contain (0, 0)", partial(_over_origin, sidh)),
    ]


def _ladder_edges(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    A = sidh.parameters.start_curve
    for side in SIDES:
        own = sidh.parameters.side(side)
        given = {"A": A, "x": own.basis[0]}
        for m in 2, 3, 5:
            yield Case(f"m = {m}, P of side {side}", given | {"m": m})
        comment = f"the order of P of side {side}"
        yield Case(comment, given | {"m": own.order}, ["Exceptional"], pinned={"x": None})
    for m, x in (2, None), (3, (0, 0)):
        yield Case(
            f"m = {m}, x = 0", {"A": A, "m": m, "x": (0, 0)}, ["Exceptional"], True, {"x": x}
        )


def _random_ladders(sidh: SIDH, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        A, x = random_element(sidh, stream), random_element(sidh, stream)
        m = stream.between(1, sidh.parameters.p)
        yield Case("random curve, scalar and point", {"A": A, "m": m, "x": x})


def _j_invariants(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    p = sidh.parameters.p
    yield Case("A = 0", {"A": (0, 0)}, pinned={"j": (1728 % p, 0)})
    yield Case("A = 6", {"A": (6, 0)}, pinned={"j": (287496 % p, 0)})
    yield Case("a random curve", {"A": random_element(sidh, stream)})
    yield Case("A = 2", {"A": (2, 0)}, ["Singular"], valid=False)


def _curves(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    for side in SIDES:
        start = {"A": sidh.parameters.start_curve}
        given = {"basis": sidh.parameters.side(side).basis}
        yield Case(f"the basis of side {side}", given, pinned=start)
    _, basis = some_key(sidh, "a", stream)
    yield Case("a public key", {"basis": basis})
    yield Case("x(Q) = 0", {"basis": [basis[0], (0, 0), basis[2]]}, ["ZeroPoint"], valid=False)


def _combinations(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    for side in SIDES:
        own = sidh.parameters.side(side)
        given, (P, _, D) = {"basis": own.basis}, own.basis
        yield Case(f"side {side}, n = 0", given | {"n": 0}, pinned={"x": P})
        yield Case(f"side {side}, n = 1", given | {"n": 1})
        yield Case(f"side {side}, random n", given | {"n": stream.below(own.order)})
        last = given | {"n": own.order - 1}
        yield Case(f"side {side}, n = N - 1", last, ["LadderEdge"], pinned={"x": D})


def _isogenies(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    line = line_of(sidh, PAIR)
    for side in SIDES:
        own = sidh.parameters.side(side)
        A, basis = some_key(sidh, other_side(side), stream)
        generators = [basis[0], basis[1], combination(sidh, basis, 1)]
        # Of these three, at most one lies over (0, 0).
        G = next(
            x for x in generators if line.ladder(A, own.order // 2, x) != (0, 0) or side == "b"
        )
        for degree in (2, 4) if side == "a" else (ell for ell, _ in own.powers):
            kernel = line.ladder(A, own.order // degree, G)
            step = {"A": A, "degree": degree, "kernel": kernel}
            points = [basis[1], random_element(sidh, stream)]
            yield Case(f"degree {degree}", step | {"points": points}, ["SingleStep"])
            yield Case(
                f"degree {degree} at its kernel, infinity and 0",
                step | {"points": [kernel, None, (0, 0)]},
                ["Exceptional"],
                pinned={"points": [None, None, (0, 0)]},
            )
            wrong = step | {"degree": {2: 4, 4: 2}.get(degree, 7), "points": []}
            yield Case(f"a kernel of order {degree}", wrong, ["WrongKernel"], valid=False)


def _over_origin(sidh: SIDH, stream: Stream) -> Iterator[Case]:
    A, basis = some_key(sidh, "b", stream)
    for name, x in ("1", 1), ("-1", sidh.parameters.p - 1):
        step = {"A": A, "degree": 4, "kernel": (x, 0), "points": [basis[0], (0, 0)]}
        yield Case(f"degree 4, x = {name}", step, ["OverOrigin"])
