"""What a program says of itself in `hello`, after the user's overrides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.base.errors import InputError, IsokatError, brief, unknown
from isokat.base.plugins import family_part
from isokat.kat.crosscheck.rules import Rules
from isokat.kat.encoding import encoding_for, encodings_of
from isokat.kat.table import Scheme, table_of
from isokat.kat.wire import Json
from isokat.parameters import ParameterSet, built_in_sets
from isokat.parameters.registry import canonical_name, names_of


@dataclass(frozen=True)
class Declarations:
    """`ops` and `sets` of None mean all. `rules` holds the encoding and the key space.

    `unknown_ops` has a message for each listed operation that none of the program's sets has.
    """

    name: str | None
    ops: Sequence[str] | None
    sets: Sequence[str] | None
    validates: bool
    rules: Rules
    unknown_ops: Sequence[str]

    def lists_set(self, parameters: ParameterSet) -> bool:
        """Tell whether `sets` names the set."""
        return any(canonical_name(name) in names_of(parameters) for name in self.sets or ())


def _names(hello: Json, key: str) -> list[str] | None:
    names = hello.get(key)
    if names is None:
        return None
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{key} must be a list of names, not {brief(names)}")
    return list(names)


def read_declarations(scheme: Scheme, hello: Json, overrides: Mapping[str, Any]) -> Declarations:
    """Refuse an encoding or key space that the family lacks, unless it is for another set."""
    parameters, members = scheme.parameters, {**hello, **overrides}
    try:
        ops, sets = _names(members, "ops"), _names(members, "sets")
        names = {canonical_name(name) for name in sets or ()}
        listed = [s for s in built_in_sets() if canonical_name(s.name) in names]
        for member, has in (
            ("encoding", encodings_of),
            ("key_space", lambda s: table_of(s).key_spaces),
        ):
            if member not in overrides and not has(parameters) and any(map(has, listed)):
                members.pop(member, None)
        name = members.get("encoding")
        encoding = None if name is None else encoding_for(parameters, name)
        rules = family_part(parameters.family, "rules")(scheme, encoding, members.get("key_space"))
    except IsokatError as error:
        raise InputError(f"in the implementation's declarations: {error}") from None
    homes = [parameters, *(built_in_sets() if sets is None else listed)]
    known = dict.fromkeys(op.name for s in homes for op in table_of(s).operations)
    strays = [str(unknown("op", op, known)) for op in ops or () if op not in (*known, "hello")]
    validates = members.get("validates") is not False
    return Declarations(members.get("name"), ops, sets, validates, rules, strays)
