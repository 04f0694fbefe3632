"""The action of O on a basis of E_0[2^f], for p = c 2^f - 1 with c odd, and a kernel's ideal."""

from collections.abc import Sequence
from operator import mul

from isokat.deuring.ideals import Ideal, generated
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


def two_power(p: int) -> int:
    """Return the f of p = c 2^f - 1."""
    return ((p + 1) & -(p + 1)).bit_length() - 1


class OrderMatrices:
    """`units` holds the matrices of 1, i, j and k, and `order` is 2^f.

    O holds (i + j) / 2, so every bit is right only if i + j is twice its matrix modulo 2^(f + 1).
    """

    def __init__(self, p: int, i: Matrix, j: Matrix, k: Matrix | None = None) -> None:
        self.p, self.order = p, 2 ** two_power(p)
        self.units: Sequence[Matrix] = [1, 0, 0, 1], i, j, k or times(i, j)

    @staticmethod
    def exact(p: int, i: Matrix, omega: Matrix) -> "OrderMatrices":
        """Take the matrix of omega = (i + j) / 2. Then j = 2 omega - i and k = 2 i omega + 1."""
        j = [2 * x - y for x, y in zip(omega, i, strict=True)]
        k = [2 * x + y for x, y in zip(times(i, omega), (1, 0, 0, 1), strict=True)]
        return OrderMatrices(p, i, j, k)

    def matrix(self, gamma: Quaternion, divisor: int = 1) -> Matrix:
        """Return the matrix of gamma / divisor, for an odd divisor."""
        unit = pow(divisor, -1, self.order)
        doubled = (sum(map(mul, gamma.parts, xs)) for xs in zip(*self.units, strict=True))
        return [x // 2 * unit % self.order for x in doubled]

    def kernel_ideal(self, K: Sequence[int], n: int) -> Ideal:
        """Return the ideal of the point of order 2^n with these coordinates in E_0[2^n].

        theta = j + (1 + k) / 2 fixes no point of order 2, so K and theta K are a basis.
        """
        p, theta = self.p, Quaternion(self.p, (1, 0, 2, 1))
        theta_K, i_K = image_of(self.matrix(theta), K), image_of(self.units[1], K)
        a, b = image_of(inverse((K[0], theta_K[0], K[1], theta_K[1]), 2**n), i_K)
        return generated(quaternion(p, a, -1) + b * theta, 2**n)
