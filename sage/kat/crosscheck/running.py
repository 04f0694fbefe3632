"""`isokat crosscheck` as a function."""

import json
import os
import secrets
import shlex
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from isokat.base.errors import InputError, brief, unknown
from isokat.base.integers import as_integer
from isokat.base.progress import Progress, silent
from isokat.kat.crosscheck.claims import unshown
from isokat.kat.crosscheck.declarations import read_declarations
from isokat.kat.crosscheck.diagnosis import symptoms
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.program import Program
from isokat.kat.crosscheck.report import Report, Smallest
from isokat.kat.crosscheck.sending import Run
from isokat.kat.crosscheck.session import Peer, Session
from isokat.kat.crosscheck.shrinking import shrink
from isokat.kat.crosscheck.tally import Tally
from isokat.kat.crosscheck.traces import trace_of_failure
from isokat.kat.crosscheck.trials import FAULTS, Observation, Outcome, Trial, incident_of
from isokat.kat.generation import MAX_COUNT
from isokat.kat.table import scheme_for, table_of
from isokat.kat.workers import Workers
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.registry import SetLike

__all__ = ["Report", "crosscheck"]

DEFAULT_TIMEOUT = 60.0
DEFAULT_REPEATS = 20
MAX_REPEATS = 10**4

_MAX_REPLAY_LENGTH = 4000


def crosscheck(
    parameters: SetLike,
    implementation: Any,
    *,
    count: int | None = None,
    seed: str | None = None,
    ops: Collection[str] | None = None,
    cases: Collection[str | int] | None = None,
    require: Collection[str] = (),
    waive: Collection[str] = (),
    declare: Mapping[str, Any] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    repeats: int = DEFAULT_REPEATS,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Report:
    """Check a command (a list of arguments, or a string to split) or an object.

    It is sent the stored vectors and, given a `count` for each random group or a `seed`, fresh
    ones too. `ops` and `cases` narrow that down. `require` names operations that it must have, and
    `waive` flags whose cases do not count. `declare` overrides members of its `hello`.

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
    family = table_of(found)
    for flag in _listed(waive):
        if flag not in tuple(family.flags):
            raise unknown(f"{found.name} flag", flag, family.flags)
    plan = Plan(
        None if seed is None else str(seed),
        count,
        None if ops is None else [family.operation(op).name for op in _listed(ops)],
        None if cases is None else [str(case) for case in _listed(cases)],
        backend,
        workers or Workers(),
        [family.operation(op).name for op in _listed(require)],
        _listed(waive),
    )
    is_file = found not in built_in_sets() and isinstance(parameters, str | os.PathLike)
    set_name = str(Path(str(parameters)).resolve()) if is_file else found.name
    scheme, peer = scheme_for(found, backend), _peer(implementation, float(timeout))
    with closing(peer):
        greeting = peer.hello()
        declared = read_declarations(scheme, greeting.get("output", {}), declare or {})
        run = Run(Session(peer, declared, set_name, repeats), plan)
        run.send_all(greeting, progress)
        rerun = ["isokat", "crosscheck", set_name, *_options(plan, declare or {}, timeout)]
        return _report(run, rerun)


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


def _report(run: Run, rerun: list[str]) -> Report:
    session, tally, rules = run.session, run.tally, run.session.rules
    layers = [operation.name for operation in rules.table.operations]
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
        cases = [first.trial.name, *_control(tally, first.trial)]
        smallest = _replays(session, shrunk, [*rerun, *(f"--case={case}" for case in cases)])
        smallest = smallest._replace(trace=trace_of_failure(session, shrunk))
    ending = session.peer.finish()
    return Report(
        set=session.scheme.parameters.name,
        implementation=str(session.declared.name or session.peer.name),
        encoding=session.encoding.name if session.encoding else None,
        seed=run.plan.seed,
        layers=layers,
        groups=dict(tally.groups),
        confirmed=tally.confirmed,
        policies=sum((Counter({why: n}) for (_, why), n in tally.policies.items()), Counter()),
        failures=faults,
        findings=diagnoses,
        smallest=smallest,
        notes=[*run.notes, *filter(None, [ending.note])],
        unshown=list(unshown(session, run.plan, tally, run.sent)),
        exit_incident=ending.incident,
    )


def _control(tally: Tally, failed: Trial) -> list[str]:
    """Name a like valid case that passed, where a refusal alone would show nothing."""
    if failed.valid and not failed.options:
        return []
    passed = (o.trial for o in tally.kept if o.outcome is Outcome.PASSED)
    return [trial.name for trial in passed if trial.variant == failed.variant and trial.valid][:1]


def _options(plan: Plan, declare: Mapping[str, Any], timeout: float) -> list[str]:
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
        call = f"implementation.{trial.op}({listed}{options})"
        case = f"crosscheck({session.set_name!r}, implementation, cases=[{trial.name!r}], ...)"
        return Smallest(
            observation, request, call if len(call) < _MAX_REPLAY_LENGTH else case, None
        )
    again = shlex.join([*rerun, "--", *command])
    line = f"printf '%s\\n' {shlex.quote(json.dumps(request))} | {shlex.join(command)}"
    return Smallest(observation, request, line if len(line) < _MAX_REPLAY_LENGTH else again, again)
