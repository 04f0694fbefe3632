"""SQIsign as its users meet it. The curves of a verification are `isokat.curves.sqisign`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from isokat import _sage
from isokat.backends import choose
from isokat.backends.line import Line, quadratic_line
from isokat.backends.theta import outcome
from isokat.base.errors import InvalidKeyError, RefusedError, SageMissingError
from isokat.base.pickling import rebuilt
from isokat.base.randomness import Seed, Stream
from isokat.fields.encoding import Pair
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.inputs import read_bytes, read_triples
from isokat.protocols.signatures import InvalidSignatureError, read_message
from isokat.protocols.sqisign import format
from isokat.protocols.sqisign.backend import Claim, ReadableVerifier, Verifier
from isokat.protocols.sqisign.backend_native import NativeVerifier
from isokat.protocols.sqisign.signer import Key, TestSigner

_SECRET_HEADER = b"isokat\x01"
_SEED_BYTES = 32


class SQIsign:
    """SQIsign 3.0 on one set. Keys and signatures are bytes, and text is signed as UTF-8.

    `keygen` and `sign` need Sage, and make test vectors. Their signatures are valid, but they do
    not reproduce the official records, and leak the secret. Nothing here protects real secrets.

    >>> sqisign = SQIsign("sqisign-toy")
    >>> secret, public = sqisign.keygen(seed="alice")
    >>> signature = sqisign.sign(secret, b"hello", seed="once")
    >>> sqisign.verify_many([(public, b"hello", signature), (public, b"jello", signature)])
    [True, False]
    """

    def __init__(self, parameters: SetLike, *, backend: str = "native") -> None:
        self.parameters, self.backend = lookup(parameters, SqisignParameters), backend
        native: Callable[[SqisignParameters], Verifier] = NativeVerifier
        self.verifier = choose(backend, native=native, reference=ReadableVerifier)(self.parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuilt(self)

    def __repr__(self) -> str:
        return f"SQIsign({self.parameters.name!r}, backend={self.backend!r})"

    @cached_property
    def line(self) -> Line[Pair]:
        """The field and the x-line.

        :meta private:
        """
        return quadratic_line(self.parameters.p, self.backend)

    @cached_property
    def signer(self) -> TestSigner:
        """The steps of signing.

        :meta private:
        """
        if not _sage.is_installed():
            raise SageMissingError(
                "new SQIsign keys and signatures need Sage, though the stored cases do not: "
                + _sage.HOW_TO_GET_IT
            )
        return TestSigner(self.parameters, self.backend, self.verifier)

    def keygen(self, seed: Seed | None = None) -> tuple[bytes, bytes]:
        """Return a secret, in isokat's own format, and its public key."""
        secret = _SECRET_HEADER + Stream.seeded(seed, "sqisign secret").take(_SEED_BYTES)
        return secret, self.public_key(secret)

    def public_key(self, secret: bytes) -> bytes:
        """Return the public key of a secret from `keygen`."""
        return self._key(secret).public

    def sign(self, secret: bytes, message: bytes | str, seed: Seed | None = None) -> bytes:
        """Return the signature that the key, the message and the seed determine."""
        key, message = self._key(secret), read_message(message)
        stream = Stream.seeded(seed, "sqisign signature", key.public, message)
        return format.pack(self.parameters, self.signer.sign(key, message, stream))[1]

    def verify(self, public: bytes, message: bytes | str, signature: bytes) -> bool:
        """Tell whether a signature is valid; `require_valid` says why not."""
        return self._faults([(public, message, signature)]) == [None]

    def verify_many(self, triples: Iterable[tuple[bytes, bytes | str, bytes]]) -> list[bool]:
        """Return `verify(public, message, signature)` for each; a batch can be faster."""
        return [fault is None for fault in self._faults(read_triples(triples))]

    def require_valid(self, public: bytes, message: bytes | str, signature: bytes) -> None:
        """Raise `InvalidSignatureError` unless `verify`. It begins with the rule that failed."""
        [fault] = self._faults([(public, message, signature)])
        if fault:
            raise InvalidSignatureError(str(fault))

    def _faults(self, triples: Sequence[Sequence[Any]]) -> list[RefusedError | None]:
        read = [
            (
                read_bytes(public, "a public key"),
                read_message(message),
                read_bytes(signature, "a signature"),
            )
            for public, message, signature in triples
        ]
        claims = [outcome(format.decode, self.parameters, key, sig) for key, _, sig in read]
        curves = iter(self.verifier.commitments([x for x in claims if isinstance(x, Claim)]))
        faults: list[RefusedError | None] = []
        for (public, message, _), claim in zip(read, claims, strict=True):
            if isinstance(claim, RefusedError):
                faults.append(claim)
            elif isinstance(A_com := next(curves), RefusedError):
                faults.append(A_com)
            elif format.challenge(self.parameters, public, A_com, message) != claim.c:
                faults.append(
                    RefusedError("R13: c is not the hash of the key, A_com and the message")
                )
            else:
                faults.append(None)
        return faults

    def _key(self, secret: bytes) -> Key:
        data = read_bytes(secret, "the secret")
        if not data.startswith(_SECRET_HEADER) or len(data) != len(_SECRET_HEADER) + _SEED_BYTES:
            raise InvalidKeyError(
                "not a secret of isokat's `keygen`"
                + (format.version_remark(secret=len(data)) or "; official secrets cannot be used")
            )
        return self.signer.key_from(data)
