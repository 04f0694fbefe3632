"""How often one branch went its way, under each of two secrets."""

from collections import Counter
from itertools import chain
from typing import Any

from isokat.base.errors import InputError, brief
from isokat.kat.leaks.report import Leak
from isokat.pictures.canvas import BLUE, ORANGE, Picture, legend, panels

_MOST_BARS = 24


def branch_counts(leak: Any) -> Picture:
    """Draw the two classes' counts for one of the `leaks` of `find_leaks`."""
    if not isinstance(leak, Leak):
        raise InputError(f"give one of a report's leaks, not {brief(leak)}")
    values = [[100 * x for x in side] for side in leak.shares] if leak.shares else leak.counts
    low, high = min(chain(*values)), max(chain(*values))
    width = (high - low) / _MOST_BARS if leak.shares else (high - low) // _MOST_BARS + 1
    figure, [axes] = panels(1, 7, 3.6)
    entries = []
    for name, own, colour, side in zip(leak.classes, values, (BLUE, ORANGE), (-1, 1), strict=True):
        bars = Counter((value - low) // width for value in own)
        places = [low + (k + side * 0.2) * width for k in bars]
        axes.bar(places, [*bars.values()], 0.4 * width, color=colour)
        entries.append((name, {"color": colour, "linewidth": 8}))
    unit = "as a percentage of the branch's runs in one call" if leak.shares else "in one call"
    axes.set(xlabel=f"{leak.counted}, {unit}", ylabel="calls")
    axes.locator_params("y" if leak.shares else "both", integer=True)
    where = f"{leak.function}, {f'line {leak.line}' if leak.line else f'at {leak.address}'}"
    axes.set_title(f"A branch in {where}", parse_math=False)
    legend(figure, entries, 1)
    return Picture(figure, f"the counts of a branch in {where}, under two secrets")
