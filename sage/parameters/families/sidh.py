"""SIDH sets, and what those of SIKE and eSIDH share with them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import log2, prod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.integers import as_between, parse_integer, partial_factors
from isokat.curves.basis import is_basis, torsion_basis
from isokat.curves.supersingular import is_supersingular
from isokat.fields.encoding import Pair, byte_length, coordinates
from isokat.fields.plain import PlainField
from isokat.parameters.definition import MAX_PRIME_BITS, Definition, ParameterSet, require_prime

SIDES = ("a", "b")
KEYS = ("p", "e2", "e3", "cofactor", "start", "basis_a", "basis_b")

Basis = tuple[Pair, ...]
"""x(P), x(Q) and x(P - Q)."""

Powers = tuple[tuple[int, int], ...]


class Side(NamedTuple):
    """One party: the pairs (l, e) of its degree, and its basis on the start curve."""

    powers: Powers
    basis: Basis

    @property
    def orders(self) -> tuple[int, ...]:
        """Each l^e. A secret has one scalar below each."""
        return tuple(ell**e for ell, e in self.powers)

    @property
    def order(self) -> int:
        """The degree of the party's isogeny, and the order of its basis."""
        return prod(self.orders)

    def crt_lift(self, secret: Sequence[int]) -> int:
        """Return the n below the order that is each scalar modulo its own l^e."""
        N, pairs = self.order, zip(secret, self.orders, strict=True)
        return sum(n * (N // m) * pow(N // m, -1, m) for n, m in pairs) % N


def other_side(side: str) -> str:
    """Return "b" for "a", and "a" for "b"."""
    return "b" if side == "a" else "a"


@dataclass(frozen=True, repr=False)
class SidhParameters(ParameterSet):
    """p = cofactor * 2^e2 * 3^e3 - 1, a start curve, and a basis for each side.

    `start` is an integer if it lies in F_p, and else (real, imaginary).
    The constructor trusts its arguments; `isokat.parameters.from_definition` validates a user's.
    """

    family: ClassVar[str] = "sidh"
    scheme: ClassVar[str] = "SIDH"
    e2: int
    e3: int
    cofactor: int
    start: int | Pair
    basis_a: Basis
    basis_b: Basis

    def secret_count(self, side: str) -> int:
        """Return the number of that side's own secrets, which are the integers below it.

        :meta private:
        """
        return self.side(side).order

    @property
    def odd_powers(self) -> Powers:
        """The pairs (l, e) of side b."""
        return ((3, self.e3),)

    def side(self, name: object) -> Side:
        """Return side "a", of degree 2^e2, or side "b"."""
        if name not in SIDES:
            raise unknown("side", name, SIDES)
        if name == "a":
            return Side(((2, self.e2),), self.basis_a)
        return Side(self.odd_powers, self.basis_b)

    @cached_property
    def p(self) -> int:
        return self.cofactor * self.side("a").order * self.side("b").order - 1

    @property
    def start_curve(self) -> Pair:
        """The start curve's A, as (real, imaginary)."""
        return self.start if isinstance(self.start, tuple) else (self.start, 0)

    @cached_property
    def order_factors(self) -> Powers:
        """p + 1 as ascending pairs (factor, power). Only a factor above 2^20 may be composite."""
        return partial_factors(self.p + 1)

    @cached_property
    def field_bytes(self) -> int:
        """The length of an encoded element of F_p."""
        return byte_length(self.p)

    def summary(self) -> str:
        product = " * ".join(f"{q}^{e}" if e > 1 else str(q) for q, e in self.order_factors)
        return f"{self.scheme} (broken), p = {product} - 1"

    def entries(self) -> dict[str, Any]:
        return {
            "p": hex(self.p),
            "e2": self.e2,
            **{f"e{ell}": e for ell, e in self.odd_powers},
            "cofactor": hex(self.cofactor),
            "start": hex(self.start) if isinstance(self.start, int) else [*map(hex, self.start)],
            **{f"basis_{s}": [list(map(hex, x)) for x in self.side(s).basis] for s in SIDES},
        }


def _read_basis(given: Any, key: str) -> Basis:
    def is_list(value: Any, length: int) -> bool:
        return isinstance(value, list | tuple) and len(value) == length

    if not is_list(given, 3) or not all(is_list(x, 2) for x in given):
        raise InputError(f"{key} must be x(P), x(Q) and x(P - Q), each as [real, imaginary]")
    return tuple((parse_integer(a, key), parse_integer(b, key)) for a, b in given)


@cache
def _stored(file: str) -> Any:
    return json.loads(Path(__file__).with_name(file).read_text())["bases"]


def stored_bases(name: str, file: str = "sidh_bases.json") -> tuple[Basis, Basis]:
    """Return the two bases of a built-in set. `isokat check` derives or checks them afresh."""
    entry = _stored(file)[name]
    return _read_basis(entry["basis_a"], name), _read_basis(entry["basis_b"], name)


SETS = tuple(
    SidhParameters(name, e2, e3, 1, 6, *stored_bases(name))
    for name, e2, e3 in (
        ("sidh-p434", 216, 137),
        ("sidh-p503", 250, 159),
        ("sidh-p546", 273, 172),
        ("sidh-p610", 305, 192),
        ("sidh-p751", 372, 239),
        ("sidh-p964", 486, 301),
        ("sidh-toy", 4, 3),
    )
)


def basis_by_rule(p: int, start: int | Pair, powers: Powers) -> Basis:
    """Return the basis that `curves.basis.torsion_basis` finds."""
    xs = map(coordinates, torsion_basis(PlainField(p, 2), start, powers))
    return tuple((real, imaginary) for real, imaginary in xs)


def read_shared_keys(definition: Definition, odd_primes: tuple[int, ...]) -> dict[str, Any]:
    """Validate `KEYS` and each prime's exponent, and return them as a constructor's arguments."""
    name, exponents = definition.name(), {q: definition.integer(f"e{q}") for q in (2, *odd_primes)}
    for q, e in exponents.items():
        least = 1 if q > 2 and len(odd_primes) > 1 else 2
        as_between(e, f"e{q}", least, MAX_PRIME_BITS)
    cofactor = definition.integer("cofactor", 1)
    if cofactor < 1:
        raise InputError(f"cofactor must be positive, not {brief(cofactor)}")
    if log2(cofactor) + sum(e * log2(q) for q, e in exponents.items()) > MAX_PRIME_BITS:
        raise LimitError(f"p has more than the limit of {MAX_PRIME_BITS} bits")
    p = cofactor * prod(q**e for q, e in exponents.items()) - 1
    if definition.integer("p", p) != p:
        raise InputError(f"p is not cofactor * {' * '.join(f'{q}^e{q}' for q in exponents)} - 1")
    require_prime(p)
    start, powers = _read_start(definition, p), tuple(exponents.items())
    return {
        "name": name,
        **{f"e{q}": e for q, e in powers},
        "cofactor": cofactor,
        "start": start,
        "basis_a": _basis(definition, "basis_a", p, start, powers[:1]),
        "basis_b": _basis(definition, "basis_b", p, start, powers[1:]),
    }


def _read_start(definition: Definition, p: int) -> int | Pair:
    is_pair = "start" in definition and isinstance(definition.value("start"), list | tuple)
    parts = definition.integers("start") if is_pair else (definition.integer("start", 6), 0)
    if len(parts) != 2:
        raise InputError("start must be an integer, or [real, imaginary]")
    if not all(0 <= part < p for part in parts):
        raise InputError("the start curve is not reduced: start must lie in [0, p)")
    A = parts[0], parts[1]
    if A in ((2, 0), (p - 2, 0)) or not is_supersingular(p, A):
        raise InputError("the start curve is singular or ordinary, not supersingular")
    return A if A[1] else A[0]


def _basis(definition: Definition, key: str, p: int, start: int | Pair, powers: Powers) -> Basis:
    if key not in definition:
        return basis_by_rule(p, start, powers)
    basis, F = _read_basis(definition.value(key), key), PlainField(p, 2)
    if not all(0 <= c < p for x in basis for c in x):
        raise InputError(f"{key} is not reduced: each coordinate must lie in [0, p)")
    if not is_basis(F, start, [F(x) for x in basis], powers):
        order = " * ".join(f"{ell}^{e}" for ell, e in powers)
        raise InputError(f"{key} is not x(P), x(Q), x(P - Q) for a basis of order {order}")
    return basis


def from_definition(definition: Definition) -> SidhParameters:
    """Validate and build the set that a table describes. Missing bases follow SIKE's rule."""
    definition.allow(KEYS)
    return SidhParameters(**read_shared_keys(definition, (3,)))
