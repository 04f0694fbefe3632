"""A test case sent to another program, and its outcome."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from isokat.kat.answers import result_of
from isokat.kat.compare import Difference, differences
from isokat.kat.table import Operation, Values
from isokat.kat.wire import Json


class Outcome(StrEnum):
    """The verdict on one case. The values are the names in the JSON report."""

    PASSED = "passed"
    FAILED = "failed"
    POLICY = "policy"
    UNSUPPORTED = "unsupported"
    OUTSIDE = "outside_key_space"
    INEXPRESSIBLE = "inexpressible"
    WAIVED = "waived"
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    GARBLED = "garbled"
    NOT_RUN = "not_run"

    @property
    def label(self) -> str:
        """The name in running text."""
        plainer = {
            "policy": "allowed",
            "outside_key_space": "left out",
            "inexpressible": "not sent",
        }
        return plainer.get(self, self.replace("_", " "))


INCIDENTS = (Outcome.CRASHED, Outcome.TIMED_OUT, Outcome.GARBLED)
"""The ways of giving no answer. A reply that stands for one has it as its only key."""

FAULTS = (Outcome.FAILED, *INCIDENTS)


def incident_of(reply: Json) -> Outcome | None:
    """Return how a reply failed to arrive, if it did."""
    return next((incident for incident in INCIDENTS if incident in reply), None)


def rejects(reply: Json) -> bool:
    """Tell whether a reply rejects its input: by a refusal, an error or `valid` false."""
    return "refused" in reply or "error" in reply or reply.get("output", {}).get("valid") is False


@dataclass(frozen=True)
class Trial:
    """One case in the other implementation's encoding.

    `plain` holds its inputs as our own values, or is None for bytes that do not decode.
    `stand_ins` is the encoding's `derived`. A case `is_restated` if it is another form of one.
    """

    name: str
    group: str
    comment: str
    flags: Sequence[str]
    operation: Operation
    input: Json
    expected: Json
    plain: Values | None
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    is_restated: bool = False

    @property
    def op(self) -> str:
        """The operation's name."""
        return self.operation.name

    @property
    def valid(self) -> bool:
        """Whether the right answer accepts the input."""
        return result_of(self.expected) == "valid"

    @property
    def tests_validity(self) -> bool:
        """Whether the operation gives a verdict on its input."""
        return "valid" in self.operation.outputs

    @property
    def options(self) -> list[str]:
        """The optional inputs that the case uses."""
        return [name for name in self.input if name in self.operation.optional]

    @property
    def is_invalid_by_option(self) -> bool:
        """Whether a program may accept this invalid case only because it ignores an option."""
        return bool(self.options) and not self.valid

    @property
    def variant(self) -> tuple[str, str]:
        """The operation, with the values of its optional inputs."""
        return self.op, json.dumps({name: self.input[name] for name in self.options})

    def differences(self, reply: Json, expected: Json | None = None) -> list[Difference]:
        """Compare a reply with the right one, or with another.

        Of an output and its stand-in, either will do, and each one given must be right.
        """
        expected = expected or self.expected
        if "output" in expected and "output" in reply:
            outputs, found = dict(expected["output"]), reply["output"]
            for stand_in, source in self.stand_ins.items():
                if stand_in not in found or stand_in not in outputs:
                    outputs.pop(stand_in, None)
                elif source not in found:
                    del outputs[source]
            expected = {"output": outputs}
        found = {"refused": reply["error"]} if "error" in reply else reply
        return differences(self.operation, expected, found)


def add_new(trials: list[Trial], more: Iterable[Trial]) -> None:
    """Append those cases whose inputs the list does not have yet."""
    for other in more:
        if all(other.input != trial.input for trial in trials):
            trials.append(other)


@dataclass(frozen=True)
class Observation:
    """A case, the reply to it and the verdict. `remark` and `evidence` qualify the verdict."""

    trial: Trial
    reply: Json
    outcome: Outcome
    remark: str = ""
    evidence: Sequence[str] = ()

    @property
    def failed(self) -> bool:
        """Whether the answer was wrong."""
        return self.outcome is Outcome.FAILED

    @cached_property
    def size(self) -> int:
        """Roughly the memory that it holds, in bytes."""
        return 1000 + len(json.dumps([self.trial.input, self.trial.expected, self.reply]))
