"""What `crosscheck` needs to know of a signature scheme, to test any signer of it."""

from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from isokat.kat.crosscheck.rules import Rules
from isokat.kat.table import Values


class SecretKind(Enum):
    """How the secrets of a program's `keygen` compare with the scheme's own."""

    OFFICIAL = auto()
    OTHER_LENGTH = auto()
    OTHER_CONTENT = auto()


class SignerFacts(NamedTuple):
    """The sizes of the tests of a signer, on one set.

    A key must depend on `security_bits` bits of its seed; 0 is for a set with too few keys to tell.
    No commitment of one round has a chance above 2^-`commitment_bits`. So many `signatures` are
    asked for by default. If it `may_fail`, a sound signer refuses one seed in a hundred.
    """

    key_seed_bytes: int
    sign_seed_bytes: int
    security_bits: int
    commitment_bits: float
    signatures: int
    has_slow_keys: bool = False
    may_fail: bool = False


def security_bits(key_bits: float) -> int:
    """Return those of a scheme for 128 bits, on a set with 2^key_bits keys."""
    return min(128, int(key_bits)) if key_bits >= 32 else 0


class SignerRules(Rules):
    """The rules of a family with `keygen`, `sign` and `verify`."""

    scheme: Any

    protocol = ("keygen", "sign", "verify")
    signs = True

    @property
    def facts(self) -> SignerFacts:
        """The sizes of the tests."""
        raise NotImplementedError

    def commitments(self, public: bytes, message: bytes, signature: bytes) -> Sequence[Hashable]:
        """Return the commitment of each round, or refuse a signature that is not valid."""
        raise NotImplementedError

    def statistic(self, public: bytes, signature: bytes) -> float | None:
        """Return a number, if there is one, whose law over valid signatures is known."""
        return None

    def skew(self, statistics: Sequence[float]) -> str | None:
        """Say how those numbers break their law, with a chance of a false alarm below 10^-9."""
        return None

    def secret_kind(self, secret: bytes) -> SecretKind:
        """Tell whether a program with this secret can be given ours."""
        return SecretKind.OFFICIAL

    def starts_officially(self, ours: Values, theirs: Values) -> bool:
        """Tell whether other outputs than the official ones come from the same first draws."""
        return False

    def where_to_compare(self, given: Values, theirs: Values) -> str:
        """Name the first inner value to compare, for other outputs than the official ones."""
        return ""
