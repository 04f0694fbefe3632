"""A paper's figures beside ours."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any

from isokat.base.progress import Progress
from isokat.base.tables import Table, Tabular
from isokat.base.timing import processor_name


class Verdict(StrEnum):
    """How our figure stands to the paper's. Only `DIFFERS` fails."""

    MATCHES = "matches"
    WITHIN_TOLERANCE = "within tolerance"
    KNOWN_DIFFERENCE = "known difference"
    INFORMATION = "information"
    DIFFERS = "DIFFERS"


@dataclass(frozen=True)
class Figure:
    """One figure. `section` is the paper's table or claim; `note` gives a reason or a method."""

    section: str
    quantity: str
    paper: str
    ours: str
    verdict: Verdict
    note: str = ""


def exact(
    section: str,
    quantity: str,
    paper: object,
    ours: object,
    known: tuple[object, str] | None = None,
) -> Figure:
    """Compare an exact figure. `known` is a value explained in advance, with the reason.

    It excuses that value alone, so any other still differs.
    """
    verdict, note = Verdict.MATCHES if ours == paper else Verdict.DIFFERS, ""
    if verdict is Verdict.DIFFERS and known is not None and ours == known[0]:
        verdict, note = Verdict.KNOWN_DIFFERENCE, known[1]
    return Figure(section, quantity, str(paper), str(ours), verdict, note)


def bounded(section: str, quantity: str, paper: str, ours: str, holds: bool, note: str) -> Figure:
    """Return a figure that must lie within the tolerance that `note` states."""
    verdict = Verdict.WITHIN_TOLERANCE if holds else Verdict.DIFFERS
    return Figure(section, quantity, paper, ours, verdict, note)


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


def gather(parts: Sequence[Callable[[], Iterable[Figure]]], progress: Progress) -> list[Figure]:
    """Compute each part's figures in turn."""
    figures: list[Figure] = []
    for done, part in enumerate(parts, start=1):
        figures += part()
        progress(done, len(parts))
    return figures


@dataclass(frozen=True, repr=False)
class Reproduction(Tabular):
    """The figures of one paper. It is true unless one differs without a known reason."""

    paper: str
    figures: Sequence[Figure]

    @property
    def passed(self) -> bool:
        """Whether no figure differs without a known reason."""
        return all(figure.verdict is not Verdict.DIFFERS for figure in self.figures)

    def __bool__(self) -> bool:
        return self.passed

    def tables(self) -> Sequence[Table]:
        tables: list[Table] = []
        for section, members in groupby(self.figures, key=lambda figure: figure.section):
            figures = list(members)
            notes = list(dict.fromkeys(figure.note for figure in figures if figure.note))
            marks = {"": ""} | {note: f" [{n}]" for n, note in enumerate(notes, start=1)}
            rows = [(f.quantity, f.paper, f.ours, f.verdict + marks[f.note]) for f in figures]
            footnotes = [f"[{n}] {note}" for n, note in enumerate(notes, start=1)]
            title = section if tables else f"{self.paper}\n\n{section}"
            tables.append(Table(title, ("quantity", "paper", "ours", "verdict"), rows, footnotes))
        return tables

    def to_json(self) -> dict[str, Any]:
        """Return the report that `--json` prints."""
        figures = [asdict(figure) for figure in self.figures]
        return {"paper": self.paper, "passed": self.passed, "figures": figures}
