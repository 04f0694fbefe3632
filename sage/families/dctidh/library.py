"""The authors' keygen(pk, sk) and derive(ss, pk, sk), in our bytes, for `--library`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from isokat.base.errors import RefusedError
from isokat.curves.dctidh_layout import Choice
from isokat.kat.crosscheck.library.binding import Binding, InexpressibleError
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial
from isokat.kat.format import Vector
from isokat.kat.library.calling import Call, Function, Returned, Success
from isokat.kat.library.interface import Bound, Interface, Role, Specimen, in_any_order
from isokat.kat.transcoding import computed_test
from isokat.kat.wire import Json
from isokat.parameters.families.dctidh import SEED_BYTES
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.keys import decode_secret, encode_public, encode_secret

ROUND_TRIPS = 3

_GROUP = "round trips"
_PRIMES = re.compile(r"(?<!\d)(?:226|205|194|188)(?!\d)")
# With fewer slots, two honest keys may be equal.
_SLOTS_OF_A_UNIQUE_KEY = 32


class DctidhInterface(Interface):
    """A name states its set by the number of primes, as CTIDH2047m1l226 does."""

    scheme: DCTIDH

    usual_names = "keygen or derive"
    own_words = "[a-z]*c[st]idh"
    other_words = "priv[a-z]*"
    roles = {
        "keygen": Role("public_key", "key_?gen|key_?pair", in_any_order("pk", "sk")),
        "derive": Role(
            "shared_secret",
            "derive|shared_secret",
            in_any_order("ss", "pk", "sk"),
            (Success.ZERO, Success.ONE),
            [("ss", "pk")],
        ),
        "validate": Role("validate", "validate", ["pk"], (Success.ONE, Success.ZERO)),
    }

    def is_for_set(self, words: str) -> bool | None:
        named = _PRIMES.findall(words)
        return any(self.scheme.parameters.name.endswith(n) for n in named) if named else None

    @cached_property
    def sizes(self) -> Mapping[str, int]:
        """The bytes of each argument."""
        parameters = self.scheme.parameters
        curve = parameters.curve_bytes
        return {"pk": curve + SEED_BYTES, "sk": 2 * len(parameters.layout.slots), "ss": curve}

    def call(self, role: str, **inputs: bytes) -> Call:
        """Return a call with these inputs."""
        outputs = {"keygen": ("pk", "sk"), "derive": ("ss",), "validate": ()}[role]
        return Call(inputs, {name: self.sizes[name] for name in outputs})

    def _are_keys(self, returned: Returned) -> bool:
        keys = returned.outputs
        with suppress(RefusedError):
            publics = (self.scheme.public_key(keys["sk"], signs=x) for x in ("authors", "stated"))
            return keys["pk"] in publics
        return False

    @cached_property
    def _start(self) -> bytes:
        return encode_public(0, self.scheme.parameters.base_seed, self.scheme.parameters)

    @cached_property
    def _exchanges(self) -> list[Specimen]:
        """Keys with no minus, on which both readings of the signs agree, from two curves."""
        dctidh, samples = self.scheme, []
        publics = self._start, dctidh.public_key(dctidh.random_secret("probe"))
        for number, public in enumerate(publics):
            key = decode_secret(dctidh.random_secret(number), dctidh.parameters)
            secret = encode_secret([Choice(ell, 1) for ell, _ in key], dctidh.parameters)
            call = self.call("derive", pk=public, sk=secret)
            samples.append(Specimen.giving(call, ss=dctidh.shared_secret(secret, public)))
        return samples

    def samples(self, function: Function, bound: Bound) -> Sequence[Specimen]:
        if function.role == "keygen":
            return [Specimen(self.call("keygen"), self._are_keys)]
        if function.role == "derive":
            return self._exchanges
        bad_seed = self.call("validate", pk=encode_public(0, 1, self.scheme.parameters))
        publics = [sample.call.inputs["pk"] for sample in reversed(self._exchanges)]
        return [Specimen(self.call("validate", pk=pk), forgeries=[bad_seed]) for pk in publics]


class DctidhBinding(Binding):
    """`keygen` draws its own secret, so its public key is compared with ours for that secret."""

    scheme: DCTIDH
    calls: DctidhInterface

    interface = DctidhInterface

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._secrets: set[tuple[Function, bytes]] = set()

    def own_vectors(self, seed: str | None, count: int | None) -> Iterator[tuple[str, Vector]]:
        """Yield a stand-in for each key that `keygen` is to draw."""
        for number in range(1, ROUND_TRIPS + (count or 0) + 1):
            given = {"secret": self.scheme.random_secret(number).hex()}
            test = {"comment": "its own keys", "flags": [], "input": given} | _reply(b"")
            yield (
                f"public_key-trip-{number}",
                Vector({"op": "public_key", "comment": _GROUP}, test),
            )

    def obstacle(self, trial: Trial) -> Outcome | None:
        sizes = {"secret": self.calls.sizes["sk"], "public": self.calls.sizes["pk"]}
        is_drawn = trial.op != "public_key" or trial.group == _GROUP
        return self.unless_sized(trial, sizes) if is_drawn else Outcome.INEXPRESSIBLE

    def answer(self, trial: Trial) -> Json:
        function, names = self.function, {"public": "pk", "secret": "sk"}
        inputs = {names[name]: bytes.fromhex(data) for name, data in trial.input.items()}
        call = self.calls.call(function.role, **inputs)
        if function.role == "validate":
            return {"output": {"valid": self.call(function, call).succeeded}}
        return {"output": {"shared": self.succeed(function, call).outputs["ss"].hex()}}

    def examine(self, trial: Trial) -> Observation:
        if trial.op != "public_key":
            return super().examine(trial)
        if trial.group != _GROUP:
            raise InexpressibleError
        keys = self.succeed(self.function, self.calls.call("keygen")).outputs
        secret, reply = keys["sk"], _reply(keys["pk"])
        test = computed_test(self.scheme, trial.operation, trial.comment, {"secret": secret})
        due = self.encoded_trial(trial.name, Vector({"op": trial.op, "comment": _GROUP}, test))
        if not due.valid:
            return Observation(due, reply, Outcome.FAILED, f"its secret: {test['refused']}")
        if (self.function, secret) in self._secrets and len(secret) >= 2 * _SLOTS_OF_A_UNIQUE_KEY:
            return Observation(due, reply, Outcome.FAILED, "it drew the same secret before")
        self._secrets.add((self.function, secret))
        return self.judged(due, reply)


def _reply(public: bytes) -> Json:
    return {"output": {"public": public.hex()}}
