"""What the two CSIDH papers' reproductions share."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from isokat.base.progress import Progress
from isokat.base.timing import processor_name
from isokat.curves.costello_hisil import kernel_points
from isokat.curves.xline import DoublingConstants, XPoint, montgomery_curve, multiply, x_point
from isokat.fields.finite import prime_field
from isokat.fields.ring import Element
from isokat.parameters.families.csidh import CsidhParameters
from isokat.reproduce.results import Figure, Verdict


class Isogeny(NamedTuple):
    """Arguments for the formulas: a curve, a point, and a kernel."""

    curve: DoublingConstants[Element]
    P: XPoint[Element]
    kernel: list[XPoint[Element]]


def isogeny_from_start(parameters: CsidhParameters, ell: int) -> Isogeny:
    """Return an isogeny of degree l from the set's start curve."""
    F, p = prime_field(parameters.p), parameters.p
    curve = montgomery_curve(F, parameters.start)
    multiples = (multiply((p + 1) // ell, x_point(F, x), curve) for x in range(2, p))
    K = next(K for K in multiples if not K.is_infinity())
    return Isogeny(curve, x_point(F, 2), kernel_points(K, ell, curve))


def gather(parts: Sequence[Callable[[], Iterable[Figure]]], progress: Progress) -> list[Figure]:
    """Compute each part's figures in turn."""
    figures: list[Figure] = []
    for done, part in enumerate(parts, start=1):
        figures += part()
        progress(done, len(parts))
    return figures


def information(section: str, quantity: str, paper: object, ours: object, note: str = "") -> Figure:
    """Return a figure that informs and cannot fail."""
    return Figure(section, quantity, str(paper), str(ours), Verdict.INFORMATION, note)


def timing_method(rounds: int) -> str:
    """Say how a timed figure was measured."""
    return (
        f"The median of {rounds} interleaved ratios of CPU time, with a 95% confidence interval, "
        f"on {processor_name()}."
    )


def percent(fraction: float, digits: int = 1) -> str:
    """Format a fraction as a percentage."""
    return f"{100 * fraction:.{digits}f}%"
