"""What every C interface shares: finding its functions, and putting each case to all of them."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any, ClassVar

from isokat.base.errors import InputError
from isokat.kat.crosscheck.declarations import read_declarations
from isokat.kat.crosscheck.library.host import Argument, CallError, Host, Returned
from isokat.kat.crosscheck.library.symbols import Suite, choose, source_name
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial
from isokat.kat.table import Scheme
from isokat.kat.wire import Json


class Binding(Session):
    """A session with a library. While a case is observed, `role` of `suite` is under test."""

    interface: ClassVar[str]
    """The usual names of the functions."""

    roles: ClassVar[Mapping[str, str]]
    """The operation that each role answers."""

    def __init__(
        self, host: Host, scheme: Scheme, declare: Mapping[str, Any], set_name: str, repeats: int
    ) -> None:
        self.host, self.scheme = host, scheme
        found, parameters = self.find(host.functions), scheme.parameters
        if not found:
            having = f" with {host.library.symbols!r} in its name" if host.library.symbols else ""
            raise InputError(f"{host.name} exports no function{having} like {self.interface}")
        self.suites = choose(found, self.is_for_set)
        self.remarks: dict[str, None] = {}
        if others := [next(iter(s.values())) for s in found.values() if s not in self.suites]:
            self.remark(f"Taken for other sets: {', '.join(others[:8])}, with their like.")
        elif len(found) == 1 and self.is_for_set(next(iter(found))) is False:
            self.remark(f"Its functions seem to be named for another set than {parameters.name}.")
        self.targets = [(s, role) for s in self.suites for role in s if self.can_check(s, role)]
        self.suite, self.role = self.suites[0], ""
        self._seed, self._calls = "", 0
        hello = {"ops": [self.roles[role] for _, role in self.targets], **self.hello(declare)}
        super().__init__(host, read_declarations(scheme, hello, declare), set_name, repeats)

    def find(self, symbols: Sequence[str]) -> Mapping[str, Suite]:
        """Return the library's implementations of the interface, by stem."""
        raise NotImplementedError

    def is_for_set(self, stem: str) -> bool | None:
        """Tell whether a stem names our set or another. None is neither."""
        raise NotImplementedError

    def can_check(self, suite: Suite, role: str) -> bool:
        """Tell whether a function can be checked with those beside it."""
        return True

    def hello(self, declare: Mapping[str, Any]) -> Json:
        """Return what the interface declares, unless the user has."""
        return {}

    def answer(self, trial: Trial) -> Json:
        """Put a case to the function under test, and return its reply. It may raise `CallError`."""
        raise NotImplementedError

    def examine(self, trial: Trial) -> Observation:
        """Judge the function under test on a case. It may raise `CallError`."""
        return super().observe(trial)

    def start(self, trial: Trial) -> None:
        """Make our `randombytes` follow from the case, so that `--case` repeats it."""
        self._seed = sha256(json.dumps([trial.name, trial.input]).encode()).hexdigest()
        self._calls = 0

    def call(self, role: str, *arguments: Argument, **options: Any) -> Returned:
        """Call a function of the suite. Each call draws other bytes from us."""
        self._calls += 1
        return self.host.call(self.suite[role], arguments, f"{self._seed} {self._calls}", **options)

    def succeed(self, role: str, *arguments: Argument, **options: Any) -> Returned:
        """Call a function, for which any value but 0 is a refusal."""
        returned = self.call(role, *arguments, **options)
        if returned.status:
            raise CallError("refused", f"{self.suite[role]} returned {returned.status}")
        return returned

    def remark(self, text: str) -> None:
        """Add a line to the report, once."""
        self.remarks[text] = None

    def ask(self, trial: Trial) -> Json:
        try:
            return self.answer(trial)
        except CallError as error:
            return error.reply

    def judge(self, trial: Trial, reply: Json) -> tuple[Outcome, str]:
        if Outcome.INEXPRESSIBLE in reply:
            return Outcome.INEXPRESSIBLE, ""
        return super().judge(trial, reply)

    def observe(self, trial: Trial) -> Observation:
        """Return the first fault of any function that answers the operation."""
        observations = []
        for self.suite, self.role in self.targets:  # noqa: B020
            if self.roles[self.role] != trial.op:
                continue
            self.start(trial)
            try:
                observation = self.examine(trial)
            except CallError as error:
                observation = Observation(trial, error.reply, *self.judge(trial, error.reply))
            if observation.failed:
                where = f"in {source_name(self.suite[self.role])}"
                return replace(observation, remark=f"{where}: {observation.remark}".strip(": "))
            if observation.outcome in FAULTS:
                return observation
            observations.append(observation)
        return min(observations, key=lambda o: o.outcome is Outcome.INEXPRESSIBLE)

    def replay(self, observation: Observation, rerun: Sequence[str]) -> str:
        library = self.host.library
        symbols = [f"--symbols={library.symbols}"] if library.symbols else []
        return shlex.join([*rerun, f"--library={library.path}", *symbols])

    def notes(self) -> Iterator[str]:
        names = [source_name(suite[role]) for suite, role in self.targets]
        yield f"Functions: {', '.join(names) or 'none'}."
        yield from self.remarks
