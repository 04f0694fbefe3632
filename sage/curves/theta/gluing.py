"""The first step of a chain, from a product of two Montgomery curves to a Jacobian.

A pair holds a point of each curve. The kernel is that of [4]K1 and [4]K2, for pairs of order 8.
"""

from collections.abc import Sequence

from isokat.curves.theta.structure import HS, H, Theta, times
from isokat.curves.xline import XPoint
from isokat.fields.ring import Element, R

PointPair = Sequence[XPoint[R]]
RingMatrix = Sequence[Sequence[R]]


def translation(x: Element) -> RingMatrix[Element]:
    """Return G(x), which translates the x-line by twice the point of order 4 with this x."""
    if x**2 == 1:
        return (0 * x, x), (x, 0 * x)
    diagonal, corner = (x**2 + 1) / (x**2 - 1), 2 * x / (x**2 - 1)
    return (diagonal, -corner), (corner, -diagonal)


def _times_tensor(
    row: Theta[Element], U: RingMatrix[Element], V: RingMatrix[Element]
) -> Theta[Element]:
    """Return the row times U (x) V."""
    indices = [(a, b) for a in (0, 1) for b in (0, 1)]
    return [sum(row[2 * a + b] * U[a][c] * V[b][d] for a, b in indices) for c, d in indices]


def basis_change(twice_K1: PointPair[Element], twice_K2: PointPair[Element]) -> RingMatrix[Element]:
    """Return the matrix N, from [2]K1 and [2]K2."""
    (G1, G1_other), (G2, G2_other) = (
        [translation(P.affine()) for P in K] for K in (twice_K1, twice_K2)
    )
    one = (1, 0), (0, 1)
    N0: Theta[Element] = [1, 0, 0, 0]
    for G, G_other in (G1, G1_other), (G2, G2_other):  # times 1 + G (x) G'
        N0 = [x + y for x, y in zip(N0, _times_tensor(N0, G, G_other), strict=True)]
    N1 = _times_tensor(N0, one, G2_other)
    return N0, N1, _times_tensor(N0, G1, one), _times_tensor(N1, G1, one)


def theta(pair: PointPair[R], N: RingMatrix[R]) -> Theta[R]:
    """Return the theta coordinates of a pair. Cost: 20M + 12a."""
    (X, Z), (X_other, Z_other) = pair
    column = X * X_other, X * Z_other, Z * X_other, Z * Z_other
    return tuple(a + b + c + d for a, b, c, d in (times(row, column) for row in N))


def glued_dual_null(u: Theta[R], v: Theta[R]) -> Theta[R]:
    """Return Delta = (1, u1 / u0, v2 / v0, 0), for u and v the HS of K1 and K2. Cost: 3M."""
    return u[0] * v[0], u[1] * v[0], u[0] * v[2], u[3]


def over_J1(u: Theta[R], dual_null: Theta[R]) -> Theta[R]:
    """Return 1 / (u0, u0, u2 / gamma, u2 / gamma), where gamma is Delta_2 / Delta_0. Cost: 2M."""
    first, second = u[2] * dual_null[0], u[0] * dual_null[2]
    return first, first, second, second


def over_J2(v: Theta[R], dual_null: Theta[R]) -> Theta[R]:
    """Return 1 / (v0, v1 / beta, v0, v1 / beta), where beta is Delta_1 / Delta_0. Cost: 2M."""
    first, second = v[1] * dual_null[0], v[0] * dual_null[1]
    return first, second, first, second


def glued_point(K_minus_T: Theta[R], K_plus_T: Theta[R], over_J: Theta[R]) -> Theta[R]:
    """Return the image of T: H(H(theta(K - T) theta(K + T)) / J). Cost: 8M + 16a."""
    return H(times(H(times(K_minus_T, K_plus_T)), over_J))


def glued_axis_point(P: Theta[R], dual_null: Theta[R]) -> Theta[R]:
    """Return the image of a pair with one component zero. Cost: 7M + 4S + 16a."""
    one, beta, gamma, zero = dual_null
    return H(times(HS(P), (beta * gamma, one * gamma, one * beta, zero)))
