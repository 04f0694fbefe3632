"""CSIDH's cases below the action: field, ladder, one isogeny, and the two-torsion point."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.randomness import Stream
from isokat.curves.xline import y_squared
from isokat.families.csidh.cases.samples import is_toy, single, some_curve, valid_curves
from isokat.kat.layers import field_groups, line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import INTEGER
from isokat.protocols.csidh import CSIDH


def groups(csidh: CSIDH) -> list[Group | RandomGroup]:
    """Return the groups, lowest layer first."""
    found: list[Group | RandomGroup] = [
        *field_groups(csidh, INTEGER),
        Group("ladder", "x([m]P) at the edges", partial(_ladder_edges, csidh)),
        RandomGroup("ladder", "x([m]P) at random", partial(_random_ladders, csidh), count=8),
        Group("isogeny", "each degree, from the curve and the twist", partial(_isogenies, csidh)),
        Group("isogeny", "exceptional points and kernels", partial(_isogeny_edges, csidh)),
    ]
    if csidh.parameters.on_surface:
        comment = "alpha = (-A + sqrt(A^2 - 4)) / 2, with the even root"
        found.append(Group("two_torsion", comment, partial(_two_torsion, csidh)))
    return found


def _x_on(csidh: CSIDH, A: int, sign: int, stream: Stream) -> int:
    """Return a random x on the curve for sign 1, or on its twist for -1."""
    p, line = csidh.parameters.p, line_of(csidh, INTEGER)
    while True:
        x = stream.below(p)
        if not line.is_square(-sign * y_squared(x, A) % p):  # -1 is a non-square
            return x


def _kernel(csidh: CSIDH, A: int, ell: int, sign: int, stream: Stream) -> int:
    cofactor, line = (csidh.parameters.p + 1) // ell, line_of(csidh, INTEGER)
    while (x := line.ladder(A, cofactor, _x_on(csidh, A, sign, stream))) is None:
        pass
    return int(x)


def _ladder_edges(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    p, A = csidh.parameters.p, some_curve(csidh, stream)
    scalars = {"0": 0, "1": 1, "2": 2, "3": 3, "p": p, "p + 1": p + 1, "p + 2": p + 2}
    for side, sign in ("curve", 1), ("twist", -1):
        x = _x_on(csidh, A, sign, stream)
        for name, m in scalars.items():
            flags = ["Exceptional"] if m % (p + 1) == 0 else []
            yield Case(f"m = {name}, on the {side}", {"A": A, "m": m, "x": x}, flags)
    for name, special in ("0", 0), ("1", 1), ("p - 1", p - 1), ("infinity", None):
        for m in 2, 3, 4:
            yield Case(f"m = {m}, x = {name}", {"A": A, "m": m, "x": special}, ["Exceptional"])
    for x in range(1, p) if is_toy(csidh) else ():
        yield Case("every x", {"A": A, "m": stream.between(1, p), "x": x})


def _random_ladders(csidh: CSIDH, streams: Sequence[Stream]) -> Iterator[Case]:
    p = csidh.parameters.p
    for stream in streams:
        A, m, x = stream.between(3, p - 3), stream.between(1, p), stream.between(1, p - 1)
        yield Case("random curve, scalar and point", {"A": A, "m": m, "x": x})


def _isogenies(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    """Each image curve is pinned to the action, which finds its own kernel."""
    steps = [
        (A, index, ell, sign)
        for A in (valid_curves(csidh) if is_toy(csidh) else [some_curve(csidh, stream)])
        for index, ell in enumerate(csidh.parameters.primes)
        for sign in (1, -1)
    ]
    images = csidh.actions((A, single(csidh, index, sign)) for A, index, _, sign in steps)
    for (A, _, ell, sign), image in zip(steps, images, strict=True):
        kernel = _kernel(csidh, A, ell, sign, stream)
        x = stream.between(2, min(csidh.parameters.p - 2, 2**64))  # short, to keep the file small
        inputs = {"A": A, "degree": ell, "kernel": kernel, "points": [x]}
        yield Case(f"degree {ell}, sign {sign:+}", inputs, pinned={"A": image})


def _isogeny_edges(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    p, A, ell = csidh.parameters.p, csidh.parameters.start, csidh.parameters.primes[0]
    kernel = _kernel(csidh, A, ell, 1, stream)
    step = {"A": A, "degree": ell, "kernel": kernel, "points": []}
    yield Case(
        "the kernel point, infinity, 0, 1 and -1",
        step | {"points": [kernel, None, 0, 1, p - 1]},
        ["Exceptional"],
        pinned={"points": [None, None, 0, 1, p - 1]},
    )
    yield Case("a kernel of order 2", step | {"kernel": 0}, ["WrongKernel"], valid=False)
    yield Case("a kernel of too small an order", step | {"degree": 3 * ell}, ["WrongKernel"], False)


def _two_torsion(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    others = (some_curve(csidh, stream) for _ in range(4))
    for A in valid_curves(csidh) if is_toy(csidh) else [csidh.parameters.start, *others]:
        yield Case("a valid curve", {"A": A})
    yield Case("A = 0, on the floor", {"A": 0}, ["WrongLevel"], valid=False)
