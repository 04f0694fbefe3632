"""Verify a file in our own format."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import IO

from isokat.base.errors import InputError
from isokat.kat.answers import answer, answer_all, result_of
from isokat.kat.census import Fingerprint
from isokat.kat.compare import Difference, differences
from isokat.kat.encoding import Encoding, operation_in
from isokat.kat.field.selected import FIRST_NUMBER, home_of
from isokat.kat.format import FORMAT, Vector, VectorFile, stored_field_vectors, stored_total
from isokat.kat.readers import Finding, Reading
from isokat.kat.reasons import misstated_reasons
from isokat.kat.table import Operation, Scheme
from isokat.kat.wire import Json
from isokat.parameters import ParameterSet

DESCRIPTION = "isokat vectors"


def recognises(head: str) -> bool:
    """Look for either of two names, since a tool may have reordered the keys."""
    return head.lstrip().startswith("{") and (f'"{FORMAT}"' in head or '"testGroups"' in head)


def read(text: IO[str], parameters: ParameterSet | None) -> Reading:
    """Take the set from the file itself."""
    file = VectorFile(text)
    if file.is_of_a_field:
        require_same_set(file.parameters, parameters and (home_of(parameters) or parameters))
        usual_total = len(stored_field_vectors(file.parameters))
        whole = reading(file.parameters, None, file.total, file, usual_total)
        return replace(whole, first_number=FIRST_NUMBER)
    require_same_set(file.parameters, parameters)
    return reading(file.parameters, None, file.total, file, stored_total(file.parameters))


def reading(
    parameters: ParameterSet,
    encoding: Encoding | None,
    total: int,
    vectors: Iterable[Vector],
    usual_total: int | None = None,
) -> Reading:
    """Return how to judge vectors, whose keys are in any encoding."""
    judge, identity = partial(_judge, encoding), partial(_identity, parameters, encoding)
    return Reading(parameters, total, vectors, judge, identity, "tcId", 1, usual_total)


def require_same_set(found: ParameterSet, named: ParameterSet | None) -> None:
    """Refuse a `--set` that is not the file's, even if it has the same name."""
    if named is not None and named != found:
        other = "another set of that name" if named.name == found.name else named.name
        raise InputError(f"the file is for the set {found.name}, not {other}")


def _identity(parameters: ParameterSet, encoding: Encoding | None, vector: Vector) -> Fingerprint:
    """A case has its own number. Its input may recur, as that of a control does."""
    op, given = vector.group["op"], vector.test["input"]
    with suppress(ValueError):  # `_judge` says what is wrong with it
        operation = operation_in(parameters, encoding, op)
        given = json.dumps(operation.write_input(operation.read_input(given)), sort_keys=True)
    return Fingerprint(vector.test["tcId"], content=[op, given])


def _judge(encoding: Encoding | None, scheme: Scheme, vectors: Sequence[Vector]) -> list[Finding]:
    """Recompute each vector with the operation that its group names."""
    findings: list[Finding] = []
    for op, members in groupby(vectors, key=lambda vector: vector.group["op"]):
        operation = operation_in(scheme.parameters, encoding, op)
        tests = [vector.test for vector in members]
        replies = _recompute(scheme, operation, tests)
        findings += map(partial(_finding, scheme, operation), tests, replies)
    return findings


def _recompute(scheme: Scheme, operation: Operation, tests: Sequence[Json]) -> Iterator[Json]:
    try:
        yield from answer_all(scheme, operation, [test["input"] for test in tests])
    except InputError:
        for test in tests:  # again one by one, to name the case
            try:
                yield answer(scheme, operation, test["input"])
            except InputError as error:
                raise InputError(f"tcId {test['tcId']}: {error}") from None


def _finding(scheme: Scheme, operation: Operation, test: Json, reply: Json) -> Finding:
    wrong = differences(operation, reply, test)
    if "output" in reply:
        surplus = [name for name in test.get("output", ()) if name not in reply["output"]]
        wrong += [Difference(ascii(name), "no such output", "a value") for name in surplus]
    if not wrong and test["result"] != result_of(reply):
        wrong = [Difference("result", result_of(reply), test["result"])]
    wrong = wrong or misstated_reasons(scheme, operation, test, reply)
    comment = test.get("comment", "")
    label = f": {comment if comment.isprintable() else ascii(comment)}" if comment else ""
    return Finding(f"tcId {test['tcId']} ({operation.name}{label})", operation.name, wrong)
