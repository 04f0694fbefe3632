"""A session with a command that speaks the JSON lines, or with a Python object."""

import json
import shlex
from typing import Any

from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.program import Program
from isokat.kat.crosscheck.session import Replay, Session
from isokat.kat.crosscheck.trials import Observation, Trial
from isokat.kat.process import Ending
from isokat.kat.wire import Json

_MAX_REPLAY_LENGTH = 4000


Peer = Program | InProcess


class PeerSession(Session):
    """Passes each case on to a peer."""

    def __init__(self, peer: Peer, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._peer, self.name = peer, peer.name

    def ask(self, trial: Trial) -> Json:
        members = self.rules.request_members(trial)
        return self._peer.ask(self.set_name, trial.operation, trial.input, **members)

    def ask_for_trace(self, trial: Trial) -> Json | None:
        return self._peer.ask_for_trace(self.set_name, trial.operation, trial.input)

    def finish(self) -> Ending:
        return self._peer.finish()

    def replay(self, failure: Observation, rerun: list[str], cases: list[str]) -> Replay:
        trial, command = failure.trial, self._peer.command
        if command is None:
            given = trial.operation.read_input(trial.input)
            listed = ", ".join(repr(given[name]) for name in trial.operation.inputs)
            options = "".join(f", {name}={trial.input[name]!r}" for name in trial.options)
            alone = f"implementation.{trial.op}({listed}{options})"
            again = f"crosscheck({self.set_name!r}, implementation, cases={cases}, ...)"
        else:
            line = shlex.quote(json.dumps(self.request(trial, 1)))
            alone = f"printf '%s\\n' {line} | {shlex.join(command)}"
            again = shlex.join([*rerun, "--", *command])
        return alone if len(alone) < _MAX_REPLAY_LENGTH else again, again
