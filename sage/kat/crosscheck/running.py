"""`isokat crosscheck` as a function."""

import json
import os
import secrets
import shlex
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from isokat.base.errors import InputError, brief
from isokat.base.integers import as_integer
from isokat.base.progress import Progress, silent
from isokat.kat.building import build_vectors
from isokat.kat.crosscheck.diagnosis import symptoms
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.program import Program
from isokat.kat.crosscheck.report import Report, Smallest
from isokat.kat.crosscheck.session import Peer, Session
from isokat.kat.crosscheck.shrinking import shrink
from isokat.kat.crosscheck.tally import Patience, Tally
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial, incident_of
from isokat.kat.format import Vector, open_stored
from isokat.kat.generation import MAX_COUNT
from isokat.kat.table import RandomGroup, family_of, scheme_for
from isokat.kat.transcoding import byte_vectors
from isokat.kat.wire import Json
from isokat.kat.workers import Workers
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.registry import SetLike

__all__ = ["Report", "crosscheck"]

DEFAULT_TIMEOUT = 60.0
DEFAULT_REPEATS = 20
MAX_REPEATS = 10**4

_MAX_REPLAY_LENGTH = 4000


@dataclass(frozen=True)
class _Plan:
    """Which cases to put. Fresh ones are drawn if there is a seed."""

    seed: str | None
    count: int | None
    ops: Collection[str] | None
    cases: Collection[str] | None
    backend: str
    workers: Workers


def crosscheck(
    parameters: SetLike,
    implementation: Any,
    *,
    count: int | None = None,
    seed: str | None = None,
    ops: Collection[str] | None = None,
    cases: Collection[str | int] | None = None,
    declare: Mapping[str, Any] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    repeats: int = DEFAULT_REPEATS,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Report:
    """Check a command (a list of arguments, or a string to split) or an object.

    The stored vectors are put to it and, given a `count` for each random group or a `seed`, fresh
    ones too. `ops` and `cases` narrow that down. `declare` overrides members of its `hello`.

    >>> class Inverse:
    ...     def action(self, A, exponents):
    ...         return csidh.action(A, [-e for e in exponents])
    >>> from isokat.protocols import CSIDH
    >>> csidh = CSIDH("csidh-toy")
    >>> report = crosscheck("csidh-toy", Inverse())
    >>> report.passed, report.diagnoses
    (False, ['inverse-action'])
    """
    found = lookup(parameters)
    if count is not None and not 0 <= (count := as_integer(count, "count")) <= MAX_COUNT:
        raise InputError(f"count must lie between 0 and {MAX_COUNT}, not {brief(count)}")
    if not 1 <= (repeats := as_integer(repeats, "repeats")) <= MAX_REPEATS:
        raise InputError(f"repeats must lie between 1 and {MAX_REPEATS}, not {brief(repeats)}")
    if not timeout > 0:
        raise InputError(f"the time-out must be a positive number of seconds, not {brief(timeout)}")
    if seed is None and count:
        seed = secrets.token_hex(4)
    plan = _Plan(
        None if seed is None else str(seed),
        count,
        None if ops is None else [family_of(found).operation(op).name for op in _listed(ops)],
        None if cases is None else [str(case) for case in _listed(cases)],
        backend,
        workers or Workers(),
    )
    is_file = found not in built_in_sets() and isinstance(parameters, str | os.PathLike)
    set_name = str(Path(str(parameters)).resolve()) if is_file else found.name
    scheme, peer = scheme_for(found, backend), _peer(implementation, float(timeout))
    with closing(peer):
        greeting = peer.hello()
        hello = greeting.get("output", {}) | dict(declare or {})
        session = Session(peer, scheme, set_name, hello, repeats)
        tally, notes = _run(session, plan, greeting, progress)
        rerun = ["isokat", "crosscheck", set_name, *_options(plan, declare or {}, timeout)]
        return _report(session, plan, hello, tally, notes, rerun)


def _listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | int) else list(names)


def _peer(implementation: Any, timeout: float) -> Peer:
    if isinstance(implementation, os.PathLike):
        implementation = [implementation]
    if isinstance(implementation, str):
        try:
            implementation = shlex.split(implementation)
        except ValueError as error:
            raise InputError(f"cannot split the command: {error}") from None
    if not isinstance(implementation, list | tuple):
        return InProcess(implementation)
    if not implementation:
        raise InputError("the command is empty")
    return Program([str(argument) for argument in implementation], timeout)


def _standard(session: Session, plan: _Plan) -> Iterator[int | Vector]:
    """Yield the number of stored vectors and then each; a user's set has them computed."""
    parameters = session.scheme.parameters
    if parameters in built_in_sets():
        with open_stored(parameters) as file:
            yield file.total
            yield from file
    else:
        vectors = list(build_vectors(parameters, backend=plan.backend, workers=plan.workers))
        yield len(vectors)
        yield from vectors


def _fresh(session: Session, plan: _Plan) -> Iterator[tuple[str, Vector]]:
    if plan.seed is None:
        return
    vectors = build_vectors(
        session.scheme.parameters,
        seed=plan.seed,
        count=plan.count,
        random_only=True,
        backend=plan.backend,
        workers=plan.workers,
    )
    for group, test in vectors:
        yield (
            f"fresh-{test['tcId']}",
            Vector(group | {"comment": f"fresh: {group['comment']}"}, test),
        )


def _own(session: Session) -> Iterator[Trial | None]:
    """Yield the cases that follow from the peer's encoding and key space."""
    vectors = byte_vectors(session.encoding, session.scheme) if session.encoding else ()
    for number, vector in enumerate(vectors, start=1):
        yield session.trial(f"bytes-{number}", vector, is_encoded=True)
    for number, case in enumerate(session.rules.key_space_cases(), start=1):
        yield session.computed(f"keys-{number}", "keys from the declared space", *case)


def _run(
    session: Session, plan: _Plan, greeting: Json, progress: Progress
) -> tuple[Tally, list[str]]:
    tally, patience, notes = Tally(), Patience(), []
    if incident := incident_of(greeting):
        patience.note(incident)
        notes.append(f"No hello, so every operation is tried: {greeting[incident]}")
    if not session.has_set:
        return tally, [f"Its hello lists other sets: {brief(session.sets, 200)}"]
    own = [trial for trial in _own(session) if trial]
    standard: Iterator[Any] = _standard(session, plan)
    total = next(standard) + len(own) + _fresh_total(session, plan)
    stored = ((str(vector.test["tcId"]), vector) for vector in standard)
    cases: Iterator[tuple[str, Vector | Trial]] = chain(
        stored, ((trial.name, trial) for trial in own), _fresh(session, plan)
    )
    for done, (name, case) in enumerate(cases, start=1):
        if patience.exhausted and name.startswith("fresh-"):
            break
        if plan.cases is None or name in plan.cases:
            _put(session, plan, tally, patience, name, case)
        progress(done, total)
    if patience.exhausted:
        notes.append(f"The run was stopped after {patience.exhausted}.")
    return tally, notes


def _fresh_total(session: Session, plan: _Plan) -> int:
    groups = session.rules.family.groups(session.scheme) if plan.seed is not None else ()
    sizes = (group.count for group in groups if isinstance(group, RandomGroup))
    return sum(size if plan.count is None else plan.count for size in sizes)


def _put(
    session: Session, plan: _Plan, tally: Tally, patience: Patience, name: str, case: Vector | Trial
) -> None:
    op, group = (
        (case.op, case.group)
        if isinstance(case, Trial)
        else (case.group["op"], case.group["comment"])
    )
    if plan.ops is not None and op not in plan.ops:
        return
    if not session.claims(op):
        tally.count(op, group, Outcome.UNSUPPORTED)
        return
    trial = case if isinstance(case, Trial) else session.trial(name, case)
    if trial is None or not session.admits(trial):
        tally.count(op, group, Outcome.OUTSIDE)
    elif patience.exhausted or not patience.allows(trial):
        tally.count(op, group, Outcome.NOT_RUN)
    else:
        observation = session.observe(trial)
        patience.note(incident_of(observation.reply), trial)
        tally.add(observation)


def _report(
    session: Session, plan: _Plan, hello: Json, tally: Tally, notes: list[str], rerun: list[str]
) -> Report:
    rules = session.rules
    for op in tally.unknown_ops():
        if rules.protocol is not None and op not in rules.protocol:
            tally.mark_unsupported(op)
    if not session.validates:
        notes.append("It declares that it does not validate, so only honest keys were sent.")
    layers = [operation.name for operation in rules.family.operations]
    faults = [observation for observation in tally.kept if observation.outcome in FAULTS]
    answers = [observation for observation in tally.kept if not incident_of(observation.reply)]
    diagnoses = list(rules.diagnoses(answers)) if faults else []
    diagnoses += symptoms(answers, tuple(diagnoses), rules.acceptances)
    smallest = None
    if faults:
        explained = {id(o) for diagnosis in diagnoses for o in diagnosis.explained}
        first = min(
            faults,
            key=lambda o: (id(o) in explained, layers.index(o.trial.op), rules.size(o.trial)),
        )
        shrunk = shrink(session, first) if first.failed else first
        smallest = _replays(session, shrunk, rerun)
    return Report(
        set=session.scheme.parameters.name,
        implementation=str(hello.get("name") or session.peer.name),
        encoding=session.encoding.name if session.encoding else None,
        seed=plan.seed,
        layers=layers,
        groups=dict(tally.groups),
        confirmed=tally.confirmed,
        policies=tally.policies,
        failures=faults,
        findings=diagnoses,
        smallest=smallest,
        notes=notes,
    )


def _options(plan: _Plan, declare: Mapping[str, Any], timeout: float) -> list[str]:
    """Return the options of the command line that give the same cases."""
    key_space = declare.get("key_space")
    options = {
        "seed": plan.seed,
        "count": plan.count,
        "encoding": declare.get("encoding"),
        "key-space": None if key_space is None else json.dumps(key_space, default=int),
        "timeout": None if timeout == DEFAULT_TIMEOUT else timeout,
    }
    return [f"--{name}={value}" for name, value in options.items() if value is not None]


def _replays(session: Session, observation: Observation, rerun: list[str]) -> Smallest:
    trial, command = observation.trial, session.peer.command
    request = {"id": 1, "set": session.set_name, "op": trial.op, "input": trial.input}
    if command is None:
        arguments = trial.operation.inputs.items()
        listed = ", ".join(repr(codec.read(trial.input[name], name)) for name, codec in arguments)
        options = "".join(f", {name}={trial.input[name]!r}" for name in trial.options)
        return Smallest(observation, request, f"implementation.{trial.op}({listed}{options})", None)
    again = shlex.join([*rerun, "--case", trial.name, "--", *command])
    line = f"printf '%s\\n' {shlex.quote(json.dumps(request))} | {shlex.join(command)}"
    return Smallest(observation, request, line if len(line) < _MAX_REPLAY_LENGTH else again, again)
