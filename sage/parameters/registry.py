"""From a name, a TOML file or a table to a parameter set."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

from isokat.base.errors import InputError, IsokatError, SageMissingError, brief, unknown
from isokat.base.files import PathLike, open_text
from isokat.base.plugins import plugin, plugins
from isokat.base.versions import require_version
from isokat.parameters.definition import DEFINITION_VERSION, Definition, ParameterSet

MAX_TOML_BYTES = 2**20

SetLike = ParameterSet | PathLike
P = TypeVar("P", bound=ParameterSet)

_FAMILIES = "isokat.parameters.families"


@cache
def built_in_sets() -> tuple[ParameterSet, ...]:
    """Return every built-in set, family by family."""
    return tuple(parameters for family in plugins(_FAMILIES) for parameters in family.SETS)


def canonical_name(name: str) -> str:
    """Drop what does not matter in a name: case, hyphens and underscores.

    >>> canonical_name("SIKEp434_compressed") == canonical_name("sike-p434-compressed")
    True
    """
    return name.strip().lower().replace("-", "").replace("_", "")


def names_of(parameters: ParameterSet) -> list[str]:
    """Return the canonical forms of all of a set's names."""
    return [canonical_name(name) for name in (parameters.name, *parameters.other_names())]


def _built_in(name: str) -> ParameterSet | None:
    wanted = canonical_name(name)
    return next((s for s in built_in_sets() if wanted in names_of(s)), None)


@overload
def lookup(source: SetLike) -> ParameterSet: ...
@overload
def lookup(source: SetLike, kind: type[P]) -> P: ...
def lookup(source: SetLike, kind: type[ParameterSet] = ParameterSet) -> ParameterSet:
    """Return the set for a built-in name, the path of a TOML file, or a set itself.

    With `kind`, a set of another family is refused.

    >>> lookup("CSIDH_toy").p
    419
    """
    parameters = source if isinstance(source, ParameterSet) else _find(source)
    if not isinstance(parameters, kind):
        raise InputError(
            f"{parameters.name} is of the family {parameters.family}, not {kind.family}"
        )
    return parameters


def _find(source: object) -> ParameterSet:
    if isinstance(source, os.PathLike):
        return _read_toml(source)
    if not isinstance(source, str):
        raise InputError(f"a parameter set is a name or a TOML file, not {brief(source)}")
    if parameters := _built_in(source):
        return parameters
    could_be_path = len(source) < 4096 and source.isprintable()
    if could_be_path and (source.lower().endswith(".toml") or os.path.isfile(source)):  # noqa: PTH113
        return _read_toml(source)
    raise unknown("parameter set", source, (s.name for s in built_in_sets()))


def _read_toml(path: PathLike) -> ParameterSet:
    with open_text(path, MAX_TOML_BYTES) as file:
        text = file.read()
    is_json = text.lstrip().startswith("{")  # as `search --json` prints a set
    try:
        table = json.loads(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    if not table:
        raise InputError(f"{path}: the file is empty")
    stem = re.sub(r"[^A-Za-z0-9._]+", "-", Path(path).stem).strip("-._")[:56]
    default_name = f"{stem}-custom" if _built_in(stem) else stem or "custom"
    try:
        return from_definition({"name": default_name} | table)
    except SageMissingError:
        raise
    except IsokatError as error:
        raise InputError(f"{path}: {error}") from None


def from_definition(table: Mapping[str, Any]) -> ParameterSet:
    """Validate a table such as `ParameterSet.definition` returns, and build its set."""
    definition = Definition(table)
    version = definition.integer("version", DEFINITION_VERSION)
    require_version("parameter", version, DEFINITION_VERSION)
    built_in = _built_in(definition.name())
    if built_in and built_in.definition() == table:
        return built_in
    family = plugin(_FAMILIES, str(definition.value("family")).lower(), "family")
    parameters: ParameterSet = family.from_definition(definition)
    if built_in and built_in.entries() != parameters.entries():
        raise InputError(f"the name {built_in.name} belongs to a built-in set with other values")
    return built_in or parameters
