"""The secrets that a program declares that it takes, for `generate` and `crosscheck` alike."""

import json
import re
from collections.abc import Sequence
from typing import Any, Protocol

from isokat.base.errors import InputError
from isokat.kat.encoding import Encoding
from isokat.kat.table import Group, OwnCases, RandomGroup, Scheme, Values, table_of


class DeclaredKeys(Protocol):
    """One key space of one set."""

    def holds(self, given: Values, encoding: Encoding | None) -> bool:
        """Tell whether the secret of an input lies in it. The input is in the encoding."""

    def groups(self) -> Sequence[Group | RandomGroup]:
        """Return the table's groups, with random keys that lie in it."""

    def cases(self) -> OwnCases:
        """Yield further cases, since it may hold few of the stored ones."""


def keys_of(scheme: Scheme, declared: Any) -> DeclaredKeys:
    """Read a declared key space, or raise `InputError`."""
    if (key_spaces := table_of(scheme.parameters).key_spaces) is None:
        raise InputError(f"{scheme.parameters.name} has no key spaces")
    keys: DeclaredKeys = key_spaces(scheme, declared)
    return keys


def typed_key_space(given: Any) -> Any:
    """Return the value of `--key-space`: a name stays as it is, and other text is JSON."""
    if not isinstance(given, str) or re.fullmatch(r"[A-Za-z][\w-]*", given):
        return given
    try:
        return json.loads(given)
    except (ValueError, RecursionError) as error:
        raise InputError(f"--key-space is not valid JSON, nor a name: {error}") from None
