"""dCTIDH and hardened CTIDH: CSIDH in one pass, from a seed that the public key carries.

See Campos et al., "dCTIDH: Fast & Deterministic CTIDH" (IACR ePrint 2025/107). Banegas,
Hellenbrand and Saldanha, "Hardened CTIDH: Dummy-Free and Deterministic CTIDH" (IACR ePrint
2025/1645).
"""

from collections.abc import Iterator
from types import MappingProxyType
from typing import Any, NamedTuple

import gmpy2

from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, accepts, unknown
from isokat.base.integers import as_integer, characteristic
from isokat.base.randomness import Seed, Stream
from isokat.curves.dctidh import walk_cost
from isokat.curves.dctidh_layout import Choice
from isokat.fields.counting import Cost
from isokat.fields.encoding import coordinates
from isokat.parameters.families.dctidh import SETS, DctidhParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.dctidh.backend import seeded_action, slot_results
from isokat.protocols.dctidh.keys import (
    decode_public,
    decode_secret,
    encode_curve,
    encode_public,
    encode_secret,
    random_key,
)
from isokat.protocols.scheme_base import SchemeBase

SIGNS = ("stated", "authors")

# Counted in PaZeZeVaAt/dCTIDH ec5df98 and AndHell/hardenedCTIDH cd7c509.
_AUTHORS_COSTS = MappingProxyType(
    {
        "dctidh-2048-226": Cost(M=265192, S=50572),
        "dctidh-2048-205": Cost(M=263545, S=50825),
        "dctidh-2048-194": Cost(M=266101, S=51258),
        "hardened-2048-205": Cost(M=303058, S=54074),
        "hardened-2048-194": Cost(M=307012, S=55219),
    }
)


class SlotStep(NamedTuple):
    """One slot: its degree, its exponent (0 for a dummy), its kernel's x, and the next curve."""

    degree: int
    sign: int
    kernel: int
    A: int


class DctidhCosts(NamedTuple):
    """The number of keys, and the products and squarings of one action without validation.

    `reference` is our readable pass, with Velu's formulas at every degree, and without Elligator
    and the last inversion. `authors` is their program, with square-root Velu, where there is one.
    """

    keys: int
    reference: Cost
    authors: Cost | None


class DCTIDH(SchemeBase):
    """The key exchange on one parameter set. Not constant time, and not for real secrets.

    `signs` says how a secret key is read: "stated" as its bytes say, or "authors" as the authors'
    dCTIDH program applies them. It is the default of each method. Hardened sets read both alike.

    >>> dctidh = DCTIDH("dctidh-toy")
    >>> alice, bob = dctidh.random_secret(seed="alice"), dctidh.random_secret(seed="bob")
    >>> A, B = dctidh.public_key(alice), dctidh.public_key(bob)
    >>> dctidh.shared_secret(alice, B) == dctidh.shared_secret(bob, A), dctidh.validate(A)
    (True, True)
    """

    _options = ("signs",)

    def __init__(
        self, parameters: SetLike, *, backend: str = "native", signs: str = "stated"
    ) -> None:
        self.parameters = lookup(parameters, DctidhParameters)
        self.backend, self.signs = backend, _read_signs(signs)
        self._p, self._base_seed = self.parameters.p, self.parameters.base_seed % self.parameters.p
        self._loops = seeded_action(self.parameters, backend)
        if self.parameters not in SETS and not self._loops.is_good(0, self._base_seed):
            raise InputError(f"the base_seed of {self.parameters.name} is not good for A = 0")

    def random_secret(self, seed: Seed | None = None) -> bytes:
        """Draw a key with uniform stated exponents; the same seed gives the same one."""
        key = random_key(self.parameters.layout, Stream.seeded(seed, "dctidh secret"))
        return encode_secret(key, self.parameters)

    def exponents(self, secret: Any, *, signs: str | None = None) -> tuple[int, ...]:
        """Return what a secret key applies at each of `parameters.odd_primes`."""
        applied = dict(self._key(secret, signs))
        return tuple(applied.get(ell, 0) for ell in self.parameters.odd_primes)

    def public_key(self, secret: Any, *, signs: str | None = None) -> bytes:
        """Return the key's curve, and that curve's least good seed."""
        A = self._loops.act(0, self._base_seed, self._key(secret, signs))
        return encode_public(A, self._least_seed(A), self.parameters)

    def shared_secret(self, secret: Any, public: Any, *, signs: str | None = None) -> bytes:
        """Validate the peer's key, and return the shared curve, unhashed."""
        key = self._key(secret, signs)
        A, u = self.require_valid(public)
        return encode_curve(self._loops.act(A, u % self._p, key), self.parameters)

    def validate(self, public: Any) -> bool:
        """Tell whether a public key is a supersingular curve of the floor, with a good seed."""
        return accepts(self.require_valid, public)

    def require_valid(self, public: Any) -> tuple[int, int]:
        """Return the plain A and the seed of a public key, or refuse it and name the cause."""
        A, u = decode_public(public, self.parameters)
        if self._is_on_floor(A) and self._loops.is_good(A, u % self._p):
            return A, u
        self._require_curve(A)
        raise InvalidKeyError(f"bad seed: u = {u} does not give two points of full order")

    def least_seed(self, A: Any) -> int:
        """Return the least good seed of a valid curve, given by its plain coefficient."""
        if characteristic(A) not in (0, self._p):
            raise InputError("A lies in another field than the set's F_p")
        A = as_integer(A, "A")
        self._require_curve(A)
        return self._least_seed(A)

    def steps(
        self, secret: Any, public: Any = None, *, signs: str | None = None
    ) -> Iterator[SlotStep]:
        """Run the constant schedule on a public key, or from the start, and yield each slot."""
        key = self._key(secret, signs)
        A, u = (0, self._base_seed) if public is None else self.require_valid(public)
        return (
            SlotStep(*choice, coordinates(K.affine())[0], coordinates(curve.affine())[0])
            for choice, K, curve in slot_results(self.parameters, self.backend, A, u, key)
        )

    def costs(self) -> DctidhCosts:
        """Return the size of the key space and the cost of an action, the same for every key.

        >>> DCTIDH("dctidh-2048-205").costs().authors
        263545M + 50825S
        """
        layout = self.parameters.layout
        authors = _AUTHORS_COSTS.get(self.parameters.name) if self.parameters in SETS else None
        return DctidhCosts(layout.key_space(), walk_cost(layout), authors)

    def _key(self, secret: Any, signs: str | None) -> list[Choice]:
        reading = self.signs if signs is None else _read_signs(signs)
        key = decode_secret(secret, self.parameters)
        return self.parameters.layout.as_authors_apply(key) if reading == "authors" else key

    def _least_seed(self, A: int) -> int:
        u = self._loops.least_seed(A)
        if u is None:
            raise InvalidCurveError("the curve has no good seed: the field is too small")
        return u

    def _is_on_floor(self, A: int) -> bool:
        """Tell whether (0, 0) is the only rational point of order 2."""
        return bool(gmpy2.jacobi(A * A - 4, self._p) == -1)

    def _require_curve(self, A: int) -> None:
        if not 0 <= A < self._p:
            raise InvalidCurveError("unreduced coefficient: A is not reduced modulo p")
        if A in (2, self._p - 2):
            raise InvalidCurveError("singular curve: A^2 = 4")
        if not self._loops.is_supersingular(A):
            raise InvalidCurveError("ordinary curve: it is not supersingular")
        if not self._is_on_floor(A):
            raise InvalidCurveError("wrong level: the curve lies on the surface, not on the floor")


def _read_signs(signs: object) -> str:
    if not isinstance(signs, str) or signs not in SIGNS:
        raise unknown("signs", signs, SIGNS)
    return signs
