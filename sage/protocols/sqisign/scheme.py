"""SQIsign's verification, on the curves of `isokat.curves.sqisign`, and the class for users."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from isokat import _sage
from isokat.backends import choose
from isokat.backends.line import Line, quadratic_line
from isokat.backends.together import Runner, alone, together
from isokat.base.errors import InvalidKeyError, SageMissingError, accepts, outcome
from isokat.base.randomness import Seed, Stream
from isokat.fields.encoding import Pair
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.inputs import read_bytes, read_triples
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.signatures import InvalidSignatureError, read_message
from isokat.protocols.sqisign.backend import ReadableVerifier, Verifier
from isokat.protocols.sqisign.backend_native import NativeVerifier
from isokat.protocols.sqisign.format import challenge, decode, pack, version_remark
from isokat.protocols.sqisign.rules import numbered_rules
from isokat.protocols.sqisign.signer import SigningKey, TestSigner

_SECRET_HEADER = b"isokat\x01"
_SEED_BYTES = 32


@numbered_rules()
def verify(run: Runner, steps: Verifier, public: bytes, message: bytes, signature: bytes) -> None:
    """Refuse a signature by the first rule that it breaks. `together` batches the two steps."""
    A_pk, hint_pk, A_aux, M, c, hint_aux, hint_chl = decode(steps.parameters, public, signature)
    A_chl = run(steps.challenge_curves, (A_pk, hint_pk, c))
    A_com = run(steps.commitment_curves, (A_chl, hint_chl, A_aux, hint_aux, tuple(M)))
    if c != challenge(steps.parameters, public, A_com, message):
        raise InvalidSignatureError("R13: c is not the hash of the key, A_com and the message")


def _read(public: Any, message: Any, signature: Any) -> tuple[bytes, bytes, bytes]:
    key = read_bytes(public, "a public key")
    return key, read_message(message), read_bytes(signature, "a signature")


class SQIsign(SchemeBase):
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
        self.verifier = choose(backend, native=NativeVerifier, reference=ReadableVerifier)(
            self.parameters
        )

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
        return pack(self.parameters, self.signer.sign(key, message, stream))[1]

    def verify(self, public: bytes, message: bytes | str, signature: bytes) -> bool:
        """Tell whether a signature is valid; `require_valid` says why not."""
        return accepts(verify, alone, self.verifier, *_read(public, message, signature))

    def verify_many(self, triples: Iterable[tuple[bytes, bytes | str, bytes]]) -> list[bool]:
        """Return `verify(public, message, signature)` for each; a batch can be faster."""
        inputs = [(self.verifier, *_read(*triple)) for triple in read_triples(triples)]
        return together(partial(accepts, verify), inputs)

    def require_valid(self, public: bytes, message: bytes | str, signature: bytes) -> None:
        """Raise `InvalidSignatureError` unless `verify`. It begins with the rule that failed."""
        if refusal := outcome(verify, alone, self.verifier, *_read(public, message, signature)):
            raise InvalidSignatureError(str(refusal))

    def _key(self, secret: bytes) -> SigningKey:
        data = read_bytes(secret, "the secret")
        if not data.startswith(_SECRET_HEADER) or len(data) != len(_SECRET_HEADER) + _SEED_BYTES:
            raise InvalidKeyError(
                "not a secret of isokat's `keygen`"
                + (version_remark(secret=len(data)) or "; official secrets cannot be used")
            )
        return self.signer.key_from(data)
