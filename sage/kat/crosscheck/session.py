"""One implementation under test, and the outcome of each of its answers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from isokat.kat.answers import answer, other_answer
from isokat.kat.crosscheck.questions import Questions
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial, incident_of, rejects
from isokat.kat.process import Ending
from isokat.kat.table import Values
from isokat.kat.wire import Json

_WORST_FIRST = (Outcome.UNSUPPORTED, Outcome.POLICY, Outcome.PASSED)


Replay = tuple[str, str | None]
"""How to send a failure alone, and how to check its case again."""


class Session(Questions):
    """Sends cases to a program, and judges its answers. Each subclass is a way to reach one."""

    name: str
    """What a report calls the program, unless it names itself."""
    why_lacking = "hello leaves it out"
    can_shrink = True
    """Whether the program can be asked what no plan holds."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._known_options: set[tuple[str, str]] = set()

    def obstacle(self, trial: Trial) -> Outcome | None:
        """Return the outcome of a case that cannot reach the program."""
        return None

    def ask(self, trial: Trial) -> Json:
        """Send a case once, and return the reply."""
        raise NotImplementedError

    def ask_for_trace(self, trial: Trial) -> Json | None:
        """Return the program's intermediate values, if it gives them."""
        return None

    def finish(self) -> Ending:
        """Let the program end, and say how it did."""
        return Ending()

    def observe(self, trial: Trial) -> Observation:
        """Send a case until its first fault or its last attempt, and return the worst outcome."""
        seen: list[Observation] = []
        for attempt in range(1, self.attempts(trial) + 1):
            latest = self.judged(trial, self.ask(trial))
            if latest.outcome in FAULTS:
                again = f"the same request got no wrong answer before; this is attempt {attempt}"
                return replace(latest, remark=again) if seen else latest
            if latest.outcome is Outcome.PASSED and trial.valid and not trial.is_restated:
                self._known_options.add(trial.variant)
            seen.append(latest)
        return min(seen, key=lambda observation: _WORST_FIRST.index(observation.outcome))

    def follow_ups(self, observation: Observation) -> Iterator[Trial]:
        """Yield the `restatements` of a case whose outcome says nothing of what it tests.

        An invalid case is among these, since it may have been refused for the allowed reason.
        """
        trial, outcome = observation.trial, observation.outcome
        if outcome in (Outcome.UNSUPPORTED, Outcome.INEXPRESSIBLE):
            return iter(()) if "output" in observation.reply else self._without_options(trial)
        is_excused = outcome not in FAULTS and rejects(observation.reply)
        return self.restatements(trial) if is_excused else iter(())

    def awaits_options(self, trial: Trial, reply: Json) -> bool:
        """Tell whether a refusal may be of optional inputs that no right answer has yet shown."""
        is_refused = trial.valid and rejects(reply)
        return is_refused and bool(trial.options) and trial.variant not in self._known_options

    def judged(self, trial: Trial, reply: Json) -> Observation:
        """Return a case with a reply and its outcome."""
        return Observation(trial, reply, *self._judge(trial, reply))

    def _judge(self, trial: Trial, reply: Json) -> tuple[Outcome, str]:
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
        if self.validates or trial.tests_validity:
            return None
        due = self.rules.lenient_answer(trial)
        if due and trial.differences(reply, trial.operation.write_reply(due)):
            return None
        return "accepting an invalid input, as it declares that it does not validate"

    def _is_alternative(self, trial: Trial, reply: Json) -> bool:
        second = other_answer(self.scheme, trial.operation, trial.input, trial.expected)
        others = [second, *map(trial.operation.write_reply, self.rules.alternatives(trial))]
        is_listed = any(other and not trial.differences(reply, other) for other in others)
        return is_listed or self.rules.is_also_right(trial, reply)

    def _ignores_options(self, trial: Trial, reply: Json) -> bool:
        """Tell whether the reply is right for the request without its optional inputs."""
        required = {name: trial.input[name] for name in trial.operation.inputs}
        return not trial.differences(reply, answer(self.scheme, trial.operation, required))

    def _probe(self, op: str, given: Values) -> bool:
        trial = self.probe_trial(op, given)
        return trial is not None and "output" in self.ask(trial)

    def signers(self) -> Iterator["Session"]:
        """Yield the session once for each signer that is to be tested."""
        return iter([self] if self.rules.signs else [])

    def has_round_trips(self) -> bool:
        """Tell whether a signer's bytes may be its own, so that they must be verified."""
        return self.can_shrink and self.rules.signs_in_its_own_way

    def replay(self, failure: Observation, rerun: list[str], cases: list[str]) -> Replay:
        """Say how to repeat a failure. The command line that starts with `rerun` sends `cases`."""
        raise NotImplementedError

    def notes(self) -> Iterator[str]:
        """Yield further lines for the report."""
        return iter(())

    def unshown(self) -> Iterator[str]:
        """Yield further reasons for which the run is incomplete."""
        return iter(())
