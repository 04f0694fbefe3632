"""Examining each of a library's functions that has a secret, and placing what is found."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from isokat.base.progress import Progress
from isokat.base.randomness import Stream
from isokat.kat.leaks.classes import Comparison, Secrets
from isokat.kat.leaks.counting import Branch, CountedFunction, CountingError, SecretRefusedError
from isokat.kat.leaks.places import places_of
from isokat.kat.leaks.report import Examined, Leak
from isokat.kat.leaks.search import Contrast, LeakSearch, chances
from isokat.kat.library.calling import Call, Function


class LeakRun:
    """What one run has `examined`, what it could not, which is `unshown`, and its `notes`."""

    def __init__(
        self, family: Secrets, calls: int, seed: str, timeout: float, progress: Progress
    ) -> None:
        self._family, self._calls, self._seed = family, calls, seed
        self._timeout, self._progress, self._done = timeout, progress, 0
        self._roles, self._allowed = family.bound.interface.roles, chances()
        self._branches: set[Branch] = set()
        self._differences: list[tuple[Function, Contrast]] = []
        self.examined: list[Examined] = []
        self.unshown: list[str] = []
        self.notes = [*family.bound.notes]

    def _op(self, function: Function) -> str:
        return self._roles[function.role].op

    def _tick(self, planned: int) -> None:
        self._done += 1
        self._progress(self._done, self._done + planned)

    def examine_all(self, chosen: Sequence[str]) -> None:
        """Examine the functions of these operations, or of all."""
        family, bound = self._family, self._family.bound
        offered = {*map(self._op, bound.functions)}
        for op, why in family.left_out.items():
            if op in chosen:
                self.unshown.append(f"{op} cannot be judged, since {why}")
            elif op in offered and not chosen:
                self.notes.append(f"{op} is not covered, since {why}.")
        ops = [op for op in chosen or family.ops if op not in family.left_out]
        self.unshown += [why for op, why in bound.unchecked if op is None or op in ops]
        if missing := [op for op in ops if op not in offered and (chosen or not offered & {*ops})]:
            self.unshown.append(f"it has no function that can be called for {' or '.join(missing)}")
        for function in bound.functions:
            if self._op(function) in ops:
                self._examine(function)

    def _examine(self, function: Function) -> None:
        stream = Stream("leaks", self._seed, function.symbol)
        comparisons = self._family.comparisons(function, Stream(stream.take(16)), self._calls)
        with closing(CountedFunction(function, self._timeout, stream.take(16).hex())) as counted:
            search = LeakSearch(counted, stream, self._allowed, self._tick)
            try:
                first = next(comparisons)
                search.warm_up(first)
                is_inner = self._roles[function.role].is_inner
                if is_inner and counted.branches <= self._branches and not counted.fault:
                    self.notes.append(
                        f"{function.name} was counted within the function that calls it."
                    )
                    return
                for comparison in chain([first], comparisons):
                    self._compare(function, search, comparison)
            except CountingError as error:
                self.unshown.append(f"{function.name}: {error}")
            except SecretRefusedError as error:
                counted.fault = str(error)
        if counted.fault:
            self.unshown.append(f"{function.name}: {counted.fault}; {self._family.advice}")
        self._branches |= counted.branches
        if counted.branches:
            sizes = counted.calls, len(counted.branches), search.is_steady
            self.examined.append(Examined(self._op(function), function.name, *sizes))
        if counted.uncounted:
            names = ", ".join(sorted({*counted.uncounted}))
            self.notes.append(f"It calls into {names}, where only memcmp and its like are counted.")

    def _compare(self, function: Function, search: LeakSearch, comparison: Comparison) -> None:
        try:
            if not comparison.is_drawn:
                self._differences += [(function, x) for x in search.differences(comparison)]
            elif not search.is_one_count(comparison):
                search.is_steady = False
                self.unshown.append(
                    f"{function.name}: its counts vary, and it draws a secret that isokat cannot "
                    "choose; let it take the specification's bytes from an exported or undefined "
                    "randombytes, or leave it out with --op"
                )
        except SecretRefusedError as error:
            if not comparison.is_degenerate:
                raise
            self.notes.append(f"{function.name}: {error}, so that was not compared.")

    def leaks(self, command: Sequence[str]) -> list[Leak]:
        """Return one for each line, or for each branch where there are no lines."""
        leaks: dict[object, Leak] = {}
        for leak in self._placed(command):
            place = leak.file, leak.line or leak.address, *leak.inlined_at
            leaks.setdefault((leak.entry, place), leak)
        return [*leaks.values()]

    def _placed(self, command: Sequence[str]) -> Iterator[Leak]:
        places = places_of({x.edge.branch for _, x in self._differences})
        for function, found in sorted(
            self._differences, key=lambda x: (x[1].comparison.is_degenerate, -x[1].score)
        ):
            (branch, counted, _, inside), image = found.edge, function.host.image
            place, op = places[branch], self._op(function)
            library = image.label if image.path.samefile(branch.path) else Path(branch.path).name
            own = place.function or "an unnamed function"
            yield Leak(
                op=op,
                entry=function.name,
                function=inside or own,
                caller=own if inside else place.caller,
                library=library,
                address=hex(place.address),
                symbol=place.symbol,
                file=place.file,
                line=place.line,
                inlined_at=place.inlined_at,
                degenerate=found.comparison.is_degenerate,
                joint=found.is_joint,
                counted=counted,
                public=found.comparison.public,
                classes=found.names,
                inputs=[*map(_written, found.calls)],
                counts=found.counts,
                shares=found.shares,
                rerun=shlex.join([*command, f"--op={op}"]),
            )


def _written(call: Call) -> dict[str, str]:
    given = {**call.inputs, "randombytes": call.chosen}
    return {name: data.hex() for name, data in given.items() if data}
