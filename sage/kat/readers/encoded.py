"""Verify a file that `generate --encoding` wrote."""

from collections.abc import Iterator
from typing import IO

from isokat.base.errors import InputError, brief
from isokat.kat import jsonstream
from isokat.kat.encoding import encoding_for
from isokat.kat.format import ENCODED_FORMAT, Vector, read_head, require_case, require_total
from isokat.kat.readers import Reading
from isokat.kat.readers.own import reading, require_same_set
from isokat.parameters import ParameterSet, from_definition

DESCRIPTION = "isokat vectors in another project's encoding"


def recognises(head: str) -> bool:
    """Look for the format's name."""
    return head.lstrip().startswith("{") and f'"{ENCODED_FORMAT}"' in head


def read(text: IO[str], parameters: ParameterSet | None) -> Reading:
    """Take the set and the encoding from the file itself."""
    head = read_head(text, ENCODED_FORMAT, "tests")
    if not isinstance(head.get("parameters"), dict) or not isinstance(head.get("tests"), range):
        raise InputError("the file needs an object named parameters and a list named tests")
    found, total = from_definition(head["parameters"]), len(head["tests"])
    if (name := head.get("set", found.name)) != found.name:
        raise InputError(f"the file's parameters are those of {found.name}, not {brief(name)}")
    require_same_set(found, parameters)
    require_total(head, total)
    return reading(found, encoding_for(found, head.get("encoding")), total, _vectors(text))


def _vectors(text: IO[str]) -> Iterator[Vector]:
    for position, test in enumerate(jsonstream.items(text, "tests"), start=1):
        op = test.pop("op", None) if isinstance(test, dict) else None
        require_case(test, position)
        yield Vector({"op": op}, test)
