"""One implementation under test: what it declares, and the verdict on each of its answers."""

from collections.abc import Sequence, Set
from contextlib import suppress
from typing import Any, Protocol

from isokat.base.errors import InputError, IsokatError, RefusedError, brief
from isokat.kat.answers import answer
from isokat.kat.crosscheck.rules import flagged, rules_for
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial, incident_of, rejects
from isokat.kat.encodings import Encoding, encoding_for, encodings_of
from isokat.kat.format import Vector
from isokat.kat.table import Operation, Values
from isokat.kat.transcoding import computed_test, read_input, transcode
from isokat.kat.wire import Json, write_fields
from isokat.parameters import built_in_sets
from isokat.parameters.registry import canonical_name

_REPEATS_OF_ANY_INVALID_CASE = 3


class Peer(Protocol):
    """A `Program` or an `InProcess`. `command` is None for the latter."""

    name: str
    command: Sequence[str] | None

    def hello(self) -> Json: ...
    def ask(self, set_name: str, operation: Operation, given: Json) -> Json: ...
    def close(self, politely: bool = True) -> None: ...


def _names(hello: Json, key: str) -> list[str] | None:
    names = hello.get(key)
    if names is None:
        return None
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{key} must be a list of names, not {brief(names)}")
    return list(names)


class Session:
    """Puts cases to a peer, within the declarations of its `hello`.

    `set_name` is what the requests call the set: its name, or the path of its TOML file.
    """

    def __init__(self, peer: Peer, scheme: Any, set_name: str, hello: Json, repeats: int) -> None:
        self.peer, self.scheme, self.set_name, self._repeats = peer, scheme, set_name, repeats
        parameters = scheme.parameters
        try:
            self._ops, self.sets = _names(hello, "ops"), _names(hello, "sets")
            self.encoding: Encoding | None = None
            if hello.get("encoding") is not None and encodings_of(parameters):
                self.encoding = encoding_for(parameters, hello["encoding"])
            self.rules = rules_for(scheme, self.encoding, hello.get("key_space"))
        except IsokatError as error:
            raise InputError(f"in the implementation's hello: {error}") from None
        self._known_options: set[tuple[str, str]] = set()
        self.validates = hello.get("validates") is not False
        listed = canonical_name(parameters.name) in map(canonical_name, self.sets or ())
        self.has_set = listed or self.sets is None or parameters not in built_in_sets()
        if listed:
            self.set_name = parameters.name

    def claims(self, op: str) -> bool:
        """Tell whether an operation is among those declared, if any are."""
        return self._ops is None or op in self._ops

    def does_not_know(self, op: str, kinds: Set[str]) -> bool:
        """Tell whether replies of only these kinds mean that a lower layer is unknown to it."""
        is_lower = self.rules.protocol is not None and op not in self.rules.protocol
        return is_lower and kinds <= ({"error", "refused"} if self._ops is None else {"error"})

    def trial(self, name: str, vector: Vector, is_encoded: bool = False) -> Trial | None:
        """Return a vector as the peer is to see it, or None if its encoding cannot hold it."""
        group, test = vector
        plain = operation = self.rules.family.operation(group["op"])
        encoding = self.encoding if self.encoding and plain.name in self.encoding.ops else None
        given = None if is_encoded else read_input(plain, test["input"])
        if encoding:
            operation = encoding.operation(plain)
            if is_encoded:
                with suppress(RefusedError):
                    given = encoding.decode_input(read_input(operation, test["input"]))
            elif (encoded := transcode(encoding, plain, test)) is None:
                return None
            else:
                test = encoded
        expected: Json = {key: test[key] for key in ("output", "refused") if key in test}
        labels = name, group["comment"], test["comment"], test["flags"]
        stand_ins = encoding.derived if encoding else {}
        return Trial(*labels, operation, test["input"], expected, given, stand_ins)

    def computed(self, name: str, group: str, op: str, comment: str, given: Values) -> Trial | None:
        """Return a case that no file holds, with our answer."""
        test = computed_test(self.scheme, self.rules.family.operation(op), comment, given)
        return self.trial(name, Vector({"op": op, "comment": group}, test))

    def admits(self, trial: Trial) -> bool:
        """Tell whether a case is within what the peer claims to handle."""
        is_honest = trial.valid and not any(flag in self.rules.dishonest for flag in trial.flags)
        return (is_honest or self.validates) and self.rules.in_key_space(trial)

    def observe(self, trial: Trial) -> Observation:
        """Put a case as often as a lucky answer makes necessary, until it does not pass."""
        attempts = 1 if trial.valid else min(self._repeats, _REPEATS_OF_ANY_INVALID_CASE)
        if any(flag in self.rules.repeated for flag in trial.flags):
            attempts = self._repeats
        for attempt in range(1, attempts + 1):
            reply = self.peer.ask(self.set_name, trial.operation, trial.input)
            outcome, remark = self._judge(trial, reply)
            if attempt > 1 and outcome is not Outcome.PASSED:
                outcome = incident_of(reply) or Outcome.FAILED
                remark = f"the same request was answered rightly before; this is attempt {attempt}"
            if outcome is not Outcome.PASSED:
                break
        if outcome is Outcome.PASSED and trial.valid:
            self._known_options.add(trial.variant)
        return Observation(trial, reply, outcome, remark)

    def _judge(self, trial: Trial, reply: Json) -> tuple[Outcome, str]:
        if incident := incident_of(reply):
            return incident, ""
        if "unsupported" in reply:
            return Outcome.UNSUPPORTED, ""
        if not trial.differences(reply) or (rejects(reply) and not trial.valid):
            return Outcome.PASSED, ""
        if trial.options and rejects(reply) and trial.variant not in self._known_options:
            outcome = Outcome.UNSUPPORTED if "error" in reply else Outcome.POLICY
            return outcome, f"refusing the optional input {trial.options[0]}"
        if trial.options and self._ignores_options(trial, reply):
            return Outcome.UNSUPPORTED, ""
        if not trial.valid:
            why = flagged(trial, self.rules.may_accept)
        elif rejects(reply):
            why = self.rules.policy(trial, self._probe)
        else:
            return Outcome.PASSED if self._is_alternative(trial, reply) else Outcome.FAILED, ""
        return (Outcome.POLICY, why) if why else (Outcome.FAILED, "")

    def _is_alternative(self, trial: Trial, reply: Json) -> bool:
        return any(
            not trial.differences(reply, {"output": write_fields(other, trial.operation.outputs)})
            for other in self.rules.alternatives(trial)
        )

    def _ignores_options(self, trial: Trial, reply: Json) -> bool:
        """Tell whether the reply is right for the request without its optional inputs."""
        required = {name: trial.input[name] for name in trial.operation.inputs}
        return not trial.differences(reply, answer(self.scheme, trial.operation, required))

    def _probe(self, op: str, given: Values) -> bool:
        trial = self.computed("probe", "", op, "", given)
        if trial is None:
            return False
        return "output" in self.peer.ask(self.set_name, trial.operation, trial.input)
