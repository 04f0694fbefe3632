"""Proofs of CSURF's formulas and of the radical isogenies, by running the functions that compute.

Each formula's curve is compared with Velu's through a change of variable x -> scale * x + r. That
the scale is a square, so that the curve is not the twist, is part of the proof for the odd degrees.
For degrees 2 and 4 it rests on the choice of root, which the set's checks test against Sage.
"""

from collections.abc import Callable, Iterator
from functools import partial

from isokat.checks.proofs import GenericIsogeny, Identity, indeterminates, prove
from isokat.checks.results import Check
from isokat.curves import minus_model, radical, velu
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.ring import Element

_VELU = "Velu's formulas"


def _model(E: WeierstrassCurve, r: Element, scale: Element, a: Element, c: int) -> list[Identity]:
    """Return the identities by which x -> scale * x + r turns E into y^2 = x^3 + a x^2 + c x."""
    return [(E.y_squared(r), 0 * r), (a * scale, 3 * r + E.a2), (c * scale**2, E.derivative(r))]


def _quotient(a: Element, c: int, x: Element) -> WeierstrassCurve:
    """Return the quotient of y^2 = x^3 + a x^2 + c x by the point (x, 0)."""
    return velu.image_curve(WeierstrassCurve(a, c, 0), [(x, 0)])


def _with_roots(
    formula: Callable[..., Element], given: Element, *roots: Element
) -> tuple[Element, list[Identity]]:
    """Run a formula whose square roots are these, and return the identities that make them so."""
    identities: list[Identity] = []

    def sqrt(radicand: Element) -> Element:
        root = roots[len(identities)]
        identities.append((root**2, radicand))
        return root

    return formula(given, sqrt), identities


def _floor() -> Iterator[Identity]:
    u, _ = indeterminates("u unused")
    a, d = 1 / u - u, u + 1 / u
    A, roots = _with_roots(minus_model.to_floor, a, d)
    yield from (*roots, *_model(_quotient(a, -1, 0), -a, d, A, 1))
    back, roots = _with_roots(minus_model.from_floor, A, 4 / d)
    yield from (*roots, *_model(_quotient(A, 1, 0), -A, 4 / d, back, -1), (back, a))


def _two_isogenies() -> Iterator[Identity]:
    x, _ = indeterminates("x unused")
    for formula, c in (minus_model.first_two_isogeny, -1), (minus_model.next_two_isogeny, 1):
        a = -x - c / x
        B, roots = _with_roots(formula, a, x - c / x)
        yield from (*roots, *_model(_quotient(a, c, x), c / x - x, 1 / x, B, 1))


def _change_of_model(formula: Callable[..., Element], c: int, side: int) -> Check:
    """The formula moves the point with x = (side * d - a) / 2 to (0, 0), where d^2 = a^2 - 4c."""
    x, s = indeterminates("x s")
    a, d = -x - c / x, side * (x - c / x)
    E = WeierstrassCurve(a, c, 0)

    def identities() -> list[Identity]:
        found, roots = _with_roots(formula, a, d, s)
        return [*roots, *_model(E, x, s / 2, found, -c)]

    relation = (s**2 + 4 * c * E.derivative(x)).numerator()
    return prove(formula.__name__, "a change of variable", identities, modulo=relation)


def _degree_two() -> Iterator[Identity]:
    rho, _ = indeterminates("rho unused")
    C = rho**2 - 2
    above, below = radical.degree_two(C, rho)
    yield from _model(_quotient(C, 1, 0), 2, 2 * rho, above / below, 1)


def _degree_four() -> Iterator[Identity]:
    rho, _ = indeterminates("rho unused")
    C = rho**4 / 4 - 2
    for root in rho**2 / 2, (rho**2 + 4) / (2 * rho):
        yield root**2, C + 2
        above, below = radical.degree_two(C, root)
        C = above / below
    yield radical.degree_four(rho), 4 * (C + 2)


def _isomorphic(E: WeierstrassCurve, other: WeierstrassCurve, u: Element) -> list[Identity]:
    """Return the identities by which x -> u^2 x + r turns E into the other curve."""
    x, x_other = -E.a2 / 3, -other.a2 / 3
    return [
        ((E.derivative(x), u**4), other.derivative(x_other)),
        ((E.y_squared(x), u**6), other.y_squared(x_other)),
    ]


def _by_origin(E: WeierstrassCurve, y: Element, N: int) -> tuple[WeierstrassCurve, Identity]:
    """Return the quotient by (0, y), and the identity that this point has order N."""
    kernel = velu.cyclic_kernel(E, (0 * y, y))
    return velu.image_curve(E, kernel), (y**0 * (len(kernel) + 1), y**0 * N)


def _degree_three_weierstrass() -> Iterator[Identity]:
    a1, rho = indeterminates("a1 rho")
    a3 = -(rho**3)
    image, order = _by_origin(radical.completed_square(a1, 0, a3), a3 / 2, 3)
    b1, b3 = radical.degree_three_weierstrass(a1, a3, rho)
    yield from (order, *_isomorphic(image, radical.completed_square(b1, 0, b3), rho**0))


def _degree_three() -> Check:
    x, rho = indeterminates("x rho")

    def identities() -> Iterator[Identity]:
        E, following = radical.curve_of(3, x), radical.degree_three(x, rho)
        isogeny = GenericIsogeny(3, E.a2, x)
        yield from ((isogeny.relation, 0 * x), *isogeny.normal_form())
        yield radical.curve_of(3, following).a2, isogeny.image_coefficient
        # y^2 is x times a square, and so is the next x: the next point is rational if this one is.
        yield E.y_squared(x), x * ((x**2 - 1) / (2 * x)) ** 2
        yield following, x * ((rho**2 + x * rho + x**2) / x) ** 2

    relation = (rho**3 - x**3 + x).numerator()
    return prove("radical isogeny of degree 3", _VELU, identities, modulo=relation)


def _degree_five() -> Iterator[Identity]:
    rho, _ = indeterminates("rho unused")
    image, order = _by_origin(radical.curve_of(5, rho**5), rho**5 / 2, 5)
    above, below = radical.degree_five(rho)
    yield from (order, *_isomorphic(image, radical.curve_of(5, above / below), below))


def _degree_seven() -> Check:
    t, rho = indeterminates("t rho")

    def identities() -> Iterator[Identity]:
        image, order = _by_origin(radical.curve_of(7, t), (t**3 - t**2) / 2, 7)
        above, below = radical.degree_seven(t, rho)
        terms = (1, t - 4, 4 - 1 / t, -2 / t, 4 / t**2, -3 / t**2, -1 / t**3)
        u = sum(k * rho**i for i, k in enumerate(terms))
        yield from (order, *_isomorphic(image, radical.curve_of(7, above / below), u))

    relation = (rho**7 - t**4 * (t - 1)).numerator()
    return prove("radical isogeny of degree 7", _VELU, identities, modulo=relation)


def _tate() -> Iterator[Identity]:
    x, y = indeterminates("x y")
    E = WeierstrassCurve((y**2 - x**3 - x) / x**2, 1, 0)
    b, c = radical.to_tate(E.a2, x, y)
    tate = radical.completed_square(1 - c, -b, -b)
    u = 2 * y / (E.a2 + 3 * x - (E.derivative(x) / (2 * y)) ** 2)
    yield from _isomorphic(E, tate, u)
    yield u**2 * tate.a2, E.a2 + 3 * x  # so the point is at x = 0


def formula_proofs() -> list[Check]:
    """Prove every formula that the action adds to CSIDH's."""
    by_velu = partial(prove, against=_VELU)
    return [
        by_velu("to_floor and from_floor", identities=_floor),
        by_velu("CSURF's 2-isogenies", identities=_two_isogenies),
        _change_of_model(minus_model.to_orbit_one, -1, -1),
        _change_of_model(minus_model.from_orbit_one, 1, -1),
        _change_of_model(minus_model.to_orbit_two, -1, 1),
        _change_of_model(minus_model.from_orbit_two, 1, 1),
        prove("to_tate", "a change of variable", _tate),
        by_velu("radical isogeny of degree 2", identities=_degree_two),
        _degree_three(),
        by_velu("radical isogeny of degree 3, on (a1, a3)", identities=_degree_three_weierstrass),
        prove("radical isogeny of degree 4", "two of degree 2", _degree_four),
        by_velu("radical isogeny of degree 5", identities=_degree_five),
        _degree_seven(),
    ]
