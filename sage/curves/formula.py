"""A user's own formulas for an isogeny of odd degree, in the place of the built-in ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.base.errors import InputError, RefusedError, brief
from isokat.curves import costello_hisil
from isokat.curves.edwards import (
    moody_shumow,
    to_edwards_curve,
    to_edwards_point,
    to_montgomery_curve,
)
from isokat.curves.image_curve import by_meyer_reith
from isokat.curves.xline import (
    Coefficient,
    Curve,
    DoublingConstants,
    Points,
    XPoint,
    multiply,
    to_coefficient,
    to_doubling_constants,
)
from isokat.fields.counting import unwrap, wrap_like
from isokat.fields.ring import Element


class WrongFormulaError(RefusedError):
    """A user's formula gave a wrong value on a true kernel."""


@dataclass(frozen=True)
class Formula:
    """`image_curve(curve, kernel)` returns (A', C'), and `evaluate(P, kernel)` returns (X', Z').

    Either may be left out. The kernel is the list of the (X, Z) of K, [2]K, ..., [d]K, for the
    degree 2d + 1. Curves are (A, C), or with `doubling_constants` (A + 2C, 4C), in and out.
    """

    image_curve: Callable[..., Any] | None = None
    evaluate: Callable[..., Any] | None = None
    doubling_constants: bool = False

    def __post_init__(self) -> None:
        for function in self.image_curve, self.evaluate:
            if function is not None and not callable(function):
                raise InputError(f"a formula is a function, not {brief(function)}")

    def image(self, curve: Curve, kernel: Points) -> Curve:
        """Run `image_curve`, with the conversions that its form needs.

        :meta private:
        """
        given = curve if self.doubling_constants else to_coefficient(curve)
        pair = _call(self.image_curve, given, kernel)
        if self.doubling_constants:
            return DoublingConstants(*pair)
        return to_doubling_constants(Coefficient(*pair))

    def push(self, P: XPoint[Element], kernel: Points) -> XPoint[Element]:
        """Run `evaluate`.

        :meta private:
        """
        return XPoint(*_call(self.evaluate, P, kernel))


BUILT_IN = Formula()


def _call(function: Any, argument: Any, kernel: Points) -> Sequence[Element]:
    pair = function(argument, list(kernel))
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"a formula must return a projective pair, not {brief(pair)}")
    return pair


def _run(
    own: Callable[..., Any],
    built_in: Callable[..., Any],
    argument: Any,
    curve: Curve,
    multiples: Points,
    kept: int | None,
) -> Any:
    """Count `own` on all the multiples, and return its value on the first `kept` of them.

    It is compared with the built-in formula, uncounted, unless the step is a dummy: from a wrong
    curve or point a walk need never end.
    """
    found = own(argument, multiples)
    kernel, plain = unwrap(list(multiples[:kept])), unwrap(argument)
    value = unwrap(found) if len(kernel) == len(multiples) else own(plain, kernel)
    ell = 2 * len(kernel) + 1
    if multiply(ell, kernel[0], unwrap(curve)).is_infinity():
        (X, Z), (true_X, true_Z) = value, built_in(plain, kernel)
        if bool(Z) != bool(true_Z) or X * true_Z != true_X * Z:
            what = "image of a point" if isinstance(argument, XPoint) else "image curve"
            raise WrongFormulaError(f"the formula gives a wrong {what} at degree {ell}")
    return wrap_like(value, curve.A24)


def own_image(formula: Formula, curve: Curve, multiples: Points, kept: int | None = None) -> Curve:
    """Return the image curve by the user's formula."""
    image: Curve = _run(formula.image, by_meyer_reith, curve, curve, multiples, kept)
    return image


def own_point(
    formula: Formula, P: XPoint[Element], curve: Curve, multiples: Points, kept: int | None = None
) -> XPoint[Element]:
    """Return the image of P by the user's formula."""
    image: XPoint[Element] = _run(formula.push, costello_hisil.evaluate, P, curve, multiples, kept)
    return image


def isogeny(
    formula: Formula, curve: Curve, multiples: Points, points: Points
) -> tuple[Curve, list[XPoint[Element]]]:
    """Return the image curve and points. The built-in formulas share the kernel's Edwards form."""
    is_shared = not formula.image_curve or (points and not formula.evaluate)
    kernel = [to_edwards_point(K) for K in multiples] if is_shared else []
    if formula.evaluate:
        images = [own_point(formula, P, curve, multiples) for P in points]
    else:
        images = [costello_hisil.evaluate_with_edwards_kernel(P, kernel) for P in points]
    if formula.image_curve:
        return own_image(formula, curve, multiples), images
    return to_montgomery_curve(moody_shumow(to_edwards_curve(curve), kernel)), images
