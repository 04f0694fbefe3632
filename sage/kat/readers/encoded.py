"""Verify a file that `generate --encoding` wrote."""

from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from isokat.base.errors import InputError, brief
from isokat.kat import jsonstream
from isokat.kat.encoding import Encoding, encoding_for
from isokat.kat.format import Vector, require_case
from isokat.kat.readers import Reading
from isokat.kat.readers.own import identity, judge, require_same_set
from isokat.kat.table import Operation, table_of
from isokat.kat.transcoding import FORMAT, VERSION
from isokat.parameters import ParameterSet, from_definition

DESCRIPTION = "isokat vectors in another project's encoding"


def recognises(head: str) -> bool:
    """Look for the format's name."""
    return head.lstrip().startswith("{") and f'"{FORMAT}"' in head


def read(text: IO[str], parameters: ParameterSet | None) -> Reading:
    """Take the set and the encoding from the file itself."""
    head = jsonstream.outline(text, "tests")
    if (head.get("format"), head.get("version")) != (FORMAT, VERSION):
        raise InputError(
            f"format {brief(head.get('format'))}, version {brief(head.get('version'))} is not "
            f"known to this release, which reads {FORMAT}, version {VERSION}"
        )
    if not isinstance(head.get("parameters"), dict) or not isinstance(head.get("tests"), range):
        raise InputError("the file needs an object named parameters and a list named tests")
    found, total = from_definition(head["parameters"]), len(head["tests"])
    if (name := head.get("set", found.name)) != found.name:
        raise InputError(f"the file's parameters are those of {found.name}, not {brief(name)}")
    require_same_set(found, parameters)
    if head.get("numberOfTests", total) != total:
        stated = brief(head["numberOfTests"])
        raise InputError(f"numberOfTests is {stated}, but the file holds {total} cases")
    encoding = encoding_for(found, head.get("encoding"))
    operation = partial(_operation, found, encoding)
    judge_all, identify = partial(judge, operation), partial(identity, operation)
    return Reading(found, total, _vectors(text), judge_all, identify, "tcId", 1)


def _vectors(text: IO[str]) -> Iterator[Vector]:
    for position, test in enumerate(jsonstream.items(text, "tests"), start=1):
        op = test.pop("op", None) if isinstance(test, dict) else None
        require_case(test, position)
        yield Vector({"op": op}, test)


def _operation(parameters: ParameterSet, encoding: Encoding, op: Any) -> Operation:
    return encoding.operation(table_of(parameters).operation(op))
