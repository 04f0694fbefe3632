"""The links of a `ProductIsogeny`, each from a product of two curves to the next product.

A link takes `length` steps of degree (2,2), and maps the points (R, 0) and (0, R). Its kernel is
trusted to be isotropic.
"""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from isokat import _sage
from isokat.backends.groups import Groups, completed, from_completed
from isokat.backends.runs import steps_on
from isokat.curves.montgomery_models import completed_square, montgomery_model
from isokat.curves.theta import step
from isokat.curves.theta.errors import does_not_split
from isokat.curves.theta.last_step import anchored_factor, exchanged, ruling
from isokat.curves.theta.run import (
    RunKernel,
    axis_reciprocal,
    penultimate_dual_null,
)
from isokat.curves.theta.structure import HS, H, Theta, normalised
from isokat.curves.xline import XPoint
from isokat.fields.ring import Element
from isokat.isogenies.isogeny import Isogeny

Couple = tuple[Any, Any]
"""A point of a product: one Sage point of each curve."""


def couple_multiples(groups: Groups, m: int, P: Couple, Q: Couple) -> tuple[Couple, Couple]:
    """Return [m]P and [m]Q."""
    P1, P2, Q1, Q2 = groups.multiples([(m, R) for R in (*P, *Q)])
    return (P1, P2), (Q1, Q2)


class ProductKernel(NamedTuple):
    """P and Q, their multiples of order 4 (if e > 1) and those of order 2."""

    e: int
    P: Couple
    Q: Couple
    quarters: tuple[Couple, Couple]
    U: Couple
    V: Couple

    @property
    def W(self) -> Couple:
        return self.U[0] + self.V[0], self.U[1] + self.V[1]


def product_kernel(groups: Groups, P: Couple, Q: Couple, e: int) -> ProductKernel:
    """Return the multiples for generators of order 2^e."""
    if e == 1:
        return ProductKernel(e, P, Q, (P, Q), P, Q)
    quarters = couple_multiples(groups, 2 ** (e - 2), P, Q)
    return ProductKernel(e, P, Q, quarters, *couple_multiples(groups, 2, *quarters))


class DiagonalLink:
    """A cyclic isogeny on each curve. It lasts until e(P_1, Q_1) has the kernel's whole order."""

    def __init__(self, groups: Groups, kernel: ProductKernel, zeta: Element) -> None:
        n = kernel.e
        while zeta != 1:
            zeta, n = zeta**2, n - 1
        P, Q = couple_multiples(groups, 2 ** (kernel.e - n), kernel.P, kernel.Q)
        generators = [P[j] if kernel.U[j] else Q[j] for j in (0, 1)]
        self._maps = [_cyclic(K, 2**n, groups.name) for K in generators]
        self.length, self.codomain = n, tuple(phi.codomain() for phi in self._maps)

    def axis_image(self, j: int, R: Any) -> Couple:
        """Return the image of R, a point of curve j that is not 0."""
        image, zero = self._maps[j](R), self.codomain[1 - j](0)
        return (zero, image) if j else (image, zero)


def _cyclic(K: Any, degree: int, backend: str) -> Isogeny:
    """Only a curve with no point of order 4 may lack the Montgomery model that a backend needs."""
    has_model = degree > 2 or montgomery_model(completed_square(K.curve())) is not None
    return Isogeny(K.curve(), K, degree, backend=backend if has_model else "sage")


class MirrorLink:
    """(R_1, R_2) -> (R_1 + iota R_2, R_1 - iota R_2), with iota: x -> x(W_1) + s (x - x(W_2))."""

    length = 1

    def __init__(self, groups: Groups, W: Couple, s: Element) -> None:
        if not s.is_square():
            raise does_not_split("a product only over the quadratic extension")
        self._W, self._s, self._u_cubed = W, s, s * groups.root(s)
        self.codomain = W[0].curve(), W[0].curve()

    def axis_image(self, j: int, R: Any) -> Couple:
        if j == 0:
            return R, R
        (W1, W2), (x, Y) = self._W, completed(R)
        iota_R = from_completed(W1.curve(), W1[0] + self._s * (x - W2[0]), self._u_cubed * Y)
        return iota_R, -iota_R


class _MontgomeryLine(NamedTuple):
    """x -> (x - x0) / sigma takes a curve's x-line to the Montgomery one with coefficient A."""

    x0: Element
    over_sigma: Element
    A: Element

    def x(self, R: Any) -> Element:
        return (R[0] - self.x0) * self.over_sigma


def _montgomery_line(T: Any, twice_T: Any) -> _MontgomeryLine:
    """Return the line on which T, of order 4, has x = 1."""
    x0 = twice_T[0]
    over_sigma = 1 / (T[0] - x0)
    return _MontgomeryLine(x0, over_sigma, (3 * x0 + completed_square(T.curve()).a2) * over_sigma)


class RunLink:
    """A gluing, and then Jacobians up to the first product.

    Only the axis points go through theta coordinates, which forget signs. The anchor C, a point
    of the kernel, restores them: each R is mapped together with R + C_j.
    """

    def __init__(self, groups: Groups, kernel: ProductKernel) -> None:
        e, P, Q, quarters, U, _ = kernel
        if e == 1:
            raise does_not_split()
        self._lines = lines = [_montgomery_line(quarters[0][j], U[j]) for j in (0, 1)]
        xs = ([lines[j].x(R[j]) for j in (0, 1)] for R in (P, Q, *quarters))
        self._first = steps_on(groups, RunKernel([line.A for line in lines], *xs), e)
        null, self._over_Deltas = self._first.null, []
        if all(null):
            Delta = penultimate_dual_null(null)
            null, self._over_Deltas = H(Delta), [axis_reciprocal(Delta)]
        self.length = self._first.length + len(self._over_Deltas) + 1

        self._z = next(z for z in range(4) if not null[z])
        null = normalised(exchanged(null, self._z))
        r = groups.root(prod(HS(null)))
        rulings = ruling(null, r), ruling(null, -r)

        # O does not tell the kernel from one neighbour, which differs from it in the last step.
        P, Q = couple_multiples(groups, 2 ** (e - self.length), P, Q)
        images = [(self._theta(0, R1), self._theta(1, R2)) for R1, R2 in (P, Q)]
        for line in rulings:
            for first, second in images:
                (X1, Z1), (X2, Z2) = line.xi(first), line.xi(second)
                if X1 * Z2 != X2 * Z1:
                    raise does_not_split()

        factors = [anchored_factor(line, line.xi(images[0][0]).affine()) for line in rulings]
        self._anchor = P
        self._factors = factors, [factor._replace(y_C=-factor.y_C) for factor in factors]
        self.codomain = tuple(_curve(factor.a2, factor.a4, P[0].curve()) for factor in factors)

    def _theta(self, j: int, R: Any) -> Theta[Element]:
        """Return the image of a point of curve j on the last Jacobian."""
        F = R.curve().base_ring()
        zero = XPoint(F.one(), F.zero())
        on_line = XPoint(self._lines[j].x(R), F.one()) if R else zero
        image = self._first.image((zero, on_line) if j else (on_line, zero))
        for over_Delta in self._over_Deltas:
            image = step.image(image, over_Delta)
        return exchanged(image, self._z)

    def axis_image(self, j: int, R: Any) -> Couple:
        thetas = self._theta(j, R), self._theta(j, R + self._anchor[j])
        lifts = (factor.lift(*thetas) for factor in self._factors[j])
        first, second = (
            E(0) if xy is None else from_completed(E, *xy)
            for E, xy in zip(self.codomain, lifts, strict=True)
        )
        return first, second


def _curve(a2: Element, a4: Element, isogenous: Any) -> Any:
    E = _sage.EllipticCurve(a2.parent(), [0, a2, 0, a4, 0])
    if hasattr(isogenous, "_order") and not hasattr(E, "_order"):
        E.set_order(isogenous._order, check=False)
    return E


ProductLink = DiagonalLink | MirrorLink | RunLink


def is_diagonal(kernel: ProductKernel) -> bool:
    """Tell whether the first step's kernel has a point on an axis."""
    return not all((*kernel.U, *kernel.V, *kernel.W))


def mixing_link(groups: Groups, kernel: ProductKernel) -> MirrorLink | RunLink:
    """Return the first link of a kernel that is not diagonal."""
    (U1, U2), (V1, V2), (W1, W2) = kernel.U, kernel.V, kernel.W
    s, t = (U1[0] - W1[0]) / (U2[0] - W2[0]), (V1[0] - W1[0]) / (V2[0] - W2[0])
    return MirrorLink(groups, (W1, W2), s) if s == t else RunLink(groups, kernel)


def couple_image(links: Sequence[ProductLink], R: Couple) -> Couple:
    """Return the image under each link in turn, as the sum of those of (R_1, 0) and (0, R_2)."""
    for link in links:
        parts = [link.axis_image(j, R[j]) for j in (0, 1) if R[j]]
        if len(parts) == 2:
            R = parts[0][0] + parts[1][0], parts[0][1] + parts[1][1]
        else:
            R = parts[0] if parts else (link.codomain[0](0), link.codomain[1](0))
    return R
