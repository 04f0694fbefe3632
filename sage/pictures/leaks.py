"""How often one branch went its way, under each of two secrets."""

from collections import Counter
from typing import Any

from isokat.base.errors import InputError, brief
from isokat.kat.leaks.report import Leak
from isokat.pictures.canvas import BLUE, ORANGE, Picture, legend, panels

_MOST_BARS = 40


def branch_counts(leak: Any) -> Picture:
    """Draw the two classes' counts for one of the `leaks` of `find_leaks`."""
    if not isinstance(leak, Leak):
        raise InputError(f"give one of a report's leaks, not {brief(leak)}")
    every = [count for counts in leak.counts for count in counts]
    low = min(every)
    width = (max(every) - low) // _MOST_BARS + 1
    figure, [axes] = panels(1, 7, 3.6)
    entries = []
    for name, counts, colour, side in zip(
        leak.classes, leak.counts, (BLUE, ORANGE), (-1, 1), strict=True
    ):
        bars = Counter(count - (count - low) % width for count in counts)
        places = [start + side * 0.2 * width for start in bars]
        axes.bar(places, [*bars.values()], 0.4 * width, color=colour)
        entries.append((name, {"color": colour, "linewidth": 8}))
    axes.set(xlabel=f"{leak.counted}, in one call", ylabel="calls")
    axes.locator_params(integer=True)
    where = f"{leak.function}, {f'line {leak.line}' if leak.line else f'at {leak.address}'}"
    axes.set_title(f"A branch in {where}", parse_math=False)
    legend(figure, entries, 1)
    return Picture(figure, f"the counts of a branch in {where}, under two secrets")
