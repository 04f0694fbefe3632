"""`isokat grade` as a function: `crosscheck`, with the replies taken from a file."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from isokat.base.files import PathLike
from isokat.base.progress import Progress, silent
from isokat.kat.crosscheck.options import read_plan, read_repeats
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.questions import PROBE
from isokat.kat.crosscheck.recognition import RequestedCases
from isokat.kat.crosscheck.report import Report
from isokat.kat.crosscheck.running import report_of
from isokat.kat.crosscheck.saved import Replies, Requests, question, read_replies, read_requests
from isokat.kat.crosscheck.sending import Examination
from isokat.kat.crosscheck.session import Replay, Session
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial
from isokat.kat.table import scheme_for
from isokat.kat.wire import Json
from isokat.kat.workers import Workers
from isokat.parameters import lookup

_HELLO_ID = 0
_SPARE_FAULTS = 100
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
    if isinstance(stated.get("ops"), list):  # an answer counts, whatever `hello` lists
        stated["ops"] = [*stated["ops"], *_ops_with_outputs(asked, answered)]
    scheme = scheme_for(parameters, backend)
    session = _Recorded(asked, answered, scheme, stated, declare, asked.set, repeats)
    run = Examination(session, plan)
    cases = RequestedCases(run, asked, progress)
    named, spare = {PROBE}, list[Observation]()
    for trial in cases:
        if trial.name in named:
            spare += session.faults_if_unasked(trial, plan) if len(spare) < _SPARE_FAULTS else ()
        elif session.offers(trial.op):
            run.send(trial)
        else:
            run.tally.count(trial.op, trial.group, Outcome.UNSUPPORTED)
        named.add(trial.name)
    for signer in session.signers():
        run.test_signer(signer)
    if not any(observation.outcome in FAULTS for observation in run.tally.kept):
        for fault in spare:
            run.tally.add(fault)
    run.settle()
    report = report_of(run, [])
    return replace(report, unshown=[*cases.lacking(), *report.unshown])


def _ops_with_outputs(requests: Requests, replies: Replies) -> set[str]:
    outputs = {number for number, reply in replies.by_id.items() if "output" in reply}
    return {asked.op for asked, ids in requests.ids.items() if not outputs.isdisjoint(ids)}


class _Recorded(Session):
    """Looks each request up, in place of sending it."""

    name, can_shrink = "the replies", False

    def __init__(self, requests: Requests, replies: Replies, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._requests, self._replies = requests, replies
        self._hidden: Counter[str] = Counter()
        self._missing: dict[int, str] = {}
        self._asked: Counter[int] = Counter()

    def _ids(self, trial: Trial) -> list[int]:
        return self._requests.ids.get(question(trial.name, trial.op, trial.input), [])

    def _answered(self, trial: Trial) -> list[int]:
        """Return the ids of a case that have a reply, and note the others."""
        ids = self._ids(trial)
        self._missing |= {n: trial.op for n in ids if n not in self._replies.by_id}
        return [n for n in ids if n in self._replies.by_id]

    def obstacle(self, trial: Trial) -> Outcome | None:
        return None if self._answered(trial) else Outcome.NOT_RUN

    def attempts(self, trial: Trial) -> int:
        return len(self._answered(trial))

    def ask(self, trial: Trial) -> Json:
        if not (ids := self._answered(trial)):
            return {"unsupported": True}
        number = min(ids, key=self._asked.__getitem__)
        self._asked[number] += 1
        return self._replies.by_id[number]

    def follow_ups(self, observation: Observation) -> Iterator[Trial]:
        """Yield those that the file holds. One of release 0.1.0 holds none."""
        due = list(super().follow_ups(observation))
        held = list(filter(self._ids, due))
        if due and not held and observation.remark in self.rules.sweeping:
            self._hidden[observation.remark] += 1
        return iter(held)

    def faults_if_unasked(self, trial: Trial, plan: Plan) -> Iterator[Observation]:
        """Judge a probe or a further form that no policy called for. Only a fault counts."""
        is_claimed = self.offers(trial.op) and self.admits(trial) and not plan.waives(trial.flags)
        is_due = trial.name == PROBE or not any(self._asked[n] for n in self._ids(trial))
        if is_claimed and is_due and self._answered(trial):
            observation = self.observe(replace(trial, is_restated=True))
            if observation.outcome in FAULTS:
                yield observation

    def replay(self, failure: Observation, rerun: list[str], cases: list[str]) -> Replay:
        ids = self._answered(failure.trial)
        first = next((n for n in ids if self._replies.by_id[n] == failure.reply), ids[0])
        return f"the request with the id {first}", None

    def notes(self) -> Iterator[str]:
        if not self._replies.by_id:
            yield 'The file of replies has no JSON object with an id, such as {"id": 1, ...}.'
        if lines := self._replies.unreadable:
            yield f"Replies with broken JSON or no id: {len(lines)}, first in line {lines[0]}."

    def unshown(self) -> Iterator[str]:
        for op, number in Counter(self._missing.values()).items():
            first = min(n for n, its_op in self._missing.items() if its_op == op)
            yield f"{op} has no reply to {number} of its requests, first the id {first}"
        for why, number in self._hidden.items():
            advice = "write the requests again, which adds them in a form that the program takes"
            yield f"{why} leaves {number} cases unanswered: {advice}"
        known = {n for ids in self._requests.ids.values() for n in ids}
        if strays := sorted(self._replies.by_id.keys() - known):
            yield f"{len(strays)} replies belong to no request, first the id {strays[0]}"
