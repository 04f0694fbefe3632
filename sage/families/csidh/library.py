"""The reference code's `csidh()` and `validate()`, for `crosscheck --library`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

from isokat.families.csidh.encodings import CsidhEncoding
from isokat.kat.crosscheck.library.binding import Binding
from isokat.kat.crosscheck.library.host import CallError, Returned, given, output
from isokat.kat.crosscheck.library.symbols import Suite, source_name, suites_by_stem
from isokat.kat.crosscheck.trials import Outcome, Trial
from isokat.kat.encoding import encoding_for
from isokat.kat.wire import Json
from isokat.protocols.csidh import CSIDH

# How the structures lie in memory. Bytes come first: read as nibbles, they are still a short key.
_LAYOUTS = ("highctidh", "sibc", "reference")
_HELPERS = re.compile("priv|basic|_rec|cutoff|stat|init|keygen|keypair|random|_(to|from)_")


class CsidhBinding(Binding):
    """bool csidh(public_key *, public_key const *, private_key const *), and bool validate."""

    scheme: CSIDH

    interface = "csidh or validate"
    roles = {"validate": "validate", "action": "action"}

    def find(self, symbols: Sequence[str]) -> Mapping[str, Suite]:
        """Alone, a function needs its role at the end of its name: csidh_ also begins others."""
        plain = [symbol for symbol in symbols if not _HELPERS.search(symbol)]
        suites = suites_by_stem(plain, {"validate": "validate", "action": "csidh"})
        ending = re.compile(r"(csidh|validate)(_?p?\d+)?$")
        return {
            stem: suite
            for stem, suite in suites.items()
            if len(suite) == 2 or ending.search(source_name(*suite.values()))
        } or (suites if len(suites) == 1 else {})

    def is_for_set(self, stem: str) -> bool | None:
        """A name rounds the size of p, as 1024 does 1020. One library may have 511 and 512."""
        parameters = self.scheme.parameters
        if not (sizes := re.findall(r"\d{3,4}", stem)):
            return None
        return any(abs(int(size) - parameters.p.bit_length()) <= 8 for size in sizes)

    def hello(self, declare: Mapping[str, Any]) -> Json:
        declared = {} if "encoding" in declare else {"encoding": self._layout()}
        if "key_space" not in declare and (space := self._key_space()):
            declared["key_space"] = space
        return declared

    def _key_space(self) -> str | None:
        """CTIDH takes only keys within its batches. The set, or what is wrapped, says which."""
        checked = [name for suite in self.suites for name in suite.values()]
        for names in checked, [*self.host.functions, *self.host.imports]:
            sizes = set(re.findall(r"highctidh_(\d+)_", " ".join(names)))
            if len(fitting := [size for size in sizes if self.is_for_set(size)]) == 1:
                return f"ctidh-{fitting[0]}"
        name = self.scheme.parameters.name
        return name if re.fullmatch("ctidh-(511|512|1024|2048)", name) else None

    def _layout(self) -> str:
        """Return the first layout in which one answer is right, or else the likeliest."""
        csidh, primes = self.scheme, len(self.scheme.parameters.primes)
        key = [1, 0, -1, *[0] * primes][:primes]
        start = csidh.parameters.start
        A = csidh.action(start, key)
        self.suite = next((suite for suite in self.suites if "action" in suite), self.suite)
        layouts = _LAYOUTS if "action" in self.suite else ("reference", "sibc")
        for name in layouts:
            encoding = cast(CsidhEncoding, encoding_for(csidh.parameters, name))
            public = encoding.curve.encode(A)
            with suppress(CallError):
                if "action" in self.suite:
                    result = self._act(encoding.curve.encode(start), encoding.secret.encode(key))
                    is_right = bool(result.status) and result.outputs["out"] == public
                else:
                    is_right = self._validates(public)
                if is_right:
                    self.remark(f"Its keys lie in memory as {name}'s do; --encoding overrides.")
                    return name
        name = "highctidh" if "ctidh" in " ".join(self.suite.values()) else "reference"
        self.remark(f"No layout of keys gave a right answer, so {name} is assumed; see --encoding.")
        return name

    def obstacle(self, trial: Trial) -> Outcome | None:
        encoding = cast(CsidhEncoding, self.encoding)
        sizes = {"A": encoding.curve.length, "exponents": encoding.secret.length}
        fits = all(len(data) == 2 * sizes.get(name, -1) for name, data in trial.input.items())
        return None if fits else Outcome.INEXPRESSIBLE

    def _act(self, public: bytes, secret: bytes) -> Returned:
        arguments = output("out", len(public)), given("in", public), given("priv", secret)
        return self.call("action", *arguments, returns_bool=True)

    def _validates(self, public: bytes) -> bool:
        return bool(self.call("validate", given("in", public), returns_bool=True).status)

    def answer(self, trial: Trial) -> Json:
        public = bytes.fromhex(trial.input["A"])
        if trial.op == "validate":
            return {"output": {"valid": self._validates(public)}}
        if "action" not in self.suite:
            return {"unsupported": True}
        result = self._act(public, bytes.fromhex(trial.input["exponents"]))
        if not result.status:
            return {"refused": f"{self.suite['action']} returned false"}
        return {"output": {"A": result.outputs["out"].hex()}}
