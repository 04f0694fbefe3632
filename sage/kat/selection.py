"""The cases that `generate` writes: those of a key space, of some operations, or a smoke test."""

import json
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from importlib.resources import files
from typing import Any

from isokat.base.errors import InputError
from isokat.kat.crosscheck.declarations import read_declarations
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.session import DEFAULT_REPEATS, Session
from isokat.kat.crosscheck.trials import Trial
from isokat.kat.format import Vector
from isokat.kat.table import OUR_SOURCE, scheme_for
from isokat.kat.transcoding import key_space_vectors, ordered_vectors, transcode
from isokat.kat.writers import Order
from isokat.parameters import ParameterSet

_LONG_INPUT = 10**5

WITNESSES = "smoke.json"
"""In a family's folder: the `labels` of cases that catch its planted faults."""


def session_for(order: Order) -> Session:
    """Return what `crosscheck` would know of a program that the file is for."""
    scheme = scheme_for(order.parameters, order.backend)
    members = {"encoding": order.encoding, "key_space": order.key_space}
    declared = read_declarations(scheme, {}, {k: x for k, x in members.items() if x is not None})
    return Session(InProcess(None), declared, order.parameters.name, DEFAULT_REPEATS)


def trial_of(session: Session, vector: Vector) -> Trial:
    """Return a written case as `crosscheck` would send it."""
    trial = session.trial(str(vector.test["tcId"]), vector, is_encoded=bool(session.encoding))
    if trial is None:
        raise RuntimeError("a case in an encoding needs no transcoding")
    return trial


def selected_vectors(order: Order) -> Generator[Vector]:
    """Yield the vectors of a file. Each keeps the `tcId` that it has in the whole one."""
    with closing(ordered_vectors(order)) as whole:
        vectors: Iterable[Vector] = whole
        if order.key_space is not None:
            vectors = _in_key_space(session_for(order), vectors)
        if order.smoke:
            vectors = smoke_test(order.parameters, list(vectors))
        is_empty = True
        for vector in vectors:
            if order.ops is None or vector.group["op"] in order.ops:
                is_empty = False
                yield vector
    if is_empty:
        raise InputError(f"these options leave no case of {order.parameters.name}")


def _in_key_space(session: Session, vectors: Iterable[Vector]) -> Iterator[Vector]:
    """Leave out other secrets, and add the cases that `crosscheck` adds."""
    last = 0
    for vector in vectors:
        last = max(last, vector.test["tcId"])
        if session.rules.in_key_space(trial_of(session, vector)):
            yield vector
    encoding, table = session.encoding, session.rules.table
    own = key_space_vectors(session.scheme, session.rules.key_space_cases())
    for number, (group, test) in enumerate(own, start=last + 1):
        if written := transcode(encoding, table.operation(group["op"]), test) if encoding else test:
            yield Vector(group | {"source": OUR_SOURCE}, {"tcId": number} | written)


def _aims(vector: Vector) -> set[tuple[Any, ...]]:
    """Return what a case tests: its group, its verdict, and each kind of fault that it flags."""
    op, result = vector.group["op"], vector.test["result"]
    flagged = ((op, result, flag) for flag in vector.test["flags"])
    return {(op, vector.group["comment"]), (op, result, None), *flagged}


def cover(vectors: Sequence[Vector], witnesses: Collection[int] = ()) -> set[int]:
    """Add to the witnesses the numbers of cases that meet every aim. None of those is spare.

    The choice is greedy, and prefers an input with few zeros, since it runs more of a program.
    It avoids a long one, which a small device has no room for.
    """
    aims = {vector.test["tcId"]: _aims(vector) for vector in vectors}
    written = {vector.test["tcId"]: json.dumps(vector.test["input"]) for vector in vectors}
    density = {
        number: len(text) - text.count("0") if len(text) < _LONG_INPUT else 0
        for number, text in written.items()
    }
    chosen = set(witnesses)
    unmet = set().union(*aims.values()).difference(*(aims[number] for number in chosen))
    while unmet:
        best = max(aims, key=lambda number: (len(aims[number] & unmet), density[number]))
        chosen.add(best)
        unmet -= aims[best]
    for number in sorted(chosen.difference(witnesses)):
        if aims[number] <= set().union(*(aims[other] for other in chosen - {number})):
            chosen.remove(number)
    return chosen


def labels(vectors: Iterable[Vector]) -> dict[int, str]:
    """Name each case by its comments, which its like in another set of the family shares."""
    seen, named = Counter[str](), {}
    for group, test in vectors:
        seen[label := f"{group['op']}, {group['comment']}: {test['comment']}"] += 1
        named[test["tcId"]] = f"{label} #{seen[label]}"
    return named


def smoke_test(parameters: ParameterSet, vectors: Sequence[Vector]) -> list[Vector]:
    """Return the `cover` of the family's witnesses."""
    listed = files(f"isokat.families.{parameters.family}") / WITNESSES
    witnesses = json.loads(listed.read_text()) if listed.is_file() else []
    chosen = cover(vectors, [n for n, label in labels(vectors).items() if label in witnesses])
    return [vector for vector in vectors if vector.test["tcId"] in chosen]
