"""The cases that `generate` writes: those of a key space, of some operations, or a smoke test."""

import json
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import IO, Any

from isokat.base.errors import InputError
from isokat.base.files import write_atomically
from isokat.base.progress import Progress
from isokat.kat.building import DEFAULT_SEED, Scope, build_field_vectors, build_vectors
from isokat.kat.encoding import Encoding, encoding_for, operation_in
from isokat.kat.field.groups import drawn_groups
from isokat.kat.format import Vector, by_layer
from isokat.kat.key_spaces import keys_of
from isokat.kat.table import OUR_SOURCE, Scheme, scheme_for, table_of
from isokat.kat.transcoding import in_encoding, key_space_vectors, transcode
from isokat.kat.workers import Workers
from isokat.parameters import ParameterSet

_LONG_INPUT = 10**5

WITNESSES = "smoke.json"
"""In a family's folder: the `labels` of cases that catch its planted faults."""


@dataclass(frozen=True)
class Order:
    """What `generate` was asked for. A seed, count or encoding of None is the format's default."""

    parameters: ParameterSet
    path: Path
    seed: str | None
    count: int | None
    encoding: str | None
    backend: str
    workers: Workers
    progress: Progress
    key_space: Any = None
    ops: Collection[str] | None = None
    smoke: bool = False
    force: bool = False
    scope: Scope = Scope.ALL

    @property
    def scheme(self) -> Scheme:
        """The scheme that computes."""
        return scheme_for(self.parameters, self.backend)

    @property
    def key_format(self) -> Encoding | None:
        """The encoding that is named, if one is."""
        return None if self.encoding is None else encoding_for(self.parameters, self.encoding)

    @property
    def case_seed(self) -> str:
        """The seed of the table's random cases."""
        return DEFAULT_SEED if self.seed is None else self.seed

    @property
    def has_stored_cases(self) -> bool:
        """Whether its cases are the stored ones, under their numbers."""
        return self.case_seed == DEFAULT_SEED and self.count is None

    def open(self) -> AbstractContextManager[IO[str]]:
        """Open the file. Its name is our choice, so only `force` replaces other content."""
        return write_atomically(self.path, replace=self.force)


def _plain_vectors(order: Order) -> Generator[Vector]:
    """Compute the cases. Those of the field are left out early where none would be kept."""
    parameters, backend, workers = order.parameters, order.backend, order.workers
    build = partial(
        build_vectors,
        parameters,
        seed=order.case_seed,
        count=order.count,
        key_space=order.key_space,
        backend=backend,
        workers=workers,
        progress=order.progress,
    )
    if not order.has_stored_cases:
        yield from build(scope=order.scope)
        return
    own = [*build()] if Scope.FAMILY in order.scope else []
    ops = {group.op for group in drawn_groups(parameters)}
    is_kept = order.encoding is None and (order.ops is None or not ops.isdisjoint(order.ops))
    with_field = Scope.CHOSEN_FIELD in order.scope and is_kept
    field = build_field_vectors(parameters, own, backend, workers) if with_field else []
    yield from by_layer(parameters, own, field)


def selected_vectors(order: Order) -> Generator[Vector]:
    """Yield the vectors of a file. Each keeps the `tcId` that it has in the whole one."""
    with closing(_plain_vectors(order)) as whole:
        vectors: Iterable[Vector] = whole
        if encoding := order.key_format:
            vectors = in_encoding(order.scheme, encoding, vectors)
        if order.key_space is not None:
            vectors = _in_key_space(order, vectors)
        if order.smoke:
            vectors = smoke_test(order.parameters, list(vectors))
        is_empty = True
        for vector in vectors:
            if order.ops is None or vector.group["op"] in order.ops:
                is_empty = False
                yield vector
    if is_empty:
        raise InputError(f"these options leave no case of {order.parameters.name}")


def _in_key_space(order: Order, vectors: Iterable[Vector]) -> Iterator[Vector]:
    """Leave out other secrets, and add the space's own cases."""
    keys, encoding, last = keys_of(order.scheme, order.key_space), order.key_format, 0
    for group, test in vectors:
        last = max(last, test["tcId"])
        operation = operation_in(order.parameters, encoding, group["op"])
        if keys.holds(operation.read_input(test["input"]), encoding):
            yield Vector(group, test)
    for number, (group, test) in enumerate(key_space_vectors(keys, order.scheme), start=last + 1):
        if written := transcode(encoding, table_of(order.parameters).operation(group["op"]), test):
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
