"""What Sage asks of any isogeny, from its map on the x-line and its scaling factor."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.isogenies.extensions import curve_over, field_over

MAX_SEARCHED_POINTS = 2**11

_ERROR_BITS = 128
_COMPARED_DEGREE = 2**8


def is_fixed_by_x(phi: Any) -> bool:
    """Tell whether the map on the x-line and the scaling factor u fix the isogeny: u != -u."""
    return bool(2 * phi.scaling_factor())


def rational_maps(phi: Any) -> tuple[Any, Any]:
    """Return the images of x and y: 2y + a1 x + a3 is multiplied by f'(x) / u."""
    E, image, f = phi.domain(), phi.codomain(), phi.x_rational_map()
    x, y = _sage.PolynomialRing(E.base_ring(), "x, y").gens()
    image_x, derivative = (g.numerator()(x) / g.denominator()(x) for g in (f, f.derivative()))
    Y = (2 * y + E.a1() * x + E.a3()) * derivative / phi.scaling_factor()
    return image_x, (Y - image.a1() * image_x - image.a3()) / 2


def formal_series(phi: Any, precision: int) -> Any:
    """Return the map of formal groups, for p above the precision: on logarithms it is u times."""
    source, target = (E.formal_group().log(precision) for E in (phi.domain(), phi.codomain()))
    series = target.reverse()(phi.scaling_factor() * source).add_bigoh(precision)
    return series.laurent_series()


def are_equal(left: Any, right: Any, on_x: Sequence[Callable[[Any], Any]] = ()) -> bool:
    """Tell whether two maps with the same curves, scaling factor and degree d are equal.

    Their difference is inseparable, and has degree at most 4d. So it is zero if 4d < p. Otherwise
    it kills at most 4d points, and random ones of a large enough field decide, with an error below
    2^-128. Given both maps `on_x`, to pairs (X, Z), an x serves for a point.
    """
    E, bound = left.domain(), 4 * left.degree()
    F = E.base_ring()
    if left is right or bound < F.characteristic():
        return True
    if left(R := E.random_point()) != right(R):
        return False

    def agree(x: Any) -> bool:
        (X, Z), (other_X, other_Z) = (f(x) for f in on_x)
        return bool(X * other_Z == other_X * Z)

    uses_x = on_x and is_fixed_by_x(left)
    if uses_x and left.degree() <= _COMPARED_DEGREE:
        return agree(F["x"].gen())
    k = next(k for k in count(1) if F.order() ** k >= bound << 10)
    rounds = range(_ERROR_BITS // (int(F.order() ** k // (4 * bound)).bit_length() - 1) + 1)
    if uses_x:
        field = field_over(F, k)
        return all(agree(field.random_element()) for _ in rounds)
    curve = curve_over(E, k)
    return all(left._eval(P) == right._eval(P) for P in (curve.random_point() for _ in rounds))


def preimages(steps: Sequence[Any], R: Any) -> Iterator[Any]:
    """Yield the points over the field that go to R, by the roots of one step after another."""
    waiting = [(len(steps), R)]
    for _ in range(len(steps) + MAX_SEARCHED_POINTS):
        while waiting and not waiting[-1][0]:
            yield waiting.pop()[1]
        if not waiting:
            return
        depth, Q = waiting.pop()
        step = steps[depth - 1]
        E, f = step.domain(), step.x_rational_map()
        equation = f.numerator() - Q[0] * f.denominator() if Q else f.denominator()
        xs = equation.roots(multiplicities=False) if equation.degree() else []
        above = [P for x in xs for P in E.lift_x(x, all=True)]
        waiting += [(depth - 1, P) for P in (*above, E(0)) if step(P) == Q]
    raise LimitError("too many points must be tried without the curve's order; call E.set_order")
