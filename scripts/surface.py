"""Record the public surface in tests/surface/surface.txt, a line for each promise.

docs/api.md says what is public in Python. Of an `automodule` it is the names in `__all__`, with
their arguments and members. Of an `autoclass`, which is the result of some call, it is the listed
members alone. A function has a line for each optional argument, so a new one only adds a line.

A line is dropped only if the newest part of CHANGELOG.md names what went.
"""

import argparse
import dataclasses
import inspect
import pkgutil
import re
import runpy
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from isokat.__main__ import build_parser
from isokat.kat.crosscheck import pytest_plugin
from isokat.kat.encoding import encodings_of
from isokat.kat.table import table_of
from isokat.parameters import built_in_sets

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "tests" / "surface" / "surface.txt"
PAGE = (ROOT / "docs" / "api.md").read_text()
is_hook = runpy.run_path(str(ROOT / "docs" / "conf.py"))["is_hook"]

MODULES = re.findall(r"automodule:: (\S+)", PAGE)
RESULTS = {
    pkgutil.resolve_name(name): re.findall(r"\w+", members)
    for name, members in re.findall(
        r"autoclass:: ([\w.]+)\(\)\n.*\n +:members:((?: +\w.*\n)+)", PAGE
    )
}


def _arguments(name: str, function: Any) -> Iterator[str]:
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    required = [stars.get(p.kind, "") + p.name for p in parameters if p.default is p.empty]
    yield f"{name}({', '.join(required)})"
    for position, p in enumerate(parameters):
        place = "keyword" if p.kind is p.KEYWORD_ONLY else f"position {position}"
        is_plain = isinstance(p.default, str | int | float | None)
        if p.default is not p.empty and not is_hook(p):
            yield f"{name} takes {p.name}{f' = {p.default!r}' if is_plain else ''}, {place}"


def _own_bases(kind: type) -> list[type]:
    """Leave out Sage's classes, whose methods change with its version."""
    return [base for base in kind.__mro__ if base.__module__.startswith("isokat.")]


def _fields(kind: type) -> set[str]:
    if dataclasses.is_dataclass(kind):
        return {field.name for field in dataclasses.fields(kind)}
    return set(getattr(kind, "_fields", ()))


def _assigned(kind: type) -> set[str]:
    """Return the attributes that the methods of a class set."""
    source = "".join(map(inspect.getsource, _own_bases(kind)))
    targets = re.findall(r"^ +((?:self\.\w+(?:, )?)+)(?::.*)? = ", source, flags=re.MULTILINE)
    return set(re.findall(r"self\.([a-zA-Z]\w*)", " ".join(targets)))


def _member(name: str, kind: type, key: str) -> Iterator[str]:
    member = None if key in _fields(kind) | _assigned(kind) else getattr(kind, key)
    if inspect.isroutine(member) and not isinstance(member, cached_property):
        yield from _arguments(f"{name}.{key}", member)
    else:
        yield f"{name}.{key} = {member.value!r}" if isinstance(member, Enum) else f"{name}.{key}"


def _class(name: str, kind: type) -> Iterator[str]:
    """An attribute that a method sets is public if it is an argument, or the docstring names it."""
    if issubclass(kind, Exception):
        yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-3])
        return
    yield from _arguments(name, kind)
    bases, parameters = _own_bases(kind), inspect.signature(kind).parameters
    named = re.findall(r"`(\w+)`", "".join(base.__doc__ or "" for base in bases))
    keys = _fields(kind) | _assigned(kind) & {*parameters, *named}
    keys |= {
        key
        for base in bases
        for key in vars(base)
        if key[0] != "_" and ":meta private:" not in (inspect.getdoc(getattr(kind, key)) or "")
    }
    for key in keys - {name for name, p in parameters.items() if is_hook(p)}:
        yield from _member(name, kind, key)


def _python() -> Iterator[str]:
    for module in map(import_module, MODULES):
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            if value in RESULTS:
                yield name
            else:
                yield from (_class if inspect.isclass(value) else _arguments)(name, value)
    for kind, members in RESULTS.items():
        for key in members:
            yield from _member(f"result {kind.__name__}", kind, key)
    yield from _arguments("fixture isokat_crosscheck", pytest_plugin._crosscheck)
    yield from _arguments("fixture isokat_leaks", pytest_plugin._leaks)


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


def unannounced(pinned: set[str], current: set[str], changelog: str) -> list[str]:
    """Return each lost line whose first lost word is not in code type in the newest release."""
    newest = changelog.split("\n## ")[1]
    announced = set(_words(" ".join(re.findall(r"`([^`]+)`", newest))))
    kept = {words[:k] for words in map(_words, current) for k in range(len(words) + 1)}

    def lost_word(words: tuple[str, ...]) -> str:
        lost = next((k for k in range(len(words)) if words[: k + 1] not in kept), len(words) - 1)
        return words[lost]

    lost = {line: lost_word(_words(line)) for line in sorted(pinned - current)}
    return [f"{word}, in: {line}" for line, word in lost.items() if word not in announced]


def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[\w-]+", text) if word != "takes")


if __name__ == "__main__":
    current, changelog = surface(), (ROOT / "CHANGELOG.md").read_text()
    if breaks := unannounced(set(PINS.read_text().splitlines()), current, changelog):
        sys.exit("\n".join(["Mend these breaks, or give each its upgrade step:", *breaks]))
    PINS.write_text("".join(f"{line}\n" for line in sorted(current)))
