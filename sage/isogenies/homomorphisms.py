"""The methods of Sage's `EllipticCurveHom` that need no polynomials, and sums of isogenies."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.base.integers import multiply_out
from isokat.isogenies.extensions import extension_degrees, order_over, point_order
from isokat.isogenies.legs import MAX_EXPANDED_DEGREE, require_expandable
from isokat.isogenies.models import read_point
from isokat.isogenies.sage_protocol import are_equal
from isokat.isogenies.subgroups import Coset, MapOnPoints, Span, order_dividing
from isokat.isogenies.traces import trace_of

_Hom: Any = _sage.load("sage.schemes.elliptic_curves.hom").EllipticCurveHom
_Sum: Any = _sage.load("sage.schemes.elliptic_curves.hom_sum").EllipticCurveHom_sum
_EQUAL = _sage.load("sage.structure.richcmp").op_EQ


class LargeHom(_Hom):  # type: ignore[misc]
    """A map whose degree may be too large for its polynomials. It is known by its values."""

    @cached_property
    def _on_points(self) -> MapOnPoints:
        return MapOnPoints(self)

    def _preimage(self, R: Any) -> Any:
        return self._on_points.preimage(R)

    def _rational_kernel(self) -> Span:
        return self._on_points.kernel

    @_sage.own_settings()
    def inverse_image(self, Q: Any, /, *, all: bool = False) -> Any:
        """Return a point over the curve's field that goes to Q, or an iterator over `all`."""
        Q = read_point(self.codomain(), Q, "the image")
        P = self._preimage(Q) if Q else self.domain()(0)
        if all:
            return iter(()) if P is None else Coset(P, self._rational_kernel())
        if P is None:
            raise RefusedError("the point has no inverse image over the curve's field")
        return P

    def kernel_points(self) -> Iterator[Any]:
        """Return an iterator over the kernel's points over the curve's field."""
        points: Iterator[Any] = self.inverse_image(0, all=True)
        return points

    @_sage.own_settings()
    def kernel_subgroup(self, *, extend: bool = False, algorithm: str | None = None) -> Any:
        """Return the kernel as a group, over the curve's field or with `extend` the least one."""
        E, size, kernel = self.domain(), self.separable_degree(), self._rational_kernel()
        degrees = (k for k in extension_degrees(E.base_ring())[1:] if order_over(E, k) % size == 0)
        while kernel.n * kernel.m != size:
            if not extend:
                raise RefusedError("the kernel has no generating points over the curve's field")
            if (k := next(degrees, None)) is None:
                raise LimitError("the kernel's points lie in no small extension")
            kernel = MapOnPoints(self, k).kernel
        basis = [(P, _sage.ZZ(n)) for P, n in ((kernel.P, kernel.n), (kernel.Q, kernel.m)) if P]
        for P, n in basis:
            P.set_order(n, check=False)
        wrapper = _sage.load("sage.groups.additive_abelian.additive_abelian_wrapper")
        points, orders = [P for P, _ in basis], [n for _, n in basis]
        return wrapper.AdditiveAbelianGroupWrapper(kernel.P.parent(), points, orders)

    def kernel_gens(self, **options: Any) -> list[Any]:
        """Return generators of `kernel_subgroup`."""
        return [g.element() for g in self.kernel_subgroup(**options).gens()]

    @_sage.own_settings()
    def matrix_on_subgroup(self, domain_gens: Any, codomain_gens: Any = None) -> Any:
        """Return the matrix whose rows are the images of a basis of E[n], in the codomain's."""
        if codomain_gens is None and self.domain() != self.codomain():
            raise InputError("a basis on the codomain is needed, unless the map is an endomorphism")
        (P, Q), (R, S) = domain_gens, domain_gens if codomain_gens is None else codomain_gens
        field = P.curve().base_ring()
        P, Q = (read_point(self.domain().change_ring(field), T, "a generator") for T in (P, Q))
        R, S = (read_point(self.codomain().change_ring(field), T, "a generator") for T in (R, S))
        n = multiply_out(point_order(self.domain(), P, None, getattr(P, "_order", None)))
        for first, second in (P, Q), (R, S):
            if n * first or n * second:
                raise RefusedError("the generators must all have the same order")
            if order_dividing(first.weil_pairing(second, n), n, "*") != n:
                raise RefusedError("the generators are not independent points of the same order")
        rows = [Span(R, S, n, n).coordinates(self._eval(T)) for T in (P, Q)]
        return _sage.matrix(_sage.Zmod(n), rows)

    @_sage.own_settings()
    def trace(self) -> Any:
        """Return the trace of an endomorphism."""
        if self.domain() != self.codomain():
            raise InputError("only an endomorphism has a trace")
        return _sage.ZZ(self._trace)

    @cached_property
    def _trace(self) -> int:
        return trace_of(self)

    @_sage.own_settings()
    def characteristic_polynomial(self) -> Any:
        """Return x^2 - trace x + degree."""
        return _sage.ZZ["x"]([self.degree(), -self.trace(), 1])

    @_sage.own_settings()
    def as_morphism(self) -> Any:
        """Return the map as a morphism of projective schemes."""
        require_expandable(self.degree())
        return super().as_morphism()

    @_sage.without_primality_proofs()
    def _add_(self, other: Any) -> "IsogenySum":
        if other is self and isinstance(self, _Sum):  # or `n * phi` would have n terms
            doubled = [phi * self.domain().scalar_multiplication(2) for phi in self.summands()]
            return IsogenySum(doubled, self.domain(), self.codomain())
        terms = (phi.summands() if isinstance(phi, _Sum) else [phi] for phi in (self, other))
        return IsogenySum([phi for part in terms for phi in part], self.domain(), self.codomain())

    @staticmethod
    @_sage.own_settings()
    def _comparison_impl(left: Any, right: Any, operator: int) -> Any:
        if operator != _EQUAL:
            return NotImplemented
        ours = left if isinstance(left, LargeHom) else right
        return left.scaling_factor() == right.scaling_factor() and ours._equals(left, right)

    @staticmethod
    def _equals(left: Any, right: Any) -> bool:
        return are_equal(left, right)

    def __hash__(self) -> int:
        curves, degree = (self.domain(), self.codomain()), self.degree()
        if 0 < degree <= MAX_EXPANDED_DEGREE:  # as Sage's own isogenies
            return hash((*curves, self.kernel_polynomial(), self.scaling_factor()))
        return hash((*curves, degree, self.scaling_factor()))


class IsogenySum(LargeHom, _Sum):  # type: ignore[misc]
    """Sage's sum of maps, with its degree and trace from those of its terms."""

    @_sage.own_settings()
    def _compute_degree(self) -> None:
        """deg(f + g) = deg f + deg g + trace(dual(f) g)."""
        if self._degree is None:
            terms = [phi for phi in self.summands() if phi.degree()]
            mixed = sum(trace_of(f.dual() * g) for f, g in combinations(terms, 2))
            self._degree: Any = _sage.ZZ(sum(phi.degree() for phi in terms) + mixed)

    @cached_property
    def _trace(self) -> int:
        return sum(map(trace_of, self.summands()))

    @_sage.own_settings()
    def dual(self) -> "IsogenySum":
        return IsogenySum([phi.dual() for phi in self.summands()], self.codomain(), self.domain())

    @_sage.without_primality_proofs()
    def __neg__(self) -> "IsogenySum":
        return IsogenySum([-phi for phi in self.summands()], self.domain(), self.codomain())

    @_sage.own_settings()
    def inseparable_degree(self) -> Any:
        return _sage.ZZ(1) if self.scaling_factor() else super().inseparable_degree()

    @_sage.own_settings()
    def to_isogeny_chain(self) -> Any:
        require_expandable(self.degree())
        return _Sum(self.summands()).to_isogeny_chain()

    def __reduce__(self) -> tuple[Any, ...]:
        return IsogenySum, (self.summands(), self.domain(), self.codomain())
