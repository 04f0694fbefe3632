"""A paper's figures beside ours."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any

from isokat.base.tables import Table, Tabular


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
