"""NIST's signature interface, and detached signatures with their arguments in any order.

A signed message `sm` is the signature, and then the message.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from isokat.base.byte_strings import flipped
from isokat.kat.forgeries import stored_signatures
from isokat.kat.library.calling import Call, Convention, Function, Returned, Success
from isokat.kat.library.interface import Bound, Interface, Role, Specimen, in_any_order
from isokat.kat.library.names import words_of
from isokat.kat.library.probing import fills

SECRET_ROOM = 2**16
"""The room for a secret key beyond the set's own size, since its format may be the library's."""

_KEY_SLACK = 8
_MESSAGES = (b"a first message", b"and the second, a longer one")


class Sizes(NamedTuple):
    """The bytes of a public key, of a secret key in the set's own format, and of a signature.

    Unless that `is_exact`, it is the longest.
    """

    public: int
    secret: int | None
    signature: int
    is_exact: bool


class Signed(NamedTuple):
    """The inputs of a verifier."""

    public: bytes
    message: bytes
    signature: bytes


def _changed(data: bytes) -> bytes:
    return flipped(data, len(data) // 2 * 8)


def _with_context(orders: Sequence[str]) -> list[str]:
    return [
        order.replace(" pk", " ctx ctxlen pk").replace(" sk", " ctx ctxlen sk") for order in orders
    ]


_ATTACHED, _DETACHED = "sm smlen m mlen sk", in_any_order("sig siglen", "m mlen", "sk")
_OPEN = in_any_order("m mlen", "sm smlen", "pk")
_VERIFY = in_any_order("sig siglen", "m mlen", "pk")


class SignatureInterface(Interface):
    """Secret keys come from the library's own `keypair`, in whatever format."""

    scheme: Any

    usual_names = "crypto_sign_keypair, crypto_sign or crypto_sign_open"
    standard_words = "crypto_sign|oqs_sig"
    other_words = "kem"
    open_ended = ("sk",)
    roles = {
        "keypair": Role("keygen", "key_?pair|key_?gen", in_any_order("pk", "sk")),
        "open": Role(
            "verify",
            "open",
            [*_OPEN, *_with_context(_OPEN[:1])],
            (Success.ZERO, Success.ONE),
            [("m", "sm")],
        ),
        "verify": Role(
            "verify",
            "verify",
            [*_VERIFY, *_with_context(_VERIFY[:3:2]), *in_any_order("sig", "m mlen", "pk")],
            (Success.ZERO, Success.ONE),
        ),
        "sign": Role(
            "sign",
            "signature|sign",
            [
                _ATTACHED,
                *_DETACHED,
                *_with_context([_ATTACHED, _DETACHED[0]]),
                *in_any_order("sig", "m mlen", "sk"),
            ],
            in_place=[("sm", "m")],
        ),
    }

    @cached_property
    def sizes(self) -> Sizes:
        """The set's sizes."""
        raise NotImplementedError

    def is_fixed(self, words: str) -> bool:
        """Only NIST's three functions: the detached ones differ from project to project."""
        is_nists = re.search("crypto_sign(?!.*(signature|verify|detached))", words)
        return bool(is_nists) and super().is_fixed(words)

    def conventions(self, role: str, words: str, bound: Bound) -> Iterator[Convention]:
        for convention in super().conventions(role, words, bound):
            names = convention.arguments
            if self.sizes.is_exact or "siglen" in names or "sig" not in names:
                yield convention

    def keypair_call(self) -> Call:
        """Return the call that makes keys."""
        return Call({}, {"pk": self.sizes.public, "sk": (self.sizes.secret or 0) + SECRET_ROOM})

    def secret_of(self, keys: Returned) -> bytes:
        """Return a secret to sign with: all its room, unless it has the size of the set's own."""
        size, secret = self.sizes.secret, keys.outputs["sk"]
        return secret[:size] if size and fills(keys, "sk", size) else secret

    def sign_call(self, secret: bytes, message: bytes) -> Call:
        """Return the call that signs."""
        room = self.sizes.signature
        return Call({"m": message, "sk": secret}, {"sig": room, "sm": room + len(message)})

    def signature_of(self, returned: Returned, message: bytes) -> bytes | None:
        """Return a signer's signature, or None if its `sm` does not end with the message."""
        if "sig" in returned.outputs:
            return returned.outputs["sig"]
        sm = returned.outputs["sm"]
        return sm[: len(sm) - len(message)] if sm.endswith(message) else None

    def verify_call(self, role: str, signed: Signed) -> Call:
        """Return the call that verifies, or opens."""
        public, message, signature = signed
        if role == "verify":
            return Call({"sig": signature, "m": message, "pk": public}, {})
        sm = signature + message
        return Call({"pk": public, "sm": sm}, {"m": len(sm)})

    @cached_property
    def _signed(self) -> list[Signed]:
        """Two valid signatures with messages, as ordinary and as unlike as the stored ones are."""
        cases = sorted(stored_signatures(self.scheme.parameters), key=lambda case: len(case.flags))
        stored = (Signed(**case.inputs) for case in cases)
        if found := [signed for signed in stored if signed.message][:2]:
            return found
        secret, public = self.scheme.keygen("probe")
        return [Signed(public, m, self.scheme.sign(secret, m, "probe")) for m in _MESSAGES]

    def _verifying(self, role: str, signed: Signed) -> Specimen:
        public, m, sig = signed
        forged = (Signed(public, _changed(m), sig), Signed(public, m, _changed(sig)))
        return Specimen(
            self.verify_call(role, signed),
            lambda returned: returned.outputs.get("m", signed.message) == signed.message,
            [self.verify_call(role, forgery) for forgery in forged],
        )

    def _signing(self, keys: Returned, message: bytes) -> Specimen:
        def is_right(returned: Returned) -> bool:
            signature = self.signature_of(returned, message)
            fits = all(len(returned.outputs[name]) == n for name, n in returned.lengths.items())
            public = keys.outputs["pk"]
            return bool(fits and signature and self.scheme.verify(public, message, signature))

        return Specimen(self.sign_call(self.secret_of(keys), message), is_right)

    def _are_keys(self, signers: Sequence[Function], keys: Returned) -> bool:
        """Judge by the size, and once a sound signer is known, by a signature."""
        if abs(keys.written["pk"] - self.sizes.public) > _KEY_SLACK or not keys.written["sk"]:
            return False
        sample = self._signing(keys, _MESSAGES[0])
        answers = (signer.attempt(sample.call) for signer in signers[:1])
        return all(returned and sample.is_right(returned) for returned in answers)

    def samples(self, function: Function, bound: Bound) -> Sequence[Specimen]:
        if function.role == "keypair":
            signers = [signer for signer in bound.beside(function, "sign") if signer.example]
            return [Specimen(self.keypair_call(), partial(self._are_keys, signers))]
        if function.role != "sign":
            return [self._verifying(function.role, signed) for signed in self._signed]
        for keypair in bound.beside(function, "keypair"):
            if keys := keypair.example or keypair.attempt(self.keypair_call()):
                return [self._signing(keys, message) for message in _MESSAGES]
        return []

    def review(self, bound: Bound) -> None:
        for function in bound.with_role("verify"):
            # An argument that comes last and is ignored cannot be told from none.
            convention = function.convention
            shorter = convention._replace(order=convention.order.removesuffix(" siglen"))
            usual = next(self.conventions("verify", words_of(function.symbol), bound))
            if function.example and self.sizes.is_exact and convention not in (shorter, usual):
                call = self.verify_call("verify", self._signed[0])
                if (x := replace(function, convention=shorter).attempt(call)) and x.succeeded:
                    function.convention = shorter
                    doubt = f"{function.name} ignores the signature's length, unless it takes none"
                    bound.unchecked.append(("verify", doubt))
                function.host.close()
