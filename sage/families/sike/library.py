"""NIST's KEM interface, for `--library`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from isokat.base.randomness import Stream
from isokat.kat.crosscheck.library.binding import Binding, CallError, InexpressibleError
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial
from isokat.kat.format import Vector
from isokat.kat.library.calling import Call, Function, Returned
from isokat.kat.library.interface import Bound, Interface, Role, Specimen, in_any_order
from isokat.kat.table import Values
from isokat.kat.transcoding import computed_test
from isokat.kat.wire import Json
from isokat.parameters.families.sike_compressed import SikeCompressedParameters
from isokat.protocols.drbg import SEED_BYTES
from isokat.protocols.sike.scheme import SIKE, masked

ROUND_TRIPS = 16

_GROUP = "round trips"
_OUTPUTS = {"keygen": ("pk", "sk"), "encapsulate": ("ct", "ss"), "decapsulate": ("ss",)}
_INPUTS = {"keygen": (), "encapsulate": ("pk",), "decapsulate": ("ct", "sk")}
# Below this, two honest draws may be equal.
_UNIQUE_BYTES = 10
# A byte with seven random bits is the same in so many draws with probability 2^-77.
_DRAWS_FOR_A_FIXED_BYTE = 12


def names_the_prime(words: str, p: int) -> bool | None:
    """Tell whether a name has the size of p, or that of another of SIKE's primes."""
    sizes = re.findall(r"(?<!\d)(?:434|503|610|751|964)(?!\d)", words)
    return str(p.bit_length()) in sizes if sizes else None


def _role(op: str, words: str, *in_place: tuple[str, str]) -> Role:
    return Role(op, words, in_any_order(*_OUTPUTS[op], *_INPUTS[op]), in_place=in_place)


class KemInterface(Interface):
    """A name states its set by the size of p, and by the word compressed."""

    scheme: SIKE

    usual_names = "crypto_kem_keypair, crypto_kem_enc or crypto_kem_dec"
    standard_words = "crypto_kem|oqs_kem"
    own_words = "kem|sike[a-z]*|(en|de)cap[a-z]*"
    other_words = "sign?"
    roles = {
        "keygen": _role("keygen", "key_?pair|key_?gen"),
        "encapsulate": _role("encapsulate", "encapsulate|encaps?|enc"),
        "decapsulate": _role("decapsulate", "decapsulate|decaps?|dec", ("ss", "ct")),
    }

    @property
    def _is_compressed(self) -> bool:
        return isinstance(self.scheme.parameters, SikeCompressedParameters)

    def is_for_set(self, words: str) -> bool | None:
        has_size = names_the_prime(words, self.scheme.parameters.p)
        says_compressed = bool(re.search("(?<!un)comp(r|ress|ressed)?(?![a-z])", words))
        if has_size is None and not says_compressed:
            return None
        return has_size is not False and says_compressed == self._is_compressed

    def call(self, op: str, inputs: Values, chosen: bytes = b"") -> Call:
        """Return the call of an operation, whose randomness begins with `chosen`."""
        outputs = {name: self.scheme.parameters.lengths[name] for name in _OUTPUTS[op]}
        return Call({name: inputs[name] for name in _INPUTS[op]}, outputs, chosen=chosen)

    def secret_parts(self, sk: bytes) -> tuple[bytes, bytes]:
        """Return s and the scalar."""
        sike = self.scheme.parameters
        return sk[: sike.message_bytes], sk[sike.message_bytes :][: sike.key_bytes]

    def key_pair(self, sk: bytes) -> Mapping[str, bytes]:
        """Return the keys that begin as sk does. A scalar beyond the mask still names a kernel."""
        (s, scalar), steps = self.secret_parts(sk), self.scheme.steps
        n = int.from_bytes(scalar, "little") % self.scheme.parameters.side(steps.static_side).order
        n = steps.static_scalar(n) if self._is_compressed else n
        [pk], [ending] = steps.static_keys([n]), steps.key_endings([n])
        return {"pk": pk, "sk": s + scalar + pk + ending}

    def _opens(self, sk: bytes, returned: Returned) -> bool:
        return self.scheme.decapsulate(sk, returned.outputs["ct"]) == returned.outputs["ss"]

    @cached_property
    def _samples(self) -> Mapping[str, list[Specimen]]:
        sike, stream = self.scheme, Stream("probe")
        keygen = Specimen(
            self.call("keygen", {}), lambda x: x.outputs == self.key_pair(x.outputs["sk"])
        )
        samples = {"keygen": [keygen], "encapsulate": [], "decapsulate": []}
        for pk, sk in sike.keygens(stream.take(SEED_BYTES) for _ in range(2)):
            ct, ss = sike.encapsulate(pk, stream.take(sike.parameters.message_bytes))
            call = partial(self.call, inputs={"pk": pk, "sk": sk, "ct": ct})
            samples["encapsulate"].append(Specimen(call("encapsulate"), partial(self._opens, sk)))
            samples["decapsulate"].append(Specimen.giving(call("decapsulate"), ss=ss))
        return samples

    def samples(self, function: Function, bound: Bound) -> Sequence[Specimen]:
        return self._samples[function.role]


class _Draws:
    """The values that a function drew for one purpose. A scalar's last byte may be masked away."""

    def __init__(self, first: bytes) -> None:
        self._first, self._seen = first, set[bytes]()
        self._unchanged = set(range(len(first) - 1))

    def flaw(self, name: str, value: bytes) -> str | None:
        """Take in a value, and say how it shows that the draws are not random."""
        if len(value) >= _UNIQUE_BYTES and value in self._seen:
            return f"it used the same {name} before"
        self._seen.add(value)
        self._unchanged = {k for k in self._unchanged if value[k] == self._first[k]}
        if self._unchanged and len(self._seen) >= _DRAWS_FOR_A_FIXED_BYTE:
            return f"byte {min(self._unchanged)} of {name} is the same in {len(self._seen)} draws"
        return None


class KemBinding(Binding):
    """Compares exact bytes where the library draws from us, and else recovers what it drew."""

    scheme: SIKE
    calls: KemInterface

    interface = KemInterface

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._our_keys: dict[bytes, bytes] = {}
        self._draws: dict[tuple[Function, str], _Draws] = {}

    def hello(self, declare: Mapping[str, Any]) -> Json:
        """The specification's encapsulation takes the public key on trust."""
        return {"validates": False}

    def own_vectors(self, seed: str | None, count: int | None) -> Iterator[tuple[str, Vector]]:
        """Yield cases whose secret key we know, so that a ciphertext can be opened."""
        sike, stream = self.scheme, Stream(_GROUP, seed or "")
        for number in range(1, ROUND_TRIPS + (count or 0) + 1):
            key_seed, m = stream.take(SEED_BYTES), stream.take(sike.parameters.message_bytes)
            pk, sk = sike.keygen(key_seed)
            self._our_keys[pk] = sk
            for op, inputs in (
                ("keygen", {"seed": key_seed}),
                ("encapsulate", {"pk": pk, "m": m}),
                ("decapsulate", {"sk": sk, "ct": sike.encapsulate(pk, m).ct}),
            ):
                test = computed_test(sike, self.rules.table.operation(op), "random keys", inputs)
                yield f"{op}-trip-{number}", Vector({"op": op, "comment": _GROUP}, test)

    def obstacle(self, trial: Trial) -> Outcome | None:
        lengths = self.scheme.parameters.lengths
        return self.unless_sized(trial, lengths | {"m": lengths["ss"], "seed": SEED_BYTES})

    def _run(self, trial: Trial) -> Returned:
        """Give it the bytes of the case, but let a round trip try its own `randombytes`."""
        function, inputs = self.function, trial.plain or {}
        drawn = self.rules.request_members(trial).get("drawn", ())
        chosen = [inputs["m"]] if "m" in inputs else [bytes.fromhex(data) for data in drawn]
        if trial.group == _GROUP and function.host.has_randombytes:
            chosen = []
        returned = self.succeed(function, self.calls.call(trial.op, inputs, b"".join(chosen)))
        due = [len(data) for data in chosen]
        if due and returned.draws and returned.draws[: len(due) + 1] != due:
            self.remark(
                f"{function.name} draws {returned.draws} bytes, where the specification draws "
                f"{due}. It got those bytes in order, but will not reproduce NIST's files."
            )
        return returned if chosen else returned._replace(draws=())

    def answer(self, trial: Trial) -> Json:
        return _reply(self._run(trial).outputs)

    def examine(self, trial: Trial) -> Observation:
        if trial.op == "decapsulate" and trial.group == _GROUP:
            trial = self._with_its_own_key(trial)
        if trial.op == "decapsulate" or not trial.valid:
            return super().examine(trial)
        returned = self._run(trial)
        if returned.draws:
            return self.judged(trial, _reply(returned.outputs))
        if trial.group != _GROUP:
            raise InexpressibleError  # it did not draw the bytes of the case
        self.remark("It has its own randomness, so what it draws is recovered from its outputs.")
        if trial.op == "keygen":
            return self._examine_keys(trial, returned)
        return self._examine_ciphertext(trial, returned)

    def _with_its_own_key(self, trial: Trial) -> Trial:
        """Encapsulate to a key of the library's, unless it has no sound `keygen`."""
        for keygen in self.bound.beside(self.function, "keygen")[:1]:
            with suppress(CallError):
                made = keygen.example and self.succeed(keygen, self.calls.call("keygen", {}))
                if made and (keys := made.outputs) == self.calls.key_pair(keys["sk"]):
                    m = Stream(_GROUP, trial.name).take(self.scheme.parameters.message_bytes)
                    ct, ss = self.scheme.encapsulate(keys["pk"], m)
                    inputs = {"sk": keys["sk"], "ct": ct}
                    written = trial.operation.write_input(inputs)
                    return replace(trial, input=written, expected=_reply({"ss": ss}), plain=inputs)
        return trial

    def _examine_keys(self, trial: Trial, returned: Returned) -> Observation:
        sk = returned.outputs["sk"]
        drawn = dict(zip(("s", "scalar"), self.calls.secret_parts(sk), strict=True))
        due = replace(trial, expected=_reply(self.calls.key_pair(sk)), plain=None)
        return self._verdict(due, returned, drawn, "compared with the keys of the scalar in its sk")

    def _examine_ciphertext(self, trial: Trial, returned: Returned) -> Observation:
        pk, ct = bytes.fromhex(trial.input["pk"]), returned.outputs["ct"]
        s, scalar = self.calls.secret_parts(self._our_keys[pk])
        steps, n = self.scheme.steps, int.from_bytes(scalar, "little")
        [c0] = steps.receive([ct[: -len(s)]])
        if not c0 or not (j := steps.receiver_js([(n, c0)])[0]):
            return Observation(
                trial, _reply(returned.outputs), Outcome.FAILED, "its ct does not decrypt"
            )
        inputs = {"pk": pk, "m": masked(ct[-len(s) :], j)}
        due = self.computed(trial.name, trial.group, trial.op, trial.comment, inputs) or trial
        return self._verdict(due, returned, {"m": inputs["m"]}, "m is what its ct decrypts to")

    def _verdict(
        self, trial: Trial, returned: Returned, drawn: Mapping[str, bytes], how: str
    ) -> Observation:
        reply = _reply(returned.outputs)
        if self.judged(trial, reply).outcome is not Outcome.PASSED:
            return Observation(trial, reply, Outcome.FAILED, how)
        for name, value in drawn.items():
            draws = self._draws.setdefault((self.function, name), _Draws(value))
            if flaw := draws.flaw(name, value):
                return Observation(trial, reply, Outcome.FAILED, flaw)
        return Observation(trial, reply, Outcome.PASSED)


def _reply(outputs: Values) -> Json:
    return {"output": {name: data.hex() for name, data in outputs.items()}}
