"""Computing the answers to a family's test cases, and numbering them."""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing
from enum import Flag, auto
from functools import partial
from typing import Any, NamedTuple

from isokat.base.progress import Progress, silent
from isokat.base.randomness import Stream
from isokat.kat.answers import answer_all, result_of
from isokat.kat.compare import differences
from isokat.kat.field.groups import chosen_groups, drawn_groups
from isokat.kat.field.selected import FIRST_NUMBER, home_of
from isokat.kat.format import Vector
from isokat.kat.key_spaces import keys_of
from isokat.kat.numbering import numbered, recorded_numbers
from isokat.kat.table import OUR_SOURCE, Case, Group, Operation, RandomGroup, scheme_for, table_of
from isokat.kat.wire import Json
from isokat.kat.workers import Workers
from isokat.parameters import ParameterSet, built_in_sets

DEFAULT_SEED = "isokat"


class Scope(Flag):
    """The groups of a set: its family's, and those of `isokat.kat.field`."""

    FAMILY = auto()
    CHOSEN_FIELD = auto()
    DRAWN_FIELD = auto()
    ALL = FAMILY | CHOSEN_FIELD | DRAWN_FIELD


class _Task(NamedTuple):
    """A whole `Group`, or some of the cases of a `RandomGroup`."""

    group: int
    indices: range = range(0)
    is_default: bool = True


def _groups(
    parameters: ParameterSet, backend: str, key_space: Any = None, scope: Scope = Scope.FAMILY
) -> Sequence[Group | RandomGroup]:
    """Return a set's groups, from the lowest layer up."""
    table, scheme = table_of(parameters), scheme_for(parameters, backend)
    groups: list[Group | RandomGroup] = []
    if Scope.FAMILY in scope:
        groups += table.groups(scheme) if key_space is None else keys_of(scheme, key_space).groups()
    groups += chosen_groups(scheme) if Scope.CHOSEN_FIELD in scope else ()
    groups += drawn_groups(parameters) if Scope.DRAWN_FIELD in scope else ()
    layers = [operation.name for operation in table.operations]
    return sorted(groups, key=lambda group: layers.index(group.op))


def _tasks(
    groups: Sequence[Group | RandomGroup],
    count: int | None,
    random_only: bool,
    ops: Collection[str] | None,
) -> Iterator[_Task]:
    for number, group in enumerate(groups):
        if ops is not None and group.op not in ops:
            continue
        if isinstance(group, RandomGroup):
            indices = range(group.count if count is None else count)
            for start in indices[:: group.chunk]:
                yield _Task(
                    number, indices[start : start + group.chunk], len(indices) <= group.count
                )
        elif group.stored and not random_only:
            yield _Task(number)


def _run(
    parameters: ParameterSet,
    seed: str,
    backend: str,
    task: _Task,
    key_space: Any = None,
    scope: Scope = Scope.FAMILY,
) -> list[Vector]:
    group = _groups(parameters, backend, key_space, scope)[task.group]
    labels = (seed, parameters.name, group.op, group.comment)
    if isinstance(group, RandomGroup):
        cases = list(group.cases([Stream(*labels, index) for index in task.indices]))
    else:
        cases = list(group.cases(Stream(*labels)))
    operation = table_of(parameters).operation(group.op)
    inputs = [operation.write_input(case.inputs) for case in cases]
    replies = answer_all(scheme_for(parameters, backend), operation, inputs)
    is_stored = seed == DEFAULT_SEED and parameters in built_in_sets() and task.is_default
    source = group.source if is_stored and key_space is None else OUR_SOURCE
    heading = {"op": group.op, "comment": group.comment, "source": source}
    vectors = []
    for case, given, reply in zip(cases, inputs, replies, strict=True):
        _require_as_stated(operation, case, reply)
        if operation.abridge and "output" in reply:
            reply = {"output": operation.abridge(reply["output"])}
        test = {"comment": case.comment, "flags": list(case.flags), "result": result_of(reply)}
        test |= _policies(parameters, operation, case)
        vectors.append(Vector(heading, test | {"input": given} | reply))
    return vectors


def _policies(parameters: ParameterSet, operation: Operation, case: Case) -> Json:
    """Return the members that say whether a sound program may give the other verdict."""
    table = table_of(parameters)
    flags = [table.flags[name] for name in case.flags]
    if operation.is_open(case.inputs, case.valid):
        return {"mayRefuse" if case.valid else "mayAccept": True}
    if not case.valid:
        return {"mayAccept": True} if any(flag.may_accept for flag in flags) else {}
    may_refuse = (
        any(flag.may_refuse for flag in flags)
        or any(name in operation.optional for name in case.inputs)
        or (table.may_refuse and table.may_refuse(parameters, operation.name, case.inputs))
    )
    return {"mayRefuse": True} if may_refuse else {}


def _require_as_stated(operation: Operation, case: Case, reply: Json) -> None:
    pinned = operation.write_reply(case.pinned)
    as_pinned = not case.pinned or not differences(operation, pinned, reply)
    if not as_pinned or (result_of(reply) == "valid") != case.valid:
        raise RuntimeError(
            f"isokat contradicts itself on the {operation.name} case {case.comment!r}, so no "
            f"vector is written: it computed {reply}, and expected valid={case.valid}, {pinned}"
        )


def unstored_vectors(
    parameters: ParameterSet, backend: str, wanted: Callable[[str], bool]
) -> Iterator[Vector]:
    """Yield the cases that no file holds, for the wanted operations. They have no number."""
    for number, group in enumerate(_groups(parameters, backend)):
        if isinstance(group, Group) and not group.stored and wanted(group.op):
            yield from _run(parameters, DEFAULT_SEED, backend, _Task(number))


def build_vectors(
    parameters: ParameterSet,
    *,
    seed: str = DEFAULT_SEED,
    count: int | None = None,
    random_only: bool = False,
    key_space: Any = None,
    scope: Scope = Scope.FAMILY,
    ops: Collection[str] | None = None,
    after: int = 0,
    backend: str = "native",
    workers: Workers | None = None,
    progress: Progress = silent,
) -> Generator[Vector]:
    """Yield a set's vectors, with `count` cases in each random group.

    They depend on the set, the seed, the count and the key space from which random keys are
    drawn, and not on the backend or the workers. The stored cases have their recorded numbers, and
    any others are numbered from `after` + 1.
    """
    tasks = partial(_tasks, _groups(parameters, backend, key_space, scope), count, random_only, ops)
    total = sum(1 for _ in tasks())
    run = partial(_run, parameters, seed, backend, key_space=key_space, scope=scope)
    results = (workers or Workers()).map(run, tasks())

    def computed() -> Iterator[Vector]:
        for done, vectors in enumerate(results, start=1):
            yield from vectors
            progress(done, total)

    is_stored = seed == DEFAULT_SEED and count is None and not random_only
    recorded = recorded_numbers(parameters) if is_stored and scope is Scope.FAMILY else {}
    with closing(results):
        yield from numbered(computed(), recorded, after)


def build_field_vectors(
    parameters: ParameterSet, own: Sequence[Vector], backend: str, workers: Workers
) -> list[Vector]:
    """Return the stored cases of a set's field. Unless they have a file, they follow its `own`."""
    last = max((vector.test["tcId"] for vector in own), default=0)
    after = FIRST_NUMBER - 1 if home_of(parameters) else last
    scope = Scope.CHOSEN_FIELD
    return [*build_vectors(parameters, scope=scope, after=after, backend=backend, workers=workers)]
