"""Judging the cases flagged `OfficialBytes`, of which a sound signer may match all or none.

A sound answer with other bytes is held back, and judged once all the others are in.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import cast

from isokat.base.errors import IsokatError
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.round_trips import open_trial, outputs_of
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.signer_rules import SecretKind, SignerRules
from isokat.kat.crosscheck.tally import Ledger
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial, rejects
from isokat.kat.flags import OFFICIAL_BYTES

_KEPT = 100
_EXPLAINED = 8
_MANY_REFUSALS = 10

_PARTLY = Cause(
    "partly-official",
    "It follows the official algorithm in part. If it means to sample in its own way, give "
    f"--waive {OFFICIAL_BYTES}.",
)


class OfficialCases:
    """`kind` is that of the program's secrets, once one is seen. `settle` fills the lists."""

    def __init__(self, session: Session) -> None:
        self._session, self._rules = session, cast(SignerRules, session.rules)
        self.kind: SecretKind | None = None
        self.notes: list[str] = []
        self.unshown: list[str] = []
        self.findings: list[Diagnosis] = []
        self._is_probed = False
        self._matched: dict[str, str] = {}
        self._held: dict[str, list[Observation]] = defaultdict(list)
        self._surplus: dict[str, Counter[str]] = defaultdict(Counter)

    @property
    def has_other_secrets(self) -> bool:
        """Whether the program is known to have no use for ours."""
        return self.kind not in (None, SecretKind.OFFICIAL)

    def learn(self, observation: Observation) -> None:
        """Take the kind of secret from the first reply of `keygen`."""
        if self.kind is None and observation.trial.op == "keygen":
            with suppress(IsokatError):
                self.kind = self._rules.secret_kind(outputs_of(observation)["secret"])

    def obstacle(self, trial: Trial) -> Outcome | None:
        """Keep our secrets from a program that has others, on which it may well crash."""
        if OFFICIAL_BYTES not in trial.flags or trial.op != "sign":
            return None
        session = self._session
        if not (self.kind or self._is_probed) and session.can_shrink and session.offers("keygen"):
            self._is_probed, seed = True, {"seed": bytes(range(self._rules.facts.key_seed_bytes))}
            probe = open_trial(session, "keygen", "probe", "for its secrets", "a probe", seed)
            self.learn(session.observe(replace(probe, flags=[OFFICIAL_BYTES])))
        return Outcome.INEXPRESSIBLE if self.has_other_secrets else None

    def holds(self, observation: Observation) -> bool:
        """Take in any outcome, and tell whether its verdict has to wait."""
        trial = observation.trial
        if OFFICIAL_BYTES not in trial.flags or not trial.valid:
            return False
        self.learn(observation)
        if observation.outcome is Outcome.PASSED:
            self._matched.setdefault(trial.op, trial.name)
        if not (observation.failed and self._may_be_sound(observation)):
            return False
        if len(self._held[trial.op]) < _KEPT:
            self._held[trial.op].append(observation)
        else:
            self._surplus[trial.op][trial.group] += 1
        return True

    def _may_be_sound(self, observation: Observation) -> bool:
        rules, given = self._rules, observation.trial.plain or {}
        if rejects(observation.reply):
            return observation.trial.op == "sign" and (rules.facts.may_fail or self.kind is None)
        try:
            outputs = outputs_of(observation)
            if observation.trial.op == "keygen":
                rules.require_public_key(outputs["public"])
            else:
                public = rules.scheme.public_key(given["secret"])
                rules.scheme.require_valid(public, given["message"], outputs["signature"])
        except IsokatError:
            return False
        return True

    def explained(self, observation: Observation) -> Observation:
        """Add the first inner value to compare, to a case with other bytes than the official."""
        trial = observation.trial
        if observation.failed and trial.valid and OFFICIAL_BYTES in trial.flags and trial.plain:
            with suppress(IsokatError):
                remark = self._rules.where_to_compare(trial.plain, outputs_of(observation))
                return replace(
                    observation, remark="; ".join(filter(None, (observation.remark, remark)))
                )
        return observation

    def controls(self, failed: Trial) -> list[str]:
        """Name the cases with the official bytes, without which a failure would not be one."""
        return list(self._matched.values()) if OFFICIAL_BYTES in failed.flags else []

    def settle(self, tally: Ledger) -> None:
        """Count the cases that were held."""
        for op, held in self._held.items():
            outcome = self._verdict(op, held)
            for group, number in self._surplus[op].items():
                tally.groups[op, group][outcome] += number
            if outcome is Outcome.FAILED:
                held[:_EXPLAINED] = map(self.explained, held[:_EXPLAINED])
            for observation in held:
                if outcome is Outcome.FAILED:
                    tally.add(observation)
                else:
                    tally.count(op, observation.trial.group, outcome)
        sound = {id(o) for held in self._held.values() for o in held if not rejects(o.reply)}
        if failed := [o for o in tally.kept if id(o) in sound]:
            self.findings.append(Diagnosis(_PARTLY, failed))

    def _verdict(self, op: str, held: list[Observation]) -> Outcome:
        answered = [o for o in held if not rejects(o.reply)]
        refuses_often = len(held) - len(answered) >= max(_MANY_REFUSALS, len(held) / 2)
        if op in self._matched or (refuses_often and self.kind is SecretKind.OFFICIAL):
            return Outcome.FAILED
        if self.kind is SecretKind.OTHER_LENGTH or _is_random(answered):
            why = "its own randomness" if _is_random(answered) else "secrets of another length"
            self.notes.append(f"Its {op} has {why}, so it is not compared with the official bytes.")
            return Outcome.INEXPRESSIBLE
        pairs = ((o.trial.operation.read_reply(o.trial.expected), outputs_of(o)) for o in answered)
        if self._matched and any(self._rules.starts_officially(*pair) for pair in pairs):
            return Outcome.FAILED
        first = self.explained((answered or held)[0])
        found = (
            "gives sound answers, and never the official bytes"
            if answered
            else "refuses our secrets"
        )
        where = f"case {first.trial.name}{first.remark and f': {first.remark}'}"
        advice = f"if it samples in its own way, give --waive {OFFICIAL_BYTES}"
        self.unshown.append(f"{op} {found}; {advice}. The first is {where}")
        return Outcome.POLICY


def _is_random(answered: list[Observation]) -> bool:
    """Tell whether one request, which the stored cases hold twice, got two answers."""
    answers = {(str(o.trial.input), *outputs_of(o).values()) for o in answered}
    return len(answers) > len({request for request, *_ in answers})
