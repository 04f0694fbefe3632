"""What a class-group action needs of its arguments. Without it, a walk is wrong or never ends."""

from collections.abc import Collection, Mapping, Sequence

from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, brief
from isokat.base.integers import as_scalar, characteristic, is_probable_prime
from isokat.curves.supersingular import is_supersingular
from isokat.curves.xline import Curve
from isokat.fields.counting import unwrap
from isokat.fields.encoding import coordinates


def require_action(curve: Curve, p: int, primes: Collection[int]) -> None:
    """Refuse all but distinct odd primes of p + 1, and a supersingular curve over F_p."""
    curve, p = unwrap(curve), int(p)
    if characteristic(curve.C24) != p or curve.C24.parent().degree() != 1 or p % 4 != 3:
        raise InputError("the curve must lie over F_p, with p = 3 mod 4")
    for ell in primes:
        if ell == 2 or not is_probable_prime(int(ell)) or (p + 1) % ell:
            raise InputError(f"{brief(ell)} is not an odd prime that divides p + 1")
    if len(set(primes)) < len(primes):
        raise InputError("a prime is repeated")
    if not curve.C24 or curve.affine() ** 2 == 4:
        raise InvalidCurveError("singular curve: A^2 = 4")
    if not is_supersingular(p, (coordinates(curve.affine())[0], 0)):
        raise InvalidCurveError("ordinary curve: it is not supersingular")


def require_within(ell: int, e: int, allowed: range) -> None:
    """Refuse an exponent outside its prime's range."""
    if not allowed[0] <= e <= allowed[-1]:
        raise InvalidKeyError(
            f"key out of bounds: the exponent at the prime {ell} is {brief(e)}, "
            f"and must lie between {allowed[0]} and {allowed[-1]}"
        )
    if e not in allowed:
        raise InvalidKeyError(
            f"wrong parity: the exponent at the prime {ell} is {e}, "
            f"and must be {'odd' if allowed[-1] % 2 else 'even'}, as its bound {allowed[-1]} is"
        )


def require_batch_bound(primes: Sequence[int], exponents: Sequence[int], bound: int) -> None:
    """Refuse the exponents of a batch if they take more steps than its bound."""
    if (steps := sum(map(abs, exponents))) > bound:
        raise InvalidKeyError(
            f"key out of bounds: the sum of |e| at the primes {primes[0]} to {primes[-1]} is "
            f"{brief(steps)}, and must be at most {bound}"
        )


def read_bounded_key(
    exponents: Mapping[int, int], bounds: Mapping[int, int], *, signed: bool
) -> tuple[dict[int, int], dict[int, int]]:
    """Return the exponent and the bound of each prime. A missing exponent or bound is 0."""
    e, m = {}, {}
    for ell in dict.fromkeys((*bounds, *exponents)):
        e[ell] = as_scalar(exponents.get(ell, 0), "each exponent")
        m[ell] = as_scalar(bounds.get(ell, 0), "each bound")
        if m[ell] < 0:
            raise InputError(f"the bound at the prime {ell} is negative")
        require_within(ell, e[ell], range(-m[ell] if signed else 0, m[ell] + 1))
    return e, m
