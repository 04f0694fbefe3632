"""Print the public surface, a line for each promise. `make surface` records new lines.

A function has a line for each argument, so that adding an optional one only adds a line. A method
with `:meta private:` in its docstring is internal.
"""

import argparse
import dataclasses
import inspect
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from importlib import import_module
from typing import Any

from isokat.__main__ import build_parser
from isokat.kat.encoding import encodings_of
from isokat.kat.table import table_of
from isokat.parameters import built_in_sets

PACKAGES = (
    "isokat.protocols",
    "isokat.isogenies",
    "isokat.parameters",
    "isokat.fields",
    "isokat.fields.inversion",
    "isokat.fields.semi_reduced",
    *(f"isokat.curves.{name}" for name in import_module("isokat.curves").__all__),
    "isokat.kat",
    "isokat.kat.crosscheck",
    "isokat.checks",
    "isokat.reproduce",
    "isokat.benchmarks",
    "isokat.pictures",
    "isokat.base",
)


def exports(name: str) -> list[str]:
    """Return a package's `__all__`, or the public functions and classes that a module defines."""
    module = import_module(name)
    if hasattr(module, "__all__"):
        return list(module.__all__)
    members = vars(module).items()
    return [k for k, v in members if k[0] != "_" and getattr(v, "__module__", None) == name]


def _arguments(name: str, function: Any) -> Iterator[str]:
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    required = [stars.get(p.kind, "") + p.name for p in parameters if p.default is p.empty]
    yield f"{name}({', '.join(required)})"
    for position, p in enumerate(parameters):
        place = "keyword" if p.kind is p.KEYWORD_ONLY else f"position {position}"
        is_plain = isinstance(p.default, str | int | float | None)
        if p.default is not p.empty:
            yield f"{name} takes {p.name}{f' = {p.default!r}' if is_plain else ''}, {place}"


def _class(name: str, kind: type) -> Iterator[str]:
    if issubclass(kind, Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in kind)
        return
    if issubclass(kind, Exception):
        yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-3])
        return
    if not getattr(kind, "_is_protocol", False):
        yield from _arguments(name, kind)
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    yield from (f"{name}.{field}" for field in fields or getattr(kind, "_fields", ()))
    for key, member in inspect.getmembers(kind):
        if key[0] == "_" or ":meta private:" in (inspect.getdoc(member) or ""):
            continue
        if next(b for b in kind.__mro__ if key in vars(b)).__module__.startswith("sage."):
            continue  # Sage's methods change with its version
        if isinstance(member, property | cached_property):
            yield f"{name}.{key}"
        elif inspect.isroutine(member) and getattr(member, "__module__", None):
            yield from _arguments(f"{name}.{key}", member)


def _python() -> Iterator[str]:
    for package in PACKAGES:
        for key in exports(package):
            name, value = f"{package}.{key}", getattr(import_module(package), key)
            if inspect.ismodule(value):
                continue
            if inspect.isclass(value):
                yield from _class(name, value)
            else:
                yield from _arguments(name, value) if callable(value) else [name]


def _commands(name: str, parser: argparse.ArgumentParser) -> Iterator[str]:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, subparser in action.choices.items():
                yield from _commands(f"{name} {command}", subparser)
            continue
        for flag in action.option_strings[-1:] or [action.dest.upper()]:
            needed = " (required)" if action.option_strings and action.required else ""
            yield f"{name} {flag}{needed}"
            yield from (f"{name} {flag} {choice}" for choice in action.choices or ())


def _lines() -> Iterator[str]:
    for parameters in built_in_sets():
        yield f"set {parameters.name} is of the family {parameters.family}"
        yield from (f"toml {parameters.family} {key}" for key in parameters.definition())
        yield from (f"encoding {parameters.name} {e.name}" for e in encodings_of(parameters))
        for operation in table_of(parameters).operations:
            name = f"op {parameters.family} {operation.name}"
            yield f"{name}({', '.join(operation.inputs)})"
            yield from (f"{name} takes {field}" for field in operation.optional)
            yield from (f"{name} gives {field}" for field in operation.outputs)


def surface() -> set[str]:
    """Return every line."""
    return {*_python(), *_commands("$ isokat", build_parser()), *_lines()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
