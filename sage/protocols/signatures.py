"""What every signature scheme has."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Protocol

from isokat.base.errors import RefusedError
from isokat.base.randomness import Seed
from isokat.protocols.inputs import read_bytes


class InvalidSignatureError(RefusedError):
    """A signature is not valid. `round` is the round at fault, from 0, or None if no one is."""

    def __init__(self, reason: str, round: int | None = None) -> None:
        super().__init__(reason if round is None else f"round {round}: {reason}")
        self.round = round


class SignatureScheme(Protocol):
    """Keys and signatures are bytes. Without a seed, the system's randomness gives one."""

    def keygen(self, seed: Seed | None = None) -> tuple[bytes, bytes]:
        """Return a secret and its public key."""

    def sign(self, secret: Any, message: bytes | str, seed: Seed | None = None) -> bytes:
        """Return the signature that the key, the message and the seed determine."""

    def verify(self, public: bytes, message: bytes | str, signature: bytes) -> bool:
        """Tell whether a signature is valid. A malformed key or signature is not."""

    def require_valid(self, public: bytes, message: bytes | str, signature: bytes) -> None:
        """Raise a `RefusedError` with the reason, unless `verify`."""


class Signer(NamedTuple):
    """A family's class, with the further keywords that it takes and the conversions that it has."""

    scheme: Callable[..., SignatureScheme]
    options: Collection[str] = ()
    conversions: Collection[str] = ()


def read_message(message: Any) -> bytes:
    """Accept bytes, or text, which is signed as UTF-8."""
    if isinstance(message, str):
        return message.encode("utf-8", "surrogatepass")
    return read_bytes(message, "a message that is not text")
