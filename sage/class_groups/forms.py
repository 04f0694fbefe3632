"""Ideal classes as reduced binary quadratic forms, at any size.

The form (a, b, c) of discriminant D stands for the ideal (a, (-b + sqrt(D)) / 2). Frobenius pi is
sqrt(-p). The floor has the order Z[pi], and the surface Z[(1 + pi) / 2].
"""

from collections.abc import Sequence
from math import gcd, isqrt, pi, prod
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, brief
from isokat.parameters.families.csidh import CsidhParameters

EULER_PRODUCT_BOUND = 10**6

Form = Any
"""A reduced PARI `Qfb`."""


def discriminant(parameters: CsidhParameters) -> int:
    """Return -4p on the floor and -p on the surface."""
    return -parameters.p if parameters.on_surface else -4 * parameters.p


def ideal_form(D: int, norm: int) -> Form:
    """Return the class of (norm, pi - 1), for an odd norm that divides p + 1.

    >>> ideal_form(-4 * 419, 3), ideal_form(-839, 3)
    (Qfb(3, 2, 140), Qfb(3, 1, 70))
    """
    b = 1 if D % 2 else 2
    return _sage.pari.Qfb(norm, b, (b * b - D) // (4 * norm)).qfbred()


def principal_form(D: int) -> Form:
    """Return the neutral class."""
    return ideal_form(D, 1)


def key_form(D: int, primes: Sequence[int], exponents: Sequence[int]) -> Form:
    """Return the class of the product of the ideals (l, pi - 1)^e."""
    powers = (ideal_form(D, ell) ** e for ell, e in zip(primes, exponents, strict=True) if e)
    return prod(powers, start=principal_form(D))


def coefficients(form: Form) -> tuple[int, int, int]:
    """Return (a, b, c)."""
    a, b, c = (int(value) for value in list(form.Vec())[:3])
    return a, b, c


def is_form(value: Any) -> bool:
    """Tell whether a user's value is Sage's `BinaryQF` or PARI's `Qfb`."""
    if isinstance(value, _sage.BinaryQF):
        return True
    return isinstance(value, type(_sage.pari(0))) and value.type() == "t_QFB"


def read_form(value: Any, D: int) -> Form:
    """Reduce a user's form, refusing one that is no class of discriminant D."""
    a, b, c = map(int, value) if isinstance(value, _sage.BinaryQF) else coefficients(value)
    if b * b - 4 * a * c != D:
        raise InputError(
            f"the form has discriminant {brief(b * b - 4 * a * c)}, and the set's is {brief(D)}"
        )
    if a < 0 or gcd(a, b, c) != 1:
        raise InputError("the form must be positive definite and primitive")
    return _sage.pari.Qfb(a, b, c).qfbred()


def estimate_class_number(D: int) -> int:
    """Return sqrt(|D|) L(1, chi) / pi, with the Euler product of L cut off at 10^6.

    It is usually within a part in a thousand, which nothing here proves.

    >>> estimate_class_number(-4 * 419)
    27
    """
    symbol = _sage.ZZ(D).kronecker
    L = prod(1 / (1 - int(symbol(q)) / int(q)) for q in _sage.prime_range(EULER_PRODUCT_BOUND))
    numerator, denominator = (L / pi).as_integer_ratio()
    return (isqrt(-4 * D * numerator**2) + denominator) // (2 * denominator)
