"""One implementation under test, and the outcome of each of its answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

from isokat.base.errors import RefusedError
from isokat.kat.answers import answer
from isokat.kat.crosscheck.declarations import Declarations
from isokat.kat.crosscheck.trials import (
    FAULTS,
    Ending,
    Observation,
    Outcome,
    Trial,
    incident_of,
    rejects,
)
from isokat.kat.format import Vector
from isokat.kat.table import Operation, Values
from isokat.kat.transcoding import computed_test, read_input, transcode
from isokat.kat.wire import Json, write_fields
from isokat.parameters import built_in_sets

DEFAULT_REPEATS = 20
PROBE = "probe"
"""The name of a request that is no case."""

_REPEATS_OF_ANY_INVALID_CASE = 3
_WORST_FIRST = (Outcome.UNSUPPORTED, Outcome.POLICY, Outcome.PASSED)


class Peer(Protocol):
    """A `Program` or an `InProcess`. `command` is None for the latter."""

    name: str
    command: Sequence[str] | None

    def hello(self) -> Json: ...
    def ask(self, set_name: str, operation: Operation, given: Json, **members: Any) -> Json: ...
    def finish(self) -> Ending: ...
    def close(self) -> None: ...


class Session:
    """Sends cases to a program, within its declarations.

    `set_name` is what the requests call the set: its name, or the path of its TOML file.
    """

    can_shrink = True
    """Whether the program can be asked what no plan holds."""

    def __init__(self, peer: Peer, declared: Declarations, set_name: str, repeats: int) -> None:
        self.peer, self.declared, self._repeats = peer, declared, repeats
        self.rules = declared.rules
        self.scheme, self.encoding = self.rules.scheme, self.rules.encoding
        self._known_options: set[tuple[str, str]] = set()
        parameters = self.scheme.parameters
        listed = declared.lists_set(parameters)
        self.has_set = listed or declared.sets is None or parameters not in built_in_sets()
        self.set_name = parameters.name if listed else set_name

    def offers(self, op: str) -> bool:
        """Tell whether an operation is among those declared, if any are."""
        return self.declared.ops is None or op in self.declared.ops

    def trial(self, name: str, vector: Vector, is_encoded: bool = False) -> Trial | None:
        """Return a vector as the program is to see it, or None if its encoding cannot hold it."""
        if is_encoded:
            return self.encoded_trial(name, vector)
        group, test = vector
        plain = self.rules.table.operation(group["op"])
        written = transcode(self.encoding, plain, test) if self.encoding else test
        return (
            None
            if written is None
            else self._trial(name, group, written, read_input(plain, test["input"]))
        )

    def encoded_trial(self, name: str, vector: Vector) -> Trial:
        """Return a vector whose keys are the program's bytes already."""
        group, test = vector
        given = read_input(self.operation(group["op"]), test["input"])
        with suppress(RefusedError):
            if self.encoding and group["op"] in self.encoding.ops:
                given = self.encoding.decode_input(given)
            return self._trial(name, group, test, given)
        return self._trial(name, group, test, None)

    def operation(self, op: str) -> Operation:
        """Return an operation as the program's encoding has it."""
        plain = self.rules.table.operation(op)
        return (
            self.encoding.operation(plain) if self.encoding and op in self.encoding.ops else plain
        )

    def _trial(self, name: str, group: Json, test: Json, plain: Values | None) -> Trial:
        op, encoding = group["op"], self.encoding
        expected: Json = {key: test[key] for key in ("output", "refused") if key in test}
        labels = name, group["comment"], test["comment"], test["flags"]
        stand_ins = encoding.derived if encoding and op in encoding.ops else {}
        return Trial(*labels, self.operation(op), test["input"], expected, plain, stand_ins)

    def computed(self, name: str, group: str, op: str, comment: str, given: Values) -> Trial | None:
        """Return a case that no file holds, with our answer."""
        test = computed_test(self.scheme, self.rules.table.operation(op), comment, given)
        return self.trial(name, Vector({"op": op, "comment": group}, test))

    def admits(self, trial: Trial) -> bool:
        """Tell whether a case is within what the program claims to handle."""
        if not self.rules.in_key_space(trial):
            return False
        if self.declared.validates or _tests_validity(trial):
            return True
        if trial.valid:
            return not any(flag in self.rules.dishonest for flag in trial.flags)
        return not self.rules.has_invalid_public_key(trial)

    def obstacle(self, trial: Trial) -> Outcome | None:
        """Return the outcome of a case that cannot reach the program."""
        return None

    def attempts(self, trial: Trial) -> int:
        """Return how often to send a case: more than once if it could pass by chance."""
        if any(flag in self.rules.repeated for flag in trial.flags):
            return self._repeats
        if trial.valid or any(flag in self.rules.sent_once for flag in trial.flags):
            return 1
        return min(self._repeats, _REPEATS_OF_ANY_INVALID_CASE)

    def ask(self, trial: Trial) -> Json:
        """Send a case once, and return the reply."""
        members = self.rules.request_members(trial)
        return self.peer.ask(self.set_name, trial.operation, trial.input, **members)

    def observe(self, trial: Trial) -> Observation:
        """Send a case until its first fault or its last attempt, and return the worst outcome."""
        seen: list[Observation] = []
        for attempt in range(1, self.attempts(trial) + 1):
            reply = self.ask(trial)
            outcome, remark = self.judge(trial, reply)
            if outcome in FAULTS:
                again = f"the same request got no wrong answer before; this is attempt {attempt}"
                return Observation(trial, reply, outcome, again if seen else remark)
            if outcome is Outcome.PASSED and trial.valid and not trial.is_restated:
                self._known_options.add(trial.variant)
            seen.append(Observation(trial, reply, outcome, remark))
        return min(seen, key=lambda observation: _WORST_FIRST.index(observation.outcome))

    def restatements(self, trial: Trial) -> Iterator[Trial]:
        """Yield a case again without each feature for which a sound program may refuse it."""
        yield from self._without_options(trial)
        for comment, given in self.rules.restatements(trial.op, trial.plain) if trial.plain else ():
            if (other := self._restated(trial, comment, given)) and other.valid == trial.valid:
                yield other

    def follow_ups(self, observation: Observation) -> Iterator[Trial]:
        """Yield the `restatements` of a case whose outcome says nothing of what it tests.

        An invalid case is among these, since it may have been refused for the allowed reason.
        """
        trial, outcome = observation.trial, observation.outcome
        if outcome in (Outcome.UNSUPPORTED, Outcome.INEXPRESSIBLE):
            return iter(()) if "output" in observation.reply else self._without_options(trial)
        is_excused = outcome not in FAULTS and rejects(observation.reply)
        return self.restatements(trial) if is_excused else iter(())

    def _without_options(self, trial: Trial) -> Iterator[Trial]:
        """Leave out optional inputs that only choose a method."""
        if trial.options and trial.valid and trial.plain:
            given = {name: x for name, x in trial.plain.items() if name not in trial.options}
            other = self._restated(trial, f"without {trial.options[0]}", given)
            if other and not trial.differences(other.expected):
                yield other

    def _restated(self, trial: Trial, comment: str, given: Values) -> Trial | None:
        other = self.computed(
            trial.name, trial.group, trial.op, f"{trial.comment}, {comment}", given
        )
        return other and replace(other, flags=trial.flags, is_restated=True)

    def awaits_options(self, trial: Trial, reply: Json) -> bool:
        """Tell whether a refusal may be of optional inputs that no right answer has yet shown."""
        is_refused = trial.valid and rejects(reply)
        return is_refused and bool(trial.options) and trial.variant not in self._known_options

    def judge(self, trial: Trial, reply: Json) -> tuple[Outcome, str]:
        """Return the outcome of a reply, and for a policy its name."""
        if incident := incident_of(reply):
            return incident, ""
        if "unsupported" in reply:
            return Outcome.UNSUPPORTED, ""
        if not trial.differences(reply) or (rejects(reply) and not trial.valid):
            return Outcome.PASSED, ""
        if trial.plain is not None and trial.operation.is_open(trial.plain, trial.valid):
            return Outcome.POLICY, f"another answer outside the precondition of {trial.op}"
        if self.awaits_options(trial, reply):
            outcome = Outcome.UNSUPPORTED if "error" in reply else Outcome.POLICY
            return outcome, f"refusing the optional input {trial.options[0]}"
        if trial.options and self._ignores_options(trial, reply):
            return Outcome.UNSUPPORTED, ""
        if not trial.valid:
            why = self._leniency(trial, reply)
        elif rejects(reply):
            why = self.rules.policy(trial, self._probe)
        elif self._is_alternative(trial, reply):
            why = next((flag.may_accept for flag in self.rules.flags_of(trial)), "")
            return Outcome.POLICY if why else Outcome.PASSED, why
        else:
            return Outcome.FAILED, ""
        return (Outcome.POLICY, why) if why else (Outcome.FAILED, "")

    def _leniency(self, trial: Trial, reply: Json) -> str | None:
        for flag in self.rules.flags_of(trial):
            if flag.may_accept:
                return flag.may_accept
        if self.declared.validates or _tests_validity(trial):
            return None
        due = self.rules.lenient_answer(trial)
        if due and trial.differences(reply, {"output": write_fields(due, trial.operation.outputs)}):
            return None
        return "accepting an invalid input, as it declares that it does not validate"

    def _is_alternative(self, trial: Trial, reply: Json) -> bool:
        return any(
            not trial.differences(reply, {"output": write_fields(other, trial.operation.outputs)})
            for other in self.rules.alternatives(trial)
        )

    def _ignores_options(self, trial: Trial, reply: Json) -> bool:
        """Tell whether the reply is right for the request without its optional inputs."""
        required = {name: trial.input[name] for name in trial.operation.inputs}
        return not trial.differences(reply, answer(self.scheme, trial.operation, required))

    def probe_trial(self, op: str, given: Values) -> Trial | None:
        """Return a request that is no case: its reply decides a policy."""
        return self.computed(PROBE, "for a policy", op, "a probe", given)

    def _probe(self, op: str, given: Values) -> bool:
        trial = self.probe_trial(op, given)
        return trial is not None and "output" in self.ask(trial)

    def own_vectors(self, seed: str | None, count: int | None) -> Iterator[tuple[str, Vector]]:
        """Yield further cases, with their names, that this way of reaching a program needs."""
        return iter(())

    def signers(self) -> Iterator["Session"]:
        """Yield the session once for each signer whose own signatures are to be verified."""
        return iter([self] if self.rules.signs_in_its_own_way else [])

    def replay(self, observation: Observation, rerun: Sequence[str]) -> str | None:
        """Return how to send a case again, if it is neither by a pipe nor by a call."""
        return None

    def notes(self) -> Iterator[str]:
        """Yield further lines for the report."""
        return iter(())

    def unshown(self) -> Iterator[str]:
        """Yield further reasons for which the run is incomplete."""
        return iter(())


def _tests_validity(trial: Trial) -> bool:
    return "valid" in trial.operation.outputs
