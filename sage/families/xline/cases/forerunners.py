"""GLV, GLS and Babai rounding. They do not depend on the set, so only chs-127 stores them."""

from collections.abc import Iterator
from functools import partial

from isokat.base.randomness import Stream
from isokat.curves.glv import glv_decomposition
from isokat.families.xline.cases.samples import edge_scalars, small_scalars
from isokat.kat.table import Case, Group, Values
from isokat.protocols.xline import XLineDH
from isokat.protocols.xline.forerunners import EXAMPLES, Forerunner, PointValues


def groups(dh: XLineDH) -> list[Group]:
    """Return the groups, simplest first."""
    if dh.parameters.name != "chs-127":
        return []
    found = [Group("babai", "reduced bases and rounding", partial(_babai, dh))]
    for name in EXAMPLES:
        found += [
            Group(f"{name}_map", "the endomorphism", partial(_images, name, dh.backend)),
            Group(f"{name}_multiply", "multiples", partial(_multiples, name, dh.backend)),
        ]
    return found


def _point(point: PointValues) -> Values:
    return dict(zip("xy", point or (None, None), strict=True))


def _babai(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    orders = {
        "small": glv_decomposition(1009, 469),
        "the curve": dh.parameters.decomposition,
        "the twist": dh.parameters.twist_decomposition,
    }
    orders |= {name: Forerunner(name).decomposition for name in EXAMPLES}
    for name, given in orders.items():
        N, eigenvalue = given.N, given.eigenvalue
        lattice = {"N": N, "eigenvalue": eigenvalue}
        yield Case(f"{name}, random", lattice | {"m": stream.below(N)})
        for m in glv_decomposition(N, eigenvalue).extreme_scalars():
            yield Case(f"{name}, a corner of the range", lattice | {"m": m}, ["SubscalarBound"])


def _images(name: str, backend: str, stream: Stream) -> Iterator[Case]:
    forerunner = Forerunner(name, backend=backend)
    G = forerunner.example.generator
    yield Case("the generator", _point(G))
    for _ in range(3):
        yield Case("a multiple of it", _point(forerunner.multiply(stream.between(2, 2**32), G)))
    yield Case("x and y exchanged", _point((G[1], G[0])), ["OffCurve"], valid=False)


def _multiples(name: str, backend: str, stream: Stream) -> Iterator[Case]:
    forerunner = Forerunner(name, backend=backend)
    N, eigenvalue, G = forerunner.example[2:]
    for comment, m in small_scalars(N).items():
        yield Case(f"m = {comment}", {"m": m, **_point(G)}, ["Exceptional"])
    yield Case("the eigenvalue", {"m": eigenvalue, **_point(G)}, ["Eigenvalue"])
    for comment, m, flags in edge_scalars(forerunner.decomposition)[:4]:
        yield Case(comment, {"m": m, **_point(G)}, flags)
    for _ in range(4):
        yield Case("random", {"m": stream.below(N), **_point(G)})
    if name == "glv":
        yield Case("order 2", {"m": 1, "x": 0, "y": 0}, ["OffCurve"], valid=False)
