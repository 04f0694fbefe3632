"""Shrinking a failing input to the smallest one that still fails."""

import time
from collections.abc import Iterator

from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.trials import Observation, Trial, incident_of, rejects

MAX_REQUESTS = 300
MAX_SECONDS = 60


def shrink(session: Session, failure: Observation) -> Observation:
    """Take the first smaller input that fails in the same way, until none does or time is up."""
    deadline, requests = time.monotonic() + MAX_SECONDS, 0
    candidates = _simpler(session, failure.trial)
    while (trial := next(candidates, None)) and requests < MAX_REQUESTS:
        observation, requests = session.observe(trial), requests + 1
        if observation.failed and rejects(observation.reply) == rejects(failure.reply):
            failure, candidates = observation, _simpler(session, trial)
        if incident_of(observation.reply) or time.monotonic() > deadline:
            break
    return failure


def _simpler(session: Session, trial: Trial) -> Iterator[Trial]:
    if trial.plain is None or not trial.valid:
        return
    for given in session.rules.simpler(trial.op, trial.plain):
        comment = session.rules.describe(trial.op, given)
        smaller = session.computed(trial.name, "shrunk", trial.op, comment, given)
        if smaller and smaller.valid and session.admits(smaller):
            yield smaller
