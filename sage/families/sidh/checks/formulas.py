"""Proofs of SIDH's formulas and of the Edwards-Montgomery hybrid, for generic points."""

from collections.abc import Iterator
from functools import partial

from isokat import _sage
from isokat.checks.proofs import (
    GROUP_LAW,
    GenericCurve,
    GenericIsogeny,
    Identity,
    constants_of,
    indeterminates,
    point_of,
    prove,
    velu_term,
)
from isokat.checks.results import Check
from isokat.curves import basis, chains, edwards, small_degree
from isokat.curves.xline import to_coefficient
from isokat.fields.ring import Element

_VELU = "Velu's formulas"


def formula_proofs() -> list[Check]:
    """Prove each formula. A proof of an isogeny covers its own degree alone."""
    a, t, x, s = indeterminates("a t x s")
    hybrid = GenericIsogeny(5, a, t)
    return [
        prove("tripling and quintupling", GROUP_LAW, partial(_multiples, a, x, s)),
        prove("the three-point ladder, n < 3", GROUP_LAW, _three_point_ladder),
        prove("the j-invariant", "Sage's j-invariant", partial(_j_invariant, a, s)),
        prove("to Edwards form and back", "the Edwards equation", partial(_conversions, a, x, s)),
        prove("y-only doubling and addition", GROUP_LAW, _y_only),
        prove("the 2-isogeny", _VELU, partial(_degree_2, t, x, s)),
        prove("the 3-isogeny", _VELU, partial(_degree_3, t, x, s)),
        prove("the 4-isogeny", _VELU, partial(_degree_4, t, x, s)),
        prove("the 4-isogenies over (0, 0)", _VELU, partial(_over_origin, a, x, s)),
        prove(
            "the hybrid 5-isogeny",
            _VELU,
            partial(_hybrid, hybrid, t, x),
            modulo=hybrid.relation,
        ),
    ]


def _y(x: Element) -> Element:
    return (x - 1) / (x + 1)


def _multiples(a: Element, x: Element, s: Element) -> Iterator[Identity]:
    curve, P = GenericCurve.through(a, x)
    triple = small_degree.x_triple(point_of(x, s), edwards.to_edwards_curve(constants_of(a, s + 1)))
    yield triple, curve.x(curve.weierstrass.multiply(3, P))
    quintuple = small_degree.x_quintuple(point_of(x, s), constants_of(a, s**0))
    yield quintuple, curve.x(curve.weierstrass.multiply(5, P))


def _two_points() -> tuple[GenericCurve, list[Element], list[Element]]:
    """Return a curve with generic P and Q; x(P), x(Q), x(P - Q); and x(P + [n]Q) for n < 3."""
    x_P, x_Q, y_Q = indeterminates("x_P x_Q y_Q")
    curve, P, Q = GenericCurve.through_two(x_P, x_Q, y_Q)
    E = curve.weierstrass
    x_D, *sums = (curve.x(E.add(P, E.multiply(n, Q))) for n in range(-1, 3))
    return curve, [x_P, x_Q, x_D], sums


def _three_point_ladder() -> Iterator[Identity]:
    curve, xs, sums = _two_points()
    P, Q, D = (point_of(x, x**0) for x in xs)
    for n, x in enumerate(sums):
        yield basis.three_point_ladder(n, P, Q, D, constants_of(curve.a, x**0)), x


def _y_only() -> Iterator[Identity]:
    curve, xs, sums = _two_points()
    P, Q, D = (edwards.YPoint(x - 1, x + 1) for x in xs)
    yield edwards.y_add(P, Q, D), _y(sums[1])
    double = curve.x(curve.weierstrass.multiply(2, curve.point(xs[0], 1)))
    yield edwards.y_double(P, edwards.EdwardsCurve(curve.a + 2, curve.a - 2)), _y(double)


def _j_invariant(a: Element, s: Element) -> Iterator[Identity]:
    yield basis.j_invariant(constants_of(a, s)), _sage.EllipticCurve([0, a, 0, 1, 0]).j_invariant()


def _conversions(a: Element, x: Element, s: Element) -> Iterator[Identity]:
    curve = edwards.to_edwards_curve(constants_of(a, s**0))
    P = edwards.to_edwards_point(point_of(x, s))
    u_squared, y_squared = x**2 / (x**3 + a * x**2 + x), (P.Y / P.Z) ** 2  # u = x / y
    yield curve.a * u_squared + y_squared, 1 + curve.d * u_squared * y_squared
    yield edwards.to_montgomery_point(P), x
    yield to_coefficient(edwards.to_montgomery_curve(curve)), a


def _is_velu(
    a: Element, degree: int, xs: list[Element], x: Element, s: Element
) -> Iterator[Identity]:
    """Prove the isogeny whose kernel has these x, the generator's first.

    Its map r is Velu's up to x -> c x + c', and (r, y dr/dx) lies on the image or its twist.
    """
    curve, variable = GenericCurve(a, s**0), x.numerator()
    image, evaluate = chains.isogeny(constants_of(a, s + 1), point_of(xs[0], s), degree)
    X, Z = evaluate(point_of(x, s + 2))
    r = X / Z
    velu = x + sum(velu_term(curve, x, t) / (1 if t**3 + a * t**2 + t else 2) for t in xs)
    slope = r.derivative(variable)
    twist = (r**3 + image.affine() * r**2 + r) / ((x**3 + a * x**2 + x) * slope**2)
    for constant in slope / velu.derivative(variable), twist:
        yield constant.derivative(variable), 0 * x


def _degree_2(t: Element, x: Element, s: Element) -> Iterator[Identity]:
    return _is_velu(-(t**2 + 1) / t, 2, [t], x, s)


def _degree_3(t: Element, x: Element, s: Element) -> Iterator[Identity]:
    a = (1 - 6 * t**2 - 3 * t**4) / (4 * t**3)
    curve, K = GenericCurve.through(a, t)
    yield curve.x(curve.weierstrass.multiply(2, K)), t
    yield from _is_velu(a, 3, [t], x, s)


def _degree_4(t: Element, x: Element, s: Element) -> Iterator[Identity]:
    alpha = (t**2 + 1) / (2 * t)
    a = -(alpha**2 + 1) / alpha
    curve, K = GenericCurve.through(a, t)
    yield curve.x(curve.weierstrass.multiply(2, K)), alpha
    yield from _is_velu(a, 4, [t, alpha], x, s)


def _over_origin(a: Element, x: Element, s: Element) -> Iterator[Identity]:
    for t in a**0, -(a**0):
        yield from _is_velu(a, 4, [t, 0 * t], x, s)


def _hybrid(truth: GenericIsogeny, t: Element, x: Element) -> Iterator[Identity]:
    curve, K, P = constants_of(truth.curve.a, t**0), point_of(t, t**0), point_of(x, t**0)
    image, evaluate = chains.isogeny(curve, K, 5)
    yield from truth.normal_form()
    yield to_coefficient(image), truth.image_coefficient
    yield evaluate(P), truth.image_x(x)
    generator, model = edwards.to_edwards_point(K), edwards.to_edwards_curve(curve)
    kernel = edwards.y_kernel_points(generator, 5, model)
    yield edwards.y_evaluate(edwards.to_edwards_point(P), kernel), _y(truth.image_x(x))
