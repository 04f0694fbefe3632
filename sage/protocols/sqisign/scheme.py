"""SQIsign's verification, on the curves of `isokat.curves.sqisign`, and the class for users."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from isokat.backends import choose
from isokat.backends.line import Line, quadratic_line
from isokat.backends.together import Runner, alone, together
from isokat.base.byte_strings import cut
from isokat.base.errors import RefusedError, accepts, outcome
from isokat.base.notes import Note, unnoted
from isokat.base.randomness import Seed, Stream
from isokat.deuring.norm_equations import NoSolutionError
from isokat.fields.encoding import Pair
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.inputs import read_bytes, read_triples
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.signatures import InvalidSignatureError, read_message
from isokat.protocols.sqisign.backend import ReadableVerifier, Verifier
from isokat.protocols.sqisign.backend_native import NativeVerifier
from isokat.protocols.sqisign.format import (
    SigningKey,
    challenge,
    decode,
    decode_secret,
    pack,
    pack_secret,
)
from isokat.protocols.sqisign.old_secrets import is_old, old_ideal
from isokat.protocols.sqisign.rules import numbered_rules
from isokat.protocols.sqisign.sampling import ROOT_BYTES
from isokat.protocols.sqisign.signer import OfficialSigner

# One root in a hundred fails on the toy set, and next to none at full size.
_MAX_ROOTS = 32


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


def _roots(seed: Any, *labels: Seed) -> list[bytes]:
    """Return the one root that 48 bytes are, or those to which any other seed is expanded."""
    seed = bytes(seed) if isinstance(seed, bytearray | memoryview) else seed
    if isinstance(seed, bytes) and len(seed) == ROOT_BYTES:
        return [seed]
    return cut(Stream.seeded(seed, *labels).take(_MAX_ROOTS * ROOT_BYTES), ROOT_BYTES)


class SQIsign(SchemeBase):
    """SQIsign 3.0 on one set. Keys and signatures are bytes, and text is signed as UTF-8.

    A seed of 48 bytes is the root that the official algorithm draws, and gives the official bytes.
    Two messages that are signed with one root give the key away. Any other seed is expanded, in
    `sign` with the secret and the message. Nothing here protects real secrets.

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
    def signer(self) -> OfficialSigner:
        """The steps of signing.

        :meta private:
        """
        return OfficialSigner(self.verifier, self.backend)

    def keygen(self, seed: Seed | None = None, *, note: Note = unnoted) -> tuple[bytes, bytes]:
        """Return a secret and its public key, in the official format."""
        key = self.signer.keygen(_roots(seed, "sqisign key")[0], note=note)
        return pack_secret(self.parameters, key), key.public

    def public_key(self, secret: bytes) -> bytes:
        """Return the public key of a secret."""
        return self._key(secret).public

    def official_secret(self, secret: bytes) -> bytes:
        """Return a secret of isokat 0.1.0 in the official format, for the same key."""
        return pack_secret(self.parameters, self._key(secret))

    def sign(
        self, secret: bytes, message: bytes | str, seed: Seed | None = None, *, note: Note = unnoted
    ) -> bytes:
        """Return the signature that the key, the message and the seed determine.

        The algorithm may fail on a root. That is a `RefusedError` if the seed is the root, and
        otherwise another root is drawn.
        """
        key, message = self._key(secret), read_message(message)
        for root in _roots(seed, "sqisign signature", pack_secret(self.parameters, key), message):
            try:
                return pack(self.parameters, self.signer.sign(key, message, root, note=note))[1]
            except NoSolutionError as error:
                cause = str(error)
        raise RefusedError(
            f"signing fails with this root, as SQIsign allows: {cause}; take another"
        )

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
        if not is_old(data):
            return decode_secret(self.parameters, data)
        stream = Stream("sqisign key", self.parameters.name, data)
        I_sk = old_ideal(self.parameters.p, stream)
        return self.signer.key(I_sk, self.signer.start.isogeny(I_sk, stream.between))
