"""Putting a family's comparisons to one function."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from isokat.base.randomness import Stream
from isokat.kat.leaks.classes import Comparison, SecretClass
from isokat.kat.leaks.counting import Branch, BranchCounts, BranchEdge, CountedFunction
from isokat.kat.leaks.deciding import Confirmed, Suspicion, likeliest_causes, telling_shares
from isokat.kat.leaks.report import FALSE_ALARM
from isokat.kat.library.calling import Call
from isokat.kat.library.interface import Specimen

_LEAST_CALLS = 2
_CALLS_IF_ALL_EQUAL = 6
_CALLS_BESIDE_A_SINGLE = 64
_BATCH = 8
_FRESH_CALLS, _FRESH_CALLS_PER_CALL = 256, 8


class Contrast(NamedTuple):
    """A confirmed edge. Each pair has the two classes' names, a call of each, and their counts."""

    edge: BranchEdge
    score: float
    comparison: Comparison
    names: Sequence[str]
    calls: Sequence[Call]
    counts: Sequence[Sequence[int]]
    shares: Sequence[Sequence[float]] | None
    is_joint: bool


def chances() -> Iterator[float]:
    """Yield the chance of a false alarm that each confirmation of a run may have.

    >>> from itertools import islice
    >>> 0.99e-6 < sum(islice(chances(), 1000)) < FALSE_ALARM
    True
    """
    return (FALSE_ALARM / (k * (k + 1)) for k in count(1))


class _Source:
    """The calls of one class. `last` is the latest."""

    def __init__(
        self, secret: SecretClass, comparison: Comparison, stream: Stream, batch: int
    ) -> None:
        self.name, self.description = secret.name, f"{secret.name}, on {comparison.public}"
        self.may_be_refused = comparison.is_degenerate or comparison.may_be_refused
        self._specimens = chain.from_iterable(secret.draw(stream, batch) for _ in count())
        self.screened: list[BranchCounts] = []
        self.last: Specimen

    def next(self) -> Specimen:
        self.last = next(self._specimens)
        return self.last


class LeakSearch:
    """The comparisons of one function. `tick(planned)` hears of each call, and of those to come.

    `is_steady` stays true while each class's calls all give the same counts.
    """

    def __init__(
        self,
        function: CountedFunction,
        stream: Stream,
        allowed: Iterator[float],
        tick: Callable[[int], None],
    ) -> None:
        self._function, self._stream, self._allowed, self._tick = function, stream, allowed, tick
        self._known: set[Branch] = set()
        self.is_steady = True

    def _count(self, source: _Source, planned: int = 0) -> BranchCounts:
        counts = self._function.count(source.next(), source.description, source.may_be_refused)
        self._tick(planned)
        return counts

    def _sources(
        self, classes: Iterable[SecretClass], comparison: Comparison, batch: int
    ) -> list[_Source]:
        return [_Source(x, comparison, Stream(self._stream.take(16)), batch) for x in classes]

    def warm_up(self, comparison: Comparison) -> None:
        """Make a call whose counts are not used, since a library may build its tables in it."""
        self._count(self._sources(comparison.classes, comparison, 1)[0])

    def is_one_count(self, comparison: Comparison) -> bool:
        """Tell whether all calls of the first class give the same counts."""
        source = self._sources(comparison.classes, comparison, _BATCH)[0]
        calls = [self._count(source, left) for left in reversed(range(comparison.calls))]
        return all(counts == calls[0] for counts in calls)

    def _screen(self, sources: Sequence[_Source], calls: int) -> None:
        """Call each class in turn, in shuffled orders."""
        for turn in range(1, calls + 1):
            for source in sorted(sources, key=lambda _: self._stream.take(8)):
                source.screened.append(self._count(source, (calls - turn) * len(sources)))
            is_steady = all(x == source.screened[0] for source in sources for x in source.screened)
            self.is_steady &= is_steady
            if is_steady and turn == _CALLS_IF_ALL_EQUAL:
                return

    def differences(self, comparison: Comparison) -> list[Contrast]:
        """Return those of the first pair of classes that is confirmed, at branches that are new."""
        base, *others = self._sources(comparison.classes, comparison, _BATCH)
        singles = self._sources(comparison.singles, comparison, 1)
        self._screen([base, *others], max(_LEAST_CALLS, comparison.calls))
        for left, single in enumerate(singles):
            single.screened.append(self._count(single, len(singles) - left - 1))
        usual = base.screened[:_CALLS_BESIDE_A_SINGLE]
        suspicions = {x: Suspicion((base.screened, x.screened), self._known) for x in others}
        suspicions |= {x: Suspicion((usual, x.screened), self._known) for x in singles}
        # A class that has had many calls is the better witness, so it keeps its place in front.
        for other in [*others, *sorted(singles, key=lambda x: -suspicions[x].strength)]:
            pair, suspicion = (base, other), suspicions[other]
            if suspicion.strength and (confirmed := self._confirm(suspicion, pair, comparison)):
                self._known |= {*suspicion.branches, *confirmed.branches}
                return [*_described(confirmed, pair, comparison)]
        return []

    def _confirm(
        self, suspicion: Suspicion, pair: Sequence[_Source], comparison: Comparison
    ) -> Confirmed | None:
        def fresh_call() -> tuple[int, BranchCounts]:
            coin = self._stream.below(2)
            return coin, self._count(pair[coin])

        most = max(_FRESH_CALLS, _FRESH_CALLS_PER_CALL * comparison.calls)
        return suspicion.confirm(fresh_call, next(self._allowed), most)


def _described(
    confirmed: Confirmed, pair: Sequence[_Source], comparison: Comparison
) -> Iterator[Contrast]:
    names, calls = [x.name for x in pair], [x.last.call for x in pair]
    for score, edge in likeliest_causes(confirmed):
        counts = [[each.get(edge, 0) for each in side] for side in confirmed.fresh]
        shares = telling_shares(edge, confirmed.fresh)
        yield Contrast(edge, score, comparison, names, calls, counts, shares, confirmed.is_joint)
