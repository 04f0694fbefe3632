"""`isokat requests` as a function: the requests of a run, for a program that has no pipe."""

import json
from collections.abc import Collection, Iterator, Mapping
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any

from isokat.base.errors import InputError, LimitError
from isokat.base.files import MAX_FILE_BYTES, PathLike, require_own_paths, write_atomically
from isokat.base.progress import Progress, silent
from isokat.kat.crosscheck.options import name_in_requests, read_plan, read_repeats
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.questions import Questions
from isokat.kat.crosscheck.signer_tests import SignerRequests
from isokat.kat.crosscheck.trials import Trial, add_new
from isokat.kat.table import DEFAULT_REPEATS, scheme_for
from isokat.kat.workers import Workers
from isokat.parameters import lookup
from isokat.parameters.registry import SetLike

FORMAT = "isokat-requests"
VERSION = 1

MAX_REQUESTS = 10**6


def write_requests(
    parameters: SetLike,
    path: PathLike,
    *,
    count: int | None = None,
    seed: str | None = None,
    ops: Collection[str] | None = None,
    cases: Collection[str | int] | None = None,
    require: Collection[str] = (),
    waive: Collection[str] = (),
    declare: Mapping[str, Any] | None = None,
    repeats: int = DEFAULT_REPEATS,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> int:
    """Write what `crosscheck` sends under the same options, and return the number of requests.

    The first has a member `run`, from which `grade` finds the cases and their answers again.
    """
    found, declare = lookup(parameters), dict(declare or {})
    require_own_paths([path], [parameters])
    plan = read_plan(found, count, seed, ops, cases, require, waive, backend, workers)
    repeats = read_repeats(repeats)
    scheme = scheme_for(found, plan.backend)
    questions = Questions(scheme, {}, declare, name_in_requests(parameters), repeats)
    if plan.cases is None and (fresh := plan.fresh_total(questions, plan.ops)) > MAX_REQUESTS:
        raise LimitError(f"{fresh} fresh cases, but a file holds at most {MAX_REQUESTS} requests")
    run = {
        "format": FORMAT,
        "version": VERSION,
        "seed": plan.seed,
        "count": plan.count,
        "ops": plan.ops,
        "cases": plan.cases,
        "require": plan.required,
        "waive": plan.waived,
        "repeats": repeats,
        "declare": declare,
    }
    number, size, encoding = 0, 0, questions.encoding
    with TemporaryFile("w+") as later_lines:
        for number, trial in enumerate(_trials(questions, plan, progress), start=1):
            named = {"encoding": encoding.name} if encoding and trial.op in encoding.ops else {}
            request = questions.request(trial, number, **named) | {"case": trial.name}
            if number == 1:
                first = request
            else:
                size += later_lines.write(json.dumps(request) + "\n")
            if number > MAX_REQUESTS or size > MAX_FILE_BYTES:
                break
        if not number:
            raise InputError("these options leave no case to request")
        line = json.dumps(first | {"run": run | {"requests": number}}, default=int) + "\n"
        if number > MAX_REQUESTS or len(line) + size > MAX_FILE_BYTES:
            raise LimitError(f"a file holds at most {MAX_REQUESTS} requests, in 1 GiB")
        later_lines.seek(0)
        with write_atomically(path) as file:
            file.write(line)
            copyfileobj(later_lines, file)
    return number


def _trials(questions: Questions, plan: Plan, progress: Progress) -> Iterator[Trial]:
    """Yield each case as often as it is sent, in every form that a policy may call for."""
    ops = set()
    with plan.open(questions) as (total, cases):
        for done, planned in enumerate(cases, start=1):
            is_wanted = plan.wants(planned) and not plan.waives(planned.vector.test["flags"])
            forms = [first] if is_wanted and (first := questions.trial(*planned)) else []
            for trial in filter(questions.admits, forms):
                ops.add(trial.op)
                yield from [trial] * questions.attempts(trial)
                add_new(forms, questions.restatements(trial))
            progress(done, total)
    yield from SignerRequests(questions, plan) if questions.rules.signs else ()
    for op, given in questions.rules.probes():
        if op in ops and (probe := questions.probe_trial(op, given)):
            yield probe
