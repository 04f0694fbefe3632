"""Timing contenders against one another in one run, in interleaved rounds."""

import platform
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from math import comb
from pathlib import Path
from typing import NamedTuple

from isokat.base.progress import Progress, silent


class Ratio(NamedTuple):
    """The median of per-round ratios, with a distribution-free confidence interval for it.

    The interval has at least 95% coverage from six rounds on; below that it is the whole range.
    """

    median: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.median:.3g} ({self.low:.3g} to {self.high:.3g})"


def interleave(
    contenders: Mapping[str, Callable[[int], object]],
    rounds: int,
    *,
    clock: Callable[[], float] = time.process_time,
    progress: Progress = silent,
) -> dict[str, list[float]]:
    """Call each contender with each round's number, in rotating order; return their seconds.

    The default clock counts this process's CPU time. Pass `time.perf_counter` to time threads.
    """
    names = list(contenders)
    seconds: dict[str, list[float]] = {name: [] for name in names}
    for number in range(rounds):
        first = number % len(names)
        for name in names[first:] + names[:first]:
            start = clock()
            contenders[name](number)
            seconds[name].append(clock() - start)
        progress(number + 1, rounds)
    return seconds


def ratio(numerators: Sequence[float], denominators: Sequence[float]) -> Ratio:
    """Summarise two contenders' times, paired by round. The interval is the sign test's.

    >>> ratio([1, 2, 3, 4, 5, 6, 7, 8, 9], [2] * 9)
    Ratio(median=2.5, low=1.0, high=4.0)
    """
    ratios = sorted(a / b for a, b in zip(numerators, denominators, strict=True))
    n, dropped, tail = len(ratios), 0, 1
    while 40 * (tail + comb(n, dropped + 1)) <= 2**n:
        dropped += 1
        tail += comb(n, dropped)
    return Ratio(statistics.median(ratios), ratios[dropped], ratios[n - 1 - dropped])


def processor_name() -> str:
    """Return the CPU's name, to stand beside a timing."""
    try:
        lines = Path("/proc/cpuinfo").read_text().split("\n\n")[0].splitlines()
        facts = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
        return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    except (OSError, KeyError):
        return platform.processor() or platform.machine()
