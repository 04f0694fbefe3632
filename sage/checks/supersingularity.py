"""Independent tests of whether a curve over a finite field is supersingular.

Each takes a Sage curve in any form, or the element A of y^2 = x^3 + A x^2 + x, over a field with
any modulus. A check passes for a supersingular curve, and its standing takes p to be prime.

See Sutherland, "Identifying supersingular elliptic curves" (arXiv 1107.1140). Doliskani, "On
division polynomial PIT and supersingularity" (arXiv 1801.02664).
"""

from math import log2
from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, LimitError, brief
from isokat.base.integers import is_smooth, small_factors
from isokat.base.randomness import Stream
from isokat.base.standing import Standing
from isokat.checks.results import Check, proved
from isokat.curves.division_polynomial import division_polynomial
from isokat.curves.montgomery_models import completed_square, montgomery_model
from isokat.curves.morphisms import elliptic_curve
from isokat.curves.point_order import order_parts
from isokat.curves.supersingular import modular_polynomial, walk_from
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.curves.xline import montgomery_curve, x_point
from isokat.fields.finite import Field, from_value, quadratic_field
from isokat.fields.plain import PlainField
from isokat.fields.quadratic import GaussianCoordinates
from isokat.fields.ring import Element
from isokat.fields.shared import shared_field

MAX_COUNTED_FIELD = 2**20
ERROR_BITS = 128

NEEDS_FACTORS = "the test by a point's order needs the factors of p + 1, and one is above 2^20"

_COUNTED_BY_DEFAULT = 2**16
_OUTSIDE = "the field of j", "ordinary, as j does not lie in F_p^2"


@_sage.own_settings()
def supersingularity_checks(A: Element, subject: str = "the curve") -> list[Check]:
    """Run every test that applies to the field of A. All must agree.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> [c.passed for c in supersingularity_checks(F(158))]
    [True, True, True, True, True]
    >>> any(supersingularity_checks(F(407)))
    False
    """
    E = read_curve(A)
    F, p = E.base_ring(), int(E.base_ring().characteristic())
    tests = [by_isogeny_walk, by_division_polynomial, by_pari] if p > 3 else [by_pari]
    if F.degree() == 1 and p > 7 and is_smooth(p + 1) and montgomery_model(completed_square(E)):
        tests.insert(0, by_point_order)
    if F.order() <= _COUNTED_BY_DEFAULT:
        tests.append(by_counting)
    return [test(E, subject) for test in tests]


@_sage.own_settings()
def read_curve(A: Any, above: int = 1) -> Any:
    """Return the Sage curve for a curve or a coefficient, if its characteristic is `above` that."""
    is_curve = hasattr(A, "a_invariants")
    F: Any = A.base_ring() if is_curve else A.parent() if hasattr(A, "parent") else None
    finite_field = _sage.load("sage.rings.finite_rings.finite_field_base").FiniteField
    if not isinstance(F, finite_field):  # is_field() would prove p
        raise InputError(
            f"A must be an element of a finite field, or a curve there, not {brief(A)}"
        )
    if F.characteristic() <= above:
        raise InputError(f"this test needs p > {above}; `by_pari` and `by_counting` take any p")
    if not is_curve and (A**2 == 4 or F.characteristic() == 2):
        raise InvalidCurveError("singular curve: A^2 = 4")
    return A if is_curve else elliptic_curve(A)


def quadratic_extension(F: Field) -> Field:
    """Return F_p^2 for F_p or itself."""
    p = int(F.characteristic())
    if F.degree() == 2:
        return F
    if p % 4 == 3:
        return quadratic_field(p)
    non_square = next(n for n in range(2, p) if not F(n).is_square())
    return shared_field(p, "z", (-non_square, 0, 1))


def _over_small_field(E: Any) -> Any:
    """Return a curve over F_p or F_p^2 with the j of E or its conjugate, or None if there is none.

    Whether a curve is supersingular depends only on j, and a supersingular j lies in F_p^2.
    """
    if E.base_ring().degree() <= 2:
        return E
    polynomial = E.j_invariant().minpoly()
    if polynomial.degree() > 2:
        return None
    F = quadratic_extension(shared_field(int(E.base_ring().characteristic())))
    j = min(F["Y"]([int(c) for c in polynomial]).roots(multiplicities=False))
    return _sage.EllipticCurve(j=j)


def _verdict(subject: str, test: str, passed: bool, method: str, evidence: str) -> Check:
    return proved(f"{subject} is supersingular ({test})", passed, method, evidence)


class OrderWitness(NamedTuple):
    """A point of the curve or its twist. Its order is None if p + 1 does not kill it."""

    x: int
    order: int | None


def order_margin(p: int) -> int:
    """Return the m for which an order above m sqrt(p) is asked: 4, the Hasse interval's width.

    Below 64 a curve may have no such point. There 2 serves, as p + 1 is the interval's centre.
    """
    return 4 if p > 64 else 2


@_sage.own_settings()
def order_witness(A: Element) -> OrderWitness | None:
    """Return the least x >= 2 that decides whether a curve over F_p has p + 1 points.

    A supersingular curve has one, so None, which only a tiny p can give, shows an ordinary curve.
    """
    E = read_curve(A, above=7)
    F, p = E.base_ring(), int(E.base_ring().characteristic())
    if F.degree() != 1 or not (model := montgomery_model(completed_square(E))):
        raise InputError("the order test needs a curve over F_p with a Montgomery model")
    factors, curve = small_factors(p + 1), montgomery_curve(F, model.A)
    if not is_smooth(p + 1):
        raise InputError(NEEDS_FACTORS)
    for x in range(2, p):
        order = 1
        for part in order_parts(x_point(F, x), factors, curve):
            if part is None:
                return OrderWitness(x, None)
            order *= part
        if order**2 > order_margin(p) ** 2 * p:
            return OrderWitness(x, order)
    return None


def by_point_order(A: Element, subject: str = "the curve") -> Check:
    """Over F_p: a large order that divides p + 1 leaves no other size in the Hasse interval."""
    witness, p = order_witness(A), int(read_curve(A).base_ring().characteristic())
    bound = f"{order_margin(p)} sqrt(p)"
    if witness is None:
        evidence = f"no point has an order above {bound}"
    elif witness.order is None:
        evidence = f"ordinary, as p + 1 does not kill the witness x = {witness.x}"
    else:
        index = (p + 1) // witness.order
        order = "p + 1" if index == 1 else f"(p + 1) / {index}"
        evidence = f"the witness x = {witness.x} has order {order} > {bound}"
    passed = witness is not None and witness.order is not None
    return _verdict(subject, "point order", passed, "product tree", evidence)


@_sage.own_settings()
def by_isogeny_walk(A: Element, subject: str = "the curve") -> Check:
    """Sutherland's test: three paths in the 2-isogeny graph never meet a dead end."""
    if (E := _over_small_field(read_curve(A, above=3))) is None:
        return _verdict(subject, "isogeny walk", False, *_OUTSIDE)
    F = quadratic_extension(E.base_ring())
    p, j = int(F.characteristic()), F(E.j_invariant())
    neighbours = sorted(F["Y"](modular_polynomial(j)).roots(multiplicities=False))
    if p % 4 == 3:  # on plain elements, whose roots are quicker
        plain, chart = PlainField(p, 2), GaussianCoordinates(F)
        j, *neighbours = (plain(chart.pair(k)) for k in (j, *neighbours))
    endless, steps = walk_from(p, j, neighbours[0]) if neighbours else (False, 0)
    evidence = f"no dead end in {steps} steps" if endless else f"a dead end at distance {steps}"
    return _verdict(subject, "isogeny walk", endless, "Sutherland's 2-isogeny walk", evidence)


@_sage.own_settings()
def by_division_polynomial(A: Element, subject: str = "the curve") -> Check:
    """Doliskani's test: psi_p is constant exactly if the curve is supersingular.

    Otherwise it is a polynomial of degree (p - 1) / 2 in x^p, and a random x in F_p^2 passes with
    probability below 1 / 2p. So a pass is probable, and a failure is proved.
    """
    if (E := _over_small_field(read_curve(A, above=3))) is None:
        return _verdict(subject, "division polynomial", False, *_OUTSIDE)
    F = quadratic_extension(E.base_ring())
    stream = Stream("division polynomial", str(E.a_invariants()))
    p, curve = int(F.characteristic()), WeierstrassCurve(*map(F, completed_square(E)))
    constant, rounds = division_polynomial(p, curve, F(0)), -(-ERROR_BITS // p.bit_length())
    name, method = f"{subject} is supersingular (division polynomial)", "psi_p at random points"
    for _ in range(rounds):
        x = (stream.below(p), stream.below(p))
        if division_polynomial(p, curve, from_value(F, x)) != constant:
            return proved(name, False, method, "psi_p is not constant")
    bits = int(rounds * log2(2 * p))
    value = "-1" if constant == -1 else "the same"
    evidence = f"always {value}; an ordinary curve passes with probability < 2^-{bits}"
    return Check(name, True, Standing.PROBABLE, method, evidence)


@_sage.own_settings()
def by_pari(A: Element, subject: str = "the curve") -> Check:
    """Ask PARI, which shares no code with us."""
    answer = bool(_sage.pari.ellinit(list(read_curve(A).a_invariants())).ellissupersingular())
    return _verdict(subject, "PARI", answer, "ellissupersingular", f"returns {int(answer)}")


@_sage.own_settings()
def by_counting(A: Element, subject: str = "the curve") -> Check:
    """Count the points one x at a time: supersingular means that p divides the trace."""
    E = read_curve(A)
    F, p = E.base_ring(), int(E.base_ring().characteristic())
    if F.order() > MAX_COUNTED_FIELD:
        raise LimitError(f"counting is limited to fields of {MAX_COUNTED_FIELD} elements")
    if p == 2:
        points = 1 + sum(E.is_on_curve(x, y) for x in F for y in F)
    else:
        squares, values = {y**2 for y in F}, map(completed_square(E).y_squared, F)
        points = 1 + sum(2 if value else 1 for value in values if value in squares)
    trace = int(F.order()) + 1 - points
    evidence = f"{points} points, trace {trace}"
    return _verdict(subject, "counting", trace % p == 0, "every x", evidence)
