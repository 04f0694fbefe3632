"""From a left ideal of O to the isogeny from E_0 that it stands for.

See Borin et al., "Qlapoti: Simple and Efficient Translation of Quaternion Ideals to Isogenies"
(IACR ePrint 2025/1604). B0 is twice the fixed basis, and has order 2^(f - 1).
"""

from collections.abc import Iterator, Sequence
from math import gcd, isqrt

from isokat.backends.batching import Batch
from isokat.backends.elements import element_field
from isokat.backends.theta import Product, chains_for
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import RefusedError
from isokat.base.randomness import Stream
from isokat.curves.glv import lagrange_reduced, nearest
from isokat.curves.pohlig_hellman import logarithm, weil_pairings
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.deuring.quaternions import Ideal, Quaternion, combination, two_squares
from isokat.fields.encoding import Pair
from isokat.fields.finite import from_value, quadratic_field
from isokat.parameters.families.sqisign import SqisignParameters

Matrix = Sequence[int]
"""[[m0, m1], [m2, m3]], whose columns are the images of a basis."""

_MAX_COEFFICIENT = 1000
_MULTIPLIERS = range(1, 2000, 2)
_MAX_DRAWS = 2000


def times(U: Matrix, V: Matrix) -> Matrix:
    """Return the product."""
    return [U[row] * V[column] + U[row + 1] * V[column + 2] for row in (0, 2) for column in (0, 1)]


def inverse(U: Matrix, modulus: int) -> Matrix:
    """Return the inverse of a matrix whose determinant is a unit."""
    a, b, c, d = U
    unit = pow(a * d - b * c, -1, modulus)
    return [unit * x % modulus for x in (d, -b, -c, a)]


def norm_equations(J: Ideal, ell: int, stream: Stream) -> Iterator[tuple[Quaternion, Quaternion]]:
    """Yield elements of J with n(beta1) + n(beta2) = 2^l N, and n(beta1) / N odd."""
    N, p = J.norm, J.basis[0].p
    bounds = [min(_MAX_COEFFICIENT, isqrt((N << ell - 5) // v.norm())) for v in J.basis]
    for _ in range(_MAX_DRAWS):
        alpha = combination((stream.between(-bound, bound) for bound in bounds), J.basis)
        (a, b, _, _), r = alpha.parts, alpha.norm() // N
        if gcd(a, N) != 1 or (N % 2 and (a + b) % 2 == 0):
            continue
        (u0, u1), (v0, v1) = lagrange_reduced((N, 0), (-b * pow(a, -1, N) % N, 1))
        area = u0 * v1 - u1 * v0
        for mu in (mu for mu in _MULTIPLIERS if gcd(mu, N) == 1):
            if (rest := 2**ell - 2 * mu**2 * r) < 0:
                break
            target = rest * pow(mu * a, -1, N) % N
            m, n = (nearest(x, area) for x in (target * v1, -target * u1))
            s, t = target - m * u0 - n * v0, -m * u1 - n * v1  # mu (a s + b t) = rest mod N
            if xy := two_squares(2 * (rest - mu * (a * s + b * t)) // N - s * s - t * t):
                x, y = xy if s % 2 else xy[::-1]
                beta1, beta2 = (
                    mu * alpha + N * Quaternion(p, (s + sign * x, t + sign * y, 0, 0))
                    for sign in (1, -1)
                )
                if beta1.norm() // N % 2:
                    yield beta1, beta2


class StartCurve:
    """E_0, with the action of O on B0."""

    def __init__(self, parameters: SqisignParameters, backend: str) -> None:
        p, f, F = parameters.p, parameters.f, quadratic_field(parameters.p)
        self.f, self.order, self.chains = f, 2 ** (f - 1), chains_for(p, backend)
        self._torsion, self._batch = TorsionGroup(p, 2, f - 1, backend), Batch(p, backend)
        P, Q = ([from_value(F, z.coordinates()) for z in T] for T in parameters.fixed_points if T)
        basis = (P[0], P[1]), (Q[0], Q[1])
        images = [(-x, F.gen() * y) for x, y in basis] + [(x**p, y**p) for x, y in basis]
        g, *powers = weil_pairings(F(0), 2**f, *basis, images)
        logs = [logarithm(h, g, 2, f) for h in powers]
        i, j = ([logs[k + n] for n in (0, 2, 1, 3)] for k in (0, 4))
        self._units = [1, 0, 0, 1], i, j, times(i, j)
        E = WeierstrassCurve(F(0), F(1), F(0))
        doubles = (E.multiply(2, T) for T in (*basis, E.add(basis[0], E.multiply(-1, basis[1]))))
        self.B0 = TorsionBasis(
            (0, 0), *(element_field(p, 2, "reference").value(T[0]) for T in doubles if T)
        )

    def matrix(self, alpha: Quaternion, divisor: int = 1) -> Matrix:
        """Return the matrix of alpha / divisor on B0, for an odd divisor."""
        doubled = (sum(map(int.__mul__, alpha.parts, xs)) for xs in zip(*self._units, strict=True))
        return [x // 2 * pow(divisor, -1, self.order) % self.order for x in doubled]

    def _images(self, M: Matrix) -> Sequence[Pair]:
        return self._torsion.triples([self.B0], [[(M[0], M[2]), (M[1], M[3])]], self._batch)[0][1:]

    def isogeny(self, ideal: Ideal, stream: Stream) -> TorsionBasis:
        """Return the canonical codomain of an ideal of odd norm, with the image of B0."""
        ell, g, field = self.f - 3, ideal.basis[0], self.chains.field
        J = ideal.equivalent(g)
        for beta1, beta2 in norm_equations(J, ell, stream):
            d = beta1.norm() // J.norm
            theta = self._images(self.matrix(beta2 * beta1.conjugate() // J.norm, d))
            points = self._images(self.matrix(beta1 * g // J.norm, d))
            T1, T2 = (self.B0.x1, theta[0]), (self.B0.x2, theta[1])
            [product] = self.chains.chains([Product((0, 0), (0, 0), T1, T2, points)], ell)
            if not isinstance(product, RefusedError):
                A = product.first
                return TorsionBasis(
                    field.value(A), *(field.value(P.affine()) for P in product.on_first(A))
                )
        raise RefusedError("the ideal is too near to O for the norm equation")
