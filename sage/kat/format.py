"""Our vector files, as `vectors/vectors.schema.json` describes them. Nothing here needs Sage."""

import bz2
import heapq
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import as_file, files
from typing import IO, Any, NamedTuple

import fastjsonschema

from isokat.base.errors import InputError, brief
from isokat.base.files import open_text
from isokat.base.versions import require_version
from isokat.kat import jsonstream
from isokat.kat.field.selected import file_name, home_of
from isokat.kat.table import table_of
from isokat.kat.wire import Json
from isokat.parameters import ParameterSet, built_in_sets, from_definition, lookup
from isokat.parameters.registry import SetLike, canonical_name

FORMAT, ENCODED_FORMAT = "isokat-vectors", "isokat-encoded-vectors"
VERSION = 1

_RECORDS = "testGroups.item.tests"


class Vector(NamedTuple):
    """One case. `group` holds its group's `op`, `comment` and `source`; `test` is its object."""

    group: Json
    test: Json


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


def read_head(text: IO[str], format: str, records: str) -> Json:
    """Return the `outline` of a file that must have one of our two formats."""
    head = jsonstream.outline(text, records)
    if not isinstance(head, dict) or head.get("format") != format:
        raise InputError(f'not an isokat vector file: it lacks "format": "{format}"')
    require_version("vector", head.get("version"), VERSION)
    return head


def require_total(head: Json, total: int) -> None:
    """Refuse a file that states another number of cases than it holds."""
    if (stated := head.get("numberOfTests", total)) != total:
        raise InputError(f"numberOfTests is {brief(stated)}, but the file holds {total} cases")


class VectorFile:
    """An open vector file. Its syntax and header are checked at once; its cases are streamed."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        head = read_head(text, FORMAT, _RECORDS)
        self._lengths = self._take_lengths(head.get("testGroups"))
        _require_schema(_validators()[0], head, "the file")
        self._groups: list[Json] = head["testGroups"]
        self.total = sum(self._lengths)
        require_total(head, self.total)
        self.parameters = _parameters_of(head)
        self.is_of_a_field = "sharedBy" in head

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


def stored_field_vectors(parameters: ParameterSet) -> list[Vector]:
    """Return the cases in the file of a built-in set's field, if it has one."""
    if not (home := home_of(parameters)):
        return []
    document = json.loads(bz2.decompress((files("isokat.vectors") / file_name(home)).read_bytes()))
    groups = ((group, group.pop("tests")) for group in document["testGroups"])
    return [Vector(group, test) for group, tests in groups for test in tests]


def by_layer(parameters: ParameterSet, *sources: Iterable[Vector]) -> Iterator[Vector]:
    """Merge cases that each run from the lowest layer up. Within a layer, the first come first."""
    layers = {operation.name: k for k, operation in enumerate(table_of(parameters).operations)}
    return iter(heapq.merge(*sources, key=lambda vector: layers[vector.group["op"]]))


def stored_vectors(source: SetLike) -> Iterator[Vector]:
    """Yield the stored cases of a built-in set: those of its own file, and of its field's.

    >>> next(stored_vectors("csidh-toy")).group["op"]
    'field_add'
    """
    with open_stored(source) as file:
        yield from by_layer(file.parameters, file, stored_field_vectors(file.parameters))
