"""Theta points of level 2 on an abelian surface: projective vectors of four coordinates."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from isokat.fields.ring import Element, R

Theta = Sequence[R]


def H(v: Theta[R]) -> Theta[R]:
    """Return the Hadamard transform. Cost: 8a."""
    x, y, z, t = v
    x_plus_y, x_minus_y, z_plus_t, z_minus_t = x + y, x - y, z + t, z - t
    return x_plus_y + z_plus_t, x_minus_y + z_minus_t, x_plus_y - z_plus_t, x_minus_y - z_minus_t


def S(v: Theta[R]) -> Theta[R]:
    """Square each coordinate. Cost: 4S."""
    return tuple(x**2 for x in v)


def HS(v: Theta[R]) -> Theta[R]:
    """Return H(S(v)). Cost: 4S + 8a."""
    return H(S(v))


def times(u: Theta[R], v: Theta[R]) -> Theta[R]:
    """Multiply each coordinate. Cost: 4M."""
    return tuple(x * y for x, y in zip(u, v, strict=True))


def reciprocal(v: Theta[R]) -> Theta[R]:
    """Return 1 / v up to scale, if no coordinate is 0. Cost: 6M."""
    x, y, z, t = v
    xy, zt = x * y, z * t
    return y * zt, x * zt, xy * t, xy * z


class Surface(NamedTuple, Generic[R]):
    """What doubling needs of the null point O."""

    over_O: Theta[R]
    over_HS_O: Theta[R]


def surface(null: Theta[R]) -> Surface[R]:
    """Prepare a null point. Cost: 12M + 4S + 8a."""
    return Surface(reciprocal(null), reciprocal(HS(null)))


def double(P: Theta[R], on: Surface[R]) -> Theta[R]:
    """Return [2]P = H(S(HS(P)) / HS(O)) / O. Cost: 8M + 8S + 16a."""
    return times(H(times(S(HS(P)), on.over_HS_O)), on.over_O)


def normalised(v: Theta[Element]) -> Theta[Element]:
    """Scale a vector so that its first nonzero coordinate is 1."""
    scale = 1 / next((x for x in v if x), v[0] + 1)
    return tuple(x * scale for x in v)
