"""A class group as a product of cyclic groups, with the coordinates of the set's ideals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import prod
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.base.standing import Standing
from isokat.class_groups import csi_fish
from isokat.class_groups.forms import Form, coefficients, ideal_form
from isokat.class_groups.lattice import Lattice, Row, relation_basis

MAX_COMPUTED_BITS = 128
MAX_CERTIFIED_BITS = 32


@dataclass(frozen=True)
class Structure:
    """`standing` is that of the claim that `invariants` describe the whole class group.

    A group that was loaded has no `coordinates`, which need PARI's own tables.
    """

    invariants: Row
    class_number_primes: Row
    logarithms: tuple[Row, ...]
    relations: Lattice
    standing: Standing
    coordinates: Callable[[Form], Row] | None

    @property
    def class_number(self) -> int:
        """The order of the group."""
        return prod(self.invariants)


def characteristic(D: int) -> int:
    """Return the p of a discriminant."""
    return -D if D % 2 else -D // 4


def is_published(D: int) -> bool:
    """Tell whether D is the discriminant of CSIDH-512."""
    return -4 * csi_fish.figures().p == D


def is_known(D: int) -> bool:
    """Tell whether `structure` has an answer."""
    return is_published(D) or characteristic(D).bit_length() <= MAX_COMPUTED_BITS


@lru_cache(maxsize=8)
@_sage.own_random_state()
def structure(D: int, primes: Row) -> Structure:
    """Return the group of discriminant D. At 128 bits PARI needs about a minute."""
    if not is_known(D):
        raise LimitError(
            f"the class group of a prime of {characteristic(D).bit_length()} bits is not known: "
            f"it is computed up to {MAX_COMPUTED_BITS} bits, and published for csidh-512"
        )
    return _published(primes) if is_published(D) else _computed(D, primes)


def _published(primes: Row) -> Structure:
    published = csi_fish.figures()
    invariants = (published.class_number,)
    logarithms = tuple((published.logarithms[ell],) for ell in primes)
    has_all_primes = primes == tuple(published.logarithms)
    basis = published.basis if has_all_primes else relation_basis(logarithms, invariants)
    return Structure(
        invariants, published.factors, logarithms, Lattice(basis), Standing.PROBABLE, _out_of_reach
    )


def _out_of_reach(form: Form) -> Row:
    raise LimitError(
        f"finding the exponents of a form is limited to primes of {MAX_COMPUTED_BITS} bits; "
        "give the class as an integer, as exponents, or as a product of the set's ideals"
    )


def _computed(D: int, primes: Row) -> Structure:
    """Z[pi] has conductor 2, and as (Z/2)* is trivial, its classes are the ray classes modulo 2."""
    pari, p = _sage.pari, characteristic(D)
    polynomial = pari.Pol([1, -1, (p + 1) // 4], "y")  # of y = (1 + pi) / 2
    field = polynomial.bnfinit(1, precision=256)  # with 64 bits, PARI 2.17 sometimes gives up
    rays = field.bnrinit(1 if D % 2 else 2)
    invariants = tuple(map(int, pari("(group) -> group.cyc")(rays)))
    coordinates = partial(_ray_class, field, rays)
    logarithms = tuple(coordinates(ideal_form(D, ell)) for ell in primes)
    certified = p.bit_length() <= MAX_CERTIFIED_BITS and field.bnfcertify() == 1
    return Structure(
        invariants,
        tuple(map(int, _sage.ZZ(prod(invariants)).prime_divisors())),
        logarithms,
        Lattice(relation_basis(logarithms, invariants)),
        Standing.PROVED if certified else Standing.CONDITIONAL,
        coordinates,
    )


@_sage.own_random_state()
def _ray_class(field: Any, rays: Any, form: Form) -> Row:
    a, b, c = coefficients(form)
    if b % 2:
        generator = [1, -(b + 1) // 2]  # (-b + pi) / 2
    else:
        a, b = (a, b) if a % 2 else (c, -b)  # the same class, with a norm prime to the conductor
        generator = [2, -1 - b // 2]  # -b / 2 + pi
    ideal = field.idealhnf(a, _sage.pari.Pol(generator, "y"))
    return tuple(map(int, rays.bnrisprincipal(ideal, 0)))
