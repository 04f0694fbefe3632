"""The byte formats of CSIDH's implementations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import shake_256
from typing import Any, Literal

from isokat.base.errors import InvalidKeyError
from isokat.fields.encoding import byte_length
from isokat.kat.encoding import Encoding
from isokat.kat.residues import CurveFormat, word_length
from isokat.kat.table import OwnCases, Values
from isokat.parameters import lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import read_key_space


@dataclass(frozen=True)
class SecretFormat:
    """Exponents in two's complement of `bits` bits, times `sign`.

    `order` lists the index of each stored exponent's prime. `first` is the half of a byte that
    comes first, and `least`, if given, the least exponent that the format holds.

    >>> SecretFormat(4, (0, 1, 2)).decode(bytes.fromhex("1f80"))
    [1, -1, -8]
    """

    bits: Literal[4, 8]
    order: tuple[int, ...]
    sign: int = 1
    first: Literal["high", "low"] = "high"
    least: int | None = None

    @property
    def length(self) -> int:
        """The number of bytes."""
        return (len(self.order) * self.bits + 7) // 8

    def encode(self, exponents: Sequence[int]) -> bytes:
        """Return the bytes of a key, given with its smallest prime first."""
        if len(exponents) != len(self.order):
            raise InvalidKeyError(f"wrong key length: {len(exponents)} exponents")
        return self._packed([self.sign * exponents[index] for index in self.order])

    def decode(self, data: bytes) -> list[int]:
        """Invert `encode`."""
        if len(data) != self.length:
            raise InvalidKeyError(f"wrong key length: {len(data)} bytes, expected {self.length}")
        stored = sorted(zip(self.order, self._unpacked(data), strict=False))
        return [self.sign * e for _, e in stored]

    def _packed(self, stored: Sequence[int]) -> bytes:
        self._require_range(stored)
        digits = [e % 2**self.bits for e in stored]
        if self.bits == 8:
            return bytes(digits)
        pairs = zip(digits[::2], [*digits[1::2], 0], strict=False)
        return bytes(a << 4 | b if self.first == "high" else b << 4 | a for a, b in pairs)

    def _unpacked(self, data: bytes) -> list[int]:
        shifts = (0,) if self.bits == 8 else (4, 0) if self.first == "high" else (0, 4)
        half = 2 ** (self.bits - 1)
        stored = [((byte >> shift) + half) % (2 * half) - half for byte in data for shift in shifts]
        self._require_range(stored)
        return stored

    def _require_range(self, stored: Sequence[int]) -> None:
        half = 2 ** (self.bits - 1)
        least = -half if self.least is None else self.least
        if not all(least <= e < half for e in stored):
            raise InvalidKeyError(f"the format holds exponents from {least} to {half - 1} only")


@dataclass(frozen=True)
class SizeAndSign(SecretFormat):
    """A byte 2|e| + 1 for each e >= 0, and 2|e| for each e < 0.

    >>> SizeAndSign(8, (1, 0, 2)).encode([3, -2, 0]).hex()
    '040701'
    """

    def _packed(self, stored: Sequence[int]) -> bytes:
        if max(map(abs, stored)) > 127:
            raise InvalidKeyError("the format holds exponents from -127 to 127 only")
        return bytes(2 * abs(e) + (e >= 0) for e in stored)

    def _unpacked(self, data: bytes) -> list[int]:
        return [byte // 2 if byte % 2 else -(byte // 2) for byte in data]


@dataclass(frozen=True)
class CsidhEncoding(Encoding):
    """A secret format and a curve format. `shared` says how a shared secret differs from a key.

    Where it does differ, `action` has the output `shared` beside `A`.
    """

    secret: SecretFormat
    curve: CurveFormat
    shared: Literal["same", "reversed", "shake256"] = "same"

    ops = ("validate", "action")
    key_fields = ("A", "exponents")

    @property
    def derived(self) -> Mapping[str, str]:
        return {} if self.shared == "same" else {"shared": "A"}

    @property
    def key_space(self) -> str | None:
        return self.name if self.name in ("mcr", "onuki", "dummy-free") else None

    def shared_secret(self, A: int) -> bytes:
        """Return what the project's key agreement gives for the shared curve A."""
        data = self.curve.encode(A)
        if self.shared == "shake256":
            return shake_256(data).digest(len(data))
        return data[::-1] if self.shared == "reversed" else data

    def encode_input(self, given: Values) -> Values:
        return _converted(given, A=self.curve.encode, exponents=self.secret.encode)

    def decode_input(self, given: Values) -> Values:
        return _converted(given, A=self.curve.decode, exponents=self.secret.decode)

    def encode_output(self, outputs: Values) -> Values:
        if "A" not in outputs:
            return outputs
        derived = {name: self.shared_secret(outputs["A"]) for name in self.derived}
        return {"A": self.curve.encode(outputs["A"])} | derived

    def byte_cases(self, scheme: Any) -> OwnCases:
        start = scheme.parameters.start
        step = [1] + [0] * (len(self.secret.order) - 1)
        A, secret = scheme.action(start, step), self.secret.encode(step)
        if self.name == "dummy-free":  # one step has the wrong parity
            secret = self.secret.encode(read_key_space(self.name, len(step)).smallest())
        first, public = self.curve.encode(start), self.curve.encode(A)
        little = self.curve.order == "little"
        other_form = replace(self.curve, scaled=not self.curve.scaled)
        curves = [
            ("no bytes", b"", ["WrongLength"]),
            ("the start curve, a byte short", first[:-1] if little else first[1:], ["WrongLength"]),
            ("a key and a zero", public + b"\0" if little else b"\0" + public, ["WrongLength"]),
            (f"a key as {other_form}", other_form.encode(A), ["Scaled"]),
            ("a key with its bytes reversed", public[::-1], []),
            ("all ff", b"\xff" * len(public), ["Unreduced"]),
            ("a valid key, after all ff", public, []),
        ]
        for comment, data, flags in curves:
            yield "validate", comment, {"A": data}, flags
        for comment, data, flags in curves:
            yield "action", comment, {"A": data, "exponents": secret}, flags
        for size, data in ("empty", b""), ("short", secret[:-1]), ("long", secret + b"\0"):
            yield "action", f"{size} secret", {"A": public, "exponents": data}, ["WrongLength"]


def _converted(given: Values, **converters: Any) -> Values:
    return {name: converters[name](x) if name in converters else x for name, x in given.items()}


def other_coefficient(p: int, A: int) -> int:
    """Return the second coefficient of a surface curve, by moving (alpha, 0) to the origin."""
    root = pow(A * A - 4, (p + 1) // 4, p)
    alphas = ((sign * root - A) * (p + 1) // 2 % p for sign in (1, -1))
    alpha = next(a for a in alphas if pow(a * a - 1, (p - 1) // 2, p) == 1)
    return (3 * alpha + A) * pow(alpha * alpha - 1, -(p + 1) // 4, p) % p


def stored_orders(parameters: CsidhParameters) -> dict[str, tuple[int, ...]]:
    """Return the orders in which the programs of Onuki et al. and of MCR keep the 74 primes."""
    if parameters.primes != lookup("csidh-512", CsidhParameters).primes:
        return {}

    def from_below(ell: int) -> tuple[int, ...]:
        turn = parameters.primes.index(ell)
        return (*range(turn, -1, -1), *range(len(parameters.primes) - 1, turn, -1))

    return {"onuki": from_below(359), "mcr": from_below(349)}


def encodings(parameters: CsidhParameters) -> list[CsidhEncoding]:
    """Return each project's format, extended in the natural way to sets that it lacks."""
    p, ascending = parameters.p, tuple(range(len(parameters.primes)))
    nibbles, int8 = SecretFormat(4, ascending), SecretFormat(8, ascending)
    words = partial(CurveFormat, p, word_length(p))
    scaled = words(scaled=True)
    found = [
        CsidhEncoding("reference", "the reference C code, in memory", nibbles, scaled),
        CsidhEncoding(
            "reference-demo",
            "the output of the reference code's demo",
            nibbles,
            words(scaled=False, order="big"),
        ),
        CsidhEncoding("ioerror", "ioerror's key files", nibbles, scaled, "reversed"),
        CsidhEncoding("faster-csidh", "faster-csidh, in memory", nibbles, scaled),
        CsidhEncoding("circl", "Cloudflare's CIRCL", nibbles, scaled),
        CsidhEncoding("highctidh", "highctidh", int8, scaled, "shake256"),
        CsidhEncoding("sibc", "sibc", int8, CurveFormat(p, byte_length(p), scaled=False)),
    ]
    if orders := stored_orders(parameters):
        onuki, mcr = SecretFormat(8, orders["onuki"], -1), SecretFormat(8, orders["mcr"], least=0)
        found += [
            CsidhEncoding("onuki", "the program of Onuki et al.", onuki, scaled),
            CsidhEncoding("mcr", "the program of Meyer, Campos and Reith", mcr, scaled),
            CsidhEncoding(
                "dummy-free",
                "the program of Cervantes-Vazquez et al.",
                SizeAndSign(8, orders["mcr"]),
                scaled,
                "reversed",
            ),
        ]
    return found
