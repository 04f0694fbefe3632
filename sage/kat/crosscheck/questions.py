"""What a program declares of itself, and the cases as it is to see them. Nothing is sent here."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from isokat.base.errors import InputError, IsokatError, RefusedError, brief, unknown
from isokat.base.plugins import family_part
from isokat.kat.crosscheck.rules import Rules
from isokat.kat.crosscheck.trials import Trial
from isokat.kat.encoding import encoding_for, encodings_of, operation_in
from isokat.kat.format import Vector
from isokat.kat.table import Operation, Scheme, Values, table_of
from isokat.kat.transcoding import computed_test, transcode
from isokat.kat.wire import Json
from isokat.parameters import built_in_sets
from isokat.parameters.registry import canonical_name, names_of

PROBE = "probe"
"""The name of a request that is no case."""


def _names(hello: Json, key: str) -> list[str] | None:
    names = hello.get(key)
    if names is None:
        return None
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{key} must be a list of names, not {brief(names)}")
    return list(names)


class Questions:
    """Makes trials within a program's `hello`, whose members the user's `overrides` replace.

    `ops` and `sets` of None mean all. `unknown_ops` has a message for each listed operation that
    none of its sets has. `set_name` is what requests call the set: its name, or its TOML file.
    """

    def __init__(
        self, scheme: Scheme, hello: Json, overrides: Mapping[str, Any], set_name: str, repeats: int
    ) -> None:
        """Refuse an encoding or key space that the family lacks, unless it is for another set."""
        parameters, members = scheme.parameters, {**hello, **overrides}
        try:
            self.ops, self.sets = _names(members, "ops"), _names(members, "sets")
            names = {canonical_name(name) for name in self.sets or ()}
            listed = [s for s in built_in_sets() if canonical_name(s.name) in names]
            for member, has in (
                ("encoding", encodings_of),
                ("key_space", lambda s: table_of(s).key_spaces),
            ):
                if member not in overrides and not has(parameters) and any(map(has, listed)):
                    members.pop(member, None)
            name, rules = members.get("encoding"), family_part(parameters.family, "rules")
            self.encoding = None if name is None else encoding_for(parameters, name)
            self.rules: Rules = rules(scheme, self.encoding, members.get("key_space"))
        except IsokatError as error:
            raise InputError(f"in the implementation's declarations: {error}") from None
        homes = [parameters, *(built_in_sets() if self.sets is None else listed)]
        known = dict.fromkeys(op.name for s in homes for op in table_of(s).operations)
        strays = (op for op in self.ops or () if op not in (*known, "hello"))
        self.unknown_ops = [str(unknown("op", op, known)) for op in strays]
        self.scheme, self._repeats = scheme, repeats
        self.own_name, self.validates = members.get("name"), members.get("validates") is not False
        is_listed = not names.isdisjoint(names_of(parameters))
        self.has_set = is_listed or self.sets is None or parameters not in built_in_sets()
        self.set_name = parameters.name if is_listed else set_name

    def offers(self, op: str) -> bool:
        """Tell whether an operation is among those declared, if any are."""
        return self.ops is None or op in self.ops

    def operation(self, op: str) -> Operation:
        """Return an operation as the program's encoding has it."""
        return operation_in(self.scheme.parameters, self.encoding, op)

    def trial(self, name: str, vector: Vector, is_encoded: bool = False) -> Trial | None:
        """Return a vector as the program is to see it, or None if its encoding cannot hold it."""
        if is_encoded:
            return self.encoded_trial(name, vector)
        group, test = vector
        plain = self.rules.table.operation(group["op"])
        if (written := transcode(self.encoding, plain, test)) is None:
            return None
        return self._trial(name, group, written, plain.read_input(test["input"]))

    def encoded_trial(self, name: str, vector: Vector) -> Trial:
        """Return a vector whose keys are the program's bytes already."""
        group, test = vector
        given = self.operation(group["op"]).read_input(test["input"])
        with suppress(RefusedError):
            if self.encoding and group["op"] in self.encoding.ops:
                given = self.encoding.decode_input(given)
            return self._trial(name, group, test, given)
        return self._trial(name, group, test, None)

    def _trial(self, name: str, group: Json, test: Json, plain: Values | None) -> Trial:
        op, encoding = group["op"], self.encoding
        expected: Json = {key: test[key] for key in ("output", "refused") if key in test}
        labels = name, group["comment"], test["comment"], test["flags"]
        stand_ins = encoding.derived if encoding and op in encoding.ops else {}
        return Trial(*labels, self.operation(op), test["input"], expected, plain, stand_ins)

    def computed(self, name: str, group: str, op: str, comment: str, given: Values) -> Trial | None:
        """Return a case that no file holds, with our answer."""
        test = computed_test(self.scheme, self.rules.table.operation(op), comment, given)
        return self.trial(name, Vector({"op": op, "comment": group}, test))

    def admits(self, trial: Trial) -> bool:
        """Tell whether a case is within what the program claims to handle."""
        keys = self.rules.keys
        if keys and not keys.holds(trial.operation.read_input(trial.input), self.encoding):
            return False
        if self.validates or trial.tests_validity:
            return True
        if trial.valid:
            return not any(flag in self.rules.dishonest for flag in trial.flags)
        return not self.rules.has_invalid_public_key(trial)

    def attempts(self, trial: Trial) -> int:
        """Return how often to send a case."""
        return self.rules.table.attempts(trial.flags, trial.valid, self._repeats)

    def restatements(self, trial: Trial) -> Iterator[Trial]:
        """Yield a case again without each feature for which a sound program may refuse it."""
        yield from self._without_options(trial)
        for comment, given in self.rules.restatements(trial.op, trial.plain) if trial.plain else ():
            if (other := self._restated(trial, comment, given)) and other.valid == trial.valid:
                yield other

    def _without_options(self, trial: Trial) -> Iterator[Trial]:
        """Leave out optional inputs that only choose a method."""
        if trial.options and trial.valid and trial.plain:
            given = {name: x for name, x in trial.plain.items() if name not in trial.options}
            other = self._restated(trial, f"without {trial.options[0]}", given)
            if other and not trial.differences(other.expected):
                yield other

    def _restated(self, trial: Trial, comment: str, given: Values) -> Trial | None:
        other = self.computed(
            trial.name, trial.group, trial.op, f"{trial.comment}, {comment}", given
        )
        return other and replace(other, flags=trial.flags, is_restated=True)

    def request(self, trial: Trial, number: int, **members: Any) -> Json:
        """Return a case as a line of the protocol."""
        head = {"id": number, "set": self.set_name, "op": trial.op, "input": trial.input}
        return head | members | self.rules.request_members(trial)

    def probe_trial(self, op: str, given: Values) -> Trial | None:
        """Return a request that is no case: its reply decides a policy."""
        return self.computed(PROBE, "for a policy", op, "a probe", given)

    def own_vectors(self, seed: str | None, count: int | None) -> Iterator[tuple[str, Vector]]:
        """Yield further cases, with their names, that this way of reaching a program needs."""
        return iter(())
