"""Proofs of the x-line, Edwards and odd-isogeny formulas, by running the functions that compute.

Every projective input carries an indeterminate scale, so that no proof leans on Z = 1.
"""

from collections.abc import Callable, Iterator
from typing import Any

from isokat.base.errors import LimitError
from isokat.checks.proofs import (
    GROUP_LAW,
    GenericCurve,
    GenericIsogeny,
    Identity,
    constants_of,
    indeterminates,
    point_of,
    prove,
    require_odd_prime,
    velu_term,
)
from isokat.checks.results import Check
from isokat.curves import costello_hisil, edwards, image_curve, tweaked, two_torsion, velu, xline
from isokat.curves.xline import Coefficient, DoublingConstants
from isokat.fields.ring import Element

DEGREES = (3, 5, 7)


def formula_proofs() -> list[Check]:
    """Prove every formula that the CSIDH action can use."""
    return [*x_line_proofs(), *(proof for ell in DEGREES for proof in isogeny_proofs(ell))]


def _coefficient(a: Element, scale: Element) -> Coefficient[Element]:
    return Coefficient(a * scale, scale)


def _curve_identity(found: DoublingConstants[Element], a: Element) -> Identity:
    return found, (a + 2) / 4


def _doubling() -> Iterator[Identity]:
    a, x, s, t = indeterminates("a x s t")
    curve, P = GenericCurve.through(a, x)
    truth = curve.x(curve.weierstrass.add(P, P))
    yield xline.x_double(point_of(x, t), constants_of(a, s)), truth
    yield xline.x_double_with_coefficient(point_of(x, t), _coefficient(a, s)), truth
    yield xline.to_coefficient(constants_of(a, s)), a


class _GenericPoints:
    """Generic P and Q: the projective x of P, Q and P - Q, and the affine x of P + Q and 2P."""

    def __init__(self, c: int = 1) -> None:
        self.x_P, self.x_Q, self.y_Q, self.s, t, u, v = indeterminates("xP xQ yQ s t u v")
        self.curve, P, Q = GenericCurve.through_two(self.x_P, self.x_Q, self.y_Q, c)
        E, x = self.curve.weierstrass, self.curve.x
        self.full_points = P, Q, E.multiply(-1, Q)
        self.sum, self.double = x(E.add(P, Q)), x(E.add(P, P))
        difference = x(E.add(P, self.full_points[2]))
        self.inputs = point_of(self.x_P, t), point_of(self.x_Q, u), point_of(difference, v)


def _addition() -> Iterator[Identity]:
    points = _GenericPoints()
    a, s, truths = points.curve.a, points.s, (points.double, points.sum)
    yield xline.x_add(*points.inputs), points.sum
    yield from zip(xline.x_double_add(*points.inputs, constants_of(a, s)), truths, strict=True)
    step = xline.x_double_add_with_coefficient(*points.inputs, _coefficient(a, s))
    yield from zip(step, truths, strict=True)


def _edwards_conversions() -> Iterator[Identity]:
    """The point (x / y, Y / Z) lies on the Edwards curve, whose addition law is the same group."""
    points = _GenericPoints()
    (P, Q, _), constants = points.inputs, constants_of(points.curve.a, points.s)
    image = edwards.to_edwards_curve(constants)
    a, d = (value / (points.s * points.curve.b) for value in image)
    x1, x2 = points.x_P, points.x_Q / points.y_Q
    y1, y2 = (Y / Z for Y, Z in map(edwards.to_edwards_point, (P, Q)))
    yield a * x1**2 + y1**2, 1 + d * x1**2 * y1**2
    y3 = edwards.YPoint(y1 * y2 - a * x1 * x2, 1 - d * x1 * x2 * y1 * y2)
    yield edwards.to_montgomery_point(y3), points.sum
    yield _curve_identity(edwards.to_montgomery_curve(image), points.curve.a)


def _curve_from_points() -> Iterator[Identity]:
    points = _GenericPoints()
    yield image_curve.coefficient_from_differential(*points.inputs), points.curve.a
    alpha, t = indeterminates("alpha t")
    a = -(alpha**3 + alpha) / alpha**2  # y = 0 at alpha
    yield two_torsion.coefficient_from_two_torsion(point_of(alpha, t)), a
    yield _curve_identity(two_torsion.constants_from_two_torsion(point_of(alpha, t)), a)


def _velu_sum() -> Iterator[Identity]:
    """The term that `GenericIsogeny` sums is the one that the group law gives."""
    for c in 1, -1:
        points = _GenericPoints(c)
        curve, (P, Q, minus_Q) = points.curve, points.full_points
        image = velu.image_point(curve.weierstrass, [K for K in (Q, minus_Q) if K], P)
        yield points.x_P + velu_term(curve, points.x_P, points.x_Q), curve.x(image)


def _tweaked_line() -> Iterator[Identity]:
    points = _GenericPoints(-1)
    yield tweaked.x_double(points.inputs[0], _coefficient(points.curve.a, points.s)), points.double
    yield tweaked.x_add(*points.inputs), points.sum


def x_line_proofs() -> list[Check]:
    """Prove the formulas that involve no isogeny."""
    formulas = {
        "doubling": _doubling,
        "differential addition": _addition,
        "Edwards conversions": _edwards_conversions,
        "curve from its points": _curve_from_points,
        "tweaked doubling and addition": _tweaked_line,
        "Velu's sum": _velu_sum,
    }
    return [prove(name, GROUP_LAW, identities) for name, identities in formulas.items()]


def isogeny_proofs(ell: int) -> list[Check]:
    """Prove evaluation and each image-curve formula for one odd degree, for every kernel.

    >>> all(isogeny_proofs(3))
    True
    """
    require_odd_prime(ell)
    if costello_hisil.half_degree(ell) > DEGREES[-1] // 2:
        raise LimitError(f"formula proofs are limited to degree {DEGREES[-1]}")
    return [*_montgomery_proofs(ell), _two_torsion_proof(ell), _tweaked_proof(ell)]


def _against_velu(ell: int, name: str, truth: GenericIsogeny, found: Callable[[], Any]) -> Check:
    return prove(f"degree {ell}: {name}", "Velu", found, modulo=truth.relation)


def _montgomery_proofs(ell: int) -> list[Check]:
    a, k, x, s, t, u = indeterminates("a k x s t u")
    truth = GenericIsogeny(ell, a, k)
    coefficient, constants = _coefficient(a, s), constants_of(a, s)
    kernel = costello_hisil.kernel_points(point_of(k, t), ell, constants)
    image, image_x = truth.image_coefficient, truth.image_x(x)

    def evaluation() -> Iterator[Identity]:
        yield from zip(kernel, truth.xs, strict=True)
        yield from truth.normal_form()
        yield costello_hisil.evaluate(point_of(x, u), kernel), image_x

    def theorem_1() -> Iterator[Identity]:
        """The map is Velu's, and takes (x, 1) on b y^2 = ... to a point of b' y^2 = ..."""
        yield image_curve.by_theorem_1(coefficient, kernel), image
        image_a, b_factor = costello_hisil.theorem_1(a, 1, truth.xs)
        yield from ((image_a, image), (b_factor, truth.scale))
        mapped = costello_hisil.theorem_1_map(x, u, truth.xs)
        yield from zip(mapped, (image_x, u * image_x.derivative(x)), strict=True)

    def differential() -> Iterator[Identity]:
        """On 3R, R and 2R with x(R) = 2. For other points it follows from its two parts' proofs."""
        curve, R = GenericCurve.through(a, 2)
        xs = (curve.x(curve.weierstrass.multiply(m, R)) for m in (3, 1, 2))
        P, Q, D = (point_of(x_m, u * x_m.denominator()) for x_m in xs)
        yield image_curve.by_differential(P, Q, D, kernel), image

    formulas: dict[str, Callable[[], Any]] = {
        "kernel and evaluation": evaluation,
        "Theorem 1": theorem_1,
        "differential curve": differential,
        "Castryck's curve": lambda: [(image_curve.by_castryck(coefficient, kernel), image)],
        "Meyer and Reith's curve": lambda: [
            _curve_identity(image_curve.by_meyer_reith(constants, kernel), image)
        ],
    }
    return [_against_velu(ell, name, truth, found) for name, found in formulas.items()]


def _two_torsion_proof(ell: int) -> Check:
    alpha, k, t, u = indeterminates("alpha k t u")
    a = -(alpha + 1 / alpha)
    truth = GenericIsogeny(ell, a, k)

    def identities() -> Iterator[Identity]:
        kernel = costello_hisil.kernel_points(point_of(k, t), ell, constants_of(a, alpha))
        curve, T = image_curve.by_two_torsion(point_of(alpha, u), kernel)
        yield from ((curve, truth.image_coefficient), (T, truth.image_x(alpha)))

    return _against_velu(ell, "two-torsion curve", truth, identities)


def _tweaked_proof(ell: int) -> Check:
    alpha, k, x, t, u = indeterminates("alpha k x t u")
    a = 1 / alpha - alpha
    truth = GenericIsogeny(ell, a, k, -1)

    def identities() -> Iterator[Identity]:
        kernel = tweaked.kernel_points(point_of(k, t), ell, _coefficient(a, alpha))
        yield from zip(kernel, truth.xs, strict=True)
        yield from truth.normal_form()
        yield tweaked.evaluate(point_of(x, u), kernel), truth.image_x(x)
        yield tweaked.by_two_torsion(point_of(alpha, u), kernel)[0], truth.image_coefficient

    return _against_velu(ell, "tweaked model", truth, identities)
