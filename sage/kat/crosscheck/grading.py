"""`isokat grade` as a function: `crosscheck`, with the replies taken from a file."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from isokat.base.files import PathLike
from isokat.base.progress import Progress, silent
from isokat.kat.crosscheck.declarations import Declarations, read_declarations
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.options import read_plan, read_repeats
from isokat.kat.crosscheck.report import Report
from isokat.kat.crosscheck.running import report_of
from isokat.kat.crosscheck.saved import Replies, Requests, fingerprint, read_replies, read_requests
from isokat.kat.crosscheck.sending import Run
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial
from isokat.kat.table import scheme_for
from isokat.kat.wire import Json
from isokat.kat.workers import Workers
from isokat.parameters import lookup

_HELLO_ID = 0
# An encoding or a key space chooses cases, so it is an option of `requests`.
_HELLO_MEMBERS = ("name", "ops", "validates")


def grade(
    requests: PathLike,
    replies: PathLike,
    *,
    require: Collection[str] = (),
    waive: Collection[str] = (),
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Report:
    """Judge the replies to a file of `write_requests`. A missing one leaves the run incomplete."""
    asked, answered = read_requests(requests), read_replies(replies)
    parameters, options = lookup(asked.set), dict(asked.options)
    declare, repeats = options.pop("declare"), read_repeats(options.pop("repeats"))
    more = read_plan(parameters, require=require, waive=waive)
    options["require"] += more.required
    options["waive"] += more.waived
    plan = read_plan(parameters, **options, backend=backend, workers=workers)
    hello = answered.by_id.pop(_HELLO_ID, {}).get("output", {})
    stated = {"name": Path(replies).name} | {k: hello[k] for k in _HELLO_MEMBERS if k in hello}
    declared = read_declarations(scheme_for(parameters, backend), stated, declare)
    session = _Recorded(declared, repeats, asked, answered)
    run = Run(session, plan)
    run.send_all({}, progress)
    if not any(observation.outcome in FAULTS for observation in run.tally.kept):
        for fault in session.faulty_probes():
            run.tally.add(fault)
    return report_of(run, [])


class _Recorded(Session):
    """Looks each request up, where a `Session` sends it."""

    can_shrink = False

    def __init__(
        self, declared: Declarations, repeats: int, requests: Requests, replies: Replies
    ) -> None:
        super().__init__(InProcess(None), declared, requests.set, repeats)
        self._requests, self._replies = requests, replies
        self._unrequested: list[str] = []
        self._missing: dict[int, str] = {}
        self._asked: Counter[bytes] = Counter()

    def _ids(self, trial: Trial) -> list[int]:
        return self._requests.ids.get(fingerprint(trial.name, trial.op, trial.input), [])

    def _answered(self, trial: Trial) -> list[int]:
        """Return the ids of a case that have a reply, and note the others."""
        ids, replies = self._ids(trial), self._replies.by_id
        self._missing |= {n: trial.op for n in ids if n not in replies}
        return [n for n in ids if n in replies]

    def obstacle(self, trial: Trial) -> Outcome | None:
        if len(self._ids(trial)) < super().attempts(trial):
            self._unrequested.append(trial.name)
        return None if self._answered(trial) else Outcome.NOT_RUN

    def attempts(self, trial: Trial) -> int:
        return len(self._answered(trial))

    def ask(self, trial: Trial) -> Json:
        key, ids = fingerprint(trial.name, trial.op, trial.input), self._answered(trial)
        self._asked[key] += 1
        if not ids:
            return {"unsupported": True}
        return self._replies.by_id[ids[(self._asked[key] - 1) % len(ids)]]

    def signers(self) -> Iterator[Session]:
        """A request to sign would need the reply to an earlier one."""
        return iter(())

    def faulty_probes(self) -> Iterator[Observation]:
        """Judge the requests that are no cases: only a wrong or a missing reply counts."""
        for op, given in self.rules.probes():
            trial = self.probe_trial(op, given)
            if trial and self.offers(op) and self._answered(trial):
                observation = self.observe(trial)
                yield from [observation] if observation.outcome in FAULTS else []

    def replay(self, observation: Observation, rerun: Sequence[str]) -> str:
        ids = self._answered(observation.trial)
        first = next((n for n in ids if self._replies.by_id[n] == observation.reply), ids[0])
        return f"the request with the id {first}"

    def notes(self) -> Iterator[str]:
        if not self._replies.by_id:
            yield 'The file of replies has no JSON object with an id, such as {"id": 1, ...}.'
        if lines := self._replies.unreadable:
            yield f"Replies with broken JSON or no id: {len(lines)}, first in line {lines[0]}."

    def unshown(self) -> Iterator[str]:
        for op, number in Counter(self._missing.values()).items():
            first = min(n for n, its_op in self._missing.items() if its_op == op)
            yield f"{op} has no reply to {number} of its requests, first the id {first}"
        if cases := self._unrequested:
            why = "it was edited, or written by another release"
            yield f"the file of requests lacks {len(cases)} cases, first {cases[0]}: {why}"
        known = {n for ids in self._requests.ids.values() for n in ids}
        if strays := sorted(self._replies.by_id.keys() - known):
            yield f"{len(strays)} replies belong to no request, first the id {strays[0]}"
