"""What every parameter set has, and the reading of a user's definition of one."""

import json
import re
from collections.abc import Collection, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.integers import is_probable_prime, parse_integer
from isokat.base.tables import Table, Tabular

DEFINITION_VERSION = 1
MAX_PRIME_BITS = 4096

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


@dataclass(frozen=True, repr=False)
class ParameterSet(Tabular):
    """A named set of one family. Subclasses are frozen dataclasses too, with `repr=False`."""

    family: ClassVar[str]
    name: str

    @property
    def p(self) -> int:
        """The characteristic."""
        raise NotImplementedError

    def other_names(self) -> tuple[str, ...]:
        """Return further names under which a built-in set is found.

        :meta private:
        """
        return ()

    def summary(self) -> str:
        """Return the set's line in `isokat list`."""
        raise NotImplementedError

    def entries(self) -> dict[str, Any]:
        """Return the family's own part of the definition, with large integers as `0x` strings."""
        raise NotImplementedError

    def definition(self) -> dict[str, Any]:
        """Return the table that a TOML or vector file holds, and `from_definition` reads."""
        head = {"version": DEFINITION_VERSION, "family": self.family, "name": self.name}
        return head | self.entries()

    def to_toml(self) -> str:
        """Return the definition as the text of a TOML file."""
        return "".join(f"{key} = {_toml(value)}\n" for key, value in self.definition().items())

    def tables(self) -> Sequence[Table]:
        rows = [(key, _shown(value)) for key, value in self.entries().items()]
        return [Table(f"{self.name}: {self.summary()}", ("parameter", "value"), rows)]


def _shown(value: Any) -> str:
    """Return an entry on one short line, with small numbers in decimal."""
    text = brief(value, 88)
    return re.sub(r"'(-?0x[0-9a-f]{1,8})'", lambda n: str(int(n[1], 16)), text).replace("'", "")


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value)


class Definition:
    """A user's table of parameters. Each accessor refuses by name what is missing or mistyped."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any key other than these and the common three."""
        known = ["version", "family", "name", *keys]
        for key in self.table:
            if key not in known:
                raise unknown("key", key, known)

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def value(self, key: str) -> Any:
        """Return a required entry as it stands."""
        if key not in self.table:
            raise InputError(f"the key {key!r} is missing")
        return self.table[key]

    def integer(self, key: str, default: int | None = None) -> int:
        """Return an integer entry, which is required unless it has a default."""
        if default is not None and key not in self.table:
            return default
        return parse_integer(self.value(key), key)

    def integers(self, key: str) -> tuple[int, ...]:
        """Return a required list of integers."""
        values = self.value(key)
        if not isinstance(values, list | tuple):
            raise InputError(f"{key} must be a list of integers, not {brief(values)}")
        return tuple(parse_integer(value, f"each entry of {key}") for value in values)

    def name(self) -> str:
        """Return the set's name, which also names its vector file."""
        name = self.value("name")
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise InputError(
                f"the name {brief(name)} must be 1 to 64 letters, digits, '.', '-' or '_', "
                "and start with a letter or digit"
            )
        return name


def as_list(values: Any) -> Any:
    """Turn a Sage vector or an iterator into a list, and leave the rest to `Definition`."""
    if not isinstance(values, str | bytes | bytearray | Mapping | Set):
        with suppress(TypeError):
            return list(values)
    return values


def require_prime(p: int) -> None:
    """Refuse a user's p that is too large or composite (Baillie-PSW; `isokat check` proves)."""
    if p.bit_length() > MAX_PRIME_BITS:
        raise LimitError(f"p has {p.bit_length()} bits; the limit is {MAX_PRIME_BITS}")
    if not is_probable_prime(p):
        raise InputError(f"p = {brief(p)} is composite, not prime")
