"""Checking a program's keys and signatures by verifying them, where their bytes are its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from isokat.base.errors import IsokatError, RefusedError
from isokat.base.randomness import Stream
from isokat.kat.building import DEFAULT_SEED
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.questions import Questions
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.signer_rules import SignerRules
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial, incident_of, rejects
from isokat.kat.messages import LONGEST, long_message
from isokat.kat.table import Values
from isokat.kat.wire import BYTES, read_fields
from isokat.protocols.drbg import SEED_BYTES

OPS = ("keygen", "sign")
GROUP = "round trips"
_MESSAGES = (
    b"isokat",
    b"",
    b"\0zero bytes\0",
    (bytes(range(256)) * 13)[:LONGEST],
    long_message(Stream(GROUP)),
)
_SEEDS_IF_SIGNING_MAY_FAIL = 8


def round_trips(session: Session, plan: Plan) -> Iterator[Observation]:
    """Yield the outcomes of `keygen`, and of `sign` with each new secret, that the plan wants.

    A program without `keygen` is given our secrets, and need not take them.
    """
    rules, seen = cast(SignerRules, session.rules), set()

    def require_key(outputs: Values) -> None:
        rules.require_public_key(outputs["public"])
        if outputs["public"] in seen:
            raise RefusedError("another seed gave the same key")
        seen.add(outputs["public"])

    def require_signature(public: bytes, message: bytes, outputs: Values) -> None:
        rules.scheme.require_valid(public, message, outputs["signature"])

    def trial(op: str, number: int, **given: bytes) -> Trial:
        return open_trial(session, op, f"{op}-{number}", GROUP, "checked by our verifier", given)

    for number in range(1, len(_MESSAGES) + (plan.count or 0) + 1):
        wanted = [op for op in OPS if session.offers(op) and plan.wants_case(op, f"{op}-{number}")]
        if not wanted:
            continue
        stream = Stream(plan.seed or DEFAULT_SEED, GROUP, number)
        seed = stream.take(SEED_BYTES)
        key, pair = checked(session, trial("keygen", number, seed=seed), require_key)
        has_own = key.outcome is not Outcome.UNSUPPORTED
        if "keygen" in wanted or (has_own and not pair):
            yield key
        if "sign" not in wanted:
            continue
        if has_own and not pair:
            yield _needs_a_key(trial("sign", number))
            continue
        secret, public = (pair["secret"], pair["public"]) if pair else rules.scheme.keygen(seed)
        message = _MESSAGES[number - 1] if number <= len(_MESSAGES) else stream.take(number % 300)
        for _ in range(_SEEDS_IF_SIGNING_MAY_FAIL if rules.facts.may_fail else 1):
            asked = trial(
                "sign", number, secret=secret, message=message, seed=stream.take(SEED_BYTES)
            )
            signed, _ = checked(session, asked, partial(require_signature, public, message))
            if not rejects(signed.reply):
                break
        yield _needs_a_key(asked) if rejects(signed.reply) and not has_own else signed


def _needs_a_key(trial: Trial) -> Observation:
    trial = replace(trial, comment="it needs a key from keygen")
    return Observation(trial, {"unsupported": True}, Outcome.UNSUPPORTED)


def open_trial(
    questions: Questions, op: str, name: str, group: str, comment: str, given: Values
) -> Trial:
    """Return a request that has no one right answer."""
    operation = questions.rules.table.operation(op)
    return Trial(
        name, group, comment, (), operation, operation.write_input(given), {"output": {}}, None
    )


def outputs_of(observation: Observation) -> Values:
    """Return the bytes of a reply to `keygen` or `sign`, or raise `InputError`."""
    names, output = observation.trial.operation.outputs, observation.reply.get("output", {})
    known = {name: x for name, x in output.items() if name in names}
    return read_fields(known, "output", dict.fromkeys(names, BYTES), {})


def checked(
    session: Session, trial: Trial, require: Callable[[Values], object]
) -> tuple[Observation, Values]:
    """Return the outcome of one request, and its outputs if they pass."""
    reply = session.ask(trial) if session.offers(trial.op) else {"unsupported": True}
    if outcome := incident_of(reply) or ("unsupported" in reply and Outcome.UNSUPPORTED):
        return Observation(trial, reply, outcome), {}
    if trial.differences(reply):
        return Observation(trial, reply, Outcome.FAILED), {}
    try:
        require(outputs := outputs_of(passed := Observation(trial, reply, Outcome.PASSED)))
    except IsokatError as error:
        return Observation(trial, reply, Outcome.FAILED, f"its answer is not valid: {error}"), {}
    return passed, outputs
