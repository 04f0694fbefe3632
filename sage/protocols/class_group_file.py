"""The JSON file of a class group: its format, its parameter set, and the group's record."""

import json
from typing import Any

from isokat.base.errors import InputError, brief
from isokat.base.files import PathLike, open_text, write_atomically
from isokat.parameters.definition import ParameterSet
from isokat.parameters.registry import from_definition

FORMAT, VERSION = "isokat class group", 1
MAX_BYTES = 2**22


def write_group(path: PathLike, parameters: ParameterSet, record: dict[str, Any]) -> None:
    """Write the file, whole or not at all."""
    header = {"format": FORMAT, "version": VERSION, "set": parameters.definition()}
    with write_atomically(path) as file:
        file.write(json.dumps(header | record, indent=1) + "\n")


def read_group(path: PathLike) -> tuple[ParameterSet, dict[str, Any]]:
    """Return the file's set, and its record, which is not yet tested."""
    with open_text(path, MAX_BYTES) as file:
        text = file.read()
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path}: not a class group that isokat saved")
    if record.get("version") != VERSION:
        raise InputError(f"{path}: version {brief(record.get('version'))} is not {VERSION}")
    if not isinstance(record.get("set"), dict):
        raise InputError(f"{path}: the parameter set is missing")
    return from_definition(record["set"]), record
