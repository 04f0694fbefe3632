"""Checking a program's keys and signatures by verifying them, where their bytes are its own."""

from collections.abc import Callable, Iterator
from functools import partial

from isokat.base.errors import IsokatError, RefusedError
from isokat.base.randomness import Stream
from isokat.kat.building import DEFAULT_SEED
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial, incident_of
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


def round_trips(session: Session, plan: Plan) -> Iterator[Observation]:
    """Yield the outcomes of `keygen`, and of `sign` with each new secret, that the plan wants."""
    rules, seen = session.rules, set()
    explain = rules.table.operation("verify").explain

    def require_key(outputs: Values) -> None:
        rules.require_public_key(outputs["public"])
        if outputs["public"] in seen:
            raise RefusedError("another seed gave the same key")
        seen.add(outputs["public"])

    def require_signature(public: bytes, message: bytes, outputs: Values) -> None:
        if explain:
            explain(session.scheme, public=public, message=message, **outputs)

    for number in range(1, len(_MESSAGES) + (plan.count or 0) + 1):
        wanted = [op for op in OPS if session.offers(op) and plan.wants_case(op, f"{op}-{number}")]
        if not wanted:
            continue
        stream = Stream(plan.seed or DEFAULT_SEED, GROUP, number)
        seed = {"seed": stream.take(SEED_BYTES)}
        key, pair = _observe(session, "keygen", number, seed, require_key)
        if "keygen" in wanted or key.outcome is not Outcome.PASSED:
            yield key
        if "sign" not in wanted:
            continue
        message = _MESSAGES[number - 1] if number <= len(_MESSAGES) else stream.take(number % 300)
        given = {
            "secret": pair.get("secret", b""),
            "message": message,
            "seed": stream.take(SEED_BYTES),
        }
        if key.outcome is Outcome.PASSED:
            require = partial(require_signature, pair["public"], message)
            yield _observe(session, "sign", number, given, require)[0]
        else:
            trial = _trial(session, "sign", number, given, "it needs a key from keygen")
            yield Observation(trial, {"unsupported": True}, Outcome.UNSUPPORTED)


def _trial(session: Session, op: str, number: int, given: Values, comment: str) -> Trial:
    operation = session.rules.table.operation(op)
    written = operation.write_input(given)
    return Trial(f"{op}-{number}", GROUP, comment, (), operation, written, {"output": {}}, None)


def _observe(
    session: Session, op: str, number: int, given: Values, require: Callable[[Values], None]
) -> tuple[Observation, Values]:
    """Return the outcome of one request, and its outputs if they pass."""
    trial = _trial(session, op, number, given, "checked by our verifier")
    reply = session.ask(trial)
    if outcome := incident_of(reply) or ("unsupported" in reply and Outcome.UNSUPPORTED):
        return Observation(trial, reply, outcome), {}
    if trial.differences(reply):
        return Observation(trial, reply, Outcome.FAILED), {}
    try:
        known = {name: x for name, x in reply["output"].items() if name in trial.operation.outputs}
        outputs = read_fields(known, "output", dict.fromkeys(trial.operation.outputs, BYTES), {})
        require(outputs)
    except IsokatError as error:
        return Observation(trial, reply, Outcome.FAILED, f"its answer is not valid: {error}"), {}
    return Observation(trial, reply, Outcome.PASSED), outputs
