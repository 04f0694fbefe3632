"""Counting outcomes in bounded memory, and stopping after repeated incidents."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from isokat.kat.crosscheck.trials import FAULTS, INCIDENTS, Observation, Outcome, Trial

KEPT_BYTES = 2**21
"""Of each operation's observations with each outcome, as many are kept as fit in this."""

_IN_A_GROUP = {Outcome.TIMED_OUT: 2, Outcome.CRASHED: 5, Outcome.GARBLED: 5}
_INCIDENTS_IN_A_ROW = 12
_TIME_OUTS_IN_A_ROW = 3
_TIME_OUTS = 8


@dataclass
class OperationProgress:
    """What the cases that were sent have shown of one operation.

    `unanswered` counts those that were unsupported though they have no optional input.
    """

    reply_kinds: set[str] = field(default_factory=set)
    valid_sent: int = 0
    answered_rightly: bool = False
    unanswered: int = 0
    first_unanswered: Trial | None = None

    def add(self, observation: Observation) -> None:
        """Take in one outcome. An `error` may mean an unknown operation, so it shows nothing."""
        trial, reply, outcome = observation.trial, observation.reply, observation.outcome
        self.reply_kinds.update(reply.keys() - {"trace"})
        self.valid_sent += trial.valid
        self.answered_rightly |= outcome is Outcome.PASSED and "error" not in reply
        if outcome is Outcome.UNSUPPORTED and not trial.options:
            self.unanswered += 1
            self.first_unanswered = self.first_unanswered or trial


class Ledger:
    """The outcomes of each group of cases, and the observations that diagnosis needs."""

    def __init__(self) -> None:
        self.groups: dict[tuple[str, str], Counter[Outcome]] = defaultdict(Counter)
        self.policies: Counter[tuple[str, str]] = Counter()
        self.confirmed: Counter[str] = Counter()
        """The valid cases that passed, by operation: refusals alone confirm nothing."""
        self.progress: dict[str, OperationProgress] = defaultdict(OperationProgress)
        self.kept: list[Observation] = []
        self._bytes: Counter[tuple[str, Outcome]] = Counter()
        self._last_valid: dict[tuple[str, str], str] = {}
        self._valid_before: dict[str, str | None] = {}

    def count(self, op: str, group: str, outcome: Outcome) -> None:
        """Count a case that was not sent."""
        self.groups[op, group][outcome] += 1

    def add(self, observation: Observation) -> None:
        """Count a case that was sent."""
        trial, outcome = observation.trial, observation.outcome
        self.count(trial.op, trial.group, outcome)
        self.progress[trial.op].add(observation)
        if outcome is Outcome.POLICY:
            self.policies[trial.op, observation.remark] += 1
        if outcome is Outcome.PASSED and trial.valid:
            self.confirmed[trial.op] += 1
            self._last_valid[trial.variant] = trial.name
        if outcome in (Outcome.PASSED, *FAULTS) and self._bytes[trial.op, outcome] < KEPT_BYTES:
            self._bytes[trial.op, outcome] += observation.size
            self.kept.append(observation)
            self._valid_before[trial.name] = self._last_valid.get(trial.variant)

    def control(self, failed: Trial) -> list[str]:
        """Name the last like valid case that passed before a kept failure, or else a later one.

        A refusal alone would show nothing, and a fault of state needs the case before.
        """
        name = self._valid_before.get(failed.name) or self._last_valid.get(failed.variant)
        return [name] if name and (failed.options or not failed.valid) else []

    def has_policy(self, op: str) -> bool:
        """Tell whether a case of the operation was a policy."""
        return any(key[0] == op for key in self.policies)

    def replace(self, provisional: Observation, final: Observation) -> None:
        """Count a case that was a policy or unsupported by its final outcome instead."""
        trial = provisional.trial
        self.groups[trial.op, trial.group] -= Counter([provisional.outcome])
        self.policies -= Counter([(trial.op, provisional.remark)])
        self.add(final)

    def mark_unsupported(self, ops: Collection[str]) -> None:
        """Count all the cases of some operations as unsupported after all."""
        self.kept = [observation for observation in self.kept if observation.trial.op not in ops]
        self.policies = Counter({key: n for key, n in self.policies.items() if key[0] not in ops})
        for op in ops:
            del self.progress[op]
        for key, counts in self.groups.items():
            if key[0] in ops:
                self.groups[key] = Counter({Outcome.UNSUPPORTED: counts.total()})


class Patience:
    """Stops sending a group's valid or invalid cases after a few incidents, or on the whole run."""

    def __init__(self) -> None:
        self._by_group: Counter[tuple[str, str, bool, Outcome]] = Counter()
        self._row: list[Outcome] = []
        self._time_outs = 0

    def note(self, incident: Outcome | None, trial: Trial | None = None) -> None:
        """Record how a request ended; None is an answer of any kind."""
        self._row = [] if incident is None else [*self._row, incident]
        self._time_outs += incident is Outcome.TIMED_OUT
        if incident and trial:
            self._by_group[trial.op, trial.group, trial.valid, incident] += 1

    def allows(self, trial: Trial) -> bool:
        """Tell whether a case is still worth sending."""
        key = trial.op, trial.group, trial.valid
        return all(self._by_group[*key, kind] < _IN_A_GROUP[kind] for kind in INCIDENTS)

    @property
    def exhausted(self) -> str | None:
        """Why the run should stop, if it should."""
        if self._row.count(Outcome.TIMED_OUT) >= _TIME_OUTS_IN_A_ROW:
            return f"{_TIME_OUTS_IN_A_ROW} time-outs in a row"
        if len(self._row) >= _INCIDENTS_IN_A_ROW:
            return f"{_INCIDENTS_IN_A_ROW} requests in a row without an answer"
        return f"{_TIME_OUTS} time-outs" if self._time_outs >= _TIME_OUTS else None
