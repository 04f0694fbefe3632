"""The result of a check."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from isokat.base.standing import Standing
from isokat.base.tables import Table, Tabular

REPORT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Check:
    """One named verdict, true if it passed. A conditional one says on what, such as "GRH"."""

    name: str
    passed: bool
    standing: Standing
    method: str
    evidence: str
    condition: str = ""

    def __post_init__(self) -> None:
        if (self.standing is Standing.CONDITIONAL) != bool(self.condition):
            raise ValueError("a check names a condition exactly when it is conditional")
        object.__setattr__(self, "passed", bool(self.passed))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "{}: {} ({}). {}".format(*_cells(self))


def proved(name: str, passed: Any, method: str, evidence: str) -> Check:
    """Return a check whose verdict is proved."""
    return Check(name, passed, Standing.PROVED, method, evidence)


def sampled(name: str, method: str, verdicts: Sequence[bool], what: str = "") -> Check:
    """Return the probable check that some comparisons all agree. `what` names them."""
    evidence = f"{sum(verdicts)} of {len(verdicts)} {what and what + ' '}agree"
    return Check(name, all(verdicts), Standing.PROBABLE, method, evidence)


def _cells(check: Check) -> tuple[str, str, str, str]:
    standing = f"conditional on {check.condition}" if check.condition else check.standing
    verdict = "pass" if check.passed else "FAIL"
    return verdict, check.name, standing, f"{check.method}: {check.evidence}"


@dataclass(frozen=True, repr=False)
class CheckReport(Tabular):
    """The checks of one subject. It is true if there are some and all passed.

    `notes` are facts about the subject that are no verdicts.
    """

    subject: str
    checks: Sequence[Check]
    notes: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        """Whether there are checks and all passed."""
        return bool(self.checks) and all(self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def tables(self) -> Sequence[Table]:
        rows = [_cells(check) for check in self.checks]
        verdict = f"{sum(map(bool, self.checks))} of {len(self.checks)} checks passed"
        headings = ("verdict", "check", "standing", "method and evidence")
        return [Table(self.subject, headings, rows, [*self.notes, verdict])]

    def to_json(self) -> dict[str, Any]:
        """Return the report that `--json` prints."""
        checks = [asdict(c) for c in self.checks]
        return {
            "version": REPORT_VERSION,
            "subject": self.subject,
            "passed": self.passed,
            "checks": checks,
            "notes": list(self.notes),
        }
