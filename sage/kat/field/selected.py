"""Which of the recipe's candidates are a prime's stored cases, and which file holds them.

`selected.json` has their indices, under the name of the first built-in set with that field.
`scripts/field_selection/choose.py` writes it.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from isokat.kat.table import table_of
from isokat.kat.wire import INTEGER
from isokat.parameters import ParameterSet, built_in_sets

FILE = "selected.json"

FIRST_NUMBER = 10_001
"""The first `tcId` of a field's file. It lies above those of each set that shares the file."""

_LEAST_BITS = 96
_QUOTAS = {"field_add": 40, "field_sub": 40, "field_mul": 660, "field_square": 360}
_BASE_QUOTAS = {"base_add": 30, "base_sub": 30, "base_mul": 300, "base_square": 240}


def degree_of(parameters: ParameterSet) -> int | None:
    """Return the degree of the field of a set's field operations, if it has them."""
    table = table_of(parameters)
    operands = {operation.name: operation.inputs.get("a") for operation in table.operations}
    if "Carry" not in table.flags or parameters.p % 4 != 3:
        return None
    if operands.get("base_mul") is INTEGER:
        return 2
    return 1 if operands.get("field_mul") is INTEGER else None


def quotas(p: int, degree: int) -> Mapping[str, int]:
    """Return the number of stored cases of each operation. A toy prime has no rare carries."""
    if p.bit_length() < _LEAST_BITS:
        return {}
    counts = _QUOTAS if degree == 1 else _BASE_QUOTAS | _QUOTAS
    return {op: n if p.bit_length() <= 1024 else n * 3 // 4 for op, n in counts.items()}


@cache
def _recorded() -> Mapping[tuple[int, int | None], tuple[ParameterSet, Any]]:
    entries = json.loads((files(__package__) / FILE).read_text())
    homes = ((s, entries[s.name]) for s in built_in_sets() if s.name in entries)
    return {(home.p, entry["degree"]): (home, entry) for home, entry in homes}


def indices(p: int, degree: int) -> Mapping[str, Sequence[int]]:
    """Return the candidates of each operation. A prime that is not built in has the first ones."""
    if (p, degree) not in _recorded():
        return {op: range(count) for op, count in quotas(p, degree).items()}
    _, entry = _recorded()[p, degree]
    return {op: [*map(int, text.split())] for op, text in entry.items() if op != "degree"}


def home_of(parameters: ParameterSet) -> ParameterSet | None:
    """Return the set that names the file of a built-in set's field, if there is such a file."""
    key = parameters.p, degree_of(parameters)
    return _recorded()[key][0] if key in _recorded() and parameters in built_in_sets() else None


def sharers(home: ParameterSet) -> list[str]:
    """Return the sets whose stored cases include those of a field's file."""
    return [s.name for s in built_in_sets() if s.p == home.p and home_of(s) == home]


def file_name(home: ParameterSet) -> str:
    """Return the name of a field's file."""
    return f"field-{home.name}.json.bz2"
