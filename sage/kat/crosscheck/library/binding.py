"""What every C interface shares: each case is put to all the functions that answer it."""

import json
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any, ClassVar

from isokat.kat.crosscheck.session import Replay, Session
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial
from isokat.kat.library.calling import Call, Function, Returned
from isokat.kat.library.habits import differences
from isokat.kat.library.interface import Bound, Interface, NoInterface
from isokat.kat.library.loading import Library
from isokat.kat.process import Ending, IncidentError
from isokat.kat.wire import Json

_WEAKEST_FIRST = (Outcome.UNSUPPORTED, Outcome.POLICY, Outcome.PASSED, Outcome.INEXPRESSIBLE)


class CallError(Exception):
    """A call gave no result. `reply` is the incident or the refusal that stands for it."""

    def __init__(self, kind: str, text: str) -> None:
        self.reply: Json = {kind: text}


class InexpressibleError(Exception):
    """The function under test has no way to be given the case."""


class Binding(Session):
    """A session with a library. While a case is observed, `function` is under test.

    `ops` are the operations that the user has chosen, if any. `calls` is the set's `interface`.
    This class itself serves a library that has field functions alone.
    """

    why_lacking = "no function was recognised for it"
    interface: ClassVar[type[Interface]] = NoInterface

    def __init__(
        self,
        library: Library,
        bound: Bound,
        declare: Mapping[str, Any],
        set_name: str,
        repeats: int,
        ops: Collection[str] | None,
    ) -> None:
        self.library, self.bound, self.scheme = library, bound, bound.interface.scheme
        self.calls = bound.interface
        self.name, self._ending = str(library), Ending()
        self.function: Function
        self._ops, self._remarks = ops, dict.fromkeys(bound.notes)
        self._trial_seed, self._number = "", 0
        self._kind_of_trial: tuple[object, ...] = ()
        self._kinds_tried: set[tuple[object, ...]] = set()
        self._is_confirmed: dict[Function, bool] = {}
        hello = {"ops": [*map(self.op_of, bound.functions)], **self.hello(declare)}
        super().__init__(self.scheme, hello, declare, set_name, repeats)

    def hello(self, declare: Mapping[str, Any]) -> Json:
        """Return what the interface declares, unless the user has."""
        return {}

    def answer(self, trial: Trial) -> Json:
        """Put a case to the function under test, and return its reply. It may raise `CallError`."""
        raise NotImplementedError

    def examine(self, trial: Trial) -> Observation:
        """Judge the function under test on a case. It may raise either error."""
        return super().observe(trial)

    def unless_sized(self, trial: Trial, sizes: Mapping[str, int]) -> Outcome | None:
        """Return the obstacle of a case that has an input of another size, or a further one."""
        fits = all(len(data) == 2 * sizes.get(name, -1) for name, data in trial.input.items())
        return None if fits else Outcome.INEXPRESSIBLE

    def op_of(self, function: Function) -> str:
        """Return the operation that a function answers."""
        return self.interface.roles[function.role].op

    def start(self, trial: Trial) -> None:
        """Make our `randombytes` follow from the case, so that `--case` repeats it."""
        self._trial_seed = sha256(json.dumps([trial.name, trial.input]).encode()).hexdigest()
        self._number, self._kind_of_trial = 0, (trial.valid, *trial.flags)

    def call(self, function: Function, call: Call) -> Returned:
        """Call a function with guard pages after its inputs. Each call draws other bytes from us.

        The first call of each kind is repeated with the guard pages before them.
        """
        self._number += 1
        call = call._replace(seed=f"{self._trial_seed} {self._number}")
        kind = function, self._kind_of_trial, *(not data for data in call.inputs.values())
        try:
            returned = function.guarded(call)
            if call.inputs and kind not in self._kinds_tried:
                function.guarded(call, at_start=True)
                self._kinds_tried.add(kind)
        except IncidentError as incident:
            raise CallError(incident.kind, f"{function.name}: {incident.text}") from None
        return returned

    def succeed(self, function: Function, call: Call) -> Returned:
        """Call a function, and take any sign of failure as a refusal."""
        returned = self.call(function, call)
        if not returned.succeeded:
            raise CallError("refused", f"{function.name} returned {returned.status}")
        return returned

    def remark(self, text: str) -> None:
        """Add a line to the report, once."""
        self._remarks[text] = None

    def ask(self, trial: Trial) -> Json:
        try:
            return self.answer(trial)
        except CallError as error:
            return error.reply

    def _observe_one(self, trial: Trial) -> Observation:
        self.start(trial)
        try:
            return self.examine(trial)
        except CallError as error:
            return self.judged(trial, error.reply)
        except InexpressibleError:
            return Observation(trial, {}, Outcome.INEXPRESSIBLE)

    def observe(self, trial: Trial) -> Observation:
        """Return the first fault of any function that answers the operation."""
        observations = []
        for function in (x for x in self.bound.functions if self.op_of(x) == trial.op):
            self.function = function
            observations.append(seen := self._observe_one(trial))
            if trial.valid and not self._is_confirmed.get(function):
                self._is_confirmed[function] = seen.outcome is Outcome.PASSED
            if seen.failed:
                return replace(seen, remark=f"in {function.name}: {seen.remark}".strip(": "))
            if seen.outcome in FAULTS:
                return seen
        return min(observations, key=lambda seen: _WEAKEST_FIRST.index(seen.outcome))

    def finish(self) -> Ending:
        for incident, note in (host.finish() for host in self.bound.hosts):
            self._ending = Ending(self._ending.incident or incident, self._ending.note or note)
        return self._ending

    def try_habits(self) -> None:
        """End the run's processes, and then call in place and from two threads in new ones."""
        self.finish()
        for sentence in differences(self.bound, self._chosen()):
            self.remark(sentence)

    def _chosen(self) -> list[Function]:
        return [x for x in self.bound.functions if self._ops is None or self.op_of(x) in self._ops]

    def replay(self, failure: Observation, rerun: list[str], cases: list[str]) -> Replay:
        return shlex.join([*rerun, *self.library.as_arguments()]), None

    def notes(self) -> Iterator[str]:
        if self.bound.hosts:
            yield "Functions:" if self.bound.functions else "Functions: none."
        yield from (f"  {function}" for function in self.bound.functions)
        checked = {function.name for function in self.bound.functions}
        if others := [x.name for x in self.bound.tried if x.name not in checked]:
            yield f"Tried, and not checked: {', '.join(others)}."
        yield from self._remarks

    def unshown(self) -> Iterator[str]:
        for op, why in self.bound.unchecked:
            if op is None or self._ops is None or op in self._ops:
                yield why
        for function, is_confirmed in self._is_confirmed.items():
            if not is_confirmed:
                yield f"{function.name} answered no valid input rightly"
