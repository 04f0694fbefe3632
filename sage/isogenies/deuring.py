"""The Deuring correspondence at y^2 = x^3 + x, on Sage's points, quaternions and ideals.

An ideal's isogeny is a component of a `ProductIsogeny`, by Kani's lemma. The searches for it, and
the matrices, are those of `isokat.deuring`, which SQIsign's signer uses too.
"""

from functools import partial
from math import gcd
from typing import Any

from isokat import _sage
from isokat.backends.groups import groups_for
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer, is_probable_prime
from isokat.base.randomness import Stream
from isokat.deuring.decompositions import Detour, decomposition, require_in_range
from isokat.deuring.matrices import OrderMatrices, two_power
from isokat.deuring.norm_equations import NormSolution
from isokat.deuring.quaternions import Quaternion
from isokat.fields.finite import quadratic_field
from isokat.isogenies.endomorphisms import OrderAction
from isokat.isogenies.models import read_point
from isokat.isogenies.on_points import IsogenyOnPoints
from isokat.isogenies.product import ProductIsogeny
from isokat.isogenies.quaternion_orders import (
    read_ideal,
    read_quaternion,
    sage_ideal,
    standard_order,
)
from isokat.isogenies.torsion import coordinates, torsion_basis


class Deuring:
    """Left ideals and isogenies for a prime p = c 2^f - 1 with a small odd c.

    `curve` is y^2 = x^3 + x over F_p(i), and `basis` is a basis of its whole 2^f-torsion. `order`
    is Sage's order <1, i, (i + j)/2, (1 + k)/2> in the algebra (-1, -p), where i acts as
    (x, y) -> (-x, i y) and j as Frobenius. A prime outside the method's range raises `LimitError`.
    The attribute `backend` says which one runs.

    >>> D = Deuring(3 * 2**34 - 1)
    >>> P, Q = D.basis
    >>> phi = D.isogeny(D.ideal(P + 5 * Q))
    >>> phi.degree() == 2**34, phi(P + 5 * Q).is_zero()
    (True, True)
    """

    @_sage.own_settings()
    def __init__(self, p: Any, *, backend: str | None = None) -> None:
        p = as_integer(p, "p")
        if p < 3 or p % 4 != 3:
            raise InputError(f"p must be a prime that is 3 modulo 4, and {brief(p)} is not")
        require_in_range(p)
        if not is_probable_prime(p):
            raise InputError(f"p = {brief(p)} is not prime")
        self._p, self._f, F = p, two_power(p), quadratic_field(p)
        self._groups = groups_for(F, backend)
        self.backend = self._groups.name
        self.curve = _sage.EllipticCurve(F, [1, 0])
        self.curve.set_order((p + 1) ** 2, check=False)
        self.order = standard_order(p)
        self.basis = torsion_basis(self.curve, 2**self._f, backend=self.backend)
        self._action = action = OrderAction(self.curve, self._groups)
        i, omega = (
            [*map(int, self._coordinates([*map(unit, self.basis)]).list())]
            for unit in (action.i, action.omega)
        )
        self._matrices = OrderMatrices.exact(p, i, omega)

    def _coordinates(self, R: Any) -> Any:
        return coordinates(R, *self.basis, 2**self._f, backend=self.backend)

    @_sage.own_settings()
    def matrix(self, alpha: Any) -> Any:
        """Return the matrix over Z/2^f whose columns are the basis's images under alpha in O."""
        entries = self._matrices.matrix(read_quaternion(self._p, alpha))
        return _sage.matrix(_sage.Zmod(2**self._f), 2, 2, entries)

    @_sage.own_settings()
    def ideal(self, K: Any) -> Any:
        """Return the left ideal of the elements that kill K, a point of 2-power order."""
        K = read_point(self.curve, K, "K")
        if any(self._groups.multiples([(2**self._f, K)])):
            raise RefusedError("the order of K is not a power of 2")
        if not K:
            return self.order.unit_ideal()
        a, b = self._coordinates(K)
        index = gcd(a, b, 2**self._f)
        n = self._f - (index.bit_length() - 1)
        return sage_ideal(self.order, self._matrices.kernel_ideal((a // index, b // index), n))

    @_sage.own_settings()
    def isogeny(self, I: Any) -> IsogenyOnPoints:
        """Return the isogeny from `curve` of an integral left ideal of `order`, of any norm.

        An ideal fixes its isogeny up to an isomorphism of the codomain, and the same ideal always
        gives the same one.
        """
        ideal = read_ideal(self._p, I)
        stream = Stream("ideal to isogeny", *(hex(n) for n in (*ideal[:4], *ideal.z)))
        codomain, image = self._realised(decomposition(ideal, stream))
        return IsogenyOnPoints(self.curve, codomain, ideal.norm, image)

    def _realised(self, found: Quaternion | NormSolution | Detour) -> tuple[Any, Any]:
        """Return the codomain, and the function on points."""
        if isinstance(found, Quaternion):
            return self.curve, partial(self._applied, found, 1)
        return self._by_detour(found) if isinstance(found, Detour) else self._directly(found)

    def _applied(self, gamma: Quaternion, scale: int, R: Any) -> Any:
        return self._action.images([gamma], R, [scale])[0]

    def _directly(self, solution: NormSolution) -> tuple[Any, Any]:
        """Each beta_k g / N is phi_I followed by the dual of some psi_k, of degree d_k.

        The kernel (R, theta(R) / d_1) gives the isogeny with the row (psi_1, psi_2).
        """
        (J, g, beta1, beta2), (P, Q) = solution, self.basis
        d1 = beta1.norm() // J.norm
        m0, m1, m2, m3 = self._matrices.matrix(beta2 * beta1.conjugate() // J.norm, d1)
        terms = self._groups.multiples([(m0, P), (m2, Q), (m1, P), (m3, Q)])
        kernel = (P, terms[0] + terms[1]), (Q, terms[2] + terms[3])
        Phi = ProductIsogeny(kernel, self._f, backend=self.backend)
        k, scales = Phi.degrees().index(d1), self._bezout(d1)
        gammas = [beta * g // J.norm for beta in (beta1, beta2)]
        return Phi.codomain()[k], partial(self._direct_image, Phi, k, gammas, scales)

    def _direct_image(
        self, Phi: ProductIsogeny, k: int, gammas: list[Quaternion], scales: list[int], R: Any
    ) -> Any:
        return Phi(self._action.images(gammas, R, scales))[k]

    def _by_detour(self, detour: Detour) -> tuple[Any, Any]:
        """Each phi_k is phi_J followed by some chi_k of degree m_k, and phi_J g is [N]phi_I.

        The kernel (phi_1(R), phi_2(R)) gives the isogeny whose row is the duals of the chi_k.
        """
        phis = [self._realised(half)[1] for half in (detour.first, detour.second)]
        kernel = [[phi(R) for phi in phis] for R in self.basis]
        Phi = ProductIsogeny(kernel, self._f, backend=self.backend)
        k, unit = Phi.degrees().index(detour.m1), pow(detour.N, -1, self._p + 1)
        scales = [unit * scale for scale in self._bezout(detour.m1)]
        return Phi.codomain()[k], partial(self._detour_image, Phi, k, phis, detour.g, scales)

    def _detour_image(
        self, Phi: ProductIsogeny, k: int, phis: list[Any], g: Quaternion, scales: list[int], R: Any
    ) -> Any:
        points = self._action.images([g, g], R, scales)
        return Phi([phi(S) if S else 0 for phi, S in zip(phis, points, strict=True)])[k]

    def _bezout(self, d: int) -> list[int]:
        """Return u and v with u d + v (2^f - d) = 1 modulo p + 1, for an odd d. Mostly v is 0."""
        if gcd(d, self._p + 1) == 1:
            return [pow(d, -1, self._p + 1), 0]
        u = pow(d, -1, 2**self._f - d)
        return [u, (1 - u * d) // (2**self._f - d)]

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Deuring, backend=self.backend), (self._p,)

    def __repr__(self) -> str:
        return f"Deuring correspondence ({self.backend}) at y^2 = x^3 + x for p = {self._p}"
