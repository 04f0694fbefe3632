"""Run each family's contests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

from isokat.base.errors import LimitError, unknown
from isokat.base.plugins import family_parts
from isokat.base.progress import Progress, silent
from isokat.base.tables import Table, Tabular
from isokat.base.timing import Ratio, interleave, processor_name, ratio

MAX_ROUNDS = 1000


class Contest(NamedTuple):
    """Two ways to the same answer. Each takes the round's number, which chooses the input.

    Where the baseline is only a yardstick, `is_right` judges our answer of round 0.
    """

    work: str
    ours: Callable[[int], object]
    baseline_name: str
    baseline: Callable[[int], object]
    is_right: Callable[[Any], bool] | None = None


class Timing(NamedTuple):
    """The median times of one contest, in milliseconds, and ours over the baseline's."""

    work: str
    ours_ms: float
    baseline: str
    baseline_ms: float
    ratio: Ratio


@dataclass(frozen=True, repr=False)
class Benchmark(Tabular):
    """The timings of one run."""

    processor: str
    rounds: int
    timings: Sequence[Timing]

    def tables(self) -> Sequence[Table]:
        rows = [
            (t.work, f"{t.ours_ms:.4g}", t.baseline, f"{t.baseline_ms:.4g}", t.ratio)
            for t in self.timings
        ]
        title = f"CPU time, medians of {self.rounds} interleaved rounds, on {self.processor}"
        return [Table(title, ("work", "ms", "baseline", "ms", "ours / baseline (interval)"), rows)]

    def to_json(self) -> dict[str, Any]:
        """Return the report that `--json` prints."""
        timings = [t._asdict() | {"ratio": t.ratio._asdict()} for t in self.timings]
        return {"processor": self.processor, "rounds": self.rounds, "timings": timings}


def _time(contest: Contest, rounds: int, progress: Progress) -> Timing:
    answer, theirs = contest.ours(0), contest.baseline(0)  # also warms both up
    if not (contest.is_right(answer) if contest.is_right else answer == theirs):
        raise RuntimeError(f"{contest.work}: our answer is wrong; please report this")
    contenders = {"ours": contest.ours, "baseline": contest.baseline}
    ours, baseline = interleave(contenders, rounds, progress=progress).values()
    return Timing(
        contest.work,
        1000 * median(ours),
        contest.baseline_name,
        1000 * median(baseline),
        ratio(ours, baseline),
    )


def bench(
    families: Sequence[str] = (), *, rounds: int = 6, progress: Progress = silent
) -> Benchmark:
    """Time the named families, or all."""
    if not 1 <= rounds <= MAX_ROUNDS:
        raise LimitError(f"rounds must lie between 1 and {MAX_ROUNDS}")
    known = family_parts("contests")
    if strays := [name for name in families if name not in known]:
        raise unknown("family", strays[0], known)
    contests = [contest for name in families or known for contest in known[name]()]
    timings: list[Timing] = []

    def report(done: int, _: int) -> None:
        progress(len(timings) * rounds + done, len(contests) * rounds)

    for contest in contests:
        timings.append(_time(contest, rounds, report))
    return Benchmark(processor_name(), rounds, timings)
