"""Sage's ideals of Q(sqrt(-p)) and of its orders, as forms.

Of the two roots of -p in a user's field, pi is the one that is a positive multiple of g - Tr(g) / 2
for the field's generator g. So it is g itself in `QuadraticField(-p)`.
"""

from collections.abc import Sequence
from math import gcd
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.class_groups.forms import Form, coefficients
from isokat.class_groups.lattice import Row
from isokat.class_groups.structure import characteristic


def _is_class(value: Any) -> bool:
    return hasattr(value, "ideal") and hasattr(value, "is_principal")


def is_ideal(value: Any) -> bool:
    """Tell whether a user's value is one of Sage's ideals or ideal classes."""
    return isinstance(value, _sage.load("sage.rings.ideal").Ideal_generic) or _is_class(value)


@_sage.own_settings()
def read_ideal(value: Any, D: int) -> Form:
    """Return the form of discriminant D, not reduced, that an ideal stands for.

    An ideal of Z[pi] acts on the surface as the ideal that it generates. One of the maximal order
    acts on the floor as its intersection with Z[pi].
    """
    p, ideal = characteristic(D), value.ideal() if _is_class(value) else value
    ring = ideal.ring()
    pi = _frobenius(ring.fraction_field(), p)
    own = -p if ring.is_field() else int(ring.discriminant())
    if own not in (-p, -4 * p):
        raise InputError("the ideal must belong to Z[pi] or to the maximal order")
    if not any(ideal.gens()):
        raise InputError("the zero ideal has no class")
    if -p == D or own == D:
        return _sage.pari.Qfb(*_form_of(ideal.gens(), pi, D))
    if _is_class(value) and p % 8 == 3:
        raise RefusedError(
            "a class of the maximal order stands for three classes of Z[pi]; give an ideal"
        )
    a, b, c = _form_of(ideal.gens(), pi, own)
    if a % 2 == 0:  # then 2 splits, and both orders have the same classes: take an odd norm
        a, b, c = (c, -b, a) if c % 2 else (a + b + c, b + 2 * c, c)
    return _sage.pari.Qfb(a, 2 * b, 4 * c)


def _frobenius(K: Any, p: int) -> Any:
    if (
        isinstance(K, _sage.load("sage.rings.number_field.number_field_base").NumberField)
        and K.degree() == 2
    ):
        root = K.gen() - K.gen().trace() / 2
        if K.is_absolute() and (square := root.norm() / p).is_square():
            return root / square.sqrt()
    raise InputError(f"the ideal must lie in Q(sqrt(-p)) for p = {brief(p)}, not in {brief(K)}")


def _form_of(generators: Sequence[Any], pi: Any, D: int) -> tuple[int, int, int]:
    """Write the ideal that they generate as a rational multiple of (a, (-b + sqrt(D)) / 2)."""
    root = pi if D % 2 else 2 * pi
    spanning = [pi.parent()(g) * w for g in generators for w in (1, (D % 2 + root) / 2)]
    rows = _sage.matrix(_sage.QQ, [[(z / root).trace(), z.trace() / 2] for z in spanning])
    (scale, middle), (_, norm) = (
        (rows * rows.denominator()).change_ring(_sage.ZZ).echelon_form()[:2]
    )
    a, b = int(norm / scale), int(-2 * middle / scale)
    c = (b * b - D) // (4 * a)
    if gcd(a, b, c) != 1:
        raise InputError("the ideal is not invertible, so it has no class")
    return a, b, c


def exponents(form: Form, primes: Sequence[int]) -> Row | None:
    """Factor a form's ideal into the ideals (l, pi - 1) and their inverses, if its norm allows.

    >>> exponents(_sage.pari.Qfb(15, 8, 29), (3, 5, 7))
    (1, -1, 0)
    """
    a, b, _ = coefficients(form)
    found, positive = [], 1 if b % 2 else 2
    for ell in primes:
        e, a = map(int, _sage.ZZ(a).val_unit(ell))
        found.append(e if (b - positive) % ell == 0 else -e)
    return tuple(found) if a == 1 else None
