"""What `crosscheck` needs to know about a family beyond its table, with the defaults."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.trials import Observation, Trial
from isokat.kat.encoding import Encoding
from isokat.kat.flags import Flag
from isokat.kat.forgeries import LONG_MESSAGE, NEAR_MISS
from isokat.kat.key_spaces import keys_of
from isokat.kat.table import Scheme, Values, table_of
from isokat.kat.wire import Json

Probe = Callable[[str, Values], bool]
"""Sends an op and its inputs to the program, and tells whether it gave an output."""


ACCEPTANCES: Mapping[str, Cause] = {
    "Singular": Cause("accepts-singular", "The singular curve A = 2 or -2 is accepted."),
    "Ordinary": Cause("accepts-ordinary", "Curves that are not supersingular are accepted."),
    "Unreduced": Cause("accepts-unreduced", "Values outside [0, p) are accepted."),
    "WrongLength": Cause("accepts-wrong-length", "Inputs of the wrong length are accepted."),
}


# What a verifier of signatures may let through.
FORGED: Mapping[str, Cause] = {
    "FlippedBit": Cause("accepts-flipped-bit", "Signatures with a flipped bit are accepted."),
    "OtherMessage": Cause("accepts-other-message", "Another message's signature is accepted."),
    "OtherKey": Cause("accepts-other-key", "Another key's signature is accepted."),
    "WrongRound": Cause("accepts-wrong-round", "A round that fails its test is accepted."),
    NEAR_MISS: Cause("partial-comparison", "A comparison takes nearly equal values for equal."),
    LONG_MESSAGE: Cause(
        "ignores-message-end", "A long message is accepted whose end is not the signed one."
    ),
}


class Rules:
    """A family's policies, diagnoses and shrinking, for one run."""

    protocol: ClassVar[Collection[str] | None] = None
    """The operations that every program knows by name, unlike our lower layers. None is all."""

    dishonest: ClassVar[Collection[str]] = ()
    """The flags of valid cases whose key no honest party sends."""

    take_public_keys: ClassVar[Collection[str]] = ()
    """The operations, other than tests of validity, that must refuse an invalid public key."""

    signs: ClassVar[bool] = False
    """Whether these are `SignerRules`."""

    signs_in_its_own_way: ClassVar[bool] = False
    """Whether the bytes of `keygen` and `sign` may be a program's own, and can only be verified."""

    acceptances: ClassVar[Mapping[str, Cause]] = ACCEPTANCES
    """The flags of invalid cases, each with the name for accepting them."""

    sweeping: ClassVar[Collection[str]] = ()
    """The policies that take so many cases that a run is incomplete without `restatements`."""

    def __init__(self, scheme: Scheme, encoding: Encoding | None, key_space: Any) -> None:
        self.scheme, self.encoding, self.key_space = scheme, encoding, key_space
        self.parameters = scheme.parameters
        self.table = table_of(self.parameters)
        self.keys = None if key_space is None else keys_of(scheme, key_space)

    def has_invalid_public_key(self, trial: Trial) -> bool:
        """Tell whether that is why a case is invalid."""
        return trial.op in self.take_public_keys and "OutOfRange" not in trial.flags

    def require_public_key(self, public: bytes) -> None:
        """Raise `RefusedError` for what cannot be a key from a program's own `keygen`."""

    def lenient_answer(self, trial: Trial) -> Values | None:
        """Return the one output that code without a check may give an invalid case, if any."""
        return None

    def policy(self, trial: Trial, probe: Probe) -> str | None:
        """Return why a valid case may be refused, if it may."""
        return next(filter(None, (flag.may_refuse for flag in self.flags_of(trial))), None)

    def probes(self) -> Iterator[tuple[str, Values]]:
        """Yield all that `policy` may ask, so that a file of requests can hold it."""
        return iter(())

    def restatements(self, op: str, given: Values) -> Iterator[tuple[str, Values]]:
        """Yield an input again without each feature for which it may be refused, with a comment.

        Only features that a case has by the way need this, not those that are its point.
        """
        return iter(())

    def request_members(self, trial: Trial) -> Json:
        """Return what a request carries beside its input."""
        return {}

    def flags_of(self, trial: Trial) -> list[Flag]:
        """Return the flags of a case."""
        return [self.table.flags[name] for name in trial.flags]

    def alternatives(self, trial: Trial) -> Iterator[Values]:
        """Yield the outputs, other than ours, that are right for a valid case."""
        return iter(())

    def is_also_right(self, trial: Trial, reply: Json) -> bool:
        """Tell whether another reply than ours is right, where there are too many to list."""
        return False

    def exposed(self, trial: Trial, reply: Json) -> Json | None:
        """Return those values of a trace that a reply itself shows."""
        return None

    def diagnoses(self, evidence: Sequence[Observation]) -> Iterator[Diagnosis]:
        """Yield the mistaken conventions that predict the answers."""
        return iter(())

    def size(self, trial: Trial) -> int:
        """Return a measure by which the simplest failure is chosen."""
        return len(str(trial.input))

    def simpler(self, op: str, given: Values) -> Iterator[Values]:
        """Yield valid inputs that are smaller than `given`, the most promising first."""
        return iter(())

    def describe(self, op: str, given: Values) -> str:
        """Return a few words for a shrunk input."""
        return "shrunk"


def shorter_runs(places: Sequence[int]) -> Iterator[Sequence[int]]:
    """Yield the halves of some places, then their quarters, and so on down to single ones."""
    size = len(places)
    while size := size // 2:
        yield from (places[start : start + size] for start in range(0, len(places), size))


def smaller_integers(n: int) -> Iterator[int]:
    """Yield integers of n's sign that are nearer to 0: small ones, then parts of its bits.

    >>> list(smaller_integers(0b110101))
    [0, 1, 2, 32, 6, 5, 26, 21, 52]
    """
    size, half = abs(n), abs(n).bit_length() // 2
    top = 1 << size.bit_length() >> 1
    parts = (0, 1, 2, top, size >> half, size % 2**half, size >> 1, size - top, size & size - 1)
    yield from (part if n > 0 else -part for part in dict.fromkeys(parts) if part < size)
