"""Reading the options that `crosscheck`, `requests` and `grade` share."""

import json
import os
import secrets
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from isokat.base.errors import InputError, brief, unknown
from isokat.base.integers import as_integer
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.generation import MAX_COUNT
from isokat.kat.key_spaces import typed_key_space
from isokat.kat.library.field.checking import DEFAULT_CASES
from isokat.kat.library.loading import Library
from isokat.kat.process import DEFAULT_TIMEOUT
from isokat.kat.table import table_of
from isokat.kat.wire import Json
from isokat.kat.workers import Workers
from isokat.parameters import ParameterSet, built_in_sets, lookup
from isokat.parameters.registry import SetLike

MAX_REPEATS = 10**4
MAX_FIELD_CASES = 10**9


def _listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | int) else list(names)


def read_plan(
    parameters: ParameterSet,
    count: int | None = None,
    seed: str | None = None,
    ops: Collection[str] | None = None,
    cases: Collection[str | int] | None = None,
    require: Collection[str] = (),
    waive: Collection[str] = (),
    backend: str = "native",
    workers: Workers | None = None,
) -> Plan:
    """Return the plan that these options of `crosscheck` describe."""
    if count is not None and not 0 <= (count := as_integer(count, "count")) <= MAX_COUNT:
        raise InputError(f"count must lie between 0 and {MAX_COUNT}, not {brief(count)}")
    if seed is None and count:
        seed = secrets.token_hex(4)
    table = table_of(parameters)
    for flag in _listed(waive):
        if flag not in tuple(table.flags):
            raise unknown(f"{parameters.name} flag", flag, table.flags)
    return Plan(
        None if seed is None else str(seed),
        count,
        None if ops is None else [table.operation(op).name for op in _listed(ops)],
        None if cases is None else [str(case) for case in _listed(cases)],
        backend,
        workers or Workers(),
        [table.operation(op).name for op in _listed(require)],
        list(dict.fromkeys(_listed(waive))),
    )


def read_repeats(repeats: Any) -> int:
    """Return how often to send a case that luck can pass."""
    number = as_integer(repeats, "repeats")
    if not 1 <= number <= MAX_REPEATS:
        raise InputError(f"repeats must lie between 1 and {MAX_REPEATS}, not {brief(number)}")
    return number


def read_field_cases(cases: Any, implementation: Any) -> int:
    """Return the number of operands for an implementation's own field functions."""
    is_library = isinstance(implementation, Library)
    if cases is None:
        return DEFAULT_CASES if is_library else 0
    if not is_library:
        raise InputError("--field-cases needs --library; --count draws field cases for a program")
    if not 0 <= (number := as_integer(cases, "field_cases")) <= MAX_FIELD_CASES:
        limits = f"between 0 and {MAX_FIELD_CASES}"
        raise InputError(f"the number of field cases must lie {limits}, not {brief(number)}")
    return number


def name_in_requests(source: SetLike) -> str:
    """Return a set's name, or the path of its TOML file."""
    found = lookup(source)
    is_file = found not in built_in_sets() and isinstance(source, str | os.PathLike)
    return str(Path(str(source)).resolve()) if is_file else found.name


def implementation_of(command: Any, library: Any, symbols: str | None, link: Any) -> Any:
    """Return the one thing that these options ask `crosscheck` to check."""
    if (command is None) == (library is None):
        raise InputError("give a COMMAND after --, or --library PATH, and not both")
    if library is None and (symbols is not None or link):
        raise InputError(f"--{'link' if link else 'symbols'} needs --library")
    return command if library is None else Library(library, symbols, link or ())


def overrides(encoding: str | None, key_space: Any, validates: bool | str | None) -> Json:
    """Return the members of `hello` that these options replace. Text is read as typed."""
    if validates not in (None, True, False, "yes", "no"):
        raise InputError(f"validates must be yes or no, not {brief(validates)}")
    members = {
        "encoding": encoding,
        "key_space": typed_key_space(key_space),
        "validates": None if validates is None else validates in (True, "yes"),
    }
    return {name: value for name, value in members.items() if value is not None}


def as_arguments(plan: Plan, declare: Mapping[str, Any], timeout: float) -> list[str]:
    """Return the options of the command line that give the same cases."""
    key_space, validates = declare.get("key_space"), declare.get("validates")
    options = {
        "seed": plan.seed,
        "count": plan.count,
        "encoding": declare.get("encoding"),
        "key-space": None if key_space is None else json.dumps(key_space, default=int),
        "validates": None if validates is None else "yes" if validates else "no",
        "timeout": None if timeout == DEFAULT_TIMEOUT else timeout,
    }
    return [f"--{name}={value}" for name, value in options.items() if value is not None]
