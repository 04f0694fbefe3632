"""What each way to the image curve costs, counted by running it."""

from typing import Any

from isokat.base.errors import LimitError
from isokat.base.integers import as_integer, odd_primes
from isokat.curves import image_curve
from isokat.curves.xline import Coefficient, DoublingConstants, XPoint
from isokat.fields.counting import Tally
from isokat.pictures.canvas import BLUE, GREEN, ORANGE, PINK, RED, Picture, legend, panels

MAX_DEGREE = 2000

_CLOSE_UP = 19
_STYLES = {
    "three points (Remark 1)": {"color": PINK, "marker": "v"},
    "Theorem 1": {"color": RED, "marker": "^"},
    "Castryck et al.": {"color": ORANGE, "marker": "s"},
    "two-torsion (Heo et al.)": {"color": BLUE, "marker": "o"},
    "Edwards (Meyer and Reith)": {"color": GREEN, "marker": "D"},
}


def products(ell: int) -> dict[str, int]:
    """Count M + S for each formula. None of them branches, so any values will do."""
    tally = Tally()
    one = tally.wrap(1)
    P, curve = XPoint(one, one), Coefficient(one, one)
    calls: list[tuple[Any, ...]] = [
        (image_curve.by_differential, P, P, P),
        (image_curve.by_theorem_1, curve),
        (image_curve.by_castryck, curve),
        (image_curve.by_two_torsion, P),
        (image_curve.by_meyer_reith, DoublingConstants(one, one)),
    ]
    for name, (formula, *arguments) in zip(_STYLES, calls, strict=True):
        with tally.part(name):
            formula(*arguments, [P] * (ell // 2))
    return {name: cost.M + cost.S for name, cost in tally.parts.items()}


def image_curve_costs(largest: Any = 373) -> Picture:
    """Draw the cost of each formula of `curves.image_curve` at the odd primes up to `largest`.

    >>> image_curve_costs(7)
    Picture: the cost of five formulas for the image curve, at the degrees 3 to 7
    """
    if not 3 <= (largest := as_integer(largest, "largest")) <= MAX_DEGREE:
        raise LimitError(f"the largest degree must lie between 3 and {MAX_DEGREE}")
    costs = {ell: products(ell) for ell in odd_primes(largest)}
    small = [ell for ell in costs if ell <= _CLOSE_UP]
    views = [small] if len(small) == len(costs) else [small, list(costs)]
    figure, row = panels(len(views), 2.4 + 4 * len(views), 5)
    for axes, degrees in zip(row, views, strict=True):
        for name, style in _STYLES.items():
            values = [costs[ell][name] for ell in degrees]
            axes.plot(degrees, values, markersize=5 if degrees is small else 0, **style)
        axes.set(xlabel="degree", ylabel="products and squarings", ylim=(0, None))
        axes.set_title(f"The image curve, to degree {degrees[-1]}")
        axes.grid(alpha=0.3)
    row[0].set(xticks=small, ylim=(0, 1.1 * costs[small[-1]]["Theorem 1"]))
    legend(figure, _STYLES.items(), 3)
    subject = "the cost of five formulas for the image curve"
    return Picture(figure, f"{subject}, at the degrees 3 to {max(costs)}")
