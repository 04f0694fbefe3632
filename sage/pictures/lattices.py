"""The GLV lattice and the region in which a decomposition lands."""

from itertools import product
from typing import Any

from isokat.base.errors import LimitError
from isokat.base.integers import as_integer
from isokat.base.randomness import Stream
from isokat.curves.glv import Decomposition
from isokat.parameters.families.xline import XLineParameters
from isokat.parameters.registry import lookup
from isokat.pictures.canvas import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    RED,
    Picture,
    Place,
    legend,
    link,
    panels,
)

MAX_OFFSET = 16

_SAMPLES = 600
_MAX_UNSCALED_BITS = 12


def glv_lattice(lattice: Any = "chs-toy", scalar: Any = None) -> Picture:
    """Draw the lattice of a + b lambda = 0 mod N, and where the scalars' (a, b) lie in it.

    `lattice` is an x-line set or a `Decomposition`. A `scalar` is marked before and after the
    offset. For N above 600, a seeded sample of scalars is drawn.

    >>> glv_lattice("chs-toy", 100)
    Picture: the lattice of N = 227, with offset (3, 3); a and b have exactly 6 bits
    """
    if not isinstance(lattice, Decomposition):
        lattice = lookup(lattice, XLineParameters).decomposition
    if max(map(abs, lattice.offset)) > MAX_OFFSET:
        raise LimitError(f"the offset is too large to draw: the limit is {MAX_OFFSET}")
    N, (x1, y1), (x2, y2) = lattice.N, lattice.e1, lattice.e2
    ends = [end for interval in lattice.bounds() for end in interval]
    bits = int(max(map(abs, ends))).bit_length()
    shift = bits - 1 if bits > _MAX_UNSCALED_BITS else 0

    def scaled(a: int, b: int) -> Place:
        return a / 2**shift, b / 2**shift

    def combined(s: float, t: float) -> Place:
        (a1, b1), (a2, b2) = scaled(x1, y1), scaled(x2, y2)
        return s * a1 + t * a2, s * b1 + t * b2

    figure, [axes] = panels(1, 6.8, 8)
    stream = Stream("glv picture")
    scalars = range(N) if N <= _SAMPLES else [stream.below(N) for _ in range(_SAMPLES)]
    plain = lattice._replace(offset=(0, 0))
    regions = [(plain, BLUE, "(a, b) by Babai rounding")]
    regions += [(lattice, ORANGE, f"with the offset {lattice.offset}")] * (lattice != plain)
    entries: list[tuple[str, dict[str, Any]]] = [("lattice point", _marker("o", INK, 5))]
    for region, colour, label in regions:
        s, t = region.offset
        corners = [combined(s + i / 2, t + j / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        axes.fill(*zip(*corners, strict=True), color=colour, alpha=0.18)
        points = [scaled(*region.decompose(m)) for m in scalars]
        axes.plot(*zip(*points, strict=True), ".", color=colour, markersize=2.6)
        entries.append((label, _marker("s", colour, 9)))

    title = f"the lattice of N = {N}" if N < 10**9 else f"the lattice of a {N.bit_length()}-bit N"
    title += f", with offset {lattice.offset}" * (lattice != plain)
    if min(ends) >= 2 ** (bits - 1):
        low, high = scaled(2 ** (bits - 1), 2**bits)
        box: dict[str, Any] = {"color": GREEN, "linestyle": "--"}
        axes.plot([low, high, high, low, low], [low, low, high, high, low], **box)
        entries.append((f"exactly {bits} bits", box))
        title += f"; a and b have exactly {bits} bits"
    for name, tip in ("$e_1$", combined(1, 0)), ("$e_2$", combined(0, 1)):
        link(axes, (0, 0), tip, color=INK, arrowstyle="-|>", linewidth=1.6, zorder=3)
        axes.annotate(name, tip, (6, 6), textcoords="offset points", size=13)
        axes.update_datalim([(1.2 * tip[0], 1.2 * tip[1])])
    if scalar is not None:
        m = as_integer(scalar, "the scalar") % N
        marks = [scaled(*region.decompose(m)) for region, _, _ in regions]
        link(axes, marks[0], marks[-1], color=RED, arrowstyle="-|>", shrinkB=7, zorder=4)
        axes.plot(*zip(*marks, strict=True), **_marker("*", RED, 14), zorder=4)
        label = "the scalar" if shift else f"m = {m} gives {lattice.decompose(m)}"
        entries.append((label, _marker("*", RED, 12)))

    low, high = min(axes.dataLim.min), max(axes.dataLim.max)
    view = low - (high - low) / 14, high + (high - low) / 14
    reach = 3 * max(map(abs, lattice.offset)) + 6
    grid = [combined(s, t) for s, t in product(range(-reach, reach + 1), repeat=2)]
    axes.plot(*zip(*grid, strict=True), **_marker("o", INK, 4.5))
    unit = f" / $2^{{{shift}}}$" if shift else ""
    axes.set(xlim=view, ylim=view, aspect="equal", xlabel=f"$a${unit}", ylabel=f"$b${unit}")
    axes.set_title(f"T{title[1:]}".replace("; ", ":\n"))
    legend(figure, entries, 3)
    return Picture(figure, title)


def _marker(shape: str, colour: str, size: float) -> dict[str, Any]:
    return {"marker": shape, "color": colour, "markersize": size, "linestyle": ""}
