"""From a left ideal of O to the isogeny from E_0: y^2 = x^3 + x that it stands for.

i acts as (x, y) -> (-x, i y), and j as Frobenius.
"""

from collections.abc import Sequence
from operator import mul

from isokat.backends.batching import Batch
from isokat.backends.theta import Product, chains_for
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import FullPoint, TorsionBasis
from isokat.base.errors import RefusedError
from isokat.base.notes import Note, unnoted
from isokat.curves.theta.chain import SplitChain
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.deuring.ideals import Ideal, generated
from isokat.deuring.norm_equations import Draw, NoSolutionError, norm_equation
from isokat.deuring.quaternions import Quaternion, quaternion

Matrix = Sequence[int]
"""[[m0, m1], [m2, m3]], whose columns are the images of a basis."""


def times(U: Matrix, V: Matrix) -> Matrix:
    """Return the product."""
    return [U[row] * V[column] + U[row + 1] * V[column + 2] for row in (0, 2) for column in (0, 1)]


def inverse(U: Matrix, modulus: int) -> Matrix:
    """Return the inverse of a matrix whose determinant is a unit."""
    a, b, c, d = U
    unit = pow(a * d - b * c, -1, modulus)
    return [unit * x % modulus for x in (d, -b, -c, a)]


def image_of(M: Matrix, column: Sequence[int]) -> tuple[int, int]:
    """Return M times a column."""
    return M[0] * column[0] + M[1] * column[1], M[2] * column[0] + M[3] * column[1]


class StartCurve:
    """E_0 over F_p(i), with the action of O on a basis (P0, Q0) of its whole 2^f-torsion.

    `basis` has their x, `torsion` is that group on any isogenous curve, and `units` holds the
    matrices of 1, i, j and k.
    """

    def __init__(self, p: int, P0: FullPoint, Q0: FullPoint, backend: str) -> None:
        self.p, self.order = p, (p + 1) & -(p + 1)
        self.f, self.chains = self.order.bit_length() - 1, chains_for(p, backend)
        self.torsion, self.batch = TorsionGroup(p, 2, self.f, backend), Batch(p, backend)
        element, value = self.chains.field.element, self.chains.field.value
        (x_P, y_P), (x_Q, y_Q) = points = [(element(x), element(y)) for x, y in (P0, Q0)]
        E = WeierstrassCurve(element((0, 0)), element((1, 0)), element((0, 0)))
        if (D := E.add((x_P, y_P), (x_Q, -y_Q))) is None:
            raise RefusedError("the two points are no basis")
        self.basis = TorsionBasis((0, 0), P0[0], Q0[0], value(D[0]))
        by_i = [(value(-x), value(element((0, 1)) * y)) for x, y in points]
        by_j = [(value(x.conjugate()), value(y.conjugate())) for x, y in points]
        columns = self.torsion.full_coordinates((0, 0), (P0, Q0), by_i + by_j, self.batch)
        i, j = ([a, b, c, d] for (a, c), (b, d) in (columns[:2], columns[2:]))
        self.units: Sequence[Matrix] = [1, 0, 0, 1], i, j, times(i, j)

    def matrix(self, gamma: Quaternion, divisor: int = 1) -> Matrix:
        """Return the matrix of gamma / divisor, for an odd divisor, but for each top bit."""
        unit = pow(divisor, -1, self.order)
        doubled = (sum(map(mul, gamma.parts, xs)) for xs in zip(*self.units, strict=True))
        return [x // 2 * unit % self.order for x in doubled]

    def applied(self, M: Matrix, basis: TorsionBasis) -> TorsionBasis:
        """Return the points that the columns of M name, and their difference."""
        return self.torsion.triples([basis], [[(M[0], M[2]), (M[1], M[3])]], self.batch)[0]

    def scaled(self, basis: TorsionBasis, n: int) -> TorsionBasis:
        """Double a basis of order 2^f until it has order 2^n."""
        return self.torsion.multiples(basis, self.f - n, self.batch)

    def kernel_ideal(self, K: Sequence[int], n: int) -> Ideal:
        """Return the ideal of the point of order 2^n with these coordinates, for n < f.

        theta = j + (1 + k) / 2 fixes no point of order 2, so K and theta K are a basis.
        """
        p, theta = self.p, Quaternion(self.p, (1, 0, 2, 1))
        theta_K, i_K = image_of(self.matrix(theta), K), image_of(self.units[1], K)
        a, b = image_of(inverse((K[0], theta_K[0], K[1], theta_K[1]), 2**n), i_K)
        return generated(quaternion(p, a, -1) + b * theta, 2**n)

    def isogeny(self, I: Ideal, draw: Draw, *, note: Note = unnoted) -> TorsionBasis:
        """Return the canonical codomain of an ideal of odd norm, with the image of the basis.

        The images are right up to points of order 2. It raises `NoSolutionError` near O.
        """
        ell = self.f - 2
        J, g, beta1, beta2 = norm_equation(I, ell, draw, note=note)
        d = beta1.norm() // J.N
        theta = self.applied(self.matrix(beta2 * beta1.conjugate() // J.N, d), self.basis)
        points = self.applied(self.matrix(beta1 * g // J.N, d), self.basis)
        T1, T2 = (self.basis.x1, theta.x1), (self.basis.x2, theta.x2)
        return self.on_factor(self.split(Product((0, 0), (0, 0), T1, T2, points[1:]), ell))

    def split(self, product: Product, e: int) -> SplitChain:
        """Run a chain whose kernel comes from Kani's lemma."""
        [end] = self.chains.chains([product], e)
        if isinstance(end, RefusedError):
            raise NoSolutionError(f"a chain failed: {end}")
        return end

    def on_factor(self, end: SplitChain, second: bool = False) -> TorsionBasis:
        """Return a factor at a chain's end in its canonical model, with the three points on it."""
        A, images = (end.second, end.on_second) if second else (end.first, end.on_first)
        value = self.chains.field.value
        return TorsionBasis(value(A), *(value(P.affine()) for P in images(A)))
