"""Our vector files, as `vectors/vectors.schema.json` describes them. Nothing here needs Sage."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import as_file, files
from itertools import groupby
from typing import IO, Any, NamedTuple

import fastjsonschema

from isokat.base.errors import InputError, brief
from isokat.base.files import open_text
from isokat.kat import jsonstream
from isokat.kat.table import Operation, table_of
from isokat.kat.wire import Json
from isokat.parameters import ParameterSet, built_in_sets, from_definition, lookup
from isokat.parameters.registry import SetLike, canonical_name

FORMAT = "isokat-vectors"
VERSION = 1

_RECORDS = "testGroups.item.tests"


class Vector(NamedTuple):
    """One case. `group` holds its group's `op`, `comment` and `source`; `test` is its object."""

    group: Json
    test: Json


def write_head(
    file: IO[str], head: Json, parameters: ParameterSet, operations: Iterable[Operation]
) -> None:
    """Open a file's object with these members, and those that describe its set and its cases."""
    file.write("{\n")
    for key, value in (head | {"parameters": parameters.definition()}).items():
        file.write(f' "{key}": {json.dumps(value)},\n')
    flags = table_of(parameters).flags
    for key, entries in (
        ("notes", {name: flag.meaning for name, flag in flags.items()}),
        ("flags", {name: flag.to_json() for name, flag in flags.items()}),
        ("schemas", {operation.name: operation.schemas() for operation in operations}),
    ):
        lines = ",\n".join(f'  "{name}": {json.dumps(entry)}' for name, entry in entries.items())
        file.write(f' "{key}": {{\n{lines}\n }},\n')


def write_vectors(
    file: IO[str], parameters: ParameterSet, seed: str, vectors: Iterable[Vector]
) -> None:
    """Write a vector file, a case on each line, as the cases arrive."""
    head = {"format": FORMAT, "version": VERSION, "set": parameters.name, "seed": seed}
    write_head(file, head, parameters, table_of(parameters).operations)
    file.write(' "testGroups": [')
    total = 0
    for group, members in groupby(vectors, key=lambda vector: vector.group):
        file.write(f'{"," if total else ""}\n  {json.dumps(group)[:-1]}, "tests": [')
        for index, vector in enumerate(members):
            file.write(f"{',' if index else ''}\n   {json.dumps(vector.test)}")
            total += 1
        file.write("\n  ]}")
    file.write(f'\n ],\n "numberOfTests": {total}\n}}\n')


@cache
def _validators() -> tuple[Any, Any]:
    """Return the validators of a file without its cases, and of one case."""
    schema = json.loads((files("isokat.vectors") / "vectors.schema.json").read_text())
    return fastjsonschema.compile(schema), fastjsonschema.compile(schema["$defs"]["test"])


def _require_schema(validate: Any, document: Any, where: str) -> None:
    try:
        validate(document)
    except fastjsonschema.JsonSchemaValueException as error:
        one_answer = "it needs exactly one of 'output' and 'refused'"
        message = one_answer if error.rule == "oneOf" else error.message.replace("data", "$", 1)
        raise InputError(f"{where} does not fit the schema: {message[:200]}") from None


def require_case(test: Any, position: int) -> None:
    """Refuse a case that does not fit the schema."""
    _require_schema(_validators()[1], test, f"case {position} of the file")


class VectorFile:
    """An open vector file. Its syntax and header are checked at once; its cases are streamed."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        head = jsonstream.outline(text, _RECORDS)
        if not isinstance(head, dict) or head.get("format") != FORMAT:
            raise InputError(f'not an isokat vector file: it lacks "format": "{FORMAT}"')
        if head.get("version") != VERSION:
            raise InputError(
                f"vector format version {brief(head.get('version'))} is not known to this "
                f"release, which reads version {VERSION}"
            )
        self._lengths = self._take_lengths(head.get("testGroups"))
        _require_schema(_validators()[0], head, "the file")
        self._groups: list[Json] = head["testGroups"]
        self.total = sum(self._lengths)
        if head.get("numberOfTests", self.total) != self.total:
            stated = brief(head["numberOfTests"])
            raise InputError(f"numberOfTests is {stated}, but the file holds {self.total} cases")
        self.parameters = _parameters_of(head)

    @staticmethod
    def _take_lengths(groups: Any) -> list[int]:
        """Return each group's size, and leave an empty list in its place for the schema."""
        lengths = []
        for group in groups if isinstance(groups, list) else ():
            if isinstance(group, dict) and isinstance(group.get("tests"), range):
                lengths.append(len(group["tests"]))
                group["tests"] = []
        return lengths

    def __iter__(self) -> Iterator[Vector]:
        tests = enumerate(jsonstream.items(self._text, _RECORDS), start=1)
        for group, length in zip(self._groups, self._lengths, strict=True):
            heading = {key: value for key, value in group.items() if key != "tests"}
            for _, (position, test) in zip(range(length), tests, strict=False):
                require_case(test, position)
                yield Vector(heading, test)


def _parameters_of(head: Json) -> ParameterSet:
    """Return the file's set. Its name is never taken as a path."""
    name = canonical_name(head["set"])
    if "parameters" in head:
        candidates: Iterable[ParameterSet] = [from_definition(head["parameters"])]
    else:
        candidates = built_in_sets()
    for parameters in candidates:
        if canonical_name(parameters.name) == name:
            return parameters
    raise InputError(f"the set {brief(head['set'])} is neither built in nor the file's parameters")


@contextmanager
def open_stored(source: SetLike) -> Iterator[VectorFile]:
    """Open the vector file that the package carries for a built-in set."""
    parameters = lookup(source)
    if parameters not in built_in_sets():
        raise InputError(f"no vectors are stored for {parameters.name}; generate them")
    resource = files("isokat.vectors") / f"{parameters.name}.json"
    with as_file(resource) as path, open_text(path) as text:
        yield VectorFile(text)


def stored_total(parameters: ParameterSet) -> int | None:
    """Return the number of stored cases of a built-in set, which ends its file."""
    if parameters not in built_in_sets():
        return None
    text = (files("isokat.vectors") / f"{parameters.name}.json").read_bytes()
    return int(text.rpartition(b":")[2].strip(b" }\r\n"))


def stored_vectors(source: SetLike) -> Iterator[Vector]:
    """Yield the stored cases of a built-in set.

    >>> next(stored_vectors("csidh-toy")).group["op"]
    'field_add'
    """
    with open_stored(source) as file:
        yield from file
