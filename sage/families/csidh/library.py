"""The reference code's `csidh()` and `validate()` and their like, for `--library`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from isokat.families.csidh.encodings import CsidhEncoding
from isokat.kat.crosscheck.library.binding import Binding, InexpressibleError
from isokat.kat.crosscheck.trials import Outcome, Trial
from isokat.kat.encoding import encoding_for, encodings_of
from isokat.kat.library.calling import Call, Convention, Function, Success
from isokat.kat.library.interface import Bound, Interface, Role, Specimen
from isokat.kat.wire import Json
from isokat.parameters.key_spaces import read_key_space
from isokat.protocols.csidh import CSIDH

# How the structures lie in memory. A key in one of these is a short key in each later one, or a
# program of that layout has been found before: none is made to walk for ever.
_LAYOUTS = ("highctidh", "sibc", "mcr", "reference", "onuki", "dummy-free")
_SIZES = re.compile(r"(?<!\d)(?:51[12]|102[04]|1792|204[78]|3072|4096|5120|6144|8192|9216)(?!\d)")
_ORDERS = ("out in priv", "out priv in", "in priv out", "priv in out")
_TRUE_OR_ZERO = (Success.ONE, Success.ZERO, Success.NONZERO)


def _call(public: bytes, secret: bytes | None = None) -> Call:
    if secret is None:
        return Call({"in": public}, {})
    return Call({"in": public, "priv": secret}, {"out": len(public)})


class CsidhInterface(Interface):
    """bool csidh(public_key *out, public_key const *in, private_key const *), and bool validate.

    The role `walk` is the reference's inner `action`, which takes its curve on trust.
    """

    scheme: CSIDH

    usual_names = "csidh or validate"
    own_words = "[a-z]*c[st]idh"
    other_words = "priv[a-z]*|basic|rec|cutoff[a-z]*|stat[a-z]*|[a-z]*gen|generate|keypair"
    roles = {
        "action": Role(
            "action",
            "derive|shared_secret|c[st]idh(?!.*(validate|action))",
            _ORDERS,
            _TRUE_OR_ZERO,
            [("out", "in")],
        ),
        "walk": Role("action", "action", _ORDERS, [Success.VOID], [("out", "in")], is_inner=True),
        "validate": Role("validate", "validate", ["in"], _TRUE_OR_ZERO),
    }

    def is_for_set(self, words: str) -> bool | None:
        """A name rounds the size of p, as 1024 does 1020. CTIDH's 511 and 512 are two sets."""
        parameters = self.scheme.parameters
        own = re.search(r"ctidh_?(51[12])", words)
        if own and parameters.name.endswith(("-511", "-512")):
            return parameters.name.endswith(own[1])
        if re.search("(?<![a-z])toy", words):
            return "toy" in parameters.name
        sizes = _SIZES.findall(words)
        return any(abs(int(n) - parameters.p.bit_length()) <= 8 for n in sizes) if sizes else None

    def layout_of(self, bound: Bound) -> str | None:
        """Return the layout of the first function that gave a right answer, or of the first."""
        functions = sorted(bound.functions, key=lambda function: not function.example)
        return self.layout or next((function.convention.layout for function in functions), None)

    def conventions(self, role: str, words: str, bound: Bound) -> Iterator[Convention]:
        known = [encoding.name for encoding in encodings_of(self.scheme.parameters)]
        layouts = [name for name in _LAYOUTS if name in known]
        if role == "validate":  # only the form of a curve matters
            layouts = ["reference", "sibc"]
        if self.layout or (role != "action" and bound.functions):
            layouts = [cast(str, self.layout_of(bound))]
        # Beside an action that returns true, a validator that returns 0 for a valid key is wrong.
        signs = {function.convention.success for function in bound.with_role("action")}
        ruled_out = Success.ZERO if role == "validate" and Success.ONE in signs else None
        for convention in super().conventions(role, words, bound):
            if convention.success is not ruled_out:
                yield from (convention._replace(layout=layout) for layout in layouts)

    def is_usual(self, words: str, convention: Convention) -> bool:
        return convention.layout == ("highctidh" if "ctidh" in words else "reference")

    def samples(self, function: Function, bound: Bound) -> Sequence[Specimen]:
        """One step from the start curve, and then another from there."""
        csidh, layout = self.scheme, cast(str, function.convention.layout)
        encoding = cast(CsidhEncoding, encoding_for(csidh.parameters, layout))
        write, primes = encoding.curve.encode, len(csidh.parameters.primes)
        space = encoding.key_space
        least = read_key_space(space, primes).smallest() if space else [0] * primes
        invalid = [_call(write(A)) for A in range(3, 9) if not csidh.validate(A)][:2]
        samples, A = [], csidh.parameters.start
        step = 2 if any(least) else 1  # a key with no zero has a fixed parity
        for index in 1, 2:
            key = [e + step * (i == index % primes) for i, e in enumerate(least)]
            call, A = _call(write(A), encoding.secret.encode(key)), csidh.action(A, key)
            if function.role == "validate":
                samples.append(Specimen(_call(write(A)), forgeries=invalid))
            else:
                samples.append(Specimen.giving(call, out=write(A)))
        return samples

    def review(self, bound: Bound) -> None:
        layout = self.layout_of(bound)
        for function in [*bound.functions]:
            if function.example and function.convention.layout != layout:
                bound.give_up(function, f"its keys lie as {function.convention.layout}'s do")
        if layout and not self.layout:
            is_seen = any(function.example for function in bound.functions)
            how = "lie in memory" if is_seen else "gave no right answer, and are taken to lie"
            bound.notes.append(f"Its keys {how} as {layout}'s do; --encoding overrides.")
        for walk in [] if bound.with_role("action") else bound.with_role("walk"):
            if re.search("c[st]idh_action", walk.symbol):  # it is all that the library offers
                status = walk.example.status if walk.example else 1
                sign = next((x for x in _TRUE_OR_ZERO if x.holds(status)), Success.VOID)
                walk.role, walk.convention = "action", walk.convention._replace(success=sign)
        for walk in bound.with_role("walk"):
            bound.notes.append(f"{walk.name} is not meant to validate, and gets only valid curves.")


class CsidhBinding(Binding):
    """All the functions must have one layout, which is the run's encoding."""

    calls: CsidhInterface
    interface = CsidhInterface

    def hello(self, declare: Mapping[str, Any]) -> Json:
        layout = self.calls.layout_of(self.bound) or "reference"
        space = encoding_for(self.scheme.parameters, layout).key_space
        return {"encoding": layout, "key_space": space or self._batches()}

    def _batches(self) -> str | None:
        """CTIDH takes only keys within its batches. The set, or what is wrapped, says which."""
        parameters, hosts = self.scheme.parameters, self.bound.hosts
        around = [name for x in hosts for name in (*x.symbols.exported, *x.symbols.undefined)]
        for names in [function.symbol for function in self.bound.functions], around:
            sizes = set(re.findall(r"highctidh_(\d+)_", " ".join(names)))
            fitting = [size for size in sizes if self.calls.is_for_set(size)]
            if len(fitting) == 1:
                return f"ctidh-{fitting[0]}"
        is_ctidh = re.fullmatch("ctidh-(511|512|1024|2048)", parameters.name)
        return parameters.name if is_ctidh else None

    def obstacle(self, trial: Trial) -> Outcome | None:
        encoding = cast(CsidhEncoding, self.encoding)
        sizes = {"A": encoding.curve.length, "exponents": encoding.secret.length}
        return self.unless_sized(trial, sizes)

    def answer(self, trial: Trial) -> Json:
        function = self.function
        if self.op_of(function) != trial.op:  # a policy asks about another operation
            return {"unsupported": True}
        if function.role == "walk" and not trial.valid:
            raise InexpressibleError
        call = _call(*map(bytes.fromhex, (trial.input[name] for name in trial.operation.inputs)))
        if trial.op == "validate":
            return {"output": {"valid": self.call(function, call).succeeded}}
        returned = self.succeed(function, call)
        if function.role == "walk" and not returned.written["out"]:
            return {"refused": f"{function.name} wrote nothing"}
        return {"output": {"A": returned.outputs["out"].hex()}}
