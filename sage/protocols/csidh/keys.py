"""What users may pass as a CSIDH curve or secret, and Heo et al.'s two further public-key forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, LimitError, brief
from isokat.base.integers import as_integer, as_scalar, characteristic
from isokat.curves.montgomery_models import completed_square
from isokat.parameters.families.csidh import MAX_WALK_LENGTH, CsidhParameters
from isokat.parameters.families.csurf import CsurfParameters
from isokat.parameters.schedule import AnySchedule, is_list

Exponents = tuple[int, ...]
"""An exponent for each prime, smallest prime first."""


@dataclass(frozen=True)
class CurveWithTwoTorsion:
    """A curve with a projective two-torsion point (X : Z): Heo et al., section 4.2.2.

    `int()` gives A, and keys with the same A are equal.
    """

    A: int
    X: int = field(compare=False)
    Z: int = field(compare=False)

    def __int__(self) -> int:
        return int(self.A)


@dataclass(frozen=True)
class TwoTorsionKey:
    """The affine two-torsion point (alpha, 0) alone: the end of section 4.2.3.

    `int()` gives the A that it determines over F_p, which is public and not part of the key.
    """

    alpha: int
    p: int = field(repr=False)

    def __int__(self) -> int:
        if not 0 < self.alpha < self.p:
            raise InvalidCurveError("the two-torsion point is not reduced: 0 < alpha < p must hold")
        return int(-(self.alpha + pow(self.alpha, -1, self.p)) % self.p)


PublicKey = int | CurveWithTwoTorsion | TwoTorsionKey


def read_residue(value: Any, p: int, name: str) -> int:
    """Return an integer as it is, unreduced, or the least residue of an element of F_p."""
    if not characteristic(value):
        return as_integer(value, name)
    if characteristic(value) != p or value**p != value:
        raise InvalidCurveError(f"{name} lies in another field than the set's F_p")
    return int(value)


def read_coefficient(curve: Any, p: int) -> int:
    """Return the A of an integer, a field element, a Sage curve or a public key of any form."""
    if hasattr(curve, "a_invariants"):
        if curve.base_ring().characteristic() != p:
            raise InvalidCurveError("the curve lies over another field than the set's F_p")
        a1, A, a3, a4, a6 = curve.a_invariants()
        is_montgomery = (a1, a3, a4, a6) == (0, 0, 1, 0)
        return read_residue(A, p, "A") if is_montgomery else _montgomery_coefficient(curve)
    if isinstance(curve, TwoTorsionKey):
        if curve.p != p:
            raise InvalidCurveError("the two-torsion point belongs to another parameter set")
        return int(TwoTorsionKey(read_residue(curve.alpha, p, "alpha"), p))
    if isinstance(curve, CurveWithTwoTorsion):
        A, X, Z = (read_residue(value, p, name) for name, value in vars(curve).items())
        if not (0 < X < p and 0 < Z < p) or (X * X + A * X * Z + Z * Z) % p:
            raise InvalidCurveError("(X : Z) is not a reduced root of x^2 + A x + 1")
        return A
    return read_residue(curve, p, "A")


def _montgomery_coefficient(E: Any) -> int:
    """Return the A of a curve in any Weierstrass form; of two, the one with A + 2 a non-square."""
    if E.base_ring().degree() != 1:
        raise InputError("convert the curve to one over F_p: over an extension, its twist is lost")
    coefficients = completed_square(E).montgomery_coefficients()
    if not coefficients:
        raise InvalidCurveError("the curve has no model y^2 = x^3 + A x^2 + x over F_p")
    return int(min(coefficients, key=lambda A: (A + 2).is_square()))


def read_two_torsion(curve: Any, p: int) -> tuple[int, int] | None:
    """Return the (X, Z) that a key carries, if it does."""
    if isinstance(curve, CurveWithTwoTorsion):
        return read_residue(curve.X, p, "X"), read_residue(curve.Z, p, "Z")
    if isinstance(curve, TwoTorsionKey):
        return read_residue(curve.alpha, p, "alpha"), 1
    return None


def listed_by_prime(given: Any, primes: Sequence[int]) -> Any:
    """Turn a dict {prime: exponent} into a list, with 0 where it is silent. Keep anything else."""
    if not isinstance(given, Mapping):
        return given
    exponents = {as_integer(ell, "each prime of a key"): e for ell, e in given.items()}
    if strays := [ell for ell in exponents if ell not in primes]:
        raise InvalidKeyError(f"{brief(strays[0])} is not one of the set's primes")
    return [exponents.get(ell, 0) for ell in primes]


def read_exponents(
    secret: Any, parameters: CsidhParameters | CsurfParameters, schedule: AnySchedule | None = None
) -> Exponents:
    """Return the exponents of a list, Sage vector or dict, refusing a wrong length or a long walk.

    With `schedule`, a key that its algorithm does not take is refused too.
    """
    secret = listed_by_prime(secret, parameters.primes)
    if not is_list(secret):
        raise InputError(f"a secret is a list of exponents, not {brief(secret)}")
    if len(secret) != len(parameters.primes):
        raise InvalidKeyError(
            f"wrong key length: {len(secret)} exponents, "
            f"but {parameters.name} has {len(parameters.primes)} primes"
            + ", counting 2"
            * (2 in parameters.primes)
        )
    exponents = tuple(as_scalar(e, "each exponent") for e in secret)
    if schedule is not None:
        schedule.require_key(parameters.primes, exponents)
    if (length := sum(map(abs, exponents))) > MAX_WALK_LENGTH:
        raise LimitError(
            f"the walk is too long: {brief(length)} isogenies, and the limit is {MAX_WALK_LENGTH}"
        )
    return exponents
