"""How values look in JSON, in vector files and in the lines of `serve` alike."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from isokat.base.errors import InputError, brief, unknown
from isokat.base.integers import parse_integer

Json = dict[str, Any]


class Codec(NamedTuple):
    """`read(json, name)` gives a Python value or raises `InputError`; `write` is its inverse.

    `schema` is the JSON Schema of what `write` gives.
    """

    read: Callable[[Any, str], Any]
    write: Callable[[Any], Any]
    schema: Json


def _of_type(kind: type, description: str) -> Callable[[Any, str], Any]:
    def read(value: Any, name: str) -> Any:
        if not isinstance(value, kind):
            raise InputError(f"{name} must be {description}, not {brief(value)}")
        return value

    return read


def _read_bytes(value: Any, name: str) -> bytes:
    try:
        return bytes.fromhex(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be pairs of hex digits, not {brief(value)}") from None


def _read_pair(value: Any, name: str) -> tuple[int, int]:
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(f"{name} must be [real, imaginary], not {brief(value)}")
    return parse_integer(value[0], name), parse_integer(value[1], name)


INTEGER = Codec(
    parse_integer, lambda n: hex(int(n)), {"type": "string", "pattern": "^-?0x[0-9a-f]+$"}
)
SMALL_INTEGER = Codec(parse_integer, int, {"type": "integer"})
PAIR = Codec(
    _read_pair,
    lambda pair: [hex(part) for part in pair],
    {"type": "array", "items": INTEGER.schema, "minItems": 2, "maxItems": 2},
)
BYTES = Codec(_read_bytes, bytes.hex, {"type": "string", "pattern": "^([0-9a-f]{2})*$"})
BOOLEAN = Codec(_of_type(bool, "true or false"), bool, {"type": "boolean"})
TEXT = Codec(_of_type(str, "a string"), str, {"type": "string"})


def nullable(codec: Codec) -> Codec:
    """Allow null, which stands for infinity."""
    return Codec(
        lambda value, name: None if value is None else codec.read(value, name),
        lambda value: None if value is None else codec.write(value),
        {"anyOf": [codec.schema, {"type": "null"}]},
    )


def list_of(codec: Codec) -> Codec:
    """A JSON list of one kind of value."""
    read_list = _of_type(list, "a list")
    return Codec(
        lambda items, name: [codec.read(x, f"each of {name}") for x in read_list(items, name)],
        lambda items: [codec.write(item) for item in items],
        {"type": "array", "items": codec.schema},
    )


def object_schema(required: Mapping[str, Codec], optional: Mapping[str, Codec]) -> Json:
    """Return the JSON Schema of an object with these fields."""
    return {
        "type": "object",
        "required": list(required),
        "additionalProperties": False,
        "properties": {name: codec.schema for name, codec in {**required, **optional}.items()},
    }


def read_fields(
    given: Any, what: str, required: Mapping[str, Codec], optional: Mapping[str, Codec]
) -> dict[str, Any]:
    """Read a JSON object, refusing missing and unknown fields. An optional one may be null."""
    if not isinstance(given, dict):
        raise InputError(f"the {what} must be a JSON object, not {brief(given)}")
    codecs = {**required, **optional}
    for name in given:
        if name not in codecs:
            raise unknown(f"{what} field", name, codecs)
    for name in required:
        if name not in given:
            raise InputError(f"the {what} lacks the field {name!r}")
    return {
        name: codecs[name].read(value, name)
        for name, value in given.items()
        if name in required or value is not None
    }


def write_fields(values: Mapping[str, Any], codecs: Mapping[str, Codec]) -> Json:
    """Write Python values as a JSON object."""
    return {name: codecs[name].write(value) for name, value in values.items()}
