"""`isokat crosscheck` as a function."""

import os
import shlex
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing
from typing import Any

from isokat.base.errors import InputError
from isokat.base.plugins import family_part
from isokat.base.progress import Progress, silent
from isokat.kat.crosscheck.claims import unshown
from isokat.kat.crosscheck.diagnosis import symptoms
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.library.binding import Binding
from isokat.kat.crosscheck.library.field_check import ArithmeticCheck, is_wanted
from isokat.kat.crosscheck.options import (
    as_arguments,
    name_in_requests,
    read_field_cases,
    read_plan,
    read_repeats,
)
from isokat.kat.crosscheck.peers import Peer, PeerSession
from isokat.kat.crosscheck.program import Program
from isokat.kat.crosscheck.report import Report, Smallest
from isokat.kat.crosscheck.sending import Examination
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.shrinking import shrink
from isokat.kat.crosscheck.traces import trace_of_failure
from isokat.kat.crosscheck.trials import FAULTS, incident_of
from isokat.kat.encoding import encoding_for
from isokat.kat.library.loading import Library, load
from isokat.kat.process import DEFAULT_TIMEOUT, read_timeout
from isokat.kat.table import DEFAULT_REPEATS, scheme_for
from isokat.kat.workers import Workers
from isokat.parameters import lookup
from isokat.parameters.registry import SetLike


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
    field_cases: int | None = None,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Report:
    """Check a command (a list of arguments, or a string to split), a `Library` or an object.

    It is sent the stored vectors and, given a `count` for each random group or a `seed`, fresh
    ones too. `ops` and `cases` narrow that down. `require` names operations that it must have, and
    `waive` flags whose cases do not count. `declare` overrides members of its `hello`. A library's
    own field functions get `field_cases` operands in all, by default 200,000.

    >>> class Inverse:
    ...     def action(self, A, exponents):
    ...         return csidh.action(A, [-e for e in exponents])
    >>> from isokat.protocols import CSIDH
    >>> csidh = CSIDH("csidh-toy")
    >>> report = crosscheck("csidh-toy", Inverse())
    >>> report.passed, report.diagnoses
    (False, ['inverse-action'])
    """
    found, declare = lookup(parameters), declare or {}
    plan = read_plan(found, count, seed, ops, cases, require, waive, backend, workers)
    repeats, set_name = read_repeats(repeats), name_in_requests(parameters)
    operands = read_field_cases(field_cases, implementation)
    with_field = is_wanted(plan, operands)
    timeout = read_timeout(timeout)
    scheme, greeting = scheme_for(found, backend), dict[str, Any]()
    with ExitStack() as stack:
        if isinstance(implementation, Library):
            binding, layout = (
                family_part(found.family, "library") or Binding,
                declare.get("encoding"),
            )
            interface = binding.interface(scheme, layout and encoding_for(found, layout).name)
            bound = stack.enter_context(load(implementation, interface, timeout, with_field))
            binding = binding if bound.hosts else Binding
            session: Session = binding(implementation, bound, declare, set_name, repeats, plan.ops)
        else:
            peer = stack.enter_context(closing(_peer(implementation, timeout)))
            greeting = peer.hello()
            hello = greeting.get("output", {})
            session = PeerSession(peer, scheme, hello, declare, set_name, repeats)
        run = Examination(session, plan)
        run.send_all(greeting, progress)
        if isinstance(session, Binding) and plan.cases is None:
            session.try_habits()
        rerun = ["isokat", "crosscheck", set_name, *as_arguments(plan, declare, timeout)]
        if not (isinstance(session, Binding) and with_field):
            return report_of(run, rerun)
        arithmetic = ArithmeticCheck(session, plan, operands, timeout)
        arithmetic.count_in(run)
        option = [] if field_cases is None else [f"--field-cases={operands}"]
        return arithmetic.added_to(report_of(run, rerun), session, [*rerun, *option])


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


def report_of(run: Examination, rerun: list[str]) -> Report:
    """Diagnose a finished run. `rerun` is the start of the command line that repeats it."""
    session, tally, rules = run.session, run.tally, run.session.rules
    layers = [operation.name for operation in rules.table.operations]
    faults = [observation for observation in tally.kept if observation.outcome in FAULTS]
    answers = [observation for observation in tally.kept if not incident_of(observation.reply)]
    diagnoses = list(rules.diagnoses(answers)) if faults else []
    diagnoses += [*run.official.findings, *run.signer_tests.findings]
    diagnoses += symptoms(answers, tuple(diagnoses), rules.acceptances)
    smallest = None
    if faults:
        explained = {id(o) for diagnosis in diagnoses for o in diagnosis.explained}
        # A convention shows best on a valid input, so ignored options come after it.
        explained |= {id(o) for o in faults if explained and o.trial.is_invalid_by_option}
        first = min(
            faults,
            key=lambda o: (id(o) in explained, layers.index(o.trial.op), rules.size(o.trial)),
        )
        shrunk = shrink(session, first) if first.failed and session.can_shrink else first
        cases = [first.trial.name, *tally.control(first.trial), *run.official.controls(first.trial)]
        replay = session.replay(shrunk, [*rerun, *(f"--case={case}" for case in cases)], cases)
        request = session.request(shrunk.trial, 1)
        smallest = Smallest(shrunk, request, *replay, trace_of_failure(session, shrunk))
    ending = session.finish()
    return Report(
        set=session.scheme.parameters.name,
        implementation=str(session.own_name or session.name),
        encoding=session.encoding.name if session.encoding else None,
        seed=run.plan.seed,
        layers=layers,
        groups=dict(tally.groups),
        confirmed=tally.confirmed,
        policies=sum((Counter({why: n}) for (_, why), n in tally.policies.items()), Counter()),
        failures=faults,
        findings=diagnoses,
        smallest=smallest,
        notes=[*run.notes, *session.notes(), *filter(None, [ending.note])],
        unshown=[
            *session.unshown(),
            *run.official.unshown,
            *run.signer_tests.unshown,
            *unshown(session, run.plan, tally, run.sent),
        ],
        exit_incident=ending.incident,
    )
