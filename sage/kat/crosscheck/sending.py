"""Sending a plan's cases to a program, and counting their outcomes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from isokat.base.errors import brief
from isokat.base.progress import Progress
from isokat.kat.crosscheck.claims import unknown_layers
from isokat.kat.crosscheck.official_bytes import OfficialCases
from isokat.kat.crosscheck.plan import FRESH, Plan, Planned
from isokat.kat.crosscheck.round_trips import round_trips
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.signer_tests import SignerTests
from isokat.kat.crosscheck.tally import Ledger, Patience
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial, add_new, incident_of
from isokat.kat.wire import Json

_MAX_PROVISIONAL = 1000
_CASES_TO_SHOW_A_LAYER = 8


class Examination:
    """One pass over the cases. `sent` holds those of `--case` that were sent or waived."""

    def __init__(self, session: Session, plan: Plan) -> None:
        self.session, self.plan = session, plan
        self.tally, self._patience = Ledger(), Patience()
        self.notes: list[str] = []
        self.sent: set[str] = set()
        self._provisional: list[Observation] = []
        self.official = OfficialCases(session)
        self.signer_tests = SignerTests(self.official)

    def send_all(self, greeting: Json, progress: Progress) -> None:
        """Send every case that the plan wants and the program claims."""
        session, patience = self.session, self._patience
        if not session.has_set:
            self.notes.append(f"Its hello lists other sets: {brief(session.sets, 200)}")
            return
        if incident := incident_of(greeting):
            patience.note(incident)
            self.notes.append(f"No hello, so every operation is tried: {greeting[incident]}")
        with self.plan.open(session, self._ignores) as (total, cases):
            done = 0
            for done, planned in enumerate(cases, start=1):
                if patience.exhausted and planned.name.startswith(FRESH):
                    break
                if self.plan.wants(planned):
                    self._send_planned(planned)
                progress(done, total)
            if done < total and not patience.exhausted:
                progress(total, total)
        for signer in session.signers():
            self.test_signer(signer)
        self.settle()

    def _ignores(self, op: str) -> bool:
        """Tell whether an operation that nobody named has had some valid cases, and no output."""
        seen = self.tally.progress.get(op)
        if seen is None or self.session.ops is not None or op in self.plan.named_ops:
            return False
        is_silent = seen.valid_sent >= _CASES_TO_SHOW_A_LAYER and "output" not in seen.reply_kinds
        return is_silent and self.plan.cases is None

    def test_signer(self, signer: Session) -> None:
        """Send any round trips, and then the tests of signers."""
        trips = round_trips(signer, self.plan) if signer.has_round_trips() else ()
        observations = chain(trips, self.signer_tests.run(signer, self.plan))
        for observation in () if self._patience.exhausted else observations:
            self.tally.add(observation)
            self.sent.add(observation.trial.name)
            if incident_of(observation.reply):
                return

    def _send_planned(self, planned: Planned) -> None:
        op, group = planned.vector.group["op"], planned.vector.group["comment"]
        if not self.session.offers(op):
            self.tally.count(op, group, Outcome.UNSUPPORTED)
        elif (trial := self.session.trial(*planned)) is None:
            self.tally.count(op, group, Outcome.OUTSIDE)
        else:
            self.send(trial)

    def send(self, trial: Trial) -> None:
        """Send a case, and again in other forms while an allowed difference hides its answer."""
        trials = [trial]
        for trial in trials:
            if observation := self._observe(trial):
                add_new(trials, self.session.follow_ups(observation))

    def _observe(self, trial: Trial) -> Observation | None:
        """Count a case's outcome, and return it unless the run leaves the case out."""
        session, tally, patience = self.session, self.tally, self._patience
        observation = None
        if self.plan.waives(trial.flags):
            tally.count(trial.op, trial.group, Outcome.WAIVED)
        elif not session.admits(trial):
            tally.count(trial.op, trial.group, Outcome.OUTSIDE)
            return None
        elif obstacle := self.official.obstacle(trial) or session.obstacle(trial):
            tally.count(trial.op, trial.group, obstacle)
            return Observation(trial, {}, obstacle)
        elif patience.exhausted or not patience.allows(trial):
            tally.count(trial.op, trial.group, Outcome.NOT_RUN)
        else:
            observation = session.observe(trial)
            patience.note(incident_of(observation.reply), trial)
            if not self.official.holds(observation):
                tally.add(observation)
            has_room = len(self._provisional) < _MAX_PROVISIONAL
            if has_room and session.awaits_options(trial, observation.reply):
                self._provisional.append(observation)
        if self.plan.cases is not None:
            self.sent.add(trial.name)
        return observation

    def settle(self) -> None:
        """Judge again what had to wait for the last answer, and say what narrowed the run."""
        session, tally, notes = self.session, self.tally, self.notes
        self.official.settle(tally)
        notes += self.official.notes
        for early in self._provisional:
            if not session.awaits_options(early.trial, early.reply):
                tally.replace(early, session.judged(early.trial, early.reply))
        if self._patience.exhausted:
            hint = "If it knows only some operations, list them in hello or name them with --op."
            notes.append(f"The run was stopped after {self._patience.exhausted}. {hint}")
        notes += _after_time_outs(tally.kept)
        if unknown := unknown_layers(session, self.plan, tally):
            tally.mark_unsupported(unknown)
            names = ", ".join(unknown)
            notes.append(f"Taken as unsupported, since it refused every case: {names}.")
        if not session.validates:
            notes.append(
                "Invalid public keys are left out, since it is not expected to validate them."
            )
        if session.rules.key_space is not None:
            notes.append("Secrets outside its key space are left out.")
        if self.plan.waived:
            notes.append(f"Waived: the cases flagged {', '.join(self.plan.waived)}.")


def _after_time_outs(kept: Sequence[Observation]) -> Iterator[str]:
    """Name the flags that would waive the cases that timed out, and the fewest others."""
    late = [o.trial for o in kept if o.outcome is Outcome.TIMED_OUT]
    answered = Counter(flag for o in kept if not incident_of(o.reply) for flag in o.trial.flags)
    flags = {min(trial.flags, key=answered.__getitem__) for trial in late if trial.flags}
    if flags:
        options = " ".join(f"--waive {flag}" for flag in sorted(flags))
        which = "the cases" if all(trial.flags for trial in late) else "some of the cases"
        yield f"To leave out {which} that timed out, give {options}. To wait, raise --timeout."
    elif late:
        yield "No flag waives the cases that timed out. To wait longer, raise --timeout."
