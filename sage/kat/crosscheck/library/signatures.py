"""Our signatures go to a library's verifiers, and its own signatures to our verifier."""

from collections.abc import Iterator
from typing import Any, cast

from isokat.base.errors import RefusedError
from isokat.kat.crosscheck.library.binding import Binding, CallError, InexpressibleError
from isokat.kat.crosscheck.round_trips import GROUP as ROUND_TRIPS
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.signer_tests import SEED_BITS
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial
from isokat.kat.flags import OFFICIAL_BYTES
from isokat.kat.library.calling import Function, Returned
from isokat.kat.library.probing import fills
from isokat.kat.library.signatures import SignatureInterface, Signed
from isokat.kat.wire import Json


class SignatureBinding(Binding):
    """Each signer is checked with a `keypair`, and each `keypair` with a signer if there is one."""

    scheme: Any
    calls: SignatureInterface

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._keypair: Function
        self._signer: Function | None = None
        self._is_alone = False
        self._secret = self._public = b""

    def _pairs(self) -> Iterator[tuple[Function, Function | None]]:
        bound = self.bound
        pairs = [(bound.beside(x, "keypair")[0], x) for x in bound.with_role("sign")]
        yield from pairs
        for keypair in bound.with_role("keypair"):
            if all(keypair is not other for other, _ in pairs):
                yield keypair, next(iter(bound.beside(keypair, "sign")), None)

    def signers(self) -> Iterator[Session]:
        for self._keypair, self._signer in self._pairs():  # noqa: B020
            self._is_alone = self._signer is None
            if self._is_alone and not self.rules.signs_in_its_own_way:
                why = f"no function signs with the secret keys of {self._keypair.name}"
                self.bound.unchecked.append(("keygen", why))
            yield self

    def has_round_trips(self) -> bool:
        return True

    def offers(self, op: str) -> bool:
        return super().offers(op) and not (op == "sign" and self._is_alone)

    def obstacle(self, trial: Trial) -> Outcome | None:
        """Only official bytes follow from the randomness that a library draws."""
        if OFFICIAL_BYTES in trial.flags:
            return None
        size = self.calls.sizes.public
        fits = trial.op == "verify" and len(trial.input["public"]) == 2 * size
        return None if fits else Outcome.INEXPRESSIBLE

    def answer(self, trial: Trial) -> Json:
        if trial.op == "verify":
            signed = Signed(*(bytes.fromhex(trial.input[name]) for name in Signed._fields))
            return {"output": {"valid": self._verify(signed)}}
        self.start(trial)
        given, is_stored = trial.operation.read_input(trial.input), OFFICIAL_BYTES in trial.flags
        chosen = given["seed"] if is_stored or trial.name == SEED_BITS else b""
        if trial.op == "keygen":
            keypair = self.function if is_stored else self._keypair
            return self._make_keys(keypair, chosen, is_judged=trial.group == ROUND_TRIPS)
        if is_stored:
            signature = self._sign(self.function, given["secret"], given["message"], chosen)
        else:
            signature = self._sign_with_own_key(given["message"])
        return {"output": {"signature": signature.hex()}}

    def observe(self, trial: Trial) -> Observation:
        """Round trips confirm a signer, whether or not it gives the official bytes."""
        observation = super().observe(trial)
        if OFFICIAL_BYTES in trial.flags:
            for function in self.bound.with_role("keypair", "sign"):
                self._is_confirmed.pop(function, None)
        return observation

    def _verify(self, signed: Signed) -> bool:
        function, (public, message, signature) = self.function, signed
        has_length = {"siglen", "smlen"} & {*function.convention.arguments}
        if not has_length and len(signature) != self.calls.sizes.signature:
            raise InexpressibleError
        returned = self.call(function, self.calls.verify_call(function.role, signed))
        if not returned.succeeded or function.role == "verify":
            return returned.succeeded
        found, sm = returned.outputs["m"], signature + message
        if (found, returned.lengths["m"]) == (message, len(message)):
            self._note_excess(function, returned)
            return True
        if self.scheme.verify(*signed):
            raise CallError(Outcome.GARBLED, f"{function.name} gives a wrong m or mlen")
        if sm.endswith(found) and self.scheme.verify(public, found, sm[: len(sm) - len(found)]):
            raise InexpressibleError  # sm is valid when it is split elsewhere
        return True

    def _note_excess(self, function: Function, returned: Returned) -> None:
        for name, size in returned.lengths.items():
            if returned.written[name] > size:
                room = "though within the room that the interface promises"
                self.remark(
                    f"{function.name} writes {name} beyond the length that it gives, {room}."
                )

    def flaw_of_keys(self, public: bytes, secret: bytes) -> str | None:
        """Say what is wrong with a key pair, if it is something that a signature may not show."""
        return None

    def _make_keys(self, keypair: Function, chosen: bytes, is_judged: bool) -> Json:
        """Reply with the keys as far as they were written, and keep the secret to sign with."""
        sizes = self.calls.sizes
        keys = self.succeed(keypair, self.calls.keypair_call()._replace(chosen=chosen))
        self._secret, self._public = self.calls.secret_of(keys), keys.outputs["pk"]
        public, secret = (
            keys.outputs[name][: size if size and fills(keys, name, size) else keys.written[name]]
            for name, size in (("pk", sizes.public), ("sk", sizes.secret))
        )
        if sizes.secret and len(secret) > sizes.secret:
            self.remark(
                f"{keypair.name} writes more of sk than the usual {sizes.secret} bytes. That is an "
                "overrun, unless its secret keys have a longer format of their own."
            )
        if is_judged and (flaw := self.flaw_of_keys(public, secret)):
            raise CallError("error", f"{keypair.name}: {flaw}")
        if is_judged and self._signer and not self.rules.signs_in_its_own_way:
            signature = self._sign_with_own_key(b"")  # which judges the keys
            self._require_valid(b"", signature, f"signs wrongly with a key of {keypair.name}")
        return {"output": {"public": public.hex(), "secret": secret.hex()}}

    def _require_valid(self, message: bytes, signature: bytes, what: str) -> None:
        try:
            self.scheme.require_valid(self._public, message, signature)
        except RefusedError as error:
            name = cast(Function, self._signer).name
            raise CallError("error", f"{name} {what}: {error}") from None

    def _sign_with_own_key(self, message: bytes) -> bytes:
        signature = self._sign(cast(Function, self._signer), self._secret, message)
        if len(self.bound.with_role("sign")) > 1 and len(signature) == self.calls.sizes.signature:
            self._require_valid(message, signature, "gives a signature that is not valid")
        return signature

    def _sign(self, signer: Function, secret: bytes, message: bytes, chosen: bytes = b"") -> bytes:
        call = self.calls.sign_call(secret, message)._replace(chosen=chosen)
        returned = self.succeed(signer, call)
        for name, size in returned.lengths.items():
            if size > call.outputs[name]:
                claim = f"gives {name} the length {size}, where {call.outputs[name]} is the most"
                raise CallError(Outcome.GARBLED, f"{signer.name} {claim}")
        self._note_excess(signer, returned)
        if (signature := self.calls.signature_of(returned, message)) is None:
            raise CallError("error", f"the sm of {signer.name} does not end with the message")
        return signature
