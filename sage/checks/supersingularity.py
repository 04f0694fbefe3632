"""Independent tests of whether y^2 = x^3 + A x^2 + x is supersingular.

A is an element of `prime_field(p)` or `quadratic_field(p)`, with p = 3 mod 4 and p > 7. Each check
passes for a supersingular curve, and its standing takes p to be prime.

See Sutherland, "Identifying supersingular elliptic curves" (arXiv 1107.1140). Doliskani, "On
division polynomial PIT and supersingularity" (arXiv 1801.02664).
"""

from math import log2
from typing import NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, LimitError, brief
from isokat.base.integers import is_smooth, small_factors
from isokat.base.randomness import Stream
from isokat.base.standing import Standing
from isokat.checks.primality import given_prime
from isokat.checks.results import Check
from isokat.curves.point_order import order_parts
from isokat.curves.supersingular import isogeny_walk
from isokat.curves.xline import montgomery_curve, x_point, y_squared
from isokat.fields.encoding import coordinates, to_value
from isokat.fields.finite import from_value, quadratic_field
from isokat.fields.ring import Element

MAX_COUNTED_FIELD = 2**20
ERROR_BITS = 128

NEEDS_FACTORS = "the test by a point's order needs the factors of p + 1, and one is above 2^20"

_COUNTED_BY_DEFAULT = 2**16


@given_prime()
def supersingularity_checks(A: Element, subject: str = "the curve") -> list[Check]:
    """Run every test that applies to the field of A. All must agree.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> [c.passed for c in supersingularity_checks(F(158))]
    [True, True, True, True, True]
    >>> any(supersingularity_checks(F(407)))
    False
    """
    p = _characteristic(A)
    tests = [by_isogeny_walk, by_division_polynomial, by_pari]
    if A.parent().degree() == 1 and is_smooth(p + 1):
        tests.insert(0, by_point_order)
    if A.parent().order() <= _COUNTED_BY_DEFAULT:
        tests.append(by_counting)
    return [test(A, subject) for test in tests]


def _characteristic(A: Element) -> int:
    """Return p, once A is known to give a curve that these tests cover."""
    F = A.parent() if hasattr(A, "parent") else None
    finite_field = _sage.load("sage.rings.finite_rings.finite_field_base").FiniteField
    if F is None or not isinstance(F, finite_field) or F.degree() > 2:  # is_field() would prove p
        raise InputError(f"A must be an element of F_p or F_p^2, not {brief(A)}")
    p = int(F.characteristic())
    if p <= 7 or p % 4 != 3 or (F.degree() == 2 and F.gen() ** 2 != -1):
        raise InputError("the field must be F_p or F_p(i), with p = 3 mod 4 and p > 7")
    if A**2 == 4:
        raise InvalidCurveError("singular curve: A^2 = 4")
    return p


def _verdict(subject: str, test: str, passed: bool, method: str, evidence: str) -> Check:
    return Check(f"{subject} is supersingular ({test})", passed, Standing.PROVED, method, evidence)


class OrderWitness(NamedTuple):
    """A point of the curve or its twist. Its order is None if p + 1 does not kill it."""

    x: int
    order: int | None


def order_margin(p: int) -> int:
    """Return the m for which an order above m sqrt(p) is asked: 4, the Hasse interval's width.

    Below 64 a curve may have no such point. There 2 serves, as p + 1 is the interval's centre.
    """
    return 4 if p > 64 else 2


@given_prime()
def order_witness(A: Element) -> OrderWitness | None:
    """Return the least x >= 2 that decides whether a curve over F_p has p + 1 points.

    A supersingular curve has one, so None, which only a tiny p can give, shows an ordinary curve.
    """
    p, F = _characteristic(A), A.parent()
    factors, curve = small_factors(p + 1), montgomery_curve(F, A)
    if F.degree() != 1:
        raise InputError("the order test needs a curve over F_p")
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
    witness, p = order_witness(A), _characteristic(A)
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


def by_isogeny_walk(A: Element, subject: str = "the curve") -> Check:
    """Sutherland's test: three paths in the 2-isogeny graph never meet a dead end."""
    p, (real, *imaginary) = _characteristic(A), coordinates(A)
    endless, steps = isogeny_walk(p, (real, sum(imaginary)))
    evidence = f"no dead end in {steps} steps" if endless else f"a dead end at distance {steps}"
    return _verdict(subject, "isogeny walk", endless, "Sutherland's 2-isogeny walk", evidence)


def division_polynomial(n: int, A: Element, x: Element) -> Element:
    """Return psi_n(x) for odd n > 0, and psi_n(x) / 2y for even n, in O(log n) operations."""
    y4 = (4 * y_squared(x, A)) ** 2  # (2y)^4
    f = {
        0: 0 * x,
        1: x**0,
        2: x**0,
        3: 3 * x**4 + 4 * A * x**3 + 6 * x**2 - 1,
        4: 2 * (x**2 - 1) * (x**4 + 2 * A * x**3 + 6 * x**2 + 2 * A * x + 1),
    }
    for shift in reversed(range(n.bit_length())):
        for k in range(max(5, (n >> shift) - 3), (n >> shift) + 5):
            m = k // 2
            if k % 2 == 0:
                f[k] = f[m] * (f[m + 2] * f[m - 1] ** 2 - f[m - 2] * f[m + 1] ** 2)
            else:
                left, right = f[m + 2] * f[m] ** 3, f[m - 1] * f[m + 1] ** 3
                f[k] = left - y4 * right if m % 2 else y4 * left - right
    return f[n]


@given_prime()
def by_division_polynomial(A: Element, subject: str = "the curve") -> Check:
    """Doliskani's test: psi_p is the constant -1 exactly if the curve is supersingular.

    Otherwise it is a polynomial of degree (p - 1) / 2 in x^p, and a random x in F_p^2 passes with
    probability below 1 / 2p. So a pass is probable, and a failure is proved.
    """
    p = _characteristic(A)
    F, stream = quadratic_field(p), Stream("division polynomial", str(to_value(A)))
    a, rounds = from_value(F, to_value(A)), -(-ERROR_BITS // p.bit_length())
    name, method = f"{subject} is supersingular (division polynomial)", "psi_p at random points"
    for _ in range(rounds):
        x = (stream.below(p), stream.below(p))
        if division_polynomial(p, a, from_value(F, x)) != -1:
            return Check(name, False, Standing.PROVED, method, "psi_p is not constant")
    bits = int(rounds * log2(2 * p))
    evidence = f"always -1; an ordinary curve passes with probability < 2^-{bits}"
    return Check(name, True, Standing.PROBABLE, method, evidence)


@given_prime()
def by_pari(A: Element, subject: str = "the curve") -> Check:
    """Ask PARI, which shares no code with us."""
    _characteristic(A)
    answer = bool(_sage.pari.ellinit([0 * A, A, 0 * A, A**0, 0 * A]).ellissupersingular())
    return _verdict(subject, "PARI", answer, "ellissupersingular", f"returns {int(answer)}")


def by_counting(A: Element, subject: str = "the curve") -> Check:
    """Count the points one x at a time: supersingular means that p divides the trace."""
    p, F = _characteristic(A), A.parent()
    if F.order() > MAX_COUNTED_FIELD:
        raise LimitError(f"counting is limited to fields of {MAX_COUNTED_FIELD} elements")
    squares = {y**2 for y in F}
    values = (y_squared(x, A) for x in F)
    points = 1 + sum(2 if value else 1 for value in values if value in squares)
    trace = int(F.order()) + 1 - points
    evidence = f"{points} points, trace {trace}"
    return _verdict(subject, "counting", trace % p == 0, "every x", evidence)
