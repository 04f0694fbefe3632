"""The products over pairs of `split_kernel` as resultants, by product and remainder trees.

For a giant step with v = y / z, the pairs contribute E(v) to X and E(-v) to Z, where

    E(v) = prod (alpha_j + gamma_j v + beta_j v^2) = E_even(u) + v E_odd(u),  with u = v^2.

They contribute prod (g_j u - a_j) to B_y, and prod (g_j - d_j u) to B_z. Each is short of the same
power of z, which cancels. So all we need are the values at the giant steps' u of polynomials of
degree about sqrt(l). The polynomials are PARI's, and the trees are Sage's.

See Bernstein et al., "Faster computation of isogenies of large prime degree" (IACR ePrint
2020/341).
"""

from collections.abc import Iterable, Sequence
from typing import Any

from isokat import _sage
from isokat.curves import split_kernel
from isokat.curves.split_kernel import SplitKernel
from isokat.curves.x_isogenies import PointMap
from isokat.curves.xline import DoublingConstants, XPoint
from isokat.fields.dual import Dual
from isokat.fields.ring import Element, product

_LEAF = 8  # the points of a leaf, at which Horner's rule takes over


def is_in_finite_field(x: Any) -> bool:
    """Tell Sage's field elements from polynomials and from elements that count."""
    return isinstance(x, _sage.load("sage.rings.finite_rings.element_base").FiniteRingElement)


def _polynomial(coefficients: Iterable[Any]) -> Any:
    return _sage.pari(list(coefficients)).Polrev()


def _balanced_product(factors: Sequence[Any]) -> Any:
    if len(factors) == 1:
        return factors[0]
    half = len(factors) // 2
    return _balanced_product(factors[:half]) * _balanced_product(factors[half:])


class GiantSteps:
    """The giant steps' v in a field, and the product tree of their u."""

    def __init__(self, kernel: SplitKernel[Element], field: Any) -> None:
        self.v = [_sage.pari(field(yz / W)) for _, W, yz in kernel.giants]
        u, one = [v * v for v in self.v], _sage.pari(field.one())
        self._leaves = [u[i : i + _LEAF] for i in range(0, len(u), _LEAF)]
        self._tree = _sage.load("sage.rings.generic").ProductTree(
            [product(_polynomial([-u_i, one]) for u_i in leaf) for leaf in self._leaves]
        )

    def at_u(self, f: Any) -> list[Any]:
        """Return f(u) for each giant step."""
        leaves = zip(self._tree.remainders(f), self._leaves, strict=True)
        return [remainder.subst("x", u_i) for remainder, leaf in leaves for u_i in leaf]

    def at_both_v(self, E: Any) -> tuple[list[Any], list[Any]]:
        """Return E(v) and E(-v) for each giant step."""
        coefficients = list(E.Vecrev())
        even, odd = (self.at_u(_polynomial(coefficients[k::2])) for k in (0, 1))
        odd = [v * value for v, value in zip(self.v, odd, strict=True)]
        terms = list(zip(even, odd, strict=True))
        return [e + o for e, o in terms], [e - o for e, o in terms]


class TreeMap:
    """The map with this kernel, on points over any ring. Over a finite field it takes the trees."""

    def __init__(self, kernel: SplitKernel[Element]) -> None:
        self._kernel = kernel
        self._giants: dict[Any, GiantSteps] = {}

    def _giants_in(self, field: Any) -> GiantSteps:
        if field not in self._giants:
            self._giants[field] = GiantSteps(self._kernel, field)
        return self._giants[field]

    def curve_products(self) -> tuple[Element, Element]:
        """Return the pairs' share of B_y and of B_z."""
        babies = self._kernel.babies
        field = babies[0][0].parent()
        for_y = _balanced_product([_polynomial([-a_j, g_j]) for g_j, a_j, _, _ in babies])
        for_z = _balanced_product([_polynomial([g_j, -d_j]) for g_j, _, d_j, _ in babies])
        giants = self._giants_in(field)
        return field(product(giants.at_u(for_y))), field(product(giants.at_u(for_z)))

    def _point_products(self, P: XPoint[Element]) -> list[Element]:
        quadratics = split_kernel.quadratics(P, self._kernel)
        field = quadratics[0][0].parent()
        E = _balanced_product([_polynomial(q) for q in quadratics])
        return [field(product(values)) for values in self._giants_in(field).at_both_v(E)]

    def _tangent_products(self, P: XPoint[Any]) -> list[Dual]:
        if not P.Z.value:  # at infinity a slope would scale X and Z alike, since e^2 = 0
            return [Dual(c, 0 * c) for c in self._point_products(XPoint(P.X.value, P.Z.value))]
        quadratics = split_kernel.quadratics(P, self._kernel)
        field = quadratics[0][0].value.parent()
        factors = [
            Dual(_polynomial(c.value for c in q), _polynomial(c.slope for c in q))
            for q in quadratics
        ]
        E, giants = _balanced_product(factors), self._giants_in(field)
        sides = zip(giants.at_both_v(E.value), giants.at_both_v(E.slope), strict=True)
        totals = (product(map(Dual, values, slopes)) for values, slopes in sides)
        return [Dual(field(total.value), field(total.slope)) for total in totals]

    def __call__(self, P: XPoint[Any]) -> XPoint[Any]:
        is_tangent = isinstance(P.X, Dual)
        if not all(is_in_finite_field(c.value if is_tangent else c) for c in P):
            return split_kernel.evaluate(P, self._kernel)
        plus, minus = self._tangent_products(P) if is_tangent else self._point_products(P)
        return split_kernel.image_point(P, self._kernel, plus, minus)


def quotient(
    curve: DoublingConstants[Element], K: XPoint[Element], ell: int, b: int
) -> tuple[DoublingConstants[Element], PointMap[Element]]:
    """Return what `split_kernel.quotient` does, up to common factors, over a finite field."""
    kernel = split_kernel.split(K, ell, b, curve)
    f = TreeMap(kernel)
    return split_kernel.image_curve(curve, kernel, ell, *f.curve_products()), f
