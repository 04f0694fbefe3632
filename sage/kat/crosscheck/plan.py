"""Which cases a run sends, and in what order: stored, then the program's own, then fresh."""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, cast

from isokat.kat.building import Scope, build_field_vectors, build_vectors, unstored_vectors
from isokat.kat.crosscheck.questions import Questions
from isokat.kat.field.groups import drawn_groups
from isokat.kat.format import Vector, by_layer, open_stored, stored_field_vectors
from isokat.kat.key_spaces import keys_of
from isokat.kat.table import Group, RandomGroup
from isokat.kat.transcoding import byte_vectors, key_space_vectors
from isokat.kat.workers import Workers
from isokat.parameters import built_in_sets

FRESH = "fresh-"
FRESH_GROUP = "fresh: "


class Planned(NamedTuple):
    """A vector with its name for `--case`. `is_encoded` if its keys are the program's bytes."""

    name: str
    vector: Vector
    is_encoded: bool = False


@dataclass(frozen=True)
class Plan:
    """Fresh cases are drawn if there is a seed. `ops` and `cases` of None mean all.

    `required` operations must be shown, and cases with a `waived` flag are not sent.
    """

    seed: str | None
    count: int | None
    ops: Collection[str] | None
    cases: Collection[str] | None
    backend: str
    workers: Workers
    required: Collection[str] = ()
    waived: Collection[str] = ()

    @property
    def named_ops(self) -> list[str]:
        """The operations that the user asks for by name."""
        return [*(self.ops or ()), *self.required]

    def wants(self, planned: Planned) -> bool:
        """Tell whether a case is among those asked for."""
        return self.wants_case(planned.vector.group["op"], planned.name)

    def wants_case(self, op: str, name: str) -> bool:
        """Tell the same by a case's operation and name."""
        return (self.ops is None or op in self.ops) and (self.cases is None or name in self.cases)

    def waives(self, flags: Iterable[str]) -> bool:
        """Tell whether a case with these flags is waived."""
        return any(flag in self.waived for flag in flags)

    @contextmanager
    def open(
        self, questions: Questions, ignores: Callable[[str], bool] = lambda op: False
    ) -> Iterator[tuple[int, Iterator[Planned]]]:
        """Give the number of cases, and the cases. A user's set has its "stored" ones computed.

        The many cases of `isokat.kat.field` are only for the operations that the program offers,
        and only until it has shown that it `ignores` one.
        """
        parameters = questions.scheme.parameters
        drawn = [x for x in drawn_groups(parameters) if self._is_offered(questions, x.op)]
        own = [*_own(questions), *self._unstored(questions)]
        own += [Planned(*named) for named in questions.own_vectors(self.seed, self.count)]
        with ExitStack() as stack:
            vectors: Iterable[Vector]
            if parameters in built_in_sets():
                vectors = file = stack.enter_context(open_stored(parameters))
                total, field = file.total, stored_field_vectors(parameters) if drawn else []
            else:
                vectors = [*build_vectors(parameters, backend=self.backend, workers=self.workers)]
                total, how = len(vectors), (self.backend, self.workers)
                field = build_field_vectors(parameters, vectors, *how) if drawn else []
            extra = {x.test["tcId"]: x for x in field if self._is_offered(questions, x.group["op"])}
            stored = (
                Planned(str(vector.test["tcId"]), vector)
                for vector in by_layer(parameters, vectors, extra.values())
                if vector.test["tcId"] not in extra or not ignores(vector.group["op"])
            )
            total += len(extra) + len(own) + self.fresh_total(questions, self.ops)
            fresh = stack.enter_context(closing(self._fresh(questions)))
            ops = [group.op for group in drawn]
            fresh_field = stack.enter_context(closing(self._fresh_field(questions, ops, ignores)))
            yield total, chain(stored, own, fresh, fresh_field)

    def _is_offered(self, questions: Questions, op: str) -> bool:
        return questions.offers(op) and (self.ops is None or op in self.ops)

    def _unstored(self, questions: Questions) -> Iterator[Planned]:
        wanted, numbers = partial(self._is_offered, questions), Counter[str]()
        for vector in unstored_vectors(questions.scheme.parameters, self.backend, wanted):
            numbers[op := vector.group["op"]] += 1
            yield Planned(f"{op}-{numbers[op]}", vector)

    def fresh_total(self, questions: Questions, ops: Collection[str] | None = None) -> int:
        """Return the number of fresh cases, or of those of some operations."""
        if self.seed is None:
            return 0
        drawn = drawn_groups(questions.scheme.parameters)
        groups = [*questions.rules.table.groups(questions.scheme)]
        groups += [group for group in drawn if self._is_offered(questions, group.op)]
        return self._size(group for group in groups if ops is None or group.op in ops)

    def _size(self, groups: Iterable[Group | RandomGroup]) -> int:
        sizes = (group.count for group in groups if isinstance(group, RandomGroup))
        return sum(size if self.count is None else self.count for size in sizes)

    def _fresh(self, questions: Questions) -> Generator[Planned]:
        """Compute only the operations that are asked for. A case has its number in a whole run."""
        if self.seed is None:
            return
        scheme, table, key_space = (
            questions.scheme,
            questions.rules.table,
            questions.rules.key_space,
        )
        if key_space is None and questions.encoding:
            key_space = questions.encoding.key_space
        groups = [
            *(table.groups(scheme) if key_space is None else keys_of(scheme, key_space).groups())
        ]
        last = 0
        for op in (operation.name for operation in table.operations):
            after, last = last, last + self._size(group for group in groups if group.op == op)
            if not any(self.wants_case(op, f"{FRESH}{n + 1}") for n in range(after, last)):
                continue
            options = {"random_only": True, "key_space": key_space, "after": after}
            yield from self._drawn(questions, op, FRESH, **options)

    def _fresh_field(
        self, questions: Questions, ops: Collection[str], ignores: Callable[[str], bool]
    ) -> Generator[Planned]:
        """Each operation's are numbered apart, so that the others need not be drawn."""
        if self.seed is None:
            return
        for op in ops:
            is_named = self.cases is None or any(x.startswith(FRESH + op) for x in self.cases)
            if not is_named or ignores(op):
                continue
            yield from self._drawn(questions, op, f"{FRESH}{op}-", scope=Scope.DRAWN_FIELD)

    def _drawn(
        self, questions: Questions, op: str, prefix: str, **options: Any
    ) -> Generator[Planned]:
        """Yield one operation's fresh cases, each named by the prefix and its number."""
        for group, test in build_vectors(
            questions.scheme.parameters,
            seed=cast(str, self.seed),
            count=self.count,
            ops=[op],
            backend=self.backend,
            workers=self.workers,
            **options,
        ):
            heading = group | {"comment": FRESH_GROUP + group["comment"]}
            yield Planned(f"{prefix}{test['tcId']}", Vector(heading, test))


def _own(questions: Questions) -> Iterator[Planned]:
    """Yield the cases that follow from the program's encoding and key space."""
    vectors = byte_vectors(questions.encoding, questions.scheme) if questions.encoding else ()
    for number, vector in enumerate(vectors, start=1):
        yield Planned(f"bytes-{number}", vector, is_encoded=True)
    vectors = (
        key_space_vectors(questions.rules.keys, questions.scheme) if questions.rules.keys else ()
    )
    for number, vector in enumerate(vectors, start=1):
        yield Planned(f"keys-{number}", vector)
