"""From a left ideal of O to the isogeny from E_0: y^2 = x^3 + x that it stands for.

i acts as (x, y) -> (-x, i y), and j as Frobenius.
"""

from isokat.backends.batching import Batch
from isokat.backends.theta import Product, chains_for
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import FullPoint, TorsionBasis
from isokat.base.errors import RefusedError
from isokat.base.notes import Note, unnoted
from isokat.curves.theta.chain import SplitChain
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.deuring.ideals import Ideal
from isokat.deuring.matrices import Matrix, OrderMatrices, two_power
from isokat.deuring.norm_equations import Draw, NoSolutionError, norm_equation


class StartCurve(OrderMatrices):
    """E_0 over F_p(i), with the action of O on a basis (P0, Q0) of its whole 2^f-torsion.

    `basis` has their x, and `torsion` is that group on any isogenous curve. The matrix of j is
    known only modulo 2^f, so that of an element may be wrong in each top bit.
    """

    def __init__(self, p: int, P0: FullPoint, Q0: FullPoint, backend: str) -> None:
        self.f, self.chains = two_power(p), chains_for(p, backend)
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
        super().__init__(p, i, j)

    def applied(self, M: Matrix, basis: TorsionBasis) -> TorsionBasis:
        """Return the points that the columns of M name, and their difference."""
        return self.torsion.triples([basis], [[(M[0], M[2]), (M[1], M[3])]], self.batch)[0]

    def scaled(self, basis: TorsionBasis, n: int) -> TorsionBasis:
        """Double a basis of order 2^f until it has order 2^n."""
        return self.torsion.multiples(basis, self.f - n, self.batch)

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
