"""Finding the case behind each request of a file, which an earlier release may have written."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from isokat.base.errors import InputError, IsokatError
from isokat.base.progress import Progress
from isokat.kat.answers import answer
from isokat.kat.crosscheck.plan import FRESH, FRESH_GROUP, Planned
from isokat.kat.crosscheck.saved import Question, Requests, question
from isokat.kat.crosscheck.sending import Examination
from isokat.kat.crosscheck.signer_tests import TEST_NAMES
from isokat.kat.crosscheck.trials import Outcome, Trial
from isokat.kat.format import Vector
from isokat.kat.numbering import FIRST_RELEASE, group_label, recorded_numbers


class RequestedCases:
    """The cases of a file of requests. It counts in `run` those that were left out of the file.

    A request that is no case of today's plan is answered anew. It has the flags of the case with
    its name, of which it is another form or an earlier one.
    """

    def __init__(self, run: Examination, requests: Requests, progress: Progress) -> None:
        self._session, self._requests = run.session, requests
        self._numbers = recorded_numbers(run.session.scheme.parameters)
        self._first_release = set(self._numbers.get(FIRST_RELEASE, ()))
        self._known: dict[tuple[str | None, str, str | None], Trial] = {}
        self._due: Counter[str] = Counter()
        wanted = {key for asked in requests.ids for key in _keys(asked)}
        with run.plan.open(run.session) as (total, cases):
            for done, planned in enumerate(cases, start=1):
                if run.plan.wants(planned) and (trial := self._take_in(run, planned)):
                    for key in wanted.intersection(
                        _keys(question(trial.name, trial.op, trial.input))
                    ):
                        self._known.setdefault(key, trial)
                progress(done, total)

    def _take_in(self, run: Examination, planned: Planned) -> Trial | None:
        group, trial = planned.vector.group, self._session.trial(*planned)
        if trial is None:
            run.tally.count(group["op"], group["comment"], Outcome.OUTSIDE)
        elif self._session.admits(trial) and not run.plan.waives(trial.flags):
            self._due[trial.op] += self._is_of_first_release(planned)
        elif question(trial.name, trial.op, trial.input) not in self._requests.ids:
            run.send(trial)  # which only counts it
        return trial

    def _is_of_first_release(self, planned: Planned) -> bool:
        group, test = planned.vector
        if not planned.name.startswith(FRESH):
            return test.get("tcId") in self._first_release
        label = group_label(group | {"comment": group["comment"].removeprefix(FRESH_GROUP)})
        return not self._first_release.isdisjoint(self._numbers.get(label, ()))

    def __iter__(self) -> Iterator[Trial]:
        for asked in self._requests.ids:
            if asked.case in TEST_NAMES:  # those are judged together
                continue
            known = next((self._known[key] for key in _keys(asked) if key in self._known), None)
            if known and known.input == json.loads(asked.input):
                yield replace(known, name=asked.case)
            else:
                yield self._answered_anew(asked, known)

    def _answered_anew(self, asked: Question, namesake: Trial | None) -> Trial:
        session, given = self._session, json.loads(asked.input)
        try:
            reply = answer(session.scheme, session.operation(asked.op), given)
        except IsokatError as error:
            raise InputError(f"the request {self._requests.ids[asked][0]}: {error}") from None
        test = {"comment": "no stored case", "flags": [], "input": given} | reply
        group = {"op": asked.op, "comment": "further requests"}
        if namesake:
            group["comment"] = namesake.group
            test |= {"comment": f"{namesake.comment}, in another form", "flags": namesake.flags}
        return session.encoded_trial(asked.case, Vector(group, test))

    def lacking(self) -> Iterator[str]:
        """Say so if lines were taken out of the file."""
        ids = [number for numbers in self._requests.ids.values() for number in numbers]
        cases = Counter(op for _, op in {asked[:2] for asked in self._requests.ids})
        if lines := max(self._requests.total or 0, *ids) - len(ids):
            yield f"the file of requests lacks {lines} of its lines"
        elif self._requests.total is None and (missing := (self._due - cases).total()):
            yield f"the file of requests lacks {missing} of its cases"


def _keys(asked: Question) -> list[tuple[str | None, str, str | None]]:
    """Return what may identify a request's case, the surest first."""
    return [asked, (None, asked.op, asked.input), (asked.case, asked.op, None)]
