"""The two-dimensional chains, run on the coefficients (i, j) of [i]P + [j]Q."""

from dataclasses import dataclass
from itertools import groupby, permutations
from operator import attrgetter
from typing import Any

from isokat.base.errors import LimitError, unknown
from isokat.base.integers import as_integer
from isokat.curves.differential_chains import CHAINS
from isokat.pictures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    Axes,
    Picture,
    Place,
    legend,
    link,
    listed,
    panels,
)

MAX_BITS = 12

_SLOTS = 5
_COLOURS = {0: GREY, 1: ORANGE, 2: BLUE}  # by the number of operands


@dataclass(frozen=True, eq=False)
class Multiple:
    """[i]P + [j]Q up to its sign, made from its `operands` in a `row` below theirs."""

    i: int
    j: int
    operands: tuple["Multiple", ...] = ()
    row: int = 0


class MultipleRecorder:
    """Z^2 up to sign, as a `Kummer` group that lists what it makes."""

    def __init__(self) -> None:
        self.made = [Multiple(1, 0), Multiple(0, 1), Multiple(1, -1)]

    def identity(self) -> Multiple:
        return self._make(0, 0)

    def double(self, P: Multiple) -> Multiple:
        return self._make(2 * P.i, 2 * P.j, P)

    def add(self, P: Multiple, Q: Multiple, difference: Multiple) -> Multiple:
        is_sum = (P.i + Q.i, P.j + Q.j) in {(s * difference.i, s * difference.j) for s in (1, -1)}
        sign = -1 if is_sum else 1
        return self._make(P.i + sign * Q.i, P.j + sign * Q.j, P, Q)

    def _make(self, i: int, j: int, *operands: Multiple) -> Multiple:
        row = max((operand.row + 1 for operand in operands), default=0)
        while sum(point.row == row for point in self.made) == _SLOTS:
            row += 1
        self.made.append(Multiple(*max((i, j), (-i, -j)), operands, row))
        return self.made[-1]


def record(algorithm: str, a: int, b: int) -> tuple[list[Multiple], Multiple]:
    """Return every point that a chain holds on its way to [a]P + [b]Q, and its result."""
    if algorithm not in tuple(CHAINS):
        raise unknown("algorithm", algorithm, CHAINS)
    line = MultipleRecorder()
    return line.made, CHAINS[algorithm](line, a, b, *line.made)


def _layout(made: list[Multiple]) -> dict[Multiple, Place]:
    """Fill the rows from the top, keeping the lines short and clear of other boxes."""
    at: dict[Multiple, Place] = {}

    def penalty(point: Multiple, x: int) -> float:
        total = abs(x - _SLOTS // 2) / 10
        for x_0, y_0 in (at[operand] for operand in point.operands):
            slope = (x - x_0) / (point.row - y_0)
            passed = (x_0 + slope * (y - y_0) - x_1 for x_1, y in at.values() if y > y_0)
            total += (x - x_0) ** 2 + 100 * sum(abs(gap) < 0.45 + abs(slope) / 5 for gap in passed)
        return total

    for number, members in groupby(sorted(made, key=attrgetter("row")), attrgetter("row")):
        row = list(members)
        slots = min(
            permutations(range(_SLOTS), len(row)), key=lambda xs: sum(map(penalty, row, xs))
        )
        at |= {point: (x, number) for point, x in zip(row, slots, strict=True)}
    return at


def _draw(axes: Axes, made: list[Multiple], result: Multiple) -> None:
    at = _layout(made)
    for point in made:
        colour, is_result = _COLOURS[len(point.operands)], point is result
        box = {"boxstyle": "round", "fc": INK if is_result else "white", "ec": colour, "lw": 1.5}
        style = {"ha": "center", "va": "center", "color": "white" if is_result else INK}
        axes.text(*at[point], f"{point.i}, {point.j}", bbox=box, zorder=3, **style)
        for operand in point.operands:
            link(axes, at[operand], at[point], color=colour, linewidth=1.3)
    axes.set(xlim=(-0.7, _SLOTS - 0.3))
    axes.axis("off")


def differential_chains(a: Any = 26, b: Any = 17, *, algorithms: Any = tuple(CHAINS)) -> Picture:
    """Draw how each chain reaches [a]P + [b]Q from P, Q and P - Q, for positive a and b.

    >>> differential_chains(13, 10, algorithms="djb")
    Picture: [13]P + [10]Q; DJB: 9 ADD, 4 DBL
    """
    a, b = as_integer(a, "a"), as_integer(b, "b")
    if not (0 < a < 2**MAX_BITS and 0 < b < 2**MAX_BITS):
        raise LimitError(f"to be drawn, a and b must be positive and below 2^{MAX_BITS}")
    runs = [(name, *record(name, a, b)) for name in listed(algorithms, "algorithms")]
    depth = max(point.row for _, made, _ in runs for point in made)
    figure, row = panels(
        len(runs), max((2 + max(a, b).bit_length() / 3) * len(runs), 6.6), 1.7 + 0.6 * depth
    )
    verdicts = []
    for axes, (name, made, result) in zip(row, runs, strict=True):
        _draw(axes, made, result)
        arities = [len(point.operands) for point in made]
        verdicts.append(f"{name.upper()}: {arities.count(2)} ADD, {arities.count(1)} DBL")
        axes.set(title=verdicts[-1], ylim=(depth + 0.4, -0.4))
    figure.suptitle(f"To [{a}]P + [{b}]Q; a box i, j is ±([i]P + [j]Q)")
    labels = {0: "given", 2: "addition (the difference is not drawn)", 1: "doubling"}
    legend(figure, [(label, {"color": _COLOURS[n], "lw": 3}) for n, label in labels.items()])
    return Picture(figure, "; ".join([f"[{a}]P + [{b}]Q", *verdicts]))
